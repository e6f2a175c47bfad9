//! Where each span goes in the blob that is about to be written.

use std::collections::HashSet;

use awaken_core::json::Place;
use awaken_core::{Bytes, Error, Json, Result};

use super::survey::{Pair, Span, find_in_scenes, for_each_pair, survey};
use super::{ALIGNMENT, aligned};
use crate::{codes, tables};

/// How many other layouts are tried when the plain one would not read back.
const MOST_TRIES: usize = 32;

pub(super) struct Layout {
    /// The document with a pair in place of each span.
    pub(super) root: Json,
    /// The blob's content by offset. The rest of it is zeros.
    pub(super) pieces: Vec<(usize, Bytes)>,
    pub(super) length: usize,
}

/// What a reader would make of a layout.
enum Reading {
    /// Just what was meant.
    Exact,
    /// It cannot tell the spans under unknown keys, so it keeps every byte in place.
    Pinned,
    /// It would take data for a span, or refuse the file.
    Wrong(Error),
}

/// Puts the spans in the order in which they stand in the JSON, after the `pinned` blob if there is one.
pub(super) fn lay_out(root: &Json, version: u32, pinned: Option<&Bytes>) -> Result<Layout> {
    let mut meant = HashSet::new();
    root.view().descend(&Place::ROOT, &mut |value, place| {
        meant.extend(value.as_bytes().filter(|bytes| !bytes.is_empty()).map(|_| place.to_string()));
        value.holds_bytes()
    });
    let in_scene = |pointer: &&String| Place::segments(pointer).next().is_some_and(|key| tables::holds_scenes(&key));
    if let Some(pointer) = meant.iter().filter(in_scene).min() {
        return Err(Error::new(codes::BAD_SPAN, "a scene cannot hold binary data; make it an asset").at(pointer));
    }
    let reading = |layout: &Layout| layout.reading(version, &meant);
    let mut fallback = match pinned {
        Some(blob) => after_pinned(root, blob),
        None => {
            let mut data = HashSet::new();
            for_each_pair(root.view(), &mut |pair, _| _ = data.insert(pair));
            let shifts = std::iter::once(None).chain((0..meant.len().min(MOST_TRIES)).map(Some));
            let mut layouts = shifts.map(|shifted| avoiding(&data, root, shifted));
            if let Some(exact) = layouts.find(|layout| matches!(reading(layout), Reading::Exact)) {
                return Ok(exact);
            }
            avoiding(&data, root, None)
        }
    };
    // Bytes that nothing claims pin the blob, which is safe where the reader would otherwise guess wrong.
    let mut tries = 0..MOST_TRIES;
    while let Reading::Wrong(problem) = reading(&fallback) {
        tries.next().ok_or(problem)?;
        fallback.push(fallback.length, b"PIN!"[..].into());
    }
    Ok(fallback)
}

/// Leaves a word of zeros before each span that would equal a pair in `data`, and before the `shifted` one.
fn avoiding(data: &HashSet<Pair>, root: &Json, shifted: Option<usize>) -> Layout {
    let is_data = |pair: Pair| data.contains(&pair) || (pair.0 == 0 && find_in_scenes(root.view(), pair.1).is_some());
    let mut indices = 0..;
    place_spans(root, Layout::empty(), |mut offset, bytes| {
        if bytes.is_empty() {
            return offset;
        }
        offset += if indices.next() == shifted { ALIGNMENT } else { 0 };
        while is_data((offset, bytes.len())) {
            offset += ALIGNMENT;
        }
        offset
    })
}

fn after_pinned(root: &Json, blob: &Bytes) -> Layout {
    let mut start = Layout::empty();
    start.push(0, blob.clone());
    // An empty span may stand at the end of a blob that had no final padding.
    let old_offset = |bytes: &Bytes| bytes.offset_in(blob).filter(|old| bytes.is_empty() || aligned(*old) == *old);
    place_spans(root, start, |offset, bytes| old_offset(bytes).map_or(offset, aligned))
}

/// `offset_for` is given the first free offset. Bytes that it puts earlier are there already.
fn place_spans(root: &Json, mut layout: Layout, mut offset_for: impl FnMut(usize, &Bytes) -> usize) -> Layout {
    let mut root = root.clone();
    root.for_each_bytes_mut(&mut |span| {
        let bytes = span.view().as_bytes().cloned().unwrap_or_default();
        let offset = offset_for(layout.length, &bytes);
        *span = Json::array([offset, bytes.len()]);
        if offset >= layout.length {
            layout.push(offset, bytes);
        }
    });
    Layout { root, ..layout }
}

impl Layout {
    fn empty() -> Layout {
        Layout { root: Json::NULL, pieces: Vec::new(), length: 0 }
    }

    fn push(&mut self, offset: usize, bytes: Bytes) {
        self.length = aligned(offset + bytes.len());
        self.pieces.push((offset, bytes));
    }

    /// `meant` has the pointer of each span that is not empty.
    fn reading(&self, version: u32, meant: &HashSet<String>) -> Reading {
        let is_zero = |offset: usize| {
            let before = &self.pieces[..self.pieces.partition_point(|(start, _)| *start <= offset)];
            before
                .last()
                .is_none_or(|(start, bytes)| bytes.iter().skip(offset - start).take(ALIGNMENT).all(|&byte| byte == 0))
        };
        let found = survey(self.root.view(), version, self.length, &is_zero);
        let spans: Vec<&Span> = found.spans.iter().filter(|span| span.length > 0).collect();
        let mistaken = spans.iter().find(|span| !meant.contains(&span.pointer)).map(|span| {
            Error::new(codes::BAD_SPAN, "this pair would be taken for a span; store it in another form")
                .at(&span.pointer)
        });
        match found.errors.first().cloned().map(Error::from).or(mistaken) {
            Some(problem) => Reading::Wrong(problem),
            None if found.doubt.is_some() => Reading::Pinned,
            None if spans.len() == meant.len() => Reading::Exact,
            None => Reading::Wrong(Error::new(
                codes::BAD_SPAN,
                "a span would be taken for data; store it under a field of its own",
            )),
        }
    }
}
