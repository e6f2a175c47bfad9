//! The five content files that are text. A package is read as the project that it is.

use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_assets::validate::ValidateOptions;
use awaken_content::{CONTENT_VERSION, ContentFile, ContentKind};

use super::handler::{Handler, Identified, SourceFile};

pub(super) static HANDLER: Handler = Handler {
    name: "content file",
    extensions: &[".awakenfx", ".awakenprefab", ".awakenscript", ".awakenanimgraph", ".awakenmat"],
    is_model: false,
    has_magic: None,
    has_keys: Some(|json| ContentKind::of_json(json).is_some()),
    open: |source, context| Ok(identify(source, context)?.map(|identified| identified.project)),
    identify: Some(identify),
    validate,
    write: None,
};

fn identify(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<Identified>> {
    let read = source.with_parser_warnings(ContentFile::from_json(source.document(), &source.bytes(), context)?);
    let project = read.value.to_bundle()?;
    let identified = match read.value.kind().tag() {
        Some(kind) => Identified { kind, version: Some(CONTENT_VERSION.into()), project },
        None => Identified { kind: "material", version: None, project },
    };
    Ok(Outcome::new(identified, read.diagnostics))
}

fn validate(source: &SourceFile<'_>, context: &Context) -> Result<Vec<Diagnostic>> {
    let options = ValidateOptions::default();
    Ok(source.after_parsing(awaken_content::validate_json(source.document(), &source.bytes(), &options, context)))
}
