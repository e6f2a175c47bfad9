//! File names that work on every system, and that stay put as assets come and go.
//!
//! Invariant: no two names given out are equal after case folding and Unicode normalization.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path};

use awaken_core::JsonRef;
use unicode_normalization::UnicodeNormalization;

use super::tree::has_place;
use crate::names::{fold, portable};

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
