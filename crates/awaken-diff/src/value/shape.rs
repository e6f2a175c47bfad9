//! What can be told of a value from its shape alone.

use std::borrow::Cow;

use foldhash::HashSet;

use crate::core::JsonRef;
use crate::core::json::Kind;

/// Whether it is binary data with the members that describe it, which mean nothing beside other data.
///
/// In an unpacked folder, `{"$file": path}` stands for the data. A script is its source, whatever was built from that.
pub(crate) fn is_binary_asset(value: JsonRef<'_>) -> bool {
    let is_data = |member: JsonRef<'_>| member.kind() == Kind::Bytes || member.get("$file").is_some();
    let has = |data| value.members().any(|(_, member)| is_data(member) == data);
    has(true) && has(false) && value.get("source").is_none()
}

/// The keys of `first`, and then those that only `second` has.
pub(crate) fn union_of_keys<'a>(first: Option<JsonRef<'a>>, second: Option<JsonRef<'a>>) -> Vec<Cow<'a, str>> {
    let mut seen = HashSet::default();
    let mut keys = Vec::new();
    for (key, _) in [first, second].into_iter().flatten().flat_map(JsonRef::members) {
        if seen.insert(key.clone()) {
            keys.push(key);
        }
    }
    keys
}
