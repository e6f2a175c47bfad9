//! Ruling a value out of a search by its text, or changing a part of it, without walking it.

use crate::{Json, JsonRef};

/// Access to the text of a value that nobody has changed since it was parsed.
pub trait RawText<'a> {
    /// The compact text, if the value is still held as text.
    fn unopened_text(self) -> Option<&'a str>;

    /// Whether the compact text may hold `needle`. `false` is certain.
    fn may_contain(self, needle: &str) -> bool;

    /// The value with `new` in place of `part`, which is a view into it. `None` where it must be opened for that.
    fn with_part(self, part: JsonRef<'a>, new: JsonRef<'a>) -> Option<Json>;

    /// As [`with_part`](Self::with_part), for adding a `key` that `object` lacks.
    fn with_last_member(self, object: JsonRef<'a>, key: &str, new: JsonRef<'a>) -> Option<Json>;
}

impl<'a> RawText<'a> for JsonRef<'a> {
    #[inline]
    fn unopened_text(self) -> Option<&'a str> {
        self.text()
    }

    fn may_contain(self, needle: &str) -> bool {
        self.text().is_none_or(|text| memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some())
    }

    fn with_part(self, part: JsonRef<'a>, new: JsonRef<'a>) -> Option<Json> {
        self.spliced([(part, new)])
    }

    fn with_last_member(self, object: JsonRef<'a>, key: &str, new: JsonRef<'a>) -> Option<Json> {
        self.with_member(object, key, new, None)
    }
}
