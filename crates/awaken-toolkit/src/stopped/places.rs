//! In which of a folder's files a conflict of the whole project lies.

use std::collections::{BTreeMap, BTreeSet};

use awaken_assets::core::Context;
use awaken_assets::core::json::Place;
use awaken_assets::folder::{self, FileMap};
use awaken_diff::Conflict;

#[derive(Clone, Debug)]
pub(super) struct Places {
    sides: Vec<FileMap>,
    /// The files that hold the value at a pointer. The sides may call them differently.
    by_pointer: BTreeMap<String, BTreeSet<String>>,
    parts: BTreeSet<String>,
}

impl Places {
    pub(super) fn of(sides: Vec<FileMap>, context: &Context) -> Places {
        let mut by_pointer: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (pointer, path) in sides.iter().flat_map(|files| folder::paths_by_pointer(files, context)) {
            by_pointer.entry(pointer).or_default().insert(path);
        }
        let parts = by_pointer.values().flatten().cloned().collect();
        Places { sides, by_pointer, parts }
    }

    /// Ours first.
    pub(super) fn sides(&self) -> &[FileMap] {
        &self.sides
    }

    pub(super) fn has_part(&self, path: &str) -> bool {
        self.parts.contains(path)
    }

    /// The file that holds the conflict's place, and its pieces.
    pub(super) fn files_of(&self, conflict: &Conflict) -> Vec<&str> {
        let pointer = pointer_by_id(conflict);
        let mut ends = pointer.match_indices('/').map(|(end, _)| end).chain([pointer.len()]).rev();
        let holders = ends.find_map(|end| self.by_pointer.get(&pointer[..end]));
        holders.into_iter().flatten().map(String::as_str).chain(self.pieces_of(conflict)).collect()
    }

    /// The files that each hold a piece of the conflict's value, such as the arrays of a mesh.
    pub(super) fn pieces_of(&self, conflict: &Conflict) -> Vec<&str> {
        let inside = pointer_by_id(conflict) + "/";
        let below = self.by_pointer.range(inside.clone()..).take_while(|(pointer, _)| pointer.starts_with(&inside));
        below.flat_map(|(_, paths)| paths).map(String::as_str).collect()
    }
}

/// The conflict's pointer, with a record's id in place of its position in a list.
fn pointer_by_id(conflict: &Conflict) -> String {
    let Some(asset) = &conflict.subject.asset else { return conflict.pointer.clone() };
    let (_, in_record) = Place::split_at(&conflict.pointer, 2);
    format!("{}{in_record}", Place::ROOT.key(asset.table.key()).key(&asset.id))
}
