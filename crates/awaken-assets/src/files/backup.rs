//! The backups beside a file: `<file>.bak`, then `<file>.bak.1` and so on.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::disk::is_occupied;
use super::folder_backup;
use super::paths::folder_of;
use super::slot::{Slot, parse_number};

/// The backups in one folder, by the name of their file and then by number.
type Listing = HashMap<OsString, BTreeMap<u64, PathBuf>>;

/// Finds places for backups, and lists each folder once however many files are written there.
#[derive(Default)]
pub(super) struct Backups(HashMap<PathBuf, Listing>);

impl Backups {
    pub(super) fn slot_for(&mut self, target: &Path) -> Slot {
        // Among the parts of a project, a `.bak` would be a stray file.
        if let Some(slot) = folder_backup::slot_for_part(target) {
            return slot;
        }
        let folder = folder_of(target);
        let listing = self.0.entry(folder.to_owned()).or_insert_with(|| list(folder));
        let earlier = target.file_name().and_then(|name| listing.remove(name)).unwrap_or_default();
        let mut number = earlier.keys().last().map_or(0, |newest| newest + 1);
        while is_occupied(&backup_path(target, number)) {
            number += 1;
        }
        Slot::new(backup_path(target, number), &Vec::from_iter(earlier.into_values()))
    }
}

fn backup_path(target: &Path, number: u64) -> PathBuf {
    match number {
        0 => target.with_added_extension("bak"),
        _ => target.with_added_extension(format!("bak.{number}")),
    }
}

fn list(folder: &Path) -> Listing {
    let mut backups = Listing::new();
    let Ok(entries) = fs::read_dir(folder) else { return backups };
    for entry in entries.flatten() {
        let path = entry.path();
        if let Some((name, number)) = parse_name(&path)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
        {
            backups.entry(name).or_default().insert(number, path);
        }
    }
    backups
}

/// Whether a file is named as our backups are. It holds an old state, so nothing should take it for an input.
pub fn is_backup(path: &Path) -> bool {
    parse_name(path).is_some()
}

/// The name of the file that `path` is a backup of, and the backup's number: 0 for the first.
fn parse_name(path: &Path) -> Option<(OsString, u64)> {
    let number = path.extension()?.to_str().and_then(parse_number);
    let unnumbered = if number.is_some() { path.with_extension("") } else { path.to_owned() };
    if unnumbered.extension()? != "bak" {
        return None;
    }
    Some((unnumbered.file_stem()?.to_owned(), number.unwrap_or(0)))
}
