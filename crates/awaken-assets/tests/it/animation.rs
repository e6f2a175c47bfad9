//! Sampling, posing and skinning, against values worked out by hand.

use std::f64::consts::PI;

use awaken_assets::animation::{Pose, Sample};
use awaken_assets::core::{Color, Matrix, Quat, Vec3};
use awaken_assets::effect::{Curve, CurveKey, Gradient};
use awaken_assets::records::{AnimGraph, AnimState, Material, Skeleton, SkeletonJoint};
use awaken_assets::{Channel, ChannelPath, ClipData, Interpolation, JointRef, MeshData, SkinData};
use proptest::prelude::*;

use crate::common::{demo, project};

fn channel(path: ChannelPath, interpolation: Interpolation, times: &[f64], values: &[f64]) -> Channel {
    Channel { path, interpolation, times: times.into(), values: values.into(), ..Default::default() }
}

/// A position channel that moves along X.
fn slide(interpolation: Interpolation, times: &[f64], xs: &[f64]) -> Channel {
    let values: Vec<f64> = xs.iter().flat_map(|&x| [x, 0.0, 0.0]).collect();
    channel(ChannelPath::Position, interpolation, times, &values)
}

fn x_at(channel: &Channel, time: f64) -> f64 {
    let Some(Sample::Position(position)) = channel.sample(time) else { panic!("no position at {time}") };
    position.x
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f64; 3]) {
    assert!(found.distance(expected.into()) < 1e-6, "{found:?}, not {expected:?}");
}

fn turned_x(channel: &Channel, time: f64) -> Vec3 {
    let Some(Sample::Rotation(rotation)) = channel.sample(time) else { panic!("no rotation at {time}") };
    assert!((rotation.to_array().iter().map(|part| part * part).sum::<f64>() - 1.0).abs() < 1e-12);
    rotation * Vec3::X
}

/// A shoulder 1 up, and after it in the tree but before it in the list a hand 2 along.
fn arm() -> Skeleton {
    let joint =
        |name: &str, parent, position| SkeletonJoint { name: name.into(), parent, position, ..Default::default() };
    Skeleton { joints: vec![joint("hand", 1, Vec3::X * 2.0), joint("shoulder", -1, Vec3::Y)], ..Default::default() }
}

fn raise(joint: JointRef) -> ClipData {
    let values = [Quat::IDENTITY, Quat::from_axis_angle(Vec3::Z, PI / 2.0)].map(Quat::to_array);
    let turn = channel(ChannelPath::Rotation, Interpolation::Linear, &[0.0, 1.0], values.as_flattened());
    ClipData { channels: vec![Channel { joint, ..turn }], ..Default::default() }
}

#[test]
fn step_and_linear_keys_hold_outside_and_jump_at_a_repeated_time() {
    let times = [f64::NEG_INFINITY, 0.0, 1.0, 1.5, 3.0, 3.5, 4.0, f64::INFINITY, f64::NAN];
    let sampled = |kind: Interpolation| {
        times.map(|time| x_at(&slide(kind.clone(), &[1.0, 3.0, 3.0, 4.0], &[10.0, 30.0, 50.0, 70.0]), time))
    };
    assert_eq!(sampled(Interpolation::Step), [10.0, 10.0, 10.0, 10.0, 50.0, 50.0, 70.0, 70.0, 10.0]);
    assert_eq!(sampled(Interpolation::Linear), [10.0, 10.0, 10.0, 15.0, 50.0, 60.0, 70.0, 70.0, 10.0]);
}

#[test]
fn cubic_keys_reproduce_a_cubic() {
    // x = t³ has the slopes 3 and 27 at 1 and 3. The outer tangents must not count.
    let cube = slide(Interpolation::Cubic, &[1.0, 3.0], &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]);
    assert_eq!([0.0, 1.0, 1.5, 2.0, 3.0, 9.0].map(|time| x_at(&cube, time)), [1.0, 1.0, 3.375, 8.0, 27.0, 27.0]);
    assert_eq!(x_at(&slide(Interpolation::Cubic, &[1.0], &[7.0, 8.0, 9.0]), 5.0), 8.0);
}

