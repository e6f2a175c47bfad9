//! A Yugma scene, stored document or share link.

use std::path::Path;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Outcome, Result};
use awaken_interop::{Export, ExportOptions, yugma};

use super::handler::Handler;
use super::reader::Reader;

/// An output with this extension gets a share link in place of JSON.
const LINK_EXTENSION: &str = ".yugma.txt";

static READER: Reader = Reader {
    to_project: yugma::to_project,
    json_to_project: yugma::json_to_project,
    validate: yugma::validate,
    validate_json: yugma::validate_json,
};

pub(super) static HANDLER: Handler = Handler {
    name: "yugma",
    extensions: &[".yugma.json", LINK_EXTENSION],
    is_model: true,
    has_magic: Some(yugma::is_share_link),
    has_keys: Some(yugma::has_keys),
    open: |source, context| READER.open(source, context),
    identify: None,
    validate: |source, context| Ok(READER.findings(source, context)),
    write: Some(write),
}
.of_converter();

fn write(project: &ProjectBundle, path: &Path, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    if path.to_string_lossy().to_lowercase().ends_with(LINK_EXTENSION) {
        yugma::from_project_as_link(project, options, context)
    } else {
        yugma::from_project(project, options, context)
    }
}
