//! A Yugma scene, stored document or share link.

use std::path::Path;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Outcome, Result};
use awaken_interop::{Export, ExportOptions, Folder, yugma};

use super::Format;

/// An output with this ending gets a share link in place of JSON.
const LINK_ENDING: &str = ".yugma.txt";

pub(super) const FORMATS: &[Format] = &[Format {
    name: "yugma",
    extensions: &[".yugma.json", LINK_ENDING],
    sniff: yugma::sniff,
    open: |input, context| yugma::to_project(&input.bytes, &input.stem(), &Folder::new(input.folder()), context),
    describe: None,
    validate: |input, context| yugma::validate(&input.bytes, &Folder::new(input.folder()), context),
    write: Some(write),
}];

fn write(project: &ProjectBundle, path: &Path, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    let as_link = path.to_string_lossy().to_lowercase().ends_with(LINK_ENDING);
    (if as_link { yugma::from_project_as_link } else { yugma::from_project })(project, options, context)
}
