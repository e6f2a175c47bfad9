//! Following an unpacked folder that has been moved or renamed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use awaken_assets::core::Result;
use awaken_assets::folder;

use super::listing::{Listing, Target};
use super::projects::{folders_in_commit, folders_in_index};
use super::repository::Repository;

/// How well a folder that is gone fits a new one. The fields count in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    has_same_name: bool,
    shared_paths: usize,
    equal_files: usize,
}

/// Where `commit` has the folder that the index has at `path`, if it has been moved since.
///
/// The folders that are gone and the new ones are paired, the most alike first, so that no two have one past.
pub(super) fn earlier_path(repository: &Repository, commit: &str, path: &Path) -> Result<Option<PathBuf>> {
    let (then, now) = (folders_in_commit(repository, commit)?, folders_in_index(repository)?);
    let mut arrived = Vec::new();
    for new in now.difference(&then) {
        arrived.push((new, Target::folder(new).staged(repository)?));
    }
    let mut pairs = Vec::new();
    for old in then.difference(&now) {
        let mut old_files = Target::folder(old).in_tree(repository, commit)?;
        old_files.retain(|file, _| folder::may_be_part(file));
        for (new, new_files) in &arrived {
            let likeness = likeness(old.file_name() == new.file_name(), &old_files, new_files);
            if likeness.has_same_name || likeness.shared_paths * 2 >= old_files.len() {
                pairs.push((likeness, old, *new));
            }
        }
    }
    pairs.sort();
    let mut paired = BTreeSet::new();
    for (_, old, new) in pairs.into_iter().rev() {
        if paired.contains(old) || paired.contains(new) {
            continue;
        }
        if new == path {
            return Ok(Some(old.clone()));
        }
        paired.extend([old, new]);
    }
    Ok(None)
}

fn likeness(has_same_name: bool, old: &Listing, new: &Listing) -> Likeness {
    Likeness {
        has_same_name,
        shared_paths: old.keys().filter(|&path| new.contains_key(path)).count(),
        equal_files: old.iter().filter(|&(path, blob)| new.get(path) == Some(blob)).count(),
    }
}
