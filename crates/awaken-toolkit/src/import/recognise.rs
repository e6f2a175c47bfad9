//! Telling what each file of an import is, and reading those that are no models.

use std::path::Path;

use awaken_assets::core::{Context, Error, Result, codes};
use awaken_assets::media::{self, MediaKind};
use awaken_content::{ContentKind, ImageUse, Incoming, Unsupported};

use super::listing::Listed;
use crate::formats::Format;
use crate::input::Input;

/// When a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    /// It may prove to be a model, and all models must be known before any is named.
    First,
    Model,
    /// A model may have brought it by then.
    Image,
}

/// What a file proved to be.
pub(super) enum Found {
    /// It has yet to be converted.
    Model,
    Importable(Incoming),
    /// It lies in a folder, and is of no kind to import.
    Other(Option<Unsupported>),
}

/// Only the start of the file is read for this.
pub(super) fn turn_of(file: &Listed<'_>) -> Result<Turn> {
    if file.piped.is_some() {
        return Ok(Turn::First);
    }
    let preview = file.preview()?;
    if is_named_as_model(&file.path) || Format::of_start(preview.start()).is_some_and(Format::is_model) {
        return Ok(Turn::Model);
    }
    let is_image = media::sniff(preview.start()).is_some_and(|format| format.kind == MediaKind::Image);
    Ok(if is_image { Turn::Image } else { Turn::First })
}

pub(super) fn recognise(file: &Listed<'_>, images: &ImageUse, context: &Context) -> Result<Found> {
    if file.piped.is_none() {
        let preview = file.preview()?;
        if !preview.may_be_importable() {
            match preview.unsupported() {
                unsupported if !file.is_named => return Ok(Found::Other(unsupported)),
                Some(unsupported) => return Err(unsupported.error().in_file(&file.path)),
                None => {}
            }
        }
    }
    recognise_input(&file.read(context)?, file.is_named, images, context)
}

pub(super) fn recognise_input(input: &Input, is_named: bool, images: &ImageUse, context: &Context) -> Result<Found> {
    let path = input.path();
    let bytes = input.bytes().cloned().unwrap_or_default();
    let refusal = match Incoming::recognise(path, bytes.clone(), images, context) {
        Ok(Some(file)) => return Ok(Found::Importable(file)),
        Ok(None) => None,
        Err(error) => Some(error),
    };
    if is_model(input)? {
        return Ok(Found::Model);
    }
    // A prefab that has lost its tag looks like a ship file, and is better told what it lacks.
    if is_named && input.format() == Ok(Format::Ship) && ContentKind::for_path(path).is_none() {
        return Err(Error::new(codes::WRONG_KIND, "this is a ship file, which cannot be imported whole")
            .with_remedy("convert it to a project, and export the assets that you want from that as a package")
            .in_file(path));
    }
    match refusal {
        Some(error) => Err(error),
        // Only `decode` says why a file is of no kind to import.
        None if is_named => Incoming::decode(path, bytes, images, context).map(Found::Importable),
        None => Ok(Found::Other(Unsupported::sniff(path, &bytes))),
    }
}

pub(super) fn is_model(input: &Input) -> Result<bool> {
    match input.format() {
        Ok(format) => Ok(format.is_model()),
        // A model that is damaged past recognising must not be passed over as a stray file.
        Err(error) if is_named_as_model(input.path()) => Err(error),
        Err(_) => Ok(false),
    }
}

fn is_named_as_model(path: &Path) -> bool {
    Format::of_name(path).is_some_and(Format::is_model)
}
