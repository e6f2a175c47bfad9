//! What the system records of a file, which changes when the file does.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

/// File times advance in ticks of up to 10 ms, or of up to two seconds where they are whole seconds.
const FINE_TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    inode: u64,
    length: u64,
    modified: Option<SystemTime>,
    /// The time of the last change, which on Unix no program can set back.
    changed: Option<SystemTime>,
}

impl Stamp {
    #[cfg(unix)]
    pub(super) fn of(file: &Metadata) -> Stamp {
        use std::os::unix::fs::MetadataExt;
        let since_epoch = u64::try_from(file.ctime()).ok().zip(u32::try_from(file.ctime_nsec()).ok());
        let changed =
            since_epoch.and_then(|(secs, nanos)| SystemTime::UNIX_EPOCH.checked_add(Duration::new(secs, nanos)));
        Stamp { inode: file.ino(), length: file.len(), modified: file.modified().ok(), changed }
    }

    #[cfg(not(unix))]
    pub(super) fn of(file: &Metadata) -> Stamp {
        Stamp { inode: 0, length: file.len(), modified: file.modified().ok(), changed: None }
    }

    /// Whether any change from now on gives another stamp. One in the same tick as the last would not.
    pub(super) fn is_settled(&self) -> bool {
        let Some(changed) = self.changed else { return false };
        let is_whole = changed.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
        let tick = if is_whole { COARSE_TICK } else { FINE_TICK };
        changed.elapsed().is_ok_and(|age| age > tick)
    }
}
