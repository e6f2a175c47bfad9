//! What unpacking writes, deletes and leaves alone.

use std::time::{Duration, SystemTime};

use awaken_assets::core::Scene;
use awaken_assets::folder::{State, codes};
use awaken_assets::{AssetId, Table};

use super::*;

#[test]
fn every_version_unpacks_agrees_and_packs_to_what_a_save_writes() {
    for entry in fs::read_dir(testdata("projects")).unwrap() {
        let original = entry.unwrap().path();
        let game = Game::of(&ProjectBundle::open(&original).unwrap());
        let saved = fs::read(&game.file).unwrap();
        fs::write(&game.file, fs::read(&original).unwrap()).unwrap();
        let is_ours = original.ends_with("demo-v15.awaken");
        assert_eq!(codes_of(&game.unpack().unwrap()).contains(&codes::SAVED_FIRST), !is_ours, "{original:?}");
        assert_eq!(game.compare().value.state, State::Same, "{original:?}");

        let backups = game.pack().unwrap().value.backups;
        assert!(fs::read(&game.file).unwrap() == saved, "{original:?}");
        assert!(fs::read(backups.first().unwrap_or(&game.file)).unwrap() == fs::read(&original).unwrap());
    }
}

#[test]
fn awkward_scene_names_stay_inside_and_pack_back() {
    let scenes: Vec<_> =
        memory::AWKWARD_NAMES.iter().map(|name| format!(r#""{name}":{{"version":4,"entities":[]}}"#)).collect();
    let game = Game::unpacked(&project_of(format!(r#"{{"scenes":{{{}}}}}"#, scenes.join(",")).parse().unwrap()));
    assert_eq!(contents(&game.path("scenes")).len(), scenes.len() + 1);
    assert!(game.everything().keys().all(|path| path == "game.awaken" || path.starts_with("game/")));
    assert_eq!(game.pack().unwrap().value, Changes::default());
}

#[test]
fn a_second_unpack_or_pack_rewrites_nothing() {
    let game = Game::demo();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let paths: Vec<_> = game.everything().keys().map(|path| game.home.path().join(path)).collect();
    for path in &paths {
        fs::File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap();
    }
    assert_eq!(game.unpack().unwrap().value, Changes::default());
    assert_eq!(game.pack().unwrap().value, Changes::default());
    assert!(paths.iter().all(|path| path.metadata().unwrap().modified().unwrap() == long_ago));
}

#[test]
fn a_removed_asset_takes_its_files_and_emptied_folders_and_nothing_else() {
    let game = Game::demo();
    let others = [".git/HEAD", "README.md", "art/coin.blend", "meshes/.keep", ".gitattributes"];
    for path in others {
        game.write(path, "mine");
    }
    game.edit_file(|project| project.remove_record(&AssetId::new(Table::RigClips, "nod")).unwrap());
    let unpacked = game.unpack().unwrap();
    assert_eq!(unpacked.value.written, ["project.json"]);
    assert_eq!((unpacked.value.removed.len(), unpacked.diagnostics.len()), (3, 0));
    assert!(!game.path("animation/rigClips").exists());
    assert!(others.iter().all(|path| game.text(path) == "mine"));
}

#[test]
fn adding_or_removing_a_namesake_renames_no_other_file() {
    let with_scripts = |ids: &[&str]| {
        let script = |id: &&str| (id.to_string(), Json::object([("name", "Main".into()), ("source", (*id).into())]));
        project_of(Json::object([("scripts", Json::object(ids.iter().map(script)))]))
    };
    let game = Game::unpacked(&with_scripts(&["old"]));
    game.edit_file(|project| *project = with_scripts(&["new", "old"]));
    let added = game.unpack().unwrap().value.written.remove(0);
    assert_eq!([game.text("scripts/Main.ts"), game.text(&added)], ["old", "new"]);

    game.edit_file(|project| *project = with_scripts(&["new"]));
    assert_eq!(game.unpack().unwrap().value.removed, ["scripts/Main.ts"]);
    assert_eq!(game.text(&added), "new");
}

#[test]
fn names_also_stay_put_in_a_table_that_is_a_list() {
    let with_materials = |ids: &[&str]| {
        let material = |id: &&str| Json::object([("id", Json::from(*id))]);
        project_of(Json::object([("materials", Json::array(ids.iter().map(material)))]))
    };
    let game = Game::unpacked(&with_materials(&["Gold", "0"]));
    game.edit_file(|project| *project = with_materials(&["gold", "Gold", "0"]));
    let unpacked = game.unpack().unwrap().value;
    assert_eq!((unpacked.written.len(), unpacked.removed.len()), (2, 0), "{unpacked:?}");
    assert!(game.text("materials/Gold.json").contains("Gold"));
}

#[test]
fn a_change_of_case_renames_the_file() {
    let game = Game::unpacked(&ProjectBundle::with_scene("cave", Scene::default()));
    game.edit_file(|project| *project = ProjectBundle::with_scene("Cave", Scene::default()));
    _ = game.unpack().unwrap();
    assert_eq!(contents(&game.path("scenes")).into_keys().collect::<Vec<_>>(), ["Cave.json", "index.json"]);
}

#[test]
fn a_file_that_no_index_names_is_warned_of_and_then_moved_aside() {
    let game = Game::demo();
    for (text, kept) in [("first", ".sync/removed/scripts/Idea.ts"), ("second", ".sync/removed/2/scripts/Idea.ts")] {
        game.write("scripts/Idea.ts", text);
        assert_eq!(codes_of(&game.pack().unwrap()), [codes::STRAY_FILE]);
        assert_eq!(codes_of(&game.unpack().unwrap()), [codes::STRAY_FILE]);
        assert_eq!((game.text(kept), game.path("scripts/Idea.ts").exists()), (text.to_owned(), false));
    }
}

#[test]
fn an_unnamed_file_in_a_new_ones_place_is_kept() {
    let game = Game::demo();
    game.write("scenes/Cave.json", "mine");
    let mut project = demo();
    project.set_scene("Cave", Scene::default()).unwrap();
    _ = folder::save(&project, &game.folder, &Options::default(), &Context::default()).unwrap();
    assert_eq!(game.text(".sync/removed/scenes/Cave.json"), "mine");
    assert_eq!(game.compare().value.state, State::Folder);
}

#[test]
fn somebody_elses_folder_is_refused_even_when_forced() {
    for (path, text) in [("notes.txt", "mine"), ("project.json", r#"{"name":"app"}"#), ("project.json", "{")] {
        let game = Game::of(&demo());
        game.write(path, text);
        assert_eq!(game.refusal(|game| game.unpack_with(&forced())).code, codes::NOT_A_PROJECT_FOLDER);
        assert!(!folder::is_project_folder(&game.folder));
    }
}

#[test]
fn a_dry_run_reports_what_the_real_one_does() {
    let dry = options(|options| options.dry_run = true);
    let game = Game::of(&demo());
    let planned = game.unpack_with(&dry).unwrap().value;
    assert!(!game.folder.exists());
    assert_eq!(game.unpack().unwrap().value, planned);

    game.replace("materials/gold.json", "Gold", "Lead");
    let before = game.everything();
    assert!(game.pack_with(&dry).unwrap().value.file_written);
    let planned = game.unpack_with(&dry).unwrap().value;
    assert!(game.everything() == before);
    assert_eq!(game.unpack().unwrap().value, planned);
}

#[test]
fn a_pinned_blob_is_refused_with_its_ambiguous_bytes_and_pairs() {
    let game = Game::of(&ProjectBundle::new());
    fs::write(&game.file, container(15, r#"{"a":[0,4],"b":[0,4]}"#, b"data")).unwrap();
    let refusal = game.refusal(Game::unpack);
    assert_eq!(refusal.code, codes::NOT_UNPACKABLE);
    assert!(refusal.message.contains("bytes 0 to 4") && refusal.message.contains("/b = [0,4]"), "{refusal}");
    assert!(refusal.remedy.unwrap().contains("in the editor"));
    assert!(!game.folder.exists());
}

#[test]
fn the_other_path_lies_beside_the_one_given() {
    assert_eq!(folder::default_folder("a/game.v2.awaken"), Path::new("a/game.v2"));
    assert_eq!(folder::default_folder("game"), Path::new("game.unpacked"));
    assert_eq!(folder::default_file("a/game.v2/"), Path::new("a/game.v2.awaken"));
    assert!(folder::default_file(".").ends_with("crates/awaken-assets.awaken"));
}

#[cfg(unix)]
#[test]
fn a_files_mode_is_kept_and_a_read_only_one_is_refused() {
    use std::os::unix::fs::PermissionsExt;
    let game = Game::demo();
    game.edit_file(|project| project.set_entry("Level 2"));
    fs::set_permissions(game.path("project.json"), fs::Permissions::from_mode(0o444)).unwrap();
    assert_eq!(game.refusal(Game::unpack).code, awaken_assets::codes::READ_ONLY);
    fs::set_permissions(game.path("project.json"), fs::Permissions::from_mode(0o660)).unwrap();
    assert_eq!(game.unpack().unwrap().value.written, ["project.json"]);
    assert_eq!(game.path("project.json").metadata().unwrap().permissions().mode() & 0o777, 0o660);
}

#[test]
fn a_file_in_capitals_is_found_again() {
    let game = Game::of(&demo());
    let file = game.home.path().join("BIG.AWAKEN");
    fs::rename(&game.file, &file).unwrap();
    assert_eq!(folder::default_file(folder::default_folder(&file)), file);
}

#[test]
fn what_a_file_manager_leaves_is_neither_content_nor_a_stray() {
    let game = Game::of(&demo());
    game.write("Thumbs.db", "x");
    _ = game.unpack().unwrap();
    for path in ["scenes/Thumbs.db", "textures/desktop.ini"] {
        game.write(path, "x");
    }
    assert_eq!((codes_of(&game.pack().unwrap()), codes_of(&game.unpack().unwrap())), (vec![], vec![]));
}
