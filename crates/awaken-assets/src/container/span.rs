//! Byte ranges in a container's blob.

use awaken_core::{Bytes, Error, codes as core_codes};

/// Every span starts at a multiple of this.
pub(super) const ALIGNMENT: u64 = 4;

pub(super) fn aligned(offset: u64) -> u64 {
    offset.next_multiple_of(ALIGNMENT)
}

/// Two whole numbers in the JSON, which may be a span or plain data. They have 64 bits on every platform, so that a
/// file is judged alike on all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Pair {
    pub(super) offset: u64,
    pub(super) length: u64,
}

impl Pair {
    pub(super) fn end(self) -> u64 {
        self.offset.saturating_add(self.length)
    }

    /// Its bytes, if `blob` has them.
    pub(super) fn slice(self, blob: &Bytes) -> Option<Bytes> {
        blob.slice(self.offset.try_into().ok()?..self.end().try_into().ok()?)
    }
}

/// A pair, and where in the JSON it stands.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub(super) pointer: String,
    pub(super) pair: Pair,
}

pub(super) fn cut_short(what: &str, needed: u64, found: u64) -> Error {
    let cause = format!("the file is cut short: {what} needs {needed} bytes, but there are {found}");
    Error::new(core_codes::CUT_SHORT, cause).with_remedy("restore it from a copy")
}
