//! Where a path really leads.

use std::fs;
use std::path::{Path, PathBuf};

const MAX_LINKS_FOLLOWED: usize = 40;

/// Whether both paths lead to one file or folder, which need not exist yet.
pub fn is_same(a: &Path, b: &Path) -> bool {
    real_path(a) == real_path(b)
}

/// The absolute path without links: the same however it is spelt, and whether or not it exists yet.
pub fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let target = follow_links(path);
    match (folder_of(&target).canonicalize(), target.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => std::path::absolute(&target).unwrap_or(target),
    }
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
