//! Keeps two writers of one file or folder apart.
//!
//! The lock is on a hidden file beside the target, since the target itself is replaced, and may not exist yet. The
//! system releases it if the process dies, and the next writer then takes the file over.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use awaken_core::{Context, Error, Result};
use same_file::Handle;

use super::disk::is_occupied;
use super::paths::hidden_beside;
use super::stamp::Stamp;
use crate::codes;

const MAX_WAIT: Duration = Duration::from_secs(60);
const RETRY_AFTER: Duration = Duration::from_millis(5);

pub(super) struct Lock {
    #[cfg_attr(not(feature = "folder"), expect(dead_code))]
    file: File,
    path: PathBuf,
    /// When it was taken.
    pub(super) clock: Option<Stamp>,
}

enum Attempt {
    Taken(File),
    Busy,
    /// No file can be made there, so no other writer gets far either.
    Impossible,
}

impl Lock {
    /// Waits for the lock of the real path `target`.
    pub(super) fn take(target: &Path, context: &Context) -> Result<Option<Lock>> {
        let path = hidden_beside(target, b"", "lock");
        let mut waiting = None;
        loop {
            let attempted = match attempt(&path) {
                // What was in the way may have gone just before we looked for it.
                Attempt::Impossible => attempt(&path),
                other => other,
            };
            match attempted {
                Attempt::Taken(file) => return Ok(Some(Lock { clock: Stamp::clock(&file), file, path })),
                Attempt::Impossible => return Ok(None),
                Attempt::Busy => {}
            }
            let (since, phase) =
                waiting.get_or_insert_with(|| (Instant::now(), context.phase("Waiting for another run", 0)));
            if since.elapsed() > MAX_WAIT {
                let cause = format!("another run has been changing it for more than {} s", MAX_WAIT.as_secs());
                let remedy = format!("let that one finish, or if there is none, delete {}", path.display());
                return Err(Error::new(codes::LOCKED, cause).with_remedy(remedy));
            }
            phase.advance();
            thread::sleep(RETRY_AFTER);
        }
    }

    #[cfg(feature = "folder")]
    pub(super) fn clock_now(&self) -> Option<Stamp> {
        Stamp::clock(&self.file)
    }
}

fn attempt(path: &Path) -> Attempt {
    let file = match File::create_new(path) {
        Ok(file) => {
            // Whatever the umask, another user must be able to take over the file of a run that died.
            #[cfg(unix)]
            let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644));
            file
        }
        // Windows denies access to a removed file for as long as a waiting run has it open.
        Err(error) if error.kind() != ErrorKind::AlreadyExists && !is_occupied(path) => return Attempt::Impossible,
        Err(_) if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) => return Attempt::Impossible,
        Err(_) => match File::open(path) {
            Ok(file) => file,
            Err(_) => return Attempt::Busy,
        },
    };
    // A file system without locks is used as it is.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Attempt::Busy;
    }
    // The last holder may have removed the file between our opening and our locking it.
    if has_name(&file, path) { Attempt::Taken(file) } else { Attempt::Busy }
}

fn has_name(file: &File, path: &Path) -> bool {
    match (file.try_clone().and_then(Handle::from_file), Handle::from_path(path)) {
        (Ok(held), Ok(named)) => held == named,
        _ => false,
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_made_anew_under_the_name_is_not_the_one_held() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let Attempt::Taken(file) = attempt(&path) else { panic!("nobody holds it") };
        assert!(has_name(&file, &path));
        assert!(matches!(attempt(&path), Attempt::Busy), "comparing the two has released the lock");

        fs::rename(&path, folder.path().join("gone")).unwrap();
        assert!(!has_name(&file, &path));
        fs::write(&path, "").unwrap();
        assert!(!has_name(&file, &path));
    }
}
