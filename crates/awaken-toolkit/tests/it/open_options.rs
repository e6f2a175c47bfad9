//! Opening a model under another name, for another scene, and with files from a wider folder.

use std::fs;
use std::path::Path;

use awaken_toolkit::assets::{ProjectBundle, Table};
use awaken_toolkit::core::{Context, Outcome, codes};
use awaken_toolkit::interop::codes::{FOUND_BY_NAME, MISSING_FILE, OUTSIDE_FOLDER};
use awaken_toolkit::interop::{Files, RootFolder};
use awaken_toolkit::{ConvertOptions, Format, Input, OpenOptions, convert_to_bytes};

use crate::{fixture, testdata};

fn root_names(project: &ProjectBundle) -> Vec<String> {
    project.open_scene().unwrap().entities().map(|entity| entity.name().to_string()).collect()
}

fn open_scene(scene: &str) -> awaken_toolkit::Result<Outcome<ProjectBundle>> {
    let mut options = OpenOptions::default();
    options.scene = Some(scene.into());
    fixture("gltf/two-scenes.gltf").open_with(&options, &Context::default())
}

#[test]
fn a_gltf_scene_is_picked_by_name_or_index() {
    for (scene, entity) in [("Broken", "Wreck"), ("1", "Wreck"), ("New", "Whole"), ("two-scenes", "Whole")] {
        assert_eq!(root_names(&open_scene(scene).unwrap().value), [entity], "{scene}");
    }
    let error = open_scene("2").unwrap_err();
    assert_eq!(error.kind(), codes::NOT_FOUND);
    assert!(error.to_string().contains(r#"0 "New", 1 "Broken""#), "{error}");
}

#[test]
fn converting_picks_a_gltf_scene() {
    let context = Context::default();
    let mut options = ConvertOptions::default();
    options.scene = Some("Broken".into());
    for name in ["m.awaken", "m.glb"] {
        let export = convert_to_bytes(&fixture("gltf/two-scenes.gltf"), name, &options, &context).unwrap().value;
        assert_eq!(
            root_names(&Input::from_bytes(name, export.main, &context).open(&context).unwrap().value),
            ["Wreck"]
        );
    }
}

#[test]
fn the_name_gives_the_scene_and_the_ids() {
    let mut options = OpenOptions::default();
    options.name = Some("chair".into());
    let project = fixture("gltf/two-scenes.gltf").open_with(&options, &Context::default()).unwrap().value;
    assert!(project.scene("chair").is_ok());
    let meshes: Vec<_> = project.assets().filter(|asset| asset.table == Table::Meshes).collect();
    assert!(meshes.len() == 1 && meshes[0].id.starts_with("chair"), "{meshes:?}");
}

#[test]
fn a_doubled_gltf_extension_is_no_part_of_the_name() {
    for (name, stem) in [("wall.gltf.glb", "wall"), ("a.GLB.glb", "a"), ("v1.2.glb", "v1.2"), ("a.glb.awaken", "a.glb")]
    {
        assert_eq!(Format::stem(name), stem);
    }
}

fn write(root: &Path, path: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), content).unwrap();
}

#[test]
fn a_file_is_found_by_path_then_by_name_and_only_under_the_root() {
    let temporary = tempfile::tempdir().unwrap();
    let art = temporary.path().join("art");
    let paths = "textures/wood.png a/twice.png b/twice.png b/scene.bin b/near.png models/maps/near.png models/own.bin \
                 .cache/wood.png ../secret.png";
    for path in paths.split_whitespace() {
        write(&art, path, path);
    }
    let files = RootFolder::new(&art).files_of(art.join("models/crate.gltf")).unwrap();
    for name in ["../textures/wood.png", "..\\Textures\\WOOD.png"] {
        assert_eq!(&*files.read(name).unwrap(), b"textures/wood.png", "{name}");
    }
    assert_eq!(files.notes(), []);
    for (name, found) in [
        ("wood.png", "textures/wood.png"),
        ("C:\\work\\wood.png", "textures/wood.png"),
        ("../../../wood.png", "textures/wood.png"),
        ("near.png", "models/maps/near.png"),
        ("/home/me/own.bin", "models/own.bin"),
    ] {
        assert_eq!(&*files.read(name).unwrap(), found.as_bytes(), "{name}");
    }
    assert_eq!(files.notes().len(), 5);
    assert_eq!(files.identity("x/wood.png"), files.identity("../textures/wood.png"));
    for name in ["twice.png", "scene.bin", "secret.png", "maps", ""] {
        assert_eq!(files.read(name).unwrap_err().kind(), MISSING_FILE, "{name}");
    }
    assert_eq!(files.read("../../secret.png").unwrap_err().kind(), OUTSIDE_FOLDER);
}

#[test]
#[cfg(unix)]
fn no_link_leads_out_of_the_root() {
    let temporary = tempfile::tempdir().unwrap();
    let art = temporary.path().join("art");
    write(&art, "../other/secret.png", "secret");
    std::os::unix::fs::symlink("../other", art.join("linked")).unwrap();
    std::os::unix::fs::symlink("../other/secret.png", art.join("secret.png")).unwrap();
    let files = RootFolder::new(&art).files_of(art.join("crate.gltf")).unwrap();
    for name in ["secret.png", "linked/secret.png", "SECRET.png", "C:/secret.png"] {
        assert!(files.read(name).is_err(), "{name}");
    }
}

#[test]
fn the_root_is_listed_once() {
    let temporary = tempfile::tempdir().unwrap();
    let root = RootFolder::new(temporary.path());
    let read = || root.clone().files_of(temporary.path().join("a.gltf")).unwrap().read("late.png");
    assert!(read().is_err());
    write(temporary.path(), "maps/late.png", "late");
    assert!(read().is_err());
}

#[test]
fn a_model_gets_a_texture_from_elsewhere_under_the_root() {
    let context = Context::default();
    let temporary = tempfile::tempdir().unwrap();
    let art = temporary.path();
    let model = fs::read_to_string(testdata("gltf/pack/models/crate.gltf")).unwrap();
    write(art, "textures/wood.png", fs::read(testdata("gltf/pack/textures/wood.png")).unwrap());
    let mut options = OpenOptions::default();
    options.root = Some(RootFolder::new(art));
    for (uri, notes) in [("../textures/wood.png", 0), ("C:/work/wood.png", 1)] {
        write(art, "models/crate.gltf", model.replace("../textures/wood.png", uri));
        let opened =
            Input::read(art.join("models/crate.gltf"), &context).unwrap().open_with(&options, &context).unwrap();
        assert_eq!(opened.value.assets().filter(|asset| asset.table == Table::Textures).count(), 1, "{uri}");
        assert_eq!(opened.diagnostics.iter().filter(|found| found.code == FOUND_BY_NAME).count(), notes, "{uri}");
    }
}
