//! Where a path really leads.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::windows;

const MAX_LINKS_FOLLOWED: usize = 40;

/// Whether both paths lead to one file or folder, which need not exist yet.
pub fn is_same(a: &Path, b: &Path) -> bool {
    real_path(a) == real_path(b)
}

/// The absolute path without links: the same however it is spelt, and whether or not it exists yet.
///
/// On Windows it is `C:\game`, and so cannot be compared with the `\\?\C:\game` of [`Path::canonicalize`].
pub fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = canonicalize(path) {
        return real;
    }
    let target = follow_links(path);
    match (canonicalize(folder_of(&target)), target.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => std::path::absolute(&target).unwrap_or(target),
    }
}

/// The [`real_path`] of something that must exist.
pub(crate) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    if cfg!(windows)
        && let Some(plain) = real.to_str().and_then(windows::without_verbatim_prefix)
        // Without the prefix, a name such as `nul` or `game.` stands for something else.
        && std::path::absolute(&plain).is_ok_and(|meant| meant.as_os_str() == &*plain)
    {
        return Ok(plain.into());
    }
    Ok(real)
}

/// `file` with the name that its folder lists. Windows also finds it in another case, or as `GAME~1.AWA`; a write
/// to that name would rename it, and would miss its backups.
pub(crate) fn with_listed_name(file: &Path) -> PathBuf {
    if cfg!(windows)
        && !file.is_symlink()
        && let Ok(real) = canonicalize(file)
        && let Some(name) = real.file_name()
    {
        return file.with_file_name(name);
    }
    file.to_owned()
}

/// The file at the end of a chain of links, which need not exist yet.
pub(super) fn follow_links(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS_FOLLOWED {
        let Ok(next) = fs::read_link(&target) else { break };
        target = target.with_file_name("").join(next);
    }
    target
}

/// The parent, which for a plain name is `.` and not the empty path.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A hidden file beside `target`. It is always the same one, so that the next run finds a leftover without a search.
pub(super) fn hidden_beside(target: &Path, salt: &[u8], extension: &str) -> PathBuf {
    let name = target.file_name().unwrap_or_default().as_encoded_bytes();
    folder_of(target).join(format!(".awaken-{:08x}.{extension}", crc32fast::hash(&[name, salt].concat())))
}
