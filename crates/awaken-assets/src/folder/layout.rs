//! Where in the folder each top-level key of a project goes.

pub(super) const PROJECT_FILE: &str = "project.json";
pub(super) const INDEX_FILE: &str = "index.json";
pub(super) const VERSION_KEY: &str = "$version";

/// How the JSON of one top-level key is cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// It stays in `project.json`.
    Inline,
    /// It is one file beside `project.json`, named for its key.
    OneFile,
    /// Every record is in the folder's index.
    Index,
    /// The index names one file for each record, so that changing a record touches nothing shared.
    FilePerRecord,
}

/// What the records of one top-level key hold, which decides their files' names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Numbers,
    Scenes,
    Scripts,
    ComputeShaders,
    HookShaders,
    Textures,
    ImportedFiles,
}

pub(super) struct Part {
    pub(super) key: &'static str,
    pub(super) folder: &'static str,
    pub(super) shape: Shape,
    pub(super) content: Content,
}

const fn part(key: &'static str, folder: &'static str, shape: Shape, content: Content) -> Part {
    Part { key, folder, shape, content }
}

/// Any key without a row. Its folder is not searched for stray files, since it may be somebody's own.
const OTHER: Part = part("", "spans", Shape::Inline, Content::Numbers);

const PARTS: &[Part] = &[
    part("scene", OTHER.folder, Shape::OneFile, Content::Scenes),
    part("scenes", "scenes", Shape::FilePerRecord, Content::Scenes),
    part("prefabs", "prefabs", Shape::FilePerRecord, Content::Scenes),
    part("scripts", "scripts", Shape::Index, Content::Scripts),
    part("shaders", "shaders", Shape::FilePerRecord, Content::HookShaders),
    part("shaderGraphs", "shaderGraphs", Shape::FilePerRecord, Content::HookShaders),
    part("subgraphs", "subgraphs", Shape::FilePerRecord, Content::HookShaders),
    part("computeShaders", "computeShaders", Shape::Index, Content::ComputeShaders),
    part("textures", "textures", Shape::Index, Content::Textures),
    part("sounds", "sounds", Shape::Index, Content::ImportedFiles),
    part("fonts", "ui/fonts", Shape::Index, Content::ImportedFiles),
    part("uiImages", "ui/images", Shape::Index, Content::ImportedFiles),
    part("appSettings", "app", Shape::Inline, Content::ImportedFiles),
    part("meshes", "meshes", Shape::FilePerRecord, Content::Numbers),
    part("skeletons", "animation/skeletons", Shape::FilePerRecord, Content::Numbers),
    part("skins", "animation/skins", Shape::FilePerRecord, Content::Numbers),
    part("clips", "animation/clips", Shape::FilePerRecord, Content::Numbers),
    part("rigClips", "animation/rigClips", Shape::FilePerRecord, Content::Numbers),
    part("animGraphs", "animation/graphs", Shape::FilePerRecord, Content::Numbers),
    part("terrains", "terrains", Shape::FilePerRecord, Content::Numbers),
    part("plugins", "plugins", Shape::Index, Content::Numbers),
    part("render", "render", Shape::Inline, Content::Numbers),
    part("particleEffects", "particles", Shape::FilePerRecord, Content::Numbers),
    part("simulations", "simulations", Shape::FilePerRecord, Content::Numbers),
    part("uiClips", "ui/clips", Shape::FilePerRecord, Content::Numbers),
    part("materials", "materials", Shape::FilePerRecord, Content::Numbers),
    part("meshMaterials", OTHER.folder, Shape::OneFile, Content::Numbers),
    part("renderTextures", OTHER.folder, Shape::OneFile, Content::Numbers),
];

impl Part {
    pub(super) fn of(key: &str) -> &'static Part {
        PARTS.iter().find(|part| part.key == key).unwrap_or(&OTHER)
    }

    /// Whether a string under this key of `project.json` is a path.
    pub(super) fn is_named_by_path(&self) -> bool {
        self.shape != Shape::Inline
    }

    /// Whether the JSON file of a value this many levels below the key is a plain scene, with no marker in it.
    pub(super) fn is_scene_at(&self, level: usize) -> bool {
        self.content == Content::Scenes && level == usize::from(self.shape == Shape::FilePerRecord)
    }
}

/// Whether `path` lies in a subfolder whose every file should be named by an index.
pub(super) fn is_in_project_subfolder(path: &str) -> bool {
    let top = |path: &'static str| path.split('/').next().unwrap_or(path);
    path.split_once('/')
        .is_some_and(|(first, _)| first != OTHER.folder && PARTS.iter().any(|part| top(part.folder) == first))
}

/// Whether a project could have a file at `path`. The folder may hold others, at the top of a repository above all.
pub(super) fn may_be_part(path: &str) -> bool {
    let is_one_file = |key: &str| Part::of(key).shape == Shape::OneFile;
    path == PROJECT_FILE
        || path.strip_suffix(".json").is_some_and(is_one_file)
        || path.split_once('/').is_some_and(|(first, _)| first == OTHER.folder)
        || is_in_project_subfolder(path)
}

/// Whether a file's name is hidden, or one that a file manager leaves in any folder that it shows.
pub(super) fn is_ignored(name: &str) -> bool {
    name.starts_with('.') || is_file_managers(name)
}

pub(super) fn is_file_managers(name: &str) -> bool {
    [".DS_Store", "Thumbs.db", "ehthumbs.db", "desktop.ini", "Icon\r"].iter().any(|it| name.eq_ignore_ascii_case(it))
}
