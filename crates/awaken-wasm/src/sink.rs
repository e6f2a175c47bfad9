//! Handing files to JavaScript piece by piece, so that saving needs no room in the module.

use std::io::{self, BufWriter, Write};

use awaken_assets::ProjectBundle;
use awaken_assets::folder::FileMap;
use awaken_toolkit::core::Result;
use wasm_bindgen::prelude::*;

const PIECE_BYTES: usize = 256 << 10;

#[wasm_bindgen]
extern "C" {
    /// It collects one main file, and any number of files that have a path.
    pub type Sink;
    /// Says how long the main file will be, which saves copying it once more.
    #[wasm_bindgen(method)]
    fn reserve(this: &Sink, length: usize);
    /// Adds to the main file.
    #[wasm_bindgen(method)]
    pub(crate) fn append(this: &Sink, piece: &[u8]);
    /// Adds a whole file.
    #[wasm_bindgen(method, js_name = addFile)]
    pub(crate) fn add_file(this: &Sink, path: &str, content: &[u8]);
}

impl Sink {
    pub(crate) fn buffered(&self) -> BufWriter<&Sink> {
        BufWriter::with_capacity(PIECE_BYTES, self)
    }

    pub(crate) fn write_project(&self, project: &ProjectBundle) -> Result<()> {
        let mut out = project.write_sized(|length| {
            self.reserve(length);
            self.buffered()
        })?;
        Ok(out.flush()?)
    }

    pub(crate) fn add_files(&self, files: &FileMap) {
        for (path, content) in files {
            self.add_file(path, content);
        }
    }
}

impl Write for &Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
