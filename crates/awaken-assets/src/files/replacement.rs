//! One file's new content, waiting under a temporary name beside it.
//!
//! Invariant: the file is at every moment the old one or the new one, whole.

use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use awaken_core::{Context, Result};

use super::change::{Change, ChangedFile};
use super::disk::{BUFFER_BYTES, changed_meanwhile, finish_new_file, if_present, in_file, sync_folder};
use super::fingerprint::Hasher;
use super::paths::{folder_of, hidden_beside, real_path};
use super::slot::Slot;
use super::stamp::Stamp;
use super::undo::UndoLog;

/// As many bytes as a container's magic has.
pub(super) const MAGIC_BYTES: usize = 4;

pub(super) struct Replacement {
    target: PathBuf,
    /// What stood there when the new content was compared with it.
    old: Option<Metadata>,
    new_file: PathBuf,
    /// A second name of the old file, from which a failed commit puts it back.
    old_file: PathBuf,
    /// The first bytes of the new content.
    pub(super) start: Vec<u8>,
    /// Of the new content, if a [`Source`](super::Source) is to learn it.
    hasher: Option<Hasher>,
    pub(super) backup: Option<Slot>,
    /// Without it, only the comparison is made.
    writes: bool,
}

impl Replacement {
    /// Compares what `produce` writes with `target`; `None` if it is the same.
    ///
    /// `owner` names the lock under which this runs, so that no other writer uses the same temporary names.
    pub(super) fn prepare(
        target: &Path,
        owner: &[u8],
        writes: bool,
        is_watched: bool,
        produce: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Option<Replacement>> {
        let mut replacement = Replacement {
            target: target.to_owned(),
            old: None,
            new_file: hidden_beside(target, owner, "tmp"),
            old_file: hidden_beside(target, &[owner, b".old"].concat(), "tmp"),
            start: Vec::new(),
            hasher: is_watched.then(Hasher::default),
            backup: None,
            writes,
        };
        // First, since a killed run may have left a second name of the target, and removing that changes its stamp.
        replacement.remove_temporary_files();
        let old = if_present(File::open(target))?;
        replacement.old = old.as_ref().map(File::metadata).transpose()?;
        let old = old.map(|file| BufReader::with_capacity(BUFFER_BYTES, file));
        let writer = Writer { replacement: &mut replacement, old, equal_bytes: 0, state: State::EqualSoFar };
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, writer);
        produce(&mut out)?;
        match out.into_inner().map_err(io::IntoInnerError::into_error)?.finish()? {
            State::EqualSoFar => return Ok(None),
            State::Discarding => {}
            State::OldFileShrank => return Err(changed_meanwhile().in_file(target)),
            State::Writing(file) => finish_new_file(&file, replacement.old.as_ref())?,
        }
        Ok(Some(replacement))
    }

    fn remove_temporary_files(&self) {
        if self.writes {
            _ = fs::remove_file(&self.new_file);
            _ = fs::remove_file(&self.old_file);
        }
    }

    /// A file that is about to be replaced needs no copy where a second name can keep it.
    fn keep_old_file(&self) -> io::Result<()> {
        if fs::hard_link(&self.target, &self.old_file).is_err() {
            // A leftover that could not be removed may be a second name of the target, which a copy would empty.
            let mut copy = File::create_new(&self.old_file)?;
            io::copy(&mut File::open(&self.target)?, &mut copy)?;
            finish_new_file(&copy, self.old.as_ref())?;
        }
        Ok(())
    }
}

impl Change for Replacement {
    fn apply(&mut self, log: &mut UndoLog, is_last: bool, _: &Context) -> Result<()> {
        let now = if_present(fs::metadata(&self.target)).map_err(in_file(&self.target))?;
        if now.as_ref().map(Stamp::of) != self.old.as_ref().map(Stamp::of) {
            return Err(changed_meanwhile().in_file(&self.target));
        }
        if self.old.is_none() {
            return log.rename(&self.new_file, &self.target);
        }
        if self.backup.is_some() || !is_last {
            self.keep_old_file().map_err(in_file(&self.target))?;
        }
        match &self.backup {
            Some(backup) => {
                log.rename(&self.old_file, &backup.path)?;
                log.replace(&self.new_file, &self.target, &backup.path)
            }
            None => log.replace(&self.new_file, &self.target, &self.old_file),
        }
    }

