//! `.sync/backups/`: what a write replaced.
//!
//! `N` holds what no other side had. `N-routine` holds what file and folder agreed on, which only a stale save makes
//! valuable. Each sort is counted by itself, so that everyday work does not push out the first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::disk::{self, check_way};
use super::{layout, reading};
use crate::files::backup::{Slot, number};
use crate::files::real_path;

pub(super) const BACKUPS: &str = ".sync/backups";
const ROUTINE: &str = "-routine";

/// The names for the next backup of one folder.
pub(super) struct NextBackup {
    /// From the folder's top.
    pub(super) changes: String,
    pub(super) routine: String,
    pub(super) changes_slot: Slot,
    pub(super) routine_slot: Slot,
}

impl NextBackup {
    pub(super) fn of(root: &Path) -> NextBackup {
        let listed = check_way(root, &format!("{BACKUPS}/")).and_then(|()| disk::entries(&root.join(BACKUPS)));
        let names = listed.unwrap_or_default();
        let numbers = |suffix: &str| -> BTreeSet<u64> {
            names.iter().filter_map(|(name, _)| number(name.strip_suffix(suffix)?)).collect()
        };
        let next = numbers("").last().max(numbers(ROUTINE).last()).map_or(1, |newest| newest + 1);
        let name = |number: u64, suffix: &str| format!("{BACKUPS}/{number}{suffix}");
        let slot = |suffix: &str| {
            let earlier = numbers(suffix).into_iter().map(|number| root.join(name(number, suffix)));
            Slot::new(root.join(name(next, suffix)), earlier.collect())
        };
        NextBackup {
            changes: name(next, ""),
            routine: name(next, ROUTINE),
            changes_slot: slot(""),
            routine_slot: slot(ROUTINE),
        }
    }
}

/// Whether `folder` is a backup of the routine sort.
pub(super) fn is_routine(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().ends_with(ROUTINE.as_bytes()))
}

/// The unpacked project of which `file` is a part, and the file's path from there.
pub(crate) fn root_of_part(file: &Path) -> Option<(PathBuf, PathBuf)> {
    let file = real_path(file);
    let root = reading::holding(&file)?;
    let inside = file.strip_prefix(root).ok()?;
    let first = inside.components().next()?.as_os_str().to_str()?;
    let is_part = first == layout::PROJECT_FILE || layout::is_in_project_subfolder(&format!("{first}/"));
    is_part.then(|| (root.to_owned(), inside.to_owned()))
}

/// The place for a backup of `file`, if that is a part of an unpacked project.
pub(crate) fn backup_slot_of_part(file: &Path) -> Option<Slot> {
    let (root, inside) = root_of_part(file)?;
    check_way(&root, &format!("{BACKUPS}/")).ok()?;
    let slot = NextBackup::of(&root).changes_slot;
    Some(Slot { path: slot.path.join(inside), ..slot })
}
