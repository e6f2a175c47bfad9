//! Fewer keys and digits in clips.
//!
//! Invariant: a clip ships changed only if, measured on each skeleton that plays it, no point near a joint strays by
//! more than the bound.

mod budget;
mod curve;
mod digits;
mod drift;
mod keys;
mod limbs;
mod resting;
mod rig;
mod timeline;
mod unknown;

use awaken_core::{Diagnostic, Error, JsonRef, Result, codes};

use self::limbs::Limbs;
use self::resting::Resting;
use self::rig::Rigs;
use self::timeline::Timeline;
use super::change::{Change, Loss};
use super::game::Game;
use super::step::{Prepared, Step};
use crate::ship::codes::CLIP_KEPT;
use crate::{Asset, AssetId, ClipData, Table};

/// The share of the bound that is aimed for. The rest is for what happens between the times that are measured.
const AIM: f64 = 0.98;
/// How often a clip is reduced, each time with less room, before it is left as it is.
const MAX_TRIES: usize = 4;

/// Drops the keys, digits and channels of clips that make no visible difference.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReduceClips {
    /// How far a point near a joint may stray, as a share of the skeleton's size: 0.001 by default, and at most 1. With
    /// 0, no clip changes.
    ///
    /// The size is the greatest distance between two joints at rest, or 1 if there is none. Near is within a tenth of it.
    pub max_error: f64,
}

impl Default for ReduceClips {
    fn default() -> ReduceClips {
        ReduceClips { max_error: 0.001 }
    }
}

impl Step for ReduceClips {
    fn name(&self) -> &'static str {
        "Reducing clips"
    }

    fn tables(&self) -> &[Table] {
        &[Table::Clips, Table::RigClips]
    }

    fn prepare<'a>(&'a self, game: &'a Game<'a>) -> Result<Prepared<'a>> {
        if !(0.0..=1.0).contains(&self.max_error) {
            let cause = format!("a clip cannot stray by {}% of its skeleton's size", self.max_error * 100.0);
            return Err(Error::new(codes::BAD_VALUE, cause).with_remedy("allow from 0 to 100%"));
        }
        if self.max_error == 0.0 {
            return Ok(Box::new(|_, _| Ok(Change::default())));
        }
        let rigs = Rigs::of(game);
        let resting = Resting::of(game, &rigs, self.max_error);
        Ok(Box::new(move |asset, record| self.change(asset, record, game, &rigs, &resting)))
    }
}

impl ReduceClips {
    fn change(
        &self,
        asset: &AssetId,
        record: JsonRef<'_>,
        game: &Game<'_>,
        rigs: &Rigs,
        resting: &Resting,
    ) -> Result<Change> {
        let clip = ClipData::decode(record, game.limits())?;
        let rigs = rigs.playing(asset, &clip);
        let Some(first) = rigs.first() else { return Ok(Change::default()) };
        if let Some(key) = unknown::field_that_pins_keys(record, &clip) {
            return Ok(kept(&format!("its unknown field {key:?} may have something for each key")));
        }
        let limbs: Vec<Limbs<'_>> = rigs.iter().map(|rig| Limbs::of(rig, &clip)).collect();
        let joints = limbs.iter().map(|limbs| limbs.joints.len()).fold(0, usize::max);
        let Some(timeline) = Timeline::of(&clip, joints) else {
            return Ok(kept(&format!("it would take too long to measure on {joints} joints")));
        };
        let needed = if unknown::pins_channel_numbers(record) {
            clip.clone()
        } else {
            resting.without_idle_channels(&clip, first)
        };
        let Some((reduced, error)) = self.reduce(&clip, &needed, &limbs, &timeline) else {
            return Ok(kept("no reduction of it was within the bound"));
        };
        Ok(Change::to(reduced.encode(None, game.limits())?.value).with_loss(Loss::Pose(error)))
    }

    /// The `needed` channels of a clip as they are reduced for the first skeleton, with the worst error on any.
    fn reduce(
        &self,
        clip: &ClipData,
        needed: &ClipData,
        limbs: &[Limbs<'_>],
        timeline: &Timeline,
    ) -> Option<(ClipData, f64)> {
        let (first, others) = limbs.split_first()?;
        let mut aim = self.max_error * AIM;
        for _ in 0..MAX_TRIES {
            let mut reduced = needed.clone();
            let mut error = budget::reduce(first, timeline, clip, &mut reduced, aim);
            for other in others {
                error = error.max(drift::measure(other, timeline, clip, &reduced));
            }
            if error <= self.max_error {
                return Some((reduced, error));
            }
            aim *= (0.8 * self.max_error / error).max(0.1);
        }
        None
    }
}

fn kept(reason: &str) -> Change {
    let note = Diagnostic::info(CLIP_KEPT, format!("the clip keeps all its keys, because {reason}"));
    Change { diagnostics: vec![note], ..Change::default() }
}
