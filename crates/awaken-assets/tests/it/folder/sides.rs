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
        edits.iter().for_each(|edit| edit(&game));
        let comparison = game.compare().value;
        assert_eq!(comparison.base(&Context::default()).unwrap().unwrap().as_json(), demo().as_json());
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
        assert!(refusal.code == codes::BOTH_CHANGED && refusal.message.contains("awaken sync"));
        assert_eq!(codes_of(&run(&game, &forced()).unwrap()), [codes::CHANGES_BACKED_UP]);
        assert_eq!(game.compare().value.state, State::Same);
    }
}

#[test]
fn the_everyday_directions_keep_no_backup() {
    let game = Game::demo();
    save_in_editor(&game);
    assert_eq!(game.unpack().unwrap().value.backups.len(), 0);
    pull(&game);
    assert_eq!(game.pack().unwrap().value.backups.len(), 0);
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
fn pack_overwrites_what_is_no_project_only_when_forced() {
    let game = Game::demo();
    fs::write(&game.file, "my notes").unwrap();
    assert!(game.refusal(Game::pack).message.contains("--force"));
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
    let mut merged = game.compare().value.folder;
    merged.set_entry("Level 2");
    let written = folder::write_both(&merged, &game.file, &game.folder, &Options::default(), &Context::default());
    assert_eq!(
        written.unwrap().value.backups,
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
                    bases.for_each(|path| fs::remove_file(game.path(&path)).unwrap());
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
