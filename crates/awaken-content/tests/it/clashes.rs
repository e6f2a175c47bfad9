//! An incoming id that is taken.

use awaken_content::assets::records::{HookMaterial, Material};
use awaken_content::assets::{ProjectBundle, TextureData, encode_project};
use awaken_content::{ImportOptions, Incoming, OnClash, codes, import};

use crate::common::{add, at, codes_of, demo, incoming, names, package_of, project_of, sample, sample_text};

/// The island mesh, with its material and that one's texture, in which one pixel differs from the demo's.
fn repainted_island() -> [Incoming; 1] {
    let mut other = demo();
    other.update("checker", |texture: &mut TextureData| texture.pixels[0] ^= 1).unwrap();
    [package_of(&other, "meshes:island")]
}

#[test]
fn by_default_a_package_leaves_the_projects_asset_and_reports_the_clash() {
    for mode in [None, Some(OnClash::Keep)] {
        let mut project = demo();
        let outcome = add(&mut project, &repainted_island(), mode);
        assert_eq!(names(&outcome.value.kept), "textures:checker");
        assert_eq!(codes_of(&outcome.diagnostics), [codes::ID_CLASH]);
        assert_eq!(encode_project(&project).unwrap(), encode_project(&demo()).unwrap());
    }
}

#[test]
fn replace_takes_the_incoming_asset() {
    let (mut project, package) = (demo(), repainted_island());
    assert_eq!(names(&add(&mut project, &package, Some(OnClash::Replace)).value.replaced), "textures:checker");
    assert_eq!(at(&project, "/textures/checker"), at(package[0].contents(), "/textures/checker"));
}

#[test]
fn rename_keeps_both_with_all_that_refers_to_each_and_only_once() {
    let mut project = demo();
    let first = add(&mut project, &repainted_island(), Some(OnClash::Rename)).value;
    assert_eq!(names(&first.added), "meshes:island-2 textures:checker-2 materials:turf-2 meshMaterials:island-2");
    assert_eq!(at(&project, "/materials/turf-2/albedo"), "\"checker-2\"");
    assert_eq!(at(&project, "/meshMaterials/island-2"), "\"turf-2\"");
    let demo = demo();
    assert!(demo.assets().all(|asset| project.record(&asset) == demo.record(&asset)));
    let second = add(&mut project, &repainted_island(), Some(OnClash::Rename)).value;
    assert_eq!((second.added, second.identical), (vec![], first.added));
}

#[test]
fn a_mesh_that_is_turned_away_does_not_lend_its_material() {
    let (mut other, mut project) = (demo(), demo());
    let island = other.find("meshes:island").unwrap();
    other.set_record(&island, demo().record(&other.find("meshes:coin").unwrap()).unwrap().to_json()).unwrap();
    project.remove_record(&project.find("meshMaterials:island").unwrap());
    _ = add(&mut project, &[package_of(&other, "meshes:island")], None);
    assert_eq!(at(&project, "/meshMaterials/island"), "absent");
}

#[test]
fn an_edited_effect_replaces_the_one_with_its_id_whatever_the_files_name() {
    let mut project = demo();
    let edited = incoming("other name.awakenfx", sample_text("embers.awakenfx"));
    let in_folder = [edited.clone().found_in_folder()];
    assert_eq!(names(&add(&mut demo(), &in_folder, Some(OnClash::Keep)).value.kept), "particleEffects:embers");
    assert_eq!(names(&add(&mut demo(), &[edited], None).value.replaced), "particleEffects:embers");
    let updated = add(&mut project, &in_folder, None).value;
    assert_eq!((names(&updated.replaced).as_str(), updated.added), ("particleEffects:embers", vec![]));
    assert_eq!(at(&project, "/particleEffects/embers/maxParticles"), "96");
}

#[test]
fn a_rename_reaches_the_other_files_of_the_import() {
    let mut project = demo();
    _ = add(&mut project, &[sample("torch.awakenprefab"), sample("embers.awakenfx")], Some(OnClash::Rename));
    assert_eq!(at(&project, "/prefabs/Torch/entities/1/components/ParticleEmitter/effect"), "\"embers-2\"");
    assert_eq!(at(&project, "/particleEffects/embers-2/id"), "\"embers-2\"");
}

