//! Applying one assignment to one entity, record or setting.
//!
//! Invariant: all beside the field keeps its text, and an object on the way to it is made only if it is absent.

use awaken_core::internal::RawText;
use awaken_core::json::{Kind, Object};
use awaken_core::{Error, Json, JsonRef, Result};

use super::assignment::Step;
use super::slot::{Rules, Segment, Slot};
use crate::edit::codes;

/// The way from the top of a value to a slot in it.
pub(super) struct Trail<'a> {
    /// Each step, with the default of the slot that it leads to.
    segments: Vec<(Segment<'a>, Option<JsonRef<'a>>)>,
    pub(super) end: Slot<'a>,
}

impl<'a> Trail<'a> {
    /// One that has come to `end` through `keys`.
    pub(super) fn new(keys: &[&'a str], end: Slot<'a>) -> Trail<'a> {
        let mut segments = Vec::with_capacity(8);
        segments.extend(keys.iter().map(|&key| (Segment::Key(key.into()), None)));
        Trail { segments, end }
    }

    pub(super) fn follow(mut self, mut steps: &'a [Step], rules: Rules<'a>) -> Result<Trail<'a>> {
        while !steps.is_empty() {
            let segment;
            (segment, self.end, steps) = self.end.step(steps, rules)?;
            self.segments.push((segment, self.end.default));
        }
        Ok(self)
    }

    /// `top` with `new` at the end of the trail, or with nothing there. `None` if it is like that already.
    pub(super) fn write(&self, top: &Json, new: Option<Json>) -> Option<Json> {
        let ((last, _), leading) = self.segments.split_last()?;
        match (self.end.value, &new) {
            (Some(old), Some(new)) if old == new.view() => return None,
            (Some(old), Some(new)) if let Some(spliced) = top.view().with_part(old, new.view()) => {
                return Some(spliced);
            }
            (None, None) if matches!(last, Segment::Key(_)) => return None,
            _ => {}
        }
        let mut changed = top.clone();
        let mut holder = &mut changed;
        for (segment, default) in leading {
            holder = open(holder, segment)?;
            if holder.kind() == Kind::Null {
                *holder = default.filter(|default| !default.is_null()).map_or_else(|| Object::new().into(), Json::from);
            }
        }
        match (new, last) {
            (Some(new), _) => *open(holder, last)? = new,
            (None, Segment::Key(key)) => _ = holder.remove(key),
            (None, Segment::Index(index)) => _ = holder.as_array_mut()?.remove(*index),
        }
        Some(changed)
    }

    /// Refuses all but a change of plain values that are there, for data whose shape we do not know.
    pub(super) fn check_keeps_shape(&self, new: Option<&Json>, reason: &str) -> Result<()> {
        if new.is_none_or(|new| self.end.value.is_some_and(|old| has_same_shape(old, new.view()))) {
            return Ok(());
        }
        let cause = format!("{reason}, so we do not know what may be added to it");
        Err(Error::new(codes::UNKNOWN_SHAPE, cause).with_remedy("change only values that are there, or use the editor"))
    }
}

/// An absent member is added, as null.
fn open<'a>(holder: &'a mut Json, segment: &Segment<'_>) -> Option<&'a mut Json> {
    match segment {
        Segment::Index(index) => holder.as_array_mut()?.get_mut(*index),
        Segment::Key(key) => {
            let object = holder.as_object_mut()?;
            if !object.contains_key(key) {
                object.insert(key, Json::NULL);
            }
            object.get_mut(key)
        }
    }
}

fn has_same_shape(old: JsonRef<'_>, new: JsonRef<'_>) -> bool {
    old.kind() == new.kind()
        && old.children().count() == new.children().count()
        && old.items().zip(new.items()).all(|(old, new)| has_same_shape(old, new))
        && new.members().all(|(key, new)| old.get(&key).is_some_and(|old| has_same_shape(old, new)))
}
