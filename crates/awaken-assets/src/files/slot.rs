//! How backups are numbered, and how many stay.
//!
//! Invariant: the highest number is the newest. The first backup stays, and each new one past [`MAX_BACKUPS`] takes
//! away the oldest of the others.

use std::fs;
use std::path::PathBuf;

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
    pub(super) fn new(path: PathBuf, earlier: &[PathBuf]) -> Slot {
        let expiring = if earlier.len() >= MAX_BACKUPS { Some(earlier[1].clone()) } else { None };
        Slot { path, expiring }
    }

    /// One that stays costs only space, so a failure is no error.
    pub(crate) fn remove_expiring(&self) {
        if let Some(old) = &self.expiring
            && fs::remove_file(old).is_err()
        {
            _ = fs::remove_dir_all(old);
        }
    }
}

/// The number in a backup's name, if it is spelt as we spell it.
pub(super) fn parse_number(text: &str) -> Option<u64> {
    text.parse::<u64>().ok().filter(|number| text.len() <= MAX_DIGITS && *number > 0 && number.to_string() == text)
}
