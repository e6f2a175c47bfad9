//! The step `ReduceClips`.

#![expect(clippy::disallowed_methods, reason = "the last bit of a float does not matter here")]

use std::sync::Arc;

use awaken_assets::animation::{Pose, Sample};
use awaken_assets::core::{Json, Matrix, Quat, Scene, Vec3, codes};
use awaken_assets::records::{AnimGraph, AnimState, Skeleton, SkeletonJoint};
use awaken_assets::ship::Shipped;
use awaken_assets::ship::steps::ReduceClips;
use awaken_assets::{AssetId, Channel, ChannelPath, ClipData, Interpolation, JointRef, ProjectBundle, Result};
use awaken_assets::{Pattern, RigClipData, Table};

use super::random::Random;
use super::ship;
use crate::common::project;

const BOUND: f64 = 0.001;

fn reduced_within(project: &ProjectBundle, max_error: f64) -> Result<Shipped> {
    let mut step = ReduceClips::default();
    step.max_error = max_error;
    let shipped = ship(project, |options| {
        options.keep = vec![Pattern::new("*")];
        options.steps.push(Arc::new(step));
    });
    Ok(shipped?.value)
}

fn reduced(project: &ProjectBundle, id: &str) -> ClipData {
    reduced_within(project, BOUND).unwrap().file.try_clip(id).unwrap().unwrap()
}

/// Joints in a line, each `length` above its parent.
fn chain(count: i32, length: f64) -> Skeleton {
    let joint = |index: i32| SkeletonJoint {
        name: format!("joint {index}"),
        parent: index - 1,
        position: Vec3::new(0.0, length, 0.0),
        ..Default::default()
    };
    Skeleton { joints: (0..count).map(joint).collect(), ..Default::default() }
}

fn game(skeleton: &Skeleton, clips: &[(&str, &ClipData)]) -> ProjectBundle {
    let mut project = ProjectBundle::with_scene("Main", Scene::default());
    project.insert("rig", skeleton).unwrap();
    for (id, clip) in clips {
        project.insert(id, *clip).unwrap();
    }
    project
}

fn clip(channels: Vec<Channel>) -> ClipData {
    let mut clip = ClipData { skeleton: "rig".into(), channels, ..Default::default() };
    clip.duration = clip.last_key_time();
    clip
}

/// Two seconds at 30 keys a second, with the digits that an exporter's f32 leaves.
fn baked<const N: usize>(joint: u32, path: ChannelPath, value: impl Fn(f64) -> [f64; N]) -> Channel {
    let times: Vec<f64> = (0..=60).map(|frame| f64::from(frame as f32 / 30.0)).collect();
    let values = times.iter().flat_map(|&time| value(time)).map(|part| f64::from(part as f32)).collect();
    Channel { joint: JointRef::Index(joint), path, times, values, ..Default::default() }
}

fn turn(radians: f64) -> [f64; 4] {
    Quat::from_axis_angle(Vec3::new(0.3, 0.1, 1.0), radians).to_array()
}

fn sway(joint: u32) -> Channel {
    baked(joint, ChannelPath::Rotation, |time| turn(0.3 + 0.4 * (time * std::f64::consts::PI).sin()))
}

/// The farthest that a point near a joint strays, by posing both clips far more often than they have keys.
fn pose_error(skeleton: &Skeleton, original: &ClipData, reduced: &ClipData) -> f64 {
    let rest = Pose::rest(skeleton).joint_matrices(skeleton);
    let origins: Vec<Vec3> = rest.iter().map(Matrix::translation).collect();
    let size = origins.iter().flat_map(|a| origins.iter().map(|b| a.distance(*b))).fold(0.0, f64::max);
    let size = if size > 0.0 { size } else { 1.0 };
    let axes = [Vec3::new(1.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0), Vec3::new(0.0, 0.0, 1.0)];

    let mut worst = 0.0_f64;
    for step in -1..=401 {
        let time = original.last_key_time() * f64::from(step) / 400.0;
        let [from, to] = [original, reduced].map(|clip| Pose::from_clip(skeleton, clip, time).joint_matrices(skeleton));
        for (joint, rest) in rest.iter().enumerate() {
            for axis in axes {
                for sign in [1.0, -1.0] {
                    let point = axis * (sign * 0.1 * size / rest.transform_vector(axis).length());
                    worst = worst.max(from[joint].transform_point(point).distance(to[joint].transform_point(point)));
                }
            }
        }
    }
    worst / size
}

