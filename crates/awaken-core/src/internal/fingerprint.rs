//! Hashes that stand for values, the same in every run.

use std::hash::{BuildHasher, Hash};

use crate::JsonRef;
use crate::json::Kind;

/// Not keyed, so a caller must compare the values whose hashes are equal. It differs between platforms, so it is
/// never stored or shown, and decides no order.
pub fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Equal values have equal fingerprints, whatever their key order and spelling.
pub fn fingerprint(value: JsonRef<'_>) -> u64 {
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
pub fn add_member(sum: u64, key: &str, member: JsonRef<'_>) -> u64 {
    sum.wrapping_add(hash((key, fingerprint(member))))
}
