//! Assets that several models have.

use awaken_assets::Table;
use awaken_assets::records::{Material, Skeleton};

use super::Game;
use super::art::Model;

const BLUE: [u8; 3] = [0, 0, 200];

fn barrel() -> Model {
    Model::new().part("Barrel", "", [0.0; 3], 5.0)
}

/// A chest and a barrel, which have one texture and one tuned material.
fn pack() -> Game {
    let game = Game::with(&Model::chest());
    barrel().export(&game.0, "art/barrel");
    game.ok("import art/barrel.gltf");
    game.ok("place barrel --scene L");
    game.ok("set --asset materials:Wood-* roughness=0.1");
    game
}

fn blue_triangles(game: &Game) -> usize {
    game.drawn(None).iter().filter(|drawn| drawn.contains("[0, 0, 200, 255]")).count()
}

#[test]
fn a_packs_texture_is_repainted_in_place() {
    let game = pack();
    let level = game.project().scene("L").unwrap();
    let json = {
        Model::chest().painted(BLUE).export(&game.0, "art/thing");
        game.ok("reimport --json").json()
    };
    assert_eq!(json["replaced"].as_array().unwrap().len(), 1, "{json}");
    assert_eq!((blue_triangles(&game), game.only_material().roughness), (5, 0.1));
    assert_eq!(game.project().scene("L").unwrap(), level);
}

#[test]
fn a_packs_material_has_its_conflict_once() {
    let game = pack();
    Model { roughness: 0.9, ..barrel() }.export(&game.0, "art/barrel");
    game.reimport(&Model { roughness: 0.9, ..Model::chest() }).exits(1).prints("\n1 conflict\n");
    game.ok("reimport --prefer theirs");
    assert_eq!(game.only_material().roughness, 0.9);
}

#[test]
fn a_model_that_alone_changes_gets_a_tuned_material_of_its_own() {
    let game = pack();
    Model::chest().painted(BLUE).export(&game.0, "art/thing");
    game.ok("reimport art/thing.gltf");
    assert_eq!(blue_triangles(&game), 4);
    let roughness: Vec<f64> = game.project().iter::<Material>().map(|it| it.unwrap().1.roughness).collect();
    assert_eq!(roughness, [0.1, 0.1]);
}

#[test]
fn a_later_model_gets_the_paint_that_it_has_whatever_the_ids_say() {
    let game = Game::with(&Model::chest());
    game.reimport(&Model::chest().painted(BLUE)).exits(0);
    barrel().painted(BLUE).export(&game.0, "art/blue");
    barrel().export(&game.0, "old/red");
    game.ok("import art/blue.gltf old/red.gltf");
    game.ok("place blue --scene L");
    assert_eq!((blue_triangles(&game), game.ids(Table::Textures).len()), (5, 2));
    game.ok("place red --scene L");
    assert_eq!((blue_triangles(&game), game.ids(Table::Materials).len()), (5, 2));
    game.ok("reimport").prints("3 models have not changed");
}

#[test]
fn a_renamed_asset_is_still_the_models() {
    let game = Game::with(&Model::chest());
    let [material, texture] = [Table::Materials, Table::Textures].map(|table| game.ids(table).remove(0));
    for (old, new) in [("meshes:thing/Lid", "lid"), ("prefabs:thing", "chest"), (&material, "wood"), (&texture, "red")]
    {
        game.ok(&format!("rename {old} {new}"));
    }
    let new = Model::chest().painted(BLUE).with("Lid", |lid| lid.triangles = vec![8.0]);
    game.reimport(&new).exits(0);
    game.assert_draws(&new);
    assert_eq!([game.ids(Table::Prefabs), game.ids(Table::Textures)], [["chest"], ["red"]]);
}

#[test]
fn a_replaced_asset_stays_replaced() {
    let game = Game::with(&Model::chest());
    barrel().painted(BLUE).export(&game.0, "blue/barrel");
    game.ok("import blue/barrel.gltf");
    game.ok(&format!("replace {}", game.ids(Table::Materials).join(" ")));
    game.reimport(&Model::chest().painted([9, 9, 9]).part("Lock", "Lid", [0.0; 3], 3.0)).exits(0);
    assert_eq!((blue_triangles(&game), game.ids(Table::Materials).len()), (6, 1));
}