fn key_count(clip: &ClipData) -> usize {
    clip.channels.iter().map(|channel| channel.times.len()).sum()
}

impl Random {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.between(0.0, choices.len() as f64) as usize].clone()
    }

    fn vector(&mut self, low: f64, high: f64) -> Vec3 {
        Vec3::new(self.between(low, high), self.between(low, high), self.between(low, high))
    }

    fn skeleton(&mut self) -> Skeleton {
        let unit = self.pick(&[1.0, 100.0, 0.01]);
        let mut skeleton = chain(self.pick(&[1, 2, 5, 9]), 0.0);
        for joint in &mut skeleton.joints {
            joint.parent = (joint.parent - self.pick(&[0, 0, 0, 1, 3])).max(-1);
            joint.position = self.vector(-unit, unit);
            joint.rotation = Quat::from_euler(self.vector(-3.0, 3.0));
            let stretched = self.vector(0.6, 1.5);
            joint.scale = self.pick(&[Vec3::splat(1.0), Vec3::splat(1.0), Vec3::splat(0.3), stretched]);
        }
        skeleton
    }

    /// A wave around the joint's rest, from barely any to wild, with few keys or many.
    fn channel(&mut self, index: usize, joint: &SkeletonJoint, path: ChannelPath) -> Channel {
        let height = self.pick(&[0.0, 1e-7, 1e-3, 0.05, 0.05, 0.5, 2.5]);
        let (speed, phase) = (self.vector(0.0, 5.0), self.vector(0.0, 6.0));
        let value = |time: f64| {
            let [x, y, z] = (speed * time + phase).to_array().map(|angle| height * angle.sin());
            let wave = Vec3::new(x, y, z);
            match path {
                ChannelPath::Position => (joint.position + wave * joint.position.length()).to_array().to_vec(),
                ChannelPath::Rotation => (joint.rotation * Quat::from_euler(wave)).to_array().to_vec(),
                _ => (joint.scale + wave * 0.3).to_array().to_vec(),
            }
        };
        let interpolation =
            self.pick(&[Interpolation::Linear, Interpolation::Linear, Interpolation::Step, Interpolation::Cubic]);
        let (keys, jitter) = (self.pick(&[2, 5, 30, 60]), self.pick(&[0.0, 0.0, 0.9]));
        let times: Vec<f64> =
            (0..keys).map(|key| (f64::from(key) + self.between(0.0, jitter)) / f64::from(keys)).collect();
        let mut values = Vec::new();
        for &time in &times {
            if interpolation == Interpolation::Cubic {
                let slope: Vec<f64> = value(time + 1e-6).iter().zip(value(time)).map(|(b, a)| (b - a) * 1e6).collect();
                values.extend([slope.clone(), value(time), slope].concat());
            } else {
                let sign = if path == ChannelPath::Rotation { self.pick(&[1.0, 1.0, -1.0]) } else { 1.0 };
                values.extend(value(time).iter().map(|part| part * sign));
            }
        }
        Channel { joint: JointRef::Index(index as u32), path, interpolation, times, values, ..Default::default() }
    }
}