#[test]
fn rotations_take_the_short_way_at_an_even_speed_and_have_length_one() {
    let far_side = Quat::from_axis_angle(Vec3::Z, 2.0 * PI / 3.0).to_array().map(|part| -2.0 * part);
    let keys = [Quat::IDENTITY.to_array(), far_side];
    let linear = channel(ChannelPath::Rotation, Interpolation::Linear, &[0.0, 4.0], keys.as_flattened());
    assert_near(turned_x(&linear, 1.0), [0.75_f64.sqrt(), 0.5, 0.0]);

    let keys = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4], [0.0; 4], [0.0, 0.0, 1.0, 0.0], [0.0; 4]];
    let cubic = channel(ChannelPath::Rotation, Interpolation::Cubic, &[0.0, 1.0], keys.as_flattened());
    assert_near(turned_x(&cubic, 0.5), [0.0, 1.0, 0.0]);
}

#[test]
fn a_malformed_channel_has_no_value() {
    let unknown = Channel { path: ChannelPath::Other("weights".into()), ..slide(Interpolation::Step, &[0.0], &[1.0]) };
    let lacking = [slide(Interpolation::Linear, &[], &[]), slide(Interpolation::Cubic, &[0.0, 1.0], &[1.0, 2.0])];
    for channel in lacking.into_iter().chain([unknown, slide(Interpolation::Linear, &[0.0], &[f64::NAN])]) {
        assert_eq!(channel.sample(0.5), None, "{channel:?}");
    }
}

proptest! {
    #[test]
    fn any_keys_give_a_finite_value_or_none(
        keys in prop::collection::vec((prop::num::f64::ANY, prop::array::uniform12(prop::num::f64::ANY)), 0..6),
        kind in prop::sample::select(vec![Interpolation::Step, Interpolation::Linear, Interpolation::Cubic]),
        path in prop::sample::select(vec![ChannelPath::Position, ChannelPath::Rotation]),
        time in prop::num::f64::ANY,
    ) {
        let mut channel = channel(path, kind, &[], &[]);
        for (time, values) in keys {
            channel.times.push(time);
            channel.values.extend(&values[..channel.values_per_key()]);
        }
        match channel.sample(time) {
            Some(Sample::Position(vector) | Sample::Scale(vector)) => prop_assert!(vector.is_finite()),
            Some(Sample::Rotation(rotation)) => prop_assert!(rotation.to_array().iter().all(|part| part.is_finite())),
            None => {}
        }
    }
}

#[test]
fn a_clip_moves_joints_by_index_or_name_and_passes_over_others() {
    let hand = |joint| Pose::from_clip(&arm(), &raise(joint), 1.0).joint_matrices(&arm())[0].translation();
    assert_near(hand(JointRef::Index(1)), [0.0, 3.0, 0.0]);
    assert_near(hand(JointRef::Name("shoulder".into())), [0.0, 3.0, 0.0]);
    assert_near(hand(JointRef::Index(u32::MAX)), [2.0, 1.0, 0.0]);
    assert_near(hand(JointRef::Name("tail".into())), [2.0, 1.0, 0.0]);
    assert_eq!(Pose::default().joint_matrices(&arm()), Pose::rest(&arm()).joint_matrices(&arm()));
}

#[test]
fn a_blend_turns_joints_rather_than_shortening_limbs() {
    let raised = Pose::from_clip(&arm(), &raise(JointRef::Index(1)), 1.0);
    let blend = Pose::rest(&arm()).blend(&raised, 1.0 / 3.0);
    assert_near(blend.joint_matrices(&arm())[0].translation(), [3.0_f64.sqrt(), 2.0, 0.0]);
}

