//! What a caller asks of an import, and what it is told.

use std::collections::BTreeMap;
use std::path::PathBuf;

use awaken_assets::AssetId;
use awaken_assets::files::FileSystem;
use awaken_assets::sources::Link;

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

/// Decides clashes and ids. The default suits files that a person has just chosen.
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
    /// Where the files came from. It is asked whether a source that a script imports exists.
    pub file_system: FileSystem,
}

/// What became of each incoming asset, for telling the user.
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
    /// The models that the project did not have, for remembering their sources.
    pub models: Vec<ImportedModel>,
}

/// What became of one model's assets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportedModel {
    /// Its file, as it was given.
    pub path: PathBuf,
    /// By the ids that the assets have in the model.
    pub links: BTreeMap<AssetId, Link>,
}
