//! Asset ids and file names that people can read and that do not collide.

use std::collections::{HashMap, HashSet};

use awaken_assets::names::{fold, portable};

const MAX_ID_BYTES: usize = 80;
/// Leaves room, within the 255 bytes of a file name, for another stem, a number and an extension.
const MAX_STEM_BYTES: usize = 120;

/// `name` with each run of anything but letters, digits, `_` and inner dots as one `-`; `fallback` if nothing is left.
///
/// The result is safe in an asset pattern and a URL. A file's name needs [`file_stem`] as well.
pub fn readable(name: &str, fallback: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.')).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-");
    let id = joined[..joined.floor_char_boundary(MAX_ID_BYTES)].trim_matches(['.', '-']);
    if id.is_empty() { fallback.to_owned() } else { id.to_owned() }
}

/// `name` as the start of a file's or folder's name that every system can create.
pub fn file_stem(name: &str) -> String {
    portable(name, MAX_STEM_BYTES)
}

/// The name of the file at `path`, without its folders and its last extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `name` with a digest of `content`, for an asset that several files may share.
pub fn by_content(name: &str, content: &[&[u8]]) -> String {
    // FNV-1a, since an id must not change with the compiler or a dependency.
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    let hash = content.iter().copied().flatten().fold(0xcbf2_9ce4_8422_2325, mix);
    format!("{name}-{:08x}", (hash ^ (hash >> 32)) as u32)
}

/// Hands out names that differ in more than letter case and Unicode form.
#[derive(Debug, Default)]
pub struct Ids {
    taken: HashSet<String>,
    /// The last number tried after each name, so that many equal names take linear time.
    numbers: HashMap<String, usize>,
}

impl Ids {
    /// `wanted` the first time, then `wanted-2`, `wanted-3` and so on.
    pub fn unique(&mut self, wanted: &str) -> String {
        let number = self.numbers.entry(fold(wanted)).or_insert(1);
        let mut id = wanted.to_owned();
        while !self.taken.insert(fold(&id)) {
            *number += 1;
            id = format!("{wanted}-{number}");
        }
        id
    }

    /// A [`unique`](Self::unique) [`file_stem`] like `wanted`.
    pub fn unique_file_stem(&mut self, wanted: &str) -> String {
        self.unique(&file_stem(wanted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_readable_and_distinct() {
        assert_eq!(readable(" ../Crate: big*.001 ", "x"), "Crate-big-.001");
        assert_eq!(readable("🏁", "mesh"), "mesh");
        assert_eq!(stem("Textures\\wood.old.png"), "wood.old");
        let mut ids = Ids::default();
        assert_eq!(["a", "a-2", "A", "a"].map(|name| ids.unique(name)), ["a", "a-2", "A-3", "a-4"]);
    }
}
