//! The bytes of a file that people edit, as editors and git leave them.

use super::encoding::decode_text;
use super::types::Json;
use crate::internal::is_lfs_pointer;
use crate::{Error, Limits, Outcome, Result, codes};

/// Refuses what stands in for a file of any kind: nothing at all, or a Git LFS pointer.
pub fn check_real_content(bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Err(
            Error::new(codes::EMPTY_FILE, "the file is empty, or was cut short").with_remedy("restore it from a copy")
        );
    }
    if is_lfs_pointer(bytes) {
        return Err(
            Error::new(codes::LFS_POINTER, "found a Git LFS pointer, not the file").with_remedy("run `git lfs pull`")
        );
    }
    Ok(())
}

/// Reads a JSON file in any encoding that [`decode_text`] takes, with any line ending and indentation.
///
/// A comment, trailing comma, curly quote or conflict marker is refused by that name, with line and column.
pub fn parse_file(bytes: &[u8], limits: &Limits) -> Result<Outcome<Json>> {
    check_real_content(bytes)?;
    let text = decode_text(bytes)?;
    check_real_content(text.trim().as_bytes())?;
    Json::parse_with(text, limits)
}
