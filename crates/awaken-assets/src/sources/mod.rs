//! The model files that a project was imported from, kept in its `importSources` so that they can be imported again.
//!
//! Invariant: an entry there that is not an [`ImportSource`] is the editor's, and stays as it is.

mod follow;
mod source;

use std::collections::BTreeMap;

use awaken_core::json::{Kind, Place};
use awaken_core::{Error, Json, Result};
pub use source::{ImportSource, Link, Ownership};

use crate::names::free_id;
use crate::{AssetId, Document, ProjectBundle, Setting, Table};

impl Document {
    /// The model files that it remembers, by their keys in `importSources`.
    pub fn import_sources(&self) -> Result<BTreeMap<String, ImportSource>> {
        let mut sources = BTreeMap::new();
        for (key, entry) in self.value_of(Setting::ImportSources).into_iter().flat_map(|all| all.members()) {
            if ImportSource::is_one(entry) {
                let setting = Setting::ImportSources.pointer();
                let source = ImportSource::read(entry).map_err(|error| error.at(Place::of(&setting).key(&key)))?;
                sources.insert(key.into_owned(), source);
            }
        }
        Ok(sources)
    }
}

impl ProjectBundle {
    /// Remembers a model file, in the place of any entry that has this key.
    pub fn set_import_source(&mut self, key: &str, source: &ImportSource) -> Result<()> {
        let entry = source.to_json()?;
        match self.value_of(Setting::ImportSources) {
            Some(all) if all.get(key) == Some(entry.view()) => return Ok(()),
            Some(all) if all.kind() == Kind::Object => {}
            Some(all) if !all.is_null() => {
                let cause = "this is not an object, so the source of a model cannot be added to it";
                let error = Error::new(crate::codes::UNRECOGNISED_RECORD, cause).with_remedy("remove it");
                return Err(error.at(Setting::ImportSources.pointer()));
            }
            _ => self.document.root.set(Setting::ImportSources.key(), Json::NULL),
        }
        if let Some(all) = self.document.root.get_mut(Setting::ImportSources.key()) {
            all.set(key, entry);
        }
        Ok(())
    }

    /// Forgets a model file. Its assets stay.
    pub fn remove_import_source(&mut self, key: &str) {
        let setting = Setting::ImportSources.key();
        let Some(all) = self.document.root.get_mut(setting) else { return };
        if all.remove(key).is_some() && all.members().next().is_none() {
            self.document.root.remove(setting);
        }
    }

    /// `name`, or else the first of `name-2`, `name-3`, … that `importSources` lacks.
    pub fn free_import_source_key(&self, name: &str) -> String {
        let all = self.value_of(Setting::ImportSources);
        free_id(name, |key| all.is_some_and(|all| all.get(key).is_some()))
    }
}

/// Whether the asset is of a kind that the models of a pack have in common.
pub fn is_common_kind(asset: &AssetId) -> bool {
    matches!(asset.table, Table::Textures | Table::Materials)
}

/// Whether its id ends in a digest of its content, so that every model which gives that id means the same asset.
pub fn is_named_by_content(asset: &AssetId) -> bool {
    let is_digest = |end: &str| end.len() == 8 && end.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_common_kind(asset) && asset.id.rsplit_once('-').is_some_and(|(_, end)| is_digest(end))
}
