//! Projects whose models were imported before sources were remembered.

use awaken_assets::Table;

use super::Game;
use super::art::Model;
use crate::common::Sandbox;

fn with_crate(version: &str) -> Game {
    let game = Game(Sandbox::new());
    game.0.copy("reimport/crate-game.awaken", "game.awaken");
    game.0.copy(&format!("reimport/{version}/crate.gltf"), "crate.gltf");
    game.ok("rename scenes:crate L");
    game
}

fn forget(game: &Game) {
    let mut project = game.project();
    for key in project.import_sources().unwrap().keys() {
        project.remove_import_source(key);
    }
    project.save(game.0.path("game.awaken")).unwrap();
}

#[test]
fn the_placed_crate_shows_the_new_paint_and_shape() {
    for version in ["repainted", "second-part"] {
        for command in ["import crate.gltf --on-clash replace", "reimport crate.gltf"] {
            let game = with_crate(version);
            let old = game.drawn(None);
            game.ok(command);
            let fresh = Game(Sandbox::new());
            fresh.0.write("L.gltf", game.0.read("crate.gltf"));
            fresh.0.awaken(&["convert", "L.gltf", "game.awaken"]).exits(0);
            assert_eq!(game.drawn(None), fresh.drawn(None));
            assert_ne!(game.drawn(None), old);
            assert_eq!(game.ok("prune --json").json()["removed"], serde_json::json!([]));
            game.ok("reimport").prints("1 model has not changed");
        }
    }
}

#[test]
fn the_sword_stays_on_the_hand_and_a_plain_import_stays_valid() {
    let game = Game(Sandbox::new());
    game.0.copy("reimport/hero-game.awaken", "game.awaken");
    game.0.copy("reimport/hero.gltf", "hero.gltf");
    let bytes = game.bytes();
    game.ok("import hero.gltf").complains("awaken reimport");
    assert!(game.bytes() == bytes);
    game.ok("import hero.gltf --on-clash replace");
    game.ok("validate --strict");
    assert_eq!(game.joint_of("Armature/Sword"), "Hand");
    game.0.awaken(&["diff", "--outline", "game.awaken"]).prints("Cape");
}

#[test]
fn importing_the_same_file_only_remembers_it() {
    let game = Game::with(&Model::hero());
    forget(&game);
    game.ok("set --asset materials:Wood-* roughness=0.1");
    assert_eq!(game.ok("import art/thing.gltf --json").json()["added"], serde_json::json!([]));
    game.reimport(&Model::hero().painted([0, 0, 9])).exits(0);
    game.assert_draws(&Model::hero().painted([0, 0, 9]));
    assert_eq!(game.only_material().roughness, 0.1);
}

#[test]
fn what_no_converter_writes_stays_and_other_differences_wait_for_a_person() {
    let game = Game::with(&Model::chest());
    forget(&game);
    game.ok("place --into-prefab thing --parent Chest --name Glow");
    game.ok("set Lid --prefab thing Light={}");
    game.ok("set --asset materials:Wood-* roughness=0.1");
    let bytes = game.bytes();
    let new = Model::chest().painted([0, 0, 9]).with("Lid", |lid| lid.at[1] = 4.0);
    new.export(&game.0, "art/thing");
    let json = game.run("reimport art/thing.gltf --json").exits(1).json();
    assert!(game.bytes() == bytes);
    let [moved, tuned] = [0, 1].map(|index| json["conflicts"][index]["id"].as_str().unwrap());
    game.ok(&format!("reimport art/thing.gltf --take {moved}=theirs --take {tuned}=ours"));
    game.assert_draws(&new);
    assert_eq!(game.only_material().roughness, 0.1);
    game.ok("find Glow --prefab thing");
    game.ok("find Lid --prefab thing --component Light");
}

#[test]
fn another_models_texture_is_not_repainted() {
    let game = Game::with(&Model::chest());
    Model::new().part("Barrel", "", [0.0; 3], 5.0).export(&game.0, "art/barrel");
    game.ok("import art/barrel.gltf");
    game.ok("place barrel --scene L");
    forget(&game);
    Model::chest().painted([0, 0, 9]).export(&game.0, "art/thing");
    game.ok("reimport art/thing.gltf");
    assert_eq!(game.drawn(None).iter().filter(|drawn| drawn.contains("[200, 0, 0, 255]")).count(), 1);
    assert_eq!(game.ids(Table::Textures).len(), 2);
}

#[test]
fn a_child_a_name_and_a_material_that_were_chosen_by_hand_are_not_taken_for_the_sources() {
    let game = Game::with(&Model::chest());
    Model::new().part("Bar", "", [0.0; 3], 9.0).painted([9, 9, 0]).export(&game.0, "gold/bar");
    game.ok("import gold/bar.gltf");
    forget(&game);
    let gold = game.ids(Table::Materials).remove(1);
    game.ok("place --into-prefab thing --parent Chest --name Spare --at 5,0,0");
    game.ok(r#"set Spare --prefab thing MeshRenderer={"mesh":"thing/Lid"}"#);
    game.ok(&format!("set Chest --prefab thing MeshRenderer.material={gold}"));
    game.ok("set Lid --prefab thing name=Door");
    Model::chest().part("Lock", "Chest", [0.0; 3], 3.0).export(&game.0, "art/thing");
    game.run("reimport art/thing.gltf").exits(1).prints("Door: name").prints("\n1 conflict\n");
    game.ok("reimport art/thing.gltf --prefer ours");
    game.ok("find Spare --prefab thing");
    game.ok("find Door --prefab thing");
    game.ok(&format!("find Chest --prefab thing --uses {gold}"));
    game.ok("find L/A/Lock");
}

#[test]
fn a_mesh_that_the_project_had_without_a_prefab_is_the_models() {
    let larger = Model::chest().with("Lid", |lid| lid.triangles = vec![8.0]);
    for is_equal in [true, false] {
        let game = Game::with(&Model::chest());
        forget(&game);
        game.ok("remove prefabs:thing");
        if is_equal {
            game.ok("import art/thing.gltf");
        }
        larger.export(&game.0, "art/thing");
        if !is_equal {
            game.ok("import art/thing.gltf").complains("name it to `awaken reimport`");
        }
        game.ok("reimport art/thing.gltf");
        game.assert_draws(&larger);
    }
}
