//! The node tree, cameras, lights and instances.

use awaken_interop::assets::MeshData;
use awaken_interop::assets::core::components::{Camera, Light, LightKind, MeshRenderer, Transform};
use awaken_interop::assets::core::{Vec3, World};
use awaken_interop::codes::NOT_CONVERTED;

use super::*;

#[test]
fn a_mirror_keeps_its_place_and_its_winding() {
    let matrix = json!({"name": "A", "mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]});
    for node in [matrix, json!({"name": "A", "mesh": 0, "scale": [-1, 1, 1], "translation": [5, 0, 0]})] {
        let mut model = Model::new();
        model.json["nodes"] = json!([node]);
        for project in [model.import(&[]), there_and_back(&model.import(&[])).value.1] {
            let moved = component::<Transform>(&project, "A").matrix().transform_point(Vec3::new(1.0, 2.0, 3.0));
            assert_near(moved.to_array(), &[4.0, 2.0, 3.0]);
            assert_eq!(only::<MeshData>(&project).indices, [0, 1, 2]);
        }
    }
}

#[test]
fn shear_is_warned_of() {
    let mut model = Model::new();
    model.json["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]);
    assert_eq!(component::<Transform>(&model.import(&[NOT_CONVERTED]), "Thing").position.x, 5.0);
}

#[test]
fn the_default_scene_is_taken_and_a_child_in_its_list_is_placed_once() {
    let mut model = Model::new();
    model.json["nodes"] = json!([{"name": "Child", "mesh": 0}, {"name": "Parent", "children": [0]}, {"name": "Away"}]);
    model.json["scenes"] = json!([{"nodes": [2]}, {"nodes": [0, 1]}]);
    model.json["scene"] = 1.into();
    let found = entities(&model.import(&[gltf::codes::REPAIRED, NOT_CONVERTED]));
    let tree: Vec<_> = found.iter().map(|entity| (entity.name().into_owned(), entity.parent())).collect();
    assert_eq!(tree, [("Parent".into(), None), ("Child".into(), found[0].id())]);
}

#[test]
fn instances_are_entities() {
    let mut model = Model::new();
    let places = model.floats("VEC3", &[1.0, 0.0, 0.0, 0.0, 0.0, 3.0]);
    model.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    model.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    let world = World::load(&model.import(&[]).open_scene().unwrap()).unwrap();
    let drawn =
        world.query::<MeshRenderer>().map(|found| world.world_transform(found.unwrap().0).unwrap().translation());
    assert_eq!(drawn.collect::<Vec<_>>(), [Vec3::new(2.0, 0.0, 0.0), Vec3::new(0.0, 0.0, 6.0)]);
}

#[test]
fn cameras_lights_and_extras_come_back() {
    let mut model = Model::new();
    let light = json!({"type": "spot", "color": [1, 0.5, 0], "intensity": 20, "range": 9,
        "spot": {"innerConeAngle": 0, "outerConeAngle": 30_f64.to_radians()}});
    model.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
    model.json["cameras"] = json!([
        {"type": "perspective", "perspective": {"aspectRatio": 1.5, "yfov": 50_f64.to_radians(), "znear": 0.2}},
        {"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 2, "znear": 0, "zfar": 30}},
    ]);
    model.json["nodes"] = json!([
        {"name": "Eye", "camera": 0, "mesh": 0, "extras": {"loot": "gold"}},
        {"name": "Map", "camera": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    model.json["asset"]["copyright"] = "Someone".into();
    let project = model.import(&[]);
    assert_eq!(component::<Camera>(&project, "Eye").fov_deg, 50.0);
    assert_eq!(component::<Camera>(&project, "Map").ortho_height, Some(4.0));
    let light: Light = component(&project, "Map");
    assert_eq!((light.kind, light.outer_deg, light.range), (LightKind::Spot, 30.0, Some(9.0)));

    let (json, back) = there_and_back(&project).value;
    for pointer in ["/cameras", "/extensions", "/nodes/0/extras/loot", "/asset/copyright"] {
        assert_eq!(json.pointer(pointer), model.json.pointer(pointer));
    }
    assert_eq!(entities(&back), entities(&project));
}

#[test]
fn depth_needs_no_stack() {
    const DEPTH: usize = 3000;
    let mut model = Model::new();
    model.json["nodes"] = (1..DEPTH).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]).collect();
    let work = move || entities(&there_and_back(&model.import(&[])).value.1).len();
    assert_eq!(std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap(), DEPTH);
}

#[test]
fn nodes_times_primitives_stay_within_the_limits() {
    let mut model = Model::new();
    model.json["meshes"][0]["primitives"] = vec![model.primitive().clone(); 20].into();
    model.json["nodes"] = vec![json!({"mesh": 0}); 20].into();
    model.json["scenes"] = json!([{"nodes": Vec::from_iter(0..20)}]);
    let mut context = Context::default();
    context.limits.budget_floor = 100 << 10;
    assert!(model.import_with("model", &context).unwrap_err().to_string().contains("420 entities"));
}
