//! Changing many files of a folder as one, even if the process is killed.
//!
//! A transaction can undo its renames only while it runs. One rename is atomic, so a single file needs no more.
//!
//! Invariant: nothing in the folder is touched until every new file is whole in `.sync/staging/` and a journal
//! there lists the steps. From then on only renames are left, which need no space, and any later run can finish them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use awaken_core::internal::parallel;
use awaken_core::json::parse_file;
use awaken_core::{Bytes, Context, Error, Field, Result, define_record};

use super::attributes::ATTRIBUTES_FILE;
use super::disk::check_reachable;
use super::kept::Kept;
use super::{codes, names};
use crate::files::disk::{finish_new_file, if_present, in_file, is_occupied, remove_file, rename, sync_folder};
use crate::files::undo::UndoLog;
use crate::files::unpacked::{SYNC, obstacle};

const GITIGNORE: &str = ".sync/.gitignore";
const STAGING: &str = ".sync/staging";
pub(super) const JOURNAL: &str = ".sync/staging/journal.json";
/// The journal, until it takes effect.
const DRAFT: &str = ".sync/staging/draft.json";
/// Present until the removals are done. Where case does not count, a second round could remove a new file.
const REMOVING: &str = ".sync/staging/removing";

define_record! {
    /// One path to empty, and what becomes of the file there.
    pub(super) struct Step {
        /// From the folder's top.
        pub(super) path: String,
        /// The folder that the old file is moved to. With none, the file is ours and is just replaced.
        pub(super) keep_in: Option<String>,
        /// If the old file still has this checksum, it is moved to `routine_in` instead, or with none is dropped.
        pub(super) unless_checksum: Option<u32>,
        pub(super) routine_in: Option<String>,
    }
}

define_record! {
    /// The steps of one run, in order.
    pub(super) struct Journal {
        /// Files that go.
        pub(super) removals: Vec<Step>,
        /// Files that come. Each is staged under its index in this list.
        pub(super) writes: Vec<Step>,
    }
}

impl Step {
    /// Where the old file goes, if it is kept. That is never over another.
    pub(super) fn place_to_keep(&self, root: &Path, has_its_checksum: bool) -> Result<Option<PathBuf>> {
        let folder = if has_its_checksum { &self.routine_in } else { &self.keep_in };
        let Some(folder) = folder else { return Ok(None) };
        let mut place = format!("{folder}/{}", self.path);
        let mut number = 2_u64;
        while obstacle(root, &place)?.is_some() || is_occupied(&root.join(&place)) {
            place = format!("{folder}/{number}/{}", self.path);
            number += 1;
        }
        Ok(Some(root.join(place)))
    }
}

impl Journal {
    pub(super) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.removals.iter().chain(&self.writes)
    }
}

/// A folder's staging place, which is cleared when this is dropped, unless a journal there is in force.
pub(super) struct Staging {
    root: PathBuf,
    /// It is made only when a file is put there.
    is_made: bool,
    /// Whether `.sync/` is to go as well, since we made it and have put nothing else there.
    is_sync_new: bool,
    prepared_files: usize,
}

/// A file of `.sync/`, whole in the staging place. One file needs no journal.
pub(super) struct Prepared {
    staged: PathBuf,
    target: PathBuf,
}

impl Staging {
    pub(super) fn of(root: &Path) -> Staging {
        Staging { root: root.to_owned(), is_made: false, is_sync_new: false, prepared_files: 0 }
    }

    fn make(&mut self) -> Result<()> {
        if self.is_made {
            return Ok(());
        }
        let root = &self.root;
        check_reachable(root, JOURNAL)?;
        check_not_interrupted(root)?;
        clear_staging(root)?;
        self.is_made = true;
        self.is_sync_new = !root.join(SYNC).exists();
        fs::create_dir_all(root.join(STAGING)).map_err(in_file(root))?;
        if !is_ignored_by_git(root) {
            let ignore = root.join(GITIGNORE);
            stage(&staged(root, 0), b"*\n", &ignore)?;
            rename(&staged(root, 0), &ignore).map_err(in_file(&ignore))?;
        }
        Ok(())
    }

