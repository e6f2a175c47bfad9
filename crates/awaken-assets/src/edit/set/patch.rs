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
        let (last, _) = self.segments.last()?;
        let spliced = match (self.end.value, &new) {
            (Some(old), Some(new)) if old == new.view() => return None,
            (None, None) if matches!(last, Segment::Key(_)) => return None,
            (Some(old), Some(new)) => top.view().with_part(old, new.view()),
            (None, Some(new)) => self.add_to_text(top.view(), new),
            _ => None,
        };
        spliced.or_else(|| put(top.clone(), &self.segments, new))
    }

    /// Adds the first absent member on the trail, without opening `top`. `None` where that cannot be done.
    fn add_to_text(&self, top: JsonRef<'_>, new: &Json) -> Option<Json> {
        let mut holder = top;
        for (index, (segment, default)) in self.segments.iter().enumerate() {
            let key = match segment {
                Segment::Key(key) => key,
                Segment::Index(index) => {
                    holder = holder.items().nth(*index)?;
                    continue;
                }
            };
            let Some(child) = holder.get(key) else {
                let member = match &self.segments[index + 1..] {
                    [] => new.clone(),
                    rest => put(start_from(*default), rest, Some(new.clone()))?,
                };
                return top.with_last_member(holder, key, member.view());
            };
            holder = child;
        }
        None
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

/// `top` with `new` at the end of `segments`, or with nothing there.
fn put(mut top: Json, segments: &[(Segment<'_>, Option<JsonRef<'_>>)], new: Option<Json>) -> Option<Json> {
    let ((last, _), leading) = segments.split_last()?;
    let mut holder = &mut top;
    for (segment, default) in leading {
        holder = open(holder, segment)?;
        if holder.kind() == Kind::Null {
            *holder = start_from(*default);
        }
    }
    match (new, last) {
        (Some(new), _) => *open(holder, last)? = new,
        (None, Segment::Key(key)) => _ = holder.remove(key),
        (None, Segment::Index(index)) => _ = holder.as_array_mut()?.remove(*index),
    }
    Some(top)
}

/// What stands in for an absent value that is to get a part.
fn start_from(default: Option<JsonRef<'_>>) -> Json {
    default.filter(|default| !default.is_null()).map_or_else(|| Object::new().into(), Json::from)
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
