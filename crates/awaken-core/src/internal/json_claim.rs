//! Whether a syntax error is the right thing to say of a file that does not parse.

use std::path::Path;

/// Whether a file's name or first character says that it is JSON.
pub fn claims_to_be_json(path: &Path, start: &[u8]) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) || opens_object(start)
}

/// Whether a file's first character, after any white space, is `{`.
pub fn opens_object(start: &[u8]) -> bool {
    const MAX_LEADING_BYTES: usize = 4096;
    // Dropping what is not ASCII reads past a byte order mark, and through UTF-16.
    let mut ascii = start.iter().take(MAX_LEADING_BYTES).filter(|byte| matches!(byte, 1..0x80));
    ascii.find(|byte| !byte.is_ascii_whitespace()) == Some(&b'{')
}
