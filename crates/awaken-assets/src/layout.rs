//! Where in the folder each top-level key of a project goes, as its row in `tables.rs` says.

use std::sync::LazyLock;

use crate::row::Unpacked;
pub(crate) use crate::row::{Content, Shape};
use crate::tables;

pub(crate) const PROJECT_FILE: &str = "project.json";
pub(crate) const INDEX_FILE: &str = "index.json";
pub(crate) const VERSION_KEY: &str = "$version";

/// The files of one top-level key.
pub(crate) struct Part {
    pub(crate) key: &'static str,
    pub(crate) folder: &'static str,
    pub(crate) shape: Shape,
    pub(crate) content: Content,
}

/// Any key without a place of its own. Its folder is not searched for stray files, since it may be somebody's own.
const OTHER: Part = Part { key: "", folder: "spans", shape: Shape::Inline, content: Content::Numbers };

static PARTS: LazyLock<Vec<Part>> = LazyLock::new(|| {
    let mut parts = Vec::new();
    for row in tables::rows() {
        let Unpacked { folder, shape, content } = row.unpacked;
        if folder.is_some() || shape != Shape::Inline {
            parts.push(Part { key: row.key, folder: folder.unwrap_or(OTHER.folder), shape, content });
        }
    }
    parts
});

impl Part {
    pub(crate) fn of(key: &str) -> &'static Part {
        PARTS.iter().find(|part| part.key == key).unwrap_or(&OTHER)
    }

    /// Whether a string under this key of `project.json` is a path.
    pub(crate) fn is_named_by_path(&self) -> bool {
        self.shape != Shape::Inline
    }

    /// Whether the JSON file of a value this many levels below the key is a plain scene, with no marker in it.
    pub(crate) fn is_scene_at(&self, level: usize) -> bool {
        self.content == Content::Scenes && level == usize::from(self.shape == Shape::FilePerRecord)
    }
}

/// Whether `path` lies in a subfolder whose every file should be named by an index.
pub(crate) fn is_in_project_subfolder(path: &str) -> bool {
    let top = |path: &'static str| path.split('/').next().unwrap_or(path);
    path.split_once('/')
        .is_some_and(|(first, _)| first != OTHER.folder && PARTS.iter().any(|part| top(part.folder) == first))
}

/// Whether a project could have a file at `path`. The folder may hold others, at the top of a repository above all.
pub(crate) fn may_be_part(path: &str) -> bool {
    let is_one_file = |key: &str| Part::of(key).shape == Shape::OneFile;
    path == PROJECT_FILE
        || path.strip_suffix(".json").is_some_and(is_one_file)
        || path.split_once('/').is_some_and(|(first, _)| first == OTHER.folder)
        || is_in_project_subfolder(path)
}

/// A pattern for each JSON file that a project could have.
#[cfg(feature = "folder")]
pub(crate) fn json_patterns() -> Vec<String> {
    let pattern = |part: &Part| match part.shape {
        Shape::Inline => None,
        Shape::OneFile => Some(format!("{}.json", part.key)),
        Shape::Index => Some(format!("{}/{INDEX_FILE}", part.folder)),
        Shape::FilePerRecord => Some(format!("{}/*.json", part.folder)),
    };
    PARTS.iter().filter_map(pattern).chain([PROJECT_FILE.to_owned()]).collect()
}

/// Whether a file's name is hidden, or one that a file manager leaves in any folder that it shows.
pub(crate) fn is_ignored(name: &str) -> bool {
    name.starts_with('.') || is_file_managers(name)
}

pub(crate) fn is_file_managers(name: &str) -> bool {
    [".DS_Store", "Thumbs.db", "ehthumbs.db", "desktop.ini", "Icon\r"].iter().any(|it| name.eq_ignore_ascii_case(it))
}
