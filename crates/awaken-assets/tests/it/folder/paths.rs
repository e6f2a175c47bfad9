//! No path, link or journal makes us read or write outside the folder.

use awaken_assets::folder::codes;

use super::*;

#[test]
fn an_index_cannot_name_a_file_outside() {
    let game = Game::demo();
    game.write("../outside.ts", "not the project's");
    game.write(".git/config", "nor this");
    let absolute = game.home.path().join("outside.ts");
    for path in ["../outside.ts", "scripts/../../outside.ts", absolute.to_str().unwrap(), ".git/config", "", "scripts"]
    {
        game.replace("scripts/index.json", "\"scripts/Score.ts\"", &Json::from(path).to_string());
        assert_eq!(game.refusal(Game::pack).code, codes::BAD_PATH, "{path}");
        _ = game.unpack_with(&forced()).unwrap();
        assert_eq!([game.text("../outside.ts"), game.text(".git/config")], ["not the project's", "nor this"]);
    }
}

#[test]
fn a_journal_cannot_name_a_file_outside() {
    let game = Game::demo();
    game.write("../outside.ts", "not the project's");
    game.write(".sync/staging/removing", "");
    for step in [r#"{"path":"../outside.ts"}"#, r#"{"path":".git/config"}"#, r#"{"path":"project.json","keepIn":".."}"#]
    {
        game.write(".sync/staging/journal.json", format!(r#"{{"removals":[{step}]}}"#));
        assert_eq!(game.refusal(Game::unpack).code, codes::BAD_PATH, "{step}");
    }
}

#[cfg(unix)]
fn move_out_and_link(game: &Game, path: &Path) -> PathBuf {
    let outside = game.home.path().join("outside");
    fs::rename(path, &outside).unwrap();
    std::os::unix::fs::symlink(&outside, path).unwrap();
    outside
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_outside_is_neither_read_nor_written_through() {
    let game = Game::demo();
    let outside = move_out_and_link(&game, &game.path("scripts/Score.ts"));
    fs::write(&outside, "not the project's").unwrap();
    assert_eq!(game.refusal(Game::pack).code, codes::BAD_PATH);
    assert_eq!(game.unpack_with(&forced()).unwrap().value.written, ["scripts/Score.ts"]);
    assert_eq!(fs::read_to_string(outside).unwrap(), "not the project's");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_outside_is_not_written_through() {
    for path in ["meshes", "animation", ".sync"] {
        let game = Game::demo();
        move_out_and_link(&game, &game.path(path));
        game.edit_file(|project| project.set_entry("Level 2"));
        assert_eq!(game.refusal(|game| game.unpack_with(&forced())).code, codes::BAD_PATH, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn the_folder_itself_may_be_a_link() {
    let game = Game::demo();
    move_out_and_link(&game, &game.folder);
    game.edit_file(|project| project.set_entry("Level 2"));
    assert_eq!(game.unpack().unwrap().value.written, ["project.json"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_inside_is_written_through() {
    let game = Game::demo();
    game.write("src/Score.ts", game.text("scripts/Score.ts"));
    fs::remove_file(game.path("scripts/Score.ts")).unwrap();
    std::os::unix::fs::symlink("../src/Score.ts", game.path("scripts/Score.ts")).unwrap();
    let change = |script: &mut awaken_assets::records::ScriptAsset| script.source = "// new".into();
    game.edit_file(|project| project.update("score", change).unwrap());
    assert_eq!(game.unpack().unwrap().value.written, ["scripts/Score.ts"]);
    assert!(game.path("scripts/Score.ts").is_symlink());
    assert_eq!(game.text("src/Score.ts"), "// new");
}
