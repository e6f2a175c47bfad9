//! What a conversion from a project is told, and what it gives back.

use awaken_assets::core::{Bytes, Result};

use crate::files::{Files, MemoryFiles};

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
