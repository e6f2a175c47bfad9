//! Telling a glTF file that we wrote, and so can write again, from somebody's work.

use awaken_assets::core::Limits;
use percent_encoding::percent_decode_str;

use super::document::Document;

/// What our files give as `asset.generator`. A modelling tool that saves one puts its own name there.
pub(super) const GENERATOR: &str = "awaken";

/// A glTF file that we wrote.
#[derive(Clone, Debug)]
pub struct OwnOutput {
    /// The name and length of each of its buffer files.
    buffers: Vec<(String, u64)>,
}

impl OwnOutput {
    /// `None` for any other file.
    pub fn of(file: &[u8]) -> Option<OwnOutput> {
        let document = Document::parse(file, &Limits::default()).ok()?.value;
        if document.json.pointer("/asset/generator")?.as_str()? != GENERATOR {
            return None;
        }
        let mut buffers = Vec::new();
        for buffer in document.buffers.all() {
            if let Some(uri) = &buffer.uri {
                buffers.push((percent_decode_str(uri).decode_utf8_lossy().into_owned(), buffer.byte_length.0));
            }
        }
        Some(OwnOutput { buffers })
    }

    /// Whether a file of this name and length beside it is its buffer. An image is never ours: people repaint those.
    pub fn has_buffer(&self, name: &str, length: u64) -> bool {
        self.buffers.iter().any(|(own_name, own_length)| own_name == name && *own_length == length)
    }
}
