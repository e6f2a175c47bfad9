//! The twelve bytes that open a container.

use awaken_core::{Error, Result, codes, json};
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::span::cut_short;

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Header {
    pub(crate) magic: [u8; 4],
    pub(crate) version: U32,
    json_length: U32,
}

impl Header {
    pub(crate) const SIZE: usize = size_of::<Header>();

    pub(super) fn new(magic: &[u8; 4], version: u32, json_length: usize) -> Result<Header> {
        let Ok(length) = u32::try_from(json_length) else {
            let cause = format!("the JSON is {json_length} bytes, past the container's limit of 4 GiB");
            return Err(Error::new(codes::LIMIT, cause).with_remedy("split the project"));
        };
        Ok(Header { magic: *magic, version: version.into(), json_length: length.into() })
    }

    /// The offset in the file after the JSON, before its padding.
    pub(crate) fn json_end(&self) -> u64 {
        Header::SIZE as u64 + u64::from(self.json_length.get())
    }

    /// Whether `file` starts with `magic`, in either byte order, or is cut short within it.
    pub(crate) fn has_magic(file: &[u8], magic: &[u8; 4]) -> bool {
        let start = &file[..file.len().min(4)];
        let reversed = [magic[3], magic[2], magic[1], magic[0]];
        !start.is_empty() && (magic.starts_with(start) || reversed.starts_with(start))
    }

    pub(crate) fn read(file: &[u8]) -> Result<Header> {
        json::check_real_content(file)?;
        Header::read_from_prefix(file)
            .map(|(header, _)| header)
            .map_err(|_| cut_short("its header", Header::SIZE as u64, file.len() as u64))
    }
}
