//! What a clip's unknown fields may hold on to.

use std::collections::HashSet;

use awaken_core::JsonRef;
use awaken_core::json::Place;
use awaken_core::reflect::Record;

use crate::ship::steps::unknown::unknown_fields;
use crate::{Channel, ClipData, Table};

/// Whether a channel has an unknown field, which may have something for each key.
pub(super) fn pins_channel(channel: &Channel) -> bool {
    channel.origin.json().is_some_and(|json| unknown_fields(json.view(), Channel::fields()).next().is_some())
}

/// Whether a clip has an unknown field, which may know a channel by its number.
pub(super) fn pins_channel_numbers(record: JsonRef<'_>) -> bool {
    unknown_fields(record, Table::Clips.fields()).next().is_some()
}

/// The first unknown field of a clip that may have something for each key: binary data, or a list of that length.
pub(super) fn field_that_pins_keys(record: JsonRef<'_>, clip: &ClipData) -> Option<String> {
    let mut counts: HashSet<usize> = clip.channels.iter().map(|channel| channel.times.len()).collect();
    counts.insert(clip.channels.iter().map(|channel| channel.times.len()).sum());
    // A channel of fewer keys says nothing by its length, and can lose no key between its ends.
    counts.retain(|&count| count > 2);
    let (key, _) = unknown_fields(record, Table::Clips.fields()).find(|(_, field)| {
        let mut has_such_list = false;
        field.descend(&Place::ROOT, &mut |value, _| {
            has_such_list |= counts.contains(&value.items().count());
            !has_such_list
        });
        has_such_list || field.holds_bytes()
    })?;
    Some(key.into())
}
