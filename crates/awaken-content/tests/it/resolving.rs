//! Fetching what an imported asset needs.

use std::fs;

use awaken_content::assets::core::{Context, Error, Scene, codes as core};
use awaken_content::assets::{AssetId, ProjectBundle, Table, TexturePng, image};
use awaken_content::{ImportOptions, Imported, Incoming, Resolver, Search, codes, import_with};

use crate::common::{add, at, codes_of, demo, incoming, names, package_of, sample, testdata};

fn resolved(files: &[Incoming], resolve: &mut Resolver<'_>) -> Imported {
    import_with(&mut ProjectBundle::new(), files, &ImportOptions::default(), resolve, &Context::default())
        .unwrap()
        .value
}

fn prefab_with(components: &str) -> [Incoming; 1] {
    [incoming("p.json", format!(r#"{{"version":4,"entities":[{{"id":0,"components":{components}}}]}}"#))]
}

#[test]
fn the_resolver_is_asked_once_for_each_asset_that_no_given_file_has() {
    let mut asked = Vec::new();
    let files = ["torch.awakenprefab", "lamp-v1.awakenprefab", "glow.awakenmat", "embers.awakenfx"].map(sample);
    let imported = resolved(&files, &mut |missing| {
        asked.push(missing.to.clone());
        Ok(Some(sample("red.awakenfx")))
    });
    asked.sort();
    assert_eq!(names(&asked), "scripts:flicker animGraphs:sway");
    assert_eq!(imported.unresolved, asked);
    assert_eq!(names(&imported.added), "prefabs:Torch prefabs:Lamp shaders:glow particleEffects:embers");
}

#[test]
fn a_search_follows_what_its_finds_need_in_turn() {
    let mut search = Search::new([testdata("content")]).unwrap();
    let mut imported =
        resolved(&[sample("torch.awakenprefab")], &mut |missing| Ok(search.find(&missing.to, &Context::default())));
    imported.added.sort();
    let expected = "prefabs:Torch scripts:flicker scripts:wobble shaders:glow animGraphs:sway particleEffects:embers";
    assert_eq!((names(&imported.added).as_str(), imported.unresolved), (expected, vec![]));
}

#[test]
fn a_package_lends_only_what_is_needed_and_a_script_answers_to_its_name() {
    let package = package_of(&demo(), "prefabs:Coin");
    let imported =
        resolved(&prefab_with(r#"{"Script":{"scripts":[{"name":"Score"}]}}"#), &mut |_| Ok(Some(package.clone())));
    assert_eq!((names(&imported.added).as_str(), imported.unresolved), ("prefabs:p scripts:score", vec![]));
}

#[test]
fn a_resolvers_error_cancels_the_import() {
    let (mut project, files) = (ProjectBundle::new(), [sample("torch.awakenprefab")]);
    let mut cancel = |_: &_| Err(Error::new(core::IO, "cancelled"));
    assert!(import_with(&mut project, &files, &ImportOptions::default(), &mut cancel, &Context::default()).is_err());
    assert_eq!(project.assets().count(), 0);
}

#[test]
fn a_search_reads_an_image_as_what_is_wanted_and_warns_of_broken_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("dot.png"), image::encode_png(1, 1, &[0; 4]).unwrap()).unwrap();
    fs::write(folder.path().join("bad.awakenfx"), "{").unwrap();
    let mut search = Search::new([folder.path()]).unwrap();
    for wanted in [Table::UiImages, Table::Textures].map(|table| AssetId::new(table, "dot")) {
        assert!(search.find(&wanted, &Context::default()).unwrap().contents().contains(&wanted));
    }
    assert!(search.find(&AssetId::new(Table::Sounds, "dot"), &Context::default()).is_none());
    assert_eq!(search.unreadable().len(), 1);
}

#[cfg(unix)]
#[test]
fn a_folder_that_links_to_itself_is_read_once() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), "").unwrap();
    std::os::unix::fs::symlink(".", folder.path().join("loop")).unwrap();
    assert_eq!(awaken_content::files_under(folder.path()).unwrap(), [folder.path().join("a")]);
}

#[test]
fn a_models_scene_becomes_a_prefab_and_its_image_arrives_once() {
    let png = image::encode_png(1, 1, &[9; 4]).unwrap();
    let mut model = ProjectBundle::with_scene("crate", Scene::default());
    model
        .insert("wood-1234", &TexturePng::from_image(png.clone().into(), "albedo", &Default::default()).unwrap())
        .unwrap();
    let files = [incoming("wood.png", png).found_in_folder(), Incoming::from_model("crate.glb", &model).unwrap()];
    let mut project = ProjectBundle::new();
    let outcome = add(&mut project, &files, None);
    assert_eq!(names(&outcome.value.added), "prefabs:crate textures:wood-1234");
    assert_eq!(codes_of(&outcome.diagnostics), [codes::PASSED_OVER]);
    assert_eq!(at(&project, "/entry"), "absent");
}

#[test]
fn a_search_does_not_guess_between_scripts_of_one_name() {
    let folder = tempfile::tempdir().unwrap();
    for id in ["s-7", "s-41"] {
        let text = format!(r#"{{"awaken":"script","id":"{id}","name":"mover","source":""}}"#);
        fs::write(folder.path().join(format!("{id}.awakenscript")), text).unwrap();
    }
    let mut search = Search::new([folder.path()]).unwrap();
    let mut finds = |id| search.find(&AssetId::new(Table::Scripts, id), &Context::default()).is_some();
    assert_eq!([finds("s-7"), finds("mover")], [true, false]);
    assert_eq!(codes_of(search.unreadable()), [codes::SCRIPT_CLASH]);
}
