//! Joints by name, and following them through a project.

use std::collections::BTreeMap;

use awaken_assets::animation::JointMap;
use awaken_assets::records::{Skeleton, SkeletonJoint};
use awaken_assets::{Channel, ClipData, JointRef, ProjectBundle, SkinData, encode_project};

use crate::common::{codes, project};

pub(crate) fn skeleton(joints: &[(&str, i32)]) -> Skeleton {
    let joint = |&(name, parent): &(&str, i32)| SkeletonJoint { name: name.into(), parent, ..Default::default() };
    Skeleton { joints: joints.iter().map(joint).collect(), ..Default::default() }
}

/// -1 for no partner.
fn by_name(from: &[(&str, i32)], to: &[(&str, i32)]) -> Vec<i32> {
    let map = JointMap::by_name(&skeleton(from), &skeleton(to));
    map.targets().iter().map(|target| target.map_or(-1, |it| it as i32)).collect()
}

#[test]
fn repeated_names_go_by_the_joints_around_them() {
    let from = [("L", -1), ("Tip", 0), ("R", -1), ("Tip", 2)];
    assert_eq!(by_name(&from, &[("R", -1), ("Tip", 0), ("L", -1), ("Tip", 2)]), [2, 3, 0, 1]);
    assert_eq!(by_name(&from, &[("R", -1), ("Twist", 0), ("Tip", 1), ("L", -1), ("Tip", 3)]), [3, 4, 0, 2]);
    assert_eq!(by_name(&from, &[("R", -1), ("Tip", 0), ("M", -1), ("Tip", 2)]), [-1, -1, 0, 1]);

    let twins = [("Bone", -1), ("A", 0), ("Bone", -1), ("B", 2)];
    assert_eq!(by_name(&twins, &[("Bone", -1), ("B", 0), ("Bone", -1), ("A", 2)]), [2, 3, 0, 1]);
    assert_eq!(by_name(&[("X", -1), ("X", -1)], &[("X", -1), ("X", -1), ("X", -1)]), [-1, -1]);
}

#[test]
fn a_namespace_is_dropped_where_that_leaves_no_doubt() {
    let from = [("mixamorig:Hips", -1), ("Armature|Hand", 0)];
    assert_eq!(by_name(&from, &[("Hand", 1), ("mixamorig1:Hips", -1)]), [1, 0]);
    assert_eq!(by_name(&from, &[("a:Hips", -1), ("b:Hips", -1)]), [-1, -1]);
    assert_eq!(by_name(&from, &[("Hips", -1), ("mixamorig:Hips", -1)]), [1, -1]);
}

#[test]
fn a_skeleton_maps_to_itself_whatever_its_names() {
    let chain: Vec<(&str, i32)> = (0..50_000).map(|index| ("", index / 2 * 2 - 1)).collect();
    assert!(JointMap::by_name(&skeleton(&chain), &skeleton(&chain)).is_identity());
}

pub(crate) fn clip(skeleton: &str, joints: &[u32]) -> ClipData {
    let channel = |&joint: &u32| Channel {
        joint: JointRef::Index(joint),
        times: vec![0.0],
        values: vec![1.0, 2.0, 3.0],
        ..Default::default()
    };
    ClipData { skeleton: skeleton.into(), channels: joints.iter().map(channel).collect(), ..Default::default() }
}

fn rigged() -> ProjectBundle {
    let scene = r#"{"version":4,"entities":[
        {"id":0,"name":"Hero","components":{"Animator":{"skeleton":"hero","graph":"g"}}},
        {"id":1,"name":"Sword","parent":0,"components":{"Joint":{"skeleton":"hero","joint":1,"x":1.0}}},
        {"id":2,"name":"Belt","parent":0,"components":{"Joint":{"skeleton":"hero"}}},
        {"id":3,"name":"Other","components":{"Joint":{"skeleton":"dog","joint":1}}}]}"#;
    let graphs = r#"{"g":{"states":[{"name":"a","clip":"bare"}]}}"#;
    let open = scene.replace("Belt", "Open belt");
    let mut game = project(&format!(
        r#"{{"scene":{open},"scenes":{{"A":{scene}}},"prefabs":{{"P":{scene}}},"animGraphs":{graphs}}}"#
    ));
    game.insert("hero", &skeleton(&[("Hips", -1), ("Hand", 0), ("Tail", 0)])).unwrap();
    game.insert("dog", &skeleton(&[("Hips", -1), ("Paw", 0)])).unwrap();
    for (id, skeleton) in [("wave", "hero"), ("bare", ""), ("unplayed", ""), ("beg", "dog")] {
        game.insert(id, &clip(skeleton, &[1, 0])).unwrap();
    }
    let skin = SkinData { skeleton: "hero".into(), joints: vec![[1, 0, 2, 2]], weights: vec![[0.5, 0.5, 0.0, 0.0]] };
    game.insert("body", &skin).unwrap();
    game
}

