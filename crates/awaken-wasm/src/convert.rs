//! Converting a file to another format.

use awaken_toolkit::{ConvertOptions, convert_to_bytes};
use wasm_bindgen::prelude::*;

use crate::json_text::{Result, write};
use crate::sink::Sink;
use crate::source::Source;

/// Writes the format that the extension of `name` stands for, and returns what was left out.
#[wasm_bindgen(unchecked_return_type = "JsonText<T.Diagnostic[]>")]
pub fn convert(
    source: Source,
    name: &str,
    scene: Option<String>,
    #[wasm_bindgen(unchecked_param_type = "Sink")] out: &Sink,
) -> Result<String> {
    let context = &source.context()?;
    let mut options = ConvertOptions::default();
    options.scene = scene;
    let export = convert_to_bytes(&source.input(context)?, name, &options, context)?;
    out.append(&export.value.main);
    for (path, content) in export.value.beside.iter() {
        out.add_file(path, content);
    }
    write(&export.diagnostics)
}
