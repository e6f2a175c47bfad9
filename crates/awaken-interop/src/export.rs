//! What a conversion from a project is told, and what it gives back.

use awaken_assets::core::{Bytes, Error, Result, Scene, codes, migrate_scene};
use awaken_assets::{ProjectBundle, Table};

use crate::{Files, MemoryFiles};

/// What to export. Start from [`ExportOptions::default`] or [`ExportOptions::named`] and change a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The main file's name without its extension, which the files beside it are named after: `scene`.
    pub name: String,
    /// The scene, or failing that the prefab, to export. By default the open scene, else the entry or the only one.
    pub scene: Option<String>,
}

impl ExportOptions {
    /// The defaults, with this [`name`](Self::name).
    pub fn named(name: impl Into<String>) -> ExportOptions {
        ExportOptions { name: name.into(), scene: None }
    }

    /// The scene to export, migrated, with its name; an open scene that has none takes the export's.
    #[allow(dead_code, reason = "it is used by each format, and there may be none")]
    pub(crate) fn scene_of(&self, project: &ProjectBundle) -> Result<(String, Scene)> {
        let is_open = self.scene.is_none() && project.open_scene().is_some();
        let (name, scene) = match self.scene.clone().or_else(|| main_scene(project).filter(|_| !is_open)) {
            Some(name) => (name.clone(), project.scene(&name).or_else(|error| project.prefab(&name).or(Err(error)))?),
            None => (
                project.open_scene_name().map_or_else(|| self.name.clone(), String::from),
                project.open_scene().ok_or_else(|| no_open_scene(project))?,
            ),
        };
        Ok((name, migrate_scene(&scene).value))
    }
}

/// The entry, or else the only scene.
fn main_scene(project: &ProjectBundle) -> Option<String> {
    let mut names = project.records(Table::Scenes).map(|(name, _)| name);
    project.entry().or_else(|| names.next().filter(|_| names.next().is_none())).map(String::from)
}

fn no_open_scene(project: &ProjectBundle) -> Error {
    let names: Vec<_> = [Table::Scenes, Table::Prefabs]
        .into_iter()
        .flat_map(|table| project.records(table))
        .map(|(name, _)| name)
        .collect();
    let remedy = if names.is_empty() { "add one".into() } else { format!("name one of {}", names.join(", ")) };
    Error::new(codes::NOT_FOUND, format!("the project has no open scene; {remedy}"))
}

impl Default for ExportOptions {
    fn default() -> ExportOptions {
        ExportOptions::named("scene")
    }
}

/// A converted scene, not yet written anywhere. It is also the [`Files`] to read that scene back with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// The bytes of the file that was asked for.
    pub main: Vec<u8>,
    /// The files that it names, by their paths from its folder.
    pub beside: MemoryFiles,
}

impl Export {
    /// A main file with nothing beside it.
    pub fn new(main: Vec<u8>) -> Export {
        Export { main, beside: MemoryFiles::default() }
    }
}

impl Files for Export {
    fn read(&self, name: &str) -> Result<Bytes> {
        self.beside.read(name)
    }
}