#[test]
fn random_clips_stay_within_the_bound_and_use_it() {
    let seeds = std::env::var("AWAKEN_SEEDS").map_or(60, |seeds| seeds.parse().unwrap());
    let (mut before, mut after, mut shares) = (0, 0, 0.0);
    for seed in 0..seeds {
        let mut random = Random(seed);
        let skeleton = random.skeleton();
        let mut channels = Vec::new();
        for (index, joint) in skeleton.joints.iter().enumerate() {
            for path in [ChannelPath::Position, ChannelPath::Rotation, ChannelPath::Scale] {
                if path == ChannelPath::Rotation || random.between(0.0, 1.0) < 0.5 {
                    channels.push(random.channel(index, joint, path));
                }
            }
        }
        let original = clip(channels);
        let bound = random.pick(&[BOUND, BOUND, 0.02, 1e-5]);
        let shipped = reduced_within(&game(&skeleton, &[("wild", &original)]), bound).unwrap();
        let small: ClipData = shipped.file.get("wild").unwrap();

        let error = pose_error(&skeleton, &original, &small);
        assert!(error <= bound, "seed {seed}: {error} is past {bound}");
        let (_, told) = shipped.effects.as_ref().unwrap().worst_clip().unwrap();
        assert!(told <= bound && error <= 1.1 * told + 0.01 * bound, "seed {seed}: {error}, but {told} was told");
        before += key_count(&original);
        after += key_count(&small);
        shares += error / bound;
    }
    assert!(after * 10 < before * 6, "{after} of {before} keys are left");
    assert!(shares > 0.4 * seeds as f64, "on average, {} of the bound is used", shares / seeds as f64);
}

#[test]
fn a_straight_line_keeps_its_ends_and_a_curve_gets_short_numbers() {
    let line = baked(0, ChannelPath::Position, |time| [time * 0.25, 1.0, -0.0]);
    let small = reduced(&game(&chain(3, 1.0), &[("walk", &clip(vec![line, sway(2)]))]), "walk");
    assert_eq!(small.channels[0].times, [0.0, 2.0]);
    assert_eq!(small.channels[0].values, [0.0, 1.0, 0.0, 0.5, 1.0, 0.0]);

    let Channel { times, values, .. } = &small.channels[1];
    assert!(times.len() < 30, "{times:?}");
    assert!(times.iter().chain(values).all(|number| number.to_string().len() <= 8), "{times:?} {values:?}");
    for rotation in values.chunks(4) {
        assert!((rotation.iter().map(|part| part * part).sum::<f64>().sqrt() - 1.0).abs() <= 0.001);
    }
}

#[test]
fn a_joint_that_carries_others_keeps_more_keys() {
    let small = reduced(&game(&chain(6, 1.0), &[("walk", &clip(vec![sway(0), sway(5)]))]), "walk");
    assert!(small.channels[0].times.len() > 2 * small.channels[1].times.len());
}

#[test]
fn a_small_motion_in_a_large_skeleton_keeps_its_shape() {
    let press = baked(1, ChannelPath::Position, |time| [0.0, 200.0 - 0.0015 * time.sin(), 0.0]);
    let small = reduced(&game(&chain(2, 200.0), &[("press", &clip(vec![press.clone()]))]), "press");
    assert!(key_count(&small) < 20);
    for &time in &press.times {
        let [Some(Sample::Position(old)), Some(Sample::Position(new))] =
            [&press, &small.channels[0]].map(|it| it.sample(time))
        else {
            panic!()
        };
        assert!(old.distance(new) <= 0.0002, "{old:?} and {new:?}");
    }
}

