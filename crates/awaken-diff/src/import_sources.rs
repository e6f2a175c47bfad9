//! Words for what a project remembers of its imports, most of which is a snapshot in base64.

use crate::assets::Setting;
use crate::change::{Change, Op};
use crate::core::JsonRef;
use crate::core::internal::list_some;
use crate::core::json::Place;
use crate::display::brief;
use crate::location::Location;

const KEY: &str = Setting::ImportSources.key();
const SNAPSHOT: &str = "snapshot";
const MAX_PATHS: usize = 3;
pub(crate) const SNAPSHOT_DETAIL: &str = "the model as it was last imported";

/// Gives a detail to a change whose values would show a snapshot.
pub(crate) fn describe(change: &mut Change) {
    let mut segments = Place::segments(&change.pointer);
    if segments.next().is_none_or(|key| key != KEY) {
        return;
    }
    let Some(value) = change.after.as_ref().or(change.before.as_ref()) else { return };
    let is_whole = matches!(change.op, Op::Add | Op::Remove);
    let detail = match &segments.collect::<Vec<_>>()[..] {
        [] if is_whole => paths_of(&value.view().children().collect::<Vec<_>>()),
        [_] if is_whole => paths_of(&[value.view()]),
        [_, field] if field == SNAPSHOT => Some(SNAPSHOT_DETAIL.to_owned()),
        _ => None,
    };
    if detail.is_some() {
        change.detail = detail;
    }
}

/// Each entry by its file. `None` if none of them has a snapshot to hide.
fn paths_of(entries: &[JsonRef<'_>]) -> Option<String> {
    let paths = entries.iter().map(|&entry| brief(Some(&entry.get("path").unwrap_or(entry).to_json())));
    entries.iter().any(|entry| entry.get(SNAPSHOT).is_some()).then(|| list_some(paths, MAX_PATHS))
}

/// For a location of an outline, which has no whole pointer.
pub(crate) fn is_snapshot(location: &Location) -> bool {
    location.key() == SNAPSHOT
        && location.to_string().strip_prefix(KEY).is_some_and(|rest| rest.starts_with([':', '.']))
}
