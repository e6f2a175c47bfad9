//! `.sync/backups/`: what a write replaced in an unpacked project.
//!
//! `N` holds what no other side had. `N-routine` holds what file and folder agreed on, which only a stale save makes
//! valuable. Each sort is counted by itself, so that everyday work does not push out the first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::slot::{Slot, parse_number};
use super::unpacked::{is_reachable, list_state, root_of_part};

const BACKUPS: &str = ".sync/backups";
const ROUTINE: &str = "-routine";

/// The places for the next backup of one folder. Both have the same number.
pub(crate) struct NextBackup {
    pub(crate) changes: BackupFolder,
    pub(crate) routine: BackupFolder,
}

pub(crate) struct BackupFolder {
    /// From the project's top, as a journal names it.
    pub(crate) name: String,
    pub(crate) slot: Slot,
}

impl NextBackup {
    pub(crate) fn of(root: &Path) -> NextBackup {
        let entries = list_state(root, BACKUPS);
        let numbers = |suffix: &str| -> BTreeSet<u64> {
            entries.iter().filter_map(|entry| parse_number(entry.name.strip_suffix(suffix)?)).collect()
        };
        let changes = numbers("");
        let routine = numbers(ROUTINE);
        let next = changes.last().max(routine.last()).map_or(1, |newest| newest + 1);
        NextBackup {
            changes: BackupFolder::new(root, next, "", &changes),
            routine: BackupFolder::new(root, next, ROUTINE, &routine),
        }
    }
}

impl BackupFolder {
    fn new(root: &Path, number: u64, suffix: &str, earlier: &BTreeSet<u64>) -> BackupFolder {
        let name = |number: u64| format!("{BACKUPS}/{number}{suffix}");
        let earlier: Vec<PathBuf> = earlier.iter().map(|&number| root.join(name(number))).collect();
        BackupFolder { name: name(number), slot: Slot::new(root.join(name(number)), &earlier) }
    }
}

/// Whether `folder` is a backup of the routine sort.
pub(crate) fn is_routine(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().ends_with(ROUTINE.as_bytes()))
}

/// The place for a backup of `file`, if that is a part of an unpacked project.
pub(super) fn slot_for_part(file: &Path) -> Option<Slot> {
    let (root, inside) = root_of_part(file)?;
    if !is_reachable(&root, &format!("{BACKUPS}/")) {
        return None;
    }
    let slot = NextBackup::of(&root).changes.slot;
    Some(Slot { path: slot.path.join(inside), ..slot })
}
