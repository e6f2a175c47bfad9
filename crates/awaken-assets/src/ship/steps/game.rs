//! The whole game, for a step that must know how an asset is used.

use std::ops::Deref;

use awaken_core::Context;

use crate::AssetId;
use crate::graph::ReferenceGraph;
use crate::ship::{SceneFile, ShipOptions, select};

/// A game as the steps before this one left it. It dereferences to its [`SceneFile`].
#[derive(Clone, Copy, Debug)]
pub struct Game<'a> {
    pub(super) file: &'a SceneFile,
    pub(super) options: &'a ShipOptions,
    pub(super) context: &'a Context,
}

impl Deref for Game<'_> {
    type Target = SceneFile;

    fn deref(&self) -> &SceneFile {
        self.file
    }
}

impl<'a> Game<'a> {
    /// Those of the export.
    pub fn options(&self) -> &'a ShipOptions {
        self.options
    }

    /// That of the export.
    pub fn context(&self) -> &'a Context {
        self.context
    }

    /// Finds what refers to what. It reads every scene, so call it once.
    pub fn references(&self) -> ReferenceGraph {
        ReferenceGraph::of(self.file, self.context)
    }

    /// Whether the export was asked to keep this asset, so that the game may use it in ways that no reference shows.
    pub fn is_kept(&self, asset: &AssetId) -> bool {
        select::matches(&self.options.keep, asset)
    }
}
