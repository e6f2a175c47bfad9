//! The files beside a project: each input is read as `awaken.components.json`, as a folder's journal, and as git's
//! attributes.
#![no_main]

use std::collections::BTreeSet;
use std::{env, fs, process};

use awaken_assets::files::Transaction;
use awaken_assets::validate::{ValidateOptions, validate_project};
use awaken_assets::{folder, register_components};
use awaken_core::Outcome;
use awaken_core::reflect::schema;
use awaken_fuzz::{accepted, context, demo};

// The command is no library, so its module is compiled here. All that it takes from the toolkit comes from this crate.
extern crate awaken_assets as awaken_toolkit;
#[path = "../../../crates/awaken-cli/src/commands/git_setup/attributes.rs"]
#[expect(dead_code)]
mod attributes;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check_components(input);
    check_journal(input);
    check_attributes(input);
});

fn check_components(description: &[u8]) {
    let mut context = context();
    if accepted(register_components(&mut context.registry, description).map(Outcome::from)).is_some() {
        schema::of_scene(&context.registry);
        let mut options = ValidateOptions::default();
        options.compiler = None;
        validate_project(&demo(), &options, &context);
    }
}

/// Finishing a killed run changes nothing outside the folder.
fn check_journal(input: &[u8]) {
    let Ok(journal) = str::from_utf8(input) else { return };
    // Its steps move real files. Whatever the fault, none of these may lead out of the temporary folder.
    let is_confined =
        journal.matches("..").count() <= 1 && !["\"/", "\"\"", "\\", "\0"].iter().any(|it| journal.contains(it));
    if !is_confined || !journal.contains("\"path\"") {
        return;
    }
    let home = env::temp_dir().join(format!("awaken-fuzz-{}", process::id()));
    let root = home.join("above/game");
    let outside = home.join("above/project.json");
    fs::create_dir_all(root.join(".sync/staging")).expect("the folder is made");
    for path in ["../project.json", "project.json", "scene.json", ".sync/staging/removing", ".sync/staging/0"] {
        fs::write(root.join(path), path).expect("a file is written");
    }
    fs::write(root.join(".sync/staging/journal.json"), journal).expect("the journal is written");

    accepted(folder::repair(&root, &mut Transaction::new(&context())).map(Outcome::from));
    assert_eq!(fs::read_to_string(outside).expect("the file outside is there"), "../project.json");
    assert_eq!(fs::read_dir(home.join("above")).expect("the folder is listed").count(), 2);
    fs::remove_dir_all(home).expect("the folder is removed");
}

/// A second `git-setup` changes nothing.
fn check_attributes(file: &[u8]) {
    let folders = BTreeSet::from(["game".into(), "my game".into()]);
    for rewrite in [attributes::shared, attributes::local] {
        let once = rewrite(file, &folders);
        assert!(rewrite(&once, &folders) == once, "a second run changed the attributes");
    }
}
