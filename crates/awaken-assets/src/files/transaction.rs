//! Changing any number of files and folders as one.
//!
//! Invariant: nothing that a user can see changes before `commit`, and a `commit` that fails puts everything back.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;

use awaken_core::{Context, Error, Result, codes as core_codes};

use super::backup::Backups;
use super::change::Change;
use super::disk::{BUFFER_BYTES, if_present, in_file, read_start};
use super::lock::Lock;
use super::paths::{folder_of, follow_links, real_path, with_listed_name};
use super::removal::Removal;
use super::replacement::{MAGIC_BYTES, Replacement};
use super::source::Source;
use super::stamp::Stamp;
use super::undo::UndoLog;
use super::unpacked::root_of_part;
use super::windows;
use crate::{codes, is_project};

/// Writes files and folders: all of them, or none.
///
/// [`lock`](Self::lock) what you will change, read it, say what you [`expect`](Self::expect) to find there, write, and
/// [`commit`](Self::commit). Dropping it changes nothing. A file keeps its mode, a symbolic link is written through,
/// a read-only file is refused, and a file whose bytes would not change is left alone.
///
/// ```no_run
/// use awaken_assets::files::Transaction;
/// use awaken_assets::{ProjectBundle, core::Context};
///
/// let mut transaction = Transaction::new(&Context::default());
/// transaction.lock(["game.awaken"])?; // other runs wait from here on
/// let mut project = ProjectBundle::open("game.awaken")?;
/// project.set_entry("Level 2");
/// project.save_in(&mut transaction, "game.awaken")?;
/// transaction.commit()?;
/// # Ok::<(), awaken_assets::Error>(())
/// ```
#[must_use]
pub struct Transaction {
    context: Context,
    dry_run: bool,
    changes: Vec<Box<dyn Change>>,
    /// The real paths that are written.
    targets: HashSet<PathBuf>,
    expected: Vec<Source>,
    backups: Backups,
    /// By real path.
    locks: HashMap<PathBuf, Lock>,
    new_folders: UndoLog,
}

/// Whether a write keeps the file that it replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backup {
    /// As `<file>.bak`, then `.bak.1` and so on; for a part of an unpacked project, in its `.sync/backups/`.
    Always,
    /// The old file can be made again, or the new one holds all that it held.
    NotNeeded,
}

/// How to save. Start from `default()` and change a field.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Only find out whether the file would change.
    pub dry_run: bool,
    /// Keep a backup of the old file even if the new one loses nothing of it.
    pub back_up: bool,
}

/// What a write did to one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// Whether the bytes differ from those that were there. If not, the file was left alone.
    pub changed: bool,
    /// Where the old file was kept.
    pub backup: Option<PathBuf>,
}

impl Transaction {
    /// Starts with nothing locked. `context` hears of progress, and of any wait for a lock.
    pub fn new(context: &Context) -> Transaction {
        Transaction {
            context: context.clone(),
            dry_run: false,
            changes: Vec::new(),
            targets: HashSet::new(),
            expected: Vec::new(),
            backups: Backups::default(),
            locks: HashMap::new(),
            new_folders: UndoLog::default(),
        }
    }

    /// In a dry run, each write only says what it would do.
    pub fn dry_run(mut self, dry_run: bool) -> Transaction {
        self.dry_run = dry_run;
        self
    }

    /// Whether its commit will change nothing, so that a report should say "would".
    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    /// Keeps other transactions away from these files and folders, after waiting up to a minute for them.
    ///
    /// Name them all in one call: two runs then take them in the same order, and never wait for each other.
    pub fn lock(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        let mut paths: Vec<(PathBuf, PathBuf)> =
            paths.into_iter().map(|path| (real_path(path.as_ref()), path.as_ref().to_owned())).collect();
        paths.sort();
        for (real, path) in paths {
            if self.dry_run || is_device(&path) || self.locks.contains_key(&real) {
                continue;
            }
            if let Some(lock) = Lock::take(&real, &self.context).map_err(|error| error.in_file(path))? {
                self.locks.insert(real, lock);
            }
        }
        Ok(())
    }

    /// The file system's time when `path` was locked, if its stamps can be relied on.
    pub(crate) fn clock(&self, path: &Path) -> Option<Stamp> {
        self.locks.get(&real_path(path))?.clock
    }

