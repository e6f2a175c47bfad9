//! File names that work on every system, and that stay put as assets come and go.
//!
//! Invariant: no two names given out are equal after case folding and Unicode normalization.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path};

use awaken_core::JsonRef;
use unicode_normalization::UnicodeNormalization;

use super::tree::has_place;

const LONGEST_NAME: usize = 120;
/// Room for what tells two names apart: a checksum and a counter.
const LONGEST_TAG: usize = 20;
/// How many of a value's possible names are searched for the one that it had before.
const NAMES_RECALLED: usize = 4;

/// The path of each file, by the pointer of the value that it holds.
pub(super) type Owners = BTreeMap<String, String>;

pub(super) struct Namer<'a> {
    document: JsonRef<'a>,
    earlier_paths: &'a Owners,
    earlier_owners: HashMap<String, &'a str>,
    taken: HashSet<String>,
}

impl<'a> Namer<'a> {
    pub(super) fn new(document: JsonRef<'a>, earlier_paths: &'a Owners) -> Namer<'a> {
        let earlier_owners = earlier_paths.iter().map(|(owner, path)| (fold(path), owner.as_str())).collect();
        Namer { document, earlier_paths, earlier_owners, taken: HashSet::new() }
    }

    /// A path in `folder` for the value at `owner`, as near to `name.extension` as is safe.
    pub(super) fn path(&mut self, owner: &str, folder: &str, name: &str, extension: &str) -> String {
        let stem = portable(name, LONGEST_NAME - LONGEST_TAG - extension.len());
        let checksum = crc32fast::hash(owner.as_bytes()) >> 8;
        let candidate = |attempt: usize| match attempt {
            0 => format!("{folder}/{stem}.{extension}"),
            1 => format!("{folder}/{stem}-{checksum:06x}.{extension}"),
            _ => format!("{folder}/{stem}-{checksum:06x}-{attempt}.{extension}"),
        };
        let mut candidates = (usize::from(stem != name || fold(name) == "index")..).map(candidate);
        let earlier = self.earlier_paths.get(owner);
        let recalled = candidates.clone().take(NAMES_RECALLED).find(|path| Some(path) == earlier);
        let path = (recalled.filter(|path| !self.taken.contains(&fold(path))))
            .or_else(|| candidates.find(|path| self.is_free(&fold(path), owner)))
            .unwrap_or_default();
        self.taken.insert(fold(&path));
        path
    }

    fn is_free(&self, folded: &str, owner: &str) -> bool {
        let is_held = |earlier: &&str| *earlier != owner && has_place(self.document, earlier);
        !self.taken.contains(folded) && !self.earlier_owners.get(folded).is_some_and(is_held)
    }
}

/// The form in which two names that some file system confuses are equal.
pub(super) fn fold(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.nfd().flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}

pub(super) fn same_but_for_unicode_form(a: &str, b: &str) -> bool {
    a == b || a.nfc().eq(b.nfc())
}

/// Whether `path` is relative, and has no `..` and no dot-file on its way.
pub(super) fn stays_inside(path: &str) -> bool {
    path.split('/').all(|part| {
        let is_plain = Path::new(part).components().eq([Component::Normal(part.as_ref())]);
        is_plain && !part.starts_with('.') && !part.contains('\0')
    })
}

fn portable(name: &str, longest: usize) -> String {
    let mut stem: String = name.nfc().map(|character| if is_forbidden(character) { '_' } else { character }).collect();
    if stem.is_empty() || stem.starts_with(['.', ' ']) || is_device(&stem) {
        stem.insert(0, '_');
    }
    stem.truncate(stem.floor_char_boundary(longest));
    stem.truncate(stem.trim_end_matches(['.', ' ']).len());
    stem
}

/// What Windows forbids, what macOS ignores or refuses, and what stands in for half an emoji.
fn is_forbidden(character: char) -> bool {
    character.is_control()
        || r#"<>:"/\|?*"#.contains(character)
        || matches!(character, '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}')
        || matches!(character, '\u{FDD0}'..='\u{FDEF}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' | '\u{E0000}'..)
}

/// Windows takes these for devices in any case, and with any extension.
fn is_device(name: &str) -> bool {
    let base = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let port = base.strip_prefix("com").or_else(|| base.strip_prefix("lpt"));
    matches!(&*base, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric))
}
