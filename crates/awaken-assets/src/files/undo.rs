//! The steps of a commit, noted so that a failure can take them back. None of them needs space on the disk.

use std::fs;
use std::path::{Path, PathBuf};

use awaken_core::Result;

use super::disk::{self, in_file, is_occupied};
use super::paths::folder_of;

#[derive(Default)]
pub(crate) struct UndoLog(Vec<Undo>);

enum Undo {
    Rename { from: PathBuf, to: PathBuf },
    RemoveFolder(PathBuf),
}

impl UndoLog {
    /// Moves a file to a place that is free, and makes the folders on the way.
    pub(crate) fn rename(&mut self, from: &Path, to: &Path) -> Result<()> {
        self.create_folder(folder_of(to))?;
        disk::rename(from, to).map_err(in_file(to))?;
        self.0.push(Undo::Rename { from: to.to_owned(), to: from.to_owned() });
        Ok(())
    }

    /// Moves a file over `target` in one step. `kept` has the old content, and is moved back to undo it.
    pub(super) fn replace(&mut self, from: &Path, target: &Path, kept: &Path) -> Result<()> {
        disk::rename(from, target).map_err(in_file(target))?;
        self.0.push(Undo::Rename { from: kept.to_owned(), to: target.to_owned() });
        Ok(())
    }

    pub(crate) fn create_folder(&mut self, folder: &Path) -> Result<()> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing: Vec<&Path> = folder.ancestors().take_while(is_missing).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir_all(folder).map_err(in_file(folder))?;
            self.0.push(Undo::RemoveFolder(folder.to_owned()));
        }
        Ok(())
    }

    /// Takes every step back, the last first. It stops at a rename that fails, so that a journal stays in force.
    pub(crate) fn roll_back(&mut self) -> Result<()> {
        for step in std::mem::take(&mut self.0).into_iter().rev() {
            match step {
                Undo::Rename { from, to } if is_occupied(&from) => {
                    disk::rename(&from, &to).map_err(in_file(&to))?;
                }
                Undo::Rename { .. } => {}
                // This fails for a folder into which somebody has put a file, as it should.
                Undo::RemoveFolder(folder) => _ = fs::remove_dir(folder),
            }
        }
        Ok(())
    }
}
