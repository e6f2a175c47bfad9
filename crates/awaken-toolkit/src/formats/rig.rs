//! A rig scene, or one record of one.

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Outcome, Result};
use awaken_interop::rig::{self, RigFile};

use super::handler::{Handler, Identified, SourceFile};

pub(super) static HANDLER: Handler = Handler {
    name: "rig",
    extensions: &[".rigscene"],
    is_model: true,
    has_magic: Some(rig::sniff),
    has_keys: None,
    open,
    identify: Some(identify),
    validate: |source, context| Ok(rig::validate(&source.bytes(), source.files, context)),
    write: Some(|project, _, options, context| rig::from_project(project, options, context)),
}
.of_converter();

fn open(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    rig::to_project(&source.bytes(), &source.name, source.files, context)
}

fn identify(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<Identified>> {
    let rig = RigFile::decode(&source.bytes())?.value;
    let kind = if rig.scene().is_none() && rig.chunks.len() == 1 { "rig part" } else { "rig" };
    Ok(open(source, context)?.map(|project| Identified { kind, version: Some(rig.version.into()), project }))
}
