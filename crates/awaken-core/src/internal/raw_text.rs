//! Ruling a value out of a search by its text, without walking it.

use crate::JsonRef;

/// Access to the text of a value that nobody has changed since it was parsed.
pub trait RawText<'a> {
    /// The compact text, if the value is still held as text.
    fn unopened_text(self) -> Option<&'a str>;

    /// Whether the compact text may hold `needle`. `false` is certain.
    fn may_contain(self, needle: &str) -> bool;
}

impl<'a> RawText<'a> for JsonRef<'a> {
    #[inline]
    fn unopened_text(self) -> Option<&'a str> {
        self.text()
    }

    fn may_contain(self, needle: &str) -> bool {
        self.text().is_none_or(|text| memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some())
    }
}
