//! Following the advice of a conflict: the same command line again, with a choice.

use serde_json::{Value, json};

use crate::common::{Run, Sandbox};

const MERGE: &str = "merge base.json ours.json theirs.json";
const NOTE: &str = ".ours.json.bak.merge";

fn run(sandbox: &Sandbox, command: &str) -> Run {
    sandbox.awaken(&command.split_whitespace().collect::<Vec<_>>())
}

/// A sun and a moon of these intensities, and then each named thing at its x.
fn scene(lights: [f64; 2], things: &[(&str, f64)]) -> String {
    let lights = ["Sun", "Moon"].into_iter().zip(lights).map(|(name, it)| (name, json!({"Light": {"intensity": it}})));
    let things = things.iter().map(|&(name, x)| match name {
        "Coin" | "Gem" => (name, json!({"Transform": {"position": {"x": x, "y": 0, "z": 0}}})),
        _ => (name, json!({name: {"x": x}})),
    });
    let entity = |(id, (name, components))| json!({"id": id, "name": name, "parent": null, "components": components});
    json!({"version": 4, "entities": lights.chain(things).enumerate().map(entity).collect::<Vec<_>>()}).to_string()
}

/// Ours renames a coin and theirs moves it, which a merge into the result cannot follow. The lights conflict.
fn with_sides() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("base.json", scene([1.5, 1.5], &[("Coin", 1.5)]));
    sandbox.write("ours.json", scene([2.5, 2.5], &[("Gem", 1.5)]));
    sandbox.write("theirs.json", scene([3.5, 3.5], &[("Coin", 7.5), ("Crab", 4.5)]));
    sandbox
}

const THINGS: [(&str, f64); 2] = [("Gem", 7.5), ("Crab", 4.5)];

