//! Which pairs of integers in a container's JSON are spans.
//!
//! Under the fields that we know, all are. Elsewhere, outside scenes, those are that exactly tile what the known
//! spans leave of the blob, and those that equal a span. When that is not certain we do not guess: we report a doubt.

use std::collections::{BTreeSet, HashSet};

use awaken_core::internal::RawText;
use awaken_core::json::{Kind, Place};
use awaken_core::{Diagnostic, JsonRef, Result, Severity};

use super::tiling::{Tiling, tile};
use super::{ALIGNMENT, aligned, bad_span, cut_short};
use crate::{Table, codes, tables};

/// An offset and a length.
pub(super) type Pair = (usize, usize);

#[derive(Clone, Debug)]
pub(super) struct Span {
    pub(super) pointer: String,
    pub(super) offset: usize,
    pub(super) length: usize,
}

impl Span {
    pub(super) fn end(&self) -> usize {
        self.offset.saturating_add(self.length)
    }

    pub(super) fn pair(&self) -> Pair {
        (self.offset, self.length)
    }
}

#[derive(Default)]
pub(super) struct Survey {
    /// Each lies inside the blob. With a doubt, only those under known fields.
    pub(super) spans: Vec<Span>,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) doubt: Option<Diagnostic>,
    /// With a doubt, the pairs outside known fields that may be spans. They stay pairs.
    pub(super) possible: BTreeSet<Pair>,
}

pub(super) fn survey(root: JsonRef<'_>, version: u32, blob_length: usize, is_zero: &dyn Fn(usize) -> bool) -> Survey {
    let mut survey = Survey::default();
    let mut claimed = HashSet::new();
    for_each_known_field(root, version, &mut |value, place| match check_span(value, blob_length) {
        Ok(None) => {}
        Ok(Some((offset, length))) => {
            claimed.insert(place.to_string());
            survey.spans.push(Span { pointer: place.to_string(), offset, length });
        }
        Err(problem) => survey.errors.push(problem.at(place).into()),
    });
    // An empty blob with a sound span in it was not cut off.
    if !survey.errors.is_empty() || (blob_length == 0 && !survey.spans.is_empty()) {
        return survey;
    }
    let mut candidates = Vec::new();
    for_each_pair(root, &mut |(offset, length), place| {
        let pointer = (offset <= aligned(blob_length)).then(|| place.to_string());
        candidates.extend(pointer.filter(|it| !claimed.contains(it)).map(|pointer| Span { pointer, offset, length }));
    });
    let known: Vec<Pair> = survey.spans.iter().map(Span::pair).filter(|(_, length)| *length > 0).collect();
    let pairs: Vec<Pair> = candidates.iter().map(Span::pair).collect();
    match settle(tile(&known, &pairs, blob_length, is_zero), &candidates, blob_length) {
        Ok(tiles) => {
            let spans: HashSet<Pair> = tiles.iter().chain(&known).copied().collect();
            candidates.retain(|pair| spans.contains(&pair.pair()));
            survey.doubt = doubtful_sharing(root, &known, &candidates);
            survey.spans.extend(candidates.into_iter().filter(|_| survey.doubt.is_none()));
        }
        Err(doubt) if doubt.kind() == codes::PINNED_BLOB => {
            survey.doubt = (blob_length > 0).then(|| Diagnostic::from(doubt).with_severity(Severity::Warning));
        }
        Err(error) => survey.errors.push(error.into()),
    }
    if survey.doubt.is_some() {
        survey.possible = possible_spans(&known, &pairs);
    }
    survey
}

/// A pair that overlaps a known span, and is not that span, is plain data.
fn possible_spans(known: &[Pair], pairs: &[Pair]) -> BTreeSet<Pair> {
    let known: BTreeSet<Pair> = known.iter().copied().collect();
    let overlaps = |&(offset, length): &Pair| {
        let last_before_end = known.range(..(offset.saturating_add(length), 0)).next_back();
        last_before_end.is_some_and(|&(start, size)| start + size > offset)
    };
    pairs.iter().filter(|pair| known.contains(pair) || !overlaps(pair)).copied().collect()
}

