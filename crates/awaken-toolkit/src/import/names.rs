//! Naming the models of an import, by their paths alone.
//!
//! Invariant: no two models get names that give one id, and no name depends on the order of the paths.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use awaken_assets::files::FileSystem;
use awaken_assets::names::fold;
use awaken_interop::converter::ids::readable;
use unicode_normalization::UnicodeNormalization;

use super::listing::identity;
use super::options::ModelSource;
use super::words;
use crate::formats::Format;

/// An id is cut at 80 bytes, and its number must come before that.
const MAX_BYTES_BEFORE_NUMBER: usize = 64;

/// What [`name_models`] chose for one path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelName {
    /// For [`ModelOptions::name`](crate::ModelOptions::name).
    pub name: String,
    /// The index of the path that seems to be the same model in a better form, as `a.glb` is to `a.gltf`. A known
    /// model has none.
    pub other_form_of: Option<usize>,
}

/// A name for the model at each of `paths`, which are distinct, or for its `scene`. No file is read.
///
/// A model is called after its file, or after its folder if the file is `scene.gltf` or the like. Models that would
/// share a name get the folders that tell them apart in front of it, and failing that a number.
///
/// A path that is `known` with this scene keeps its name. No other gets a known name, even that of a model which is not
/// among `paths`.
pub fn name_models(paths: &[impl AsRef<Path>], scene: Option<&str>, known: &[ModelSource]) -> Vec<ModelName> {
    name_models_on(&FileSystem::DISK, paths, scene, known)
}

pub(crate) fn name_models_on(
    system: &FileSystem,
    paths: &[impl AsRef<Path>],
    scene: Option<&str>,
    known: &[ModelSource],
) -> Vec<ModelName> {
    let mut models: Vec<Model> = paths.iter().map(|path| Model::new(system, path.as_ref(), scene)).collect();
    let indices: HashMap<PathBuf, usize> = models.iter().map(|model| model.identity.clone()).zip(0..).collect();
    let mut taken = Taken::default();
    for ModelSource { path, options } in known {
        taken.claim(&options.name);
        let mut model = Model::new(system, path, options.scene.as_deref());
        model.name = Some(options.name.clone());
        match indices.get(&model.identity).filter(|_| options.scene.as_deref() == scene) {
            Some(&index) => models[index].name = model.name,
            None => models.push(model),
        }
    }

    let best_forms = best_forms(&models);
    let mut namesakes: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, model) in models.iter().enumerate().filter(|&(index, _)| best_forms[index].is_none()) {
        namesakes.entry(id_of(&model.base)).or_default().push(index);
    }
    let mut wishes = Vec::new();
    for group in namesakes.values() {
        let members: Vec<&Model> = group.iter().map(|&index| &models[index]).collect();
        wishes.extend(group.iter().copied().zip(told_apart(&members)));
    }
    taken.grant(wishes, &mut models);

    let mut wishes = Vec::new();
    for (index, best) in best_forms.iter().enumerate() {
        if let Some(name) = best.and_then(|best| models[best].name.as_ref()) {
            wishes.push((index, format!("{name}-{}", models[index].form())));
        }
    }
    taken.grant(wishes, &mut models);

    let chosen = |(model, best): (Model, Option<usize>)| ModelName {
        name: model.name.unwrap_or(model.base),
        other_form_of: best.filter(|&best| best < paths.len()),
    };
    models.into_iter().zip(best_forms).take(paths.len()).map(chosen).collect()
}

struct Model {
    identity: PathBuf,
    /// The names of all folders above it, the nearest first.
    folders: Vec<String>,
    /// Its name if no other model has that.
    base: String,
    name: Option<String>,
}

impl Model {
    fn new(system: &FileSystem, path: &Path, scene: Option<&str>) -> Model {
        let mut base = Format::stem(path);
        if words::is_default_stem(&base) {
            // Only the folders that the path spells, so that a bare `scene.gltf` is `scene` wherever it lies.
            let mut above = folders_of(path).into_iter().take_while(|name| !words::is_catch_all_folder(name));
            base = above.find(|name| !words::is_generic_folder(name)).unwrap_or(base);
        }
        if let Some(scene) = scene {
            base = format!("{base}-{scene}");
        }
        let identity = identity(system, path);
        Model { folders: folders_of(&identity), identity, base, name: None }
    }

