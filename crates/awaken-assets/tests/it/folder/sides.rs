//! Which side changed, and that neither's edits are lost.

use std::time::{Duration, SystemTime};

use awaken_assets::folder::{State, codes};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn save_in_editor(game: &Game) {
    game.edit_file(|project| project.set_entry("Level 2"));
}

fn pull(game: &Game) {
    game.replace("materials/gold.json", "Gold", "Lead");
}

#[test]
fn the_base_tells_which_side_changed_and_which_files_differ() {
    let seen = |edits: &[fn(&Game)]| {
        let game = Game::demo();
        for edit in edits {
            edit(&game);
        }
        let comparison = game.compare().value;
        format!("{}: {}", comparison.state, comparison.files.join(" "))
    };
    assert_eq!(seen(&[]), "same: ");
    assert_eq!(seen(&[save_in_editor]), "file: project.json");
    assert_eq!(seen(&[pull]), "folder: materials/gold.json");
    assert_eq!(seen(&[save_in_editor, pull]), "both: materials/gold.json project.json");
}

#[test]
fn without_a_base_times_decide_and_a_backup_is_always_kept() {
    let game = Game::demo();
    fs::remove_dir_all(game.path(".sync")).unwrap();
    pull(&game);
    let (file, hour) = (fs::File::options().write(true).open(&game.file).unwrap(), Duration::from_secs(3600));
    file.set_modified(SystemTime::now() - hour).unwrap();
    assert_eq!(game.compare().value.state, State::Folder);
    file.set_modified(SystemTime::now() + hour).unwrap();
    assert_eq!(game.compare().value.state, State::File);
    assert_eq!(codes_of(&game.unpack().unwrap()), [codes::CHANGES_BACKED_UP]);
    assert!(game.text(".sync/backups/1/materials/gold.json").contains("Lead"));
}

#[test]
fn when_both_changed_only_force_overwrites() {
    for run in [Game::pack_with, Game::unpack_with] {
        let game = Game::demo();
        save_in_editor(&game);
        pull(&game);
        let refusal = game.refusal(|game| run(game, &Options::default()));
        assert!(refusal.code == codes::BOTH_CHANGED && refusal.remedy.unwrap().starts_with("sync them"));
        assert!(folder::needs_force(&run(&game, &Options::default()).unwrap_err()));
        assert_eq!(codes_of(&run(&game, &forced()).unwrap()), [codes::CHANGES_BACKED_UP]);
        assert_eq!(game.compare().value.state, State::Same);
    }
}

fn sync(game: &Game) -> Result<Outcome<folder::Synced>> {
    folder::sync(&game.file, &game.folder, &Options::default(), &Context::default(), |[_, file, folder]| {
        let mut merged = folder.clone();
        merged.set_entry(&file.entry().unwrap());
        Ok(Some(merged))
    })
}

#[test]
fn a_folder_edit_that_a_stale_save_undoes_is_kept() {
    let game = Game::demo();
    let in_the_editor = fs::read(&game.file).unwrap();
    pull(&game);
    _ = game.pack().unwrap();
    fs::write(&game.file, in_the_editor).unwrap();
    let synced = sync(&game).unwrap();
    assert_eq!(codes_of(&synced), []);
    assert_eq!(synced.value.written.unwrap().backups, [game.path(".sync/backups/2-routine")]);
    assert!(game.text(".sync/backups/2-routine/materials/gold.json").contains("Lead"));
}

#[test]
fn a_save_that_git_undoes_in_the_folder_is_kept() {
    let game = Game::demo();
    let committed = game.text("project.json");
    save_in_editor(&game);
    let saved = fs::read(&game.file).unwrap();
    _ = game.unpack().unwrap();
    game.write("project.json", committed);
    assert_eq!(fs::read(&game.pack().unwrap().value.backups[0]).unwrap(), saved);
}

#[test]
fn routine_backups_are_bounded_and_push_out_no_other() {
    let game = Game::demo();
    pull(&game);
    _ = game.unpack().unwrap();
    for round in 0..14 {
        game.edit_file(|project| project.set_setting("round", round.into()));
        _ = game.unpack().unwrap();
    }
    let mut expected: Vec<String> =
        (7..=15).chain([2]).map(|number| format!("{number}-routine/project.json")).collect();
    expected.push("1/materials/gold.json".into());
    expected.sort();
    assert_eq!(contents(&game.path(".sync/backups")).into_keys().collect::<Vec<_>>(), expected);
}

#[test]
fn without_a_base_sync_refuses_sides_that_differ() {
    let game = Game::demo();
    fs::remove_dir_all(game.path(".sync")).unwrap();
    assert_eq!(sync(&game).unwrap().value.state, State::Same);
    fs::remove_dir_all(game.path(".sync")).unwrap();
    pull(&game);
    let refusal = game.refusal(sync);
    assert!(refusal.code == codes::NO_BASE && refusal.text().contains("pack to keep the folder's"), "{refusal}");
    assert!(!folder::needs_force(&sync(&game).unwrap_err()));
    // The base of a copy says nothing of this file.
    _ = folder::pack(&game.folder, game.home.path().join("copy.awaken"), &Options::default(), &Context::default())
        .unwrap();
    assert_eq!(game.refusal(sync).code, codes::NO_BASE);
}

