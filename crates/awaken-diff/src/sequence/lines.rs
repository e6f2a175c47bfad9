//! Diff and merge of source code, by lines.

use std::ops::Range;

use diffy::{DiffOptions, Line};

use crate::conflict::{Side, Three};

/// The hunks of a unified diff.
pub(crate) fn line_diff(old: &str, new: &str) -> String {
    let patch = diffy::create_patch(old, new).to_string();
    patch.split_inclusive('\n').skip_while(|line| !line.starts_with("@@")).collect()
}

/// Lines of the base that one side replaced.
struct Edit<'a> {
    side: Side,
    range: Range<usize>,
    lines: Vec<&'a str>,
}

impl Edit<'_> {
    /// Whether it matters which of this and a neighbouring edit comes first.
    fn adds_lines(&self) -> bool {
        self.lines.len() > self.range.len() || self.lines.last().is_some_and(|line| !line.ends_with('\n'))
    }

    fn overlaps(&self, later: &Edit<'_>) -> bool {
        let touches = self.range.end == later.range.start;
        let inserts = self.range.is_empty() || later.range.is_empty();
        later.range.start < self.range.end || (touches && inserts && self.adds_lines() && later.adds_lines())
    }
}

/// Both sides' edits. Where they overlap, `decide` is given the first line's number and the three texts.
pub(crate) fn merge_lines(texts: Three<&str>, mut decide: impl FnMut(usize, Three<&str>) -> Side) -> String {
    let base: Vec<&str> = texts.base.split_inclusive('\n').collect();
    let mut edits: Vec<_> = Side::BOTH.into_iter().flat_map(|side| edits_of(side, texts)).collect();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));

    let (mut merged, mut done, mut rest) = (String::new(), 0, edits.as_slice());
    while let Some((cluster, range)) = first_cluster(rest) {
        let [ours, theirs] = Side::BOTH.map(|side| apply(&base, range.clone(), cluster, side));
        let versions = Three { base: &*base[range.clone()].concat(), ours: &*ours, theirs: &*theirs };
        let side = versions.obvious().unwrap_or_else(|| decide(range.start + 1, versions));
        merged.extend(base[done..range.start].iter().copied().chain([*versions.side(side)]));
        (done, rest) = (range.end, &rest[cluster.len()..]);
    }
    merged + &base[done..].concat()
}

/// The first edit with those that overlap it, directly or not, and the lines that they span.
fn first_cluster<'a, 'b>(edits: &'a [Edit<'b>]) -> Option<(&'a [Edit<'b>], Range<usize>)> {
    let (first, mut count) = (edits.first()?, 1);
    let mut furthest = first;
    while let Some(edit) = edits.get(count).filter(|edit| furthest.overlaps(edit)) {
        furthest = if edit.range.end >= furthest.range.end { edit } else { furthest };
        count += 1;
    }
    Some((&edits[..count], first.range.start..furthest.range.end))
}

fn apply(base: &[&str], range: Range<usize>, edits: &[Edit<'_>], side: Side) -> String {
    let (mut text, mut done) = (String::new(), range.start);
    for edit in edits.iter().filter(|edit| edit.side == side) {
        text.extend(base[done..edit.range.start].iter().chain(&edit.lines).copied());
        done = edit.range.end;
    }
    text + &base[done..range.end].concat()
}

fn edits_of(side: Side, texts: Three<&str>) -> Vec<Edit<'_>> {
    // With the whole text as context there is one hunk, which starts at the first line.
    let patch = DiffOptions::new().set_context_len(texts.base.len()).create_patch(texts.base, texts.side(side));
    let mut own_lines = texts.side(side).split_inclusive('\n');
    let (mut edits, mut at) = (Vec::new(), 0);
    let is_context = |line: &Line<'_, str>| matches!(line, Line::Context(_));
    for run in patch.hunks().iter().flat_map(|hunk| hunk.lines().chunk_by(|a, b| is_context(a) == is_context(b))) {
        let range = at..at + run.iter().filter(|line| !matches!(line, Line::Insert(_))).count();
        let lines =
            own_lines.by_ref().take(run.iter().filter(|line| !matches!(line, Line::Delete(_))).count()).collect();
        at = range.end;
        edits.extend((!run.iter().any(is_context)).then_some(Edit { side, range, lines }));
    }
    edits
}
