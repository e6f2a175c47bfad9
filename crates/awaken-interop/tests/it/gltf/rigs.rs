//! Skins, animations, and what follows a joint.

use awaken_interop::assets::core::Matrix;
use awaken_interop::assets::core::components::{Animator, Joint, MeshRenderer, Transform};
use awaken_interop::assets::records::Skeleton;
use awaken_interop::assets::{ChannelPath, ClipData, Interpolation, JointRef, SkinData};
use awaken_interop::codes::NOT_CONVERTED;

use super::*;

/// A body whose skin lists the head before the hips, with a hat on the head and one animation.
pub(super) fn figure() -> Model {
    let mut model = Model::new();
    let joints = model.accessor::<u8>("VEC4", 5121, &[0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0]);
    let weights = model.floats("VEC4", &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 3.0, 0.0, 0.0]);
    model.push(
        "meshes",
        json!({"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights}}]}),
    );
    model.json["nodes"] = json!([
        {"name": "Figure", "children": [1, 2]},
        {"name": "Body", "mesh": 1, "skin": 0},
        {"name": "Hips", "children": [3], "translation": [0, 1, 0]},
        {"name": "Head", "children": [4], "translation": [0, 0.5, 0]},
        {"name": "Hat", "mesh": 0, "translation": [0, 0.25, 0]},
    ]);
    let binds = model.floats("MAT4", &[lowered(1.5), lowered(1.0)].concat());
    model.json["skins"] = json!([{"joints": [3, 2], "inverseBindMatrices": binds}]);
    animate(&mut model, 3, &[0.0, 0.5]);
    model
}

fn lowered(by: f32) -> [f32; 16] {
    let mut matrix = Matrix::IDENTITY.0.map(|part| part as f32);
    matrix[13] = -by;
    matrix
}

fn animate(model: &mut Model, node: usize, times: &[f32]) {
    let input = model.floats("SCALAR", times);
    let output = model.floats("VEC3", &(0..times.len() * 9).map(|number| number as f32).collect::<Vec<_>>());
    model.json["animations"] = json!([{
        "name": "Nod",
        "samplers": [{"input": input, "output": output, "interpolation": "CUBICSPLINE"}],
        "channels": [{"sampler": 0, "target": {"node": node, "path": "translation"}}],
    }]);
}

fn joints_of(project: &ProjectBundle) -> Vec<String> {
    only::<Skeleton>(project).joints.iter().map(|joint| format!("{} {}", joint.name, joint.parent)).collect()
}

fn parent_name(json: &Value, name: &str) -> Value {
    let nodes = json["nodes"].as_array().unwrap();
    let index = Value::from(nodes.iter().position(|node| node["name"] == name).unwrap());
    nodes.iter().find(|node| node["children"].as_array().is_some_and(|all| all.contains(&index))).unwrap()["name"]
        .clone()
}

#[test]
fn a_skin_becomes_a_skeleton_and_the_hat_follows_the_head() {
    let project = figure().import(&[]);
    assert_eq!(joints_of(&project), ["Hips -1", "Head 0"]);
    assert_eq!(only::<Skeleton>(&project).joints[1].inverse_bind[13], -1.5);
    assert_eq!(component::<Animator>(&project, "Figure").skeleton, "model");
    assert_eq!(component::<Joint>(&project, "Hat").joint, 1);
    assert_eq!(component::<Transform>(&project, "Hat").position.y, 0.25);
    let skin: SkinData = project.get(&component::<MeshRenderer>(&project, "Body").skin).unwrap();
    assert_eq!((skin.joints[2], skin.weights[2]), ([1, 0, 0, 0], [0.25, 0.75, 0.0, 0.0]));
    let clip: ClipData = project.get("model/Nod").unwrap();
    let channel = &clip.channels[0];
    assert_eq!((&channel.joint, &channel.path), (&JointRef::Index(1), &ChannelPath::Position));
    assert_eq!((&channel.interpolation, clip.duration, channel.values[17]), (&Interpolation::Cubic, 0.5, 17.0));

    let (json, back) = there_and_back(&project).value;
    assert_eq!(parent_name(&json, "Hat"), "Head");
    assert_eq!(back.as_json(), project.as_json());
}

#[test]
fn an_animated_node_is_a_joint_and_one_node_again() {
    let mut model = Model::new();
    model.json["nodes"] =
        json!([{"name": "Door", "mesh": 0, "translation": [3, 0, 0], "children": [1]}, {"name": "Knob"}]);
    animate(&mut model, 0, &[0.0, 1.0]);
    let project = model.import(&[]);
    assert_eq!(joints_of(&project), ["Door -1"]);
    assert_eq!(component::<Transform>(&project, "Door"), Transform::default());
    assert_eq!(component::<Joint>(&project, "Knob"), component(&project, "Door"));

    let (json, back) = there_and_back(&project).value;
    let door = &json["nodes"][json["animations"][0]["channels"][0]["target"]["node"].as_u64().unwrap() as usize];
    assert_eq!((&door["mesh"], &door["translation"], &json["skins"]), (&json!(0), &json!([3, 0, 0]), &Value::Null));
    assert_eq!(parent_name(&json, "Knob"), "Door");
    assert_eq!(entities(&back), entities(&project));
}

#[test]
fn a_joint_that_two_skins_bind_differently_is_doubled() {
    let mut model = figure();
    let binds = model.floats("MAT4", &[lowered(7.0), lowered(1.0)].concat());
    model.push("skins", json!({"joints": [3, 2], "inverseBindMatrices": binds}));
    model.push("nodes", json!({"name": "Coat", "mesh": 1, "skin": 1}));
    model.json["nodes"][0]["children"] = json!([1, 2, 5]);
    let project = model.import(&[]);
    assert_eq!(joints_of(&project), ["Hips -1", "Head 0", "Head bind 2 1"]);
    let coat: SkinData = project.get(&component::<MeshRenderer>(&project, "Coat").skin).unwrap();
    assert_eq!((coat.joints[2], only::<Skeleton>(&project).joints[2].inverse_bind[13]), ([2, 0, 0, 0], -7.0));
}

#[test]
fn joints_outside_the_scene_still_move_their_mesh() {
    let mut model = figure();
    model.json["nodes"][0]["children"] = json!([1]);
    model.json["scenes"] = json!([{"nodes": [0]}]);
    assert_eq!(joints_of(&model.import(&[])), ["Hips -1", "Head 0"]);
}

#[test]
fn of_eight_weights_the_four_heaviest_stay() {
    let mut model = figure();
    let joints = model.accessor("VEC4", 5121, &[1_u8; 12]);
    let weights = model.floats("VEC4", &[2.0; 12]);
    let attributes = &mut model.json["meshes"][1]["primitives"][0]["attributes"];
    attributes["JOINTS_1"] = joints.into();
    attributes["WEIGHTS_1"] = weights.into();
    let skin: SkinData = only(&model.import(&[NOT_CONVERTED]));
    assert_eq!((skin.joints[0], skin.weights[0]), ([0; 4], [0.25; 4]));
}

#[test]
fn keys_out_of_order_are_repaired() {
    let mut model = figure();
    animate(&mut model, 3, &[-1.0, 1.0, 1.0]);
    let clip: ClipData = only(&model.import(&[gltf::codes::REPAIRED]));
    assert_eq!(clip.channels[0].times, [0.0, 1.0, f64::from(1_f32.next_up())]);
}

#[test]
fn two_copies_of_a_figure_share_one_skeleton_and_one_clip() {
    let mut project = figure().import(&[]);
    let scene = project.open_scene().unwrap();
    let mut world = awaken_interop::assets::core::World::load(&scene).unwrap();
    world.instantiate(&scene, None).unwrap();
    project.set_scene("model", world.save()).unwrap();
    let (json, back) = there_and_back(&project).value;
    assert_ne!(json["skins"][0]["joints"], json["skins"][1]["joints"]);
    assert_ne!(json["animations"][0]["channels"], json["animations"][1]["channels"]);
    assert_eq!(back.as_json(), project.as_json());
}

#[test]
fn what_hangs_from_a_hidden_joint_is_hidden() {
    let mut model = Model::new();
    let hidden = json!({"KHR_node_visibility": {"visible": false}});
    model.json["nodes"] = json!([{"name": "Door", "extensions": hidden, "children": [1]}, {"name": "Knob", "mesh": 0}]);
    animate(&mut model, 0, &[0.0, 1.0]);
    assert!(!entity(&model.import(&[]), "Knob").is_active());
}