    fn extension(&self) -> String {
        self.identity.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// What sets it apart from the other forms of its model.
    fn form(&self) -> String {
        self.folders.first().filter(|name| words::is_form_folder(name)).cloned().unwrap_or_else(|| self.extension())
    }
}

fn folders_of(path: &Path) -> Vec<String> {
    let mut folders = Vec::new();
    for component in path.parent().into_iter().flat_map(Path::components) {
        match component {
            Component::Normal(name) => folders.push(name.to_string_lossy().nfc().collect()),
            Component::ParentDir => _ = folders.pop(),
            _ => {}
        }
    }
    folders.reverse();
    folders
}

/// What the ids of a model of this name start with, as a file system compares it.
fn id_of(name: &str) -> String {
    fold(&readable(name, "model"))
}

/// For each glTF file without a name that is not the best form of its model, the index of the one that is.
fn best_forms(models: &[Model]) -> Vec<Option<usize>> {
    let mut forms: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, model) in models.iter().enumerate() {
        if Format::of_name(&model.identity) == Some(Format::Gltf) {
            let folders: Vec<&String> = model.folders.iter().filter(|name| !words::is_form_folder(name)).collect();
            forms.entry((&model.base, Format::stem(&model.identity), folders)).or_default().push(index);
        }
    }
    let rank = |index: &usize| {
        let model = &models[*index];
        (model.name.is_none(), words::is_lossy_form_folder(&model.form()), model.extension(), &model.identity)
    };
    let mut best_forms = vec![None; models.len()];
    for group in forms.values() {
        let best = group.iter().copied().min_by_key(rank);
        for &index in group.iter().filter(|&&index| Some(index) != best && models[index].name.is_none()) {
            best_forms[index] = best;
        }
    }
    best_forms
}

/// For each of some namesakes, its name after as few of its folders as tell it from the others.
fn told_apart(models: &[&Model]) -> Vec<String> {
    let mut counts: HashMap<&String, usize> = HashMap::new();
    for model in models {
        for folder in model.folders.iter().collect::<HashSet<_>>() {
            *counts.entry(folder).or_default() += 1;
        }
    }
    let mut labels: Vec<Vec<&str>> = Vec::new();
    for model in models {
        let is_own = |folder: &&String| counts[folder] < models.len() && id_of(folder) != id_of(&model.base);
        let mut own: Vec<&str> = model.folders.iter().filter(is_own).map(String::as_str).collect();
        own.sort_by_key(|folder| words::is_generic_folder(folder));
        labels.push(own);
    }
    let name_at = |index: usize, depth: usize| {
        let mut parts: Vec<&str> = labels[index].iter().copied().take(depth).rev().collect();
        parts.push(&models[index].base);
        parts.join("-")
    };

    let mut names: Vec<String> = (0..models.len()).map(|index| name_at(index, 1)).collect();
    let mut undecided: Vec<usize> = (0..models.len()).collect();
    for depth in 1..=labels.iter().map(Vec::len).max().unwrap_or(0) {
        let mut by_id: HashMap<String, Vec<usize>> = HashMap::new();
        for index in undecided.drain(..) {
            by_id.entry(id_of(&name_at(index, depth))).or_default().push(index);
        }
        for alike in by_id.into_values() {
            match alike[..] {
                [only] => names[only] = name_at(only, depth),
                _ => undecided.extend(alike),
            }
        }
    }
    names
}

/// The names that have been handed out.
#[derive(Default)]
struct Taken {
    ids: HashSet<String>,
    /// The last number tried after each id, so that many namesakes take linear time.
    numbers: HashMap<String, usize>,
}

impl Taken {
    /// Returns false if it was taken.
    fn claim(&mut self, name: &str) -> bool {
        self.ids.insert(id_of(name))
    }

    /// Gives each model that has no name the one that it wishes for, or else that with a number.
    fn grant(&mut self, mut wishes: Vec<(usize, String)>, models: &mut [Model]) {
        wishes.retain(|&(index, _)| models[index].name.is_none());
        // A file's own name goes before one that was made up.
        wishes.sort_by_cached_key(|(index, name)| (*name != models[*index].base, models[*index].identity.clone()));
        let (granted, refused): (Vec<_>, Vec<_>) = wishes.into_iter().partition(|(_, name)| self.claim(name));
        for (index, name) in granted {
            models[index].name = Some(name);
        }
        for (index, name) in refused {
            models[index].name = Some(self.numbered(&name));
        }
    }

    fn numbered(&mut self, name: &str) -> String {
        let name = &name[..name.floor_char_boundary(MAX_BYTES_BEFORE_NUMBER)];
        loop {
            let number = self.numbers.entry(id_of(name)).or_insert(1);
            *number += 1;
            let numbered = format!("{name}-{number}");
            if self.claim(&numbered) {
                return numbered;
            }
        }
    }
}
