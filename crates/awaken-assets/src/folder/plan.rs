//! What must change for a folder to hold exactly one project, as a value: a dry run and a real one share it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use awaken_core::{Bytes, Context, Diagnostic, Error, Result};

use super::attributes::{self, ATTRIBUTES_FILE};
use super::backups::{self, NextBackup};
use super::disk::Disk;
use super::join::Source;
use super::journal::{self, Journal, Kept, Staging, Step};
use super::reading::Reading;
use super::{Files, Written, base, codes, names};
use crate::files::backup::Slot;
use crate::files::{Change, Fingerprint, Transaction, UndoLog, changed_meanwhile};

const REMOVED: &str = ".sync/removed";
const MOST_BACKUPS_NAMED: usize = 5;

/// What becomes of old files besides those that the new ones replace.
#[derive(Clone, Copy)]
pub(super) struct Care {
    pub(super) keep: Keep,
    /// Move away the files that no index names.
    pub(super) sweep: bool,
}

/// What the project's files that are replaced or deleted are worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    /// The new project holds all that they held.
    Nothing,
    /// The project file had them too, and has been saved since.
    Routine,
    /// They may hold what nothing else does.
    Changes,
}

pub(super) struct Plan<'a> {
    disk: &'a Disk,
    named: HashSet<&'a str>,
    /// The files that the project holds in a poorer form, and so cannot give back.
    originals: &'a Files,
    care: Care,
    backup: NextBackup,
    journal: Journal,
    contents: Vec<Bytes>,
    /// The project's files that come and go, as an index names them.
    written: Vec<String>,
    removed: Vec<String>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(old: &'a Reading, files: &Files, care: Care) -> Result<Plan<'a>> {
        let (disk, root) = (&old.disk, old.disk.root());
        let named = old.owners.values().map(String::as_str).collect();
        let mut plan = Plan {
            disk,
            named,
            originals: &old.converted,
            care,
            backup: NextBackup::of(root),
            written: Vec::new(),
            removed: Vec::new(),
            journal: Journal::default(),
            contents: Vec::new(),
        };

        let mut staying = HashSet::new();
        for (path, content) in files {
            let located = disk.locate(path);
            if names::same_but_for_unicode_form(&located, path) && old.holds(&located, content) {
                staying.insert(disk.through_link(&located));
                staying.insert(located);
            } else {
                staying.insert(disk.through_link(path));
                staying.insert(path.clone());
                plan.write(path, content.clone())?;
            }
        }
        let in_the_way = files.keys().map(|path| disk.locate(path));
        let strays = old.strays().filter(|_| care.sweep).cloned();
        let mut leaving: Vec<_> = old.owners.values().cloned().chain(in_the_way).chain(strays).collect();
        leaving.sort();
        leaving.dedup();
        for path in leaving.iter().filter(|path| !staying.contains(*path) && is_file_or_link(&root.join(path))) {
            let step = plan.step(path, path)?;
            plan.removed.push(path.clone());
            plan.journal.removals.push(step);
        }
        if fs::symlink_metadata(root.join(ATTRIBUTES_FILE)).is_err() {
            plan.write(ATTRIBUTES_FILE, attributes::default_text().into_bytes().into())?;
        }
        Ok(plan)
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
        let is_in_project = is_named && self.care.keep != Keep::Changes && !self.originals.contains_key(path);
        let step = Step {
            path: target.to_owned(),
            keep_in: Some(if is_named { self.backup.changes.clone() } else { REMOVED.to_owned() }),
            unless_checksum: self.disk.fingerprint(path).filter(|_| is_in_project).map(|read| read.checksum),
            routine_in: (self.care.keep == Keep::Routine).then(|| self.backup.routine.clone()),
            ..Step::default()
        };
        journal::check_step(self.disk.root(), &step)?;
        let full = self.disk.root().join(target);
        match fs::symlink_metadata(&full) {
            Ok(old) if old.is_dir() => {
                Err(Error::new(codes::BAD_PATH, "a folder stands where a file belongs; move it away").in_file(full))
            }
            Ok(old) if is_named && old.is_file() && old.permissions().readonly() => {
                Err(Error::new(crate::codes::READ_ONLY, "the file is read-only; make it writable").in_file(full))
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
    ) -> Result<Written> {
        let root = self.disk.root();
        let (mut kept, mut vacant) = (Vec::new(), Vec::new());
        for step in self.journal.steps() {
            let path = root.join(&step.path);
            if !is_file_or_link(&path) {
                vacant.push(path);
            } else if let Some(place) = step.place_to_keep(root, step.unless_checksum.is_some() && !path.is_symlink()) {
                kept.push((step.path.clone(), place));
            }
        }
        let backups = report_kept(root, &kept, transaction.is_dry_run(), notes);
        if !transaction.is_dry_run() && self.journal.steps().next().is_some() {
            transaction.expect(&self.disk.source(self.written.iter().chain(&self.removed)));
            let staging = Staging::create(root)?;
            staging.fill(&self.journal, &self.contents, transaction.context())?;
            let files = self.files_after();
            let slots = [self.backup.changes_slot, self.backup.routine_slot];
            let root = root.to_owned();
            transaction.add(Staged { root, staging, journal: self.journal, vacant, files, slots, _lock: lock });
        }
        Ok(Written { written: self.written, removed: self.removed, backups, ..Written::default() })
    }

    /// What each of the project's files that change will hold.
    fn files_after(&self) -> Vec<(PathBuf, Option<Fingerprint>)> {
        let mut files: Vec<_> = self.removed.iter().map(|path| (self.disk.real_path(path), None)).collect();
        for (step, content) in self.journal.writes.iter().zip(&self.contents) {
            if names::stays_inside(&step.path) {
                files.push((self.disk.real_path(&step.path), Some(Fingerprint::of(content))));
            }
        }
        files
    }
}

/// A plan whose new files are written, and wait for a commit.
struct Staged {
    root: PathBuf,
    staging: Staging,
    journal: Journal,
    /// The paths at which there was no file when the plan was made.
    vacant: Vec<PathBuf>,
    files: Vec<(PathBuf, Option<Fingerprint>)>,
    slots: [Slot; 2],
    _lock: Option<File>,
}

impl Change for Staged {
    fn apply(&mut self, log: &mut UndoLog, _: bool, context: &Context) -> Result<()> {
        if let Some(path) = self.vacant.iter().find(|path| fs::symlink_metadata(path).is_ok()) {
            return Err(changed_meanwhile().in_file(path));
        }
        self.staging.apply(&self.journal, log, context)
    }

    fn finish(&mut self) -> Vec<(PathBuf, Option<Fingerprint>)> {
        self.staging.finish(&self.journal);
        base::forget_oldest(&self.root);
        for slot in self.slots.iter().filter(|slot| slot.path.exists()) {
            slot.remove_expiring();
        }
        std::mem::take(&mut self.files)
    }
}

/// Warns of each kept file that may be the only copy of somebody's work, and returns the folders that hold backups.
pub(super) fn report_kept(root: &Path, kept: &[Kept], dry_run: bool, notes: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let verb = if dry_run { "would be" } else { "was" };
    let (strays, replaced): (Vec<_>, Vec<_>) =
        kept.iter().partition(|(_, place)| place.starts_with(root.join(REMOVED)));
    for (path, place) in strays {
        let message = format!("no index names this file, so it {verb} moved to {}", place.display());
        notes.push(Diagnostic::warning(codes::STRAY_FILE, message).in_file(root.join(path)));
    }
    let folder_of = |(path, place): &&Kept| place.ancestors().nth(path.split('/').count()).map(Path::to_owned);
    let mut folders: Vec<_> = replaced.iter().filter_map(folder_of).collect();
    folders.sort();
    folders.dedup();
    for folder in folders.iter().filter(|folder| !backups::is_routine(folder)) {
        let inside = replaced.iter().filter(|(_, place)| place.starts_with(folder));
        let paths: Vec<&str> = inside.map(|(path, _)| path.as_str()).collect();
        let (named, others) = paths.split_at(paths.len().min(MOST_BACKUPS_NAMED));
        let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        let message = format!("a backup of {}{more} {verb} kept in {}", named.join(", "), folder.display());
        notes.push(Diagnostic::warning(codes::CHANGES_BACKED_UP, message).in_file(root));
    }
    folders
}

fn is_file_or_link(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| !found.is_dir())
}