#[test]
fn a_channel_at_rest_goes_unless_some_clip_moves_its_joint() {
    let at_rest = |joint| baked(joint, ChannelPath::Rotation, |_| turn(0.0));
    let idle = clip(vec![at_rest(0), at_rest(1), at_rest(2), baked(0, ChannelPath::Scale, |_| [1.000_000_1; 3])]);
    let mut project = game(&chain(3, 1.0), &[("idle", &idle), ("wave", &clip(vec![sway(1)]))]);
    let targets = |project: &ProjectBundle| {
        let channels = reduced(project, "idle").channels;
        channels.iter().map(|channel| (channel.joint.clone(), channel.times.len())).collect::<Vec<_>>()
    };
    assert_eq!(targets(&project), [(JointRef::Index(1), 1)]);

    let by_name = Channel { joint: JointRef::Name("joint 2".into()), ..sway(0) };
    project.insert("nod", &RigClipData(ClipData { skeleton: String::new(), ..clip(vec![by_name]) })).unwrap();
    assert_eq!(targets(&project), [(JointRef::Index(1), 1), (JointRef::Index(2), 1)]);
    assert!(key_count(&reduced(&project, "nod")) < 30);

    // On this one, the clip would have taken the joint from its rest.
    let mut stooped = chain(3, 1.0);
    stooped.joints[0].rotation = turn(0.5).into();
    project.insert("stooped", &stooped).unwrap();
    assert_eq!(targets(&project).len(), 3);
}

#[test]
fn a_loop_keeps_its_seam() {
    for phase in 0..40 {
        let start = f64::from(phase) * 0.157;
        // The ends differ by an exporter's rounding, and a whole turn ends on the other quaternion.
        let spin = baked(0, ChannelPath::Rotation, |time| turn(start + time * std::f64::consts::PI));
        let bob = baked(1, ChannelPath::Position, |time| {
            [0.0, 1.0 + (start + time * std::f64::consts::PI).sin() * 0.1 + time * 1e-6, 0.0]
        });
        let small = reduced(&game(&chain(2, 1.0), &[("loop", &clip(vec![spin, bob]))]), "loop");
        assert!(key_count(&small) < 80);
        assert_eq!(small.channels[1].sample(0.0), small.channels[1].sample(2.0));
        let Some(Sample::Rotation(end)) = small.channels[0].sample(2.0) else { panic!() };
        assert_eq!(small.channels[0].sample(0.0), Some(Sample::Rotation(end.to_array().map(|part| -part).into())));
    }
}

#[test]
fn a_whole_turn_that_ends_on_its_first_numbers_still_does() {
    let mut spin = baked(0, ChannelPath::Rotation, |time| turn(time * std::f64::consts::PI));
    spin.values.copy_within(..4, 60 * 4);
    let small = reduced(&game(&chain(2, 1.0), &[("spin", &clip(vec![spin]))]), "spin");
    let values = &small.channels[0].values;
    assert!(values.len() < 20 * 4 && values[..4] == values[values.len() - 4..], "{values:?}");
}

#[test]
fn a_clip_without_a_duration_plays_as_long_as_before() {
    for value in [turn(0.0), turn(1.0)] {
        let held = ClipData { duration: 0.0, ..clip(vec![baked(0, ChannelPath::Rotation, |_| value)]) };
        let small = reduced(&game(&chain(2, 1.0), &[("held", &held)]), "held");
        assert_eq!((key_count(&small), small.play_time()), (1, 2.0));
    }
}

#[test]
fn steps_and_cuts_come_at_their_very_times() {
    let jumps = baked(0, ChannelPath::Position, |time| [(time * 1.7).floor(), 0.0, 0.0]);
    let stepped = Channel { interpolation: Interpolation::Step, ..jumps.clone() };
    let cut = Channel {
        joint: JointRef::Index(1),
        times: vec![0.0, 0.1 + 0.2, 0.1 + 0.2, 1.0, 2.0],
        values: [[0.0; 3], [0.0; 3], [5.0; 3], [5.0; 3], [5.0; 3]].concat(),
        ..Default::default()
    };
    let small = reduced(&game(&chain(2, 1.0), &[("jump", &clip(vec![stepped, cut]))]), "jump");
    assert_eq!(small.channels[0].times, [0, 18, 36, 53, 60].map(|frame| jumps.times[frame]));
    assert_eq!(small.channels[1].times, [0.0, 0.1 + 0.2, 0.1 + 0.2, 2.0]);
}

