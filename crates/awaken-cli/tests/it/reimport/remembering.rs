//! What a project keeps of its sources, and finding them again.

use awaken_assets::Table;

use super::Game;
use super::art::Model;
use crate::common::{AWAKEN, Run, Sandbox};

fn repainted() -> Model {
    Model::chest().painted([0, 0, 9])
}

fn path_in(game: &Game) -> String {
    game.project().import_sources().unwrap()["thing"].path.clone()
}

#[test]
fn the_path_is_from_the_project_and_does_not_ship() {
    let game = Game::with(&Model::chest());
    assert_eq!(path_in(&game), "art/thing.gltf");
    repainted().export(&game.0, "art/thing");
    let mut from_elsewhere = game.0.command(AWAKEN);
    Run::of(from_elsewhere.current_dir(game.0.path("art")).args(["reimport", "../game.awaken"])).exits(0);
    game.assert_draws(&repainted());
    game.ok("ship -o game.json");
    assert!(!game.0.read_text("game.json").contains("thing.gltf"));
}

#[test]
fn a_folder_finds_its_sources_as_its_file_does_and_under_any_name() {
    let game = Game::with(&Model::chest());
    game.ok("unpack");
    Model::hero().export(&game.0, "game/art/hero");
    game.0.awaken(&["import", "game", "game/art/hero.gltf"]).exits(0);
    game.0.awaken(&["pack", "game"]).exits(0);
    game.ok("reimport").prints("2 models have not changed");
    std::fs::rename(game.0.path("game"), game.0.path("clone")).unwrap();
    repainted().export(&game.0, "art/thing");
    game.0.awaken(&["reimport", "clone"]).exits(0).prints("merged art/thing.gltf\n1 model has not changed");
}

#[test]
fn an_output_elsewhere_finds_them_too() {
    let game = Game::with(&Model::chest());
    game.0.write("out/.keep", "");
    game.ok("reimport -o out/game.awaken");
    game.0.awaken(&["reimport", "out/game.awaken"]).exits(0).prints("1 model has not changed");
}

#[test]
fn a_moved_source_is_listed_and_then_known_by_its_name() {
    for command in ["reimport new/thing.gltf", "reimport new", "import new/thing.gltf", "import new"] {
        let game = Game::with(&Model::chest());
        std::fs::remove_dir_all(game.0.path("art")).unwrap();
        game.run("reimport").exits(1).complains("art/thing.gltf").complains("with that --name");
        repainted().export(&game.0, "new/thing");
        game.ok(command);
        game.assert_draws(&repainted());
        assert_eq!(path_in(&game), "new/thing.gltf");
    }
}

#[test]
fn a_renamed_source_is_imported_under_its_old_name() {
    let game = Game::with(&Model::chest());
    std::fs::remove_file(game.0.path("art/thing.gltf")).unwrap();
    repainted().export(&game.0, "art/thing_v2");
    game.run("reimport art/thing_v2.gltf").exits(2).complains("under the name of the model");
    game.ok("import art/thing_v2.gltf --name thing");
    game.ok("reimport");
    game.assert_draws(&repainted());
}

#[test]
fn another_file_of_that_name_is_another_model_until_it_is_said_to_be_this_one() {
    let game = Game::with(&Model::chest());
    let bytes = game.bytes();
    Model::hero().export(&game.0, "other/thing");
    game.ok("import other/thing.gltf").complains("name it to `awaken reimport`; to have both, add --name");
    assert!(game.bytes() == bytes);
    game.ok("import other/thing.gltf --name hero");
    game.run("reimport art/paint.png").exits(2).complains("the project has no such model");
    repainted().export(&game.0, "v2/thing");
    game.ok("reimport v2/thing.gltf");
    game.assert_draws(&repainted());
}

#[test]
fn a_removed_prefab_comes_back_only_by_an_import_and_a_pruned_model_is_forgotten() {
    let game = Game::with(&Model::chest());
    game.ok("remove prefabs:thing");
    game.reimport(&repainted()).exits(0);
    game.assert_draws(&repainted());
    assert_eq!(game.ids(Table::Prefabs).len(), 0);
    game.ok("import art/thing.gltf").prints("added prefabs:thing");

    game.ok("remove prefabs:thing");
    game.ok("delete L/*");
    game.ok("prune");
    assert!(game.project().setting("importSources").is_none());
    game.ok("reimport").prints("remembers no model");
}

#[test]
fn the_editors_own_entries_stay() {
    let game = Game(Sandbox::with_demo());
    let before = game.project().setting("importSources").unwrap().to_json();
    let (key, path) = before.members().next().unwrap();
    Model::chest().export(&game.0, "art/thing");
    game.ok(&format!("import art/thing.gltf --name {key} --on-clash rename"));
    assert_eq!(game.project().setting("importSources").unwrap().get(&key), Some(path));
    game.ok("reimport").prints("1 model has not changed");
}

#[test]
fn a_damaged_entry_is_named_and_can_be_removed() {
    let game = Game::with(&Model::chest());
    let mut project = game.project();
    let mut source = project.import_sources().unwrap().remove("thing").unwrap();
    source.set_snapshot(&r#"{"version":1,"assets":{"prefabs:thing":7}}"#.parse().unwrap());
    project.set_import_source("thing", &source).unwrap();
    project.save(game.0.path("game.awaken")).unwrap();
    game.run("reimport").exits(2).complains("damaged: prefabs:thing is no scene");
    game.ok("set --settings importSources.thing.snapshot=AAAA");
    game.run("reimport").exits(2).complains("importSources").complains("damaged");
    game.ok("set --settings importSources.thing=null");
    repainted().export(&game.0, "art/thing");
    game.ok("reimport art/thing.gltf");
    game.assert_draws(&repainted());
}

#[test]
fn a_project_cannot_have_a_model_read_from_above_it() {
    let game = Game::with(&Model::chest());
    game.ok("set --settings importSources.thing.root=.. --allow-unknown");
    let home = Game(Sandbox::new());
    home.0.write("work/game.awaken", game.bytes());
    Model::chest().export(&home.0, "work/art/thing");
    home.0.write("secret.bin", home.0.read("work/art/thing.bin"));
    home.0
        .write("work/art/thing.gltf", home.0.read_text("work/art/thing.gltf").replace("thing.bin", "../../secret.bin"));
    let mut command = home.0.command(AWAKEN);
    Run::of(command.current_dir(home.0.path("work")).args(["reimport", "game.awaken"]))
        .exits(2)
        .complains("secret.bin");
}

/// The fixture has one conflict of each kind left.
#[test]
fn the_stored_form_is_read() {
    let game = Game(Sandbox::new());
    for name in ["game.awaken", "art/thing.gltf", "art/thing.bin", "art/paint.png"] {
        game.0.copy(&format!("reimport/undecided/{name}"), name);
    }
    let json = game.run("reimport --json").exits(1).json();
    let paths: Vec<_> = json["conflicts"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()).collect();
    assert_eq!(paths, ["materials:wood: roughness", "L/A/Hat", "clips:thing/Wave", "skeletons:thing: joints[Foot]"]);
    assert_eq!(json["replaced"], serde_json::json!([]));
}
