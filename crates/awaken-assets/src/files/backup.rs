//! Where backups go, and how many stay.
//!
//! Invariant: the highest number is the newest. The first backup stays, and each new one past [`MAX_BACKUPS`] takes
//! away the oldest of the others.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::folder_of;
use crate::folder;

/// How many backups of one file are kept, and how many of each sort in an unpacked folder.
const MAX_BACKUPS: usize = 10;
/// A longer number is a date in a name that a person gave.
const MAX_DIGITS: usize = 7;

/// The place for a new backup.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub(crate) path: PathBuf,
    /// The backup that goes once the new one is there.
    pub(crate) expiring: Option<PathBuf>,
}

impl Slot {
    /// `earlier` are the backups that the new one competes with, the oldest first.
    pub(crate) fn new(path: PathBuf, mut earlier: Vec<PathBuf>) -> Slot {
        Slot { path, expiring: (earlier.len() >= MAX_BACKUPS).then(|| earlier.swap_remove(1)) }
    }

    /// One that stays costs only space, so a failure is no error.
    pub(crate) fn remove_expiring(&self) {
        if let Some(old) = &self.expiring {
            _ = fs::remove_file(old).or_else(|_| fs::remove_dir_all(old));
        }
    }
}

/// The number in a backup's name, if it is spelt as we spell it.
pub(crate) fn number(text: &str) -> Option<u64> {
    text.parse::<u64>().ok().filter(|number| text.len() <= MAX_DIGITS && *number > 0 && number.to_string() == text)
}

/// The backups in each folder by the name of their file, listed once however many files are written there.
#[derive(Default)]
pub(super) struct Backups(HashMap<PathBuf, HashMap<OsString, BTreeMap<u64, PathBuf>>>);

impl Backups {
    /// `<file>.bak`, then `<file>.bak.1` and so on. Among the parts of a project that would be a stray file.
    pub(super) fn slot_for(&mut self, target: &Path) -> Slot {
        if let Some(slot) = folder::backup_slot_of_part(target) {
            return slot;
        }
        let folder = folder_of(target);
        let listed = self.0.entry(folder.to_owned()).or_insert_with(|| list(folder));
        let earlier = listed.remove(target.file_name().unwrap_or_default()).unwrap_or_default();
        let mut number = earlier.keys().last().map_or(0, |newest| newest + 1);
        loop {
            let path = target.with_added_extension(if number == 0 { "bak".into() } else { format!("bak.{number}") });
            if fs::symlink_metadata(&path).is_err() {
                return Slot::new(path, earlier.into_values().collect());
            }
            number += 1;
        }
    }
}

fn list(folder: &Path) -> HashMap<OsString, BTreeMap<u64, PathBuf>> {
    let mut backups: HashMap<OsString, BTreeMap<u64, PathBuf>> = HashMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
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
    let number = path.extension().and_then(|extension| number(extension.to_str()?));
    let unnumbered = if number.is_some() { path.with_extension("") } else { path.to_owned() };
    let name = unnumbered.file_stem().filter(|_| unnumbered.extension().is_some_and(|extension| extension == "bak"))?;
    Some((name.to_owned(), number.unwrap_or(0)))
}
