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
    assert_eq!(sandbox.awaken(&["info", "game.awaken", "--scene", "prefabs:Coin", "--json"]).exits(0).json(), prefab);
    assert!(prefab["size"]["x"].as_f64().unwrap() > 0.0);
    sandbox.awaken(&["info", "game.awaken", "--tree", "--scene", "Levle 2"]).exits(2).complains("\"Level 2\"");
}

#[test]
fn a_size_that_would_lack_a_mesh_is_unknown() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["remove", "game.awaken", "meshes:coin", "--force"]).exits(0);
    let info = ["info", "game.awaken", "--scene", "Level 1", "--json"];
    sandbox.awaken(&info[..4]).exits(0).prints("size unknown: 2 meshes cannot be read").complains("coin");
    let described = sandbox.awaken(&info).json();
    assert_eq!(
        [&described["size"], &described["bounds"], &described["unreadMeshes"]],
        [&json!(null), &json!(null), &json!(2)]
    );

    let find = ["find", "game.awaken", "Level 1/Island", "--bounds"];
    sandbox.awaken(&find).exits(0).prints("Level 1/Island  size unknown: 2 meshes");
    sandbox.awaken(&["set", "game.awaken", "Level 1/Island/*", "active=false"]).exits(0);
    sandbox.awaken(&find).exits(0).prints("Level 1/Island  from ");
}
