//! Which clip a graph's state plays, and where in it.

use awaken_core::Result;

use crate::records::{AnimGraph, AnimState};
use crate::{ClipData, Document, RigClipData};

impl AnimGraph {
    /// The state with this name.
    pub fn state(&self, name: &str) -> Option<&AnimState> {
        self.states.iter().find(|state| state.name == name)
    }

    /// The state that `entry` names, or the first if that is empty.
    pub fn entry_state(&self) -> Option<&AnimState> {
        if self.entry.is_empty() { self.states.first() } else { self.state(&self.entry) }
    }
}

impl Document {
    /// The clip with this id, or else the rig clip: what an [`AnimState`] plays.
    pub fn try_clip(&self, id: &str) -> Result<Option<ClipData>> {
        match self.try_get(id)? {
            None => Ok(self.try_get(id)?.map(|RigClipData(clip)| clip)),
            clip => Ok(clip),
        }
    }
}

impl AnimState {
    /// The time in its `clip`, `elapsed` seconds after the state was entered.
    ///
    /// A negative speed plays backwards from the end. A clip that does not loop stays at the end that it reaches.
    pub fn clip_time(&self, clip: &ClipData, elapsed: f64) -> f64 {
        let length = clip.play_time();
        let played = elapsed * self.speed.abs();
        let played = if self.looping { played.rem_euclid(length) } else { played.clamp(0.0, length) };
        // Looping a clip of no length gives NaN.
        let played = if played.is_nan() { 0.0 } else { played };
        if self.speed < 0.0 { length - played } else { played }
    }
}
