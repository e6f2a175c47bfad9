//! Telling when two models give one id to different assets.
//!
//! An id is usually made of a model's name or an asset's content, but an exported model has those of its project.

use std::collections::HashSet;

use awaken_assets::sources::{Ownership, is_named_by_content};
use awaken_assets::{AssetId, ProjectBundle};

use super::batch::Batch;
use super::importer::Importer;
use super::incoming::FileKind;

/// The assets that the project has from its models.
pub(super) struct Rivals(HashSet<AssetId>);

impl Rivals {
    pub(super) fn of(project: &ProjectBundle) -> Rivals {
        let mut assets = HashSet::new();
        for source in project.import_sources().unwrap_or_default().values() {
            for (asset, link) in &source.links {
                // One that is named by its content differs because it was tuned, and a new model is to share that.
                if link.ownership == Ownership::Own && !is_named_by_content(asset) {
                    assets.insert(AssetId::new(asset.table, &link.id));
                }
            }
        }
        Rivals(assets)
    }

    /// Whether a model is new to the project, and would get another model's asset in place of one of its own.
    pub(super) fn clash_with(&self, model: &Batch, importer: &Importer<'_>) -> bool {
        let is_new = |asset: &AssetId| asset.table.holds_scenes() && !importer.project.contains(asset);
        let is_rival = |asset: &AssetId| {
            self.0.contains(asset) || importer.placed.get(asset).is_some_and(|origin| origin.kind == FileKind::Model)
        };
        let differs = |asset: &AssetId| {
            let records = model.bundle.record(asset).zip(importer.project.record(asset));
            records.is_some_and(|(new, old)| !model.matches(asset, new, old))
        };
        model.origins.keys().any(is_new) && model.origins.keys().any(|asset| is_rival(asset) && differs(asset))
    }
}
