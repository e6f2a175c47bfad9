//! What is left for a person: listed until it is settled, and then settled for good.

use awaken_assets::Table;

use super::Game;
use super::art::Model;

fn rough(roughness: f64) -> Model {
    Model { roughness, ..Model::chest().painted([0, 0, 9]) }
}

fn with_both_changed() -> Game {
    let game = Game::with(&Model::chest());
    game.ok("set --asset materials:Wood-* roughness=0.1");
    game.reimport(&rough(0.9)).exits(1).prints("roughness: it was changed in the project, and in the source");
    game
}

#[test]
fn the_rest_is_merged_and_either_side_settles_it() {
    for (choice, roughness) in [("reimport --prefer ours", 0.1), ("import art/thing.gltf --on-clash replace", 0.9)] {
        let game = with_both_changed();
        game.assert_draws(&rough(0.9));
        assert_eq!(game.only_material().roughness, 0.1);
        game.ok(choice);
        game.reimport(&rough(0.9)).exits(0).prints("1 model has not changed");
        assert_eq!(game.only_material().roughness, roughness);
    }
}

#[test]
fn one_conflict_is_taken_by_its_id() {
    let game = Game::with(&Model::chest());
    game.ok("set L/*/Lid Transform.position.y=5");
    Model::chest().with("Lid", |lid| lid.at[1] = 3.0).export(&game.0, "art/thing");
    let json = game.run("reimport --json").exits(1).json();
    let conflict = &json["conflicts"][1];
    assert_eq!((&conflict["path"], &conflict["entity"]), (&"L/B/Lid: Transform.position".into(), &3.into()));
    game.run("reimport --take 123456=ours").exits(2);
    game.run(&format!("reimport --take {}=theirs", conflict["id"].as_str().unwrap())).exits(1);
    game.run("reimport").exits(1).prints("L/A/Lid").prints("1 conflict");
    game.ok("reimport --prefer ours");
    let height = |path| game.entity(path).as_json().pointer("/components/Transform/position/y").unwrap().as_f64();
    assert_eq!([height("A/Lid"), height("B/Lid")], [Some(5.0), Some(3.0)]);
}

#[test]
fn setting_the_value_settles_it_and_so_does_a_source_that_goes_back() {
    let game = with_both_changed();
    game.ok("set --asset materials:Wood-* roughness=0.3");
    game.reimport(&rough(0.9)).exits(0);
    let game = with_both_changed();
    game.reimport(&rough(0.8)).exits(1);
    game.reimport(&rough(0.5)).exits(0);
    assert_eq!(game.only_material().roughness, 0.1);
}

fn with_a_dropped_lid_in_use() -> Game {
    let game = Game::with(&Model::chest());
    game.ok("place --parent L/B/Lid --name Candle --at 1,0,0");
    game.ok(r#"set Candle MeshRenderer={"mesh":"cube"}"#);
    let run = game.reimport(&Model::chest().without("Lid")).exits(1);
    run.prints("L/B/Lid: the source no longer has this part, but another entity hangs from it").prints("1 conflict");
    assert_eq!(Vec::from_iter(game.paths()), ["A", "B", "B/Lid", "B/Lid/Candle"]);
    game
}

#[test]
fn a_dropped_part_that_is_in_use_goes_only_when_told() {
    let game = with_a_dropped_lid_in_use();
    let before = game.drawn(None);
    game.ok("reimport --prefer theirs").prints("removed meshes:thing/Lid");
    assert_eq!(Vec::from_iter(game.paths()), ["A", "B", "B/Candle"]);
    assert!(game.drawn(None).iter().all(|drawn| before.contains(drawn)));

    let game = with_a_dropped_lid_in_use();
    game.ok("reimport --prefer ours");
    game.reimport(&Model::chest().without("Lid")).exits(0);
    assert_eq!((game.paths().len(), game.ids(Table::Meshes).len()), (4, 2));
}

#[test]
fn a_dropped_part_goes_once_it_is_free_and_is_not_doubled_if_it_comes_back() {
    let game = with_a_dropped_lid_in_use();
    game.ok("delete Candle");
    game.reimport(&Model::chest().without("Lid")).exits(0);
    assert_eq!((game.paths().len(), game.ids(Table::Meshes).len()), (2, 1));

    let game = with_a_dropped_lid_in_use();
    game.reimport(&Model::chest()).exits(0);
    assert_eq!(Vec::from_iter(game.paths()), ["A", "A/Lid", "B", "B/Lid", "B/Lid/Candle"]);
    assert_eq!(game.ids(Table::Meshes).len(), 2);
}

#[test]
fn a_dropped_mesh_that_a_collider_has_is_listed() {
    let game = Game::with(&Model::chest());
    game.ok(r#"set L/A Collider={"shapes":[{"shape":"mesh","parts":[{"mesh":"thing/Lid"}]}]}"#);
    game.reimport(&Model::chest().without("Lid")).exits(1).prints("meshes:thing/Lid: the source no longer has it");
    game.ok("set L/A Collider=null");
    game.ok("reimport").prints("removed meshes:thing/Lid");
}

#[test]
fn a_texture_that_is_missing_is_not_taken_for_one_that_was_removed() {
    let game = Game::with(&Model::chest());
    let bytes = game.bytes();
    std::fs::remove_file(game.0.path("art/paint.png")).unwrap();
    for command in ["reimport", "import art/thing.gltf"] {
        game.run(command).exits(1).prints("a file that the model names is missing").complains("paint.png");
        assert!(game.bytes() == bytes);
    }
    game.ok("reimport --prefer theirs");
    assert_eq!(game.ids(Table::Textures).len(), 0);
}

#[test]
fn any_tuning_of_a_dropped_part_counts_for_as_long_as_it_is_there() {
    let lidless = Model::chest().without("Lid");
    for tuning in ["active=false", "static=true", "name=Door"] {
        let game = Game::with(&Model::chest());
        game.ok(&format!("set L/A/Lid {tuning}"));
        game.reimport(&lidless).exits(1).prints("but it was changed in the project");
    }
    let game = with_a_dropped_lid_in_use();
    game.ok("set L/B/Lid Light={}");
    game.ok("delete Candle");
    game.reimport(&lidless).exits(1).prints("but it was changed in the project");
    game.ok("set L/B/Lid Light=null");
    game.reimport(&lidless).exits(0).prints("removed meshes:thing/Lid");
}

#[test]
fn a_dropped_part_is_met_again_in_a_renamed_copy() {
    let game = with_a_dropped_lid_in_use();
    game.ok("set L/B name=Guard");
    game.ok("reimport --prefer theirs");
    assert_eq!(Vec::from_iter(game.paths()), ["A", "Guard", "Guard/Candle"]);
}

#[test]
fn a_part_that_both_sides_moved_to_another_parent() {
    let old = Model::chest().part("Foot", "Chest", [1.0, 0.0, 0.0], 3.0);
    let game = Game::with(&old);
    game.ok("place --parent L/A --name Hinge");
    game.ok("set L/A/Lid parent=A/Hinge");
    let new = old.with("Lid", |lid| (lid.parent, lid.at) = (Some("Foot".into()), [0.0, 0.0, 5.0]));
    game.reimport(&new).exits(1).prints("L/A/Hinge/Lid: parent");
    game.ok("reimport --prefer theirs");
    game.assert_draws(&new);
}
