use std::fs;
use std::path::Path;

use awaken_assets::core::{Context, Scene, codes as core_codes};
use awaken_assets::files::{self, Backup, Transaction, Written};
use awaken_assets::records::Material;
use awaken_assets::{Error, ProjectBundle, Result, codes, encode_project};

use crate::common::container;

fn transaction() -> Transaction {
    Transaction::new(&Context::default())
}

fn write_atomically(path: &Path, bytes: &[u8]) -> Result<Written> {
    let mut transaction = transaction();
    let written = transaction.write(path, Backup::NotNeeded, bytes)?;
    transaction.commit().map(|()| written)
}

fn write_with_backup(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Written> {
    let mut transaction = transaction();
    let written = transaction.write(path, Backup::Always, bytes)?;
    transaction.commit().map(|()| written)
}

fn listing(folder: &Path) -> Vec<String> {
    let with_text = |name: String| format!("{name}={}", fs::read_to_string(folder.join(&name)).unwrap_or_default());
    names(folder).into_iter().map(with_text).collect()
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_file_is_replaced_only_when_its_bytes_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game");
    let long = vec![7; 9 << 20];
    let other_end = [&long[..], b"!"].concat();
    for (bytes, changed) in
        [(&b""[..], true), (b"", false), (&long, true), (&long, false), (&other_end, true), (&long[..5], true)]
    {
        let before = fs::metadata(&path).and_then(|old| old.modified()).ok();
        assert_eq!(write_atomically(&path, bytes).unwrap().changed, changed);
        assert!(*files::read(&path).unwrap() == *bytes);
        assert!(changed || fs::metadata(&path).unwrap().modified().ok() == before);
    }
    assert_eq!(names(folder.path()), ["game"]);
}

#[test]
fn a_failed_write_and_a_dry_run_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game");
    fs::write(&path, "old").unwrap();
    let failed = transaction().write_with(&path, Backup::Always, |out| {
        out.write_all(&vec![1; 1 << 20])?;
        Err(Error::new(codes::BAD_SPAN, "halfway"))
    });
    assert_eq!(failed.unwrap_err().kind(), codes::BAD_SPAN);
    let mut dry = transaction().dry_run(true);
    assert!(dry.write(&path, Backup::Always, b"new").unwrap().changed);
    dry.commit().unwrap();
    assert!(transaction().write(&path, Backup::Always, b"never committed").unwrap().changed);
    assert_eq!((fs::read(&path).unwrap(), names(folder.path())), (b"old".to_vec(), vec!["game".to_owned()]));
}

#[test]
fn the_highest_backup_is_the_newest_even_after_one_is_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game");
    for text in ["one", "two", "two", "three"] {
        write_with_backup(&path, text.as_bytes()).unwrap();
    }
    assert_eq!(listing(folder.path()), ["game=three", "game.bak=one", "game.bak.1=two"]);
    fs::remove_file(folder.path().join("game.bak")).unwrap();
    write_with_backup(&path, b"four").unwrap();
    assert_eq!(listing(folder.path()), ["game=four", "game.bak.1=two", "game.bak.2=three"]);
}

#[test]
fn the_first_backup_and_the_newest_nine_stay_and_so_do_peoples_own() {
    let folder = tempfile::tempdir().unwrap();
    let own = ["game.bak.20240101", "game.bak.20240102", "game.bak.007", "game.bak.old", "other.bak.3"];
    for name in own {
        fs::write(folder.path().join(name), "mine").unwrap();
    }
    for round in 0..=30 {
        write_with_backup(folder.path().join("game"), round.to_string().as_bytes()).unwrap();
    }
    let mut expected: Vec<String> = (21..30).map(|round| format!("game.bak.{round}={round}")).collect();
    expected.extend(["game=30".into(), "game.bak=0".into()]);
    expected.extend(own.map(|name| format!("{name}=mine")));
    let mut found = listing(folder.path());
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn a_commit_that_fails_at_its_last_file_puts_the_others_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["kept", "plain", "last"] {
        fs::write(path(name), "old").unwrap();
    }
    let mut transaction = transaction();
    transaction.write(path("kept"), Backup::Always, b"new").unwrap();
    transaction.write(path("plain"), Backup::NotNeeded, b"new").unwrap();
    transaction.write_beside(&path("last"), "deep/er/added", Backup::Always, b"new").unwrap();
    transaction.write(path("last"), Backup::NotNeeded, b"new").unwrap();
    fs::write(path("last"), "an editor's").unwrap();
    assert_eq!(transaction.commit().unwrap_err().kind(), codes::CHANGED_MEANWHILE);
    assert_eq!(listing(folder.path()), ["kept=old", "last=an editor's", "plain=old"]);
}