#[test]
fn a_save_to_a_folder_refuses_an_edit_made_since_it_was_opened() {
    let (game, context) = (Game::demo(), Context::default());
    let mut project = folder::open(&game.folder, &context).unwrap().value;
    for entry in ["Level 2", "Level 1"] {
        project.set_entry(entry);
        _ = folder::save(&project, &game.folder, &Options::default(), &context).unwrap();
    }
    pull(&game);
    let refusal = game.refusal(|game| folder::save(&project, &game.folder, &Options::default(), &context));
    assert_eq!(refusal.code, awaken_assets::codes::CHANGED_MEANWHILE);
    assert_eq!(refusal.file, Some(game.path("materials/gold.json")));
}

#[test]
fn a_folder_is_put_back_when_a_later_file_fails() {
    let (game, context) = (Game::demo(), Context::default());
    let (late, before) = (game.home.path().join("late"), contents(&game.folder));
    let mut transaction = awaken_assets::files::Transaction::new(&context);
    _ = folder::save_in(&mut transaction, &ProjectBundle::new(), &game.folder, &Options::default()).unwrap();
    demo().save_in(&mut transaction, &late).unwrap();
    fs::write(&late, "in the way").unwrap();
    assert_eq!(transaction.commit().unwrap_err().kind(), awaken_assets::codes::CHANGED_MEANWHILE);
    assert!(contents(&game.folder) == before);
    assert!(!game.path(".sync/backups").exists());
}

#[test]
fn packing_to_a_second_file_does_not_make_the_first_look_edited() {
    let game = Game::demo();
    pull(&game);
    _ = folder::pack(&game.folder, game.home.path().join("copy.awaken"), &Options::default(), &Context::default())
        .unwrap();
    assert_eq!(game.compare().value.state, State::Folder);
}

#[test]
fn damage_needs_force_only_on_the_side_that_is_overwritten() {
    let game = Game::demo();
    game.write("materials/gold.json", "{");
    assert!(folder::needs_force(&game.unpack().unwrap_err()));
    assert!(!folder::needs_force(&game.pack().unwrap_err()));
}

#[test]
fn a_file_and_its_folder_find_each_other_under_any_name() {
    let game = Game::of(&ProjectBundle::new());
    let other = game.home.path().join("source");
    _ = folder::unpack(&game.file, &other, &Options::default(), &Context::default()).unwrap();
    assert_eq!(folder::counterparts(&game.file), [other.as_path()]);
    assert_eq!(folder::counterparts(&other), [game.file]);
}

/// Version 6 does not compress textures.
fn old_file(role: &str, texel: u8) -> Vec<u8> {
    let json = r#"{"textures":{"a":{"width":4,"height":4,"role":"ROLE","format":"bc7","data":[0,16]}}}"#;
    container(6, &json.replace("ROLE", role), &[texel; 16])
}

/// An old file, with the folder and base that a build with another compressor would have left.
fn unpacked_by_another_build() -> Game {
    let game = Game::of(&ProjectBundle::new());
    fs::write(&game.file, old_file("albedo", 7)).unwrap();
    _ = game.unpack().unwrap();
    game.write("textures/a.bin", miniz_oxide::deflate::compress_to_vec_zlib(&[7; 16], 0));
    assert!(game.pack().unwrap().value.file_written);
    fs::write(&game.file, old_file("albedo", 7)).unwrap();
    game
}

#[test]
fn an_old_file_is_unchanged_even_if_another_build_compressed_its_textures() {
    for is_fresh_clone in [false, true] {
        let game = unpacked_by_another_build();
        if is_fresh_clone {
            fs::remove_dir_all(game.path(".sync")).unwrap();
        }
        assert_eq!(game.compare().value.state, State::Same);
        assert_eq!(game.unpack().unwrap().value.written, Vec::<String>::new());
        fs::write(&game.file, old_file("albedo", 8)).unwrap();
        assert_eq!(game.compare().value.state, State::File);
    }
}

