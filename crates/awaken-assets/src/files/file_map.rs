//! Files in memory, and the spellings of their paths that archives, browsers and Windows give.

use std::collections::BTreeMap;
use std::ops::Bound;

use awaken_core::{Bytes, Error, Result};
use unicode_normalization::UnicodeNormalization;

use crate::codes::BAD_FILE_MAP;

/// A folder in memory: each file's content, by its path from the top with `/` between the parts.
pub type FileMap = BTreeMap<String, Bytes>;

/// A [`FileMap`] of files whose paths may be spelled `./a/b`, `/a/b` or `a\b`.
///
/// An archive's entries for folders, `__MACOSX/` and `.DS_Store` are left out. A path keeps its Unicode form, as it
/// does on disk, and is found in either. It refuses two paths of one file, and one that climbs out.
pub fn file_map<P: AsRef<str>, B: Into<Bytes>>(files: impl IntoIterator<Item = (P, B)>) -> Result<FileMap> {
    let mut map = FileMap::new();
    let mut spellings: BTreeMap<String, String> = BTreeMap::new();
    for (given, content) in files {
        let (given, content) = (given.as_ref(), content.into());
        let Some(path) = clean(given, &content)? else { continue };
        if let Some(other) = spellings.insert(composed(&path), given.to_owned()) {
            let error = Error::new(BAD_FILE_MAP, format!("this path and \"{other}\" are the same file"));
            return Err(error.with_remedy("leave one out").in_file(given));
        }
        map.insert(path, content);
    }
    check_no_file_is_a_folder(&spellings)?;
    Ok(map)
}

/// [`file_map`] of a map.
pub(crate) fn cleaned(files: &FileMap) -> Result<FileMap> {
    file_map(files.iter().map(|(path, content)| (path, content.clone())))
}

/// `None` for an entry that is nobody's file.
fn clean(given: &str, content: &[u8]) -> Result<Option<String>> {
    let parts = parts(given);
    let is_folder = parts.is_empty() || given.ends_with(SEPARATORS);
    if parts.contains(&"__MACOSX") || parts.last() == Some(&".DS_Store") || (is_folder && content.is_empty()) {
        return Ok(None);
    }
    if is_folder || parts.first() == Some(&"..") {
        let error = Error::new(BAD_FILE_MAP, format!("\"{given}\" is not the path of a file inside the map"));
        return Err(error.with_remedy("write each path from a folder that holds all the files"));
    }
    Ok(Some(parts.join("/")))
}

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The parts of a path from the top of a map, without `.`. A `..` is left only at the start, where it leads out.
pub(super) fn parts(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split(SEPARATORS) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts
}

pub(super) fn composed(path: &str) -> String {
    if path.is_ascii() { path.to_owned() } else { path.nfc().collect() }
}

/// The entries whose paths start with `prefix`.
pub(super) fn starting_with<'a, T>(
    map: &'a BTreeMap<String, T>,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    map.range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
        .take_while(move |(path, _)| path.starts_with(prefix))
}

/// Refuses a map that no disk could hold.
pub(crate) fn check_no_file_is_a_folder<T>(map: &BTreeMap<String, T>) -> Result<()> {
    for path in map.keys() {
        if let Some((inside, _)) = starting_with(map, &format!("{path}/")).next() {
            let error = Error::new(BAD_FILE_MAP, format!("this file stands where the folder of \"{inside}\" belongs"));
            return Err(error.with_remedy("rename it, or leave it out").in_file(path));
        }
    }
    Ok(())
}
