//! One file that a commit takes away.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use awaken_core::{Context, Result};

use super::change::{Change, ChangedFile};
use super::disk::{changed_meanwhile, if_present, in_file, sync_folder};
use super::paths::{folder_of, hidden_beside};
use super::slot::Slot;
use super::stamp::Stamp;
use super::undo::UndoLog;

/// Of a symbolic link, only the link goes.
pub(super) struct Removal {
    target: PathBuf,
    old: Metadata,
    backup: Option<Slot>,
}

impl Removal {
    pub(super) fn new(target: &Path, old: Metadata, backup: Option<Slot>) -> Removal {
        Removal { target: target.to_owned(), old, backup }
    }

    /// Where it waits until the commit is sure. A replacement uses the same name, and so clears away a leftover.
    fn old_file(&self) -> PathBuf {
        hidden_beside(&self.target, b".old", "tmp")
    }
}

impl Change for Removal {
    fn apply(&mut self, log: &mut UndoLog, _: bool, _: &Context) -> Result<()> {
        let now = if_present(fs::metadata(&self.target)).map_err(in_file(&self.target))?;
        if now.as_ref().map(Stamp::of) != Some(Stamp::of(&self.old)) {
            return Err(changed_meanwhile().in_file(&self.target));
        }
        match &self.backup {
            Some(backup) => log.rename(&self.target, &backup.path),
            None => log.rename(&self.target, &self.old_file()),
        }
    }

    fn finish(&mut self) -> Vec<ChangedFile> {
        _ = fs::remove_file(self.old_file());
        sync_folder(folder_of(&self.target));
        if let Some(backup) = &self.backup {
            backup.remove_expiring();
        }
        Vec::new()
    }
}
