use std::fs;
use std::path::Path;

use awaken_assets::files::{self, WriteOptions, write_atomically, write_with};
use awaken_assets::{Error, codes};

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
    let mut options = WriteOptions::default();
    options.back_up = true;
    let failed = write_with(&path, options, |out| {
        out.write_all(&vec![1; 1 << 20])?;
        Err(Error::new(codes::BAD_SPAN, "halfway"))
    });
    assert_eq!(failed.unwrap_err().kind(), codes::BAD_SPAN);
    options.dry_run = true;
    assert!(write_with(&path, options, |out| Ok(out.write_all(b"new")?)).unwrap().changed);
    assert_eq!((fs::read(&path).unwrap(), names(folder.path())), (b"old".to_vec(), vec!["game".to_owned()]));
}

#[test]
fn backups_are_numbered_and_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game");
    let mut options = WriteOptions::default();
    options.back_up = true;
    for text in ["one", "two", "two", "three"] {
        write_with(&path, options, |out| Ok(out.write_all(text.as_bytes())?)).unwrap();
    }
    files::back_up(&path).unwrap();
    let contents = names(folder.path())
        .into_iter()
        .map(|name| format!("{name}={}", fs::read_to_string(folder.path().join(&name)).unwrap()));
    assert_eq!(contents.collect::<Vec<_>>(), ["game=three", "game.bak=one", "game.bak.1=two", "game.bak.2=three"]);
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
                    write_with(path, WriteOptions::default(), |out| {
                        Ok((0..8).try_for_each(|_| out.write_all(&[fill; 100_000]))?)
                    })
                    .unwrap();
                    let seen = fs::read(path).unwrap();
                    assert!(seen == vec![seen[0]; 800_000]);
                }
            });
        }
    });
    assert_eq!(names(folder.path()), ["game"]);
}
