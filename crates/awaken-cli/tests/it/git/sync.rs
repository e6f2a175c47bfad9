//! `sync` in each state of a file and its folder.

use super::*;

fn unpacked() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    assert_eq!(sandbox.awaken(&["sync", "game.awaken", "--json"]).exits(0).json()["state"], "file");
    sandbox
}

#[test]
fn one_changed_side_is_copied_to_the_other() {
    let sandbox = unpacked();
    sandbox.awaken(&["sync", "game.awaken"]).exits(0).prints("agree");
    set(&sandbox, "game.awaken", SUN, 4);
    sandbox.awaken(&["sync", "game.awaken"]).exits(0).prints("unpacked game.awaken into game");
    set(&sandbox, "game", CAMERA, 70);
    sandbox.awaken(&["sync", "game.awaken"]).exits(0).prints("reopen game.awaken");
    assert_eq!(changes_from_demo(&sandbox, "game.awaken").len(), 2);

    std::fs::remove_file(sandbox.path("game.awaken")).unwrap();
    sandbox.awaken(&["sync", "game.awaken"]).exits(0).prints("packed game into game.awaken");
    sandbox.awaken(&["check", "game.awaken"]).exits(0);
}

#[test]
fn an_edit_to_each_side_ends_up_in_both() {
    let sandbox = unpacked();
    add(&sandbox, "game.awaken", "Crab", "Island");
    set(&sandbox, "game", SUN, 4);
    sandbox.awaken(&["sync", "game.awaken", "--dry-run"]).exits(0).prints("would merge");
    assert_eq!(sandbox.awaken(&["check", "game.awaken", "--json"]).json()["state"], "both");

    sandbox.awaken(&["sync", "game.awaken"]).exits(0).prints("reopen game.awaken");
    for side in ["game.awaken", "game"] {
        let expected = ["Level 1/Island/Crab added (no components)", "Level 1/Sun: Light.intensity 3 → 4"];
        assert_eq!(changes_from_demo(&sandbox, side), expected);
    }
    sandbox.awaken(&["check", "game.awaken"]).exits(0);
}

#[test]
fn a_conflict_writes_neither_side_until_it_is_settled() {
    let sandbox = unpacked();
    set(&sandbox, "game.awaken", SUN, 4);
    set(&sandbox, "game", SUN, 5);
    let listed = sandbox.awaken(&["sync", "game.awaken", "--json"]).exits(1).json();
    assert_eq!(listed["state"], "both");
    assert_eq!(changes_from_demo(&sandbox, "game.awaken"), ["Level 1/Sun: Light.intensity 3 → 4"]);
    assert_eq!(changes_from_demo(&sandbox, "game"), ["Level 1/Sun: Light.intensity 3 → 5"]);

    sandbox.awaken(&["sync", "game.awaken", &take(&listed, "Sun", "theirs")]).exits(0);
    assert_eq!(changes_from_demo(&sandbox, "game.awaken"), ["Level 1/Sun: Light.intensity 3 → 5"]);
}

#[test]
fn a_reference_that_the_folder_left_missing_is_warned_of() {
    let sandbox = unpacked();
    set(&sandbox, "game.awaken", SUN, 4);
    sandbox.write(
        "game/scenes/Level 2.json",
        sandbox.read_text("game/scenes/Level 2.json").replace("\"stone\"", "\"slate\""),
    );
    sandbox.awaken(&["sync", "game.awaken"]).exits(0).complains("warning[missing-asset]").complains("materials:slate");
}

#[test]
fn a_file_that_no_index_names_stays_with_a_warning() {
    let sandbox = unpacked();
    sandbox.write("game/scripts/Enemy.ts", "export {}");
    sandbox.awaken(&["sync", "game.awaken"]).exits(0).prints("agree").complains("awaken import");
    set(&sandbox, "game.awaken", SUN, 4);
    sandbox.awaken(&["sync", "game.awaken"]).exits(0).prints("unpacked").complains("Enemy.ts");
    assert_eq!(sandbox.read_text("game/scripts/Enemy.ts"), "export {}");
}

#[test]
fn ship_refuses_a_file_that_is_behind_its_folder() {
    let sandbox = unpacked();
    sandbox.awaken(&["ship", "game.awaken", "--strict"]).exits(0);
    set(&sandbox, "game", SUN, 4);
    sandbox.awaken(&["ship", "game.awaken"]).exits(2).complains("error[file-behind]");
    sandbox.awaken(&["ship", "game", "--strict"]).exits(0);
}

#[test]
fn the_components_that_the_folder_describes_hold_for_its_file_too() {
    let sandbox = Sandbox::new();
    sh(&sandbox, "awaken new g.awaken; awaken unpack g.awaken").exits(0);
    let entities = |list: &[&str]| {
        sandbox.write("g/scenes/Main.json", format!(r#"{{"version":4,"entities":[{}]}}"#, list.join(",")))
    };
    let lever = r#"{"id":0,"name":"Lever","components":{"Light":{}}}"#;
    sandbox.write(
        "g/awaken.components.json",
        r#"{"components":[{"name":"Door","fields":[{"name":"lever","type":"entityRef"}]}]}"#,
    );
    entities(&[lever]);
    sh(&sandbox, "awaken pack g; cp -r g before").exits(0);
    entities(&[lever, r#"{"id":1,"name":"Door","components":{"Door":{"lever":0}}}"#]);
    sh(&sandbox, "awaken pack g; rm -r g; mv before g").exits(0);
    entities(&[r#"{"id":0,"name":"Sky"}"#, &lever.replace('0', "1")]);
    sandbox.awaken(&["sync", "g.awaken"]).exits(0);
    assert!(sandbox.read_text("g/scenes/Main.json").contains(r#""lever": 1"#));
}
