//! Comparing a file with what would be written to it, with neither in memory as a whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;

use super::disk::BUFFER_BYTES;

/// Whether the file at `path` holds just what `produce` writes.
pub(crate) fn file_holds(path: &Path, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<bool> {
    holds(BufReader::with_capacity(BUFFER_BYTES, File::open(path)?), produce)
}

/// Whether `reader` gives just what `produce` writes. It stops at the first difference.
pub(crate) fn holds(reader: impl BufRead, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<bool> {
    let mut expected = Expected { rest: reader, differs: false };
    match produce(&mut expected) {
        Ok(()) => Ok(expected.rest.fill_buf()?.is_empty()),
        Err(_) if expected.differs => Ok(false),
        Err(error) => Err(error),
    }
}

/// The bytes that are still to be written. Writing others fails.
struct Expected<R> {
    rest: R,
    differs: bool,
}

impl<R: BufRead> Write for Expected<R> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let ahead = self.rest.fill_buf()?;
        let length = ahead.len().min(bytes.len());
        let is_same_memory = ahead.as_ptr() == bytes.as_ptr();
        if (length == 0 && !bytes.is_empty()) || (!is_same_memory && ahead[..length] != bytes[..length]) {
            self.differs = true;
            return Err(ErrorKind::InvalidData.into());
        }
        self.rest.consume(length);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_content_is_equal_however_it_is_cut() {
        for (written, is_equal) in [("abcde", true), ("abcd", false), ("abcdef", false), ("abXde", false), ("", false)]
        {
            let reader = BufReader::with_capacity(2, &b"abcde"[..]);
            assert_eq!(holds(reader, |out| out.write_all(written.as_bytes())).unwrap(), is_equal, "{written}");
        }
    }
}
