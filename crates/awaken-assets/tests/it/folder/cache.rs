//! `.sync/cache` saves work, and changes no result.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use awaken_assets::folder::State;
use awaken_assets::{TextureData, image};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The name of each phase of `run`, and how many PNG files it expanded.
fn work_of<T>(run: impl FnOnce(&Context) -> Result<T>) -> (Vec<&'static str>, usize) {
    let phases = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&phases);
    let context = Context::default().on_progress(move |progress| {
        if progress.took.is_some() {
            heard.lock().unwrap().push((progress.phase, progress.total));
        }
    });
    run(&context).unwrap();
    let phases = phases.lock().unwrap();
    let pngs = phases.iter().filter(|(name, _)| *name == "Checking textures").map(|(_, total)| total).sum();
    (phases.iter().map(|(name, _)| *name).collect(), pngs)
}

/// Changes bytes in place, and leaves the file its length and its time.
fn edit_unnoticeably(path: &Path, change: impl FnOnce(&mut [u8])) {
    let modified = fs::metadata(path).unwrap().modified().unwrap();
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
    fs::File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
}

/// Turns the material Gold into Hold, or back.
fn rename_gold(bytes: &mut [u8]) {
    let at = bytes.windows(5).position(|word| word == b"Gold\"" || word == b"Hold\"").unwrap();
    bytes[at] ^= b'G' ^ b'H';
}

fn flip_last_byte(bytes: &mut [u8]) {
    *bytes.last_mut().unwrap() ^= 1;
}

/// Lets the clock tick, and has the stamps of all files recorded.
fn settle(game: &Game) {
    std::thread::sleep(Duration::from_millis(25));
    fs::remove_file(game.path(CACHE)).unwrap();
    _ = game.unpack().unwrap();
}

#[test]
fn sides_that_still_agree_are_not_parsed_again() {
    let game = Game::demo();
    let how = &Options::default();
    for _ in 0..2 {
        assert_eq!(work_of(|context| folder::compare(&game.file, &game.folder, context)), (vec![], 0));
        assert_eq!(work_of(|context| folder::unpack(&game.file, &game.folder, how, context)), (vec![], 0));
        assert_eq!(work_of(|context| folder::sync(&game.file, &game.folder, how, context, |_| Ok(None))), (vec![], 0));
        edit_unnoticeably(&game.path("materials/gold.json"), rename_gold);
        assert!(game.pack().unwrap().value.file_written);
    }
}

#[test]
#[cfg(unix)]
fn only_an_unpack_that_had_to_read_large_files_keeps_their_stamps() {
    let mut project = ProjectBundle::new();
    project.set_setting("large", awaken_assets::core::Bytes::from(vec![1; 5 << 20]).into());
    let game = Game::unpacked(&project);
    let cache = || fs::read(game.path(CACHE)).unwrap();
    let first = cache();
    std::thread::sleep(Duration::from_millis(25));
    _ = game.compare();
    _ = game.unpack_with(&options(|options| options.dry_run = true)).unwrap();
    assert!(cache() == first);
    _ = game.unpack().unwrap();
    let second = cache();
    _ = game.unpack().unwrap();
    assert!(second != first && cache() == second);
}

#[test]
fn a_png_is_expanded_once_for_as_long_as_it_stays_the_same() {
    let game = Game::of(&demo());
    let how = &Options::default();
    assert_eq!(work_of(|context| folder::unpack(&game.file, &game.folder, how, context)).1, 4);
    game.write("textures/spark.png", image::encode_png(1, 1, &[9; 4]).unwrap());
    assert_eq!(work_of(|context| folder::pack(&game.folder, &game.file, how, context)).1, 1);
    assert_eq!(work_of(|context| folder::open(&game.folder, context)).1, 0);

    edit_unnoticeably(&game.path("textures/checker.png"), |png| png[60] ^= 1);
    assert_eq!(game.refusal(Game::pack).code, awaken_assets::codes::BAD_IMAGE);
}

#[test]
fn the_stored_cache_is_read_by_its_own_version_and_its_stamps_match_no_other_files() {
    let game = Game::demo();
    fs::copy(testdata("sync/cache"), game.path(CACHE)).unwrap();
    let unknown_pngs = if env!("CARGO_PKG_VERSION") == "0.1.0" { 0 } else { 4 };
    assert_eq!(work_of(|context| folder::open(&game.folder, context)).1, unknown_pngs);
    edit_unnoticeably(&game.path("meshes/spire.uvs.bin"), flip_last_byte);
    assert_eq!(game.compare().value.files, ["meshes/spire.uvs.bin"]);
}

