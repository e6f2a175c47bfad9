//! The channels of one clip, moved to the joints of another skeleton.

use std::collections::BTreeSet;

use awaken_core::components::Transform;
use awaken_core::internal::float;
use awaken_core::{Limits, Matrix, Quat, Result, Vec3};
use glam::DQuat;

use super::spaces::{Spaces, scaling};
use crate::{Channel, ChannelPath, ClipData, Interpolation, JointRef};

/// Where the motions of several nodes become one, they are sampled this often, but only so often between two keys.
const SAMPLES_PER_SECOND: f64 = 60.0;
const MAX_SAMPLES_PER_KEY: f64 = 64.0;
/// How long a step takes once it is sampled, in seconds.
const STEP_TIME: f64 = 1e-4;
/// What rounding to 32 bits can do to a number of the size of 1.
const MAX_NOISE: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Converted<'a> {
    pub(super) channels: Vec<Channel>,
    /// The nodes whose channels move no joint.
    pub(super) left_out: BTreeSet<&'a str>,
    /// The nodes without a joint whose motion went to the joints under them.
    pub(super) folded: BTreeSet<&'a str>,
}

pub(super) fn convert<'a>(clip: &ClipData, spaces: &'a Spaces<'_>, limits: &Limits) -> Result<Converted<'a>> {
    let nodes = &spaces.nodes.joints;
    limits.spend(nodes.len() as u128, "the nodes of one more clip")?;
    let find = spaces.nodes.joint_finder();
    let mut by_node: Vec<Vec<&Channel>> = vec![Vec::new(); nodes.len()];
    for channel in &clip.channels {
        if let Some(node) = find(&channel.joint) {
            by_node[node].push(channel);
        }
    }
    let moves: Vec<bool> =
        nodes.iter().zip(&by_node).map(|(node, all)| all.iter().any(|it| !stays_at(it, &node.rest()))).collect();

    let mut converted = Converted::default();
    // Whether a joint above each node moves, and whether a node between it and its anchor does.
    let mut is_carried = vec![false; nodes.len()];
    let mut is_under_motion = vec![false; nodes.len()];
    let mut is_folded = vec![false; nodes.len()];
    for (node, _) in spaces.tree.depth_first() {
        if let Some(parent) = spaces.tree.parent(node) {
            let has_joint = spaces.map.get(parent).is_some();
            is_carried[node] = is_carried[parent] || (has_joint && (moves[parent] || is_under_motion[parent]));
            is_under_motion[node] = !has_joint && (moves[parent] || is_under_motion[parent]);
        }
        let Some(joint) = spaces.map.get(node) else { continue };
        if by_node[node].is_empty() && !is_under_motion[node] {
            continue;
        }
        let space = spaces.parent_space(node, joint, is_carried[node]);
        let channels = match as_similarity(&space) {
            Some(space) if !is_under_motion[node] => {
                by_node[node].iter().map(|channel| transformed(channel, &space, spaces.unit)).collect()
            }
            _ => {
                let is_between = |&above: &usize| Some(above) != spaces.anchor(node);
                let mut chain: Vec<usize> =
                    std::iter::successors(Some(node), |&it| spaces.tree.parent(it)).take_while(is_between).collect();
                limits.spend(size_of_val(&*chain) as u128, "the nodes above a joint")?;
                while chain.len() > 1 && chain.pop_if(|top| !moves[*top]).is_some() {}
                for &link in &chain {
                    is_folded[link] = true;
                }
                let links: Vec<Link<'_>> = chain.iter().rev().map(|&it| (nodes[it].rest(), &*by_node[it])).collect();
                baked(&links, space, spaces.unit, limits)?
            }
        };
        let joint = JointRef::Index(joint as u32);
        converted.channels.extend(channels.into_iter().map(|channel| Channel { joint: joint.clone(), ..channel }));
    }

    let mut leads_to_joint = vec![false; nodes.len()];
    for (node, _) in spaces.tree.depth_first().collect::<Vec<_>>().into_iter().rev() {
        let has_joint = spaces.map.get(node).is_some();
        if let Some(parent) = spaces.tree.parent(node) {
            leads_to_joint[parent] |= has_joint || leads_to_joint[node];
        }
        if has_joint || by_node[node].is_empty() {
            continue;
        }
        if is_folded[node] && moves[node] {
            converted.folded.insert(&nodes[node].name);
        } else if !leads_to_joint[node] {
            converted.left_out.insert(&nodes[node].name);
        }
    }
    Ok(converted)
}

/// Whether a channel only repeats the rest pose, as exporters write for every node.
fn stays_at(channel: &Channel, rest: &Transform) -> bool {
    let rest = match channel.path {
        ChannelPath::Position => rest.position.to_array().to_vec(),
        ChannelPath::Rotation => rest.rotation.to_array().to_vec(),
        ChannelPath::Scale => rest.scale.to_array().to_vec(),
        ChannelPath::Other(_) => return true,
    };
    channel.values.chunks(rest.len()).enumerate().all(|(position, value)| {
        let is_tangent = is_tangent(channel, position);
        value.iter().zip(&rest).all(|(&part, &rest)| is_near(part, if is_tangent { 0.0 } else { rest }))
    })
}

fn is_tangent(channel: &Channel, position: usize) -> bool {
    channel.interpolation == Interpolation::Cubic && position % 3 != 1
}

