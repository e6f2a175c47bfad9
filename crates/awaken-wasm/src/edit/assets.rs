//! Renaming, removing and replacing assets.

use awaken_assets::Pattern;
use awaken_assets::edit::{AssetChanges, DedupeOptions, PruneOptions, RemoveOptions, ReplaceOptions};
use awaken_toolkit::core::{self, Outcome};
use wasm_bindgen::prelude::*;

use crate::json_text::Result;
use crate::project::Project;

#[wasm_bindgen]
impl Project {
    /// As `awaken rename`.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Renamed>>")]
    pub fn rename(&mut self, asset: &str, new_id: &str) -> Result<String> {
        let old = self.named(self.bundle.find(asset))?;
        let renamed = self.bundle.rename(&old, &old.sibling(new_id).id, &self.context);
        self.reply(renamed.map(|renamed| Outcome::new(renamed.clone(), renamed.warnings().collect())))
    }

    /// As `awaken remove`.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Removed>>")]
    pub fn remove(&mut self, patterns: Vec<String>, force: bool) -> Result<String> {
        let selected = patterns.into_iter().map(|pattern| self.bundle.select(&Pattern::new(pattern)));
        let selected = self.named(selected.collect::<core::Result<Vec<_>>>())?;
        let mut options = RemoveOptions::default();
        options.force = force;
        let removed = self.bundle.remove_assets(&selected.concat(), &options, &self.context);
        self.reply(removed.map(|removed| Outcome::new(removed.clone(), removed.warnings().collect())))
    }

    /// As `awaken replace`.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Replaced>>")]
    pub fn replace(&mut self, old: &str, by: &str, keep_old: bool) -> Result<String> {
        let old = self.named(self.bundle.find_or_built_in(old))?;
        let new = self.named(self.bundle.find_replacement(&old, by))?;
        let mut options = ReplaceOptions::default();
        options.keep_old = keep_old;
        let replaced = self.bundle.replace(&old, &new, &options, &self.context);
        self.reply(replaced.map(|replaced| Outcome::new(replaced.clone(), replaced.warnings().collect())))
    }

    /// As `awaken prune`.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.AssetChanges>>")]
    pub fn prune(&mut self, keep: Vec<String>) -> Result<String> {
        let mut options = PruneOptions::default();
        options.keep = keep.into_iter().map(Pattern::new).collect();
        let pruned = self.bundle.prune(&options, &self.context);
        let mut changes = AssetChanges::default();
        changes.kept = self.bundle.assets().filter(|asset| options.keeps(asset)).collect();
        self.reply(pruned.map(|pruned| {
            changes.removed = pruned.value;
            Outcome::new(changes, pruned.diagnostics)
        }))
    }

    /// As `awaken dedupe`.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Deduped>>")]
    pub fn dedupe(&mut self, keep: Vec<String>) -> Result<String> {
        let mut options = DedupeOptions::default();
        options.keep = keep.into_iter().map(Pattern::new).collect();
        let deduped = self.bundle.dedupe(&options, &self.context);
        self.reply(deduped.map(|deduped| Outcome::new(deduped.clone(), deduped.warnings().collect())))
    }
}
