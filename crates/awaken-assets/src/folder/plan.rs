//! What must change for a folder to hold exactly one project, as a value: a dry run and a real one share it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use awaken_core::{Bytes, Context, Diagnostic, Error, Limits, Result};

use super::attributes::{self, ATTRIBUTES_FILE};
use super::difference::{Difference, Tidying};
use super::disk::Disk;
use super::file_tree::FileMap;
use super::journal::{self, Journal, Staging, Step};
use super::kept::{self, Kept, REMOVED};
use super::loaded::LoadedFolder;
use super::options::Changes;
use super::{base, codes, names};
use crate::files::Transaction;
use crate::files::change::{Change, ChangedFile};
use crate::files::disk::{changed_meanwhile, is_occupied};
use crate::files::fingerprint::Fingerprint;
use crate::files::folder_backup::NextBackup;
use crate::files::slot::Slot;
use crate::files::undo::UndoLog;

/// What becomes of the files that are in the folder now.
#[derive(Clone, Copy)]
pub(super) struct Cleanup {
    pub(super) backup: BackupKind,
    pub(super) tidying: Tidying,
}

/// Which backup the project's files get when they are replaced or deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BackupKind {
    /// The new project holds all that they held.
    NotNeeded,
    /// The project file had them too, and has been saved since.
    Routine,
    /// They may hold what nothing else does.
    Changes,
}

