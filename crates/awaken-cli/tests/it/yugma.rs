//! Yugma scenes in `convert`, `import`, `info` and `validate`.

use serde_json::Value;

use crate::common::Sandbox;

const ROOM: &str = r#"{"objects":{"ball":{"id":"ball","type":"sphere","tags":["toy"]}},"objectOrder":["ball"]}"#;

#[test]
fn a_scene_comes_back_from_a_project_and_from_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("room.yugma.json", ROOM);
    sandbox.awaken(&["convert", "room.yugma.json", "room.awaken"]).exits(0);
    sandbox.awaken(&["convert", "room.awaken", "room.yugma.txt"]).exits(0);
    let link = format!("https://example.com/view{}", sandbox.read_text("room.yugma.txt").trim());
    for input in ["room.awaken", "room.yugma.txt", &link] {
        sandbox.awaken(&["convert", input, "back.yugma.json"]).exits(0);
        assert_eq!(sandbox.read_text("back.yugma.json").parse::<Value>().unwrap(), ROOM.parse::<Value>().unwrap());
    }
}

#[test]
fn a_scene_is_described_and_imported_as_a_prefab() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("room.yugma.json", ROOM);
    let info = sandbox.awaken(&["info", "room.yugma.json", "--json"]).exits(0).json();
    assert_eq!((&info["kind"], &info["counts"]["meshes"]), (&"yugma".into(), &1.into()));
    sandbox.awaken(&["import", "game.awaken", "room.yugma.json"]).exits(0);
    sandbox.awaken(&["convert", "game.awaken", "back.yugma.json", "--scene", "room"]).exits(0);
    assert!(sandbox.read_text("back.yugma.json").contains("\"toy\""));
}

#[test]
fn validate_points_at_a_broken_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("room.yugma.json", ROOM.replace("\"tags\"", "\"parentId\":\"gone\",\"tags\""));
    let report = sandbox.awaken(&["validate", "room.yugma.json", "--json"]).exits(1).json();
    assert_eq!(report["findings"][0]["pointer"], "/objects/ball/parentId");
}
