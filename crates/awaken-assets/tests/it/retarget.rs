//! Clips from a file of their own put each joint where that file puts its node.

use awaken_assets::animation::{Pose, clips_for_skeleton};
use awaken_assets::core::{Limits, Matrix, Outcome, Quat, Result, Vec3};
use awaken_assets::records::{Skeleton, SkeletonJoint};
use awaken_assets::{Channel, ChannelPath, ClipData, Interpolation, JointRef, ProjectBundle, Table};

use crate::common::codes;

fn joint(name: &str, parent: i32, position: [f64; 3]) -> SkeletonJoint {
    SkeletonJoint { name: name.into(), parent, position: position.into(), ..Default::default() }
}

fn upright() -> Quat {
    Quat::from_euler_degrees(Vec3::new(90.0, 0.0, 0.0))
}

fn of(joints: Vec<SkeletonJoint>) -> Skeleton {
    Skeleton { joints, ..Default::default() }
}

/// In metres, with Y up.
fn in_metres() -> Skeleton {
    of(vec![joint("Hips", -1, [0.0, 1.0, 0.0]), joint("Arm", 0, [0.4, 0.0, 0.0]), joint("Hand", 1, [0.0, 0.3, 0.0])])
}

/// The same figure in centimetres, under an armature that turns and scales it.
fn under_armature() -> Skeleton {
    of(vec![
        SkeletonJoint { rotation: upright(), scale: Vec3::splat(0.01), ..joint("Armature", -1, [0.0; 3]) },
        SkeletonJoint { rotation: upright().inverse(), ..joint("Hips", 0, [0.0, 0.0, -100.0]) },
        joint("Arm", 1, [40.0, 0.0, 0.0]),
        joint("Hand", 2, [0.0, 30.0, 0.0]),
    ])
}

/// Moves and turns each named joint away from its rest.
fn motion(skeleton: &Skeleton, names: &[&str], interpolation: &Interpolation) -> ClipData {
    let mut clip = ClipData { name: "Take 001".into(), skeleton: "own".into(), ..Default::default() };
    for (index, joint) in skeleton.joints.iter().enumerate().filter(|(_, joint)| names.contains(&&*joint.name)) {
        let turned = joint.rotation * Quat::from_euler_degrees(Vec3::new(20.0, 70.0, 10.0));
        let moved = joint.position * 0.5 + Vec3::new(0.2, 0.1, 0.3);
        for (path, keys) in [
            (ChannelPath::Rotation, [joint.rotation, turned].map(|it| it.to_array().to_vec())),
            (ChannelPath::Position, [joint.position, moved].map(|it| it.to_array().to_vec())),
            (ChannelPath::Scale, [joint.scale, joint.scale * 1.5].map(|it| it.to_array().to_vec())),
        ] {
            let with_tangents = |key: Vec<f64>| [vec![0.1; key.len()], key.clone(), vec![-0.2; key.len()]].concat();
            let values = if *interpolation == Interpolation::Cubic { keys.map(with_tangents) } else { keys }.concat();
            let (joint, interpolation) = (JointRef::Index(index as u32), interpolation.clone());
            clip.channels.push(Channel {
                joint,
                path,
                interpolation,
                times: vec![0.0, 1.0],
                values,
                ..Default::default()
            });
        }
    }
    clip
}

fn give(source: &Skeleton, clip: &ClipData, target: &Skeleton) -> Result<Outcome<ProjectBundle>> {
    let mut model = ProjectBundle::new();
    model.insert("own", source).unwrap();
    model.insert("wave/take", clip).unwrap();
    clips_for_skeleton(&model, "wave", ("hero", target), &Limits::default())
}

fn hand(skeleton: &Skeleton, clip: &ClipData, time: f64) -> Matrix {
    let index = skeleton.joints.iter().position(|joint| joint.name == "Hand").unwrap();
    Pose::from_clip(skeleton, clip, time).joint_matrices(skeleton)[index]
}

/// `owner` is the transform of the entity that has the target skeleton. Returns the codes of what was said.
#[track_caller]
fn check(source: &Skeleton, moved: &[&str], target: &Skeleton, owner: Matrix) -> Vec<&'static str> {
    let mut said = Vec::new();
    for interpolation in [Interpolation::Linear, Interpolation::Step, Interpolation::Cubic] {
        let clip = motion(source, moved, &interpolation);
        let given = give(source, &clip, target).unwrap();
        let new: ClipData = given.value.get("wave").unwrap();
        assert_eq!((&*new.name, &*new.skeleton, given.value.assets().count()), ("wave", "hero", 1));
        // A point that the hand holds, in the skeleton's own unit.
        let held = |skeleton: &Skeleton| skeleton.joints.iter().find(|it| it.name == "Hand").unwrap().position;
        for time in [0.0, 0.31, 0.995, 1.0] {
            let wanted = hand(source, &clip, time).transform_point(held(source));
            let found = (owner * hand(target, &new, time)).transform_point(held(target));
            assert!(
                wanted.distance(found) < 1e-3 * wanted.length(),
                "{interpolation:?} at {time}: {wanted:?}, {found:?}"
            );
        }
        said = codes(&given.diagnostics);
    }
    said
}

