//! From any format to any that can be written, by way of a project.

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Diagnostic, Error, Outcome, Result};
use awaken_assets::files::{self, Backup, Transaction, Written};
use awaken_interop::{Export, ExportOptions, gltf};

use crate::codes;
use crate::formats::handler::Write;
use crate::formats::{Format, scene};
use crate::input::{Input, OpenOptions};
use crate::save::begin_writing;

/// What to convert. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// The scene or prefab to convert, in place of the open scene. A project keeps the others too. Of a glTF file
    /// it is a scene's name or index.
    pub scene: Option<String>,
}

/// Converts `input` to the format that the extension of `output` names, and writes it with the files that belong beside
/// it: all of them, or none. Returns what became of each, the main file last.
///
/// A file that is replaced is kept as `<file>.bak`, unless it is a glTF export of ours.
pub fn convert(
    input: &Input,
    output: impl AsRef<Path>,
    options: &ConvertOptions,
    context: &Context,
) -> Result<Outcome<Vec<(PathBuf, Written)>>> {
    let output = output.as_ref();
    let Outcome { value: mut transaction, mut diagnostics } = begin_writing(&[output], false, context)?;
    let written = convert_in(&mut transaction, input, output, options, context).report_to(&mut diagnostics)?;
    transaction.commit()?;
    Ok(Outcome::new(written, diagnostics))
}

/// [`convert`], as a part of `transaction`. The warnings of reading `input` come with a failure too, since what was left
/// out then may be why a scene is not found.
pub fn convert_in(
    transaction: &mut Transaction,
    input: &Input,
    output: &Path,
    options: &ConvertOptions,
    context: &Context,
) -> Outcome<Result<Vec<(PathBuf, Written)>>> {
    let mut diagnostics = Vec::new();
    let exported = export(input, output, options, context, &mut diagnostics);
    Outcome::new(exported.and_then(|export| stage(transaction, input, output, &export)), diagnostics)
}

fn stage(
    transaction: &mut Transaction,
    input: &Input,
    output: &Path,
    export: &Export,
) -> Result<Vec<(PathBuf, Written)>> {
    let mut earlier_export = None;
    if files::is_same(input.path(), output) {
        if let Some(fingerprint) = input.fingerprint() {
            transaction.expect(&fingerprint);
        }
    } else if output.is_file() {
        earlier_export = gltf::OwnOutput::of(&files::read(output)?);
    }
    let backup = |is_ours: bool| if is_ours { Backup::NotNeeded } else { Backup::Always };

    let mut written = Vec::new();
    for (name, bytes) in export.beside.iter() {
        let path = output.with_file_name(name);
        let length = path.metadata().map_or(0, |found| found.len());
        let is_ours = earlier_export.as_ref().is_some_and(|earlier| earlier.has_buffer(name, length));
        written.push((path, transaction.write_beside(output, name, backup(is_ours), bytes)?));
    }
    // The main file comes last, so that it never names a file that is not there yet.
    written.push((output.to_owned(), transaction.write(output, backup(earlier_export.is_some()), &export.main)?));
    Ok(written)
}

/// [`convert`] in memory. `name` picks the format, and the files beside the main one are named after it.
pub fn convert_to_bytes(
    input: &Input,
    name: impl AsRef<Path>,
    options: &ConvertOptions,
    context: &Context,
) -> Result<Outcome<Export>> {
    let mut diagnostics = Vec::new();
    let export = export(input, name.as_ref(), options, context, &mut diagnostics)?;
    Ok(Outcome::new(export, diagnostics))
}

fn export(
    input: &Input,
    name: &Path,
    options: &ConvertOptions,
    context: &Context,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Export> {
    let write = writer_for(name)?;
    let open_options = OpenOptions { scene: options.scene.clone(), ..OpenOptions::default() };
    let project = input.open_reporting(&open_options, context, diagnostics)?;
    let mut export_options = ExportOptions::named(Format::output_stem(name));
    // Of a glTF file only that scene was read, and it is called after the file.
    if input.format()? != Format::Gltf {
        export_options.scene.clone_from(&options.scene);
    }
    let mut exported = write(&project, name, &export_options, context);
    if input.format()? == Format::Scene {
        exported = scene::pointing_into_file(exported, &Format::stem(input.path()));
    }
    Ok(input.named(exported)?.report_to(diagnostics))
}

fn writer_for(output: &Path) -> Result<Write> {
    if let Some(write) = Format::of_name(output).and_then(|format| format.handler().write) {
        return Ok(write);
    }
    let writable = Format::ALL.iter().filter(|format| format.is_writable());
    let extensions: Vec<&str> = writable.flat_map(|format| format.extensions()).copied().collect();
    Err(Error::new(codes::USAGE, "this name does not say which format to write")
        .with_remedy(format!("end it in one of {}", extensions.join(", ")))
        .in_file(output))
}
