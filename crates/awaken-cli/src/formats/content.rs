//! The five content files that are text. A package is read as the project that it is.

use awaken_assets::core::{Context, Outcome, Result};
use awaken_assets::validate::ValidateOptions;
use awaken_content::{CONTENT_VERSION, ContentFile, ContentKind};

use super::{Description, Format, Input};

pub(super) const FORMATS: &[Format] = &[Format {
    name: "content file",
    extensions: &[".awakenfx", ".awakenprefab", ".awakenscript", ".awakenanimgraph", ".awakenmat"],
    sniff: |file| ContentKind::sniff(file).is_some(),
    open: |input, context| Ok(describe(input, context)?.map(|description| description.project)),
    describe: Some(describe),
    validate: |input, context| awaken_content::validate(input.bytes.clone(), &ValidateOptions::default(), context),
    write: None,
}];

fn describe(input: &Input, context: &Context) -> Result<Outcome<Description>> {
    let read = ContentFile::decode(input.bytes.clone(), context)?;
    let (tag, project) = (read.value.kind().tag(), read.value.to_bundle()?);
    let version = tag.map(|_| CONTENT_VERSION.into());
    Ok(read.map(|_| Description { kind: tag.unwrap_or("material"), version, project }))
}
