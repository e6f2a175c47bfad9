//! Finishing a run that was killed.

use std::path::Path;

use awaken_core::{Diagnostic, Result};

use super::{codes, disk, journal, kept};
use crate::files::Transaction;

/// Locks a folder, and finishes a run that was interrupted in it, if there was one. The notes say so.
///
/// Every function that writes a folder starts with this. Call it before you [`open`](super::open) one to change it.
pub fn repair(folder: impl AsRef<Path>, transaction: &mut Transaction) -> Result<Vec<Diagnostic>> {
    let root = folder.as_ref();
    transaction.lock([root])?;
    let mut notes = Vec::new();
    if transaction.is_dry_run() {
        return Ok(notes);
    }
    let _lock = disk::lock(root);
    if let Some(kept) = journal::recover(root, transaction.context())? {
        notes.push(Diagnostic::info(codes::HALF_WRITTEN, "finished a run that had been interrupted").in_file(root));
        kept::report(root, &kept, false, &mut notes);
    }
    Ok(notes)
}