#[test]
fn the_bound_holds_on_each_skeleton_that_a_graph_plays_the_clip_on() {
    let bob = baked(0, ChannelPath::Position, |time| [0.0, (time * 3.0).sin() * 0.1, 0.0]);
    let original = clip(vec![bob, sway(1), sway(2)]);
    let mut project = game(&chain(3, 1.0), &[("walk", &original)]);
    let dwarf = chain(3, 0.2);
    project.insert("dwarf", &dwarf).unwrap();
    assert!(pose_error(&dwarf, &original, &reduced(&project, "walk")) > BOUND);

    let state = AnimState { name: "walk".into(), clip: "walk".into(), ..Default::default() };
    project.insert("graph", &AnimGraph { id: "graph".into(), states: vec![state], ..Default::default() }).unwrap();
    let scene = r#"{"version":4,"entities":[{"id":0,"components":{"Animator":{"graph":"graph","skeleton":"dwarf"}}}]}"#;
    project.set_scene("Main", Scene::from_json(scene.parse().unwrap()).unwrap()).unwrap();
    let small = reduced(&project, "walk");
    assert!(pose_error(&dwarf, &original, &small) <= BOUND);
    assert!(key_count(&small) < key_count(&original));
}

#[test]
fn what_we_do_not_know_stays_as_it_is() {
    let keys = r#""times":[0,0.5,1],"values":[0.123456789,0,0,0.123456789,0,0,0.123456789,0,0]"#;
    let mut project = project(r#"{"scenes":{"Main":{"version":4,"entities":[]}}}"#);
    project.insert("rig", &chain(4, 1.0)).unwrap();
    let text = format!(
        r#"{{"skeleton":"rig","duration":1,"events":[0.123456789],"channels":[{{"joint":0,"path":"position",{keys}}},
        {{"joint":1,"path":"position","easings":[1,2,3],{keys}}},{{"joint":2,"path":"colour",{keys}}},
        {{"joint":3,"path":"position","interpolation":"bounce",{keys}}}]}}"#
    );
    let original: ClipData = serde_json::from_str(&text).unwrap();
    project.insert("odd", &original).unwrap();

    let file = reduced_within(&project, BOUND).unwrap().file;
    let small: ClipData = file.get("odd").unwrap();
    assert_eq!(small.channels[0].times, [0.0]);
    assert_eq!(small.channels[1..], original.channels[1..]);
    let record = file.record(&AssetId::new(Table::Clips, "odd")).unwrap();
    assert_eq!(record.pointer("/events/0").unwrap().to_string(), "0.123456789");
    assert_eq!(record.pointer("/channels/1/easings").unwrap().to_string(), "[1,2,3]");
}