/// The pairs that fill the blob, or a doubt, or the error that the file is cut short.
fn settle(tiling: Tiling, candidates: &[Span], blob_length: usize) -> Result<Vec<Pair>> {
    /// Sizes and ranges are often this small, and so often meet the end of a small blob.
    const PLAIN_DATA: usize = 256;
    /// No resolution or range starts this high and ends exactly where the bytes run out.
    const SURELY_AN_OFFSET: usize = 8192;
    match tiling {
        Tiling::One(tiles) => Ok(tiles),
        Tiling::Unclear { gap, several } => {
            let inside: Vec<&Span> = candidates.iter().filter(|pair| gap.contains(&pair.offset)).collect();
            let fit = if several { "more than one choice of pairs fills" } else { "no choice of pairs fills" };
            Err(doubt(&format!("{fit} bytes {} to {} of the blob", gap.start, gap.end), &inside).into())
        }
        Tiling::Overrun { pairs, tiles } => {
            let pairs: HashSet<Pair> = pairs.into_iter().collect();
            let beyond: Vec<&Span> = candidates.iter().filter(|span| pairs.contains(&span.pair())).collect();
            let is_plain = |span: &Span| span.offset.max(span.length) <= PLAIN_DATA;
            let is_in_binary_asset = |span: &Span| {
                let table = Place::segments(&span.pointer).next().and_then(|key| Table::from_key(&key));
                table.is_some_and(|table| table.span_fields().next().is_some())
            };
            let is_sure = |span: &Span| span.offset > SURELY_AN_OFFSET || (is_in_binary_asset(span) && !is_plain(span));
            if let Some(span) = beyond.iter().find(|span| is_sure(span)) {
                return Err(cut_short("this span's blob", span.end(), blob_length).at(&span.pointer));
            }
            let cause = format!("the file may be cut short, as the blob ends at byte {blob_length}");
            tiles.filter(|_| beyond.iter().all(|span| is_plain(span))).ok_or_else(|| doubt(&cause, &beyond).into())
        }
    }
}

fn for_each_known_field(root: JsonRef<'_>, version: u32, visit: &mut dyn FnMut(JsonRef<'_>, &Place<'_>)) {
    let mut visit_table = |pointer: &str, fields: &[&str]| {
        let Some(table) = root.pointer(pointer).filter(|_| !fields.is_empty()) else { return };
        let mut visit_record = |record: JsonRef<'_>, place: &Place<'_>| {
            let spans = record.members().filter(|(key, _)| fields.contains(&&**key));
            spans.for_each(|(key, value)| visit(value, &place.key(&key)));
        };
        let place = Place::of(pointer);
        table.members().for_each(|(id, record)| visit_record(record, &place.key(&id)));
        table.items().enumerate().for_each(|(index, record)| visit_record(record, &place.index(index)));
    };
    for table in Table::ALL {
        visit_table(&format!("/{table}"), &table.span_fields().collect::<Vec<_>>());
    }
    visit_table("/appSettings/images", &["data"]);
    if version <= 4 {
        visit_table("/modules", &["wasm"]);
    }
}

/// Two numbers must be a sound span. Anything else makes the record one that we do not recognise.
fn check_span(value: JsonRef<'_>, blob_length: usize) -> Result<Option<Pair>> {
    let is_two_numbers = value.items().take(3).map(JsonRef::kind).eq([Kind::Number; 2]);
    let Some((offset, length)) = as_pair(value) else {
        let cause = || format!("a span is two whole numbers of 0 or more, not {}", value.summary());
        return if is_two_numbers { Err(bad_span(&cause())) } else { Ok(None) };
    };
    if !offset.is_multiple_of(ALIGNMENT) {
        return Err(bad_span(&format!("the span starts at {offset}, which is not a multiple of {ALIGNMENT}")));
    }
    // An empty span may stand after final padding that was left out.
    if length == 0 && offset <= aligned(blob_length) {
        return Ok(Some((offset.min(blob_length), 0)));
    }
    if offset.checked_add(length).is_none_or(|end| end > blob_length) {
        let cause =
            format!("the span {value} ends past the blob's {blob_length} bytes: the file is cut short or damaged");
        return Err(bad_span(&cause));
    }
    Ok(Some((offset, length)))
}