    /// As [`clock`](Self::clock), but the time now.
    #[cfg(feature = "folder")]
    pub(crate) fn clock_now(&self, path: &Path) -> Option<Stamp> {
        self.locks.get(&real_path(path))?.clock_now()
    }

    /// Makes the commit fail if `source` has changed by then, as it does when a program that takes no lock saves it.
    ///
    /// Call this before the write that replaces it.
    pub fn expect(&mut self, source: &Source) {
        self.expected.push(source.clone());
    }

    /// Makes a folder and those above it, which go again unless the transaction is committed.
    pub fn create_folder(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        if self.dry_run { Ok(()) } else { self.new_folders.create_folder(folder.as_ref()) }
    }

    /// [`write_with`](Self::write_with) of bytes in memory.
    pub fn write(&mut self, path: impl AsRef<Path>, backup: Backup, bytes: &[u8]) -> Result<Written> {
        self.write_with(path, backup, |out| Ok(out.write_all(bytes)?))
    }

    /// Locks a file, and prepares to replace it with what `produce` writes. The result holds once it is committed.
    ///
    /// A project is replaced only by a project. A pipe or a device cannot be replaced, and is written to at once.
    pub fn write_with(
        &mut self,
        path: impl AsRef<Path>,
        backup: Backup,
        produce: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Written> {
        let path = path.as_ref();
        check_folder_exists(path)?;
        self.lock([path])?;
        self.stage(path, b"", backup, produce)
    }

    /// Writes a file that belongs to `main`, at the relative path `name` from it, and makes the folders on the way.
    ///
    /// The lock of `main` covers it, since there may be more such files than a process can hold open.
    pub fn write_beside(&mut self, main: &Path, name: &str, backup: Backup, bytes: &[u8]) -> Result<Written> {
        let path = main.with_file_name(name);
        check_folder_exists(main)?;
        self.lock([main])?;
        self.create_folder(folder_of(&path))?;
        let owner = main.file_name().unwrap_or_default().as_encoded_bytes();
        self.stage(&path, owner, backup, |out| Ok(out.write_all(bytes)?))
    }

    /// Locks a file, and prepares to remove it. A project or a read-only file is refused, as for a write.
    pub(crate) fn remove(&mut self, path: &Path, backup: Backup) -> Result<Written> {
        self.lock([path])?;
        let Some(old) = if_present(fs::metadata(path)).map_err(in_file(path))? else { return Ok(Written::default()) };
        if old.permissions().readonly() {
            return Err(read_only().in_file(path));
        }
        check_kinds(path, &read_start(path), &[]).map_err(|error| error.in_file(path))?;
        if self.dry_run {
            return Ok(Written { changed: true, backup: None });
        }
        let slot = (backup == Backup::Always && old.len() > 0).then(|| self.backups.slot_for(&with_listed_name(path)));
        let backup = slot.as_ref().map(|slot| slot.path.clone());
        self.add(Removal::new(path, old, slot));
        Ok(Written { changed: true, backup })
    }

    fn stage(
        &mut self,
        path: &Path,
        owner: &[u8],
        backup: Backup,
        produce: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Written> {
        let staged = if is_device(path) {
            write_to_device(path, self.dry_run, produce)
        } else {
            self.stage_file(path, owner, backup, produce)
        };
        // What `produce` finds wrong is about its input, not about this file.
        staged.map_err(|error| match error.kind() {
            core_codes::IO | codes::READ_ONLY | codes::FILE_EXISTS => error.in_file(path),
            _ => error,
        })
    }

    fn stage_file(
        &mut self,
        path: &Path,
        owner: &[u8],
        backup: Backup,
        produce: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Written> {
        let old = if_present(fs::metadata(path))?;
        if old.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::Error::from(ErrorKind::IsADirectory).into());
        }
        self.claim(path)?;
        let target = with_listed_name(&follow_links(path));
        let is_read_only = old.as_ref().is_some_and(|old| old.permissions().readonly());
        let writes = !self.dry_run && !is_read_only;
        let watched = self.expected.iter().find(|source| source.is_at(path));
        let prepared = thread::scope(|scope| {
            // Reading the old file now, on another core, leaves the commit only a look at its stamp.
            if writes && let Some(source) = watched {
                _ = thread::Builder::new().spawn_scoped(scope, || source.check());
            }
            Replacement::prepare(&target, owner, writes, watched.is_some(), produce)
        });
        let Some(mut replacement) = prepared? else { return Ok(Written::default()) };
        if is_read_only {
            return Err(read_only());
        }
        let old_start = read_start(&target);
        check_kinds(&target, &old_start, &replacement.start)?;
        if self.dry_run {
            return Ok(Written { changed: true, backup: None });
        }
        if backup == Backup::Always && !old_start.is_empty() {
            replacement.backup = Some(self.backups.slot_for(&target));
        }
        let backup = replacement.backup.as_ref().map(|slot| slot.path.clone());
        self.add(replacement);
        Ok(Written { changed: true, backup })
    }

    /// Refuses a second write to one place, which would undo the first.
    pub(crate) fn claim(&mut self, path: &Path) -> Result<()> {
        if self.targets.insert(real_path(path)) {
            return Ok(());
        }
        Err(Error::new(codes::FILE_EXISTS, "this would be written twice").with_remedy("name it once").in_file(path))
    }

    pub(crate) fn add(&mut self, change: impl Change + 'static) {
        self.changes.push(Box::new(change));
    }

    /// Makes every write take effect, in the order in which they were made, or on an error none.
    pub fn commit(mut self) -> Result<()> {
        self.apply()
    }

    /// As [`commit`](Self::commit), but the locks are held until it is dropped.
    pub(crate) fn apply(&mut self) -> Result<()> {
        let mut changes = std::mem::take(&mut self.changes);
        let count = changes.len();
        if count > 0 {
            for source in &self.expected {
                source.check()?;
            }
        }
        let mut log = UndoLog::default();
        for (index, change) in changes.iter_mut().enumerate() {
            if let Err(error) = change.apply(&mut log, index + 1 == count, &self.context) {
                return Err(roll_back(&mut log, error));
            }
        }
        self.new_folders = UndoLog::default();
        let mut files = Vec::new();
        for change in &mut changes {
            files.extend(change.finish());
        }
        for source in std::mem::take(&mut self.expected) {
            source.update(&files);
        }
        Ok(())
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // Staged files go while the locks are held, and folders once they are empty.
        self.changes.clear();
        self.locks.clear();
        _ = self.new_folders.roll_back();
    }
}

fn roll_back(log: &mut UndoLog, cause: Error) -> Error {
    let Err(second) = log.roll_back() else { return cause };
    cause.map_diagnostic(|mut both| {
        both.message += &format!(" (and what was written before it could not be put back: {second})");
        both
    })
}

fn read_only() -> Error {
    Error::new(codes::READ_ONLY, "the file is read-only").with_remedy("make it writable, or write elsewhere")
}

/// A backup would save the bytes, but not the person who finds that the project no longer opens.
fn check_kinds(target: &Path, old_start: &[u8], new_start: &[u8]) -> Result<()> {
    let is_whole_magic = |start: &[u8]| start.len() >= MAGIC_BYTES && is_project(start);
    let what = match (is_whole_magic(old_start), is_whole_magic(new_start)) {
        (true, false) => "a project",
        (false, true) if !old_start.is_empty() && root_of_part(target).is_some() => "a part of an unpacked project",
        _ => return Ok(()),
    };
    let message = format!("this is {what}, which another kind of file must not replace");
    Err(Error::new(codes::FILE_EXISTS, message).with_remedy("choose another output"))
}

/// A missing folder in a path that a person gave is more likely a typo than a request.
fn check_folder_exists(path: &Path) -> Result<()> {
    if folder_of(path).exists() {
        return Ok(());
    }
    let message = format!("the folder {} does not exist", folder_of(path).display());
    let error = Error::new(core_codes::IO, message).with_remedy("make it first");
    Err(error.caused_by(io::Error::from(ErrorKind::NotFound)).in_file(path))
}

pub(crate) fn is_device(path: &Path) -> bool {
    if cfg!(windows) {
        return std::path::absolute(path).is_ok_and(|path| path.to_str().is_some_and(windows::is_device));
    }
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn write_to_device(path: &Path, dry_run: bool, produce: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Written> {
    let device: Box<dyn Write> = if dry_run { Box::new(io::sink()) } else { Box::new(File::create(path)?) };
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, device);
    produce(&mut out)?;
    out.flush()?;
    Ok(Written { changed: true, backup: None })
}
