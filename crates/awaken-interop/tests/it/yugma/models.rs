//! `custom_gltf` objects, and GLB export.

use awaken_interop::assets::core::Context;
use awaken_interop::assets::core::components::Transform;
use awaken_interop::assets::{MeshData, ProjectBundle, Table};
use awaken_interop::codes::{MISSING_FILE, NOT_CONVERTED, OUTSIDE_FOLDER};
use awaken_interop::{ExportOptions, MemoryFiles, gltf, yugma};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::{YARD, bounds, decode, edit, export, import, places, saved};

const CUBE: &str = r#"{"objects":{"cube":{"id":"cube","type":"box"}},"objectOrder":["cube"]}"#;

fn two_statues(url: &str) -> String {
    let statue = |id: &str, x: u8| {
        format!(
            r#""{id}":{{"id":"{id}","type":"custom_gltf","transform":{{"position":[{x},0,0]}},"geometry":{{"gltfUrl":"{url}"}}}}"#
        )
    };
    format!(r#"{{"objects":{{{},{}}},"objectOrder":["a","b"]}}"#, statue("a", 0), statue("b", 5))
}

/// A cube as a `.gltf` and its buffer, in a folder.
fn cube_files() -> MemoryFiles {
    let project = import(CUBE, &MemoryFiles::default()).value;
    let text = gltf::from_project_as_text(&project, &ExportOptions::named("cube"), &Context::default()).unwrap().value;
    let mut files: MemoryFiles =
        text.beside.iter().map(|(path, bytes)| (format!("my art/{path}"), bytes.clone())).collect();
    files.insert("my art/cube.gltf", text.main);
    files
}

#[test]
fn a_local_model_or_data_uri_is_loaded_once_and_goes_back_as_it_came() {
    let glb = yugma::to_glb(CUBE.as_bytes(), "cube", &MemoryFiles::default(), &Context::default()).unwrap().value.main;
    let data_uri = format!("data:model/gltf-binary;base64,{}", BASE64_STANDARD.encode(glb));
    for (url, files) in [("my%20art/cube.gltf", cube_files()), (&data_uri, MemoryFiles::default())] {
        let converted = import(&two_statues(url), &files);
        assert_eq!((converted.diagnostics, converted.value.records(Table::Meshes).count()), (vec![], 1));
        assert_eq!(bounds(&converted.value, "b").1.x, 5.5);
        let back = export(&saved(&converted.value));
        assert_eq!((back.value, back.diagnostics), ((decode(&two_statues(url)), files), vec![]));
    }
}

#[test]
fn an_edited_model_gets_a_file_of_its_own() {
    let mut project = import(&two_statues("my art/cube.gltf"), &cube_files()).value;
    edit(&mut project, |world| {
        let part = world.children(world.find("b").unwrap())[0];
        world.insert(part, &Transform { position: [1.0, 0.0, 0.0].into(), ..Default::default() }).unwrap();
    });
    let (document, files) = export(&project).value;
    let urls: Vec<_> = document.scene.ordered().map(|(_, it)| it.geometry.gltf_url.as_deref().unwrap()).collect();
    assert_eq!(urls, ["my art/cube.gltf", "scene-models/b.glb"]);
    assert_eq!(bounds(&import(&document.encode().unwrap(), &files).value, "b").1.x, 6.5);
}

#[test]
fn a_model_that_cannot_be_read_keeps_its_url_with_a_warning() {
    for (url, code) in
        [("https://example.com/a.glb", OUTSIDE_FOLDER), ("../a.glb", OUTSIDE_FOLDER), ("a.glb", MISSING_FILE)]
    {
        let converted = import(&two_statues(url), &MemoryFiles::default());
        assert_eq!(places(&converted.diagnostics), [(code, "/objects/a/geometry/gltfUrl")]);
        assert_eq!(export(&converted.value).value.0, decode(&two_statues(url)));
    }
}

#[test]
fn the_glb_has_each_object_where_the_project_has_it() {
    let files = MemoryFiles::default();
    let context = Context::default();
    let glb = yugma::to_glb(YARD.as_bytes(), "yard", &files, &context).unwrap().value.main;
    let project = import(YARD, &files).value;
    let again = gltf::to_project(&glb, "yard", &files, &context).unwrap().value;
    for name in ["Wall", "sign", "lamp", "ball", "ring", "d4"] {
        let expected = bounds(&project, name);
        let found = bounds(&again, name);
        assert!(expected.0.abs_diff_eq(found.0, 1e-3) && expected.1.abs_diff_eq(found.1, 1e-3), "{name}");
    }
}

#[test]
fn a_game_goes_out_with_its_meshes_in_place() {
    let game = ProjectBundle::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/demo.awaken")).unwrap();
    let (document, files) = export(&game).value;
    assert!(document.check().is_empty() && files.iter().count() >= 3);
    let again = import(&document.encode().unwrap(), &files).value;
    for (_, object) in document.scene.ordered().filter(|(_, it)| it.primitive().is_none() && it.parent_id.is_none()) {
        let expected = bounds(&game, &object.name);
        let found = bounds(&again, &object.name);
        assert!(expected.0.abs_diff_eq(found.0, 1e-2) && expected.1.abs_diff_eq(found.1, 1e-2), "{}", object.name);
    }
}

#[test]
fn a_mesh_that_its_model_file_cannot_hold_is_warned_of() {
    let mut project = import(CUBE, &MemoryFiles::default()).value;
    project.update("box-1-1-1", |mesh: &mut MeshData| mesh.indices.clear()).unwrap();
    assert_eq!(places(&export(&project).diagnostics), [(NOT_CONVERTED, "/meshes/box-1-1-1")]);
}

fn stretch(mesh: &mut MeshData) {
    for position in &mut mesh.positions {
        position[0] *= 4.0;
    }
}

#[test]
fn a_primitive_does_not_replace_the_edited_mesh_that_a_model_has_under_its_id() {
    let mut stretched = import(CUBE, &MemoryFiles::default()).value;
    stretched.update("box-1-1-1", stretch).unwrap();
    let glb = gltf::from_project(&stretched, &ExportOptions::default(), &Context::default()).unwrap().value.main;
    let text = r#"{"objects":{"a":{"id":"a","type":"custom_gltf","geometry":{"gltfUrl":"a.glb"}},
        "b":{"id":"b","type":"box"}},"objectOrder":["a","b"]}"#;
    let project = import(text, &MemoryFiles::from_iter([("a.glb", glb)])).value;
    assert_eq!(["a", "b"].map(|key| bounds(&project, key).1.x), [2.0, 0.5]);
}

#[test]
fn two_models_with_one_mesh_id_each_keep_their_own() {
    let small = import(CUBE, &MemoryFiles::default()).value;
    let mut large = small.clone();
    let id = small.records(Table::Meshes).next().unwrap().0;
    large.update(&id, stretch).unwrap();
    let glb = |project| gltf::from_project(project, &ExportOptions::default(), &Context::default()).unwrap().value.main;
    let files = MemoryFiles::from_iter([("a.glb", glb(&small)), ("b.glb", glb(&large))]);
    let project = import(&two_statues("b.glb").replacen("b.glb", "a.glb", 1), &files).value;
    let (document, files) = export(&project).value;
    for project in [project, import(&document.encode().unwrap(), &files).value] {
        assert_eq!(["a", "b"].map(|key| bounds(&project, key).1.x), [0.5, 7.0]);
    }
}
