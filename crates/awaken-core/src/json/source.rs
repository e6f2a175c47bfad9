//! Checked JSON text, and how to step over a value in it.
//!
//! Invariant: a `Source` is valid JSON with no whitespace outside strings. Only `Source::parse` makes one
//! from other text, so stepping checks nothing. The others join whole values and members of sources.

use std::borrow::Cow;
use std::ops::{Deref, Range};

use super::skip::{end_of_scalar, end_of_string};
use super::syntax::{self, PackedMark, Scan};
use super::text::Text;
use super::whitespace::without_whitespace;
use crate::{Outcome, Result};

const MAX_BYTES_BEFORE_INDENT: usize = 64;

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

impl Piece<'_> {
    /// How long its text is, and how many containers it has.
    fn extent(&self) -> Mark {
        match *self {
            Piece::Scalar(ref scalar) => Mark { offset: scalar.len(), containers: 0 },
            Piece::Of(source, start) => {
                let end = source.after_value(start);
                Mark { offset: end.offset - start.offset, containers: end.containers - start.containers }
            }
        }
    }
}

impl Source {
    pub(super) fn parse(text: impl Deref<Target = str> + Into<Text>, depth_limit: usize) -> Result<Outcome<Source>> {
        // Indented text is checked as it was written only to say where something is wrong with it.
        let is_indented = text.bytes().take(MAX_BYTES_BEFORE_INDENT).any(|byte| byte == b'\n');
        if is_indented
            && let Some(source) = Source::compacted(&text, depth_limit)
            && !source.has_duplicate_keys
        {
            return Ok(source.into());
        }
        let scan = syntax::check(&text, depth_limit)?;
        let compacted = if scan.has_whitespace { Source::compacted(&text, depth_limit) } else { None };
        let diagnostics = scan.duplicate_keys.clone();
        Ok(Outcome::new(compacted.unwrap_or_else(|| Source::new(text.into(), scan)), diagnostics))
    }

    /// `None` just when `text` is refused.
    fn compacted(text: &str, depth_limit: usize) -> Option<Source> {
        let compact = without_whitespace(text)?;
        let scan = syntax::check(&compact, depth_limit).ok()?;
        Some(Source::new(Text::Own(compact), scan))
    }

    fn new(text: Text, Scan { depth, after_containers, duplicate_keys, .. }: Scan) -> Source {
        Source { text, depth, has_duplicate_keys: !duplicate_keys.is_empty(), after_containers }
    }

    /// The value at `start` as a source of its own, with `edits` made inside it. Nothing is scanned.
    ///
    /// `None` if they are not in the order of the text, or past the length that a mark can hold.
    pub(super) fn edited(&self, start: Mark, edits: &[Edit<'_>]) -> Option<Source> {
        let end = self.after_value(start);
        let mut room = Piece::Of(self, start).extent();
        for Edit { range, before, value, after } in edits {
            room.offset += before.len() + value.extent().offset + after.len();
            room.offset = room.offset.saturating_sub(range.end.offset - range.start.offset);
            room.containers += value.extent().containers;
        }
        let mut text = String::with_capacity(room.offset);
        // Where the old text goes on after each edit, in itself and in the new one.
        let mut resumed = Vec::with_capacity(edits.len() + 1);
        let (mut old, mut new) = (start, Mark::default());
        let (mut depth, mut has_duplicate_keys) = (self.depth, self.has_duplicate_keys);
        let mut after_containers = Vec::with_capacity(room.containers);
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
    pub(super) fn after_value(&self, start: Mark) -> Mark {
        self.after_value_in(self.text.as_bytes(), start)
    }

    /// [`after_value`](Self::after_value), for a caller that has the source's `text` at hand.
    #[inline(always)]
    pub(super) fn after_value_in(&self, text: &[u8], start: Mark) -> Mark {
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
