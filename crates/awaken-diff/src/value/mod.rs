//! Diff and merge of JSON values that hold no entity ids. They go by structure, so unknown data is treated as well as
//! known data.

mod diff;
mod list;
mod merge;

use std::hash::{BuildHasher, Hash};

pub(crate) use diff::ValueDiff;
pub(crate) use merge::{keys_of, merge_value, merge_whole};

use crate::core::json::Kind;
use crate::core::{Json, JsonRef};

pub(crate) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Equal values have equal fingerprints, whatever their key order and spelling.
pub(crate) fn fingerprint(value: JsonRef<'_>) -> u64 {
    let kind = value.kind();
    let inner = match kind {
        Kind::Null => 0,
        Kind::Bool => hash(value.as_bool()),
        // Adding zero turns -0 into 0.
        Kind::Number => value.as_f64().map_or(0, |number| (number + 0.0).to_bits()),
        Kind::String => hash(value.as_str()),
        Kind::Bytes => hash(value.as_bytes().map(|bytes| &**bytes)),
        Kind::Array => value.items().fold(0, |before, item| hash((before, fingerprint(item)))),
        Kind::Object => value.members().fold(0, |sum, (key, member)| add_member(sum, &key, member)),
    };
    hash((kind, inner))
}

/// Adds a member to the fingerprint of those before it, in a way that their order does not matter.
pub(crate) fn add_member(sum: u64, key: &str, member: JsonRef<'_>) -> u64 {
    sum.wrapping_add(hash((key, fingerprint(member))))
}

/// Whether it is a vector, rotation or colour written as an object, whose parts mean nothing alone.
pub(crate) fn is_vector(value: JsonRef<'_>) -> bool {
    let is_axis = |key: &str| matches!(key, "x" | "y" | "z" | "w" | "r" | "g" | "b" | "a");
    let is_part = |part: JsonRef<'_>| matches!(part.kind(), Kind::Number | Kind::Null);
    value.members().any(|(key, _)| matches!(&*key, "x" | "y" | "z" | "r"))
        && value.members().all(|(key, part)| is_axis(&key) && is_part(part))
}

/// Whether it is binary data with the members that describe it, which mean nothing beside other data.
///
/// In an unpacked folder, `{"$file": path}` stands for the data. A script is its source, whatever was built from that.
pub(crate) fn is_binary_asset(value: JsonRef<'_>) -> bool {
    let is_data = |member: JsonRef<'_>| member.kind() == Kind::Bytes || member.get("$file").is_some();
    let has = |data| value.members().any(|(_, member)| is_data(member) == data);
    has(true) && has(false) && value.get("source").is_none()
}

/// Replaces binary data by its size, so that the value can be shown.
pub(crate) fn describe_bytes(value: &mut Json) {
    value.for_each_bytes_mut(&mut |data| *data = data.view().as_bytes().map(|bytes| format!("{bytes:?}")).into());
}

/// The value on one line, cut short if it is long.
pub(crate) fn brief(value: Option<&Json>) -> String {
    const LONGEST: usize = 120;
    let Some(text) = value.map(|value| value.view().to_text()) else { return "(none)".to_owned() };
    text.char_indices().nth(LONGEST).map_or_else(|| text.to_string(), |(end, _)| format!("{}…", &text[..end]))
}
