//! Which pairs of integers in a container's JSON are spans.
//!
//! Under the fields that we know, all are. Elsewhere, outside scenes, those are that exactly tile what the known
//! spans leave of the blob, and those that equal a span. When that is ambiguous we do not guess: the blob is pinned.

use std::collections::{BTreeSet, HashSet};

use awaken_core::json::{Kind, Place};
use awaken_core::{Diagnostic, Error, JsonRef, Result};

use super::pairs::{as_pair, find_in_scenes, for_each_pair};
use super::span::{ALIGNMENT, Pair, Span, aligned, cut_short};
use super::tiling::{Tiling, tile};
use crate::{Table, codes, tables};

#[derive(Default)]
pub(super) struct Scan {
    /// Each lies inside the blob. With an ambiguity, only those under known fields.
    pub(super) spans: Vec<Span>,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) ambiguity: Option<Ambiguity>,
}

/// Why the blob must be pinned.
#[derive(Clone, Debug)]
pub(super) struct Ambiguity {
    pub(super) warning: Diagnostic,
    /// The pairs outside known fields that may be spans. They stay pairs.
    pub(super) possible_spans: BTreeSet<Pair>,
}

/// What the pairs outside known fields turn out to be.
enum Verdict {
    /// These are spans, and the rest are data.
    Spans(Vec<Span>),
    Ambiguous(Diagnostic),
    CutShort(Error),
}

/// `is_zero` tells whether the word at an offset of the blob is all zeros.
pub(super) fn scan(root: JsonRef<'_>, version: u32, blob_length: u64, is_zero: &dyn Fn(u64) -> bool) -> Scan {
    let mut scan = scan_known_fields(root, version, blob_length);
    // An empty blob with a valid span in it was not cut off.
    if !scan.errors.is_empty() || (blob_length == 0 && !scan.spans.is_empty()) {
        return scan;
    }
    let known: Vec<Pair> = scan.spans.iter().map(|span| span.pair).filter(|pair| pair.length > 0).collect();
    let candidates = other_pairs(root, &scan.spans, blob_length);
    let pairs: Vec<Pair> = candidates.iter().map(|span| span.pair).collect();
    let verdict = match tile(&known, &pairs, blob_length, is_zero) {
        Tiling::Unique(tiles) => accept_tiles(root, &known, &tiles, candidates),
        Tiling::Ambiguous { gap, has_several } => {
            let inside: Vec<&Span> = candidates.iter().filter(|span| gap.contains(&span.pair.offset)).collect();
            let choices = if has_several { "more than one choice" } else { "no choice" };
            let cause = format!("{choices} of pairs fills bytes {} to {} of the blob", gap.start, gap.end);
            Verdict::Ambiguous(pinned_warning(&cause, &inside))
        }
        Tiling::Overrun { overruns, tiles } => {
            let overruns: HashSet<Pair> = overruns.into_iter().collect();
            let beyond: Vec<&Span> = candidates.iter().filter(|span| overruns.contains(&span.pair)).collect();
            match tiles {
                Some(tiles) if beyond.iter().all(|span| is_small(span.pair)) => {
                    accept_tiles(root, &known, &tiles, candidates)
                }
                _ => judge_overrun(&beyond, blob_length),
            }
        }
    };
    match verdict {
        Verdict::Spans(spans) => scan.spans.extend(spans),
        // With no bytes there is nothing to keep in place.
        Verdict::Ambiguous(_) if blob_length == 0 => {}
        Verdict::Ambiguous(warning) => {
            scan.ambiguity = Some(Ambiguity { warning, possible_spans: possible_spans(&known, &pairs) });
        }
        Verdict::CutShort(error) => scan.errors.push(error.into()),
    }
    scan
}

fn scan_known_fields(root: JsonRef<'_>, version: u32, blob_length: u64) -> Scan {
    let mut scan = Scan::default();
    for holder in tables::span_places(version) {
        let Some(records) = root.pointer(&holder.pointer) else { continue };
        let place = Place::of(&holder.pointer);
        for (id, record) in records.members() {
            scan.add_fields(record, &holder.fields, &place.key(&id), blob_length);
        }
        for (index, record) in records.items().enumerate() {
            scan.add_fields(record, &holder.fields, &place.index(index), blob_length);
        }
    }
    scan
}

impl Scan {
    fn add_fields(&mut self, record: JsonRef<'_>, fields: &[&str], place: &Place<'_>, blob_length: u64) {
        for (key, value) in record.members().filter(|(key, _)| fields.contains(&&**key)) {
            match check_span(value, blob_length) {
                Ok(None) => {}
                Ok(Some(pair)) => self.spans.push(Span { pointer: place.key(&key).to_string(), pair }),
                Err(problem) => self.errors.push(problem.at(place.key(&key)).into()),
            }
        }
    }
}

