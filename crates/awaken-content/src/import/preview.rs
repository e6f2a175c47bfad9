//! Telling from its start whether a file is worth reading, so that a stray video costs no memory.

use std::io::{self, Read, Seek};
use std::path::Path;

use awaken_assets::core::internal::claims_to_be_json;
use awaken_assets::core::internal::is_lfs_pointer;
use awaken_assets::{is_package, is_project, metadata_end};

use crate::kind::ContentKind;
use crate::media::{self, Unsupported};

const START_BYTES: u64 = 4096;

/// What a file's name and headers say of it, for passing over large files without reading them.
#[derive(Clone, Debug)]
pub struct Preview {
    start: Vec<u8>,
    may_be_importable: bool,
    unsupported: Option<Unsupported>,
}

impl Preview {
    /// `path` only names the `file`.
    pub(super) fn read(path: &Path, file: &mut (impl Read + Seek)) -> io::Result<Preview> {
        let start = read_start(file, START_BYTES)?;
        let format = awaken_assets::media::sniff_reader(file)?;
        let unsupported = Unsupported::of(path, &start, format);
        let is_promised = ContentKind::for_path(path).is_some()
            || media::promised_by(path).is_some()
            || media::id_and_language(path).1.is_some();
        let may_be_importable = match format {
            _ if unsupported.is_some_and(|found| found.is_video()) => false,
            _ if is_promised => true,
            Some(format) => media::is_importable(format),
            None if is_project(&start) => is_package(&read_start(file, metadata_end(&start))?),
            // A Git LFS pointer stands for a file of any kind, and must be reported.
            None => is_json(path, &start) || is_lfs_pointer(&start),
        };
        Ok(Preview { start, may_be_importable, unsupported })
    }

    /// Its first bytes, by which a converter may know a model.
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// False when [`Incoming::recognise`](crate::Incoming::recognise) would find nothing in the whole file. True of
    /// all JSON.
    pub fn may_be_importable(&self) -> bool {
        self.may_be_importable
    }

    /// What it is, if its format is known and is not imported.
    pub fn unsupported(&self) -> Option<Unsupported> {
        self.unsupported
    }
}

fn read_start(file: &mut (impl Read + Seek), length: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(length).read_to_end(&mut start)?;
    Ok(start)
}

/// Binary data may well open with a brace, but soon has a control character.
fn is_json(path: &Path, start: &[u8]) -> bool {
    let is_binary = start.iter().take(256).any(|byte| matches!(byte, 1..=8 | 14..=31));
    let is_utf16 = matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    claims_to_be_json(path, start) && (is_utf16 || !is_binary)
}
