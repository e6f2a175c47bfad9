//! A list of placements, or else a selector on the first line and an assignment on each of the others, applied to the
//! demo game.
#![no_main]

use std::path::Path;

use awaken_assets::edit::{Assignment, PlaceOptions, Placement, Selector, SetOptions};
use awaken_assets::{ProjectBundle, encode_project};
use awaken_core::{Context, Outcome, Result};
use awaken_fuzz::{accepted, check_saves, context, demo};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let context = context();
    let list = Placement::read_list(input.as_bytes(), Path::new("input"), &Placement::default(), &context);
    if let Some(placements) = accepted(list) {
        check_edit(|project| project.place(&placements, &PlaceOptions::default(), &context));
        return;
    }
    let mut lines = input.lines();
    let target = lines.next().unwrap_or_default();
    check_selection(&Selector::new(target), &context);
    let assignments = Vec::from_iter(lines.filter_map(|line| accepted(line.parse::<Assignment>().map(Outcome::from))));
    let options = SetOptions::default();
    check_edit(|project| project.set_on_entities(&Selector::new(target), &assignments, &options, &context));
    check_edit(|project| project.set_on_assets(&target.into(), &assignments, &options, &context));
    check_edit(|project| project.set_on_settings(&assignments, &options, &context));
});

/// The path of a selected entity selects it alone.
fn check_selection(selector: &Selector, context: &Context) {
    let project = demo();
    let Some(selection) = accepted(project.select_entities(selector, context).map(Outcome::from)) else { return };
    let name = selection[0].names().next().expect("a selection has an entity");
    let again = project.select_entities(&Selector::new(&name.path), context).expect("a printed path selects");
    assert_eq!(again.iter().flat_map(|selected| selected.names()).collect::<Vec<_>>(), [name]);
}

/// An edit that is accepted can be saved, and one that is refused changes nothing.
fn check_edit<T>(edit: impl FnOnce(&mut ProjectBundle) -> Result<Outcome<T>>) {
    let before = demo();
    let mut project = before.clone();
    let is_accepted = accepted(edit(&mut project)).is_some();
    if project.as_json().view().is_identical(before.as_json().view()) {
        return;
    }
    assert!(is_accepted, "a refused edit changed the project");
    encode_project(&project).expect("an edited project saves");
    check_saves(&project);
}
