//! Reading every file that an import names, models included, before anything is changed.

use std::path::Path;

use awaken_assets::Setting;
use awaken_assets::core::internal::list_some;
use awaken_assets::core::{Context, Diagnostic, Error, Outcome, Result, codes};
use awaken_assets::folder::is_project_folder;
use awaken_content::codes::{LEFT_BEHIND, PASSED_OVER};
use awaken_content::{ContentKind, ImageUse, Incoming, Preview, Unsupported, files_under};

use crate::formats::Format;
use crate::input::Input;

const MAX_NAMES_LISTED: usize = 5;

/// Reads files and folders for [`import`](awaken_content::import): all that [`Incoming::open`] reads, and models and
/// scenes of other formats, which become prefabs.
///
/// A folder is read recursively. A file in it that is of no kind to import is passed over with a note; one that is named
/// is an error.
pub fn read_imports(
    paths: &[impl AsRef<Path>],
    images: &ImageUse,
    context: &Context,
) -> Result<Outcome<Vec<Incoming>>> {
    let context = &context.job(0);
    let mut files = Vec::new();
    let mut diagnostics = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            files.extend(read_folder(path, images, context)?.report_to(&mut diagnostics));
        } else {
            let file = read_named(path, images, context).map_err(|error| error.in_file(path))?;
            files.push(file.in_file(path).report_to(&mut diagnostics));
        }
    }
    Ok(Outcome::new(files, diagnostics))
}

fn read_named(path: &Path, images: &ImageUse, context: &Context) -> Result<Outcome<Incoming>> {
    // A pipe can be read only once, so it gets no preview.
    if path.is_file() {
        let preview = Preview::of(path)?;
        if let Some(unsupported) = preview.unsupported()
            && !is_worth_reading(path, &preview)
        {
            return Err(unsupported.error());
        }
    }
    let input = Input::read(path, context)?;
    let refusal = match recognise(&input, images, context) {
        Ok(Some(file)) => return Ok(file),
        Ok(None) => None,
        Err(error) => Some(error),
    };
    // A prefab that has lost its tag looks like a ship file, and is better told what it lacks.
    if input.format() == Ok(Format::Ship) && ContentKind::for_path(path).is_none() {
        return Err(Error::new(codes::WRONG_KIND, "this is a ship file, which cannot be imported whole")
            .with_remedy("convert it to a project, and export the assets that you want from that as a package"));
    }
    if let Some(error) = refusal {
        return Err(error);
    }
    // Only `decode` says why a file is of no kind to import.
    Ok(Incoming::decode(path, input.bytes().cloned().unwrap_or_default(), images, context)?.into())
}

/// A file that was found in a folder.
enum Found {
    Importable(Incoming),
    Other(Option<Unsupported>),
}

fn read_folder(folder: &Path, images: &ImageUse, context: &Context) -> Result<Outcome<Vec<Incoming>>> {
    if is_project_folder(folder) {
        return Err(Error::new(codes::WRONG_KIND, "this is a project, which cannot be imported whole")
            .with_remedy("export the assets that you want from it as a package")
            .in_file(folder));
    }
    let paths = files_under(folder)?;
    let phase = context.phase("Reading files", paths.len());
    let results = context.read_each(&paths, |path, context| {
        let found = read_found(path, images, context)?;
        phase.advance();
        Ok(found)
    });

    let mut files = Vec::new();
    let mut diagnostics = Vec::new();
    let mut passed_over = Vec::new();
    let mut first_unsupported = None;
    for (path, result) in paths.iter().zip(results) {
        let name = path.strip_prefix(folder).unwrap_or(path).display();
        match result.map_err(|error| error.in_file(path))?.in_file(path).report_to(&mut diagnostics) {
            Found::Importable(file) => files.push(file.found_in_folder()),
            Found::Other(Some(unsupported)) if unsupported.is_model() || unsupported.is_video() => {
                passed_over.push(format!("{name} ({unsupported})"));
                first_unsupported.get_or_insert_with(|| unsupported.error().in_file(path));
            }
            Found::Other(_) => passed_over.push(name.to_string()),
        }
    }
    if files.is_empty() {
        let empty = Error::new(codes::NOT_FOUND, "the folder holds no file that can be imported");
        return Err(first_unsupported.unwrap_or(empty.with_remedy("check the path").in_file(folder)));
    }
    if !passed_over.is_empty() {
        let noun = if passed_over.len() == 1 { "file" } else { "files" };
        let names = list_some(&passed_over, MAX_NAMES_LISTED);
        let message = format!("passed over {} {noun} of no kind to import: {names}", passed_over.len());
        diagnostics.push(Diagnostic::info(PASSED_OVER, message).in_file(folder));
    }
    Ok(Outcome::new(files, diagnostics))
}

fn read_found(path: &Path, images: &ImageUse, context: &Context) -> Result<Outcome<Found>> {
    let preview = Preview::of(path)?;
    if !is_worth_reading(path, &preview) {
        return Ok(Found::Other(preview.unsupported()).into());
    }
    let input = Input::read(path, context)?;
    match recognise(&input, images, context)? {
        Some(file) => Ok(file.map(Found::Importable)),
        None => Ok(Found::Other(preview.unsupported()).into()),
    }
}

/// `None` if the input is of no kind to import.
///
/// Looking for a model parses any JSON, and so does reading a content file or scene. The name says which to try first,
/// so that a file is parsed once.
fn recognise(input: &Input, images: &ImageUse, context: &Context) -> Result<Option<Outcome<Incoming>>> {
    if is_named_as_model(input.path())
        && let Some(model) = read_model(input, context)?
    {
        return Ok(Some(model));
    }
    let recognised = Incoming::recognise(input.path(), input.bytes().cloned().unwrap_or_default(), images, context);
    if !matches!(recognised, Ok(Some(_)))
        && let Some(model) = read_model(input, context)?
    {
        return Ok(Some(model));
    }
    Ok(recognised?.map(Outcome::from))
}

fn is_named_as_model(path: &Path) -> bool {
    Format::of_name(path).is_some_and(Format::is_model)
}

fn is_worth_reading(path: &Path, preview: &Preview) -> bool {
    preview.may_be_importable()
        || is_named_as_model(path)
        || Format::of_start(preview.start()).is_some_and(Format::is_model)
}

/// `None` if the input is no model.
fn read_model(input: &Input, context: &Context) -> Result<Option<Outcome<Incoming>>> {
    let format = match input.format() {
        Ok(format) if format.is_model() => format,
        // A model that is damaged past recognising must not be passed over as a stray file.
        Err(error) if is_named_as_model(input.path()) => return Err(error),
        _ => return Ok(None),
    };
    let Outcome { value: model, mut diagnostics } = input.open(context)?;
    // A glTF file has only its copyright line and extras there.
    if model.setting(Setting::Plugins.key()).is_some() && format != Format::Gltf {
        let warning = Diagnostic::warning(LEFT_BEHIND, "what a prefab cannot hold of this file is not imported");
        diagnostics.push(warning.with_remedy("converting it to a project keeps it all"));
    }
    Ok(Some(Outcome::new(Incoming::from_model(input.path(), &model)?, diagnostics)))
}
