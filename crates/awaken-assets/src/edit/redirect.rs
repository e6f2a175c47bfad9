//! Pointing an import in a script's source at a chosen script.

use std::collections::BTreeMap;

use awaken_core::Result;

use super::rename::escaped;
use crate::graph::{Index, Reference, modules};
use crate::{AssetId, ProjectBundle};

impl Reference {
    /// For an import, its path as the source has it.
    pub fn import_path(&self) -> Option<&str> {
        Some(&self.import.as_ref()?.path)
    }

    /// For an import that loads nothing although a script fits, the end of a sentence that gives cause and remedy.
    pub fn import_obstacle(&self) -> Option<&str> {
        self.import.as_ref()?.obstacle.as_deref()
    }
}

impl ProjectBundle {
    /// Rewrites the path of each import so that it names the script with the given id.
    ///
    /// The references must come from a graph of the project as it is now. Those that are no imports are ignored.
    pub fn redirect_imports(&mut self, changes: &[(&Reference, &str)]) -> Result<()> {
        let mut edits: BTreeMap<&AssetId, BTreeMap<(usize, usize), String>> = BTreeMap::new();
        let mut index = None;
        for (reference, id) in changes {
            if let (Some(import), Some(importer)) = (&reference.import, reference.from.asset()) {
                let path =
                    modules::path_to(index.get_or_insert_with(|| Index::of(self)), &importer.id, &import.path, id);
                edits.entry(importer).or_default().insert((import.range.start, import.range.end), escaped(&path));
            }
        }
        drop(index);
        for (importer, edits) in edits {
            let mut script = self.require(importer)?.to_json();
            let Some(mut source) = script.get("source").and_then(|it| it.as_str()).map(String::from) else { continue };
            for ((start, end), path) in edits.into_iter().rev() {
                if source.get(start..end).is_some() {
                    source.replace_range(start..end, &path);
                }
            }
            script.set("source", source);
            self.set_record(importer, script)?;
        }
        Ok(())
    }
}
