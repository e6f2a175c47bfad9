//! `find` and `set`.

use serde_json::json;

use crate::common::Sandbox;

#[test]
fn a_diff_shows_what_was_set_and_its_path_can_be_pasted_back() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["set", "game.awaken", "Coin A", "name=in/out[1]*"]).exits(0).prints("changed 1 entity\n");
    let field = "Transform.position.y+=0.1";
    let changed = sandbox.awaken(&["set", "game.awaken", "in*", field, "-o", "new.awaken", "--json"]).exits(0).json();
    let path = r"Level 1/Island/in\/out[1]\*";
    assert_eq!(changed["changed"], json!([{"scene": "Level 1", "id": 4, "path": path}]));

    let diff = sandbox.awaken(&["diff", "game.awaken", "new.awaken", "--json"]).exits(1).json();
    assert_eq!(diff["changes"].as_array().unwrap().len(), 1);
    assert_eq!(diff["changes"][0]["path"], format!("{path}: Transform.position.y"));
    sandbox.awaken(&["set", "new.awaken", path, "Transform.position.y-=0.1"]).exits(0);
    assert!(sandbox.read("new.awaken") == sandbox.read("game.awaken"));
}

#[test]
fn a_refusal_or_an_equal_value_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.copy("projects/demo-v03.awaken", "old.awaken");
    let before = sandbox.read("old.awaken");
    sandbox.awaken(&["set", "old.awaken", "Sun", "active=true"]).exits(0).prints("old.awaken is unchanged");
    sandbox.awaken(&["set", "old.awaken", "Sun", "active=false", "--dry-run"]).exits(0).prints("would change");
    sandbox.awaken(&["set", "old.awaken", "Sun", "Light.glow=1"]).exits(2).complains("--allow-unknown");
    sandbox.awaken(&["set", "old.awaken", "Snu", "active=false"]).exits(2).complains("no entity");
    sandbox.awaken(&["set", "old.awaken", "active=false"]).exits(2).complains("nothing to set");
    assert!(sandbox.names() == ["old.awaken"] && sandbox.read("old.awaken") == before);
}

#[test]
fn a_folder_is_set_like_its_file() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    for project in ["game.awaken", "game"] {
        sandbox.awaken(&["set", project, "Shine", "--prefab", "Coin", "Light.range=9"]).exits(0);
        sandbox.awaken(&["set", project, "--asset", "gold", "roughness=0.125"]).exits(0).prints("materials:gold");
        sandbox.awaken(&["set", project, "--settings", "entry=Level 2"]).exits(0).prints("changed entry");
    }
    sandbox.awaken(&["diff", "game.awaken", "game"]).exits(0);
}

#[test]
fn find_measures_a_project_and_its_ship_file_alike() {
    let sandbox = Sandbox::with_demo();
    let cube = ["MeshRenderer={\"mesh\":\"cube\"}", "Transform=null", "Transform.position=1,2,3", "Transform.scale*=2"];
    sandbox.awaken(&[&["set", "game.awaken", "Level 1/Sun"][..], &cube].concat()).exits(0);
    sandbox.awaken(&["ship", "game.awaken", "-o", "game.fg"]).exits(0);
    for file in ["game.awaken", "game.fg"] {
        let found = sandbox.awaken(&["find", file, "Sun", "--json"]).exits(0).json();
        assert_eq!(
            found["entities"][0]["bounds"],
            json!({"min": {"x": 0, "y": 1, "z": 2}, "max": {"x": 2, "y": 3, "z": 4}})
        );
        assert_eq!(found["entities"][1], json!({"scene": "Level 2", "id": 2, "path": "Level 2/Sun", "bounds": null}));
    }
    sandbox.awaken(&["find", "game.awaken", "Sun", "--bounds"]).exits(0).prints("Level 1/Sun  from 0,1,2 to 2,3,4\n");
}

#[test]
fn an_empty_project_lists_nothing_and_a_selector_must_match() {
    let sandbox = Sandbox::new();
    sandbox.awaken(&["new", "new.awaken"]).exits(0);
    assert_eq!(sandbox.awaken(&["find", "new.awaken", "--json"]).exits(0).json()["entities"], json!([]));
    sandbox.awaken(&["find", "new.awaken", "**"]).exits(2);
    sandbox.awaken(&["find", "new.awaken", "--scene", "Mian"]).exits(2).complains("did you mean \"Main\"");
}

#[test]
fn a_narrowing_flag_needs_no_selector() {
    let sandbox = Sandbox::with_demo();
    let set = |words: &[&str]| sandbox.awaken(&[&["set", "game.awaken", "--component", "Light"], words].concat());
    set(&["Light.intensity=17"]).exits(0).prints("Level 1/Sun").prints("Level 2/Sun");
    set(&["Light.intensity=18", "static=true"]).exits(0).prints("Level 1/Sun").prints("Level 2/Sun");
    set(&["Level 1/Sun", "name=active=false"]).exits(0);
    set(&["active=false", "Light.intensity=19"]).exits(0).prints("changed 1 entity\n");
    set(&["Transform.rotation.y=90"]).exits(2).complains("rotation=0,90,0");
}

#[test]
fn a_project_gets_no_name_of_another_format_but_may_keep_one() {
    let sandbox = Sandbox::with_demo();
    for (name, remedy) in [("x.fg", "awaken ship"), ("x.GLB", "awaken convert")] {
        sandbox.awaken(&["set", "game.awaken", "Sun", "active=false", "-o", name]).exits(2).complains(remedy);
        sandbox.awaken(&["merge", "game.awaken", "game.awaken", "game.awaken", "-o", name]).exits(2).complains(remedy);
        sandbox.awaken(&["new", name]).exits(2).complains(remedy);
    }
    assert_eq!(sandbox.names(), ["game.awaken"]);
    sandbox.copy("demo.awaken", "odd.fg");
    sandbox.awaken(&["set", "odd.fg", "Sun", "active=false"]).exits(0).prints("wrote odd.fg");
}
