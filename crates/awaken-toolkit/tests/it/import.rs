//! Reading the files that an import names.

use awaken_toolkit::assets::Table;
use awaken_toolkit::content::ImageUse;
use awaken_toolkit::core::Context;
use awaken_toolkit::read_imports;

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