    fn finish(&mut self) -> Vec<ChangedFile> {
        sync_folder(folder_of(&self.target));
        if let Some(backup) = &self.backup {
            backup.remove_expiring();
        }
        match &self.hasher {
            Some(hasher) => vec![ChangedFile { real_path: real_path(&self.target), content: Some(hasher.finish()) }],
            None => Vec::new(),
        }
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        self.remove_temporary_files();
    }
}

/// Compares what is written with the old file, and starts the new one only at the first difference.
struct Writer<'a> {
    replacement: &'a mut Replacement,
    old: Option<BufReader<File>>,
    equal_bytes: u64,
    state: State,
}

enum State {
    EqualSoFar,
    Discarding,
    /// Another program cut off the bytes that were to be copied.
    OldFileShrank,
    Writing(File),
}

impl Writer<'_> {
    fn diverge(&mut self) -> io::Result<()> {
        if !self.replacement.writes {
            self.state = State::Discarding;
            return Ok(());
        }
        let mut file = File::create_new(&self.replacement.new_file)?;
        if let Some(mut old) = self.old.take().map(BufReader::into_inner) {
            old.rewind()?;
            if io::copy(&mut old.take(self.equal_bytes), &mut file)? != self.equal_bytes {
                self.state = State::OldFileShrank;
                return Ok(());
            }
        }
        self.state = State::Writing(file);
        Ok(())
    }

    fn finish(mut self) -> io::Result<State> {
        if matches!(self.state, State::EqualSoFar) {
            let is_all_of_old = match &mut self.old {
                Some(old) => old.fill_buf()?.is_empty(),
                None => false,
            };
            if !is_all_of_old {
                self.diverge()?;
            }
        }
        Ok(self.state)
    }

    /// How many of `bytes` it took.
    fn take(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.state {
            State::Writing(file) => return file.write(bytes),
            State::Discarding | State::OldFileShrank => return Ok(bytes.len()),
            State::EqualSoFar => {}
        }
        if let Some(old) = &mut self.old {
            let ahead = old.fill_buf()?;
            let length = ahead.len().min(bytes.len());
            if (length > 0 || bytes.is_empty()) && ahead[..length] == bytes[..length] {
                old.consume(length);
                self.equal_bytes += length as u64;
                return Ok(length);
            }
        }
        self.diverge()?;
        self.take(bytes)
    }
}

impl Write for Writer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.take(bytes)?;
        let taken = &bytes[..length];
        let Replacement { start, hasher, .. } = self.replacement;
        start.extend(taken.iter().take(MAGIC_BYTES - start.len()));
        if let Some(hasher) = hasher {
            hasher.write_all(taken)?;
        }
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_second_name_that_could_not_be_removed_is_not_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("game.awaken");
        fs::write(&target, "old").unwrap();
        let prepared = Replacement::prepare(&target, b"", true, false, |out| Ok(out.write_all(b"new")?));
        let replacement = prepared.unwrap().unwrap();
        fs::hard_link(&target, &replacement.old_file).unwrap();

        assert_eq!(replacement.keep_old_file().unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&target).unwrap(), b"old");
    }

    #[test]
    fn a_second_name_that_a_killed_run_left_is_not_taken_for_a_change() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("game.awaken");
        fs::write(&target, "old").unwrap();
        let prepare = || Replacement::prepare(&target, b"owner", true, false, |out| Ok(out.write_all(b"new")?));
        let killed = prepare().unwrap().unwrap();
        killed.keep_old_file().unwrap();
        std::mem::forget(killed);
        // Within one tick of the clock, removing the name would leave the file's times as they are.
        std::thread::sleep(Duration::from_millis(25));

        prepare().unwrap().unwrap().apply(&mut UndoLog::default(), true, &Context::default()).unwrap();
        assert_eq!(fs::read(&target).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
