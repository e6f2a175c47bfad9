use serde_json::json;

use crate::common::Sandbox;

/// A model of a cube that is scaled by `scale` and stands 3 m to the right.
fn with_model(scale: [f64; 3]) -> Sandbox {
    let transform = json!({"position": {"x": 3}, "scale": {"x": scale[0], "y": scale[1], "z": scale[2]}});
    let cube = json!({"id": 0, "components": {"Transform": transform, "MeshRenderer": {"mesh": "cube"}}});
    let sandbox = Sandbox::new();
    sandbox.write("box.json", json!({"version": 4, "entities": [cube]}).to_string());
    sandbox.awaken(&["convert", "box.json", "box.glb"]).exits(0);
    sandbox
}

#[test]
fn a_model_has_a_size_in_metres() {
    let sandbox = with_model([2.0, 0.5, 100.0]);
    sandbox.awaken(&["info", "box.glb"]).exits(0).prints("\n2 x 0.5 x 100 m, from 2,-0.25,-50 to 4,0.25,50\n");
    let described = sandbox.awaken(&["info", "box.glb", "--json"]).json();
    assert_eq!(described["size"], json!({"x": 2, "y": 0.5, "z": 100}));
    assert_eq!(described["bounds"]["max"]["x"], 4);
    with_model([0.0002, 0.00123, 0.001]).awaken(&["info", "box.glb"]).prints("\n0.0002 x 0.00123 x 0.001 m");
}

#[test]
fn the_tree_can_be_of_one_scene_or_prefab() {
    let sandbox = Sandbox::with_demo();
    let level = sandbox.awaken(&["info", "game.awaken", "--tree", "--scene", "Level 2"]).exits(0).prints("Spire");
    assert!(!level.stdout.contains("Island") && !level.stdout.contains("Shine"));
    let prefab = sandbox.awaken(&["info", "game.awaken", "--scene", "Coin", "--json"]).exits(0).json();
    assert_eq!(Vec::from_iter(prefab["tree"].as_object().unwrap().keys()), ["/prefabs/Coin"]);
    assert!(prefab["size"]["x"].as_f64().unwrap() > 0.0);
    sandbox.awaken(&["info", "game.awaken", "--tree", "--scene", "Levle 2"]).exits(2).complains("\"Level 2\"");
}
