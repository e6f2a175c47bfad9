//! Long and deep inputs: the results stay exact, also past the limit on an alignment's edits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use awaken_diff::assets::ProjectBundle;
use awaken_diff::core::{Context, Json, Scene};
use awaken_diff::{DiffOptions, MergeOptions, Op, diff_projects, merge_projects, merge_scenes};

use crate::level::changes;

/// Coins that stand at these positions, side by side or each under the one before.
fn coins(positions: impl IntoIterator<Item = f64>, nested: bool) -> Scene {
    let entity = |(id, x): (usize, f64)| {
        let parent = id.checked_sub(1).filter(|_| nested).map_or("null".to_owned(), |parent| parent.to_string());
        format!(r#"{{"id":{id},"name":"Coin","parent":{parent},"components":{{"Light":{{"range":{x}}}}}}}"#)
    };
    let entities: Vec<_> = positions.into_iter().enumerate().map(entity).collect();
    Scene::from_json(format!(r#"{{"version":4,"entities":[{}]}}"#, entities.join(",")).parse().unwrap()).unwrap()
}

#[test]
fn one_entity_inserted_at_the_top_of_ten_thousand_is_one_change() {
    for spacing in [0.0, 1.0] {
        let positions = || (0..10_000).map(|n| f64::from(n) * spacing);
        let found = changes(&coins(positions(), false), &coins([-1.0].into_iter().chain(positions()), false));
        assert_eq!(found.iter().map(|it| (it.op, &*it.pointer)).collect::<Vec<_>>(), [(Op::Add, "/entities/0")]);
    }
}

#[test]
fn edits_to_a_long_or_deep_scene_of_identical_entities_merge() {
    for nested in [false, true] {
        let edited =
            |marks: &[u32]| coins((0..10_000).map(|n| f64::from(n * u32::from(marks.contains(&(n % 500))))), nested);
        let (options, context) = (MergeOptions::default(), Context::default());
        let merged = merge_scenes(&edited(&[]), &edited(&[7]), &edited(&[300]), &options, &context).unwrap().value;
        assert_eq!(merged.conflicts, []);
        assert!(merged.result == edited(&[7, 300]));
    }
}

#[test]
fn thousands_of_edited_siblings_are_as_many_changes() {
    let found = changes(&coins((0..2000).map(f64::from), false), &coins((0..2000).map(|n| f64::from(n) + 0.5), false));
    assert_eq!((found.len(), found.iter().filter(|change| change.op == Op::Change).count()), (2000, 2000));
}

fn project(tables: &[(&str, Json)]) -> ProjectBundle {
    ProjectBundle::from_json(Json::object(tables.iter().cloned()), &Context::default()).unwrap().value
}

fn with_script(source: &str) -> ProjectBundle {
    project(&[("scripts", Json::object([("s", Json::object([("name", "S".into()), ("source", source.into())]))]))])
}

fn unified_diff(old: &str, new: &str) -> String {
    let mut found = diff_projects(&with_script(old), &with_script(new), &DiffOptions::default(), &Context::default());
    found.value.remove(0).detail.unwrap()
}

#[test]
fn a_script_in_which_a_formatter_changed_every_line_lists_each_line() {
    const LINES: usize = 5000;
    let old: String =
        (0..LINES).map(|n| format!("const v{n} = \"k\";\n{}", if n % 3 == 0 { "\n" } else { "" })).collect();
    let found = unified_diff(&old, &old.replace('"', "'"));
    assert_eq!(
        ["-const", "+const"].map(|start| found.lines().filter(|line| line.starts_with(start)).count()),
        [LINES; 2]
    );
}

#[test]
fn a_unified_diff_has_three_lines_of_context() {
    let found = unified_diff("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n", "A\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk");
    let expected =
        "@@ -1,4 +1,4 @@\n-a\n+A\n b\n c\n d\n@@ -8,3 +8,4 @@\n h\n i\n j\n+k\n\\ No newline at end of file\n";
    assert_eq!(found, expected);
}

#[test]
fn each_removed_asset_that_is_newly_used_is_one_conflict_and_references_are_collected_as_often_for_any_number() {
    let collections = |count: usize| {
        let table = |record: fn(usize) -> Json| Json::object((0..count).map(|n| (format!("a{n}"), record(n))));
        let materials = ("materials", table(|_| Json::object([("name", "M".into())])));
        let users = ("meshMaterials", table(|n| format!("a{n}").into()));
        let base = project(std::slice::from_ref(&materials));
        let theirs = project(&[materials, users]);

        let steps = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&steps);
        let context = Context::default().on_progress(move |progress| {
            if progress.phase == "Finding references" {
                counter.fetch_add(1, Ordering::Relaxed);
            }
        });
        let merged = merge_projects(&base, &project(&[]), &theirs, &MergeOptions::default(), &context).unwrap();
        assert_eq!(merged.value.conflicts.len(), count);
        steps.load(Ordering::Relaxed)
    };
    assert_ne!(collections(30), 0);
    assert_eq!(collections(30), collections(300));
}
