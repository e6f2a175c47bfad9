//! Where each span goes in the blob that is about to be written.

use std::collections::HashSet;

use awaken_core::json::Place;
use awaken_core::{Bytes, Error, Json, Result};

use super::pairs::{find_in_scenes, for_each_pair};
use super::scan::scan;
use super::span::{ALIGNMENT, Pair, Span, aligned};
use crate::{codes, tables};

/// How many other layouts are tried when the plain one would not read back.
const MAX_TRIES: usize = 32;

#[derive(Clone)]
pub(super) struct Layout {
    /// The document with a pair in place of each span.
    pub(super) root: Json,
    /// The blob's content by offset. The rest of it is zeros.
    pub(super) pieces: Vec<(u64, Bytes)>,
    pub(super) length: u64,
    /// Whether a reader will tell every span.
    pub(super) is_exact: bool,
}

/// What a reader would make of a layout.
enum ReadBack {
    /// Just what was meant.
    Exact,
    /// It cannot tell the spans under unknown keys, so it keeps every byte in place.
    Pinned,
    /// It would take data for a span, or refuse the file.
    Wrong(Error),
}

/// Puts the spans in the order in which they stand in the JSON, after the `pinned` blob if there is one.
pub(super) fn lay_out(root: &Json, version: u32, pinned: Option<&Bytes>) -> Result<Layout> {
    let spans = span_pointers(root)?;
    if let Some(blob) = pinned {
        return pin_if_needed(after_pinned(root, blob), version, &spans);
    }
    let mut data = HashSet::new();
    for_each_pair(root.view(), &mut |pair, _| {
        data.insert(pair);
    });
    let plain = avoiding(&data, root, None);
    if matches!(plain.read_back(version, &spans), ReadBack::Exact) {
        return Ok(Layout { is_exact: true, ..plain });
    }
    for shifted in 0..spans.len().min(MAX_TRIES) {
        let layout = avoiding(&data, root, Some(shifted));
        if matches!(layout.read_back(version, &spans), ReadBack::Exact) {
            return Ok(Layout { is_exact: true, ..layout });
        }
    }
    pin_if_needed(plain, version, &spans)
}

/// The pointer of each span that is not empty. A reader does not look for spans in a scene, so none may be there.
fn span_pointers(root: &Json) -> Result<HashSet<String>> {
    let mut pointers = HashSet::new();
    root.view().descend(&Place::ROOT, &mut |value, place| {
        if value.as_bytes().is_some_and(|bytes| !bytes.is_empty()) {
            pointers.insert(place.to_string());
        }
        value.holds_bytes()
    });
    let is_in_scene = |pointer: &&String| Place::segments(pointer).next().is_some_and(|key| tables::holds_scenes(&key));
    if let Some(pointer) = pointers.iter().filter(is_in_scene).min() {
        let error = Error::new(codes::BAD_SPAN, "a scene cannot hold binary data").with_remedy("make it an asset");
        return Err(error.at(pointer));
    }
    Ok(pointers)
}

/// Bytes that nothing claims pin the blob, which is safe where the reader would otherwise guess wrong.
fn pin_if_needed(mut layout: Layout, version: u32, spans: &HashSet<String>) -> Result<Layout> {
    let mut tries = 0;
    while let ReadBack::Wrong(problem) = layout.read_back(version, spans) {
        if tries == MAX_TRIES {
            return Err(problem);
        }
        tries += 1;
        layout.push(layout.length, b"PIN!"[..].into());
    }
    Ok(layout)
}

/// Leaves a word of zeros before each span that would equal a pair in `data`, and before the `shifted` one.
fn avoiding(data: &HashSet<Pair>, root: &Json, shifted: Option<usize>) -> Layout {
    let is_data = |pair: Pair| data.contains(&pair) || find_in_scenes(root.view(), pair).is_some();
    let mut index = 0;
    place_spans(root, Layout::empty(), |mut offset, bytes| {
        if bytes.is_empty() {
            return offset;
        }
        if shifted == Some(index) {
            offset += ALIGNMENT;
        }
        index += 1;
        while is_data(Pair { offset, length: bytes.len() as u64 }) {
            offset += ALIGNMENT;
        }
        offset
    })
}

fn after_pinned(root: &Json, blob: &Bytes) -> Layout {
    let mut start = Layout::empty();
    start.push(0, blob.clone());
    place_spans(root, start, |free_offset, bytes| match bytes.offset_in(blob).map(|old| old as u64) {
        // An empty span may stand at the end of a blob that had no final padding.
        Some(old) if bytes.is_empty() || old.is_multiple_of(ALIGNMENT) => aligned(old),
        _ => free_offset,
    })
}

/// `offset_for` is given the first free offset. Bytes that it puts earlier are there already.
fn place_spans(root: &Json, mut layout: Layout, mut offset_for: impl FnMut(u64, &Bytes) -> u64) -> Layout {
    let mut root = root.clone();
    root.for_each_bytes_mut(&mut |span| {
        let Some(bytes) = span.view().as_bytes().cloned() else { return };
        let offset = offset_for(layout.length, &bytes);
        *span = Json::array([offset, bytes.len() as u64]);
        if offset >= layout.length {
            layout.push(offset, bytes);
        }
    });
    Layout { root, ..layout }
}

impl Layout {
    fn empty() -> Layout {
        Layout { root: Json::NULL, pieces: Vec::new(), length: 0, is_exact: false }
    }

    fn push(&mut self, offset: u64, bytes: Bytes) {
        self.length = aligned(offset + bytes.len() as u64);
        self.pieces.push((offset, bytes));
    }

    fn is_zero_word(&self, offset: u64) -> bool {
        let before = &self.pieces[..self.pieces.partition_point(|(start, _)| *start <= offset)];
        let Some((start, bytes)) = before.last() else { return true };
        bytes.iter().skip((offset - start) as usize).take(ALIGNMENT as usize).all(|&byte| byte == 0)
    }

    /// `intended` has the pointer of each span that is not empty.
    fn read_back(&self, version: u32, intended: &HashSet<String>) -> ReadBack {
        let found = scan(self.root.view(), version, self.length, &|offset| self.is_zero_word(offset));
        if let Some(error) = found.errors.into_iter().next() {
            return ReadBack::Wrong(error.into());
        }
        let spans: Vec<&Span> = found.spans.iter().filter(|span| span.pair.length > 0).collect();
        if let Some(mistaken) = spans.iter().find(|span| !intended.contains(&span.pointer)) {
            let error = Error::new(codes::BAD_SPAN, "this pair would be taken for a span");
            return ReadBack::Wrong(error.with_remedy("store it in another form").at(&mistaken.pointer));
        }
        if found.ambiguity.is_some() {
            return ReadBack::Pinned;
        }
        if spans.len() != intended.len() {
            let error = Error::new(codes::BAD_SPAN, "a span would be taken for data");
            return ReadBack::Wrong(error.with_remedy("store it under a field of its own"));
        }
        ReadBack::Exact
    }
}
