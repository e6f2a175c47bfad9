//! The six kinds of content file, and how each is recognised.

use std::fmt;
use std::path::Path;

use awaken_assets::core::json::{self, Kind};
use awaken_assets::core::{Error, Json, JsonRef, Scene, codes};
use awaken_assets::{Table, is_project, media};

use crate::package;

/// A kind of content file.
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
    words: &'static str,
}

impl ContentKind {
    /// Every kind.
    pub const ALL: &[ContentKind] =
        &[Self::Effect, Self::Prefab, Self::Script, Self::AnimGraph, Self::Material, Self::Package];

    fn row(self) -> Row {
        let (extension, tag, table, words) = match self {
            Self::Effect => ("awakenfx", Some("particleEffect"), Some(Table::ParticleEffects), "a particle effect"),
            Self::Prefab => ("awakenprefab", Some("prefab"), Some(Table::Prefabs), "a prefab"),
            Self::Script => ("awakenscript", Some("script"), Some(Table::Scripts), "a script"),
            Self::AnimGraph => ("awakenanimgraph", Some("animgraph"), Some(Table::AnimGraphs), "an animation graph"),
            Self::Material => ("awakenmat", None, Some(Table::Shaders), "a hook material"),
            Self::Package => ("awakenpkg", None, None, "a package"),
        };
        Row { extension, tag, table, words }
    }

    /// Its file extension, without the dot.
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

    /// Recognises a content file by its bytes. One with a slip in its JSON is still recognised, so that decoding it
    /// can say where the slip is.
    pub fn sniff(file: &[u8]) -> Option<ContentKind> {
        if is_project(file) {
            return package::is_marked(file).then_some(Self::Package);
        }
        let text = json::decode_text(file).unwrap_or_else(|_| String::from_utf8_lossy(&file[..file.len().min(4096)]));
        if !text.contains("\"awaken\"") && !text.contains("\"hooks\"") {
            return None;
        }
        match text.parse::<Json>() {
            Ok(json) => Self::of_json(json.view()),
            Err(_) => Self::of_broken_text(&text),
        }
    }

    pub(crate) fn of_json(json: JsonRef<'_>) -> Option<ContentKind> {
        match json.get("awaken") {
            Some(tag) => Self::of_tag(&tag.as_str()?),
            None => (json.get("hooks").is_some() && json.get("id").is_some()).then_some(Self::Material),
        }
    }

    fn of_tag(tag: &str) -> Option<ContentKind> {
        Self::ALL.iter().copied().find(|kind| kind.tag() == Some(tag))
    }

    fn of_broken_text(text: &str) -> Option<ContentKind> {
        // Source code and prose quote these words too, and a ship file has hook materials deep inside.
        if !is_meant_as_json(text.as_bytes()) || text.contains("\"entities\"") && !text.contains("\"awaken\"") {
            return None;
        }
        match text.split_once("\"awaken\"") {
            Some((_, rest)) => Self::of_tag(rest.split('"').nth(1)?),
            None => text.contains("\"id\"").then_some(Self::Material),
        }
    }
}

/// Prints as "a particle effect (.awakenfx)".
impl fmt::Display for ContentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (.{})", self.row().words, self.extension())
    }
}

/// Whether a file opens an object, after any comment, Markdown fence or conflict marker that stands above it.
pub(crate) fn is_meant_as_json(file: &[u8]) -> bool {
    const ABOVE: [&str; 6] = ["//", "/*", "*", "#", "```", "<<<<<<<"];
    // Dropping what is not ASCII reads past a byte order mark, and through UTF-16.
    let start = file.iter().take(4096).filter(|byte| matches!(byte, 1..0x80)).map(|&byte| char::from(byte));
    let start: String = start.collect();
    let mut lines = start.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines.find(|line| !ABOVE.iter().any(|mark| line.starts_with(mark))).is_some_and(|line| line.starts_with('{'))
}

/// The refusal of `file`, which is not what was `expected`.
pub(crate) fn wrong_kind(file: &[u8], expected: impl fmt::Display) -> Error {
    let (found, remedy) = describe(file);
    Error::new(codes::WRONG_KIND, format!("this is {found}, but {expected} was expected; {remedy}"))
}

/// What a file is, and what its owner might do about it.
fn describe(file: &[u8]) -> (String, String) {
    let check_path = || "check the path".to_owned();
    if let Some(kind) = ContentKind::sniff(file) {
        return (kind.to_string(), check_path());
    }
    if is_project(file) {
        return ("a project".into(), "export the assets that you want from it as a package".into());
    }
    if let Some(format) = media::sniff(file) {
        return (format.description.into(), check_path());
    }
    let Ok(text) = json::decode_text(file) else { return ("binary data of no known kind".into(), check_path()) };
    let Ok(json) = text.parse::<Json>() else { return ("text that is not JSON".into(), check_path()) };
    let tags: Vec<&str> = ContentKind::ALL.iter().filter_map(|kind| kind.tag()).collect();
    let set_tag = format!("set \"awaken\" to one of {}", tags.join(", "));
    match (json.get("awaken"), json.kind()) {
        (Some(tag), _) => (format!("a file whose tag is {}", tag.summary()), set_tag),
        _ if Scene::from_json(json.clone()).is_ok() => ("a loose scene".into(), check_path()),
        (None, Kind::Object) => {
            ("JSON with no \"awaken\" tag".into(), set_tag + ", or give a hook material its id, name, hooks and params")
        }
        (None, other) => (format!("JSON that holds {other}"), "write one object".into()),
    }
}
