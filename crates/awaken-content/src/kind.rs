//! The six kinds of content file, and how each is recognised.

use std::fmt;
use std::path::Path;

use awaken_assets::core::{Json, JsonRef, json};
use awaken_assets::{Table, is_package, is_project};

/// Which of the portable files something is. It gives the extension, tag, table and schema of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContentKind {
    /// `.awakenfx`
    Effect,
    /// `.awakenprefab`
    Prefab,
    /// `.awakenscript`
    Script,
    /// `.awakenanimgraph`
    AnimGraph,
    /// `.awakenmat`
    Material,
    /// `.awakenpkg`
    Package,
}

struct Row {
    extension: &'static str,
    tag: Option<&'static str>,
    table: Option<Table>,
    description: &'static str,
}

impl ContentKind {
    /// For listing the extensions or schemas that there are.
    pub const ALL: &[ContentKind] =
        &[Self::Effect, Self::Prefab, Self::Script, Self::AnimGraph, Self::Material, Self::Package];

    fn row(self) -> Row {
        let (extension, tag, table, description) = match self {
            Self::Effect => ("awakenfx", Some("particleEffect"), Some(Table::ParticleEffects), "a particle effect"),
            Self::Prefab => ("awakenprefab", Some("prefab"), Some(Table::Prefabs), "a prefab"),
            Self::Script => ("awakenscript", Some("script"), Some(Table::Scripts), "a script"),
            Self::AnimGraph => ("awakenanimgraph", Some("animgraph"), Some(Table::AnimGraphs), "an animation graph"),
            Self::Material => ("awakenmat", None, Some(Table::Shaders), "a hook material"),
            Self::Package => ("awakenpkg", None, None, "a package"),
        };
        Row { extension, tag, table, description }
    }

    /// What to name such a file, without the dot. Reading goes by content, whatever the name.
    pub fn extension(self) -> &'static str {
        self.row().extension
    }

    /// The value of its `awaken` member. A hook material and a package have none.
    pub fn tag(self) -> Option<&'static str> {
        self.row().tag
    }

    /// The table that its asset goes to. A package goes to every table.
    pub fn table(self) -> Option<Table> {
        self.row().table
    }

    /// The kind that holds one asset of `table`, if there is one.
    pub fn for_table(table: Table) -> Option<ContentKind> {
        Self::ALL.iter().copied().find(|kind| kind.table() == Some(table))
    }

    /// The kind that a path's extension names, in any letter case.
    pub fn for_path(path: impl AsRef<Path>) -> Option<ContentKind> {
        let extension = path.as_ref().extension()?;
        Self::ALL.iter().copied().find(|kind| extension.eq_ignore_ascii_case(kind.extension()))
    }

    /// Recognises a content file by its bytes. Text that does not parse is of no kind, and
    /// [`ContentFile::decode`](crate::ContentFile::decode) says where its syntax error is.
    pub fn sniff(file: &[u8]) -> Option<ContentKind> {
        if is_project(file) {
            return is_package(file).then_some(Self::Package);
        }
        let text = json::decode_text(file).ok()?;
        if !Self::may_be_in(&text) {
            return None;
        }
        Self::of_json(text.parse::<Json>().ok()?.view())
    }

    /// Recognises one of the five text files by the top-level keys of its parsed document.
    pub fn of_json(document: JsonRef<'_>) -> Option<ContentKind> {
        let Some(tag) = document.get("awaken") else {
            return (document.get("hooks").is_some() && document.get("id").is_some()).then_some(Self::Material);
        };
        let tag = tag.as_str()?;
        Self::ALL.iter().copied().find(|kind| kind.tag() == Some(&tag))
    }

    /// False for text that lacks the keys which [`of_json`](Self::of_json) goes by, and so need not be parsed.
    pub(crate) fn may_be_in(text: &str) -> bool {
        text.contains("\"awaken\"") || text.contains("\"hooks\"")
    }
}

/// Prints as "a particle effect (.awakenfx)".
impl fmt::Display for ContentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (.{})", self.row().description, self.extension())
    }
}
