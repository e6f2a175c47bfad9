//! Telling the user where a folder's old files went.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use awaken_core::Diagnostic;
use awaken_core::internal::list_some;

use super::codes;
use crate::files::folder_backup::is_routine;

/// Where a file goes that no index names.
pub(super) const REMOVED: &str = ".sync/removed";
const MAX_FILES_NAMED: usize = 5;

/// An old file that was moved aside and not dropped.
pub(super) struct Kept {
    /// Where it was, from the folder's top.
    pub(super) path: String,
    /// Where it is: `path`, below the folder of a backup.
    pub(super) place: PathBuf,
}

/// Warns of each kept file that may be the only copy of somebody's work, and returns the folders that hold backups.
pub(super) fn report(root: &Path, kept: &[Kept], dry_run: bool, notes: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let verb = if dry_run { "would be" } else { "was" };
    let mut by_backup: BTreeMap<&Path, Vec<&str>> = BTreeMap::new();
    for Kept { path, place } in kept {
        if place.starts_with(root.join(REMOVED)) {
            let message = format!("no index names this file, so it {verb} moved to {}", place.display());
            notes.push(Diagnostic::warning(codes::STRAY_FILE, message).in_file(root.join(path)));
        } else if let Some(backup) = place.ancestors().nth(path.split('/').count()) {
            by_backup.entry(backup).or_default().push(path);
        }
    }
    for (backup, paths) in &by_backup {
        if !is_routine(backup) {
            let named = list_some(paths, MAX_FILES_NAMED);
            let message = format!("a backup of {named} {verb} kept in {}", backup.display());
            notes.push(Diagnostic::warning(codes::CHANGES_BACKED_UP, message).in_file(root));
        }
    }
    by_backup.into_keys().map(Path::to_owned).collect()
}