#[test]
fn a_save_refuses_a_file_that_changed_since_it_was_opened_even_with_its_size_and_time_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.awaken");
    let called = |name| encode_project(&ProjectBundle::with_scene(name, Scene::default())).unwrap();
    fs::write(&path, called("A")).unwrap();
    let mut project = ProjectBundle::open(&path).unwrap();
    for id in ["first", "second"] {
        project.insert(id, &Material::default()).unwrap();
        assert_eq!(project.save(&path).unwrap().backup, None);
    }

    fs::write(&path, called("A")).unwrap();
    let (mut project, time) = (ProjectBundle::open(&path).unwrap(), path.metadata().unwrap().modified().unwrap());
    fs::write(&path, called("B")).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    project.insert("late", &Material::default()).unwrap();
    assert_eq!(project.save(&path).unwrap_err().kind(), codes::CHANGED_MEANWHILE);
    assert_eq!((fs::read(&path).unwrap(), names(folder.path()).len()), (called("B"), 1));
}

#[test]
fn a_save_keeps_a_backup_whenever_something_is_lost() {
    let plain = r#"{"materials":{"a":{}}}"#;
    type Edit = fn(&mut ProjectBundle);
    let add: Edit = |project| _ = project.insert("b", &Material::default()).unwrap();
    let cases: [(u32, &str, Edit, bool); 5] = [
        (15, plain, add, false),
        (14, plain, add, true),
        (15, r#"{"materials":{"a":{},"a":{}}}"#, add, true),
        (15, plain, |project| _ = project.remove::<Material>("a"), true),
        (15, plain, |project| _ = project.update("a", |it: &mut Material| it.roughness = 0.25).unwrap(), true),
    ];
    for (version, json, edit, is_kept) in cases {
        let folder = tempfile::tempdir().unwrap();
        let (path, old) = (folder.path().join("game.awaken"), container(version, json, b""));
        fs::write(&path, &old).unwrap();
        let mut project = ProjectBundle::open(&path).unwrap();
        edit(&mut project);
        let kept = project.save(&path).unwrap().backup.map(|backup| fs::read(backup).unwrap());
        assert_eq!(kept, is_kept.then_some(old), "{version} {json}");
        // Any other project is somebody else's.
        assert!(ProjectBundle::new().save(&path).unwrap().backup.is_some());
    }
}

#[test]
fn an_opened_project_keeps_its_warnings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.awaken");
    fs::write(&path, container(15, r#"{"render":{"fog":1,"fog":2}}"#, b"")).unwrap();
    let project = ProjectBundle::open(&path).unwrap();
    let [warning] = project.warnings() else { panic!("{:?}", project.warnings()) };
    assert_eq!((warning.code, warning.file.as_ref()), (core_codes::DUPLICATE_KEY, Some(&path)));
}

#[test]
fn edits_under_a_lock_all_land() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("game.awaken");
    ProjectBundle::new().save(path).unwrap();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            scope.spawn(move || {
                for round in 0..5 {
                    let mut transaction = transaction();
                    transaction.lock([path]).unwrap();
                    let mut project = ProjectBundle::open(path).unwrap();
                    project.insert(&format!("{writer}-{round}"), &Material::default()).unwrap();
                    project.save_in(&mut transaction, path).unwrap();
                    transaction.commit().unwrap();
                }
            });
        }
    });
    assert_eq!((ProjectBundle::open(path).unwrap().assets().count(), names(folder.path()).len()), (20, 1));
}

#[cfg(unix)]
#[test]
fn the_mode_and_a_link_are_kept_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    symlink("target", &link).unwrap();
    write_atomically(&link, b"one").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o664)).unwrap();
    write_atomically(&link, b"two").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o664);

    fs::set_permissions(&target, fs::Permissions::from_mode(0o444)).unwrap();
    assert_eq!(write_atomically(&link, b"three").unwrap_err().kind(), codes::READ_ONLY);
    assert_eq!(fs::read(&target).unwrap(), b"two");
}

#[test]
fn saves_at_once_never_mix() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("game");
    std::thread::scope(|scope| {
        for fill in 1..=4_u8 {
            scope.spawn(move || {
                for _ in 0..6 {
                    write_atomically(path, &vec![fill; 800_000]).unwrap();
                    let seen = fs::read(path).unwrap();
                    assert!(seen == vec![seen[0]; 800_000]);
                }
            });
        }
    });
    assert_eq!(names(folder.path()), ["game"]);
}

#[test]
fn a_file_that_another_program_empties_during_the_write_is_left_to_it() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("a");
    let old = vec![b'a'; 1 << 20];
    fs::write(&path, &old).unwrap();
    let written = transaction().write_with(&path, Backup::Always, |out| {
        out.write_all(&old)?;
        fs::write(&path, "theirs")?;
        Ok(out.write_all(b"more")?)
    });
    let refusal = written.unwrap_err();
    assert_eq!(refusal.kind(), codes::CHANGED_MEANWHILE);
    assert_eq!(refusal.diagnostic().remedy.as_deref(), Some("do the job again"));
    assert_eq!(listing(home.path()), ["a=theirs"]);
}