#[test]
fn skinning_blends_positions_and_keeps_normals_square_to_the_surface() {
    let mesh = MeshData { positions: vec![[1.0; 3]; 3], normals: Some(vec![[0.6, 0.8, 0.0]; 3]), ..Default::default() };
    let matrices = [Matrix::IDENTITY, Matrix::compose(Vec3::new(3.0, 4.0, 1.0), Quat::IDENTITY, Vec3::Z * 4.0)];
    let weights = vec![[1.0, 0.0, 0.0, 0.0], [3.0, 1.0, 0.0, 0.0], [0.0; 4]];
    let skin = SkinData { joints: vec![[1, 99, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0]], weights, ..Default::default() };
    let moved = skin.apply(&mesh, &matrices).unwrap();
    assert_eq!(moved.positions, [[3.0, 4.0, 5.0], [1.5, 1.75, 2.0], [3.0, 4.0, 5.0]]);
    assert_near(moved.normals.unwrap()[0].into(), [0.5_f64.sqrt(), 0.5_f64.sqrt(), 0.0]);

    assert_eq!(skin.apply(&mesh, &matrices[..1]).unwrap_err().kind().name(), "joint-range");
    assert_eq!(skin.apply(&MeshData::default(), &matrices).unwrap_err().kind().name(), "skin-mismatch");
}

#[test]
fn a_state_loops_stops_and_plays_backwards() {
    let times = |looping, speed, duration| {
        let clip = ClipData { duration, ..Default::default() };
        [0.0, 0.5, 2.5, f64::NAN].map(|at| AnimState { looping, speed, ..Default::default() }.clip_time(&clip, at))
    };
    assert_eq!(times(true, 2.0, 4.0), [0.0, 1.0, 1.0, 0.0]);
    assert_eq!(times(false, 2.0, 4.0), [0.0, 1.0, 4.0, 0.0]);
    assert_eq!(times(true, -2.0, 4.0), [4.0, 3.0, 3.0, 4.0]);
    assert_eq!(times(false, -2.0, 4.0), [4.0, 3.0, 0.0, 4.0]);
    assert_eq!(times(true, 0.0, 4.0), [0.0; 4]);
    assert_eq!(times(true, 1.0, 0.0), [0.0; 4]);
    // This clip states no duration, and its last key is at 1.
    assert_eq!(AnimState::default().clip_time(&raise(JointRef::Index(0)), 2.25), 0.25);
}

#[test]
fn a_graph_gives_its_states_and_a_document_their_clips() {
    let demo = demo();
    let mut graph: AnimGraph = demo.get("guide-moves").unwrap();
    for (entry, clip) in [("leading", Some("skip")), ("", Some("sway")), ("gone", None)] {
        graph.entry = entry.into();
        assert_eq!(graph.entry_state().map(|state| &*state.clip), clip);
    }
    let names = ["sway", "nod", "gone"].map(|id| demo.try_clip(id).unwrap().map(|clip| clip.name));
    assert_eq!(names, [Some("Sway".into()), Some("Nod".into()), None]);
}

#[test]
fn an_absent_asset_is_none_and_a_damaged_one_an_error() {
    let project = project(r#"{"materials": {"red": {"roughness": 0.5}, "bad": {"roughness": true}}}"#);
    assert_eq!(project.try_get::<Material>("red").unwrap().unwrap().roughness, 0.5);
    assert_eq!(project.try_get::<Material>("rde").unwrap(), None);
    assert_eq!(project.try_get::<Material>("bad").unwrap_err().diagnostic().pointer, "/materials/bad/roughness");
}

#[test]
fn gradients_and_curves_blend_between_keys_and_hold_outside() {
    assert_eq!(Gradient::default().sample(0.25), Color::new(1.0, 1.0, 1.0, 0.75));
    let curve = Curve { keys: vec![CurveKey::new(0.25, 2.0), CurveKey::new(0.75, 4.0)], ..Default::default() };
    assert_eq!([0.0, 0.5, 1.0].map(|t| curve.sample(t)), [2.0, 3.0, 4.0]);
    assert_eq!(Curve { keys: Vec::new(), ..Default::default() }.sample(0.5), 1.0);
    assert_eq!(Gradient { stops: Vec::new(), ..Default::default() }.sample(0.5), Color::WHITE);
}
