//! The MP4 container, which holds images, sounds and videos alike.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use super::read::read_at;
use super::types::MediaType;

/// How many boxes of one level are looked at. A fragmented file has thousands, all after its list of tracks.
const MAX_BOXES: usize = 64;

/// `brand` is what follows `ftyp`. Few brands say what the file holds, so its tracks decide.
pub(super) fn sniff(brand: &[u8], file: &mut (impl Read + Seek)) -> io::Result<MediaType> {
    let video = match brand.get(..4).unwrap_or_default() {
        b"avif" | b"avis" => return Ok(MediaType::AVIF),
        b"heic" | b"heix" | b"hevc" | b"mif1" | b"msf1" => return Ok(MediaType::HEIC),
        // Their video track, if any, is the cover art.
        b"M4A " | b"M4B " => return Ok(MediaType::M4A),
        b"qt  " => MediaType::QUICKTIME,
        _ => MediaType::MP4,
    };
    let whole = 0..file.seek(SeekFrom::End(0))?;
    let mut found = vec![whole.clone()];
    for name in [b"moov", b"trak", b"mdia", b"hdlr"] {
        let mut inner = Vec::new();
        for parent in found.into_iter().take(MAX_BOXES) {
            inner.extend(boxes(file, parent, name)?);
        }
        found = inner;
    }
    let mut has_sound = false;
    for handler in found {
        match read_at(file, handler.start + 8, 4)?.as_slice() {
            b"vide" => return Ok(video),
            b"soun" => has_sound = true,
            _ => {}
        }
    }
    // Data with no list of tracks is a recording that was cut short, and must not pass for a sound.
    let is_sound = has_sound || (video == MediaType::MP4 && boxes(file, whole, b"mdat")?.is_empty());
    Ok(if is_sound { MediaType::M4A } else { video })
}

/// Where the content of each box called `name` lies, among those directly inside `parent`.
fn boxes(file: &mut (impl Read + Seek), parent: Range<u64>, name: &[u8; 4]) -> io::Result<Vec<Range<u64>>> {
    let mut found = Vec::new();
    let mut start = parent.start;
    for _ in 0..MAX_BOXES {
        let header = read_at(file, start, (parent.end - start).min(16))?;
        let Some((&[a, b, c, d, ref kind @ ..], rest)) = header.split_first_chunk::<8>() else { break };
        let (header_length, length) = match (u32::from_be_bytes([a, b, c, d]), rest.first_chunk()) {
            (0, _) => (8, u64::MAX),
            (1, Some(&long)) => (16, u64::from_be_bytes(long)),
            (short, _) => (8, short.into()),
        };
        if length < header_length {
            break;
        }
        let end = start.saturating_add(length).min(parent.end);
        if kind == name {
            found.push(start + header_length..end);
        }
        start = end;
    }
    Ok(found)
}
