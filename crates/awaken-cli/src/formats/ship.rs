//! Ship files, as JSON or as the binary container.

use awaken_assets::core::{Context, Outcome, Result};
use awaken_assets::validate::{ValidateOptions, validate_ship_file};
use awaken_assets::{ProjectBundle, SCENE_FILE_VERSION, SceneFile};

use super::{Description, Format, Input};

pub(super) const FORMATS: &[Format] = &[Format {
    name: "ship",
    extensions: &[".awaken.json", ".fg"],
    sniff: SceneFile::sniff,
    open,
    describe: Some(describe),
    validate: |input, context| {
        validate_ship_file(input.bytes.clone(), &ValidateOptions::default(), context)
            .unwrap_or_else(|error| vec![error.into()])
    },
    write: None,
}];

fn open(input: &Input, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let Outcome { value: file, mut diagnostics } = SceneFile::decode(input.bytes.clone(), context)?;
    let Outcome { value: project, diagnostics: mut more } = file.to_project(context)?;
    more.retain(|found| !diagnostics.contains(found));
    diagnostics.append(&mut more);
    Ok(Outcome::new(project, diagnostics))
}

fn describe(input: &Input, context: &Context) -> Result<Outcome<Description>> {
    // The document as it is, so that the sizes are those of the ship file's own records.
    let document = SceneFile::decode(input.bytes.clone(), context)?.value.project_json();
    let version = Some(SCENE_FILE_VERSION.into());
    Ok(ProjectBundle::from_json(document, context)?.map(|project| Description { kind: "ship", version, project }))
}
