//! Importing remembered models again.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Diagnostic, Error, Outcome, Result, codes};
use awaken_assets::files::{FileMap, FileSystem};
use awaken_assets::sources::ImportSource;
use awaken_assets::{AssetId, ProjectBundle, Table};
use awaken_content::files_under_on;
use awaken_diff::MergeOptions;

use super::job::paths_or_all;
use super::sources::{Sources, moved_to, new_source};
use super::update::{ReimportReport, Updates};
use crate::codes::MISSING_SOURCE;
use crate::formats::Format;
use crate::import::{ModelOptions, ModelSource, name_models_on};

/// Merges the models at `paths` into the project that lies at `location`; without any, every model that it remembers.
///
/// A folder stands for the models under it that the project has. A file that is not remembered is the new source of
/// the model of its name: one that has moved, or a prefab whose source was never known.
pub fn reimport(
    project: &mut ProjectBundle,
    location: &Path,
    paths: &[impl AsRef<Path>],
    options: &MergeOptions,
    context: &Context,
) -> Result<Outcome<ReimportReport>> {
    reimport_on(&FileSystem::DISK, project, location, paths, options, context)
}

/// [`reimport`] from a map of files, in which `location` and `paths` are paths. The map need not hold the project.
///
/// A source that is not in the map is left alone. No `paths` stand for the whole map as a folder, or for its only file;
/// but only a file that is among `paths` becomes the new source of a model that was remembered elsewhere.
pub fn reimport_among(
    project: &mut ProjectBundle,
    location: &Path,
    files: &FileMap,
    paths: &[impl AsRef<Path>],
    options: &MergeOptions,
    context: &Context,
) -> Result<Outcome<ReimportReport>> {
    reimport_on(&FileSystem::of(files)?, project, location, paths, options, context)
}

fn reimport_on(
    system: &FileSystem,
    project: &mut ProjectBundle,
    location: &Path,
    named: &[impl AsRef<Path>],
    options: &MergeOptions,
    context: &Context,
) -> Result<Outcome<ReimportReport>> {
    let sources = Sources::of(project, location, system)?;
    let paths = paths_or_all(named, system);
    let mut chosen = BTreeMap::new();
    for path in &paths {
        choose(path, !named.is_empty(), &sources, project, &mut chosen).map_err(|error| error.in_file(path))?;
    }
    if paths.is_empty() {
        chosen.clone_from(&sources.by_key);
    }
    let (unread, gone): (Vec<_>, Vec<_>) = chosen.into_iter().partition(|(_, it)| sources.is_at_hand(it));
    let mut done = Updates { unread, ..Updates::default() }.merge(project, &sources, options, context)?;
    for (_, source) in gone {
        let file = sources.file_of(&source);
        let warning = Diagnostic::warning(MISSING_SOURCE, format!("the source of {:?} is not there", source.name));
        done.diagnostics
            .push(warning.with_remedy("put it back, or import its new file under that name").in_file(&file));
        done.value.missing.push(file);
    }
    Ok(done)
}

/// Adds the sources that one path stands for.
fn choose(
    path: &Path,
    is_named: bool,
    sources: &Sources,
    project: &ProjectBundle,
    chosen: &mut BTreeMap<String, ImportSource>,
) -> Result<()> {
    let system = &sources.site.system;
    let is_folder = system.is_dir(path);
    let mut found: Vec<(String, ImportSource)> = Vec::new();
    let mut files = vec![path.to_owned()];
    if is_folder {
        let folder = system.real_path(path);
        let under = sources.by_key.iter().filter(|(_, it)| system.real_path(&sources.file_of(it)).starts_with(&folder));
        let under = under.filter(|(_, it)| sources.is_at_hand(it) || sources.is_gone(it));
        found.extend(under.map(|(key, source)| (key.clone(), source.clone())));
        files = files_under_on(system, path)?;
        files.retain(|file| Format::of_name(file).is_some_and(Format::is_model));
    } else if !system.is_file(path) && !sources.at(path).any(|(_, it)| sources.is_gone(it)) {
        // For the error that says what is wrong with the path.
        system.read(path)?;
    }
    let mut unknown: Vec<PathBuf> = Vec::new();
    for file in files {
        let count = found.len();
        found.extend(sources.at(&file).map(|(key, source)| (key.clone(), source.clone())));
        if found.len() == count {
            unknown.push(file);
        }
    }
    let mut taken = HashSet::new();
    for (file, named) in unknown.iter().zip(name_models_on(system, &unknown, None, &[])) {
        let root = is_folder.then(|| path.to_owned());
        let options = ModelOptions { name: named.name, root, ..ModelOptions::default() };
        let model = ModelSource { path: file.clone(), options };
        let same_name = |source: &ImportSource| Path::new(&source.path).file_name() == file.file_name();
        let mut namesakes: Vec<_> = sources.named(&model.options.name).collect();
        if namesakes.is_empty() && !is_folder {
            namesakes.extend(sources.by_key.iter().filter(|(_, it)| same_name(it) && sources.is_gone(it)));
            namesakes.retain(|(_, it)| sources.by_key.values().all(|other| !same_name(other) || other.path == it.path));
        }
        if namesakes.is_empty() {
            found.extend(never_remembered(model, sources, project)?);
            continue;
        }
        if let Some((_, namesake)) = namesakes.first().filter(|_| !is_folder && !is_named) {
            let cause = format!("the model {:?} came from {}", namesake.name, sources.file_of(namesake).display());
            return Err(Error::new(codes::NOT_FOUND, cause)
                .with_remedy("give this file that path, or name it to make it the model's new source"));
        }
        // Under a folder, a namesake of a file that is still there is another model.
        for (key, source) in namesakes.into_iter().filter(|(_, it)| !is_folder || sources.is_gone(it)) {
            if taken.insert(key) {
                found.push((key.clone(), moved_to(source.clone(), &model, &sources.site)?));
            }
        }
    }
    if found.is_empty() {
        let cause =
            if is_folder { "the project has no model from this folder" } else { "the project has no such model" };
        return Err(Error::new(codes::NOT_FOUND, cause)
            .with_remedy("import it, under the name of the model if it is that one's new source"));
    }
    chosen.extend(found);
    Ok(())
}

/// The source of the prefab or scene that has the model's name, unless that came from another.
fn never_remembered(
    mut model: ModelSource,
    sources: &Sources,
    project: &ProjectBundle,
) -> Result<Option<(String, ImportSource)>> {
    let homes = [Table::Prefabs, Table::Scenes].map(|table| AssetId::new(table, &model.options.name));
    let Some(home) = homes.into_iter().find(|home| project.contains(home) && sources.of_home(home).is_none()) else {
        return Ok(None);
    };
    model.options.as_scene = home.table == Table::Scenes;
    Ok(Some((project.free_import_source_key(&home.id), new_source(&model, "", &sources.site)?)))
}
