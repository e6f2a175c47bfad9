//! One edge of the graph, with its place.

use std::fmt;
use std::ops::Range;

use awaken_core::json::Place;

use crate::AssetId;

/// A part of a project that can refer to assets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Referrer {
    /// The open scene, when it is not a copy of a library scene.
    OpenScene,
    /// An asset, library scenes and prefabs included.
    Asset(AssetId),
    /// The setting, or the unknown data, under this top-level key.
    Setting(String),
}

impl Referrer {
    /// The asset, if it is one.
    pub fn asset(&self) -> Option<&AssetId> {
        match self {
            Referrer::Asset(asset) => Some(asset),
            _ => None,
        }
    }
}

impl From<AssetId> for Referrer {
    fn from(asset: AssetId) -> Referrer {
        Referrer::Asset(asset)
    }
}

impl From<&AssetId> for Referrer {
    fn from(asset: &AssetId) -> Referrer {
        Referrer::Asset(asset.clone())
    }
}

impl fmt::Display for Referrer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Referrer::OpenScene => f.write_str("the open scene"),
            Referrer::Asset(asset) => asset.fmt(f),
            Referrer::Setting(key) => f.write_str(key),
        }
    }
}

/// How sure it is that a string refers to an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReferenceKind {
    /// Its field is known to hold an asset's id.
    Declared,
    /// It equals the id.
    Mention,
    /// It starts the id, and a script appends to it, as in `"step" + n`.
    Prefix,
    /// It ends the id, and a script appends it to something, as in `kind + "_hit"`.
    Suffix,
    /// It stands inside the id, and a script joins something to both its ends.
    Infix,
    /// It is the path of an import that is left when the script is compiled.
    Import,
    /// It is the skeleton of an Animator without a graph, which can play any clip of that skeleton.
    Playable,
}

impl ReferenceKind {
    /// Whether the game surely needs the target. Any other kind may be a coincidence.
    pub fn is_certain(self) -> bool {
        matches!(self, ReferenceKind::Declared | ReferenceKind::Import)
    }
}

/// One place that refers to one asset. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// What holds it.
    pub from: Referrer,
    /// Its target.
    pub to: AssetId,
    /// How sure it is.
    pub kind: ReferenceKind,
    /// Whether the target is absent, or an import cannot load it.
    pub is_missing: bool,
    /// The JSON pointer of the string in the whole document; for a key, of its value.
    pub pointer: String,
    /// In a scene or prefab, the name of the entity that holds it.
    pub entity: Option<String>,
    /// In a script's source, its line, from 1.
    pub line: Option<usize>,
    pub(crate) import: Option<Box<ImportPath>>,
}

/// The path of an import, whether that runs or only names types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ImportPath {
    pub(crate) path: String,
    /// Where it stands in the source, between its quotes.
    pub(crate) range: Range<usize>,
    /// Why it loads nothing although a script fits, with the remedy.
    pub(crate) obstacle: Option<String>,
}

impl Reference {
    /// Where it stands, for people: `scenes:Cave, entity "Door", MeshRenderer.mesh` or `scripts:door, line 9`.
    pub fn place(&self) -> String {
        let mut parts = vec![self.from.to_string()];
        parts.extend(self.entity.iter().map(|name| format!("entity {name:?}")));
        parts.push(self.line.map_or_else(|| self.field(), |line| format!("line {line}")));
        parts.retain(|part| !part.is_empty());
        parts.join(", ")
    }

    /// The pointer without the part that names the referrer and the entity.
    fn field(&self) -> String {
        let named = if self.from.asset().is_some() { 2 } else { 1 } + if self.entity.is_some() { 2 } else { 0 };
        let mut segments = Place::segments(&self.pointer).skip(named).peekable();
        segments.next_if(|first| self.entity.is_some() && first == "components");
        segments.collect::<Vec<_>>().join(".")
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.kind {
            ReferenceKind::Declared => "needs",
            ReferenceKind::Mention => "mentions",
            ReferenceKind::Prefix | ReferenceKind::Suffix | ReferenceKind::Infix => "may build the name of",
            ReferenceKind::Import => "imports",
            ReferenceKind::Playable => "has no graph, so it may play",
        };
        write!(f, "{} {verb} {}", self.place(), self.to)
    }
}
