//! What the system records of a file, which changes when the file does.

use std::fs::{File, Metadata};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// File times advance in ticks of up to 10 ms, or of up to two seconds where they are whole seconds.
const FINE_TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    device: u64,
    inode: u64,
    length: u64,
    modified: Option<SystemTime>,
    /// The time of the last change, which on Unix no program can set back.
    changed: Option<SystemTime>,
}

impl Stamp {
    #[cfg(unix)]
    pub(crate) fn of(file: &Metadata) -> Stamp {
        use std::os::unix::fs::MetadataExt;
        let since_epoch = u64::try_from(file.ctime()).ok().zip(u32::try_from(file.ctime_nsec()).ok());
        let changed =
            since_epoch.and_then(|(secs, nanos)| SystemTime::UNIX_EPOCH.checked_add(Duration::new(secs, nanos)));
        Stamp { device: file.dev(), inode: file.ino(), length: file.len(), modified: file.modified().ok(), changed }
    }

    #[cfg(not(unix))]
    pub(crate) fn of(file: &Metadata) -> Stamp {
        Stamp { device: 0, inode: 0, length: file.len(), modified: file.modified().ok(), changed: None }
    }

    /// The time by the file system's own clock, from a change to `file`, which is ours.
    ///
    /// `None` where a program can set the time of a change back, as on Windows or FAT.
    pub(super) fn clock(file: &File) -> Option<Stamp> {
        const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);
        file.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO).ok()?;
        let now = Stamp::of(&file.metadata().ok()?);
        (now.changed? > now.modified?).then_some(now)
    }

    /// Whether any change after `clock` gives another stamp. A file that changed in the same tick may again, unseen.
    pub(crate) fn is_before(&self, clock: &Stamp) -> bool {
        self.device == clock.device && self.changed.is_some() && self.changed < clock.changed
    }

    /// Whether any change from now on gives another stamp. One in the same tick as the last would not.
    pub(crate) fn is_settled(&self) -> bool {
        let Some(changed) = self.changed else { return false };
        let is_whole = changed.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
        let tick = if is_whole { COARSE_TICK } else { FINE_TICK };
        changed.elapsed().is_ok_and(|age| age > tick)
    }
}
