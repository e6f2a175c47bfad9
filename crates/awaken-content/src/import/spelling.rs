//! Ids that differ only in how Unicode spells an accent.
//!
//! A file's name gives an id in the composed form. A project may know that id in another, from an earlier import.

use std::cell::OnceCell;
use std::collections::HashMap;

use awaken_assets::core::{Context, Result};
use awaken_assets::graph::ReferenceGraph;
use awaken_assets::{AssetId, ProjectBundle};
use unicode_normalization::is_nfc;

use super::batch::{Batch, NewIds};
use crate::media;

pub(super) struct Spellings<'a> {
    project: &'a ProjectBundle,
    /// The ids that the project has or lacks and that are not composed, by their composed form.
    known: OnceCell<HashMap<AssetId, String>>,
}

impl<'a> Spellings<'a> {
    pub(super) fn new(project: &'a ProjectBundle) -> Spellings<'a> {
        Spellings { project, known: OnceCell::new() }
    }

    /// Spells the ids that come from file names as the project does.
    pub(super) fn adopt(&self, batch: &mut Batch, context: &Context) -> Result<()> {
        let mut new_ids = NewIds::new();
        for asset in batch.renamable() {
            if !asset.id.is_ascii()
                && batch.origins.get(&asset).is_some_and(|origin| origin.kind.is_named_after_file())
                && !self.project.contains(&asset)
                && let Some(id) = self.known.get_or_init(|| self.collect(context)).get(&asset)
            {
                new_ids.push((asset, id.clone()));
            }
        }
        // Only the spelling changes, so a mention that is left needs no warning.
        batch.rename(&new_ids, context)?;
        Ok(())
    }

    fn collect(&self, context: &Context) -> HashMap<AssetId, String> {
        let graph = ReferenceGraph::of(self.project, context);
        let ids = graph.missing().map(|reference| reference.to.clone()).chain(self.project.assets());
        let composed = |asset: &AssetId| AssetId::new(asset.table, media::composed(&asset.id));
        ids.filter(|asset| !is_nfc(&asset.id)).map(|asset| (composed(&asset), asset.id)).collect()
    }
}
