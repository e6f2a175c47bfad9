//! Bringing assets into a project.
//!
//! Invariant: an import is all or nothing. It works on a copy, which takes the project's place only at the end.

mod batch;
mod incoming;
mod merge;
mod search;

use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_assets::graph::Reference;
use awaken_assets::{AssetId, ProjectBundle, Table};
pub use incoming::Incoming;
pub use search::{Search, files_under};

use self::batch::Batch;
use self::incoming::Sort;
use self::merge::Merge;
use crate::codes;

/// What happens when an incoming asset's id is taken by different content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnClash {
    /// The project's stays, with a warning.
    Keep,
    /// The incoming one takes its place.
    Replace,
    /// The incoming one gets a free id, and the declared references of the other incoming assets follow it.
    Rename,
}

/// How to import.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Without one, a named file of one asset replaces; a package, a model or a file from a folder does not.
    pub on_clash: Option<OnClash>,
    /// Put before the id of every asset of the given files. Their declared references follow.
    pub prefix: String,
    /// Add to a table even when this build does not recognise the records that are in it.
    pub force: bool,
}

/// What an import did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    /// The assets that are new to the project.
    pub added: Vec<AssetId>,
    /// The project's assets that incoming ones replaced.
    pub replaced: Vec<AssetId>,
    /// The project's assets that stayed, though incoming ones with their ids differ.
    pub kept: Vec<AssetId>,
    /// The incoming assets that the project had already.
    pub identical: Vec<AssetId>,
    /// The old and new id of each incoming asset that gave way in a clash.
    pub renamed: Vec<(AssetId, AssetId)>,
    /// What the imported assets refer to, and the project still lacks.
    pub unresolved: Vec<AssetId>,
}

/// Is told of a reference whose target is missing, and answers with a file that has it, or `None` to leave it so.
/// Only the target and what that needs are taken from the file. An error cancels the import.
pub type Resolver<'a> = dyn FnMut(&Reference) -> Result<Option<Incoming>> + 'a;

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
    let mut merge = Merge::new(project.clone(), options, context);
    let batches = batches(files, &mut merge.diagnostics)?;
    let phase = context.phase("Merging assets", batches.len());
    for batch in batches {
        merge.take_given(batch)?;
        phase.advance();
    }
    drop(phase);
    merge.resolve(resolve)?;
    *project = merge.project;
    Ok(Outcome::new(merge.imported, merge.diagnostics))
}

/// A batch for each package and model, and last one for all the other files, which so have the last word.
fn batches(files: &[Incoming], diagnostics: &mut Vec<Diagnostic>) -> Result<Vec<Batch>> {
    let (mut batches, mut singles) = (Vec::new(), Batch::default());
    for file in files {
        diagnostics.extend_from_slice(&file.diagnostics);
        if let Some(model) = model_with_image(file, files) {
            let message = format!("{} brings this image already", model.path.display());
            diagnostics.push(Diagnostic::info(codes::PASSED_OVER, message).in_file(&file.path));
        } else if matches!(file.sort, Sort::Model | Sort::Package) {
            let mut batch = Batch::default();
            batch.add(file, |_| true, diagnostics)?;
            batches.push(batch);
        } else {
            singles.add(file, |_| true, diagnostics)?;
        }
    }
    batches.push(singles);
    Ok(batches)
}

/// A folder of models holds their textures as loose images too, which would arrive a second time.
fn model_with_image<'a>(image: &Incoming, files: &'a [Incoming]) -> Option<&'a Incoming> {
    let is_loose = !image.is_named && matches!(image.sort, Sort::Media(_));
    let data = image.bundle.records(Table::Textures).next().filter(|_| is_loose)?.1.get("data")?;
    let mut models = files.iter().filter(|file| file.sort == Sort::Model);
    models.find(|model| model.bundle.records(Table::Textures).any(|(_, texture)| texture.get("data") == Some(data)))
}
