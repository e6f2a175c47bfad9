//! Reading every file that an import names, before anything is changed.

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Diagnostic, Error, Outcome, Result, codes};
use awaken_assets::folder::is_project_folder;
use awaken_content::{ContentKind, ImageUse, Incoming, Preview, Unsupported, files_under};

use crate::formats::{Format, Input};
use crate::shell::Shell;
use crate::text::count;

const MAX_NAMES_LISTED: usize = 5;

pub(super) fn read_all(
    paths: &[PathBuf],
    images: &ImageUse,
    context: &Context,
    shell: &mut Shell,
) -> Result<Vec<Incoming>> {
    let context = &context.job(0);
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(read_folder(path, images, context, shell)?);
        } else {
            files.extend(shell.take(path, read_named(path, images, context))?);
        }
    }
    Ok(files)
}

fn read_folder(folder: &Path, images: &ImageUse, context: &Context, shell: &mut Shell) -> Result<Vec<Incoming>> {
    if is_project_folder(folder) {
        let message = "this is a project, which cannot be imported whole; export the assets that you want from it as \
                       a package";
        return Err(Error::new(codes::WRONG_KIND, message).in_file(folder));
    }
    let paths = files_under(folder)?;
    let phase = context.phase("Reading files", paths.len());
    let read =
        context.read_each(&paths, |path, context| read_found(path, images, context).inspect(|_| phase.advance()));
    let (mut files, mut others) = (Vec::new(), Vec::new());
    let mut first_unsupported = None;
    for (path, read) in paths.iter().zip(read) {
        match shell.take(path, read)? {
            Found::Importable(file) => files.push(file.found_in_folder()),
            Found::Other(unsupported) => {
                let name = path.strip_prefix(folder).unwrap_or(path).display();
                match unsupported.filter(|found| found.is_model() || found.is_video()) {
                    Some(found) => {
                        others.push(format!("{name} ({found})"));
                        first_unsupported.get_or_insert_with(|| found.error().in_file(path));
                    }
                    None => others.push(name.to_string()),
                }
            }
        }
    }
    if files.is_empty() {
        let message = "the folder holds no file that can be imported; check the path";
        return Err(first_unsupported.unwrap_or_else(|| Error::new(codes::NOT_FOUND, message).in_file(folder)));
    }
    shell.warn(passed_over(&others).map(|note| note.in_file(folder)));
    Ok(files)
}

fn passed_over(names: &[String]) -> Option<Diagnostic> {
    let more = if names.len() > MAX_NAMES_LISTED { ", …" } else { "" };
    let listed = names[..names.len().min(MAX_NAMES_LISTED)].join(", ");
    let message = format!("passed over {} of no kind to import: {listed}{more}", count(names.len(), "file", "files"));
    (!names.is_empty()).then(|| Diagnostic::info(awaken_content::codes::PASSED_OVER, message))
}

/// A file of a folder.
enum Found {
    Importable(Incoming),
    Other(Option<Unsupported>),
}

fn read_found(path: &Path, images: &ImageUse, context: &Context) -> Result<Outcome<Found>> {
    let preview = Preview::of(path)?;
    let read = if is_worth_reading(path, &preview) { read_file(path, false, images, context)? } else { None.into() };
    Ok(read.map(|file| file.map_or(Found::Other(preview.unsupported()), Found::Importable)))
}

fn read_named(path: &Path, images: &ImageUse, context: &Context) -> Result<Outcome<Option<Incoming>>> {
    // A pipe can be read only once.
    if path.is_file() {
        let preview = Preview::of(path)?;
        if let Some(found) = preview.unsupported().filter(|_| !is_worth_reading(path, &preview)) {
            return Err(found.error());
        }
    }
    read_file(path, true, images, context)
}

fn is_worth_reading(path: &Path, preview: &Preview) -> bool {
    preview.may_be_importable()
        || Format::of_name(path).into_iter().chain(Format::of_start(preview.start())).any(is_model)
}

/// A file of no kind to import is an error if it was named, and `None` in a folder.
fn read_file(path: &Path, is_named: bool, images: &ImageUse, context: &Context) -> Result<Outcome<Option<Incoming>>> {
    let input = Input::read(path, context)?;
    match input.format(context) {
        Ok(format) if is_model(format) => {
            let mut model = (format.open)(&input, context)?;
            // A glTF file has only its copyright line and extras there.
            if model.value.setting("plugins").is_some() && format.name != "gltf" {
                let message = "what a prefab cannot hold of this file is not imported; `awaken convert` keeps it all";
                model.diagnostics.push(Diagnostic::warning(awaken_content::codes::LEFT_BEHIND, message));
            }
            let incoming = Incoming::from_model(path, &model.value)?;
            Ok(model.map(|_| Some(incoming)))
        }
        // A prefab that has lost its tag looks like a ship file, and is better told what it lacks.
        Ok(format) if is_ship_file(format) && is_named && ContentKind::for_path(path).is_none() => {
            let message = "this is a ship file, which cannot be imported whole; convert it to a project, and export \
                           the assets that you want from that as a package";
            Err(Error::new(codes::WRONG_KIND, message))
        }
        // A model that is past recognising must not be passed over as a stray file.
        Err(error) if Format::of_name(path).is_some_and(is_model) => Err(error),
        _ if is_named => Ok(Some(Incoming::decode(path, input.bytes, images, context)?).into()),
        _ => Ok(Incoming::recognise(path, input.bytes, images, context)?.into()),
    }
}

fn is_ship_file(format: &Format) -> bool {
    format.name.starts_with("ship")
}

fn is_model(format: &Format) -> bool {
    !matches!(format.name, "project" | "scene" | "content file") && !is_ship_file(format)
}
