//! A rig scene, or one record of one.

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Outcome, Result};
use awaken_interop::Folder;
use awaken_interop::rig::{self, RigFile};

use super::{Description, Format, Input};

pub(super) const FORMATS: &[Format] = &[Format {
    name: "rig",
    extensions: &[".rigscene"],
    sniff: rig::sniff,
    open,
    describe: Some(describe),
    validate: |input, context| rig::validate(&input.bytes, &Folder::new(input.folder()), context),
    write: Some(|project, _, options, context| rig::from_project(project, options, context)),
}];

fn open(input: &Input, context: &Context) -> Result<Outcome<ProjectBundle>> {
    rig::to_project(&input.bytes, &input.stem(), &Folder::new(input.folder()), context)
}

fn describe(input: &Input, context: &Context) -> Result<Outcome<Description>> {
    let rig = RigFile::decode(&input.bytes)?.value;
    let kind = if rig.scene().is_none() && rig.chunks.len() == 1 { "rig part" } else { "rig" };
    Ok(open(input, context)?.map(|project| Description { kind, version: Some(rig.version.into()), project }))
}
