//! One edge of the graph, with its place.

use std::fmt;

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
}

impl ReferenceKind {
    /// Whether the game surely needs the target. Any other kind may be a coincidence.
    pub fn is_certain(self) -> bool {
        self == ReferenceKind::Declared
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
    /// Whether the target is absent.
    pub is_missing: bool,
    /// The JSON pointer of the string in the whole document; for a key, of its value.
    pub pointer: String,
    /// In a scene or prefab, the name of the entity that holds it.
    pub entity: Option<String>,
    /// In a script's source, its line, from 1.
    pub line: Option<usize>,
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
            ReferenceKind::Prefix => "may build the name of",
        };
        write!(f, "{} {verb} {}", self.place(), self.to)
    }
}
