//! Where each span goes in the blob that is about to be written.

use std::collections::HashSet;

use awaken_core::json::Place;
use awaken_core::{Bytes, Error, Json, Result};

use super::survey::{Pair, Survey, find_in_scenes, pairs_outside_scenes, survey};
use super::{ALIGNMENT, aligned};
use crate::codes;

/// How many spans are each tried a word later, when the plain layout would not read back.
const MOST_SHIFTS_TRIED: usize = 32;

pub(super) struct Layout {
    /// The document with a pair in place of each span.
    pub(super) root: Json,
    /// The blob's content by offset. The rest of it is zeros.
    pub(super) pieces: Vec<(usize, Bytes)>,
    pub(super) length: usize,
}

/// Puts the spans in the order in which they stand in the JSON, after the `pinned` blob if there is one.
pub(super) fn lay_out(root: &Json, version: u32, pinned: Option<&Bytes>) -> Result<Layout> {
    if let Some(blob) = pinned {
        return Ok(after_pinned(root, version, blob));
    }
    let mut meant = HashSet::new();
    root.view().descend(&Place::ROOT, &mut |value, place| {
        meant.extend(value.as_bytes().filter(|bytes| !bytes.is_empty()).map(|_| place.to_string()));
        value.holds_bytes()
    });
    let data: HashSet<Pair> = pairs_outside_scenes(root.view()).iter().map(|pair| pair.pair()).collect();
    let is_data = |pair: Pair| data.contains(&pair) || (pair.0 == 0 && find_in_scenes(root.view(), pair.1).is_some());
    let avoiding_data = |shifted: Option<usize>| {
        let mut index = 0;
        place_spans(root, Layout::empty(), |mut offset, bytes| {
            if bytes.is_empty() {
                return offset;
            }
            offset += if shifted == Some(index) { ALIGNMENT } else { 0 };
            index += 1;
            while is_data((offset, bytes.len())) {
                offset += ALIGNMENT;
            }
            offset
        })
    };
    let shifts = std::iter::once(None).chain((0..meant.len().min(MOST_SHIFTS_TRIED)).map(Some));
    let plain = std::iter::once_with(|| place_spans(root, Layout::empty(), |offset, _| offset));

    // A layout that reads back as pinned loses nothing, so it serves when none reads back exactly.
    let (mut safe, mut problem) = (None, None);
    for layout in shifts.map(avoiding_data).chain(plain) {
        let found = layout.survey(version);
        let read_back: Vec<&String> =
            found.spans.iter().filter(|span| span.length > 0).map(|span| &span.pointer).collect();
        if !found.errors.is_empty() || !read_back.iter().all(|pointer| meant.contains(*pointer)) {
            problem = problem.or(found.errors.into_iter().next());
        } else if found.doubt.is_some() {
            safe = safe.or(Some(layout));
        } else if read_back.len() == meant.len() {
            return Ok(layout);
        }
    }
    safe.ok_or_else(|| {
        let message = "a pair of integers would be taken for a span; store it in another form";
        problem.map_or_else(|| Error::new(codes::BAD_SPAN, message), Error::from)
    })
}

fn after_pinned(root: &Json, version: u32, blob: &Bytes) -> Layout {
    let mut start = Layout::empty();
    start.push(0, blob.clone());
    let mut layout = place_spans(root, start, |offset, bytes| bytes.offset_in(blob).map_or(offset, aligned));
    // An edit can make the doubt vanish without settling it. Bytes that nothing claims keep the blob pinned.
    let found = layout.survey(version);
    let is_ours = |pointer: &str| root.pointer(pointer).is_some_and(|value| value.as_bytes().is_some());
    if found.doubt.is_none() && !found.spans.iter().all(|span| is_ours(&span.pointer)) {
        layout.push(layout.length, b"PIN!"[..].into());
    }
    layout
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

    /// What a reader will make of it.
    fn survey(&self, version: u32) -> Survey {
        let is_zero = |offset: usize| {
            let before = &self.pieces[..self.pieces.partition_point(|(start, _)| *start <= offset)];
            before
                .last()
                .is_none_or(|(start, bytes)| bytes.iter().skip(offset - start).take(ALIGNMENT).all(|&byte| byte == 0))
        };
        survey(self.root.view(), version, self.length, &is_zero)
    }
}
