//! Projects as glTF, and back.

use awaken_interop::assets::core::components::{Animator, Camera, Joint, MeshRenderer, Script, Transform};
use awaken_interop::assets::core::{Json, Scene, codes};
use awaken_interop::assets::records::{Material, Skeleton};
use awaken_interop::assets::{ClipData, MeshData, SkinData};
use awaken_interop::codes::NOT_CONVERTED;

use super::*;

fn demo() -> ProjectBundle {
    ProjectBundle::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/demo.awaken")).unwrap()
}

pub(super) fn project_of(entities: Value) -> ProjectBundle {
    ProjectBundle::with_scene(
        "Main",
        Scene::from_json(Json::from(json!({"version": 4, "entities": entities}))).unwrap(),
    )
}

#[test]
fn the_demo_comes_back_with_every_component() {
    let project = demo();
    let outcome = there_and_back(&project);
    assert!(codes_of(&outcome).iter().all(|&code| code == NOT_CONVERTED), "{:#?}", outcome.diagnostics);
    assert!(
        outcome.diagnostics.iter().any(|found| found.message.contains("scripts") && found.message.contains("pickup"))
    );
    let back = outcome.value.1;
    assert_eq!(entities(&back).len(), entities(&project).len());
    for (old, new) in entities(&project).iter().zip(entities(&back)) {
        let facts = |e: &SceneEntity| (e.name().into_owned(), e.parent(), e.is_active(), e.is_static());
        assert_eq!(facts(old), facts(&new));
        assert_eq!(old.get::<Transform>().unwrap().unwrap_or_default(), new.get().unwrap().unwrap());
        assert_eq!((old.get::<Camera>(), old.get::<Script>()), (new.get(), new.get()));
        assert_eq!((old.get::<Animator>(), old.get::<Joint>()), (new.get(), new.get()));
        assert_eq!(old.component("Checkpoint"), new.component("Checkpoint"));
        let mesh = |e: &SceneEntity| e.get::<MeshRenderer>().unwrap().map(|renderer| (renderer.mesh, renderer.skin));
        assert_eq!(mesh(old), mesh(&new));
    }
    assert_eq!(back.get::<Material>("gold"), project.get("gold"));
    assert_eq!(back.get::<MeshData>("coin").unwrap().indices, project.get::<MeshData>("coin").unwrap().indices);
    assert_eq!(back.get::<Skeleton>("guide-bones").unwrap().joints.len(), only::<Skeleton>(&project).joints.len());
    assert_eq!(ids(&back, Table::Clips), ids(&project, Table::Clips));
}

#[test]
fn references_follow_their_entities_and_an_edit_to_a_node_wins() {
    let project = project_of(json!([
        {"id": 70, "name": "Eye", "parent": 9, "components": {"Camera": {"follow": 9}, "Transform": {"wobble": 1}}},
        {"id": 9, "name": "Hero", "parent": null, "active": false, "tag": "x", "components": {}},
    ]));
    let mut json = there_and_back(&project).value.0;
    assert_eq!(json["nodes"][1]["extensions"], json!({"KHR_node_visibility": {"visible": false}}));
    json["nodes"][0]["translation"] = json!([117.63331139400017, 0, 0]);
    let back = Model { json, ..Model::new() }.import(&[]);
    assert_eq!(component::<Camera>(&back, "Eye").follow, entity(&back, "Hero").id());
    assert_eq!(component::<Transform>(&back, "Eye").position.x, 117.63331139400017);
    assert!(entity(&back, "Eye").as_json().pointer("/components/Transform/wobble").is_some());
    assert!(entity(&back, "Hero").as_json().get("tag").is_some());
}

#[test]
fn built_in_meshes_are_written_and_come_back_as_themselves() {
    for mesh in ["cube", "sphere", "capsule", "cylinder", "cone", "plane", "quad"] {
        let project = project_of(json!([{"id": 0, "name": "A", "components": {"MeshRenderer": {"mesh": mesh}}}]));
        let (json, back) = there_and_back(&project).value;
        assert!(json["accessors"][0]["max"].as_array().unwrap().contains(&0.5.into()), "{mesh}");
        assert_eq!((component::<MeshRenderer>(&back, "A").mesh, ids(&back, Table::Meshes)), (mesh.into(), vec![]));
    }
}

#[test]
fn a_broken_scene_is_written_with_warnings() {
    let project = project_of(json!([
        {"id": 0, "name": "A", "parent": 0, "components": {"MeshRenderer": {"mesh": "gone"}}},
        {"id": 1, "name": "B", "components": {"Camera": {"near": 0, "far": 0}}},
    ]));
    let outcome = there_and_back(&project);
    assert_eq!(codes_of(&outcome), [codes::PARENT_CYCLE, codes::NOT_FOUND]);
    let (json, back) = outcome.value;
    let number = |key: &str| json["cameras"][0]["perspective"][key].as_f64().unwrap();
    assert!(0.0 < number("znear") && number("znear") < number("zfar"));
    assert_eq!(component::<MeshRenderer>(&back, "A").mesh, "gone");
}

#[test]
fn weights_and_keys_are_made_to_obey_gltf() {
    let mut project = rigs::figure().import(&[]);
    let uneven = |skin: &mut SkinData| {
        skin.joints[0] = [1, 1, 0, 9];
        skin.weights[0] = [1.0, 2.0, 1.0, -1.0];
    };
    project.update("model/Body", uneven).unwrap();
    project.update("model/Nod", |clip: &mut ClipData| clip.channels.push(clip.channels[0].clone())).unwrap();
    let outcome = there_and_back(&project);
    assert_eq!(codes_of(&outcome), [NOT_CONVERTED]);
    let skin: SkinData = only(&outcome.value.1);
    assert_eq!((skin.joints[0], skin.weights[0]), ([1, 0, 0, 0], [0.75, 0.0, 0.25, 0.0]));
    assert_eq!(only::<ClipData>(&outcome.value.1).channels.len(), 1);

    project.update("model/Body", |skin: &mut SkinData| skin.joints[0][0] = 2).unwrap();
    assert_eq!(there_and_back(&project).value.0["nodes"][1].get("skin"), None);
}

#[test]
fn a_scene_or_prefab_is_chosen_by_name() {
    let export = |scene: &str| {
        let mut options = ExportOptions::default();
        options.scene = Some(scene.into());
        gltf::from_project(&demo(), &options, &Context::default())
    };
    assert!(gltf::sniff(&export("Coin").unwrap().value.main));
    assert!(export("Level2").unwrap_err().to_string().contains("Level 2"));
    let empty = gltf::from_project(&ProjectBundle::new(), &ExportOptions::default(), &Context::default());
    assert_eq!(empty.unwrap_err().kind(), codes::NOT_FOUND);
}

#[test]
fn the_preserved_data_of_another_format_is_reported_as_left_out() {
    let mut project = project_of(json!([]));
    project.set_setting("plugins", r#"{"rig":{},"gltf":{"copyright":"ours"}}"#.parse().unwrap());
    let [warning] = &there_and_back(&project).diagnostics[..] else { panic!() };
    assert!(warning.message.ends_with(r#"in plugins of "rig""#), "{warning}");
}
