//! Streams of MPEG frames, which have no signature, and the ID3 tags and padding that may stand before a sound.

use std::io::{self, Read, Seek};

use super::read::read_at;
use super::signature::{HEADER_BYTES, by_signature};
use super::types::{MediaKind, MediaType};

/// A program that does not read the old tag puts its own in front.
const MAX_TAGS: usize = 8;

pub(super) fn sniff(start: &[u8], file: &mut (impl Read + Seek)) -> io::Result<Option<MediaType>> {
    if is_transport_stream(start) {
        return Ok(Some(MediaType::MPEG_STREAM));
    }
    let mut offset = 0;
    let mut data = start.to_vec();
    for _ in 0..MAX_TAGS {
        let Some(length) = tag_length(&data) else { break };
        offset += length;
        data = read_at(file, offset, HEADER_BYTES)?;
    }
    let padding = data.iter().take_while(|&&byte| byte == 0).count();
    let frames = &data[padding..];
    if start.starts_with(b"ID3") && matches!(start.get(3), Some(2..=4)) {
        let signed = by_signature(frames).filter(|found| found.kind == MediaKind::Sound);
        // A player searches on for the first frame, past whatever else a tagger left.
        return Ok(Some(signed.or(frame_type(frames)).unwrap_or(MediaType::MP3)));
    }
    let Some(found) = frame_type(frames) else { return Ok(None) };
    if padding == 0 {
        return Ok(Some(found));
    }
    // Any binary file may open with zeros, so there a second frame must follow the first.
    let next = frame_length(frames, found).and_then(|length| frames.get(length..));
    Ok(next.and_then(frame_type).filter(|second| *second == found))
}

/// Such a video has the extension `.ts`, as TypeScript has.
fn is_transport_stream(start: &[u8]) -> bool {
    const PACKET: usize = 188;
    (0..4).all(|packet| start.get(packet * PACKET) == Some(&0x47)) && start.contains(&0)
}

fn tag_length(data: &[u8]) -> Option<u64> {
    const HAS_FOOTER: u8 = 0x10;
    let &[b'I', b'D', b'3', 2..=4, _, flags, ref size @ ..] = data.first_chunk::<10>()? else { return None };
    let size = size.iter().fold(0, |size, byte| size << 7 | u64::from(byte & 0x7F));
    Some(size + if flags & HAS_FOOTER == 0 { 10 } else { 20 })
}

fn frame_type(frame: &[u8]) -> Option<MediaType> {
    match frame {
        // Layer III only: the frame mark of layer I is also the byte order mark of UTF-16.
        [0xFF, 0xE2 | 0xE3 | 0xF2 | 0xF3 | 0xFA | 0xFB, ..] => Some(MediaType::MP3),
        [0xFF, 0xF0 | 0xF1 | 0xF8 | 0xF9, ..] => Some(MediaType::AAC),
        _ => None,
    }
}

fn frame_length(frame: &[u8], format: MediaType) -> Option<usize> {
    const MPEG1_KILOBITS: [usize; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
    const MPEG2_KILOBITS: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
    let header = frame.first_chunk::<6>()?.map(usize::from);
    if format == MediaType::AAC {
        return Some((header[3] & 3) << 11 | header[4] << 3 | header[5] >> 5).filter(|&length| length > 0);
    }
    let (kilobits, samples, divisor) = match header[1] >> 3 & 3 {
        3 => (MPEG1_KILOBITS, 1152, 1),
        2 => (MPEG2_KILOBITS, 576, 2),
        _ => (MPEG2_KILOBITS, 576, 4),
    };
    let bit_rate = kilobits.get((header[2] >> 4).checked_sub(1)?)? * 1000;
    let sample_rate = [44_100, 48_000, 32_000].get(header[2] >> 2 & 3)? / divisor;
    Some(samples / 8 * bit_rate / sample_rate + (header[2] >> 1 & 1))
}