#[test]
fn nor_does_a_png_that_another_build_encoded_make_an_old_file_look_changed() {
    let old = container(6, r#"{"textures":{"a":{"width":2,"height":2,"role":"albedo","data":[0,16]}}}"#, &[7; 16]);
    let game = Game::of(&ProjectBundle::new());
    fs::write(&game.file, &old).unwrap();
    _ = game.unpack().unwrap();
    // The same pixels in other bytes.
    game.write("textures/a.png", [&fs::read(game.path("textures/a.png")).unwrap()[..], b"\0"].concat());
    assert!(game.pack().unwrap().value.file_written);
    fs::write(&game.file, &old).unwrap();
    assert_eq!(game.compare().value.state, State::Same);
}

#[test]
fn editing_the_record_of_an_old_texture_leaves_its_compressed_file() {
    let game = unpacked_by_another_build();
    fs::write(&game.file, old_file("normal", 7)).unwrap();
    assert_eq!(game.unpack().unwrap().value.written, ["textures/index.json"]);
}

#[test]
fn asking_for_a_backup_does_not_force() {
    let game = Game::demo();
    save_in_editor(&game);
    pull(&game);
    let mut options = Options::default();
    options.back_up = true;
    assert_eq!(game.refusal(|game| game.unpack_with(&options)).code, codes::BOTH_CHANGED);
    assert_eq!(game.refusal(|game| game.pack_with(&options)).code, codes::BOTH_CHANGED);
}

#[test]
fn a_refusal_to_overwrite_damage_keeps_the_foreign_error() {
    let game = Game::demo();
    game.write("materials/gold.json", r#"{"$base64":"?"}"#);
    let refusal = game.unpack().unwrap_err();
    let marker = std::error::Error::source(&refusal).unwrap();
    assert!(marker.source().unwrap().is::<base64::DecodeError>());
}

#[test]
fn pack_overwrites_what_is_no_project_only_when_forced() {
    let game = Game::demo();
    fs::write(&game.file, "my notes").unwrap();
    assert!(game.refusal(Game::pack).remedy.unwrap().contains("by force"));
    assert!(folder::needs_force(&game.pack().unwrap_err()));
    assert_eq!(fs::read(&game.pack_with(&forced()).unwrap().value.backups[0]).unwrap(), b"my notes");
}

#[test]
fn pack_works_where_no_base_can_be_kept() {
    let game = Game::demo();
    fs::remove_dir_all(game.path(".sync")).unwrap();
    fs::remove_file(&game.file).unwrap();
    game.write(".sync", "");
    assert_eq!(codes_of(&game.pack().unwrap()), [codes::NO_BASE]);
    assert_eq!(game.project().as_json(), demo().as_json());
}

#[test]
fn writing_both_backs_up_each_and_leaves_them_in_agreement() {
    let game = Game::demo();
    save_in_editor(&game);
    pull(&game);
    let mut merged = folder::open(&game.folder, &Context::default()).unwrap().value;
    merged.set_entry("Level 2");
    assert_eq!(
        sync(&game).unwrap().value.written.unwrap().backups,
        [game.home.path().join("game.awaken.bak"), game.path(".sync/backups/1")]
    );
    assert_eq!((game.compare().value.state, game.project().as_json()), (State::Same, merged.as_json()));
    game.replace("materials/gold.json", "Lead", "Tin");
    assert_eq!(game.compare().value.state, State::Folder);
}

#[derive(Clone, Debug)]
enum Act {
    EditFile(usize),
    EditFolder,
    Pack(usize, bool),
    Unpack(usize, bool),
    ForgetBase,
}

fn act() -> impl Strategy<Value = Act> {
    prop_oneof![
        3 => (0..2_usize).prop_map(Act::EditFile),
        3 => Just(Act::EditFolder),
        4 => (0..2_usize, any::<bool>()).prop_map(|(file, force)| Act::Pack(file, force)),
        4 => (0..2_usize, any::<bool>()).prop_map(|(file, force)| Act::Unpack(file, force)),
        1 => Just(Act::ForgetBase),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default()
    })]

    /// Each edit adds a key, so that only a command can make one vanish. A base is no backup: it is replaced.
    #[test]
    fn no_sequence_of_commands_on_two_files_loses_an_edit(acts in prop::collection::vec(act(), 1..14)) {
        let (game, context) = (Game::unpacked(&ProjectBundle::new()), Context::default());
        let files = [game.file.clone(), game.home.path().join("other.awaken")];
        fs::copy(&files[0], &files[1]).unwrap();
        let mut edits = Vec::new();
        for act in acts {
            let edit = format!("edit{}!", edits.len());
            let how = |force| options(|options| options.force = force);
            let result = match act {
                Act::EditFile(file) => {
                    let mut project = ProjectBundle::open(&files[file]).unwrap();
                    project.set_setting(&edit, true.into());
                    edits.push(edit);
                    project.save(&files[file]).map(drop)
                }
                Act::EditFolder => {
                    game.replace("project.json", "15", &format!("15,\"{edit}\":1"));
                    edits.push(edit);
                    Ok(())
                }
                Act::Pack(file, force) => folder::pack(&game.folder, &files[file], &how(force), &context).map(drop),
                Act::Unpack(file, force) => folder::unpack(&files[file], &game.folder, &how(force), &context).map(drop),
                Act::ForgetBase => {
                    let bases = contents(&game.folder).into_keys().filter(|path| path.starts_with(".sync/base"));
                    for path in bases {
                        fs::remove_file(game.path(&path)).unwrap();
                    }
                    Ok(())
                }
            };
            prop_assert!(result.as_ref().err().is_none_or(|error| error.kind() == codes::BOTH_CHANGED), "{:?}", result);
            let kept = game.everything().into_iter().filter(|(path, _)| !path.contains(".sync/base"));
            let kept: String = kept.map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned()).collect();
            prop_assert!(edits.iter().all(|edit| kept.contains(edit)));
        }
    }
}
