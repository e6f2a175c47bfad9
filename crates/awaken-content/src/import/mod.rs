//! Bringing assets into a project.
//!
//! Invariant: an import is all or nothing. It works on a copy, which takes the project's place only at the end.

mod batch;
mod binding;
mod cycles;
mod document;
mod flat;
mod given;
mod importer;
mod incoming;
mod models;
mod options;
mod preview;
mod providers;
mod rename;
mod resolve;
mod rewrite;
mod script_users;
mod search;
mod serialized;
mod skeletons;
mod source_ids;
mod source_tree;
mod spelling;

use std::collections::HashMap;

use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_assets::info::TextureInfo;
use awaken_assets::{ProjectBundle, Table};
pub use incoming::Incoming;
pub use options::{ImportOptions, Imported, ImportedModel, OnClash};
pub use preview::Preview;
pub use resolve::Resolver;
pub use search::{Search, files_under, files_under_on};

use self::batch::Batch;
use self::given::GivenFiles;
use self::importer::Importer;
use self::incoming::FileKind;
use crate::codes;

/// Adds the assets of `files` to `project`: all of them, or on an error none.
pub fn import(project: &mut ProjectBundle, files: &[Incoming], options: &ImportOptions) -> Result<Outcome<Imported>> {
    import_with(project, files, options, &mut |_| Ok(None), &Context::default())
}

/// [`import`], which asks `resolve` once for each asset that is needed and is neither in the project nor in `files`.
/// It never asks on behalf of a package, which is meant to be whole.
pub fn import_with(
    project: &mut ProjectBundle,
    files: &[Incoming],
    options: &ImportOptions,
    resolve: &mut Resolver<'_>,
    context: &Context,
) -> Result<Outcome<Imported>> {
    let mut importer = Importer::new(project, options, context);
    let mut given = GivenFiles::new(project);
    let (wholes, singles) = split_files(files, &mut importer.diagnostics);
    let phase = context.phase("Merging assets", wholes.len() + 1);
    for file in wholes {
        let mut batch = Batch::default();
        batch.add(file, file.bundle.assets(), &mut importer.diagnostics)?;
        given.take(batch, &mut importer)?;
        phase.advance();
    }
    // These come last, and so have the last word.
    let batch = source_tree::batch(&singles, project, options, context)?.report_to(&mut importer.diagnostics);
    given.take(batch, &mut importer)?;
    phase.advance();
    drop(phase);

    let unresolved = importer.fetch_missing(resolve)?;
    importer.keep_script_users()?;
    let Outcome { value: (merged, imported), diagnostics } = importer.finish(unresolved);
    *project = merged;
    Ok(Outcome::new(imported, diagnostics))
}

/// The packages and models, and the files of one asset each.
fn split_files<'a>(files: &'a [Incoming], diagnostics: &mut Vec<Diagnostic>) -> (Vec<&'a Incoming>, Vec<&'a Incoming>) {
    let mut wholes = Vec::new();
    let mut singles = Vec::new();
    let models_by_image = models_by_image(files);
    for file in files {
        diagnostics.extend_from_slice(&file.diagnostics);
        let is_loose = !file.is_named && matches!(file.kind, FileKind::Media(_));
        if is_loose && let Some(model) = images(file).find_map(|image| models_by_image.get(image)) {
            let message = format!("{} brings this image already", model.path.display());
            diagnostics.push(Diagnostic::info(codes::PASSED_OVER, message).in_file(&file.path));
        } else if matches!(file.kind, FileKind::Model | FileKind::Package) {
            wholes.push(file);
        } else {
            singles.push(file);
        }
    }
    (wholes, singles)
}

/// A folder of models holds their textures as loose images too, which would arrive a second time.
fn models_by_image(files: &[Incoming]) -> HashMap<&[u8], &Incoming> {
    let mut models = HashMap::new();
    for model in files.iter().filter(|file| file.kind == FileKind::Model) {
        for image in images(model) {
            models.entry(image).or_insert(model);
        }
    }
    models
}

fn images(file: &Incoming) -> impl Iterator<Item = &[u8]> {
    file.bundle.records(Table::Textures).filter_map(|(_, texture)| Some(&TextureInfo::new(texture).data()?[..]))
}