fn as_pair(value: JsonRef<'_>) -> Option<Pair> {
    let mut items = value.items();
    let (offset, length) = (items.next()?, items.next()?);
    let size = |number: JsonRef<'_>| usize::try_from(number.as_i64()?).ok();
    items.next().is_none().then(|| size(offset).zip(size(length))).flatten()
}

/// Visits every pair outside scenes that could be a span with bytes in it.
pub(super) fn for_each_pair(root: JsonRef<'_>, visit: &mut dyn FnMut(Pair, &Place<'_>)) {
    for (key, value) in root.members().filter(|(key, _)| !tables::holds_scenes(key)) {
        let is_uv_bound = |place: &Place<'_>| key == "meshes" && matches!(place.last_key(), Some("uvMin" | "uvMax"));
        value.descend(&Place::ROOT.key(&key), &mut |value, place| {
            let Some((offset, length)) = as_pair(value) else { return may_hold_pair(value) };
            if length > 0 && offset.is_multiple_of(ALIGNMENT) && !is_uv_bound(place) {
                visit((offset, length), place);
            }
            false
        });
    }
}

/// Spares the walk of text in which no list of two numbers stands.
fn may_hold_pair(value: JsonRef<'_>) -> bool {
    let Some(text) = value.unopened_text().map(str::as_bytes) else { return true };
    fn after_number(text: &[u8]) -> &[u8] {
        let length =
            text.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-')).count();
        &text[length..]
    }
    memchr::memchr_iter(b'[', text).any(|start| {
        after_number(&text[start + 1..]).strip_prefix(b",").is_some_and(|rest| after_number(rest).starts_with(b"]"))
    })
}

/// Where `[0, length]` stands in a scene.
pub(super) fn find_in_scenes(root: JsonRef<'_>, length: usize) -> Option<Span> {
    let (text, mut found) = (format!("[0,{length}]"), None);
    for (key, scenes) in root.members().filter(|(key, _)| tables::holds_scenes(key)) {
        scenes.descend(&Place::ROOT.key(&key), &mut |value, place| {
            if as_pair(value) == Some((0, length)) {
                found.get_or_insert_with(|| Span { pointer: place.to_string(), offset: 0, length });
            }
            found.is_none() && value.may_contain(&text)
        });
    }
    found
}

/// `[0,80]` may as well be a range and `[1024,1024]` a size, so a second such pair is not taken for a shared span.
fn doubtful_sharing(root: JsonRef<'_>, known: &[Pair], found: &[Span]) -> Option<Diagnostic> {
    let is_side = |number: usize| number.is_power_of_two() && (64..=16_384).contains(&number);
    let may_be_data = |&(offset, length): &Pair| offset == 0 || (is_side(offset) && is_side(length));
    let pairs: BTreeSet<Pair> = known.iter().copied().chain(found.iter().map(Span::pair)).filter(may_be_data).collect();
    pairs.into_iter().find_map(|pair @ (offset, length)| {
        let in_scene = (offset == 0).then(|| find_in_scenes(root, length)).flatten();
        let equal: Vec<&Span> = found.iter().filter(|span| span.pair() == pair).chain(&in_scene).collect();
        let claims = equal.len() + usize::from(known.contains(&pair));
        let cause = || format!("bytes {offset} to {} of the blob have more than one possible owner", offset + length);
        (claims > 1).then(|| doubt(&cause(), &equal))
    })
}

fn doubt(cause: &str, pairs: &[&Span]) -> Diagnostic {
    const MOST_LISTED: usize = 8;
    let listed =
        pairs.iter().take(MOST_LISTED).map(|span| format!("{} = [{},{}]", span.pointer, span.offset, span.length));
    let listed =
        if pairs.is_empty() { "no pair points there".to_owned() } else { listed.collect::<Vec<_>>().join(", ") };
    let message = format!(
        "{cause} ({listed}), so the blob is pinned: a save keeps every old byte at its offset and appends what is \
         new; save the project once in the editor to lay it out afresh"
    );
    Diagnostic::warning(codes::PINNED_BLOB, message)
}
