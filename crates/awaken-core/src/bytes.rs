//! Shared, immutable bytes.
//!
//! Not the `bytes` crate: a save puts an unchanged span, even an empty one, back where it was, and that crate does not
//! say where a slice came from.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// Binary data that is cheap to clone and to slice: every copy shares one buffer.
#[derive(Clone, Default)]
pub struct Bytes {
    buffer: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl Bytes {
    /// A part of these bytes, or `None` when `range` reaches outside them.
    pub fn slice(&self, range: Range<usize>) -> Option<Bytes> {
        if range.start > range.end || range.end > self.len() {
            return None;
        }
        let start = self.range.start;
        Some(Bytes { buffer: Arc::clone(&self.buffer), range: start + range.start..start + range.end })
    }

    /// Where these bytes start in `whole`, if they were sliced from it.
    pub fn offset_in(&self, whole: &Bytes) -> Option<usize> {
        if !Arc::ptr_eq(&self.buffer, &whole.buffer) || self.range.end > whole.range.end {
            return None;
        }
        self.range.start.checked_sub(whole.range.start)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(buffer: Vec<u8>) -> Bytes {
        Bytes { range: 0..buffer.len(), buffer: Arc::new(buffer) }
    }
}

/// Copies only when the buffer is shared or larger.
impl From<Bytes> for Vec<u8> {
    fn from(bytes: Bytes) -> Vec<u8> {
        if bytes.len() == bytes.buffer.len() { Arc::unwrap_or_clone(bytes.buffer) } else { bytes.to_vec() }
    }
}

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Bytes {
        bytes.to_vec().into()
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Bytes) -> bool {
        std::ptr::eq::<[u8]>(&**self, &**other) || **self == **other
    }
}

impl Eq for Bytes {}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.len())
    }
}
