//! An unpack that stops at any step. A copy of the files at that moment is what a kill would leave.

use std::sync::{Arc, Mutex};

use awaken_assets::core::Scene;
use awaken_assets::folder::{State, codes};

use super::*;

type Snapshot = BTreeMap<String, Vec<u8>>;

/// Two projects of which one file stays, one changes, one is renamed by case, and some come and go.
fn old_and_new() -> [ProjectBundle; 2] {
    [["Stay", "cave", "Gone"], ["Stay", "Cave", "New"]].map(|names| {
        let mut project = ProjectBundle::with_scene(names[0], Scene::default());
        project.set_scene(names[1], Scene::default()).unwrap();
        project.set_prefab(names[2], Scene::default()).unwrap();
        project.set_entry(names[1]);
        project
    })
}

fn snapshots_of_unpack(game: &Game) -> Vec<Snapshot> {
    let snapshots = Arc::new(Mutex::new(Vec::new()));
    let (taken, home) = (Arc::clone(&snapshots), game.home.path().to_owned());
    let context = Context::default().on_progress(move |_| taken.lock().unwrap().push(contents(&home)));
    _ = folder::unpack(&game.file, &game.folder, &Options::default(), &context).unwrap();
    let mut snapshots = snapshots.lock().unwrap().clone();
    snapshots.dedup();
    snapshots
}

fn restored(snapshot: &Snapshot) -> Game {
    let game = Game::of(&ProjectBundle::new());
    fs::create_dir(&game.folder).unwrap();
    for (path, content) in snapshot {
        game.write(&format!("../{path}"), content);
    }
    game
}

fn half_written() -> Game {
    let [old, new] = old_and_new();
    let game = Game::unpacked(&old);
    game.edit_file(|project| *project = new);
    restored(
        snapshots_of_unpack(&game)
            .iter()
            .find(|files| files.keys().any(|path| path.ends_with("journal.json")))
            .unwrap(),
    )
}

#[test]
fn each_step_leaves_the_old_project_or_a_refusal_and_the_next_run_leaves_no_trace() {
    let [old, new] = old_and_new();
    for game in [Game::unpacked(&old), Game::of(&old)] {
        let is_first = !game.folder.exists();
        game.edit_file(|project| *project = new.clone());
        let mut refusals = 0;
        for snapshot in snapshots_of_unpack(&game) {
            let killed = restored(&snapshot);
            match folder::open(&killed.folder, &Context::default()) {
                Ok(found) => assert!([old.as_json(), new.as_json()].contains(&found.value.as_json())),
                Err(error) if is_first && error.kind() == codes::NOT_A_PROJECT_FOLDER => {}
                Err(_) => {
                    assert_eq!(
                        killed.refusal(|game| folder::compare(&game.file, &game.folder, &Context::default())).code,
                        codes::HALF_WRITTEN
                    );
                    refusals += 1;
                }
            }
            _ = killed.unpack().unwrap();
            assert_eq!(killed.without_cache(), game.without_cache());
        }
        assert!(refusals >= 8, "only {refusals} steps were tried");
    }
}

#[test]
fn an_edit_made_after_the_interruption_is_backed_up() {
    let game = half_written();
    game.write("prefabs/Gone.json", "my edit");
    assert_eq!(codes_of(&game.unpack().unwrap()), [codes::HALF_WRITTEN, codes::CHANGES_BACKED_UP]);
    assert_eq!(game.text(".sync/backups/1/prefabs/Gone.json"), "my edit");
}

#[test]
fn pack_finishes_the_run_first() {
    let game = half_written();
    assert_eq!(codes_of(&game.pack().unwrap()), [codes::HALF_WRITTEN]);
    assert_eq!((game.compare().value.state, game.project().as_json()), (State::Same, old_and_new()[1].as_json()));
}

#[test]
fn a_journal_without_routine_backups_is_finished_too() {
    let game = Game::demo();
    game.write(".sync/staging/0", "// new");
    game.write(".sync/staging/journal.json", r#"{"writes":[{"path":"scripts/Score.ts","keepIn":".sync/backups/1"}]}"#);
    let old = game.text("scripts/Score.ts");
    _ = game.pack().unwrap();
    assert_eq!([game.text("scripts/Score.ts"), game.text(".sync/backups/1/scripts/Score.ts")], ["// new", &old]);
}

#[test]
fn saves_at_the_same_time_never_mix() {
    let (projects, context) = (old_and_new(), Context::default());
    let game = Game::unpacked(&projects[0]);
    let save_and_look = |project| {
        for _ in 0..10 {
            _ = folder::save(project, &game.folder, &Options::default(), &context).unwrap();
            let found = folder::open(&game.folder, &context).unwrap();
            assert!(found.diagnostics.is_empty() && projects.iter().any(|one| one.as_json() == found.value.as_json()));
        }
    };
    std::thread::scope(|scope| {
        for project in &projects {
            scope.spawn(move || save_and_look(project));
        }
    });
}
