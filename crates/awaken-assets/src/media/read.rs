//! Reading a part of a file.

use std::io::{self, Read, Seek, SeekFrom};

/// Up to `length` bytes; fewer at the end of the file.
pub(super) fn read_at(file: &mut (impl Read + Seek), offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
