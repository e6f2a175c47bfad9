//! What stands where a command is about to write.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use awaken_assets::core::{Error, Result};
use awaken_assets::is_project;

use crate::codes;

/// Enough to tell a project, or a file that we wrote.
const START_BYTES: u64 = 1024;

/// The first bytes of a regular file; none if there is no such file.
pub(crate) fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
    }
    start
}

/// Whether both paths lead to one thing that exists.
pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Refuses to put a scene or content file in a project's place.
pub(crate) fn check_keeps_projects(target: &Path, new: &[u8]) -> Result<()> {
    if is_project(&start_of(target)) && !is_project(new) {
        let message = "this is a project, and the result is not; choose another output";
        return Err(Error::new(codes::FILE_EXISTS, message).in_file(target));
    }
    Ok(())
}
