//! Morph targets: applied, and given back.

use awaken_interop::assets::core::components::MeshRenderer;
use awaken_interop::assets::{ClipData, MeshData};
use awaken_interop::codes::NOT_CONVERTED;

use super::*;

/// A triangle that faces +Z. `Tall` raises its top by 2, and `Lean` pushes that back and tilts the normals.
fn face() -> Model {
    let mut model = Model::new();
    model.primitive()["attributes"]["NORMAL"] = model.floats("VEC3", [[0.0, 0.0, 1.0]; 3].as_flattened()).into();
    let tall = model.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    let lean = model.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0]);
    let tilt = model.floats("VEC3", [[0.0, 1.0, -1.0]; 3].as_flattened());
    model.primitive()["targets"] = json!([{"POSITION": tall}, {"POSITION": lean, "NORMAL": tilt}]);
    model.json["meshes"][0]["weights"] = json!([0.5, 0]);
    model.json["meshes"][0]["extras"] = json!({"targetNames": ["Tall", "Lean"]});
    model
}

fn animate_weights(model: &mut Model, node: usize, values: &[f32]) -> Value {
    let sampler = json!({"input": model.floats("SCALAR", &[0.0, 3.0]), "output": model.floats("SCALAR", values)});
    json!({"name": "Nod", "samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": "weights"}}]})
}

fn mesh_of(project: &ProjectBundle, name: &str) -> MeshData {
    project.get(&component::<MeshRenderer>(project, name).mesh).unwrap()
}

#[test]
fn the_default_weights_give_the_shape() {
    let mesh: MeshData = only(&Model::fixture("default-morph-weight").import(&[NOT_CONVERTED]));
    assert_eq!(mesh.positions[2], [0.0, 3.0, 0.0]);
}

#[test]
fn a_nodes_weights_beat_its_meshs() {
    let mut model = face();
    model.push("nodes", json!({"name": "Leaning", "mesh": 0, "weights": [0, 1]}));
    model.push("nodes", json!({"name": "Twin", "mesh": 0}));
    let project = model.import(&[NOT_CONVERTED]);
    assert_eq!(ids(&project, Table::Meshes).len(), 2);
    assert_near(mesh_of(&project, "Twin").positions[2], &[0.0, 2.0, 0.0]);
    assert_near(mesh_of(&project, "Leaning").positions[2], &[0.0, 1.0, -1.0]);
    assert_near(mesh_of(&project, "Leaning").normals.unwrap()[0], &[0.0, 1.0, 0.0]);
}

#[test]
fn an_export_has_the_base_shape_the_targets_and_their_names() {
    let mut model = face();
    model.json["meshes"][0]["weights"] = json!([0.5, 1]);
    let project = model.import(&[NOT_CONVERTED]);
    let file = Model::exported(&project);
    let mesh = &file.json["meshes"][0];
    assert_eq!((&mesh["weights"], &mesh["extras"]["targetNames"]), (&json!([0.5, 1.0]), &json!(["Tall", "Lean"])));
    let primitive = &mesh["primitives"][0];
    assert_near(file.numbers(&primitive["attributes"]["POSITION"]), &TRIANGLE.map(f64::from));
    assert_near(file.numbers(&primitive["attributes"]["NORMAL"]), [[0.0, 0.0, 1.0]; 3].as_flattened());
    for pointer in ["/0/POSITION", "/1/POSITION", "/1/NORMAL"] {
        let before = model.json["meshes"][0]["primitives"][0]["targets"].pointer(pointer).unwrap();
        assert_eq!(file.numbers(primitive["targets"].pointer(pointer).unwrap()), model.numbers(before));
    }
    assert_eq!(only::<MeshData>(&file.import(&[NOT_CONVERTED])), only(&project));
}

