//! Keeps two writers of one file or folder apart.
//!
//! The lock is on a hidden file beside the target, since the target itself is replaced, and may not exist yet. The
//! system releases it if the process dies, and the next writer then takes the file over.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use awaken_core::{Context, Error, Result};

use super::paths::hidden_beside;
use crate::codes;

const MAX_WAIT: Duration = Duration::from_secs(60);
const RETRY_AFTER: Duration = Duration::from_millis(5);

pub(super) struct Lock {
    _file: File,
    path: PathBuf,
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
            match attempt(&path) {
                Attempt::Taken(file) => return Ok(Some(Lock { _file: file, path })),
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
}

fn attempt(path: &Path) -> Attempt {
    let file = match File::create_new(path) {
        Ok(file) => {
            // Whatever the umask, another user must be able to take over the file of a run that died.
            #[cfg(unix)]
            let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644));
            file
        }
        Err(error) if error.kind() != ErrorKind::AlreadyExists => return Attempt::Impossible,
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
    match (file.metadata(), fs::symlink_metadata(path)) {
        (Ok(held), Ok(named)) if is_same_file(&held, &named) => Attempt::Taken(file),
        _ => Attempt::Busy,
    }
}

#[cfg(unix)]
fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    a.ino() == b.ino()
}

#[cfg(not(unix))]
fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    a.created().ok() == b.created().ok()
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
