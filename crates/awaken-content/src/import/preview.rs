//! Telling from its start whether a file is worth reading, so that a stray video costs no memory.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use awaken_assets::core::{Error, Result, json};
use awaken_assets::is_project;

use crate::kind::is_meant_as_json;
use crate::{ContentKind, Unsupported, media, package};

const START_BYTES: u64 = 4096;

/// What a file's name and headers say of it.
#[derive(Clone, Debug)]
pub struct Preview {
    start: Vec<u8>,
    may_be_importable: bool,
    unsupported: Option<Unsupported>,
}

impl Preview {
    /// Reads the start of a file, and of a project or package its metadata.
    pub fn of(path: impl AsRef<Path>) -> Result<Preview> {
        let path = path.as_ref();
        Preview::read(path).map_err(|error| Error::from(error).in_file(path))
    }

    fn read(path: &Path) -> io::Result<Preview> {
        let mut file = File::open(path)?;
        let start = read_start(&mut file, START_BYTES)?;
        let format = awaken_assets::media::sniff_reader(&mut file)?;
        let unsupported = Unsupported::of(path, &start, format);
        let is_promised = ContentKind::for_path(path).is_some()
            || media::promised_by(path).is_some()
            || media::id_and_language(path).1.is_some();
        let may_be_importable = match format {
            _ if unsupported.is_some_and(|found| found.is_video()) => false,
            _ if is_promised => true,
            Some(format) => media::is_read(format),
            None if is_project(&start) => package::is_marked(&read_start(&mut file, package::metadata_end(&start))?),
            None => is_json(&start) || is_pointer(&start),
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

fn read_start(file: &mut File, length: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(length).read_to_end(&mut start)?;
    Ok(start)
}

/// Binary data may well open with a brace, but soon has a control character.
fn is_json(start: &[u8]) -> bool {
    let is_binary = start.iter().take(256).any(|byte| matches!(byte, 1..=8 | 14..=31));
    let is_utf16 = matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    is_meant_as_json(start) && (is_utf16 || !is_binary)
}

/// A Git LFS pointer stands for a file of any kind, and must be reported.
fn is_pointer(start: &[u8]) -> bool {
    !start.is_empty() && json::check_real_content(start).is_err()
}
