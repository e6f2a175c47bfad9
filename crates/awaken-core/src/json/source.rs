//! Checked JSON text, and how to step over a value in it.
//!
//! Invariant: a `Source` is valid JSON with no white space outside strings. Only `Source::parse` makes one,
//! so stepping checks nothing.

use std::borrow::Cow;

use super::syntax;
use crate::{Outcome, Result, parallel};

/// Copying this much text takes longer than waking a thread to do it.
const WORTH_A_THREAD: usize = 1 << 20;
/// A container at least this long has its end noted, so that no step scans further than this.
pub(super) const LONG_CONTAINER: usize = 1024;

pub(super) struct Source {
    pub(super) text: String,
    pub(super) depth: usize,
    pub(super) has_duplicate_keys: bool,
    /// Start and end of each long container, by start.
    long_containers: Vec<(usize, usize)>,
}

impl Source {
    pub(super) fn parse(text: Cow<'_, str>, depth_limit: usize) -> Result<Outcome<Source>> {
        let (survey, text) = match text {
            Cow::Borrowed(text) if text.len() > WORTH_A_THREAD => {
                parallel::join(|| syntax::check(text, depth_limit), || text.to_owned())
            }
            text => (syntax::check(&text, depth_limit), text.into_owned()),
        };
        let mut survey = survey?;
        let diagnostics = std::mem::take(&mut survey.duplicate_keys);
        let text = if survey.has_white_space {
            let compact = without_white_space(&text);
            survey = syntax::check(&compact, depth_limit)?;
            compact
        } else {
            text
        };
        let mut long_containers = survey.long_containers;
        long_containers.sort_unstable();
        let source = Source { text, depth: survey.depth, has_duplicate_keys: !diagnostics.is_empty(), long_containers };
        Ok(Outcome::new(source, diagnostics))
    }

    /// The end of the value that starts at `start`.
    #[inline]
    pub(super) fn end_of_value(&self, start: usize) -> usize {
        let text = self.text.as_bytes();
        match text[start] {
            b'"' => end_of_string(text, start),
            b'{' | b'[' => self.end_of_container(start),
            _ => end_of_scalar(text, start),
        }
    }

    fn end_of_container(&self, start: usize) -> usize {
        let text = self.text.as_bytes();
        let near = &text[..text.len().min(start + LONG_CONTAINER)];
        let (mut at, mut depth) = (start, 0_usize);
        while let Some(&byte) = near.get(at) {
            if byte == b'"' {
                at = end_of_string(near, at);
                continue;
            }
            at += 1;
            // Setting this bit turns a square bracket into the brace on the same side.
            match byte | 0x20 {
                b'{' => depth += 1,
                b'}' if depth == 1 => return at,
                b'}' => depth -= 1,
                _ => {}
            }
        }
        self.long_containers[self.long_containers.partition_point(|long| long.0 < start)].1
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

/// The first quote, backslash or control character from `at` on, looking at eight bytes at a time.
#[inline]
pub(super) fn next_special_in_string(text: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let bytes_below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let bytes_equal = |word: u64, byte: u8| bytes_below(word ^ (ONES * u64::from(byte)), 1);
    while let Some(&chunk) = text.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(chunk);
        let special = bytes_equal(word, b'"') | bytes_equal(word, b'\\') | bytes_below(word, 0x20);
        if special != 0 {
            return at + special.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while text.get(at).is_some_and(|&byte| byte >= 0x20 && byte != b'"' && byte != b'\\') {
        at += 1;
    }
    at
}

#[inline]
pub(super) fn end_of_scalar(text: &[u8], start: usize) -> usize {
    text[start..].iter().position(|byte| matches!(byte, b',' | b'}' | b']')).map_or(text.len(), |length| start + length)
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