#[test]
fn a_prefix_rewrites_declared_references_and_imports() {
    let (mut project, mut options) = (ProjectBundle::new(), ImportOptions::default());
    options.prefix = "lib/".into();
    let outcome = import(&mut project, &[sample("flicker.awakenscript"), sample("wobble.ts")], &options).unwrap();
    assert_eq!(at(&project, "/scripts/lib~1flicker/uses"), r#"["lib/wobble"]"#);
    assert!(at(&project, "/scripts/lib~1flicker/source").contains(r#"from \"lib/wobble\";"#));
    assert!(outcome.diagnostics.is_empty());
}

#[test]
fn two_files_with_one_id_are_never_silently_one_or_the_other() {
    let other = incoming("b.awakenfx", sample_text("red.awakenfx").replace("Red", "Rouge"));
    let mut project = ProjectBundle::new();
    let both_named = import(&mut project, &[sample("red.awakenfx"), other.clone()], &ImportOptions::default());
    assert_eq!(both_named.unwrap_err().kind(), codes::ID_CLASH);
    let one_named = add(&mut project, &[sample("red.awakenfx").found_in_folder(), other], None);
    assert_eq!(codes_of(&one_named.diagnostics), [codes::PASSED_OVER]);
    assert_eq!(at(&project, "/particleEffects/red/name"), "\"Rouge\"");
}

#[test]
fn a_hook_material_clashes_with_the_plain_one_that_would_hide_it() {
    let gold = [incoming("gold.awakenmat", sample_text("glow.awakenmat").replace("glow", "gold"))];
    assert_eq!(names(&add(&mut demo(), &gold, Some(OnClash::Keep)).value.kept), "materials:gold");
    assert_eq!(names(&add(&mut demo(), &gold, Some(OnClash::Rename)).value.added), "shaders:gold-2");
    let mut project = demo();
    assert_eq!(names(&add(&mut project, &gold, None).value.replaced), "materials:gold");
    assert!(project.get::<Material>("gold").is_err() && project.get::<HookMaterial>("gold").is_ok());
}

#[test]
fn wasm_stays_while_the_source_is_the_same() {
    let dice = |source: &str| {
        let text = format!(r#"{{"awaken":"script","id":"dice","name":"Die","language":"rust","source":{source}}}"#);
        [incoming("dice.awakenscript", text)]
    };
    let mut project = demo();
    _ = add(&mut project, &dice(&at(&demo(), "/scripts/dice/source")), None);
    assert_eq!(at(&project, "/scripts/dice/wasm"), at(&demo(), "/scripts/dice/wasm"));
    assert!(codes_of(&add(&mut project, &dice("\"new\""), None).diagnostics).contains(&codes::LEFT_BEHIND));
    assert_eq!(at(&project, "/scripts/dice/wasm"), "absent");
}

#[test]
fn a_file_follows_the_new_id_of_an_asset_from_a_package() {
    let effect = r#"{"awaken":"particleEffect","id":"fx","effect":{"texture":"checker"}}"#;
    let [package] = repainted_island();
    let files = [package, incoming("fx.awakenfx", effect)];
    for (prefix, id, texture) in [("", "fx", "checker-2"), ("p_", "p_fx", "p_checker")] {
        let (mut project, mut options) = (demo(), ImportOptions::default());
        (options.prefix, options.on_clash) = (prefix.into(), Some(OnClash::Rename));
        _ = import(&mut project, &files, &options).unwrap();
        assert_eq!(at(&project, &format!("/particleEffects/{id}/texture")), format!("{texture:?}"));
    }
}

#[test]
fn a_renamed_script_is_still_the_one_that_its_name_meant() {
    let with_source = |source: &str| {
        let prefab = r#"{"version":4,"entities":[{"id":0,"components":{"Script":{"scripts":[{"name":"Spin"}]}}}]}"#;
        project_of(&format!(
            r#"{{"scripts":{{"s":{{"name":"Spin","source":"{source}"}}}},"prefabs":{{"P":{prefab}}}}}"#
        ))
    };
    let mut project = with_source("ours");
    _ = add(&mut project, &[package_of(&with_source("theirs"), "P")], Some(OnClash::Rename));
    let script_of =
        |prefab: &str| at(&project, &format!("/prefabs/{prefab}/entities/0/components/Script/scripts/0/name"));
    assert_eq!([script_of("P"), script_of("P-2")], [r#""Spin""#, r#""s-2""#]);
}

#[test]
fn a_default_material_for_a_mesh_that_the_project_draws_is_warned_of() {
    let cube = r#"{"version":4,"entities":[{"id":0,"components":{"MeshRenderer":{"mesh":"cube"}}}]}"#;
    let red = project_of(&format!(
        r#"{{"prefabs":{{"P":{cube}}},"materials":{{"red":{{}}}},"meshMaterials":{{"cube":"red"}}}}"#
    ));
    let warnings = |mut project| codes_of(&add(&mut project, &[package_of(&red, "P")], None).diagnostics);
    assert_eq!(warnings(project_of(&format!(r#"{{"scene":{cube}}}"#))), [codes::NEW_DEFAULT_MATERIAL]);
    assert_eq!(warnings(ProjectBundle::new()), []);
}