    /// Writes the new files, and the journal under a name that has no effect yet.
    pub(super) fn fill(&mut self, journal: &Journal, contents: &[Bytes], context: &Context) -> Result<()> {
        self.make()?;
        let root = &self.root;
        let phase = context.phase("Writing files", contents.len());
        let writes: Vec<_> = journal.writes.iter().zip(contents).enumerate().collect();
        let results = parallel::map(&writes, |(index, (step, content))| {
            stage(&staged(root, *index), content, &root.join(&step.path))?;
            phase.advance();
            Ok(())
        });
        results.into_iter().collect::<Result<()>>()?;
        stage(&root.join(REMOVING), b"", &root.join(JOURNAL))?;
        stage(&root.join(DRAFT), journal.to_json()?.to_string().as_bytes(), &root.join(JOURNAL))?;
        sync_folder(&root.join(STAGING));
        Ok(())
    }

    pub(super) fn apply(&self, journal: &Journal, log: &mut UndoLog, context: &Context) -> Result<()> {
        log.rename(&self.root.join(DRAFT), &self.root.join(JOURNAL))?;
        sync_folder(&self.root.join(STAGING));
        replay(&self.root, journal, log, context)?;
        Ok(())
    }

    /// Ends a run whose steps are all done. If this fails, the next run ends it.
    pub(super) fn finish(&mut self, journal: &Journal) {
        self.is_sync_new = false;
        _ = close(&self.root, journal);
    }

    /// Replaces one file of `.sync/`.
    pub(super) fn replace(&mut self, path: &str, content: &[u8]) -> Result<()> {
        let prepared = self.prepare(path, |out| out.write_all(content))?;
        self.put(prepared, None)
    }

