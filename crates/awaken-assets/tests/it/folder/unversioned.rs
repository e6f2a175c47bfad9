//! A folder as the engine's description lays it out, with no `$version` and no markers.

use awaken_assets::folder::codes;
use awaken_assets::records::{HookMaterial, ScriptAsset, Sound};
use awaken_assets::{TextureData, image};

use super::*;

pub(super) fn unversioned() -> Game {
    let game = Game::of(&ProjectBundle::new());
    fs::remove_file(&game.file).unwrap();
    let parts =
        ["scenes", "scripts", "textures", "sounds", "shaders"].map(|key| format!(r#""{key}":"{key}/index.json""#));
    game.write("project.json", format!(r#"{{"sceneRef":"Main",{}}}"#, parts.join(",")));
    game.write("scenes/index.json", r#"{"Main":"Main.json"}"#);
    game.write("scenes/Main.json", r#"{"version":4,"entities":[{"id":0,"name":"Ground"}]}"#);
    game.write("scripts/index.json", r#"{"s-1":{"name":"Mover","uses":[]}}"#);
    game.write("scripts/Mover.ts", "export {};");
    game.write("textures/index.json", r#"{"wall":{"role":"albedo"}}"#);
    game.write("textures/wall.png", image::encode_png(1, 1, &[1, 2, 3, 4]).unwrap());
    game.write("sounds/index.json", r#"{"beep":{"name":"beep.opus"}}"#);
    game.write("sounds/beep.opus", "OggS");
    game.write("shaders/index.json", r#"{"glow":"glow.json"}"#);
    game.write("shaders/glow.json", r#"{"id":"glow"}"#);
    game.write("shaders/glow.baseColor.wgsl", "// hook");
    game
}

#[test]
fn it_packs_with_every_file_in_its_record() {
    let game = unversioned();
    assert!(folder::is_project_folder(&game.folder));
    assert_eq!(codes_of(&game.pack().unwrap()), []);
    let project = game.project();
    assert_eq!(project.open_scene().unwrap().entity_count(), 1);
    assert_eq!(project.get::<ScriptAsset>("s-1").unwrap().source, "export {};");
    assert_eq!(project.get::<TextureData>("wall").unwrap().pixels, [1, 2, 3, 4]);
    let sound = project.get::<Sound>("beep").unwrap();
    assert_eq!((&*sound.name, &*sound.data), ("beep.opus", &b"OggS"[..]));
    assert_eq!(project.get::<HookMaterial>("glow").unwrap().hooks["baseColor"], "// hook");

    _ = game.unpack().unwrap();
    assert_eq!(folder::open(&game.folder, &Context::default()).unwrap().value.as_json(), project.as_json());
}

#[test]
fn a_file_that_no_record_owns_is_refused_and_not_left_out() {
    let game = unversioned();
    game.write("meshes/rock.vertices.bin", "data");
    let refusal = game.refusal(Game::pack);
    assert_eq!((refusal.code, refusal.file), (codes::STRAY_FILE, Some(game.path("meshes/rock.vertices.bin"))));
}
