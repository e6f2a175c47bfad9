//! The base: the project as it was when a file and its folder last agreed.
//!
//! Each file has its own, because packing to a second file must not make the first look edited.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use awaken_core::{Bytes, Context, Result};

use super::cache::Cache;
use crate::files::equal::file_holds;
use crate::files::fingerprint::Fingerprint;
use crate::files::stamp::Stamp;
use crate::files::unpacked::{SYNC, list_state};
use crate::pairing::{BASE_PREFIX, base_path, default_file};
use crate::{ProjectBundle, decode_project_with, files};

/// A browser that downloads each save gives the file a new name every time.
const MAX_BASES: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Base {
    /// It is as large as the project, and mostly only compared.
    path: PathBuf,
    /// Otherwise it is the latest of another file: a good guess at what changed, and no reason to skip a backup.
    pub(super) is_own: bool,
    /// Its content, if the cache knows that.
    known: Option<Fingerprint>,
    /// Bytes that it has been seen to equal.
    equal: OnceLock<Bytes>,
}

impl Base {
    pub(super) fn find(file: &Path, root: &Path) -> Option<Base> {
        let own = base_path(file, root);
        let all = newest_first(root);
        let path = all.iter().find(|path| **path == own).or(all.first())?;
        let stamp = Stamp::of(&File::open(root.join(path)).ok()?.metadata().ok()?);
        let known = Cache::load(root).content_of(path, stamp);
        Some(Base { path: root.join(path), is_own: *path == own, known, equal: OnceLock::new() })
    }

    /// Whether it is what `produce` writes.
    pub(super) fn holds(&self, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> bool {
        file_holds(&self.path, produce).unwrap_or(false)
    }

    /// Whether it is `bytes`. Asking again of the same costs nothing.
    pub(super) fn is(&self, bytes: &Bytes) -> bool {
        if let Some(equal) = self.equal.get() {
            return equal == bytes;
        }
        let is_equal = match self.known {
            Some(content) => content == Fingerprint::of(bytes),
            None => self.holds(|out| out.write_all(bytes)),
        };
        is_equal && self.equal.get_or_init(|| bytes.clone()) == bytes
    }

    pub(super) fn project(&self, context: &Context) -> Result<ProjectBundle> {
        Ok(decode_project_with(files::read(&self.path)?, context)?.value)
    }
}

/// Whether the file's own base is what `produce` writes.
pub(super) fn is_recorded(file: &Path, root: &Path, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> bool {
    Base::find(file, root).is_some_and(|base| base.is_own && base.holds(produce))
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
