//! The files that the caller gave, as against those that are fetched.
//!
//! Invariant: a reference in a later file follows an asset of an earlier one to the id that it got.

use std::collections::{BTreeMap, HashMap};

use awaken_assets::core::Result;
use awaken_assets::{AssetId, ProjectBundle};

use super::batch::{Batch, NewIds};
use super::flat::keep_bare_meshes;
use super::importer::Importer;
use super::spelling::Spellings;

pub(super) struct GivenFiles<'a> {
    spellings: Spellings<'a>,
    /// The ids that their assets have in the project, where those are not their own.
    new_ids: HashMap<AssetId, String>,
}

impl<'a> GivenFiles<'a> {
    pub(super) fn new(project: &'a ProjectBundle) -> GivenFiles<'a> {
        GivenFiles { spellings: Spellings::new(project), new_ids: HashMap::new() }
    }

    /// Gives the batch's assets their ids, and places them.
    pub(super) fn take(&mut self, mut batch: Batch, importer: &mut Importer<'_>) -> Result<()> {
        let context = importer.context;
        self.spellings.adopt(&mut batch, context)?;
        batch.follow(&self.new_ids, context)?;
        if importer.options.prefix.is_empty() && batch.model().is_some() {
            importer.known.follow(&mut batch, &importer.project, context)?;
        }
        importer.bind_scripts(&mut batch)?;
        let prefixed = match importer.options.prefix.as_str() {
            "" => NewIds::new(),
            prefix => batch.prefix(prefix, context)?.report_to(&mut importer.diagnostics),
        };
        let mut renamed = BTreeMap::new();
        if batch.model().is_some() {
            keep_bare_meshes(&mut batch, &importer.project)?;
            if importer.options.on_clash.is_none() && importer.meets_rival(&batch) {
                renamed.extend(importer.rename_clashes(&mut batch)?);
            }
        }
        renamed.extend(importer.take(batch)?);
        for (old, id) in prefixed {
            let id = renamed.remove(&AssetId::new(old.table, &id)).unwrap_or(id);
            self.new_ids.insert(old, id);
        }
        self.new_ids.extend(renamed);
        Ok(())
    }
}
