//! Which scene a game starts with, once some have been added.

use std::collections::HashSet;

use awaken_core::Diagnostic;

use super::codes::ENTRY_SET;
use crate::{AssetId, ProjectBundle, Table};

impl ProjectBundle {
    /// Gives an entry to a project that has none and no open scene, if scenes are among the assets that were just
    /// `added`, and says so.
    ///
    /// Such a game starts with its only scene, so that one is the entry; if it had none, the first that was added is.
    /// If it had several, nothing is guessed.
    pub fn keep_a_start(&mut self, added: &[AssetId]) -> Option<Diagnostic> {
        if self.entry().is_some() || self.open_scene().is_some() || self.is_package() {
            return None;
        }
        let first_added = added.iter().find(|asset| asset.table == Table::Scenes)?;
        let added: HashSet<&AssetId> = added.iter().collect();
        let scenes = self.records(Table::Scenes).map(|(name, _)| AssetId::new(Table::Scenes, name));
        let earlier: Vec<AssetId> = scenes.filter(|scene| !added.contains(scene)).take(2).collect();
        let entry = match &earlier[..] {
            [] => first_added,
            [only] => only,
            _ => return None,
        };
        self.set_entry(&entry.id);
        Some(Diagnostic::info(ENTRY_SET, format!("the project had no entry, which is now {:?}", entry.id)))
    }
}
