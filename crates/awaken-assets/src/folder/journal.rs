//! Changing many files as one.
//!
//! Invariant: nothing in the folder is touched until every new file is whole in `.sync/staging/` and a journal
//! there lists the steps. From then on only renames are left, which need no space, and any later run can finish them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use awaken_core::json::parse_file;
use awaken_core::{Bytes, Context, Error, Field, Result, define_record, parallel};

use super::disk::{check_way, if_present, in_file};
use super::{codes, names};

pub(super) const SYNC: &str = ".sync";
pub(super) const ATTRIBUTES: &str = ".gitattributes";
const STAGING: &str = ".sync/staging";
const JOURNAL: &str = ".sync/staging/journal.json";
/// Present until the removals are done. Where case does not count, a second round could remove a new file.
const REMOVING: &str = ".sync/staging/removing";

define_record! {
    /// One path to empty, and what becomes of the file there.
    pub(super) struct Step {
        /// From the folder's top.
        pub(super) path: String,
        /// The folder that the old file is moved to. With none, the file is ours and is just replaced.
        pub(super) keep_in: Option<String>,
        /// The old file is not kept if it still has this checksum.
        pub(super) unless_checksum: Option<u32>,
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

/// An old file that was kept: its path in the folder, and where it is now.
pub(super) type Kept = (String, PathBuf);

/// Carries out `journal`, whose writes have these `contents`.
pub(super) fn commit(root: &Path, journal: &Journal, contents: &[Bytes], context: &Context) -> Result<Vec<Kept>> {
    if journal.removals.is_empty() && journal.writes.is_empty() {
        return Ok(Vec::new());
    }
    staging(root, || stage_all(root, journal, contents, context))?;
    replay(root, journal, context)
}

/// Replaces one file of `.sync/`, which needs no journal.
pub(super) fn replace(root: &Path, path: &str, content: &[u8]) -> Result<()> {
    staging(root, || {
        stage(&staged(root, 0), content, &root.join(path))?;
        fs::rename(staged(root, 0), root.join(path)).map_err(in_file(&root.join(path)))
    })?;
    clear_staging(root)
}

pub(super) fn check_whole(root: &Path) -> Result<()> {
    if !root.join(JOURNAL).exists() {
        return Ok(());
    }
    let message = "the folder is half written, because a run was interrupted; \
                   run `awaken unpack` again, or `awaken pack --force`, to finish it";
    Err(Error::new(codes::HALF_WRITTEN, message).in_file(root))
}

/// Finishes an interrupted run, or clears away one that had changed nothing yet. `None` when there was none to finish.
pub(super) fn recover(root: &Path, context: &Context) -> Result<Option<Vec<Kept>>> {
    check_way(root, JOURNAL)?;
    let path = root.join(JOURNAL);
    if !fs::symlink_metadata(&path).is_ok_and(|found| found.is_file()) {
        return clear_staging(root).map(|()| None);
    }
    let read = || Journal::read(parse_file(&fs::read(&path)?, &context.limits)?.value.view());
    replay(root, &read().map_err(|error| error.in_file(&path))?, context).map(Some)
}

/// Runs `work` with an empty staging folder, which a failure takes away again.
fn staging(root: &Path, work: impl FnOnce() -> Result<()>) -> Result<()> {
    check_way(root, JOURNAL)?;
    let is_new = !root.join(SYNC).exists();
    let prepare = || {
        fs::create_dir_all(root.join(STAGING)).map_err(in_file(root))?;
        let ignore = root.join(SYNC).join(".gitignore");
        if fs::symlink_metadata(&ignore).is_err() {
            stage(&staged(root, 0), b"*\n", &ignore)?;
            fs::rename(staged(root, 0), &ignore).map_err(in_file(&ignore))?;
        }
        Ok(())
    };
    clear_staging(root)?;
    prepare()
        .and_then(|()| work())
        .inspect_err(|_| _ = fs::remove_dir_all(root.join(if is_new { SYNC } else { STAGING })))
}

fn clear_staging(root: &Path) -> Result<()> {
    let staging = root.join(STAGING);
    if_present(fs::remove_dir_all(&staging)).map(drop).map_err(in_file(&staging))
}

fn staged(root: &Path, index: usize) -> PathBuf {
    root.join(STAGING).join(index.to_string())
}

fn stage_all(root: &Path, journal: &Journal, contents: &[Bytes], context: &Context) -> Result<()> {
    let phase = context.phase("Writing files", contents.len());
    let writes: Vec<_> = journal.writes.iter().zip(contents).enumerate().collect();
    let results = parallel::map(&writes, |(index, (step, content))| {
        stage(&staged(root, *index), content, &root.join(&step.path)).inspect(|()| phase.advance())
    });
    results.into_iter().collect::<Result<()>>()?;
    let (draft, path) = (staged(root, contents.len()), root.join(JOURNAL));
    stage(&root.join(REMOVING), b"", &path)?;
    stage(&draft, journal.to_json()?.to_string().as_bytes(), &path)?;
    sync_folder(&root.join(STAGING));
    fs::rename(draft, &path).map_err(in_file(&path))?;
    sync_folder(&root.join(STAGING));
    Ok(())
}

/// Writes what will become `target`, with the mode that `target` has. An error names `target`.
fn stage(path: &Path, content: &[u8], target: &Path) -> Result<()> {
    let write = || {
        let mut file = File::create_new(path)?;
        file.write_all(content)?;
        if let Some(old) = fs::symlink_metadata(target).ok().filter(fs::Metadata::is_file) {
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()
    };
    write().map_err(in_file(target))
}

/// Does the steps that are not done yet.
fn replay(root: &Path, journal: &Journal, context: &Context) -> Result<Vec<Kept>> {
    let steps = || journal.removals.iter().chain(&journal.writes);
    steps().try_for_each(|step| check_step(root, step))?;
    let phase = context.phase("Replacing files", steps().count());
    let mut kept = Vec::new();
    if root.join(REMOVING).exists() {
        for step in &journal.removals {
            kept.extend(keep_old_file(root, step)?);
            let path = root.join(&step.path);
            if_present(fs::remove_file(&path)).map_err(in_file(&path))?;
            remove_emptied_folders(root, &step.path);
            phase.advance();
        }
        fs::remove_file(root.join(REMOVING)).map_err(in_file(root))?;
    }
    for (index, step) in journal.writes.iter().enumerate().filter(|(index, _)| staged(root, *index).exists()) {
        kept.extend(keep_old_file(root, step)?);
        move_file(&staged(root, index), &root.join(&step.path))?;
        phase.advance();
    }
    let folders: BTreeSet<_> = steps().flat_map(|step| Path::new(&step.path).ancestors().skip(1)).collect();
    folders.into_iter().for_each(|folder| sync_folder(&root.join(folder)));
    fs::remove_file(root.join(JOURNAL)).map_err(in_file(root))?;
    clear_staging(root).map(|()| kept)
}

/// A journal is read from disk, so it is trusted no more than an index.
pub(super) fn check_step(root: &Path, step: &Step) -> Result<()> {
    let is_in_sync = |path: &str| path.strip_prefix(".sync/").is_some_and(names::stays_inside);
    let is_ours = names::stays_inside(&step.path) || step.path == ATTRIBUTES || is_in_sync(&step.path);
    if !is_ours || !step.keep_in.as_deref().is_none_or(is_in_sync) {
        let message = format!("a step for {:?} leads out of the folder; delete {STAGING}", step.path);
        return Err(Error::new(codes::BAD_PATH, message).in_file(root.join(JOURNAL)));
    }
    check_way(root, &step.path)?;
    step.keep_in.iter().try_for_each(|folder| check_way(root, &format!("{folder}/")))
}

fn keep_old_file(root: &Path, step: &Step) -> Result<Option<Kept>> {
    let path = root.join(&step.path);
    let (Some(folder), Ok(old)) = (&step.keep_in, fs::symlink_metadata(&path)) else { return Ok(None) };
    let has_checksum = |expected| fs::read(&path).is_ok_and(|bytes| crc32fast::hash(&bytes) == expected);
    if old.is_file() && step.unless_checksum.is_some_and(has_checksum) {
        return Ok(None);
    }
    let numbered = (2_u64..).map(|number| format!("{folder}/{number}/{}", step.path));
    let is_vacant = |place: &String| check_way(root, place).is_ok() && fs::symlink_metadata(root.join(place)).is_err();
    let place = std::iter::once(format!("{folder}/{}", step.path)).chain(numbered).find(is_vacant).unwrap_or_default();
    move_file(&path, &root.join(&place))?;
    Ok(Some((step.path.clone(), root.join(place))))
}

fn move_file(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to)).map_err(in_file(to))
}

fn remove_emptied_folders(root: &Path, removed: &str) {
    for (end, _) in removed.rmatch_indices('/') {
        // This fails for a folder that still holds something, as it should.
        _ = fs::remove_dir(root.join(&removed[..end]));
    }
}

/// Makes renames last through a power cut, on the systems that can.
fn sync_folder(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}