#[test]
fn models_that_were_made_to_share_a_mesh_part_again() {
    let game = Game::with(&Model::chest());
    Model::new().part("Plank", "", [0.0; 3], 2.0).export(&game.0, "art/plank");
    game.ok("import art/plank.gltf");
    game.ok("place plank --scene L");
    game.ok("dedupe");
    assert_eq!(game.ids(Table::Meshes).len(), 2);
    let new = Model::chest().with("Lid", |lid| lid.triangles = vec![8.0]);
    game.reimport(&new).exits(0);
    let fresh = Game::with(&new);
    fresh.ok(&format!("import {}", game.0.path("art/plank.gltf").display()));
    fresh.ok("place plank --scene L");
    assert_eq!(game.drawn(None), fresh.drawn(None));
}

#[test]
fn a_twin_with_the_same_meshes_is_left_alone() {
    let game = Game::with(&Model::chest());
    let twin = Model::chest().renamed("Chest", "Trunk");
    twin.export(&game.0, "art/twin");
    game.ok("import art/twin.gltf");
    game.ok("place twin --scene L");
    game.ok("place thing --scene L");
    game.ok("dedupe");
    let prefab = game.project().prefab("thing").unwrap();
    twin.part("Lock", "Lid", [0.0; 3], 3.0).export(&game.0, "art/twin");
    game.ok("reimport").complains(r#"L/A, L/B did not follow "twin", since another model has the same meshes"#);
    assert_eq!(Vec::from_iter(game.paths().into_iter().filter(|path| path.ends_with("Lock"))), ["Trunk/Lid/Lock"]);
    assert_eq!(game.project().prefab("thing").unwrap(), prefab);
}

#[test]
fn a_shared_skeleton_keeps_the_joints_of_each_model() {
    let game = Game::with(&Model::hero());
    Model::hero().export(&game.0, "art/twin");
    game.ok("import art/twin.gltf");
    game.ok("dedupe");
    assert_eq!(game.ids(Table::Skeletons), ["thing"]);
    game.reimport(&Model::hero().without("Foot")).exits(0);
    assert_eq!(game.project().get::<Skeleton>("thing").unwrap().joints.len(), 3);
}

#[test]
fn a_model_that_gains_the_packs_material_gets_the_tuned_one() {
    let game = Game::with(&Model::chest());
    game.ok("set --asset materials:Wood-* roughness=0.1");
    let empty = Model::new().group("Barrel", "", [0.0; 3]);
    empty.export(&game.0, "art/barrel");
    game.ok("import art/barrel.gltf");
    barrel().export(&game.0, "art/barrel");
    game.ok("reimport").prints("added meshes:barrel");
    assert_eq!(game.only_material().roughness, 0.1);
}

#[test]
fn a_level_with_a_models_meshes_neither_hides_its_copies_nor_changes_them() {
    let game = Game::with(&Model::chest());
    game.0.awaken(&["convert", "game.awaken", "level.gltf", "--scene", "L"]).exits(0);
    game.ok("import level.gltf --as-scene");
    game.ok("import art/thing.gltf --as-scene");
    let new = Model::chest().with("Lid", |lid| lid.triangles = vec![8.0]).part("Lock", "Lid", [0.0; 3], 3.0);
    new.export(&game.0, "art/thing");
    assert_eq!(game.ok("import art/thing.gltf").stderr, "");
    game.assert_draws(&new);
    game.ok("find thing/Chest/Lid/Lock");

    let mut level: serde_json::Value = serde_json::from_slice(&game.0.read("level.gltf")).unwrap();
    level["nodes"][0]["translation"] = serde_json::json!([7, 7, 7]);
    game.0.write("level.gltf", level.to_string());
    game.ok("reimport").prints("replaced scenes:level\nmerged level.gltf");
    game.assert_draws(&new);
}
