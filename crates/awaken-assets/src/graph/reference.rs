//! One edge of the graph, with its place.

use std::fmt;
use std::ops::Range;

use awaken_core::internal::serialize_as;
use awaken_core::json::Place;
use serde::{Serialize, Serializer};

use crate::AssetId;

/// A part of a project that can refer to assets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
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
    /// `None` for the open scene and for a setting.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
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
    /// The word that it serializes as, such as `declared`.
    pub fn name(self) -> &'static str {
        match self {
            ReferenceKind::Declared => "declared",
            ReferenceKind::Mention => "mention",
            ReferenceKind::Prefix => "prefix",
            ReferenceKind::Suffix => "suffix",
            ReferenceKind::Infix => "infix",
            ReferenceKind::Import => "import",
            ReferenceKind::Playable => "playable",
        }
    }

    /// Whether the game surely needs the target. Any other kind may be a coincidence.
    pub fn is_certain(self) -> bool {
        matches!(self, ReferenceKind::Declared | ReferenceKind::Import)
    }
}

/// One place that refers to one asset. It prints as a sentence.
///
/// It serializes as `from`, `to`, `kind` and `pointer`, then `entity` and `line` where it has them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// What holds it.
    pub from: Referrer,
    /// The asset that it leads to, or for a missing one the asset that it asks for.
    pub to: AssetId,
    /// Whether it is certain, or may be a coincidence.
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
    pub(crate) obstacle: Option<Obstacle>,
}

/// Why an import loads nothing although a script fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Obstacle {
    /// The end of a sentence that starts with the reference.
    pub(crate) cause: String,
    pub(crate) remedy: &'static str,
}

impl Reference {
    /// Where it stands, for people: `scenes:Cave, entity "Door", MeshRenderer.mesh` or `scripts:door, line 9`.
    pub fn place(&self) -> String {
        let mut parts = vec![self.from.to_string()];
        if let Some(name) = &self.entity {
            parts.push(format!("entity {name:?}"));
        }
        match self.line {
            Some(line) => parts.push(format!("line {line}")),
            None => parts.push(self.field()),
        }
        parts.retain(|part| !part.is_empty());
        parts.join(", ")
    }

    /// The pointer without the part that names the referrer and the entity.
    fn field(&self) -> String {
        let of_referrer = if self.from.asset().is_some() { 2 } else { 1 };
        let of_entity = if self.entity.is_some() { 2 } else { 0 };
        let mut segments: Vec<_> = Place::segments(&self.pointer).skip(of_referrer + of_entity).collect();
        if self.entity.is_some() && segments.first().is_some_and(|first| first == "components") {
            segments.remove(0);
        }
        segments.join(".")
    }

    /// The sentence as its target would have it, for a list of assets: `needed by scripts:door, uses.0`.
    pub fn as_reason(&self) -> String {
        let verb = match self.kind {
            ReferenceKind::Declared => "needed by",
            ReferenceKind::Mention => "mentioned by",
            ReferenceKind::Prefix | ReferenceKind::Suffix | ReferenceKind::Infix => "its name may be built by",
            ReferenceKind::Import => "imported by",
            ReferenceKind::Playable => "may be played by",
        };
        format!("{verb} {}", self.place())
    }

    /// For an import, its path as the source has it.
    pub fn import_path(&self) -> Option<&str> {
        Some(&self.import.as_ref()?.path)
    }

    /// For an import that loads nothing although a script fits, the end of a sentence that says why.
    pub fn import_obstacle(&self) -> Option<&str> {
        Some(&self.obstacle()?.cause)
    }

    /// What to do about the [`import_obstacle`](Self::import_obstacle).
    pub fn import_remedy(&self) -> Option<&str> {
        Some(self.obstacle()?.remedy)
    }

    pub(super) fn obstacle(&self) -> Option<&Obstacle> {
        self.import.as_ref()?.obstacle.as_ref()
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

/// As it prints.
impl Serialize for Referrer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

serialize_as!(Reference => ReferenceJson);

/// One place that refers to one asset.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename = "Reference")]
struct ReferenceJson<'a> {
    /// What holds it: an asset as `table:id`, a top-level key, or `the open scene`.
    from: &'a Referrer,
    /// The asset that it leads to, or for a missing one the asset that it asks for.
    to: &'a AssetId,
    /// `declared` and `import` are certain; any other kind may be a coincidence.
    kind: ReferenceKind,
    /// The JSON pointer of the string in the whole document; for a key, of its value.
    pointer: &'a str,
    /// In a scene or prefab, the name of the entity that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    entity: Option<&'a str>,
    /// In a script's source, its line, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
}

impl<'a> ReferenceJson<'a> {
    fn new(Reference { from, to, kind, pointer, entity, line, .. }: &'a Reference) -> Self {
        ReferenceJson { from, to, kind: *kind, pointer, entity: entity.as_deref(), line: *line }
    }
}

#[cfg(test)]
mod tests {
    use super::ReferenceKind::*;

    #[test]
    fn a_kind_serializes_as_its_name() {
        for kind in [Declared, Mention, Prefix, Suffix, Infix, Import, Playable] {
            assert_eq!(serde_json::to_value(kind).unwrap(), kind.name());
        }
    }
}