/// Two numbers must be a valid span. Anything else makes the record one that we do not recognise.
fn check_span(value: JsonRef<'_>, blob_length: u64) -> Result<Option<Pair>> {
    let bad_span = |cause: String| Err(Error::new(codes::BAD_SPAN, cause).with_remedy("restore the file from a copy"));
    let Some(pair @ Pair { offset, length }) = as_pair(value) else {
        if value.items().take(3).map(JsonRef::kind).eq([Kind::Number; 2]) {
            return bad_span(format!("a span is two whole numbers of 0 or more, not {}", value.summary()));
        }
        return Ok(None);
    };
    if !offset.is_multiple_of(ALIGNMENT) {
        return bad_span(format!("the span starts at {offset}, which is not a multiple of {ALIGNMENT}"));
    }
    // An empty span may stand after final padding that was left out.
    if length == 0 && offset <= aligned(blob_length) {
        return Ok(Some(Pair { offset: offset.min(blob_length), length }));
    }
    if pair.end() > blob_length {
        return bad_span(format!(
            "the span {value} ends past the blob's {blob_length} bytes: the file is cut short or damaged"
        ));
    }
    Ok(Some(pair))
}

/// The pairs that start within the blob or at its end, other than the `known` spans.
fn other_pairs(root: JsonRef<'_>, known: &[Span], blob_length: u64) -> Vec<Span> {
    let known: HashSet<&str> = known.iter().map(|span| span.pointer.as_str()).collect();
    let mut others = Vec::new();
    for_each_pair(root, &mut |pair, place| {
        if pair.offset <= aligned(blob_length) {
            let pointer = place.to_string();
            if !known.contains(pointer.as_str()) {
                others.push(Span { pointer, pair });
            }
        }
    });
    others
}

/// Takes each candidate that equals a tile or a known span, unless it could as well be data.
fn accept_tiles(root: JsonRef<'_>, known: &[Pair], tiles: &[Pair], mut candidates: Vec<Span>) -> Verdict {
    let spans: HashSet<Pair> = tiles.iter().chain(known).copied().collect();
    candidates.retain(|span| spans.contains(&span.pair));

    // Each of these is taken for a span once, but a second one is not taken for a shared span.
    let like_data: BTreeSet<Pair> = spans.into_iter().filter(|&pair| looks_like_range_or_size(pair)).collect();
    for pair in like_data {
        let in_scene = find_in_scenes(root, pair);
        let equal: Vec<&Span> = candidates.iter().filter(|span| span.pair == pair).chain(&in_scene).collect();
        if equal.len() + usize::from(known.contains(&pair)) > 1 {
            let cause =
                format!("bytes {} to {} of the blob have more than one possible owner", pair.offset, pair.end());
            return Verdict::Ambiguous(pinned_warning(&cause, &equal));
        }
    }
    Verdict::Spans(candidates)
}

/// As `[0,80]` and `[1024,1024]` do.
fn looks_like_range_or_size(pair: Pair) -> bool {
    let is_side = |number: u64| number.is_power_of_two() && (64..=16_384).contains(&number);
    pair.offset == 0 || (is_side(pair.offset) && is_side(pair.length))
}

/// Sizes and ranges are often this small, and so often meet the end of a small blob.
fn is_small(pair: Pair) -> bool {
    const MAX_SMALL: u64 = 256;
    pair.offset.max(pair.length) <= MAX_SMALL
}

/// `beyond` start where the bytes run out: they are either data, or spans whose bytes are lost.
fn judge_overrun(beyond: &[&Span], blob_length: u64) -> Verdict {
    /// No resolution or range starts higher and ends exactly where the bytes run out.
    const MAX_OFFSET_OF_DATA: u64 = 8192;
    for span in beyond {
        let table = Place::segments(&span.pointer).next().and_then(|key| Table::from_key(&key));
        let is_in_binary_asset = table.is_some_and(|table| table.span_fields().next().is_some());
        if span.pair.offset > MAX_OFFSET_OF_DATA || (is_in_binary_asset && !is_small(span.pair)) {
            return Verdict::CutShort(cut_short("this span's blob", span.pair.end(), blob_length).at(&span.pointer));
        }
    }
    let cause = format!("the file may be cut short, as the blob ends at byte {blob_length}");
    Verdict::Ambiguous(pinned_warning(&cause, beyond))
}

/// A pair that overlaps a known span, and is not that span, is plain data.
fn possible_spans(known: &[Pair], pairs: &[Pair]) -> BTreeSet<Pair> {
    let known: BTreeSet<Pair> = known.iter().copied().collect();
    let overlaps = |pair: Pair| {
        let last_before_end = known.range(..Pair { offset: pair.end(), length: 0 }).next_back();
        last_before_end.is_some_and(|span| span.end() > pair.offset)
    };
    pairs.iter().copied().filter(|pair| known.contains(pair) || !overlaps(*pair)).collect()
}

fn pinned_warning(cause: &str, pairs: &[&Span]) -> Diagnostic {
    const MAX_LISTED: usize = 8;
    let describe = |span: &&Span| format!("{} = [{},{}]", span.pointer, span.pair.offset, span.pair.length);
    let listed = match pairs {
        [] => "no pair points there".to_owned(),
        _ => awaken_core::internal::list_some(pairs.iter().map(describe), MAX_LISTED),
    };
    let message = format!(
        "{cause} ({listed}), so the blob is pinned: a save keeps every old byte at its offset and appends what is new"
    );
    Diagnostic::warning(codes::PINNED_BLOB, message)
        .with_remedy("save the project once in the editor to lay it out afresh")
}
