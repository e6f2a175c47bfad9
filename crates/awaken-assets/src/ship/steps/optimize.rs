//! The steps that make a game small, in their order.

use std::sync::Arc;

use super::clips::ReduceClips;
use super::equal::MergeEqual;
use super::meshes::OptimizeMeshes;
use super::scripts::{MinifyScripts, StripSources};
use super::step::Step;
use super::textures::CompressTextures;
use crate::ship::options::{ShipOptions, TextureFormat};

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

impl ShipOptions {
    /// Sets the format of textures and the steps together, as the command does. With `optimize` and no format, each
    /// texture takes the smaller; PNG, if it is asked for, holds for every step.
    pub fn set_output(&mut self, textures: Option<TextureFormat>, optimize: Option<Optimize>, strip_sources: bool) {
        self.textures = textures.unwrap_or_default();
        self.steps.clear();
        if let Some(mut optimize) = optimize {
            optimize.textures.png_only |= textures == Some(TextureFormat::Png);
            self.steps = optimize.steps();
        }
        if strip_sources {
            self.steps.push(Arc::new(StripSources::default()));
        }
    }
}