#[test]
fn an_edit_is_seen_though_it_follows_at_once_or_its_time_is_set_back() {
    type Change = fn(&mut [u8]);
    let edits: [(&str, Change, State); 3] = [
        ("game/materials/gold.json", rename_gold, State::Folder),
        ("game/meshes/spire.uvs.bin", flip_last_byte, State::Folder),
        ("game.awaken", rename_gold, State::File),
    ];
    let game = Game::demo();
    for (path, change, state) in edits {
        for is_settled in [true, false, false] {
            if is_settled {
                settle(&game);
            }
            edit_unnoticeably(&game.home.path().join(path), change);
            assert_eq!(game.compare().value.state, state, "{path}");
            let written = if state == State::File { game.unpack() } else { game.pack() };
            assert_ne!(written.unwrap().value, Changes::default(), "{path}");
            assert_eq!(fs::read(&game.file).unwrap(), packed_afresh(&game), "{path}");
        }
    }
}

fn packed_afresh(game: &Game) -> Vec<u8> {
    let files = contents(&game.folder).into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
    encode_project(&folder::from_files(&files, &Context::default()).unwrap().value).unwrap()
}

#[test]
fn unpacking_still_restores_the_base_and_gits_files_and_lower_limits_still_refuse() {
    let game = Game::demo();
    settle(&game);
    let before = game.without_cache();
    let base = before.keys().find(|path| path.contains(".sync/base-")).unwrap();
    edit_unnoticeably(&game.home.path().join(base), flip_last_byte);
    _ = game.unpack().unwrap();
    for path in [".gitattributes", ".sync/.gitignore"] {
        fs::remove_file(game.path(path)).unwrap();
        _ = game.unpack().unwrap();
    }
    assert!(game.without_cache() == before);

    let mut context = Context::default();
    context.limits.texture_side = 1;
    assert!(folder::compare(&game.file, &game.folder, &context).is_err());
}

#[test]
fn equal_textures_in_files_of_their_own_cost_the_budget_nothing() {
    let mut project = ProjectBundle::new();
    let flat = TextureData { width: 256, height: 256, pixels: vec![0; 256 * 256 * 4], ..TextureData::default() };
    for id in ["a", "b", "c"] {
        _ = project.insert(id, &flat).unwrap();
    }
    let game = Game::unpacked(&project);
    let mut context = Context::default();
    (context.limits.budget_floor, context.limits.budget_ratio) = (0, 0);
    assert_eq!(folder::compare(&game.file, &game.folder, &context).unwrap().value.state, State::Same);
}

const EDITS: &[fn(&Game)] = &[
    |game| edit_unnoticeably(&game.file, rename_gold),
    |game| edit_unnoticeably(&game.path("materials/gold.json"), rename_gold),
    |game| edit_unnoticeably(&game.path("meshes/spire.uvs.bin"), flip_last_byte),
    |game| edit_unnoticeably(&game.path("textures/checker.png"), |png| png[60] ^= 1),
    |game| game.write("materials/gold.json", game.text("materials/gold.json") + "\n"),
    |game| game.replace("materials/gold.json", "{", r#"{"roughness": 1,"#),
    |game| game.write("scripts/Idea.ts", "export {};"),
    |game| game.write("README.md", "Ours"),
    |game| _ = fs::remove_file(game.path(".sync/.gitignore")),
    |game| _ = fs::remove_file(game.path("sounds/jump.wav")),
    |_| std::thread::sleep(Duration::from_millis(12)),
];

const COMMANDS: &[fn(&Game) -> String] = &[
    |game| format!("{:?}", folder::compare(&game.file, &game.folder, &Context::default())),
    |game| format!("{:?}", game.pack()),
    |game| format!("{:?}", game.unpack()),
    |game| format!("{:?}", game.unpack_with(&forced())),
    |game| {
        let take_file = |[_, file, _]: [&ProjectBundle; 3]| Ok(Some(file.clone()));
        format!("{:?}", folder::sync(&game.file, &game.folder, &Options::default(), &Context::default(), take_file))
    },
];

const DAMAGES: &[fn(&Path)] = &[
    |cache| _ = fs::remove_file(cache),
    |cache| fs::write(cache, "").unwrap(),
    |cache| {
        let mut bytes = fs::read(cache).unwrap_or_default();
        if let Some(last) = bytes.last_mut() {
            *last = last.wrapping_add(1);
        }
        fs::write(cache, bytes).unwrap();
    },
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_result_is_the_same_with_a_cache_and_with_a_missing_or_damaged_one(
        acts in prop::collection::vec((prop::option::weighted(0.4, 0..EDITS.len()), 0..COMMANDS.len(), 0..DAMAGES.len()), 8),
    ) {
        let games = [Game::demo(), Game::demo()];
        for (edit, command, damage) in acts {
            DAMAGES[damage](&games[1].path(CACHE));
            let [cached, uncached] = games.each_ref().map(|game| {
                if let Some(edit) = edit {
                    EDITS[edit](game);
                }
                let home = game.home.path().file_name().unwrap().to_str().unwrap();
                (COMMANDS[command](game).replace(home, ""), game.without_cache())
            });
            prop_assert_eq!(&cached.0, &uncached.0);
            prop_assert!(cached.1 == uncached.1, "other files after {}", cached.0);
        }
    }
}
