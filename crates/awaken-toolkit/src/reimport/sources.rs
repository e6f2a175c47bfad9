//! The sources that a project remembers, and the files that they stand for.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_assets::files::FileSystem;
use awaken_assets::sources::ImportSource;
use awaken_assets::{AssetId, ProjectBundle};
use awaken_diff::NewExport;
use awaken_interop::codes::MISSING_FILE;

use super::paths::Site;
use crate::import::{ModelOptions, ModelSource, read_model_on, read_models_on};

pub(super) struct Sources {
    pub(super) site: Site,
    pub(super) by_key: BTreeMap<String, ImportSource>,
    /// The keys of the sources at each real path.
    by_file: HashMap<PathBuf, Vec<String>>,
    by_name: HashMap<String, Vec<String>>,
    /// The key of the source of each prefab and scene that has one.
    by_home: HashMap<AssetId, String>,
}

impl Sources {
    pub(super) fn of(project: &ProjectBundle, location: &Path, system: &FileSystem) -> Result<Sources> {
        let mut site = Site::of(location, system)?;
        let by_key = project.import_sources().map_err(|error| error.in_file(location))?;
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        let mut by_home = HashMap::new();
        for (key, source) in &by_key {
            by_home
                .extend(source.linked().filter(|(asset, _)| asset.table.holds_scenes()).map(|it| (it.0, key.clone())));
            site.learn_from(&source.path);
            by_file.entry(system.real_path(&site.resolve(&source.path))).or_default().push(key.clone());
            by_name.entry(source.name.clone()).or_default().push(key.clone());
        }
        Ok(Sources { site, by_key, by_file, by_name, by_home })
    }

    /// The sources that are this file.
    pub(super) fn at(&self, path: &Path) -> impl Iterator<Item = (&String, &ImportSource)> + use<'_> {
        self.entries(self.by_file.get(&self.site.system.real_path(path)))
    }

    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = (&String, &ImportSource)> + use<'_> {
        self.entries(self.by_name.get(name))
    }

    pub(super) fn of_home(&self, home: &AssetId) -> Option<(&String, &ImportSource)> {
        self.by_key.get_key_value(self.by_home.get(home)?)
    }

    fn entries<'a>(&'a self, keys: Option<&'a Vec<String>>) -> impl Iterator<Item = (&'a String, &'a ImportSource)> {
        keys.into_iter().flatten().filter_map(|key| self.by_key.get_key_value(key))
    }

    pub(super) fn file_of(&self, source: &ImportSource) -> PathBuf {
        self.site.resolve(&source.path)
    }

    /// Whether its file can be read.
    pub(super) fn is_at_hand(&self, source: &ImportSource) -> bool {
        self.site.system.is_file(&self.file_of(source))
    }

    /// Whether its file is known to be no more. One that a map lacks may well be on the user's disk.
    pub(super) fn is_gone(&self, source: &ImportSource) -> bool {
        self.site.system.is_disk() && !self.is_at_hand(source)
    }

    /// The source with this key as it is, unless `changed` is another file or its other folders make a difference.
    pub(super) fn with_fewest_changes(
        &self,
        key: &str,
        changed: ImportSource,
        project: &ProjectBundle,
        context: &Context,
    ) -> ImportSource {
        let Some(old) = self.by_key.get(key).filter(|old| **old != changed && old.path == changed.path) else {
            return changed;
        };
        let read = |source| {
            read_model_on(&self.site.system, &self.model_of(source), project, context)
                .ok()
                .map(|it| it.value.contents().as_json().clone())
        };
        if read(old).is_some_and(|model| Some(model) == read(&changed)) { old.clone() } else { changed }
    }

    /// How to read a source again.
    pub(super) fn model_of(&self, source: &ImportSource) -> ModelSource {
        let options = ModelOptions {
            name: source.name.clone(),
            scene: source.scene.clone(),
            as_scene: source.as_scene,
            skeleton: source.skeleton.clone(),
            root: source.root.as_ref().and_then(|root| self.site.resolve_folder(root)),
            search: source.search.iter().filter_map(|folder| self.site.resolve_folder(folder)).collect(),
        };
        ModelSource { path: self.file_of(source), options }
    }
}

/// `source` with the file and the folders of `model`. Where that names no folder, those of the last import stay.
pub(super) fn moved_to(mut source: ImportSource, model: &ModelSource, site: &Site) -> Result<ImportSource> {
    source.path = site.remember(&model.path)?;
    let is_under =
        |root: &String| site.system.real_path(&model.path).starts_with(site.system.real_path(&site.resolve(root)));
    source.root = match &model.options.root {
        Some(root) => Some(site.remember(root)?),
        None => source.root.filter(is_under),
    };
    if !model.options.search.is_empty() {
        source.search = model.options.search.iter().map(|folder| site.remember(folder)).collect::<Result<_>>()?;
    }
    Ok(source)
}

/// The source of a model that is imported for the first time, as yet without links.
pub(super) fn new_source(model: &ModelSource, prefix: &str, site: &Site) -> Result<ImportSource> {
    let ModelOptions { name, scene, as_scene, skeleton, .. } = model.options.clone();
    let mut source = ImportSource::default();
    source.name = name;
    source.prefix = prefix.to_owned();
    source.scene = scene;
    source.as_scene = as_scene;
    source.skeleton = skeleton;
    moved_to(source, model, site)
}

/// Reads each of these sources as it was read before.
pub(super) fn read_again(
    sources: &Sources,
    wanted: &[&(String, ImportSource)],
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<Vec<NewExport>>> {
    let models: Vec<ModelSource> = wanted.iter().map(|(_, source)| sources.model_of(source)).collect();
    let Outcome { value: read, diagnostics } = read_models_on(&sources.site.system, &models, project, context)?;
    let lacking = files_that_lack_others(&diagnostics);
    let mut exports = Vec::new();
    for (((key, source), model), incoming) in wanted.iter().zip(&models).zip(read) {
        let mut export = NewExport::new(key.clone(), source.clone(), incoming.contents().clone());
        export.lacks_files = lacking.contains(&*model.path);
        exports.push(export);
    }
    Ok(Outcome::new(exports, diagnostics))
}

pub(super) fn files_that_lack_others(diagnostics: &[Diagnostic]) -> HashSet<&Path> {
    diagnostics.iter().filter(|found| found.code == MISSING_FILE).filter_map(|found| found.file.as_deref()).collect()
}

/// Makes the paths of a project's sources right for saving it at `to`, when it was opened at `from`.
pub fn move_sources(project: &mut ProjectBundle, from: &Path, to: &Path) -> Result<()> {
    let (from, to) = (Site::of(from, &FileSystem::DISK)?, Site::of(to, &FileSystem::DISK)?);
    for (key, mut source) in project.import_sources()? {
        for path in [&mut source.path].into_iter().chain(&mut source.root).chain(&mut source.search) {
            *path = to.remember(&from.resolve(path))?;
        }
        project.set_import_source(&key, &source)?;
    }
    Ok(())
}
