//! What a caller asks of reading files for an import, and how each model was read.

use std::path::PathBuf;

use awaken_content::ImageUse;

/// How to [read](crate::read_imports_with) the paths of an import. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What a loose image becomes.
    pub images: ImageUse,
    /// If there are any, a file under a folder is read only if one of these globs matches it.
    ///
    /// As in `.gitignore`, a glob is a path from that folder, one without a `/` matches at any depth, and one that
    /// matches a folder matches all that is in it.
    pub include: Vec<String>,
    /// A file under a folder is not read if one of these globs matches it. A model still finds its images there.
    pub exclude: Vec<String>,
    /// More folders in which models find their images.
    pub search: Vec<PathBuf>,
    /// The [name](ModelOptions::name) of the model, of which there must be only one.
    pub name: Option<String>,
    /// The [scene](ModelOptions::scene) to read of each model.
    pub scene: Option<String>,
    /// Makes each model and scene file a library scene, not a prefab.
    pub as_scene: bool,
    /// The [skeleton](ModelOptions::skeleton) for which the clips of each model are taken.
    pub skeleton: Option<String>,
    /// Models that have their names already; see [`name_models`](crate::name_models).
    pub known: Vec<ModelSource>,
}

/// All that decides what one model file becomes. Start from `default()` and change a field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelOptions {
    /// What its prefab is called, and its assets' ids start with. Empty stands for the file's stem.
    pub name: String,
    /// The name or index of the scene to read, in place of the file's default one.
    pub scene: Option<String>,
    /// Whether it becomes a library scene, not a prefab.
    pub as_scene: bool,
    /// A skeleton of the project. Only the model's clips are taken, and they drive that skeleton by joint name.
    pub skeleton: Option<String>,
    /// The folder that it was found in, anywhere under which it finds its files. Without one that is its own folder.
    pub root: Option<PathBuf>,
    /// Where it finds the images that are not under `root`.
    pub search: Vec<PathBuf>,
}

/// A model file, and how it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelSource {
    /// Absolute, or from the current folder, as are the folders in `options`.
    pub path: PathBuf,
    /// Reading the same files with these gives the same assets.
    pub options: ModelOptions,
}
