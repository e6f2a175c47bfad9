//! `awaken export`

use serde_json::json;

use crate::common::Sandbox;

#[test]
fn each_kind_exports_and_comes_back_as_identical() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.read("game.awaken");
    for (asset, file, kind) in [
        ("sparks", "a.AwakenFX", "particleEffect"),
        ("prefabs:Coin", "a.awakenprefab", "prefab"),
        ("dice", "a.awakenscript", "script"),
        ("guide-moves", "a.awakenanimgraph", "animgraph"),
        ("flutter", "a.awakenmat", "material"),
        ("sounds:step*", "a.awakenpkg", "package"),
    ] {
        let exported = sandbox.awaken(&["export", "game.awaken", asset, "-o", file, "--json"]).exits(0).json();
        let imported = sandbox.awaken(&["import", "game.awaken", file, "--json"]).exits(0).json();
        assert_eq!(imported["identical"], exported["assets"], "{asset}");
        assert_eq!(sandbox.awaken(&["info", file, "--json"]).exits(0).json()["kind"], kind);
    }
    assert_eq!(sandbox.read("game.awaken"), before);
}

#[test]
fn a_script_warns_that_its_wasm_stays_behind() {
    let run = Sandbox::with_demo().awaken(&["export", "game.awaken", "dice", "-o", "dice.awakenscript"]);
    run.exits(0).complains("warning[left-behind]").complains(".awakenpkg");
}

#[test]
fn a_dry_run_lists_the_closure_and_writes_nothing() {
    let sandbox = Sandbox::with_demo();
    let args = ["export", "game.awaken", "meshes:island", "-o", "a.awakenpkg", "--dry-run", "--json"];
    let expected = json!(["meshes:island", "textures:checker", "materials:turf", "meshMaterials:island"]);
    assert_eq!(sandbox.awaken(&args).exits(0).json()["assets"], expected);
    assert_eq!(sandbox.names(), ["game.awaken"]);
}

#[test]
fn what_cannot_be_written_is_refused_with_a_remedy() {
    let sandbox = Sandbox::with_demo();
    for (asset, file, words) in [
        ("gold", "a.awakenmat", "materials:gold is a plain material"),
        ("sounds:wind", "a.awakenfx", "export it as an .awakenpkg"),
        ("score", "a.awakenfx", "scripts:score is a script (.awakenscript), but the output is named as a particle"),
        ("particleEffects:*", "a.awakenfx", "2 assets are selected"),
        ("sparks", "a.json", "end it in one of .awakenfx"),
        ("sparsk", "a.awakenfx", "or \"sparks\"?"),
        ("sparks", "game.awaken", "this is the input"),
    ] {
        sandbox.awaken(&["export", "game.awaken", asset, "-o", file]).exits(2).complains(words);
    }
    assert_eq!(sandbox.names(), ["game.awaken"]);
}
