//! The steps that make a game small, in their order.

use std::sync::Arc;

use super::clips::ReduceClips;
use super::equal::MergeEqual;
use super::meshes::OptimizeMeshes;
use super::scripts::MinifyScripts;
use super::step::Step;
use super::textures::CompressTextures;

/// What `awaken ship --optimize` does. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Optimize {
    /// How textures are scaled and encoded.
    pub textures: CompressTextures,
    /// How far clips may stray.
    pub clips: ReduceClips,
}

impl Optimize {
    /// For [`ShipOptions::steps`](crate::ShipOptions::steps).
    pub fn steps(&self) -> Vec<Arc<dyn Step>> {
        // Merging first saves the other steps work, and welding can make more meshes equal.
        vec![
            Arc::new(MergeEqual::default()),
            Arc::new(OptimizeMeshes::default()),
            Arc::new(MergeEqual::meshes_only()),
            Arc::new(self.textures.clone()),
            Arc::new(self.clips.clone()),
            Arc::new(MinifyScripts),
        ]
    }
}