#[test]
fn a_stored_project_gives_its_targets_back_and_keeps_their_normals_flat() {
    let file = Model::exported(&stored("morph.awaken"));
    let primitive = &file.json["meshes"][0]["primitives"][0];
    assert_near(file.numbers(&primitive["attributes"]["POSITION"]), &TRIANGLE.map(f64::from));
    assert_eq!(file.numbers(&primitive["targets"][0]["POSITION"])[7], 2.0);
    assert_eq!(primitive["attributes"].get("NORMAL"), None);
    assert!(only::<MeshData>(&file.import(&[NOT_CONVERTED])).normals.is_some());
}

#[test]
fn a_change_to_the_mesh_wins_over_its_targets() {
    let mut project = face().import(&[NOT_CONVERTED]);
    project.update("model", |mesh: &mut MeshData| mesh.uvs = Some(vec![[0.5; 2]; 3])).unwrap();
    assert!(Model::exported(&project).primitive().get("targets").is_some());

    project.update("model", |mesh: &mut MeshData| mesh.positions[1][0] = 5.0).unwrap();
    let outcome = there_and_back(&project);
    assert!(outcome.diagnostics[0].message.contains("morph targets"));
    assert_eq!(outcome.value.0["meshes"][0]["primitives"][0].get("targets"), None);
    assert_eq!(only::<MeshData>(&outcome.value.1), only(&project));
}

#[test]
fn an_animation_of_weights_comes_back() {
    let mut model = face();
    model.json["animations"] = json!([animate_weights(&mut model, 0, &[0.0, 0.25, 1.0, 0.75])]);
    let project = model.import(&[NOT_CONVERTED]);
    for project in [there_and_back(&project).value.1, project] {
        let file = Model::exported(&project);
        let animation = &file.json["animations"][0];
        assert_eq!(
            (&animation["name"], &animation["channels"]),
            (&json!("Nod"), &model.json["animations"][0]["channels"])
        );
        assert_eq!(file.numbers(&animation["samplers"][0]["input"]), [0.0, 3.0]);
        assert_eq!(file.numbers(&animation["samplers"][0]["output"]), [0.0, 0.25, 1.0, 0.75]);
    }

    model.json["animations"] = json!([animate_weights(&mut model, 0, &[0.0, 0.25, 1.0])]);
    let project = model.import(&[gltf::codes::REPAIRED, NOT_CONVERTED]);
    assert_eq!(Model::exported(&project).json.get("animations"), None);
}

#[test]
fn weights_and_joints_that_moved_together_still_do() {
    let mut model = rigs::figure();
    model.json["meshes"][1]["primitives"][0]["targets"] = json!([{"POSITION": 0}]);
    let weights = animate_weights(&mut model, 1, &[0.0, 1.0]);
    let animation = &mut model.json["animations"][0];
    animation["samplers"] = json!([animation["samplers"][0], weights["samplers"][0]]);
    animation["channels"] = json!([animation["channels"][0], {"sampler": 1, "target": {"node": 1, "path": "weights"}}]);
    let mut project = model.import(&[NOT_CONVERTED]);
    assert_eq!(only::<ClipData>(&project).duration, 3.0);

    let scene = project.open_scene().unwrap();
    let mut world = awaken_interop::assets::core::World::load(&scene).unwrap();
    world.instantiate(&scene, None).unwrap();
    project.set_scene("model", world.save()).unwrap();
    let (json, back) = there_and_back(&project).value;
    let morphed = |animation: &Value| animation["channels"][1]["target"]["node"].clone();
    assert_eq!(Vec::from_iter(json["animations"].as_array().unwrap().iter().map(morphed)), [1, 4]);
    assert_eq!(ids(&back, Table::Meshes), ids(&project, Table::Meshes));
}

#[test]
fn targets_that_do_not_fit_are_refused_and_those_of_colours_are_named() {
    let mut model = face();
    model.primitive()["targets"][0]["COLOR_0"] = 0.into();
    assert!(model.import_as("model").unwrap().diagnostics[0].message.contains("COLOR_0"));
    model.primitive()["targets"][0]["POSITION"] = model.floats("VEC3", &[0.0; 6]).into();
    assert_eq!(model.refusal().diagnostic().pointer, "/meshes/0/primitives/0");
}
