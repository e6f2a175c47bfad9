//! A selector on the first line and an assignment on each of the others, applied to the demo game.
#![no_main]

use awaken_assets::decode_project;
use awaken_assets::edit::{Assignment, Selector, SetOptions};
use awaken_fuzz::{accepted, check_saves, context};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut project = decode_project(include_bytes!("../../../testdata/demo.awaken").to_vec()).expect("the demo opens");
    let mut lines = input.lines();
    let target = lines.next().unwrap_or_default();
    let assignments: Vec<Assignment> = lines.filter_map(|line| line.parse().ok()).collect();
    let (options, context) = (SetOptions::default(), context());
    accepted(project.set_on_entities(&Selector::new(target), &assignments, &options, &context));
    accepted(project.set_on_assets(&target.into(), &assignments, &options, &context));
    accepted(project.set_on_settings(&assignments, &options, &context));
    check_saves(&project);
});
