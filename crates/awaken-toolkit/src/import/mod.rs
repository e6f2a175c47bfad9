//! Reading every file that an import names, models included, before anything is changed.

mod filter;
mod listing;
mod model;
mod model_files;
mod names;
mod options;
mod outline;
mod progress;
mod reading;
mod recognise;
mod words;

use std::path::Path;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Outcome, Result};
use awaken_assets::files::FileSystem;
use awaken_content::{ImageUse, Incoming};
pub use model::{read_model, read_models};
pub(crate) use model::{read_model_on, read_models_on};
pub(crate) use names::name_models_on;
pub use names::{ModelName, name_models};
pub use options::{ModelOptions, ModelSource, ReadOptions};
pub use reading::ImportFile;

use self::filter::Filter;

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
    let options = ReadOptions { images: images.clone(), ..ReadOptions::default() };
    let files = read_imports_with(paths, &options, &ProjectBundle::new(), context)?;
    Ok(files.map(|files| files.into_iter().map(|file| file.incoming).collect()))
}

/// [`read_imports`] with options, which also says how each model was read. Only a skeleton that the options name is
/// looked up in `project`.
pub fn read_imports_with(
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<Vec<ImportFile>>> {
    read_imports_on(&FileSystem::DISK, paths, options, project, context)
}

pub(crate) fn read_imports_on(
    system: &FileSystem,
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<Vec<ImportFile>>> {
    let context = &context.job(0);
    if let Some(skeleton) = &options.skeleton {
        // Before any model is read, and could be blamed.
        model::find_skeleton(project, skeleton)?;
    }
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let mut filter = Filter::new(&options.include, &options.exclude)?;
    let listing = listing::list(system, &paths, &mut filter, context)?;
    if listing.files.is_empty() && !paths.is_empty() {
        return Err(filter.nothing_left());
    }
    let mut files = reading::read(&listing, options, project, context)?;
    files.diagnostics.splice(..0, filter.unmatched());
    Ok(files)
}
