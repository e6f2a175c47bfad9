//! What is different about paths and files on Windows.
//!
//! It is plain logic, which every system compiles and tests. The callers decide when it applies.

use std::io;
use std::thread;
use std::time::Duration;

use crate::names;

/// `ERROR_ACCESS_DENIED`, `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`: what a file that is open elsewhere gives.
const IN_USE: [i32; 3] = [5, 32, 33];
/// The pause doubles each time, which makes two seconds in all.
const MAX_RETRIES: u32 = 11;
const FIRST_PAUSE: Duration = Duration::from_millis(1);

/// A canonical path, `\\?\C:\game` or `\\?\UNC\host\share`, as people and git spell it.
///
/// The crate `dunce` keeps the prefix of a long path, which then no longer starts with its own folder. The standard
/// library needs none: it adds the prefix again to open such a path.
pub(super) fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    if let Some(shared) = rest.strip_prefix(r"UNC\") {
        return Some(format!(r"\\{shared}"));
    }
    matches!(rest.as_bytes(), [_, b':', b'\\', ..]).then(|| rest.to_owned())
}

/// Whether Windows takes `name` as it stands: not for a device, a stream of another file, or a shorter name.
pub(crate) fn is_plain_name(name: &str) -> bool {
    !name.ends_with(['.', ' ']) && !name.contains(':') && !names::is_device(name)
}

/// Whether an absolute path is a device's, as `NUL` becomes `\\.\NUL`. Such a thing has no metadata to ask.
pub(super) fn is_device(absolute: &str) -> bool {
    absolute.strip_prefix(r"\\.\").is_some_and(names::is_device)
}

pub(super) fn is_in_use(error: &io::Error) -> bool {
    error.raw_os_error().is_some_and(|code| IN_USE.contains(&code))
}

/// A virus scanner or an indexer opens each new file for a moment, and it cannot be renamed or removed meanwhile.
pub(super) fn retry_while_in_use(mut action: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for retry in 0..MAX_RETRIES {
        match action() {
            Err(error) if is_in_use(&error) => thread::sleep(FIRST_PAUSE * (1 << retry)),
            result => return result,
        }
    }
    action()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_or_share_loses_the_verbatim_prefix_at_any_length() {
        let long = format!(r"C:\{}é.json", r"folder\".repeat(60));
        for plain in [r"C:\", r"d:\My Game\.sync\a.b", &long] {
            assert_eq!(without_verbatim_prefix(&format!(r"\\?\{plain}")).as_deref(), Some(plain));
        }
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\nas\art\a.glb").unwrap(), r"\\nas\art\a.glb");
        for path in [r"\\?\Volume{1}\a", r"\\?\C:", r"C:\game", "/game"] {
            assert_eq!(without_verbatim_prefix(path), None, "{path}");
        }
    }

    #[test]
    fn a_file_behind_the_device_prefix_is_no_device() {
        assert!(is_device(r"\\.\nul") && is_device(r"\\.\CON"));
        assert!(!is_device(r"\\.\C:\game.awaken") && !is_device(r"C:\nul.awaken"));
    }

    #[test]
    fn only_a_file_in_use_is_tried_again_and_not_for_ever() {
        let run = |code: i32, failures: u32| {
            let mut calls = 0;
            let result = retry_while_in_use(|| {
                calls += 1;
                if calls > failures { Ok(()) } else { Err(io::Error::from_raw_os_error(code)) }
            });
            (result.is_ok(), calls)
        };
        assert_eq!(run(32, 3), (true, 4));
        assert_eq!(run(2, 3), (false, 1));
        assert_eq!(run(5, u32::MAX), (false, MAX_RETRIES + 1));
    }
}
