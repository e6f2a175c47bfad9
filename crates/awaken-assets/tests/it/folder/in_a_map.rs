//! A folder in a map of files opens and saves as the same folder on disk does.

use awaken_assets::codes::BAD_FILE_MAP;
use awaken_assets::core::Registry;
use awaken_assets::folder::{FileMap, codes, file_map, from_files, to_files};
use awaken_assets::records::ScriptAsset;
use awaken_assets::{AssetId, Table};

use super::*;

/// The files of the game's folder, each under `top`.
fn map_of(game: &Game, top: &str) -> FileMap {
    contents(&game.folder).into_iter().map(|(path, bytes)| (format!("{top}{path}"), bytes.into())).collect()
}

fn without_sync(mut files: FileMap) -> FileMap {
    files.retain(|path, _| !path.contains(".sync/"));
    files
}

/// The project's bytes, or none, and all that was said, with paths from `home`.
fn told(opened: Result<Outcome<ProjectBundle>>, home: &Path) -> (Option<Vec<u8>>, Vec<Diagnostic>) {
    let (bytes, mut said) = match opened {
        Ok(opened) => (Some(encode_project(&opened.value).unwrap()), opened.diagnostics),
        Err(error) => (None, vec![error.into()]),
    };
    for found in &mut said {
        found.file = found.file.as_ref().map(|file| file.strip_prefix(home).unwrap().to_owned());
    }
    (bytes, said)
}

fn first_in(game: &Game, folder: &str, extension: &str) -> String {
    contents(&game.folder).into_keys().find(|path| path.starts_with(folder) && path.ends_with(extension)).unwrap()
}

fn rename(game: &Game, from: &str, to: &str) {
    fs::rename(game.path(from), game.path(to)).unwrap();
}

type Case = (fn(&Game), Option<Code>);

/// What may have happened to a folder, and what opening it then says.
const CASES: &[Case] = &[
    (|_| {}, None),
    (|game| fs::remove_dir_all(game.path(".sync")).unwrap(), None),
    (|game| game.write("README.md", "# Game"), None),
    (|game| game.write("scenes/Thumbs.db", "x"), None),
    (|game| game.write("scripts/notes.txt", "mine"), Some(codes::STRAY_FILE)),
    (|game| game.write("prefabs/Coin.json", game.text("prefabs/Coin.json").replace('\n', "\r\n")), None),
    (|game| rename(game, "scenes/Level 1.json", "scenes/level 1.json"), None),
    (|game| fs::remove_file(game.path("scenes/Level 1.json")).unwrap(), Some(codes::MISSING_PART)),
    (|game| game.write(".sync/staging/journal.json", "{}"), Some(codes::HALF_WRITTEN)),
    (
        |game| game.write(&first_in(game, "textures/", ".png"), LFS_POINTER),
        Some(awaken_assets::core::codes::LFS_POINTER),
    ),
    (
        |game| game.write(&first_in(game, "scripts/", ".ts"), "<<<<<<< a\n=======\n>>>>>>> b\n"),
        Some(awaken_assets::core::codes::CONFLICT_MARKER),
    ),
];

#[test]
fn opening_gives_the_project_and_the_diagnostics_that_the_disk_gives() {
    let context = Context::default();
    for (number, (change, code)) in CASES.iter().enumerate() {
        let game = Game::demo();
        change(&game);
        let on_disk = told(folder::open(&game.folder, &context), game.home.path());
        assert_eq!(on_disk.1.first().map(|found| found.code), *code, "case {number}");
        assert_eq!(told(from_files(&map_of(&game, "game/"), &context), Path::new("")), on_disk, "case {number}");
        assert_eq!(from_files(&map_of(&game, ""), &context).is_ok(), on_disk.0.is_some(), "case {number}");
    }
}

#[test]
fn an_unversioned_folder_and_a_released_one_open() {
    let unversioned = super::unversioned::unversioned();
    for root in [unversioned.folder.clone(), testdata("released/files/a901170/game")] {
        let on_disk = told(folder::open(&root, &Context::default()), &root);
        assert!(on_disk.0.is_some());
        assert_eq!(told(from_files(&file_map(contents(&root)).unwrap(), &Context::default()), Path::new("")), on_disk);
    }
}