#[test]
fn units_and_the_nodes_above_the_root_may_differ() {
    let all = ["Hips", "Arm", "Hand"];
    assert!(check(&under_armature(), &all, &in_metres(), Matrix::IDENTITY).is_empty());
    assert!(check(&in_metres(), &all, &under_armature(), Matrix::IDENTITY).is_empty());
    assert!(check(&in_metres(), &["Hand"], &under_armature(), Matrix::IDENTITY).is_empty());

    // The armature is an entity of the project, and no joint.
    let mut below = under_armature();
    let armature = below.joints.remove(0).rest().matrix();
    for joint in &mut below.joints {
        joint.parent -= 1;
    }
    assert!(check(&in_metres(), &all, &below, armature).is_empty());
    assert!(check(&under_armature(), &all, &below, armature).is_empty());
    assert_eq!(check(&under_armature(), &["Armature", "Hand"], &below, armature), ["unmatched-joints"]);
}

#[test]
fn the_motion_of_a_node_without_a_joint_goes_to_the_joints_under_it() {
    for moved in [&["Armature"][..], &["Armature", "Hips", "Arm"]] {
        assert_eq!(check(&under_armature(), moved, &in_metres(), Matrix::IDENTITY), ["unmatched-joints"]);
    }
    let mut with_pivot = in_metres();
    with_pivot.joints[1] = joint("Arm", 3, [0.1, 0.0, 0.0]);
    with_pivot.joints.push(joint("Pivot", 0, [0.3, 0.0, 0.0]));
    assert_eq!(check(&with_pivot, &["Hips", "Pivot"], &in_metres(), Matrix::IDENTITY), ["unmatched-joints"]);
    assert!(check(&with_pivot, &["Hips", "Arm"], &in_metres(), Matrix::IDENTITY).is_empty());
    assert!(check(&in_metres(), &["Hips", "Arm"], &with_pivot, Matrix::IDENTITY).is_empty());
}

#[test]
fn a_file_that_rests_in_another_pose_is_not_turned() {
    for degrees in [Vec3::new(90.0, 0.0, 0.0), Vec3::new(0.0, 180.0, 0.0)] {
        let mut posed = in_metres();
        posed.joints[0].rotation = Quat::from_euler_degrees(degrees);
        assert!(check(&posed, &["Hips"], &in_metres(), Matrix::IDENTITY).is_empty());
    }
}

#[test]
fn what_finds_no_joint_is_named() {
    let mut source = in_metres();
    source.joints.push(joint("Tail", 0, [0.0, 0.0, 1.0]));
    let given = give(&source, &motion(&source, &["Tail", "Hand"], &Interpolation::Linear), &in_metres()).unwrap();
    assert!(given.diagnostics[0].message.contains(r#"not played on "Tail""#), "{:?}", given.diagnostics);

    let error = give(&source, &motion(&source, &["Tail"], &Interpolation::Linear), &in_metres()).unwrap_err();
    assert!(error.to_string().contains(r#"moves no joint of skeletons:hero: it moves "Tail""#), "{error}");
    let error = clips_for_skeleton(&ProjectBundle::new(), "wave", ("hero", &source), &Limits::default()).unwrap_err();
    assert_eq!(error.kind().name(), "no-clips");

    source.joints[2].position = Vec3::new(0.3, 0.0, 0.0);
    let given = give(&source, &motion(&source, &["Hand"], &Interpolation::Linear), &in_metres()).unwrap();
    assert_eq!(codes(&given.diagnostics), ["other-rig"]);
}

#[test]
fn only_a_name_that_says_nothing_gives_way_to_the_files() {
    let names = [("Armature|mixamo.com|Layer0", "wave"), ("ArmatureAction.001", "wave"), ("Armature|Run", "wave/take")];
    for (name, id) in names {
        let clip = ClipData { name: name.into(), ..motion(&in_metres(), &["Hand"], &Interpolation::Linear) };
        let given = give(&in_metres(), &clip, &in_metres()).unwrap().value;
        assert_eq!(given.records(Table::Clips).map(|(id, _)| id).collect::<Vec<_>>(), [id]);
    }
}
