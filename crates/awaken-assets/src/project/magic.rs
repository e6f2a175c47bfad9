//! The bytes that a project file starts with.

use crate::container::Header;

pub(super) const MAGIC: &[u8; 4] = b"AWKN";
pub(super) const EARLIER_MAGIC: &[u8; 4] = b"FRGE";

/// Whether a file starts as a project or a package does.
pub fn is_project(file: &[u8]) -> bool {
    Header::has_magic(file, MAGIC) || Header::has_magic(file, EARLIER_MAGIC)
}
