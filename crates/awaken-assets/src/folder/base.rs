//! The base: the project as it was when a file and its folder last agreed.
//!
//! Each file has its own, because packing to a second file must not make the first look edited.

use std::fs;
use std::path::Path;

use awaken_core::{Bytes, Context};

use crate::files::unpacked::{SYNC, list_state};
use crate::pairing::{BASE_PREFIX, base_path, default_file};
use crate::{ProjectBundle, decode_project_with};

/// A browser that downloads each save gives the file a new name every time.
const MAX_BASES: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Base {
    pub(super) bytes: Bytes,
    /// Otherwise it is the latest of another file: a good guess at what changed, and no reason to skip a backup.
    pub(super) is_own: bool,
}

impl Base {
    pub(super) fn find(file: &Path, root: &Path) -> Option<Base> {
        let own = base_path(file, root);
        let known = newest_first(root);
        let path = known.iter().find(|path| **path == own).or(known.first())?;
        Some(Base { bytes: fs::read(root.join(path)).ok()?.into(), is_own: *path == own })
    }

    /// `None` if it is damaged.
    pub(super) fn project(&self, context: &Context) -> Option<ProjectBundle> {
        Some(decode_project_with(self.bytes.clone(), context).ok()?.value)
    }
}

pub(super) fn is_recorded(file: &Path, root: &Path, bytes: &Bytes) -> bool {
    Base::find(file, root).is_some_and(|base| base.is_own && base.bytes == *bytes)
}

pub(super) fn has_any(root: &Path) -> bool {
    !newest_first(root).is_empty()
}

pub(super) fn forget_oldest(root: &Path) {
    // Copies that were packed under other names must not push out the base of the folder's own file.
    let own = base_path(&default_file(root), root);
    for path in newest_first(root).iter().skip(MAX_BASES).filter(|path| **path != own) {
        // One that stays costs only space.
        _ = fs::remove_file(root.join(path));
    }
}

fn newest_first(root: &Path) -> Vec<String> {
    let mut bases = Vec::new();
    for entry in list_state(root, SYNC) {
        let path = format!("{SYNC}/{}", entry.name);
        if entry.name.starts_with(BASE_PREFIX)
            && let Ok(found) = fs::symlink_metadata(root.join(&path))
            && found.is_file()
        {
            bases.push((found.modified().ok(), path));
        }
    }
    bases.sort();
    bases.into_iter().rev().map(|(_, path)| path).collect()
}
