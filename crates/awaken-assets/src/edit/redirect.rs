//! Pointing a declared field, or an import in a script's source, at a chosen asset.

use std::collections::BTreeMap;

use awaken_core::{Json, Registry, Result};

use crate::graph::defaults::write_defaults;
use crate::graph::{ImportPath, Index, Reference, modules};
use crate::info::ScriptInfo;
use crate::{AssetId, ProjectBundle};

impl ProjectBundle {
    /// Rewrites the path of each import so that it names the script with the given id.
    ///
    /// The references must come from a graph of the project as it is now. Those that are no imports are ignored.
    pub fn redirect_imports(&mut self, changes: &[(&Reference, &str)]) -> Result<()> {
        let mut edits: BTreeMap<&AssetId, Vec<_>> = BTreeMap::new();
        if changes.iter().any(|(reference, _)| reference.import.is_some()) {
            let index = Index::of(self);
            for (reference, id) in changes {
                if let (Some(import), Some(importer)) = (&reference.import, reference.from.asset()) {
                    let path = modules::path_to(&index, &importer.id, &import.path, id);
                    edits.entry(importer).or_default().push((&**import, path));
                }
            }
        }
        for (importer, edits) in edits {
            let mut script = self.require(importer)?.to_json();
            write_import_paths(&mut script, edits);
            self.set_record(importer, script)?;
        }
        Ok(())
    }
}

/// The value of a declared reference in `root`. One that is left to its default is written out.
pub(super) fn field_of<'a>(root: &'a mut Json, reference: &Reference, registry: &Registry) -> Option<&'a mut Json> {
    if root.pointer(&reference.pointer).is_none() {
        write_defaults(root, &reference.pointer, registry);
    }
    root.pointer_mut(&reference.pointer)
}

/// Makes a declared reference hold `id`, whether it held an id or a script's name.
pub(super) fn set_field(root: &mut Json, reference: &Reference, id: &str, registry: &Registry) {
    if let Some(field) = field_of(root, reference, registry) {
        *field = id.into();
    }
}

/// Gives imports in the source of `script` their new paths. Of two paths for one import, the last counts.
pub(super) fn write_import_paths(script: &mut Json, edits: Vec<(&ImportPath, String)>) {
    let Some(mut source) = ScriptInfo::new(script.view()).source().map(String::from) else { return };
    let by_start: BTreeMap<usize, _> = edits.into_iter().map(|edit| (edit.0.range.start, edit)).collect();
    for (import, path) in by_start.into_values().rev() {
        // Of two records with one id, the import may be in the other.
        if source.get(import.range.clone()).is_some_and(|old| old == import.path || old.contains('\\')) {
            source.replace_range(import.range.clone(), &escaped(&path));
        }
    }
    script.set("source", source);
}

/// `text` as it stands between any of JavaScript's quotes.
fn escaped(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r").replace("${", "\\${");
    text.replace('"', "\\\"").replace('\'', "\\'").replace('`', "\\`")
}
