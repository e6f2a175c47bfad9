//! Checked JSON text, and how to step over a value in it.
//!
//! Invariant: a `Source` is valid JSON with no whitespace outside strings. Only `Source::parse` makes one
//! from other text, so stepping checks nothing. The others join whole values and members of sources.

use std::borrow::Cow;
use std::ops::Range;

use super::skip::{end_of_scalar, end_of_string, non_whitespace_spans};
use super::syntax::{self, PackedMark};
use super::text::Text;
use crate::{Outcome, Result};

/// Aligned so that threads which clone its `Arc` do not evict these fields from each other's caches.
#[repr(align(64))]
pub(super) struct Source {
    pub(super) text: Text,
    /// No value in it nests deeper.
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

/// A change to a source: what is in `range` gives way to `value`, between two texts that have no container.
pub(super) struct Edit<'a> {
    pub(super) range: Range<Mark>,
    pub(super) before: &'a str,
    pub(super) value: Piece<'a>,
    pub(super) after: &'a str,
}

/// One whole value.
pub(super) enum Piece<'a> {
    Scalar(Cow<'a, str>),
    /// The one that starts at this mark.
    Of(&'a Source, Mark),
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

    /// The value at `start` as a source of its own, with `edits` made inside it. Nothing is scanned.
    ///
    /// `None` if they are not in the order of the text, or past the length that a mark can hold.
    pub(super) fn edited(&self, start: Mark, edits: &[Edit<'_>]) -> Option<Source> {
        /// Room for the new values to be longer than the old.
        const SLACK: usize = 96;
        let end = self.after_value(start);
        let mut text = String::with_capacity(end.offset - start.offset + SLACK);
        // Where the old text goes on after each edit, in itself and in the new one.
        let mut resumed = Vec::with_capacity(edits.len() + 1);
        let (mut old, mut new) = (start, Mark::default());
        let (mut depth, mut has_duplicate_keys) = (self.depth, self.has_duplicate_keys);
        let mut after_containers = Vec::with_capacity(end.containers - start.containers + edits.len());
        for Edit { range, before, value, after } in edits {
            resumed.push((old, new));
            text.push_str(self.text.get(old.offset..range.start.offset)?);
            after_containers.extend(self.after_containers.get(old.containers..range.start.containers)?);
            text.push_str(before);
            match *value {
                Piece::Scalar(ref scalar) => text.push_str(scalar),
                Piece::Of(source, from) => {
                    let to = source.after_value(from);
                    let here = Mark { offset: text.len(), containers: after_containers.len() };
                    let inside = &source.after_containers[from.containers..to.containers];
                    after_containers.extend(inside.iter().map(|&mark| moved(mark, from, here)));
                    text.push_str(&source.text[from.offset..to.offset]);
                    depth = depth.max(self.depth + source.depth);
                    has_duplicate_keys |= source.has_duplicate_keys;
                }
            }
            text.push_str(after);
            (old, new) = (range.end, Mark { offset: text.len(), containers: after_containers.len() });
        }
        resumed.push((old, new));
        text.push_str(self.text.get(old.offset..end.offset)?);
        after_containers.extend(self.after_containers.get(old.containers..end.containers)?);
        u32::try_from(text.len()).ok()?;

        // Each old container ends after the last edit that lies before its closing bracket.
        let stops = edits.iter().map(|edit| edit.range.start).chain([end]);
        for (&(old, new), stop) in resumed.iter().zip(stops) {
            for mark in &mut after_containers[new.containers..][..stop.containers - old.containers] {
                let (from, to) = resumed[resumed.partition_point(|(old, _)| old.offset < mark[0] as usize) - 1];
                *mark = moved(*mark, from, to);
            }
        }
        Some(Source { text: Text::Own(text), depth, has_duplicate_keys, after_containers })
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

/// A mark of text that was at `from`, and is now at `to`.
fn moved([offset, containers]: PackedMark, from: Mark, to: Mark) -> PackedMark {
    [(offset as usize - from.offset + to.offset) as u32, (containers as usize - from.containers + to.containers) as u32]
}

fn without_whitespace(text: &str) -> String {
    non_whitespace_spans(text).map(|(_, span)| span).collect()
}
