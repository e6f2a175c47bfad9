//! Bringing assets into a project.
//!
//! Invariant: an import is all or nothing. It works on a copy, which takes the project's place only at the end.

mod batch;
mod bindings;
mod cycles;
mod incoming;
mod merge;
mod preview;
mod rename;
mod resolve;
mod rewrite;
mod search;
mod source_ids;
mod source_tree;
mod spelling;

use std::collections::HashMap;

use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_assets::graph::Reference;
use awaken_assets::{AssetId, ProjectBundle, Table};
pub use incoming::Incoming;
pub use preview::Preview;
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
    /// Without one, a named file of one asset replaces; a package, a model or a file from a folder does not,
    /// unless that is an effect. The import is then refused if a new asset would run a script that is not its own.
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
    let mut merge = Merge::new(project, options, context);
    let (wholes, singles) = sort_out(files, &mut merge.diagnostics);
    let phase = context.phase("Merging assets", wholes.len() + 1);
    for file in wholes {
        let mut batch = Batch::default();
        batch.add(file, file.bundle.assets(), &mut merge.diagnostics)?;
        merge.take_given(batch)?;
        phase.advance();
    }
    // These come last, and so have the last word.
    let batch = source_tree::batch(&singles, &merge)?.report_to(&mut merge.diagnostics);
    merge.take_given(batch)?;
    phase.advance();
    drop(phase);
    let Outcome { value: (merged, imported), diagnostics } = merge.finish(resolve)?;
    *project = merged;
    Ok(Outcome::new(imported, diagnostics))
}

/// The packages and models, and the files of one asset each.
fn sort_out<'a>(files: &'a [Incoming], diagnostics: &mut Vec<Diagnostic>) -> (Vec<&'a Incoming>, Vec<&'a Incoming>) {
    let (mut wholes, mut singles) = (Vec::new(), Vec::new());
    let models_by_image = models_by_image(files);
    for file in files {
        diagnostics.extend_from_slice(&file.diagnostics);
        let is_loose = !file.is_named && matches!(file.sort, Sort::Media(_));
        if is_loose && let Some(model) = images(file).find_map(|image| models_by_image.get(image)) {
            let message = format!("{} brings this image already", model.path.display());
            diagnostics.push(Diagnostic::info(codes::PASSED_OVER, message).in_file(&file.path));
        } else if matches!(file.sort, Sort::Model | Sort::Package) {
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
    for model in files.iter().filter(|file| file.sort == Sort::Model) {
        for image in images(model) {
            models.entry(image).or_insert(model);
        }
    }
    models
}

fn images(file: &Incoming) -> impl Iterator<Item = &[u8]> {
    file.bundle.records(Table::Textures).filter_map(|(_, texture)| Some(&texture.get("data")?.as_bytes()?[..]))
}
