//! An import of any files, which remembers each model and merges those that the project has already.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_assets::graph::Reference;
use awaken_assets::sources::ImportSource;
use awaken_assets::{AssetId, ProjectBundle, Table};
use awaken_content::{Imported, OnClash, Resolver, import_with};
use awaken_diff::{MergeOptions, NewExport, Side, take_snapshots};

use super::job::ImportJob;
use super::sources::{Sources, files_that_lack_others, moved_to, new_source};
use super::update::{ReimportReport, Updates};
use crate::import::{ImportFile, ModelSource, ReadOptions, read_imports_on};

/// What [`import_files`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportReport {
    /// What became of the assets of all the files.
    pub imported: Imported,
    /// More about the models that the project had.
    pub reimported: ReimportReport,
}

/// Imports files and folders into the project that lies at `location`: all of them, or on an error none.
///
/// The project remembers each model's file. One that it knows is merged, as by [`reimport`](crate::reimport). So is a
/// model of a name that it has, if that one's file is gone or the job is to replace. A file that a map lacks does
/// not count as gone.
pub fn import_files(
    project: &mut ProjectBundle,
    location: &Path,
    job: &ImportJob,
    resolve: &mut Resolver<'_>,
    context: &Context,
) -> Result<Outcome<ImportReport>> {
    let job = &job.resolved(project)?;
    let system = &job.import.file_system;
    let sources = Sources::of(project, location, system)?;
    let read = ReadOptions { known: known_models(&sources, job), ..job.read.clone() };
    let Outcome { value: files, mut diagnostics } = read_imports_on(system, &job.paths, &read, project, context)?;
    let (updates, new) = sort(files, &sources, job, project, &mut diagnostics, context)?;

    let mut result = project.clone();
    let mut report = ImportReport::default();
    let keys = updates.keys();
    if !keys.is_empty() {
        let mut options = MergeOptions::default();
        options.prefer = match job.import.on_clash {
            Some(OnClash::Keep) => Some(Side::Ours),
            Some(OnClash::Replace) => Some(Side::Theirs),
            _ => None,
        };
        report.reimported = updates.merge(&mut result, &sources, &options, context)?.report_to(&mut diagnostics);
    }
    let incoming: Vec<_> = new.iter().map(|file| file.incoming.clone()).collect();
    report.imported = import_with(&mut result, &incoming, &job.import, resolve, context)?.report_to(&mut diagnostics);
    remember(&mut result, &new, &report.imported, &sources, &job.import.prefix, context)?;
    add_merged(&mut report, &keys, &result)?;
    if job.read.as_scene {
        diagnostics.extend(result.keep_a_start(&report.imported.added).map(|note| note.in_file(location)));
    }
    *project = result;
    Ok(Outcome::new(report, diagnostics))
}

/// [`import_files`] as the command does it: what the imported assets lack is looked for in the job's
/// [`search`](ImportJob::search).
pub fn import_files_searching(
    project: &mut ProjectBundle,
    location: &Path,
    job: &ImportJob,
    context: &Context,
) -> Result<Outcome<ImportReport>> {
    let mut search = job.search()?;
    let mut resolve = |missing: &Reference| Ok(search.find(&missing.to, context));
    let mut done = import_files(project, location, job, &mut resolve, context)?;
    done.diagnostics.splice(..0, search.unreadable().iter().cloned());
    Ok(done)
}

/// The models that keep their names, and whose names no other gets. A model found in a folder is thus told apart from
/// its namesake in another pack, while one that is named, or for which a clash is decided, meets its namesake.
fn known_models(sources: &Sources, job: &ImportJob) -> Vec<ModelSource> {
    let system = &sources.site.system;
    let given: HashSet<PathBuf> = job.paths.iter().map(|path| system.real_path(path)).collect();
    let avoids_others = job.import.on_clash.is_none() && job.paths.iter().any(|path| system.is_dir(path));
    let is_given = |file: &Path| system.real_path(file).ancestors().any(|path| given.contains(path));
    let models =
        sources.by_key.values().filter(|source| !sources.is_gone(source)).map(|source| sources.model_of(source));
    models.filter(|model| avoids_others || is_given(&model.path)).collect()
}

/// The models that the project has, and all other files. What was found in a file that is to be read again is dropped.
fn sort(
    files: Vec<ImportFile>,
    sources: &Sources,
    job: &ImportJob,
    project: &ProjectBundle,
    diagnostics: &mut Vec<Diagnostic>,
    context: &Context,
) -> Result<(Updates, Vec<ImportFile>)> {
    let mut updates = Updates { restores: true, ..Updates::default() };
    let mut new = Vec::new();
    let mut taken = HashSet::new();
    let mut read_again = HashSet::new();
    let lacking = files_that_lack_others(diagnostics);
    for file in files {
        let known = match &file.source {
            Some(model) => sources_of(model, sources, job, project)?,
            None => Vec::new(),
        };
        let Some(model) = file.source.as_ref().filter(|_| !known.is_empty()) else {
            new.push(file);
            continue;
        };
        for (key, source) in known.into_iter().filter(|(key, _)| taken.insert(key.clone())) {
            let is_read = is_read_as(model, &source);
            let source = sources.with_fewest_changes(&key, source, project, context);
            if is_read {
                let mut export = NewExport::new(key, source, file.incoming.contents().clone());
                export.lacks_files = lacking.contains(&*model.path);
                updates.read.push(export);
            } else {
                read_again.insert(model.path.clone());
                updates.unread.push((key, source));
            }
        }
    }
    diagnostics.retain(|found| found.file.as_ref().is_none_or(|file| !read_again.contains(file)));
    Ok((updates, new))
}

