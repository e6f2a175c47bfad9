//! Which files of a folder come and go when it is to hold another project, on disk or in memory.

use std::collections::{BTreeSet, HashSet};

use awaken_core::{Bytes, Limits};

use super::file_tree::{FileMap, FileTree};
use super::loaded::LoadedFolder;
use super::names;

pub(super) struct Difference<'a> {
    /// The files that the folder does not hold yet.
    pub(super) written: Vec<(&'a str, &'a Bytes)>,
    /// The paths at which no file may stay. Some may be vacant already.
    pub(super) leaving: BTreeSet<String>,
}

/// What becomes of the files that the new project could live with.
#[derive(Clone, Copy, Default)]
pub(super) struct Tidying {
    /// Move away the files that no index names.
    pub(super) sweep: bool,
    /// Rewrite a JSON file that differs only in its layout or encoding.
    pub(super) lay_out: bool,
}

impl<'a> Difference<'a> {
    /// `through_link` gives the path of the file that holds another's content.
    pub(super) fn between(
        old: &LoadedFolder<impl FileTree>,
        files: &'a FileMap,
        tidying: Tidying,
        through_link: impl Fn(&str) -> String,
        limits: &Limits,
    ) -> Difference<'a> {
        let holds = |path: &str, content: &Bytes| {
            old.holds(path, content) || (!tidying.lay_out && old.holds_in_other_layout(path, content, limits))
        };
        let mut written = Vec::new();
        let mut staying = HashSet::new();
        for (path, content) in files {
            let mut stored = old.tree.locate(path);
            if !names::same_but_for_unicode_form(&stored, path) || !holds(&stored, content) {
                written.push((path.as_str(), content));
                stored = path.clone();
            }
            staying.insert(through_link(&stored));
            staying.insert(stored);
        }

        let mut leaving: BTreeSet<String> = old.paths.values().cloned().collect();
        // A file whose name differs only in case is in the way of the new one.
        leaving.extend(files.keys().map(|path| old.tree.locate(path)));
        if tidying.sweep {
            leaving.extend(old.strays());
        }
        leaving.retain(|path| !staying.contains(path));
        Difference { written, leaving }
    }
}