#[test]
fn saving_leaves_the_files_that_it_leaves_on_disk() {
    let context = Context::default();
    let mut project = demo();
    project.rename(&AssetId::new(Table::Scenes, "Level 1"), "Cave", &context).unwrap();
    project.update("pickup", |script: &mut ScriptAsset| script.source += "// more\n").unwrap();
    for (number, (change, _)) in CASES.iter().enumerate() {
        let game = Game::demo();
        change(&game);
        let before = map_of(&game, "game/");
        let saved = to_files(&project, Some(&before), &context).map(|saved| saved.value);
        if before.contains_key("game/.sync/staging/journal.json") {
            assert_eq!(saved.unwrap_err().kind(), codes::HALF_WRITTEN);
            continue;
        }
        let on_disk = folder::save(&project, &game.folder, &Options::default(), &context);
        assert_eq!(saved.as_ref().err().map(|it| it.kind()), on_disk.err().map(|it| it.kind()), "case {number}");
        let Ok(saved) = saved else { continue };
        let sync = |files: &FileMap| files.clone().into_iter().filter(|(path, _)| path.contains(".sync/"));
        assert!(sync(&saved).eq(sync(&before)), "case {number}");
        assert!(without_sync(saved) == without_sync(map_of(&game, "game/")), "case {number}");
    }
}

#[test]
fn a_new_folder_is_the_one_that_unpacking_writes() {
    let saved = to_files(&demo(), None, &Context::default()).unwrap().value;
    assert!(saved == without_sync(map_of(&Game::demo(), "")));

    for (housekeeping, top) in [(".git/config", ""), ("game/.git/config", "game/")] {
        let existing = file_map([(housekeeping, Vec::new())]).unwrap();
        let saved = to_files(&ProjectBundle::new(), Some(&existing), &Context::default()).unwrap().value;
        assert!(saved.contains_key(housekeeping) && saved.contains_key(&format!("{top}project.json")));
    }
}

#[test]
fn saving_replaces_no_file_that_is_not_the_projects() {
    let context = Context::default();
    let refusal = |project: &ProjectBundle, files: &FileMap| to_files(project, Some(files), &context).unwrap_err();
    for path in ["notes.txt", "project.json"] {
        assert_eq!(refusal(&demo(), &file_map([(path, b"{}".to_vec())]).unwrap()).kind(), codes::NOT_A_PROJECT_FOLDER);
    }

    let mut project = demo();
    project.rename(&AssetId::new(Table::Scenes, "Level 1"), "Cave", &context).unwrap();
    for (path, code) in [
        ("scenes/Cave.json", codes::STRAY_FILE),
        ("scenes/cave.json", codes::STRAY_FILE),
        ("scenes/Cave.json/draft.txt", BAD_FILE_MAP),
    ] {
        let mut files = to_files(&demo(), None, &context).unwrap().value;
        files.insert(path.into(), b"mine".to_vec().into());
        assert_eq!(refusal(&project, &files).kind(), code, "{path}");
    }
}

#[test]
fn paths_are_taken_as_archives_and_browsers_spell_them() {
    let context = Context::default();
    let mut project = demo();
    project.rename(&AssetId::new(Table::Scenes, "Level 1"), "Caf\u{E9}", &context).unwrap();
    let plain = to_files(&project, None, &context).unwrap().value;
    let spellings: [fn(&str) -> String; 5] = [
        |path| format!("./{path}"),
        |path| format!("/{path}"),
        |path| format!("work/game/{path}"),
        |path| format!("game/{path}").replace('/', "\\"),
        |path| path.replace('\u{E9}', "e\u{301}"),
    ];
    for spell in spellings {
        let mut files: FileMap = plain.iter().map(|(path, bytes)| (spell(path), bytes.clone())).collect();
        for junk in ["__MACOSX/game/._project.json", ".DS_Store", "game/"] {
            files.insert(junk.into(), Default::default());
        }
        let opened = from_files(&files, &context).unwrap();
        assert_eq!(codes_of(&opened), []);
        assert!(encode_project(&opened.value).unwrap() == encode_project(&project).unwrap());
        assert!(to_files(&opened.value, Some(&files), &context).unwrap().value == file_map(files).unwrap());
    }
}

#[test]
fn a_map_that_no_disk_could_hold_is_refused() {
    for paths in [["a/b", "./a\\b"], ["\u{E9}", "e\u{301}"], ["a", "a/b"], ["a", "b/../../c"], ["a", "b/"]] {
        assert_eq!(file_map(paths.map(|path| (path, b"x".to_vec()))).unwrap_err().kind(), BAD_FILE_MAP, "{paths:?}");
    }
}

#[test]
fn a_folders_own_components_are_registered() {
    let mut files = map_of(&Game::demo(), "game/");
    let description = fs::read(testdata("components/scripts-and-maps.json")).unwrap();
    let known = |files: &FileMap| {
        let mut registry = Registry::default();
        folder::register_components(&mut registry, files).map(|()| format!("{registry:?}"))
    };
    let built_in = known(&files).unwrap();
    files.insert("game/awaken.components.json".into(), description.into());
    assert_ne!(known(&files).unwrap(), built_in);
    files.insert("game/awaken.components.json".into(), b"{".to_vec().into());
    assert_eq!(known(&files).unwrap_err().diagnostic().file, Some("game/awaken.components.json".into()));
}
