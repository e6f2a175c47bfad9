//! Checked JSON text, and how to step over a value in it.
//!
//! Invariant: a `Source` is valid JSON with no whitespace outside strings. Only `Source::parse` makes one
//! from other text, so stepping checks nothing.

use std::ops::Range;

use super::skip::{end_of_scalar, end_of_string, non_whitespace_spans};
use super::syntax::{self, PackedMark};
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

impl Source {
    pub(super) fn parse(text: Text, depth_limit: usize) -> Result<Outcome<Source>> {
        let mut scan = syntax::check(&text, depth_limit)?;
        let diagnostics = std::mem::take(&mut scan.duplicate_keys);
        let text = if scan.has_whitespace {
            let compact = without_whitespace(&text);
            scan = syntax::check(&compact, depth_limit)?;
            Text::Own(compact)
        } else {
            text
        };
        let source = Source {
            text,
            depth: scan.depth,
            has_duplicate_keys: !diagnostics.is_empty(),
            after_containers: scan.after_containers,
        };
        Ok(Outcome::new(source, diagnostics))
    }

    /// The value from `start` to `end` as a source of its own, with `scalar` in place of the scalar at `old`.
    ///
    /// No container comes or goes, so nothing is scanned. `None` past the length that a mark can hold.
    pub(super) fn with_scalar(&self, start: Mark, end: usize, old: Range<usize>, scalar: &str) -> Option<Source> {
        let text = [self.text.get(start.offset..old.start)?, scalar, self.text.get(old.end..end)?].concat();
        u32::try_from(text.len()).ok()?;
        let moved = |&[offset, containers]: &PackedMark| {
            let offset = offset as usize;
            let offset = if offset > old.end { offset - old.len() + scalar.len() } else { offset };
            [(offset - start.offset) as u32, containers - start.containers as u32]
        };
        let inside = self.after_containers.get(start.containers..self.after_value(start).containers)?;
        let after_containers = inside.iter().map(moved).collect();
        Some(Source { text: Text::Own(text), after_containers, ..*self })
    }

    /// A list of the whole of each of `items`, made without scanning. `None` past the length that a mark can hold.
    pub(super) fn list_of(items: &[&Source]) -> Option<Source> {
        let length = items.iter().map(|item| item.text.len() + 1).sum::<usize>().max(1) + 1;
        let containers = items.iter().map(|item| item.after_containers.len()).sum::<usize>() + 1;
        let mut text = String::with_capacity(length);
        let mut after_containers = Vec::with_capacity(containers);
        after_containers.push([u32::try_from(length).ok()?, containers as u32]);
        text.push('[');
        for item in items {
            if text.len() > 1 {
                text.push(',');
            }
            let (offset, before) = (text.len() as u32, after_containers.len() as u32);
            after_containers.extend(item.after_containers.iter().map(|mark| [mark[0] + offset, mark[1] + before]));
            text.push_str(&item.text);
        }
        text.push(']');
        Some(Source {
            text: Text::Own(text),
            depth: items.iter().map(|item| item.depth).max().unwrap_or(0) + 1,
            has_duplicate_keys: items.iter().any(|item| item.has_duplicate_keys),
            after_containers,
        })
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

fn without_whitespace(text: &str) -> String {
    non_whitespace_spans(text).map(|(_, span)| span).collect()
}
