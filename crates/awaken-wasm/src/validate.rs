//! Validating a file of any format.

use wasm_bindgen::prelude::*;

use crate::json_text::{Result, write};
use crate::source::Source;

/// Every problem, with every asset decoded.
#[wasm_bindgen(unchecked_return_type = "JsonText<T.Diagnostic[]>")]
pub fn validate(source: Source) -> Result<String> {
    let context = &source.context()?;
    write(&source.input(context)?.validate(context)?)
}
