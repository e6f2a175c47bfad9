//! Which format a file has.
//!
//! Magic bytes come first. Anything else is parsed as JSON, once, and told by its keys. Text that does not parse gets
//! the parser's error: no format is guessed for it.

use std::path::Path;

use awaken_assets::core::internal::claims_to_be_json;
use awaken_assets::core::{Error, Json, Limits, Outcome, Result, codes, json};
use awaken_content::Unsupported;
use awaken_interop::bg2;

use crate::formats::Format;

#[derive(Clone, Debug)]
pub(crate) struct Detected {
    pub(crate) format: Format,
    /// The document, if the format was told by its keys.
    pub(crate) json: Option<Outcome<Json>>,
}

/// The error says why the file is of no format.
pub(crate) fn detect(path: &Path, file: &[u8], limits: &Limits) -> Result<Detected> {
    json::check_real_content(file)?;
    if let Some(format) = Format::of_start(file) {
        return Ok(Detected { format, json: None });
    }
    match json::parse_file(file, limits) {
        Ok(parsed) => {
            let format = Format::of_json(parsed.value.view()).ok_or_else(|| unknown_format(path, file, None))?;
            Ok(Detected { format, json: Some(parsed) })
        }
        // bg2's own writer leaves trailing commas, so its reader takes more than JSON.
        Err(_) if bg2::is_scene(file) => Ok(Detected { format: Format::Bg2Scene, json: None }),
        Err(error) => Err(unknown_format(path, file, Some(error))),
    }
}

fn unknown_format(path: &Path, file: &[u8], parse_error: Option<Error>) -> Error {
    if let Some(model) = Unsupported::sniff(path, file).filter(Unsupported::is_model) {
        return model.error();
    }
    if let Some(error) = parse_error
        && is_broken_json(path, file, &error)
    {
        return error;
    }
    let names: Vec<String> = Format::ALL.iter().map(Format::to_string).collect();
    Error::new(codes::WRONG_KIND, format!("this is no kind of file that we read ({})", names.join(", ")))
        .with_remedy("check the path")
}

/// Whether the parser's `error` is the one to show. It is no help for a binary file, or for the "Not Found" that a
/// failed download leaves under a model's name.
fn is_broken_json(path: &Path, file: &[u8], error: &Error) -> bool {
    /// Room for a comment before the document.
    const MAX_BYTES_BEFORE_BRACE: usize = 256;
    if claims_to_be_json(path, file) {
        return true;
    }
    let may_be_json = Format::of_name(path).is_some_and(|format| format.handler().has_keys.is_some());
    let has_brace = file.iter().take(MAX_BYTES_BEFORE_BRACE).any(|&byte| byte == b'{');
    may_be_json && has_brace && error.kind() != codes::TEXT_ENCODING
}
