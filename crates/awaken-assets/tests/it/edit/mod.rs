//! Renaming, pruning and removing.

mod dedupe;
mod delete;
mod place;
mod replace;
mod select;
mod set;

use awaken_assets::core::Context;
use awaken_assets::edit::{PruneOptions, RemoveOptions, Removed, Renamed, codes};
use awaken_assets::ship::ShipFormat;
use awaken_assets::{AssetId, ProjectBundle, Result, Table};
use awaken_assets::{decode_project, encode_project};

use crate::common::{codes as codes_of, container, demo, project, testdata};
use crate::graph::{graph, texts, with_door};
use crate::ship::ship;

fn rename(project: &mut ProjectBundle, asset: &str, new: &str) -> Result<Renamed> {
    project.rename(&project.find(asset)?, new, &Context::default())
}

fn prune(project: &mut ProjectBundle, keep: &[&str]) -> Result<Vec<String>> {
    let mut options = PruneOptions::default();
    options.keep = keep.iter().map(|&pattern| pattern.into()).collect();
    Ok(texts(project.prune(&options, &Context::default())?.value))
}

fn remove(project: &mut ProjectBundle, names: &[&str], force: bool) -> Result<Removed> {
    let assets: Vec<AssetId> = names.iter().map(|name| project.find(name).unwrap()).collect();
    let mut options = RemoveOptions::default();
    options.force = force;
    project.remove_assets(&assets, &options, &Context::default())
}

#[test]
fn renaming_any_asset_leaves_nothing_missing_and_can_be_undone() {
    for original in [demo(), ProjectBundle::open(testdata("projects/unfamiliar-v15.awaken")).unwrap()] {
        let bytes = encode_project(&original).unwrap();
        for asset in original.assets().filter(|asset| asset.table != Table::MeshMaterials) {
            let mut project = original.clone();
            let new = AssetId::new(asset.table, "a/new~id");
            project.rename(&asset, &new.id, &Context::default()).unwrap();
            assert!(project.contains(&new) && !project.contains(&asset), "{asset}");
            assert_eq!(texts(graph(&project).missing()), [""; 0], "{asset}");
            project.rename(&new, &asset.id, &Context::default()).unwrap();
            assert!(encode_project(&project).unwrap() == bytes, "{asset}");
        }
    }
}

#[test]
fn a_rename_carries_the_open_scene_the_default_material_and_the_own_id() {
    let mut project = demo();
    rename(&mut project, "Level 1", "Beach").unwrap();
    rename(&mut project, "island", "isle").unwrap();
    rename(&mut project, "embers", "ash").unwrap();
    let at = |pointer| project.as_json().pointer(pointer).unwrap().as_str().unwrap();
    assert_eq!(
        ["/entry", "/sceneRef", "/meshMaterials/isle", "/particleEffects/ash/id"].map(at),
        ["Beach", "Beach", "turf", "ash"]
    );
}

#[test]
fn mentions_are_listed_and_left() {
    let mut project = demo();
    let renamed = rename(&mut project, "jump", "hop").unwrap();
    assert_eq!(texts(&renamed.mentions), ["scripts:controller, line 9 mentions sounds:jump"]);
    assert_eq!(codes_of(&renamed.warnings().collect::<Vec<_>>()), ["stale-mention"]);
    assert_eq!(project.as_json().get("scripts"), demo().as_json().get("scripts"));
}

