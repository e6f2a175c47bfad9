//! The channels that say nothing: they hold a joint at rest, and no clip would move it from there.
//!
//! A player may leave a joint where the last clip put it, so a channel at rest stays while any clip moves its target.
//! Joints go by name, since a script may play a clip on any skeleton that has those joints.

use std::collections::HashMap;

use awaken_core::internal::parallel;

use super::curve::Curve;
use super::rig::{POSITION, Rig, RigJoint, Rigs};
use super::unknown::pins_channel;
use crate::ship::file::clips;
use crate::{Asset, Channel, ClipData, Document};

/// What counts as an exporter's rounding and not as motion, as a share of the bound.
const NOISE: f64 = 0.002;

/// By a joint's name, whether its position, rotation and scale stay at rest in the whole game.
pub(super) struct Resting(HashMap<String, [bool; 3]>);

impl Resting {
    pub(super) fn of(game: &Document, rigs: &Rigs, max_error: f64) -> Resting {
        let mut first_by_name: HashMap<&str, (&RigJoint, [bool; 3])> = HashMap::new();
        for joint in rigs.all().flat_map(|rig| &rig.joints) {
            let (first, rests) = first_by_name.entry(&joint.name).or_insert((joint, [true; 3]));
            for (path, rests) in rests.iter_mut().enumerate() {
                *rests &= first.rest[path] == joint.rest[path];
            }
        }

        let clips: Vec<_> = clips(game).collect();
        let moved = parallel::map(&clips, |stored| {
            let clip = ClipData::decode(stored.record, game.limits()).ok()?;
            let rigs = rigs.playing(&stored.asset, &clip);
            Some(rigs.into_iter().flat_map(|rig| moved_by(&clip, rig, NOISE * max_error)).collect::<Vec<_>>())
        });
        // A clip that we cannot read may move anything.
        let Some(moved) = moved.into_iter().collect::<Option<Vec<_>>>() else { return Resting(HashMap::new()) };
        for (name, path) in moved.into_iter().flatten() {
            if let Some((_, rests)) = first_by_name.get_mut(name) {
                rests[path] = false;
            }
        }
        Resting(first_by_name.into_iter().map(|(name, (_, rests))| (name.to_owned(), rests)).collect())
    }

    /// The clip with the channels that it needs. The longest stays if it is the last, or says how long the clip plays.
    pub(super) fn without_idle_channels(&self, clip: &ClipData, rig: &Rig) -> ClipData {
        let mut is_needed = Vec::new();
        for (channel, target) in clip.channels.iter().zip(rig.target_of_each(clip)) {
            let rests = |(joint, path): (usize, usize)| self.0.get(&rig.joints[joint].name).is_some_and(|it| it[path]);
            is_needed.push(!target.is_some_and(rests) || pins_channel(channel));
        }
        let end = |index: &usize| clip.channels[*index].times.last().copied().unwrap_or_default();
        let longest =
            (0..clip.channels.len()).max_by(|a, b| end(a).total_cmp(&end(b)).then(is_needed[*a].cmp(&is_needed[*b])));
        if let Some(longest) = longest
            && (clip.duration < end(&longest) || !is_needed.contains(&true))
        {
            is_needed[longest] = true;
        }
        let mut needed = clip.clone();
        let mut is_needed = is_needed.into_iter();
        needed.channels.retain(|_| is_needed.next() == Some(true));
        needed
    }
}

/// The name of each joint that the clip takes from its rest, with the path.
fn moved_by<'r>(clip: &ClipData, rig: &'r Rig, noise: f64) -> Vec<(&'r str, usize)> {
    let mut moved = Vec::new();
    for (channel, target) in clip.channels.iter().zip(rig.target_of_each(clip)) {
        let Some((joint, path)) = target else { continue };
        let joint = &rig.joints[joint];
        let unit = if path == POSITION { joint.reach } else { 1.0 };
        if distance(channel, &joint.rest[path]).is_none_or(|distance| distance > noise * unit) {
            moved.push((joint.name.as_str(), path));
        }
    }
    moved
}

fn distance(channel: &Channel, rest: &Channel) -> Option<f64> {
    Some(Curve::of(channel)?.farthest_from(Curve::of(rest)?.keys.first()?.value))
}
