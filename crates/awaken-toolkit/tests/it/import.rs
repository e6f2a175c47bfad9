//! Reading the files that an import names.

use std::sync::{Arc, Mutex};

use awaken_toolkit::assets::{ProjectBundle, Table};
use awaken_toolkit::content::ImageUse;
use awaken_toolkit::core::Context;
use awaken_toolkit::{
    ModelOptions, ModelSource, ReadOptions, name_models, read_imports, read_imports_with, read_model, read_models,
};

#[test]
fn a_model_and_a_scene_each_become_a_prefab_whatever_they_are_called() {
    // The model has the word by which a scene is looked for.
    let model = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"name":"entities"}]}"#;
    let scene = r#"{"version":4,"entities":[{"id":0,"name":"Crate","components":{}}]}"#;
    for text in [model, scene] {
        for name in ["crate.gltf", "crate.json", "crate.png", "crate"] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(name);
            std::fs::write(&path, text).unwrap();
            let files = read_imports(&[path], &ImageUse::Texture, &Context::default()).unwrap().value;
            assert_eq!(files[0].contents().records(Table::Prefabs).count(), 1, "{name}: {text}");
        }
    }
}

#[test]
fn nobody_is_asked_to_repair_a_ship_file_that_could_not_be_imported_anyway() {
    let whole = std::fs::read(crate::testdata("released/files/a901170/game.json")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    std::fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    let error = read_imports(&[path], &ImageUse::Texture, &Context::default()).unwrap_err();
    assert!(error.to_string().contains("this is a ship file"), "{error}");
}

/// Checks the name of each path, in both orders.
#[track_caller]
fn assert_names(known: &[(&str, &str)], expected: &[(&str, &str)]) {
    let source = |&(path, name): &(&str, &str)| {
        let mut options = ModelOptions::default();
        options.name = name.into();
        ModelSource { path: path.into(), options }
    };
    let known: Vec<_> = known.iter().map(source).collect();
    for expected in [expected.to_vec(), expected.iter().rev().copied().collect()] {
        let (paths, names): (Vec<&str>, Vec<&str>) = expected.into_iter().unzip();
        let chosen: Vec<String> = name_models(&paths, None, &known).into_iter().map(|it| it.name).collect();
        assert_eq!(chosen, names, "{paths:?}");
    }
}

#[test]
fn a_stem_that_says_nothing_gives_way_to_a_folder_that_says_something() {
    assert_names(&[], &[("chair/source/Untitled.glb", "chair"), ("pack/table/glTF/model.gltf", "table")]);
    assert_names(&[], &[("art/scene.gltf", "scene"), ("/home/me/Downloads/model.glb", "model")]);
    assert_names(&[], &[("a/../scene.gltf", "scene"), ("chair/model_2.glb", "model_2"), ("wall.gltf.glb", "wall")]);
}

#[test]
fn namesakes_are_told_apart_by_their_folders_or_else_by_numbers() {
    assert_names(&[], &[("/p/props/glTF/crate.glb", "props-crate"), ("/p/dungeon/Crate.glb", "dungeon-Crate")]);
    assert_names(&[], &[("/p/crate.glb", "crate"), ("/p/dungeon/crate.glb", "dungeon-crate")]);
    assert_names(&[], &[("/p/a/x/c.glb", "a-x-c"), ("/p/b/x/c.glb", "b-x-c"), ("/p/b/y/c.glb", "y-c")]);
    assert_names(&[], &[("/p/a/chair/scene.gltf", "a-chair"), ("/p/b/chair/scene.gltf", "b-chair")]);
    assert_names(&[], &[("/p/a b.glb", "a b"), ("/p/a-b.glb", "a-b-3"), ("/p/a-b-2.glb", "a-b-2")]);
    assert_names(&[], &[("/p/a/c.glb", "a-c-2"), ("/p/b/c.glb", "b-c"), ("/p/a-c.glb", "a-c")]);
    assert_names(&[], &[("/p/D/glTF-Draco/D.glb", "D-glTF-Draco"), ("/p/D/glTF/D.gltf", "D")]);
    let long = "x".repeat(90);
    let (first, second) = (format!("/p/{long}a.glb"), format!("/p/{long}b.glb"));
    assert_names(&[], &[(&first, &format!("{long}a")), (&second, &format!("{}-2", &long[..64]))]);
}

#[test]
fn a_known_model_keeps_its_name_and_no_other_takes_it() {
    let known = [("/p/props/crate.glb", "crate"), ("/p/a.gltf", "a"), ("/p/x.glb", "hut")];
    assert_names(&known, &[("/p/props/crate.glb", "crate"), ("/p/dungeon/crate.glb", "dungeon-crate")]);
    assert_names(&known, &[("/p/dungeon/crate.glb", "dungeon-crate"), ("/p/hut.glb", "hut-2")]);
    assert_names(&known, &[("/p/a.gltf", "a"), ("/p/a.glb", "a-glb")]);
}

#[test]
fn a_model_is_read_again_as_it_was_read_with_its_folder() {
    let (project, context) = (ProjectBundle::new(), Context::default());
    let mut options = ReadOptions::default();
    options.as_scene = true;
    options.name = Some("box".into());
    let files = read_imports_with(&[crate::testdata("gltf/pack")], &options, &project, &context).unwrap().value;
    let [file] = &files[..] else { panic!("{files:?}") };
    let first = file.incoming.contents();
    assert_eq!([Table::Textures, Table::Scenes].map(|table| first.records(table).count()), [1, 1]);

    let source = file.source.clone().unwrap();
    assert_eq!(read_model(&source, &project, &context).unwrap().value.contents().as_json(), first.as_json());
    for again in read_models(&[source.clone(), source], &project, &context).unwrap().value {
        assert_eq!(again.contents().as_json(), first.as_json());
    }
}

#[test]
fn progress_counts_the_files_of_all_paths_together() {
    let counts = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&counts);
    let context = Context::default().on_progress(move |progress| {
        if progress.phase == "Reading files" && progress.took.is_none() {
            seen.lock().unwrap().push((progress.done, progress.total));
        }
    });
    let paths = ["gltf/pack", "gltf/two-scenes.gltf"].map(crate::testdata);
    _ = read_imports(&paths, &ImageUse::Texture, &context).unwrap();
    counts.lock().unwrap().sort_unstable();
    assert_eq!(*counts.lock().unwrap(), [(0, 3), (1, 3), (2, 3), (3, 3)]);
}
