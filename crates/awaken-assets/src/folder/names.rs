//! File names that work on every system, and that stay put as assets come and go.
//!
//! Invariant: no two names given out are equal after case folding and Unicode normalization.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path};

use awaken_core::JsonRef;
use unicode_normalization::UnicodeNormalization;

use super::tree::has_place;
use crate::files::windows;
use crate::names::{fold, portable};

const MAX_NAME_BYTES: usize = 120;
/// Room for what tells two names apart: a checksum and a counter.
const MAX_SUFFIX_BYTES: usize = 20;
/// How many of a value's possible names are searched for the one that it had before.
const MAX_NAMES_RECALLED: usize = 4;

/// The path of each file, by the pointer of the value that it holds.
pub(super) type PathsByPointer = BTreeMap<String, String>;

pub(super) struct Namer<'a> {
    document: JsonRef<'a>,
    earlier_paths: &'a PathsByPointer,
    earlier_owners: HashMap<String, &'a str>,
    taken: HashSet<String>,
}

impl<'a> Namer<'a> {
    pub(super) fn new(document: JsonRef<'a>, earlier_paths: &'a PathsByPointer) -> Namer<'a> {
        let earlier_owners = earlier_paths.iter().map(|(owner, path)| (fold(path), owner.as_str())).collect();
        Namer { document, earlier_paths, earlier_owners, taken: HashSet::new() }
    }

    /// A path in `folder` for the value at `owner`, as near to `name.extension` as is safe.
    pub(super) fn path(&mut self, owner: &str, folder: &str, name: &str, extension: &str) -> String {
        let stem = portable(name, MAX_NAME_BYTES - MAX_SUFFIX_BYTES - extension.len());
        let checksum = crc32fast::hash(owner.as_bytes()) >> 8;
        let candidate = |attempt: usize| match attempt {
            0 => format!("{folder}/{stem}.{extension}"),
            1 => format!("{folder}/{stem}-{checksum:06x}.{extension}"),
            _ => format!("{folder}/{stem}-{checksum:06x}-{attempt}.{extension}"),
        };
        let first = if stem != name || fold(name) == "index" { 1 } else { 0 };
        if let Some(earlier) = self.earlier_paths.get(owner)
            && (first..first + MAX_NAMES_RECALLED).any(|attempt| candidate(attempt) == *earlier)
            && !self.taken.contains(&fold(earlier))
        {
            return self.take(earlier.clone());
        }
        let mut attempt = first;
        while !self.is_free(&fold(&candidate(attempt)), owner) {
            attempt += 1;
        }
        self.take(candidate(attempt))
    }

    fn take(&mut self, path: String) -> String {
        self.taken.insert(fold(&path));
        path
    }

    /// A name that another value had stays its own for as long as that value exists.
    fn is_free(&self, folded: &str, owner: &str) -> bool {
        let is_held = |earlier: &&str| *earlier != owner && has_place(self.document, earlier);
        !self.taken.contains(folded) && !self.earlier_owners.get(folded).is_some_and(is_held)
    }
}

pub(super) fn same_but_for_unicode_form(a: &str, b: &str) -> bool {
    a == b || a.nfc().eq(b.nfc())
}

/// Whether `path` is relative, and has no `..` and no dot-file in it.
pub(super) fn stays_inside(path: &str) -> bool {
    path.split('/').all(|part| {
        let is_plain = Path::new(part).components().eq([Component::Normal(part.as_ref())]);
        let is_alias = cfg!(windows) && is_alias_on_windows(part);
        is_plain && !part.starts_with('.') && !part.contains('\0') && !is_alias
    })
}

/// Whether Windows may open something else under this name, as it opens `.git` for `GIT~1`.
fn is_alias_on_windows(name: &str) -> bool {
    !windows::is_plain_name(name) || ["git~1", "sync~1"].iter().any(|short| name.eq_ignore_ascii_case(short))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_that_we_give_is_an_alias_on_windows() {
        for name in ["GIT~1", "sync~1", "scene.json:hidden", "scenes.", "scenes ", "NUL", "com1.json"] {
            assert!(is_alias_on_windows(name), "{name}");
            assert!(!is_alias_on_windows(&format!("{}.json", portable(name, MAX_NAME_BYTES))), "{name}");
        }
    }
}
