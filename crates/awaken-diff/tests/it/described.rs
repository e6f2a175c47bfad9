//! Diff and merge with described script parameters, and with -1 for no entity.

use awaken_diff::core::{Context, Scene};
use awaken_diff::{DiffOptions, MergeOptions, Side, diff_scenes, merge_scenes};

use crate::level::*;

fn context() -> Context {
    let mut context = Context::default();
    let file = include_bytes!("../../../../testdata/components/scripts-and-maps.json");
    context.registry.register_described(file).unwrap();
    context
}

#[track_caller]
fn merged([base, ours, theirs]: [&Level; 3], options: &MergeOptions) -> Scene {
    let outcome = merge_scenes(&base.scene(), &ours.scene(), &theirs.scene(), options, &context()).unwrap();
    assert_eq!(outcome.diagnostics, []);
    assert_eq!(outcome.value.conflicts, []);
    outcome.value.result
}

#[test]
fn one_described_parameter_is_renumbered_and_a_plain_number_is_not() {
    let dog = |lives: u8| {
        format!(r#"Dog {{"Script":{{"scripts":[{{"name":"chase","params":{{"target":"@Cat","lives":{lives}}}}}]}}}}"#)
    };
    let base = level(&["Cat", &dog(0)]);
    let ours = base.insert(0, "Sky");
    assert_eq!(diff_scenes(&base.scene(), &ours.scene(), &DiffOptions::default(), &context()).value.len(), 1);
    let theirs = level(&["Sea", "Cat", &dog(1)]);
    assert_eq!(merged([&base, &ours, &theirs], &MergeOptions::default()), theirs.insert(0, "Sky").scene());
}

#[test]
fn minus_one_stays_whether_or_not_it_is_described() {
    let base = level(&[r#"Gate {"Door":{"lever":-1},"Camera":{"follow":-1}}"#]);
    let versions = [&base, &base.insert(0, "Sky"), &base.add("Last")];
    assert_eq!(merged(versions, &MergeOptions::default()), base.insert(0, "Sky").add("Last").scene());
}

#[test]
fn a_reference_to_what_goes_becomes_minus_one_and_one_to_what_stays_comes_back() {
    let base = level(&["Lever", r#"Gate {"Door":{"lever":"@Lever"}}"#]);
    let ours = base.remove("Lever").set("Gate", "Door/lever", "-1");
    let hatch = |lever: &str| format!(r#"Hatch {{"Door":{{"lever":{lever}}}}}"#);
    let theirs = base.add(&hatch(r#""@Lever""#));
    assert_eq!(merged([&base, &ours, &theirs], &preferring(Side::Ours)), ours.add(&hatch("-1")).scene());
    assert_eq!(merged([&base, &ours, &theirs], &preferring(Side::Theirs)), theirs.scene());
}
