//! Describing a file of any format.

use wasm_bindgen::prelude::*;

use crate::json_text::{Result, reply};
use crate::source::Source;

/// Its kind, version, counts and sizes.
#[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Description>>")]
pub fn inspect(source: Source) -> Result<String> {
    let context = &source.context()?;
    reply(source.input(context)?.describe(context)?)
}