fn of_hero(targets: &[Option<usize>]) -> BTreeMap<String, JointMap> {
    [("hero".to_owned(), JointMap::new(targets.to_vec()))].into()
}

#[test]
fn a_map_reaches_every_user_and_no_other() {
    let mut game = rigged();
    let before = encode_project(&game).unwrap();
    game.remap_joints(&of_hero(&[Some(0), Some(1), Some(2)])).unwrap();
    assert!(encode_project(&game).unwrap() == before);

    assert_eq!(game.remap_joints(&of_hero(&[Some(3), Some(2), None])).unwrap(), []);
    for scene in ["/scene", "/scenes/A", "/prefabs/P"] {
        let joint = |index| game.as_json().pointer(&format!("{scene}/entities/{index}/components/Joint")).unwrap();
        assert_eq!(joint(1).to_json().to_string(), r#"{"skeleton":"hero","joint":2,"x":1.0}"#);
        assert_eq!(joint(2).to_json().to_string(), r#"{"skeleton":"hero","joint":3}"#);
        assert_eq!(joint(3).to_json().to_string(), r#"{"skeleton":"dog","joint":1}"#);
    }
    for (id, skeleton, joints) in [("wave", "hero", [2, 3]), ("bare", "", [2, 3]), ("unplayed", "", [1, 0])] {
        assert_eq!(game.get::<ClipData>(id).unwrap(), clip(skeleton, &joints), "{id}");
    }
    assert_eq!(game.get::<ClipData>("beg").unwrap(), clip("dog", &[1, 0]));
    assert_eq!(game.get::<SkinData>("body").unwrap().joints, [[2, 3, 0, 0]]);
}

#[test]
fn a_used_joint_is_not_dropped() {
    let mut game = rigged();
    let uses = game.joint_uses(&["hero"]).unwrap();
    let of_hand = uses.iter().filter(|it| it.joints.contains(&1)).map(|it| it.user.to_string());
    let swords = ["A", "(open scene)", "prefabs:P"].map(|scene| format!("{scene}, entity \"Sword\""));
    let assets = ["clips:wave", "clips:bare", "skins:body"].map(String::from);
    assert_eq!(of_hand.collect::<Vec<_>>(), [swords, assets].concat());
    assert!(uses.iter().all(|it| !it.joints.contains(&2)));

    let before = encode_project(&game).unwrap();
    let error = game.remap_joints(&of_hero(&[Some(1), None, Some(0)])).unwrap_err().to_string();
    assert!(error.contains(r#"A, entity "Sword" uses joint "Hand" of skeletons:hero"#), "{error}");
    assert!(encode_project(&game).unwrap() == before);
}

#[test]
fn a_clip_that_two_skeletons_share_is_not_broken_in_silence() {
    let mut game = rigged();
    let dog = r#"{"version":4,"entities":[{"id":0,"components":{"Animator":{"skeleton":"dog","graph":"g"}}}]}"#;
    game.set_prefab("Dog", awaken_assets::core::Scene::from_json(dog.parse().unwrap()).unwrap()).unwrap();
    let swap = of_hero(&[Some(1), Some(0), Some(2)]);
    assert_eq!(game.remap_joints(&swap).unwrap_err().kind().name(), "wrong-skeleton");

    game.insert("bare", &clip("hero", &[1])).unwrap();
    assert_eq!(codes(&game.remap_joints(&swap).unwrap()), ["wrong-skeleton"]);
}