#[test]
fn an_unknown_field_of_a_clip_keeps_what_it_may_refer_to() {
    let original = clip(vec![baked(0, ChannelPath::Rotation, |_| turn(0.0)), sway(1)]);
    let with_field = |value: &str| {
        let mut project = game(&chain(2, 1.0), &[("walk", &original)]);
        let id = AssetId::new(Table::Clips, "walk");
        let mut record = project.record(&id).unwrap().to_json();
        record.set("marks", value.parse::<Json>().unwrap());
        project.set_record(&id, record).unwrap();
        reduced(&project, "walk")
    };
    let with_event = with_field(r#"[{"channel":1,"time":0.5}]"#);
    assert!(with_event.channels.len() == 2 && key_count(&with_event) < 40);
    assert_eq!(with_field(&format!("[{:?}]", [0; 61])), original);
}

#[test]
fn the_error_of_a_child_that_slides_as_its_parent_grows_is_measured_between_the_keys() {
    let two_keys = |joint, path, values: [[f64; 3]; 2]| Channel {
        joint: JointRef::Index(joint),
        path,
        times: vec![0.0, 1.0],
        values: values.concat(),
        ..Default::default()
    };
    let original = clip(vec![
        two_keys(0, ChannelPath::Scale, [[0.0; 3], [1.0; 3]]),
        two_keys(1, ChannelPath::Position, [[0.500_4, 1.0, 0.0], [0.0, 1.0, 0.0]]),
    ]);
    let shipped = reduced_within(&game(&chain(2, 1.0), &[("pop", &original)]), BOUND).unwrap();
    let error = pose_error(&chain(2, 1.0), &original, &shipped.file.get("pop").unwrap());
    let (_, told) = shipped.effects.as_ref().unwrap().worst_clip().unwrap();
    assert!(error > 1e-5 && (error - told).abs() < 0.05 * error, "{error}, but {told} was told");
}

#[test]
fn a_clip_that_would_take_too_long_to_measure_stays_whole() {
    let times: Vec<f64> = (0..30).map(f64::from).collect();
    let keys_left = |joint| {
        let held = Channel {
            joint: JointRef::Index(joint),
            values: vec![0.5; 90],
            times: times.clone(),
            ..Default::default()
        };
        key_count(&reduced(&game(&chain(3000, 1.0), &[("held", &clip(vec![held]))]), "held"))
    };
    // Only a joint's ancestors are posed with it.
    assert_eq!([keys_left(2999), keys_left(20)], [30, 1]);
}

#[test]
fn odd_numbers_cause_no_panic_and_no_error_past_the_bound() {
    for number in [0.0, -1.0, 1e-300, 1e300, f64::MAX] {
        let mut odd = chain(3, 1.0);
        odd.joints[1].scale = Vec3::splat(number);
        let channels = vec![
            baked(0, ChannelPath::Rotation, |time| turn(time * 30.0 * std::f64::consts::PI)),
            Channel { values: vec![number; 61 * 4], ..sway(1) },
            Channel { times: vec![number; 61], ..sway(2) },
            Channel { values: vec![number; 61 * 3], ..baked(0, ChannelPath::Scale, |_| [0.0; 3]) },
            Channel::default(),
        ];
        for skeleton in [&odd, &chain(3, 1.0), &chain(3, number)] {
            for channel in &channels {
                let project = game(skeleton, &[("odd", &clip(vec![channel.clone(), sway(0)]))]);
                let effects = reduced_within(&project, BOUND).unwrap().effects.unwrap();
                assert!(effects.worst_clip().is_none_or(|(_, error)| error <= BOUND));
            }
        }
    }
}

#[test]
fn a_skeleton_of_many_joints_whose_keys_all_have_their_own_times_is_reduced_too() {
    let skeleton = chain(400, 0.01);
    let shifted = |joint: u32| {
        let mut channel = baked(joint, ChannelPath::Position, |time| [time * 1e-3, 0.01, 0.0]);
        channel.times = channel.times.iter().step_by(20).map(|time| time + f64::from(joint) * 1e-4).collect();
        channel.values = channel.values.chunks(3).step_by(20).flatten().copied().collect();
        channel
    };
    let original = clip((0..400).map(shifted).collect());
    let small = reduced(&game(&skeleton, &[("snake", &original)]), "snake");
    assert!(key_count(&small) <= 800);
    assert!(pose_error(&skeleton, &original, &small) <= BOUND);
}

#[test]
fn no_error_changes_no_clip_and_an_impossible_one_is_refused() {
    let original = clip(vec![sway(0)]);
    let project = game(&chain(2, 1.0), &[("walk", &original)]);
    assert_eq!(reduced_within(&project, 0.0).unwrap().file.get::<ClipData>("walk").unwrap(), original);
    for max_error in [-0.1, 1.5, f64::NAN] {
        assert_eq!(reduced_within(&project, max_error).unwrap_err().kind(), codes::BAD_VALUE);
    }
}