fn is_read_as(model: &ModelSource, source: &ImportSource) -> bool {
    let options = &model.options;
    (&options.name, &options.scene, options.as_scene) == (&source.name, &source.scene, source.as_scene)
        && (options.skeleton.is_none() && source.skeleton.is_none())
        && (options.root.is_some() || source.root.is_none())
        && options.search.len() == source.search.len()
}

/// The sources that a model's file is a new export of.
fn sources_of(
    model: &ModelSource,
    sources: &Sources,
    job: &ImportJob,
    project: &ProjectBundle,
) -> Result<Vec<(String, ImportSource)>> {
    let options = &model.options;
    let prefix = &job.import.prefix;
    // In a folder, a model that was imported in a way of its own stays so.
    let has_no_flags = !options.as_scene && options.skeleton.is_none() && options.scene.is_none() && prefix.is_empty();
    let takes_any = options.root.is_some() && has_no_flags && job.read.name.is_none();
    let fits = |&(_, source): &(&String, &ImportSource)| {
        let asked = (&options.scene, options.as_scene, &options.skeleton, prefix);
        let is_named_so = job.read.name.as_ref().is_none_or(|name| *name == source.name);
        // A name alone says which model a file that was renamed is of.
        let is_its_heir = job.read.name.is_some() && is_named_so && has_no_flags && sources.is_gone(source);
        takes_any
            || is_its_heir
            || (is_named_so && asked == (&source.scene, source.as_scene, &source.skeleton, &source.prefix))
    };
    let replaces = job.import.on_clash == Some(OnClash::Replace);
    let mut known: Vec<_> = sources.at(&model.path).collect();
    // What came from one file changes together.
    if !known.iter().any(fits) {
        known.clear();
        let namesakes = sources.named(&options.name).filter(fits);
        known.extend(namesakes.filter(|(_, source)| replaces || sources.is_gone(source)).take(1));
    }
    let table = if options.as_scene { Table::Scenes } else { Table::Prefabs };
    let home = AssetId::new(table, format!("{prefix}{}", options.name));
    if known.is_empty() && replaces && options.skeleton.is_none() && project.contains(&home) {
        match sources.of_home(&home) {
            Some(source) => known.push(source),
            None => {
                return Ok(vec![(project.free_import_source_key(&home.id), new_source(model, prefix, &sources.site)?)]);
            }
        }
    }
    known.into_iter().map(|(key, source)| Ok((key.clone(), moved_to(source.clone(), model, &sources.site)?))).collect()
}

/// Adds the source of each model that is new to the project.
fn remember(
    project: &mut ProjectBundle,
    files: &[ImportFile],
    imported: &Imported,
    sources: &Sources,
    prefix: &str,
    context: &Context,
) -> Result<()> {
    let links: HashMap<&PathBuf, _> = imported.models.iter().map(|model| (&model.path, &model.links)).collect();
    let mut imports = Vec::new();
    for file in files {
        if let Some(model) = file.source.as_ref().filter(|model| sources.site.system.is_file(&model.path))
            && let Some(&links) = links.get(&model.path)
        {
            let mut source = new_source(model, prefix, &sources.site)?;
            source.links.clone_from(links);
            imports.push((source, file.incoming.contents()));
        }
    }
    take_snapshots(&mut imports, project, context)?;
    for (source, _) in imports {
        let key = project.free_import_source_key(&format!("{prefix}{}", source.name));
        project.set_import_source(&key, &source)?;
    }
    Ok(())
}

/// Counts the assets of the merged sources, which have these keys, among the imported ones.
fn add_merged(report: &mut ImportReport, keys: &[String], project: &ProjectBundle) -> Result<()> {
    let ImportReport { imported, reimported } = report;
    imported.added.extend_from_slice(&reimported.added);
    imported.replaced.extend_from_slice(&reimported.replaced);
    if keys.is_empty() {
        return Ok(());
    }
    let sources = project.import_sources()?;
    let linked = keys.iter().filter_map(|key| sources.get(key)).flat_map(ImportSource::linked);
    let mut unlisted: HashSet<AssetId> = linked.map(|(asset, _)| asset).collect();
    for asset in [&imported.added, &imported.replaced, &imported.identical].into_iter().flatten() {
        unlisted.remove(asset);
    }
    imported.identical.extend(project.assets().filter(|asset| unlisted.contains(asset)));
    Ok(())
}
