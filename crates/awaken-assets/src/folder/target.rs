//! The steps that every write to a folder takes.

use std::fs::File;
use std::path::Path;

use awaken_core::{Bytes, Diagnostic, Error, Result};

use super::attributes::ATTRIBUTES_FILE;
use super::canonical::Unpackable;
use super::file_tree::FileMap;
use super::loaded::LoadedFolder;
use super::options::{Changes, Options};
use super::plan::{Cleanup, Plan};
use super::repair::repair;
use super::{base, codes, disk, force, journal};
use crate::files::Transaction;
use crate::files::disk::list;
use crate::files::unpacked::{SYNC, is_project_folder};
use crate::layout::{self, PROJECT_FILE};
use crate::pairing;

/// What git and we put in a folder that its owner would call empty.
const HOUSEKEEPING: &[&str] = &[SYNC, ".git", ATTRIBUTES_FILE, ".gitignore"];

/// A folder that may be written: locked, repaired and read.
pub(super) struct Target {
    pub(super) loaded: LoadedFolder,
    pub(super) is_empty: bool,
    lock: Option<File>,
}

impl Target {
    /// To be made to hold `project`.
    pub(super) fn open(
        root: &Path,
        project: &Unpackable,
        options: &Options,
        transaction: &mut Transaction,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Target> {
        transaction.claim(root)?;
        notes.extend(repair(root, transaction)?);
        transaction.create_folder(root)?;
        let lock = disk::lock(root);
        journal::check_not_interrupted(root)?;
        let is_empty = is_empty(list(root)?.iter().map(|entry| entry.name.as_str()));
        if !is_empty {
            let is_ours = is_project_folder(root) || base::has_any(root);
            check_is_ours(root.join(PROJECT_FILE).exists(), is_ours).map_err(|error| error.in_file(root))?;
        }
        let loaded = LoadedFolder::load(root, Some(&project.document), transaction.context())?;
        if let Some(damage) = damage(&loaded, is_empty).filter(|_| !options.force) {
            return Err(force::unreadable(damage.clone()));
        }
        Ok(Target { loaded, is_empty, lock })
    }

    /// A folder that holds a project, none of whose files is missing or damaged.
    pub(super) fn open_whole(
        root: &Path,
        transaction: &mut Transaction,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Target> {
        transaction.claim(root)?;
        notes.extend(repair(root, transaction)?);
        let lock = disk::lock(root);
        let loaded = LoadedFolder::load(root, None, transaction.context())?;
        loaded.checked_project(notes)?;
        Ok(Target { loaded, is_empty: false, lock })
    }

    /// Makes it hold `files`. With `agreed`, a project file and its bytes, it also records that the two agree.
    pub(super) fn stage(
        &mut self,
        files: &FileMap,
        agreed: Option<(&Path, &Bytes)>,
        cleanup: Cleanup,
        transaction: &mut Transaction,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Changes> {
        let root = self.loaded.tree.root();
        let mut plan = Plan::new(&self.loaded, files, cleanup, &transaction.context().limits)?;
        if let Some((file, bytes)) = agreed
            && !base::is_recorded(file, root, |out| out.write_all(bytes))
        {
            plan.record(pairing::base_path(file, root), bytes.clone());
        }
        plan.stage(transaction, self.lock.take(), notes)
    }
}

/// Whether its owner would call a folder empty that has these names at its top.
pub(super) fn is_empty<'a>(mut names: impl Iterator<Item = &'a str>) -> bool {
    names.all(|name| HOUSEKEEPING.contains(&name) || layout::is_file_managers(name))
}

/// Why a write would replace what could not be read, if it would.
pub(super) fn damage<Tree>(folder: &LoadedFolder<Tree>, is_empty: bool) -> Option<&Error> {
    folder.project.as_ref().err().filter(|_| !is_empty && !folder.only_lacks_files)
}

/// Refuses a folder that holds something else than a project. A base vouches for one whose `project.json` is damaged.
pub(super) fn check_is_ours(has_project_file: bool, is_ours: bool) -> Result<()> {
    let cause = if !has_project_file {
        "the folder is not empty and has no project.json"
    } else if !is_ours {
        "the folder is not empty, and its project.json is another tool's"
    } else {
        return Ok(());
    };
    Err(Error::new(codes::NOT_A_PROJECT_FOLDER, cause).with_remedy("name a new or empty folder"))
}
