//! The chunks of a `.glb` file. The `gltf` crate refuses chunks of unknown types, which a reader must pass over.

use awaken_assets::core::{Error, Position, Result, codes};

use super::problems::damaged;

pub(super) const MAGIC: &[u8] = b"glTF";
const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// The JSON text, and the binary chunk if there is one.
pub(super) fn split(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let Some(whole) = word(file, 8).and_then(|length| file.get(..length)) else {
        let message = format!("the file is cut short at {} bytes", file.len());
        return Err(Error::new(codes::CUT_SHORT, message).with_remedy("restore it from a copy"));
    };
    if whole.len() < HEADER_BYTES {
        return Err(damaged(format!("the header gives a length of {}", whole.len())).at_position(Position::Byte(8)));
    }
    if let Some(version) = word(whole, 4).filter(|&version| version != 2) {
        let cause = format!("this is a .glb of version {version}, and only version 2 is read");
        return Err(damaged(cause).at_position(Position::Byte(4)));
    }
    let (b"JSON", text) = chunk(whole, HEADER_BYTES)? else {
        return Err(damaged("the first chunk is not JSON").at_position(Position::Byte(HEADER_BYTES)));
    };
    let mut offset = HEADER_BYTES + CHUNK_HEADER_BYTES + text.len();
    let mut binary = None;
    while offset < whole.len() && binary.is_none() {
        let (kind, data) = chunk(whole, offset)?;
        if kind == b"BIN\0" {
            binary = Some(data);
        }
        offset += CHUNK_HEADER_BYTES + data.len();
    }
    // The text should be padded with spaces, and some tools use zeros.
    let text_end = text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    Ok((&text[..text_end], binary))
}

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

/// The type and data of the chunk at `offset`.
fn chunk(file: &[u8], offset: usize) -> Result<(&[u8], &[u8])> {
    let read = || {
        let (kind, rest) = file.get(offset + 4..)?.split_at_checked(4)?;
        Some((kind, rest.get(..word(file, offset)?)?))
    };
    read().ok_or_else(|| damaged("this chunk runs past the end of the file").at_position(Position::Byte(offset)))
}
