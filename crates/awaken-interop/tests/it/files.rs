//! A scene's names find its files, and nothing outside its folder.

use std::fs;

use awaken_interop::{Files, Folder, MemoryFiles, codes};

fn check(files: &dyn Files) {
    for name in ["Art/é.png", "art\\É.PNG", "./art/../Art/e\u{301}.png"] {
        assert_eq!(&*files.read(name).unwrap(), b"image", "{name}");
    }
    for name in ["../other.png", "Art/../../other.png", "/other.png", "C:\\other.png", "file:///other.png"] {
        assert_eq!(files.read(name).unwrap_err().kind(), codes::OUTSIDE_FOLDER, "{name}");
    }
    for name in ["Art", "", "none.png"] {
        assert_eq!(files.read(name).unwrap_err().kind(), codes::MISSING_FILE, "{name}");
    }
}

#[test]
fn in_memory() {
    check(&MemoryFiles::from_iter([("Art/é.png", &b"image"[..])]));
}

#[test]
fn in_a_folder() {
    let temporary = tempfile::tempdir().unwrap();
    let root = temporary.path().join("scene");
    let other = temporary.path().join("other.png");
    fs::create_dir_all(root.join("Art")).unwrap();
    fs::write(root.join("Art/é.png"), "image").unwrap();
    fs::write(root.join("lfs.png"), "version https://git-lfs.github.com/spec/v1\n").unwrap();
    fs::write(&other, "other").unwrap();
    let folder = Folder::of(root.join("scene.gltf"));
    check(&folder);
    assert!(folder.read("lfs.png").unwrap_err().to_string().contains("git lfs pull"));

    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&other, root.join("out.png")).unwrap();
        std::os::unix::fs::symlink("Art/é.png", root.join("in.png")).unwrap();
        assert_eq!(folder.read("out.png").unwrap_err().kind(), codes::OUTSIDE_FOLDER);
        assert_eq!(&*folder.read("in.png").unwrap(), b"image");
    }
}
