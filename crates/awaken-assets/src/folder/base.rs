//! The base: the project as it was when a file and its folder last agreed.
//!
//! Each file has its own, because packing to a second file must not make the first look edited.

use std::fs;
use std::path::{Component, Path};

use awaken_core::Bytes;

use super::disk::{self, check_way};
use super::journal::SYNC;
use crate::files::{folder_of, real_path};

const PREFIX: &str = "base-";
/// A browser that downloads each save gives the file a new name every time.
const BASES_KEPT: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Base {
    pub(super) bytes: Bytes,
    /// Otherwise it is the latest of another file: a good guess at what changed, and no reason to skip a backup.
    pub(super) is_own: bool,
}

impl Base {
    pub(super) fn find(file: &Path, root: &Path) -> Option<Base> {
        let own = path_for(file, root);
        let known = newest_first(root);
        let path = known.iter().find(|path| **path == own).or(known.first())?;
        Some(Base { bytes: fs::read(root.join(path)).ok()?.into(), is_own: *path == own })
    }
}

/// The base's path in the folder. It depends on the way from folder to file, so the two can move together.
pub(super) fn path_for(file: &Path, root: &Path) -> String {
    // A file that is a link keeps its own name.
    let file = real_path(folder_of(file)).join(file.file_name().unwrap_or_default());
    let root = real_path(root);
    let shared = file.components().zip(root.components()).take_while(|(a, b)| a == b).count();
    let way = root.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared));
    let way: Vec<_> = way.map(|part| part.as_os_str().to_string_lossy()).collect();
    format!("{SYNC}/{PREFIX}{:08x}.awaken", crc32fast::hash(way.join("/").as_bytes()))
}

pub(super) fn is_recorded(file: &Path, root: &Path, bytes: &Bytes) -> bool {
    Base::find(file, root).is_some_and(|base| base.is_own && base.bytes == *bytes)
}

pub(super) fn has_own(file: &Path, root: &Path) -> bool {
    root.join(path_for(file, root)).is_file()
}

pub(super) fn has_any(root: &Path) -> bool {
    !newest_first(root).is_empty()
}

pub(super) fn forget_oldest(root: &Path) {
    // Copies that were packed under other names must not push out the base of the folder's own file.
    let own = path_for(&super::default_file(root), root);
    for path in newest_first(root).iter().skip(BASES_KEPT).filter(|path| **path != own) {
        // One that stays costs only space.
        _ = fs::remove_file(root.join(path));
    }
}

fn newest_first(root: &Path) -> Vec<String> {
    let names = check_way(root, &format!("{SYNC}/")).and_then(|()| disk::entries(&root.join(SYNC))).unwrap_or_default();
    let dated = |(name, _): (String, bool)| {
        let path = format!("{SYNC}/{name}");
        let found = fs::symlink_metadata(root.join(&path)).ok()?;
        (name.starts_with(PREFIX) && found.is_file()).then(|| (found.modified().ok(), path))
    };
    let mut bases: Vec<_> = names.into_iter().filter_map(dated).collect();
    bases.sort();
    bases.into_iter().rev().map(|(_, path)| path).collect()
}