    /// Writes what is to be the file at `path` in `.sync/`.
    pub(super) fn prepare(
        &mut self,
        path: &str,
        produce: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Prepared> {
        self.make()?;
        let prepared = Prepared { staged: staged(&self.root, self.prepared_files), target: self.root.join(path) };
        self.prepared_files += 1;
        stage_with(&prepared.staged, &prepared.target, |file| {
            let mut out = BufWriter::new(file);
            produce(&mut out)?;
            out.flush()
        })?;
        Ok(prepared)
    }

    /// Puts a file in its place. The old one is moved to `keep_as`, if that is given.
    pub(super) fn put(&mut self, Prepared { staged, target }: Prepared, keep_as: Option<&Path>) -> Result<()> {
        if let Some(place) = keep_as {
            UndoLog::default().rename(&target, place)?;
        }
        rename(&staged, &target).map_err(in_file(&target))?;
        self.is_sync_new = false;
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        if self.is_made && !self.root.join(JOURNAL).exists() {
            _ = fs::remove_dir_all(self.root.join(if self.is_sync_new { SYNC } else { STAGING }));
        }
    }
}

/// Refuses a folder that a killed run left half written. [`repair`](super::repair()) finishes that run.
pub fn check_not_interrupted(root: &Path) -> Result<()> {
    if root.join(JOURNAL).exists() { Err(half_written().in_file(root)) } else { Ok(()) }
}

/// Whether `.sync/` has the file that keeps it out of git, which every write to it restores.
pub(super) fn is_ignored_by_git(root: &Path) -> bool {
    is_occupied(&root.join(GITIGNORE))
}

/// Whether a run is writing the folder, or was killed while it did.
pub(super) fn is_staged(root: &Path) -> bool {
    root.join(STAGING).exists()
}

pub(super) fn half_written() -> Error {
    Error::new(codes::HALF_WRITTEN, "the folder is half written, because a run was interrupted")
        .with_remedy("sync it, which finishes the run")
}

/// Finishes an interrupted run, or clears away one that had changed nothing yet. `None` when there was none to finish.
pub(super) fn recover(root: &Path, context: &Context) -> Result<Option<Vec<Kept>>> {
    let path = root.join(JOURNAL);
    if !is_staged(root) {
        return Ok(None);
    }
    check_reachable(root, JOURNAL)?;
    if !fs::symlink_metadata(&path).is_ok_and(|found| found.is_file()) {
        clear_staging(root)?;
        return Ok(None);
    }
    let read = || Journal::read(parse_file(&fs::read(&path)?, &context.limits)?.value.view());
    let journal = read().map_err(|error| error.in_file(&path))?;
    let kept = replay(root, &journal, &mut UndoLog::default(), context)?;
    close(root, &journal)?;
    Ok(Some(kept))
}

fn clear_staging(root: &Path) -> Result<()> {
    let staging = root.join(STAGING);
    if_present(fs::remove_dir_all(&staging)).map_err(in_file(&staging))?;
    Ok(())
}

fn staged(root: &Path, index: usize) -> PathBuf {
    root.join(STAGING).join(index.to_string())
}

fn stage(path: &Path, content: &[u8], target: &Path) -> Result<()> {
    stage_with(path, target, |file| file.write_all(content))
}

/// Writes what will become `target`, with the mode that `target` has. An error names `target`.
fn stage_with(path: &Path, target: &Path, produce: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let write = || {
        let mut file = File::create_new(path)?;
        produce(&mut file)?;
        finish_new_file(&file, fs::symlink_metadata(target).ok().filter(fs::Metadata::is_file).as_ref())
    };
    write().map_err(in_file(target))
}

/// Does the steps that are not done yet.
fn replay(root: &Path, journal: &Journal, log: &mut UndoLog, context: &Context) -> Result<Vec<Kept>> {
    for step in journal.steps() {
        check_step(root, step)?;
    }
    let phase = context.phase("Replacing files", journal.steps().count());
    let mut kept = Vec::new();
    if root.join(REMOVING).exists() {
        for (index, step) in journal.removals.iter().enumerate() {
            kept.extend(move_aside(root, step, &format!("removed-{index}"), log)?);
            phase.advance();
        }
        log.rename(&root.join(REMOVING), &root.join(STAGING).join("removed"))?;
    }
    for (index, step) in journal.writes.iter().enumerate() {
        if staged(root, index).exists() {
            kept.extend(move_aside(root, step, &format!("replaced-{index}"), log)?);
            log.rename(&staged(root, index), &root.join(&step.path))?;
            phase.advance();
        }
    }
    Ok(kept)
}

fn close(root: &Path, journal: &Journal) -> Result<()> {
    for step in &journal.removals {
        remove_emptied_folders(root, &step.path);
    }
    let folders: BTreeSet<_> = journal.steps().flat_map(|step| Path::new(&step.path).ancestors().skip(1)).collect();
    for folder in folders {
        sync_folder(&root.join(folder));
    }
    remove_file(&root.join(JOURNAL)).map_err(in_file(root))?;
    clear_staging(root)
}

/// A journal is read from disk, so it is trusted no more than an index.
pub(super) fn check_step(root: &Path, step: &Step) -> Result<()> {
    let is_in_sync = |path: &str| path.strip_prefix(".sync/").is_some_and(names::stays_inside);
    let is_ours = names::stays_inside(&step.path) || step.path == ATTRIBUTES_FILE || is_in_sync(&step.path);
    let folders: Vec<&String> = step.keep_in.iter().chain(&step.routine_in).collect();
    if !is_ours || !folders.iter().all(|folder| is_in_sync(folder)) {
        let message = format!("a step for {:?} leads out of the folder", step.path);
        return Err(Error::new(codes::BAD_PATH, message)
            .with_remedy(format!("delete {STAGING}"))
            .in_file(root.join(JOURNAL)));
    }
    check_reachable(root, &step.path)?;
    for folder in folders {
        check_reachable(root, &format!("{folder}/"))?;
    }
    Ok(())
}

/// Moves the old file of a step away. One that is not kept waits under `name` in the staging place, for an undo.
fn move_aside(root: &Path, step: &Step, name: &str, log: &mut UndoLog) -> Result<Option<Kept>> {
    let path = root.join(&step.path);
    let Ok(old) = fs::symlink_metadata(&path) else { return Ok(None) };
    let has_checksum = |expected| fs::read(&path).is_ok_and(|bytes| crc32fast::hash(&bytes) == expected);
    let is_as_read = old.is_file() && step.unless_checksum.is_some_and(has_checksum);
    let Some(place) = step.place_to_keep(root, is_as_read)? else {
        log.rename(&path, &root.join(STAGING).join(name))?;
        return Ok(None);
    };
    log.rename(&path, &place)?;
    Ok(Some(Kept { path: step.path.clone(), place }))
}

fn remove_emptied_folders(root: &Path, removed: &str) {
    for (end, _) in removed.rmatch_indices('/') {
        // This fails for a folder that still holds something, as it should.
        _ = fs::remove_dir(root.join(&removed[..end]));
    }
}
