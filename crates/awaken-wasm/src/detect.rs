//! Telling a file's format.

use awaken_assets::folder;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::json_text::{Result, write};
use crate::source::Source;

/// A format that is read.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FileFormat {
    /// `project`, `ship`, `content file`, `scene`, `gltf`, `bg2 scene`, `bg2 model`, `rig` or `yugma`.
    name: String,
    /// Whether it is another program's, and so is converted on opening.
    is_model: bool,
}

/// Null for a file of no known format, and for a folder that is no project.
#[wasm_bindgen(js_name = formatOf, unchecked_return_type = "JsonText<T.FileFormat | null>")]
pub fn format_of(source: Source) -> Result<String> {
    let is_readable = source.file.is_some() || folder::is_project_map(&source.files);
    let format = source.input(&source.context()?)?.format().ok().filter(|_| is_readable);
    write(&format.map(|format| FileFormat { name: format.to_string(), is_model: format.is_model() }))
}
