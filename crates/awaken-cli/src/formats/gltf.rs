//! glTF, as `.glb` or `.gltf`.

use std::path::Path;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Outcome, Result};
use awaken_interop::{Export, ExportOptions, Folder, gltf};

use super::Format;

pub(super) const FORMATS: &[Format] = &[Format {
    name: "gltf",
    extensions: &[".glb", ".gltf"],
    sniff: gltf::sniff,
    open: |input, context| gltf::to_project(&input.bytes, &input.stem(), &Folder::new(input.folder()), context),
    describe: None,
    validate: |input, context| gltf::validate(&input.bytes, &Folder::new(input.folder()), context),
    write: Some(write),
}];

fn write(project: &ProjectBundle, path: &Path, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    let as_text = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gltf"));
    (if as_text { gltf::from_project_as_text } else { gltf::from_project })(project, options, context)
}