#[test]
fn a_script_that_is_used_by_name_stays_so() {
    let scripts = r#""scripts":{"a":{"name":"Opener","source":""},"b":{"source":""}}"#;
    let mut project = with_door(r#""Script":{"scripts":[{"name":"Opener"}]}"#, scripts);
    assert!(rename(&mut project, "a", "c").unwrap().rewritten.is_empty());
    assert_eq!(graph(&project).missing().count(), 0);
    assert_eq!(rename(&mut project, "b", "Opener").unwrap_err().kind(), codes::BAD_NEW_ID);
}

#[test]
fn an_id_that_would_lead_elsewhere_is_refused() {
    let mut project = demo();
    for (asset, new) in [
        ("coin", "spire"),
        ("coin", "capsule"),
        ("coin", ""),
        ("guide-moves", "builtin:moves"),
        ("gold", "flutter"),
        ("flutter", "gold"),
        ("meshMaterials:island", "coin"),
    ] {
        assert_eq!(rename(&mut project, asset, new).unwrap_err().kind(), codes::BAD_NEW_ID, "{asset} to {new}");
    }
    assert_eq!(project.as_json(), demo().as_json());
}

#[test]
fn pruning_changes_no_byte_of_the_ship_file() {
    let shipped = |project: &ProjectBundle| ship(project, |_| {}).unwrap().value.file.encode(ShipFormat::Json).unwrap();
    let mut project = demo();
    let removed = prune(&mut project, &[]).unwrap();
    assert_eq!(removed, ["meshes:pebble", "textures:sketch", "materials:chalk", "clips:crouch", "sounds:gong"]);
    let mut saved = decode_project(encode_project(&project).unwrap()).unwrap();
    assert!(shipped(&saved) == shipped(&demo()));
    assert!(!saved.contains(&AssetId::new(Table::MeshMaterials, "pebble")));
    assert_eq!(prune(&mut saved, &[]).unwrap(), [""; 0]);
}

#[test]
fn pruning_keeps_what_only_an_unsaved_scene_or_an_unused_graph_needs() {
    let mut project = demo();
    project.set_open_scene(with_door(r#""MeshRenderer":{"mesh":"pebble"}"#, "").scene("Main").unwrap());
    let idle = r#"{"states":[{"name":"low","clip":"crouch"}]}"#.parse().unwrap();
    project.set_record(&AssetId::new(Table::AnimGraphs, "idle"), idle).unwrap();
    assert_eq!(prune(&mut project, &[]).unwrap(), ["sounds:gong"]);
}

#[test]
fn pruning_keeps_by_pattern_and_refuses_a_slip_in_one() {
    let mut project = demo();
    let error = prune(&mut project, &["pebbel"]).unwrap_err();
    assert!(error.to_string().contains(r#"did you mean "pebble""#), "{error}");
    assert_eq!(prune(&mut project, &["meshes:peb*", "gong"]).unwrap(), ["clips:crouch"]);
}

#[test]
fn a_package_is_not_pruned() {
    let mut package = project(r#"{"package":true,"materials":{"oak":{}}}"#);
    assert_eq!(prune(&mut package, &[]).unwrap_err().kind().name(), "wrong-kind");
}

#[test]
fn a_rename_does_not_let_an_unconverted_record_be_saved() {
    let json = r#"{"skeletons":{"rig":{"joints":[]}},"clips":{"wave":{"skeleton":"rig","tracks":[]}}}"#;
    let mut project = decode_project(container(13, json, &[])).unwrap();
    assert_eq!(rename(&mut project, "rig", "bones").unwrap_err().kind().name(), "upgrade-blocked");
    assert!(encode_project(&project).is_err());
}

#[test]
fn what_is_referred_to_or_mentioned_is_removed_only_by_force() {
    let mut project = demo();
    for name in ["spire", "jump", "Level 1"] {
        assert_eq!(remove(&mut project, &[name, "gong"], false).unwrap_err().kind(), codes::STILL_USED, "{name}");
    }
    assert_eq!(project.as_json(), demo().as_json());
    let removed = remove(&mut project, &["spire"], true).unwrap();
    assert_eq!(texts(&removed.unresolved), texts(graph(&project).missing()));
    assert_eq!(codes_of(&removed.warnings().collect::<Vec<_>>()), ["still-used"]);
}

#[test]
fn assets_that_only_need_each_other_go_together() {
    let removed = remove(&mut demo(), &["sketch", "chalk", "pebble"], false).unwrap();
    assert_eq!(texts(removed.assets), ["meshes:pebble", "textures:sketch", "materials:chalk"]);
}

#[test]
fn the_open_copy_of_a_removed_scene_still_needs_its_assets() {
    let mut project = project(
        r#"{"sceneRef":"A","scenes":{"A":{"version":4,"entities":[{"id":0,"components":{"UINode":{"clip":"pop"}}}]}},
            "uiClips":{"pop":{}}}"#,
    );
    assert_eq!(remove(&mut project, &["A", "pop"], false).unwrap_err().kind(), codes::STILL_USED);
    remove(&mut project, &["A"], false).unwrap();
    assert_eq!(project.open_scene().unwrap().entity_count(), 1);
}

#[test]
fn renaming_many_takes_an_id_only_after_it_is_given_up() {
    let chain = project(r#"{"materials":{"a":{},"b":{}},"meshMaterials":{"cube":"a","cone":"b"}}"#);
    let renamed = |pairs: [(&str, &str); 2]| {
        let (mut project, new_ids) =
            (chain.clone(), pairs.map(|(old, new)| (AssetId::new(Table::Materials, old), new.into())));
        project.rename_all(&new_ids, &Context::default()).ok().map(|_| project.as_json().to_string())
    };
    let moved_up = r#"{"materials":{"b":{},"c":{}},"meshMaterials":{"cube":"b","cone":"c"}}"#;
    assert_eq!(renamed([("b", "c"), ("a", "b")]).unwrap(), moved_up);
    for refused in [[("a", "b"), ("b", "c")], [("a", "c"), ("b", "c")], [("a", "c"), ("a", "d")]] {
        assert_eq!(renamed(refused), None, "{refused:?}");
    }
}
