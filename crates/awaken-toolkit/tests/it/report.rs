//! The report's findings are those of validation.

use std::collections::BTreeSet;

use awaken_toolkit::assets::records::ScriptAsset;
use awaken_toolkit::core::{Context, Diagnostic};
use awaken_toolkit::report::Report;
use awaken_toolkit::{Input, SyncOptions, sync};

use crate::fixture;

fn without_files(findings: &[Diagnostic]) -> BTreeSet<(&str, &str, String)> {
    findings.iter().map(|found| (found.code.name(), &*found.pointer, found.text())).collect()
}

#[test]
fn it_has_every_finding_of_validate_and_no_path_above_the_project() {
    let context = Context::default();
    let mut project = fixture("demo.awaken").open(&context).unwrap().value;
    project.update("pickup", |script: &mut ScriptAsset| script.source += "\nlet x: = ;").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.awaken");
    let unpacked = folder.path().join("game");
    project.save(&file).unwrap();
    assert!(sync(&file, &unpacked, &SyncOptions::default(), &context).unwrap().value.written.is_some());

    for path in [file, unpacked] {
        let input = Input::read(path, &context).unwrap();
        let findings = Report::of(&input, &context).unwrap().findings;
        assert_eq!(without_files(&findings), without_files(&input.validate(&context).unwrap()));
        assert_eq!(findings[0].code.name() == "script-syntax", cfg!(feature = "typescript"));
        assert!(findings.iter().flat_map(|found| &found.file).all(|file| file.is_relative()));
    }
}