pub(super) struct Plan<'a> {
    disk: &'a Disk,
    named: HashSet<&'a str>,
    /// The files that the project holds in a poorer form, and so cannot give back.
    originals: &'a FileMap,
    backup_kind: BackupKind,
    backup: NextBackup,
    journal: Journal,
    contents: Vec<Bytes>,
    /// The project's files that come and go, as an index names them.
    written: Vec<String>,
    removed: Vec<String>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(old: &'a LoadedFolder, files: &FileMap, cleanup: Cleanup, limits: &Limits) -> Result<Plan<'a>> {
        let root = old.tree.root();
        let mut plan = Plan {
            disk: &old.tree,
            named: old.paths.values().map(String::as_str).collect(),
            originals: &old.converted,
            backup_kind: cleanup.backup,
            backup: NextBackup::of(root),
            written: Vec::new(),
            removed: Vec::new(),
            journal: Journal::default(),
            contents: Vec::new(),
        };
        let through_link = |path: &str| old.tree.through_link(path);
        let Difference { written, leaving } = Difference::between(old, files, cleanup.tidying, through_link, limits);
        for (path, content) in written {
            plan.write(path, content.clone())?;
        }
        for path in leaving {
            if is_file_or_link(&root.join(&path)) {
                plan.remove(path)?;
            }
        }
        if !is_occupied(&root.join(ATTRIBUTES_FILE)) {
            plan.write(ATTRIBUTES_FILE, attributes::default_text().into_bytes().into())?;
        }
        Ok(plan)
    }

    fn remove(&mut self, path: String) -> Result<()> {
        let step = self.step(&path, &path)?;
        self.journal.removals.push(step);
        self.removed.push(path);
        Ok(())
    }

    /// Also writes a file of `.sync/`, as the last step.
    pub(super) fn record(&mut self, path: String, content: Bytes) {
        self.journal.writes.push(Step { path, ..Step::default() });
        self.contents.push(content);
    }

    fn write(&mut self, path: &str, content: Bytes) -> Result<()> {
        let step = self.step(path, &self.disk.through_link(path))?;
        self.written.push(path.to_owned());
        self.journal.writes.push(step);
        self.contents.push(content);
        Ok(())
    }

    /// How `target`, which an index knows as `path`, is emptied. Whatever could stop that is refused here.
    fn step(&self, path: &str, target: &str) -> Result<Step> {
        let is_named = self.named.contains(path);
        let keep_in = if is_named { &self.backup.changes.name } else { REMOVED };
        let mut step = Step { path: target.to_owned(), keep_in: Some(keep_in.to_owned()), ..Step::default() };
        let is_held_elsewhere =
            is_named && self.backup_kind != BackupKind::Changes && !self.originals.contains_key(path);
        if is_held_elsewhere {
            step.unless_checksum = self.disk.checksum(path);
        }
        if self.backup_kind == BackupKind::Routine {
            step.routine_in = Some(self.backup.routine.name.clone());
        }
        journal::check_step(self.disk.root(), &step)?;
        let full = self.disk.root().join(target);
        match fs::symlink_metadata(&full) {
            Ok(old) if old.is_dir() => Err(Error::new(codes::BAD_PATH, "a folder stands where a file belongs")
                .with_remedy("move it away")
                .in_file(full)),
            Ok(old) if is_named && old.is_file() && old.permissions().readonly() => {
                Err(Error::new(crate::codes::READ_ONLY, "the file is read-only")
                    .with_remedy("make it writable")
                    .in_file(full))
            }
            _ => Ok(step),
        }
    }

    /// Hands the plan to `transaction`, with the lock that keeps readers out, and says what its commit will do.
    pub(super) fn stage(
        self,
        transaction: &mut Transaction,
        lock: Option<File>,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Changes> {
        let root = self.disk.root();
        let mut kept = Vec::new();
        let mut vacant = Vec::new();
        for step in self.journal.steps() {
            let path = root.join(&step.path);
            if !is_file_or_link(&path) {
                vacant.push(path);
                continue;
            }
            let has_its_checksum = step.unless_checksum.is_some() && !path.is_symlink();
            if let Some(place) = step.place_to_keep(root, has_its_checksum)? {
                kept.push(Kept { path: step.path.clone(), place });
            }
        }
        let backups = kept::report(root, &kept, transaction.is_dry_run(), notes);
        if !transaction.is_dry_run() && self.journal.steps().next().is_some() {
            transaction.expect(&self.disk.source(self.written.iter().chain(&self.removed)));
            let mut staging = Staging::of(root);
            staging.fill(&self.journal, &self.contents, transaction.context())?;
            let files = self.files_after();
            let slots = [self.backup.changes.slot, self.backup.routine.slot];
            let root = root.to_owned();
            transaction.add(StagedPlan { root, staging, journal: self.journal, vacant, files, slots, _lock: lock });
        }
        Ok(Changes { written: self.written, removed: self.removed, backups, ..Changes::default() })
    }

    /// What each of the project's files that change will hold.
    fn files_after(&self) -> Vec<ChangedFile> {
        let mut files: Vec<_> = self
            .removed
            .iter()
            .map(|path| ChangedFile { real_path: self.disk.real_path(path), content: None })
            .collect();
        for (step, content) in self.journal.writes.iter().zip(&self.contents) {
            if names::stays_inside(&step.path) {
                let content = Some(Fingerprint::of(content));
                files.push(ChangedFile { real_path: self.disk.real_path(&step.path), content });
            }
        }
        files
    }
}

/// A plan whose new files are written, and wait for a commit.
struct StagedPlan {
    root: PathBuf,
    staging: Staging,
    journal: Journal,
    /// The paths at which there was no file when the plan was made.
    vacant: Vec<PathBuf>,
    files: Vec<ChangedFile>,
    slots: [Slot; 2],
    _lock: Option<File>,
}

impl Change for StagedPlan {
    fn apply(&mut self, log: &mut UndoLog, _: bool, context: &Context) -> Result<()> {
        if let Some(path) = self.vacant.iter().find(|path| is_occupied(path)) {
            return Err(changed_meanwhile().in_file(path));
        }
        self.staging.apply(&self.journal, log, context)
    }

    fn finish(&mut self) -> Vec<ChangedFile> {
        self.staging.finish(&self.journal);
        base::forget_oldest(&self.root);
        for slot in self.slots.iter().filter(|slot| slot.path.exists()) {
            slot.remove_expiring();
        }
        std::mem::take(&mut self.files)
    }
}

fn is_file_or_link(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| !found.is_dir())
}
