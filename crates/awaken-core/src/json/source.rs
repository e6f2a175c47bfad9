//! Checked JSON text, and how to step over a value in it.
//!
//! Invariant: a `Source` is valid JSON with no white space outside strings. Only `Source::parse` makes one,
//! so stepping checks nothing.

use super::syntax;
use super::text::Text;
use crate::{Outcome, Result};

/// Aligned so that threads which clone its `Arc` do not evict these fields from each other's caches.
#[repr(align(64))]
pub(super) struct Source {
    pub(super) text: Text,
    pub(super) depth: usize,
    pub(super) has_duplicate_keys: bool,
    /// For each container in the order of the text, what follows it. Stepping over one therefore scans nothing.
    after_containers: Vec<PackedMark>,
}

/// A position in a source.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub(super) offset: usize,
    /// How many containers start before it.
    pub(super) containers: usize,
}

/// A [`Mark`] in half the memory. Text that would not fit is refused before it is checked.
pub(super) type PackedMark = [u32; 2];

impl Source {
    pub(super) fn parse(text: Text, depth_limit: usize) -> Result<Outcome<Source>> {
        let mut survey = syntax::check(&text, depth_limit)?;
        let diagnostics = std::mem::take(&mut survey.duplicate_keys);
        let text = if survey.has_white_space {
            let compact = without_white_space(&text);
            survey = syntax::check(&compact, depth_limit)?;
            Text::Own(compact)
        } else {
            text
        };
        let (depth, after_containers) = (survey.depth, survey.after_containers);
        let source = Source { text, depth, has_duplicate_keys: !diagnostics.is_empty(), after_containers };
        Ok(Outcome::new(source, diagnostics))
    }

    /// The end of the value that starts at `start`.
    #[inline]
    pub(super) fn after_value(&self, start: Mark) -> Mark {
        let text = self.text.as_bytes();
        match text[start.offset] {
            b'{' | b'[' => {
                let [offset, containers] = self.after_containers[start.containers];
                Mark { offset: offset as usize, containers: containers as usize }
            }
            b'"' => Mark { offset: end_of_string(text, start.offset), ..start },
            _ => Mark { offset: end_of_scalar(text, start.offset), ..start },
        }
    }
}

/// The position after the closing quote of the string that starts at `start`.
#[inline]
pub(super) fn end_of_string(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        at = next_special_in_string(text, at);
        if text.get(at) != Some(&b'\\') {
            return at + 1;
        }
        at += 2;
    }
}

const ONES: u64 = u64::MAX / 255;

/// Sets the top bit of the first byte of `word` that is below `limit`, and perhaps of later ones.
#[inline]
fn bytes_below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7)
}

#[inline]
fn bytes_equal(word: u64, byte: u8) -> u64 {
    bytes_below(word ^ (ONES * u64::from(byte)), 1)
}

/// The first byte from `at` on that `flag` marks, or the end, looking at eight bytes at a time.
#[inline]
fn find(text: &[u8], mut at: usize, flag: impl Fn(u64) -> u64) -> usize {
    while let Some(&chunk) = text.get(at..).and_then(<[u8]>::first_chunk) {
        let flags = flag(u64::from_le_bytes(chunk));
        if flags != 0 {
            return at + flags.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while text.get(at).is_some_and(|&byte| flag(u64::from(byte)) & 0x80 == 0) {
        at += 1;
    }
    at
}

/// The first quote, backslash or control character from `at` on.
#[inline]
pub(super) fn next_special_in_string(text: &[u8], at: usize) -> usize {
    find(text, at, |word| bytes_equal(word, b'"') | bytes_equal(word, b'\\') | bytes_below(word, 0x20))
}

#[inline]
pub(super) fn end_of_scalar(text: &[u8], start: usize) -> usize {
    find(text, start, |word| bytes_equal(word, b',') | bytes_equal(word, b'}') | bytes_equal(word, b']'))
}

#[inline]
pub(super) fn end_of_digits(text: &[u8], start: usize) -> usize {
    find(text, start, |word| {
        let values = word ^ (ONES * u64::from(b'0'));
        (values.wrapping_add(ONES * (0x80 - 10)) | values) & (ONES << 7)
    })
}

pub(super) fn is_white_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t')
}

/// The stretches of valid JSON `text` between its white space, each with its offset.
pub(super) fn solid_runs(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| !is_white_space(byte))?;
        at = start;
        while let Some(&byte) = bytes.get(at).filter(|&&byte| !is_white_space(byte)) {
            at = if byte == b'"' { end_of_string(bytes, at) } else { at + 1 };
        }
        Some((start, &text[start..at]))
    })
}

fn without_white_space(text: &str) -> String {
    solid_runs(text).map(|(_, run)| run).collect()
}
