//! `resolve -o`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::*;

/// Every file, git's own too.
fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.insert(path.clone(), std::fs::read(path).unwrap());
        }
    }
    files
}

/// Git has stopped at two conflicts.
fn stopped(project: &str, command: &str) -> Sandbox {
    let sandbox = repository(project);
    let edit = |value| {
        for field in [SUN, CAMERA] {
            set(&sandbox, project, field, value);
        }
    };
    diverge(&sandbox, || edit(41), || edit(42));
    run(&sandbox, "git", &[command, "other"]).exits(1);
    sandbox
}

#[test]
fn it_is_what_resolve_would_write_and_changes_nothing() {
    for (project, command) in [("game.awaken", "merge"), (GAME, "merge"), (GAME, "rebase")] {
        let (sandbox, elsewhere) = (stopped(project, command), Sandbox::new());
        let out = elsewhere.path("out.awaken");
        let preview = |choices: &[&str]| {
            let before = files_under(&sandbox.path(""));
            let run = resolve(&sandbox, &[&[project, "--json", "-o", out.to_str().unwrap()], choices].concat());
            assert!(files_under(&sandbox.path("")) == before);
            run
        };
        let listed = preview(&[]).exits(1).json();
        assert_eq!((listed["conflicts"].as_array().unwrap().len(), &listed["committed"]), (2, &json!(false)));
        if command == "merge" {
            assert_eq!(listed["sides"], json!({ "ours": "ours (main)", "theirs": "theirs (other)" }));
        }
        preview(&["--prefer", "ours"]).exits(0);

        // An earlier choice, then an edit by hand.
        resolve(&sandbox, &[project, &take(&listed, "Sun", "theirs")]).exits(1);
        add(&sandbox, project, "Crab", "Island");
        let last = take(&listed, "Camera", "ours");
        assert_eq!(preview(&[&last]).exits(0).json()["versions"], listed["versions"]);
        resolve(&sandbox, &[project, &last]).exits(0);
        assert!(awaken_assets::encode_project(&open(&sandbox, project)).unwrap() == elsewhere.read("out.awaken"));
        assert_eq!(changes_from_demo(&sandbox, out.to_str().unwrap()).len(), 3);
    }
}

#[test]
fn it_does_not_write_over_what_is_merged() {
    for (project, output) in [("game.awaken", "./game.awaken"), (GAME, GAME), (GAME, LEVEL)] {
        let sandbox = stopped(project, "merge");
        let before = files_under(&sandbox.path(""));
        resolve(&sandbox, &[project, "--prefer", "theirs", "-o", output]).exits(2);
        resolve(&sandbox, &[project, "-o", "out.awaken", "--dry-run"]).exits(1).prints("would write out.awaken");
        assert!(files_under(&sandbox.path("")) == before);
    }
}

#[test]
fn choices_from_a_file_may_name_conflicts_that_are_gone() {
    let sandbox = stopped("game.awaken", "merge");
    let listed = resolve(&sandbox, &["game.awaken", "--json"]).exits(1).json();
    let id = listed["conflicts"][0]["id"].as_str().unwrap();
    sandbox.write(".git/choices", json!({ id: "theirs", "000000": "ours" }).to_string());
    resolve(&sandbox, &["game.awaken", "--take-from", ".git/choices"]).exits(1).prints("took theirs (other)");
    // It was an answer to that very conflict, so a later preference leaves it.
    resolve(&sandbox, &["game.awaken", "--prefer", "ours"]).exits(0).prints("took theirs (other)");
    sandbox.write(".git/choices", json!({ id: "mine" }).to_string());
    resolve(&sandbox, &["game.awaken", "--take-from", ".git/choices"]).exits(2).complains("choices");
}

#[test]
fn it_names_only_the_edits_that_a_choice_replaces() {
    for project in ["game.awaken", GAME] {
        let sandbox = stopped(project, "merge");
        let replaced = |side| {
            let reply = resolve(&sandbox, &[project, "--json", "-o", ".git/out", "--prefer", side]).exits(0).json();
            reply["replacedEdits"].clone()
        };
        assert_eq!([replaced("ours"), replaced("theirs")], [json!([]), json!([])]);
        set(&sandbox, project, SUN, 7);
        for side in ["ours", "theirs"] {
            assert_eq!(replaced(side), json!([{"path": "Level 1/Sun: Light.intensity", "value": 7}]));
        }
        resolve(&sandbox, &[project, "--prefer", "ours"]).exits(0).prints("the choice replaces your edit, 7");
    }
}