fn conflict_ids(run: Run) -> Vec<String> {
    let json = run.exits(1).json();
    json["conflicts"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_holds(sandbox: &Sandbox, name: &str, expected: &str) {
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(parse(&sandbox.read_text(name)), parse(expected));
}

#[test]
fn choices_add_up_over_runs_whichever_input_is_overwritten() {
    for (output, target) in [("", "ours.json"), ("-o ./ours.json", "ours.json"), ("-o theirs.json", "theirs.json")] {
        let sandbox = with_sides();
        let merge = |flags: &str| run(&sandbox, &format!("{MERGE} {output} --json {flags}"));
        let ids = conflict_ids(merge(""));
        assert_holds(&sandbox, target, &scene([2.5, 2.5], &THINGS));
        assert_eq!(conflict_ids(merge(&format!("--take {}=theirs", ids[0]))), ids[1..]);
        assert_holds(&sandbox, target, &scene([3.5, 2.5], &THINGS));
        for (flags, moon) in [("--prefer theirs", 3.5), ("", 3.5), ("--prefer ours", 2.5)] {
            merge(flags).exits(0);
            assert_holds(&sandbox, target, &scene([3.5, moon], &THINGS));
        }
        merge("--take abcdef=ours").exits(2);
    }
}

#[test]
fn another_output_a_dry_run_and_a_clean_merge_leave_no_note() {
    let sandbox = with_sides();
    let ids = conflict_ids(run(&sandbox, &format!("{MERGE} --dry-run --json")));
    let first = format!("{MERGE} -o out.json --take {}=theirs", ids[0]);
    run(&sandbox, &first).exits(1).prints("added to this command line");
    run(&sandbox, &format!("{first} --take {}=theirs", ids[1])).exits(0);
    assert_holds(&sandbox, "out.json", &scene([3.5, 3.5], &THINGS));
    assert!(!sandbox.names().iter().any(|name| name.ends_with(".merge")));

    run(&sandbox, MERGE).exits(1);
    assert!(sandbox.path(NOTE).exists());
    run(&sandbox, "merge base.json ours.json base.json").exits(0);
    assert!(!sandbox.path(NOTE).exists());
}

#[test]
fn an_edit_between_two_runs_is_kept() {
    let sandbox = with_sides();
    let ids = conflict_ids(run(&sandbox, &format!("{MERGE} --json")));
    let things = [("Gem", 7.5), ("Gull", 9.5), ("Rock", 0.25)];
    sandbox.write("ours.json", scene([2.5, 2.5], &things));
    run(&sandbox, &format!("{MERGE} --take {}=theirs", ids[0])).exits(1);
    run(&sandbox, &format!("{MERGE} --take {}=theirs", ids[1])).exits(0);
    assert_holds(&sandbox, "ours.json", &scene([3.5, 3.5], &things));
}

#[test]
fn a_choice_that_would_undo_an_edit_is_asked_about() {
    for (side, sun) in [("ours", 9.5), ("theirs", 3.5)] {
        let sandbox = with_sides();
        run(&sandbox, MERGE).exits(1);
        let edited = scene([9.5, 2.5], &THINGS);
        sandbox.write("ours.json", &edited);
        let ids = conflict_ids(run(&sandbox, &format!("{MERGE} --prefer theirs --json")));
        assert_eq!(sandbox.read_text("ours.json"), edited);
        for _ in 0..2 {
            run(&sandbox, &format!("{MERGE} --take {}={side}", ids[0])).exits(0);
            assert_holds(&sandbox, "ours.json", &scene([sun, 3.5], &THINGS));
        }
    }
}

#[test]
fn a_restored_backup_starts_afresh_even_if_it_was_edited() {
    for sun in [2.5, 8.5] {
        let sandbox = with_sides();
        run(&sandbox, &format!("{MERGE} --prefer theirs")).exits(0);
        sandbox.write("ours.json", scene([sun, 2.5], &[("Gem", 1.5)]));
        assert_eq!(conflict_ids(run(&sandbox, &format!("{MERGE} --json"))).len(), 2);
        assert_holds(&sandbox, "ours.json", &scene([sun, 2.5], &THINGS));
    }
}

#[test]
fn projects_and_folders_merge_again_too() {
    for extension in [".awaken", ""] {
        let sandbox = with_sides();
        for name in ["base", "ours", "theirs"] {
            for command in ["new NAME.awaken", "import NAME.awaken level.json", "unpack NAME.awaken"] {
                sandbox.write("level.json", sandbox.read(&format!("{name}.json")));
                run(&sandbox, &command.replace("NAME", name)).exits(0);
            }
        }
        let merge = format!("merge base{extension} ours{extension} theirs{extension}");
        run(&sandbox, &format!("{merge} --prefer theirs -o once.awaken")).exits(0);
        let ids = conflict_ids(run(&sandbox, &format!("{merge} --json")));
        run(&sandbox, &format!("{merge} --take {}=theirs", ids[0])).exits(1);
        sandbox.copy("content/red.awakenfx", "red.awakenfx");
        run(&sandbox, &format!("import ours{extension} red.awakenfx")).exits(0);
        run(&sandbox, "import once.awaken red.awakenfx").exits(0);
        run(&sandbox, &format!("{merge} --take {}=theirs", ids[1])).exits(0);
        run(&sandbox, &format!("diff once.awaken ours{extension}")).exits(0);
    }
}

#[test]
fn a_stored_note_is_read_and_a_damaged_one_refused() {
    let sandbox = with_sides();
    sandbox.write("ours.json", scene([3.5, 2.5], &THINGS));
    sandbox.copy("merge/note-v1", NOTE);
    run(&sandbox, &format!("{MERGE} --prefer ours")).exits(0).prints("went on from the last run");
    assert_holds(&sandbox, "ours.json", &scene([3.5, 2.5], &THINGS));

    let note = sandbox.read(NOTE);
    sandbox.write(NOTE, &note[..note.len() - 1]);
    run(&sandbox, MERGE).exits(2).complains("bad-merge-note");
}
