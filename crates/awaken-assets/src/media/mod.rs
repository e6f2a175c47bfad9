//! What an image, sound, video or font file is, by its content.
//!
//! Invariant: only a file's headers are read, so the work does not grow with its size.
//!
//! ```
//! use awaken_assets::media::{self, MediaKind};
//!
//! let found = media::sniff(b"RIFF\x04\0\0\0WAVE").unwrap();
//! assert_eq!((found.kind, found.mime, found.extension), (MediaKind::Sound, "audio/wav", "wav"));
//! ```

mod mp4;
mod mpeg;
mod read;
mod signature;
mod types;

use std::io::{self, Cursor, Read, Seek};

use read::read_at;
use signature::HEADER_BYTES;
pub(crate) use signature::{PNG_SIGNATURE, by_signature};
pub use types::{MediaKind, MediaType};

/// The format of a file in memory.
pub fn sniff(file: &[u8]) -> Option<MediaType> {
    sniff_reader(&mut Cursor::new(file)).ok()?
}

/// The format of an open file, which is left at any position.
pub fn sniff_reader(file: &mut (impl Read + Seek)) -> io::Result<Option<MediaType>> {
    let start = read_at(file, 0, HEADER_BYTES)?;
    if let Some(found) = by_signature(&start) {
        return Ok(Some(found));
    }
    match start.as_slice() {
        [_, _, _, _, b'f', b't', b'y', b'p', brand @ ..] => mp4::sniff(brand, file).map(Some),
        _ => mpeg::sniff(&start, file),
    }
}