fn is_near(one: f64, two: f64) -> bool {
    (one - two).abs() <= MAX_NOISE * one.abs().max(1.0)
}

/// The matrix as a turn, a move and one scale for all axes. Only such a change can be made to each channel alone.
fn as_similarity(matrix: &Matrix) -> Option<Transform> {
    if matrix.0.iter().zip(Matrix::IDENTITY.0).all(|(&part, identity)| is_near(part, identity)) {
        return Some(Transform::default());
    }
    let is_uniform = |Vec3 { x, y, z }: Vec3| x > 0.0 && is_near(y / x, 1.0) && is_near(z / x, 1.0);
    Transform::from_matrix(matrix).filter(|transform| is_uniform(transform.scale))
}

/// The same keys in another parent space. Each change is linear, so it also holds between the keys.
fn transformed(channel: &Channel, space: &Transform, unit: f64) -> Channel {
    let mut new = channel.clone();
    if *space == Transform::default() && unit == 1.0 {
        return new;
    }
    let matrix = space.matrix();
    match channel.path {
        ChannelPath::Position => {
            for (position, value) in new.values.as_chunks_mut::<3>().0.iter_mut().enumerate() {
                let change =
                    if is_tangent(channel, position) { Matrix::transform_vector } else { Matrix::transform_point };
                *value = change(&matrix, Vec3::from(*value)).to_array();
            }
        }
        ChannelPath::Rotation => {
            // Our own product would give a tangent the length 1.
            let turn = DQuat::from_array(space.rotation.to_array());
            for value in new.values.as_chunks_mut::<4>().0 {
                *value = (turn * DQuat::from_array(*value)).to_array();
            }
        }
        ChannelPath::Scale => {
            for value in &mut new.values {
                *value *= space.scale.x / unit;
            }
        }
        ChannelPath::Other(_) => {}
    }
    new
}

/// A node at rest, with its channels.
type Link<'a> = (Transform, &'a [&'a Channel]);

/// The motion of the last of `links` together with that of those above it, as linear keys.
fn baked(links: &[Link<'_>], parent_space: Matrix, unit: f64, limits: &Limits) -> Result<Vec<Channel>> {
    let above = links[..links.len() - 1].iter().fold(Matrix::IDENTITY, |product, (rest, _)| product * rest.matrix());
    let outer = parent_space * above.inverse().unwrap_or_default();
    let times = sample_times(links, limits)?;
    let [mut positions, mut rotations, mut scales] = [const { Vec::new() }; 3];
    let mut last = Quat::default().to_array();
    for &time in &times {
        let product = links.iter().fold(outer, |product, link| product * pose_at(link, time).matrix());
        let Transform { position, rotation, scale, .. } = Transform::nearest(&(product * scaling(1.0 / unit)));
        // A player that blends the four numbers needs neighbours of one sign.
        let rotation = rotation.to_array();
        let is_flipped = rotation.iter().zip(last).map(|(now, before)| now * before).sum::<f64>() < 0.0;
        last = rotation.map(|part| if is_flipped { -part } else { part });
        positions.extend(position.to_array());
        rotations.extend(last);
        scales.extend(scale.to_array());
    }
    let paths = [(ChannelPath::Position, positions), (ChannelPath::Rotation, rotations), (ChannelPath::Scale, scales)];
    let channels = paths.map(|(path, values)| Channel { path, times: times.clone(), values, ..Default::default() });
    Ok(channels.map(without_repeats).into())
}

/// A channel that never changes needs one key.
fn without_repeats(mut channel: Channel) -> Channel {
    let size = channel.values_per_key();
    if channel.values.iter().enumerate().all(|(position, &part)| is_near(part, channel.values[position % size])) {
        channel.times.truncate(1);
        channel.values.truncate(size);
    }
    channel
}

fn pose_at((rest, channels): &Link<'_>, time: f64) -> Transform {
    let mut pose = rest.clone();
    for sample in channels.iter().rev().filter_map(|channel| channel.sample(time)) {
        sample.apply_to(&mut pose);
    }
    pose
}

fn sample_times(links: &[Link<'_>], limits: &Limits) -> Result<Vec<f64>> {
    let channels = || links.iter().flat_map(|(_, channels)| channels.iter());
    let mut keys: Vec<f64> = channels().flat_map(|channel| channel.times.iter().copied()).collect();
    for channel in channels().filter(|channel| channel.interpolation == Interpolation::Step) {
        keys.extend(channel.times.array_windows().map(|[before, time]| float::max(time - STEP_TIME, *before)));
    }
    keys.sort_by(f64::total_cmp);
    keys.dedup();
    let steps = |[from, to]: &[f64; 2]| ((to - from) * SAMPLES_PER_SECOND).round().clamp(1.0, MAX_SAMPLES_PER_KEY);
    let count = keys.array_windows().map(steps).sum::<f64>() as u128 + 1;
    let cost = (links.len() + channels().count()) * size_of::<[f64; 4]>();
    limits.spend(count * cost as u128, format_args!("{count} samples of a joint's motion"))?;
    let mut times = Vec::new();
    for pair @ [from, to] in keys.array_windows() {
        let steps = steps(pair);
        times.extend((0..steps as u32).map(|step| from + (to - from) * f64::from(step) / steps));
    }
    times.extend(keys.last());
    Ok(times)
}
