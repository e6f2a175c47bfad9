//! Byte ranges in a container's blob.

use awaken_core::{Error, codes as core_codes};

/// Every span starts at a multiple of this.
pub(super) const ALIGNMENT: usize = 4;

pub(super) fn aligned(offset: usize) -> usize {
    offset.next_multiple_of(ALIGNMENT)
}

/// Two whole numbers in the JSON, which may be a span or plain data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Pair {
    pub(super) offset: usize,
    pub(super) length: usize,
}

impl Pair {
    pub(super) fn end(self) -> usize {
        self.offset.saturating_add(self.length)
    }
}

/// A pair, and where in the JSON it stands.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub(super) pointer: String,
    pub(super) pair: Pair,
}

pub(super) fn cut_short(what: &str, needed: usize, found: usize) -> Error {
    let cause = format!("the file is cut short: {what} needs {needed} bytes, but there are {found}");
    Error::new(core_codes::CUT_SHORT, cause).with_remedy("restore it from a copy")
}
