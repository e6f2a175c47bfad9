//! Diff and merge of source code, by lines.

use std::ops::Range;

use gix_imara_diff::{Algorithm, Diff, InternedInput};

use crate::three_way::{Side, Three};

const CONTEXT_LINES: usize = 3;

/// A run of old lines, and the new lines that took its place.
struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
}

fn lines_of(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Myers' algorithm with git's shortcuts, which keep it fast when most lines changed.
fn hunks(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let widen = |lines: Range<u32>| lines.start as usize..lines.end as usize;
    diff.hunks().map(|hunk| Hunk { old: widen(hunk.before), new: widen(hunk.after) }).collect()
}

/// Both texts cut into runs of lines, which are in turn the same and different.
pub(crate) fn line_runs(old: &str, new: &str) -> Vec<[String; 2]> {
    let [old, new] = [old, new].map(lines_of);
    let mut runs = Vec::new();
    let mut done = 0;
    for hunk in hunks(&old, &new) {
        let same = old[done..hunk.old.start].concat();
        done = hunk.old.end;
        runs.extend([[same.clone(), same], [old[hunk.old].concat(), new[hunk.new].concat()]]);
    }
    runs.push([old[done..].concat(), old[done..].concat()]);
    runs
}

/// The hunks of a unified diff between two texts, with three lines of context; empty if the texts are equal.
pub fn unified_diff(old: &str, new: &str) -> String {
    let old = lines_of(old);
    let new = lines_of(new);
    let mut text = String::new();
    for group in hunks(&old, &new).chunk_by(|hunk, next| next.old.start - hunk.old.end <= 2 * CONTEXT_LINES) {
        let first = &group[0];
        let last = &group[group.len() - 1];
        let before = first.old.start.min(CONTEXT_LINES);
        let after = (old.len() - last.old.end).min(CONTEXT_LINES);
        let old_range = header_range(first.old.start - before..last.old.end + after);
        let new_range = header_range(first.new.start - before..last.new.end + after);
        text += &format!("@@ -{old_range} +{new_range} @@\n");
        let mut done = first.old.start - before;
        for hunk in group {
            push_lines(&mut text, ' ', &old[done..hunk.old.start]);
            push_lines(&mut text, '-', &old[hunk.old.clone()]);
            push_lines(&mut text, '+', &new[hunk.new.clone()]);
            done = hunk.old.end;
        }
        push_lines(&mut text, ' ', &old[done..done + after]);
    }
    text
}

fn header_range(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => format!("{}", lines.start + 1),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn push_lines(text: &mut String, sign: char, lines: &[&str]) {
    for &line in lines {
        if (sign, line) != (' ', "\n") {
            text.push(sign);
        }
        text.push_str(line);
        if !line.ends_with('\n') {
            text.push_str("\n\\ No newline at end of file\n");
        }
    }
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
    let base = lines_of(texts.base);
    let mut edits: Vec<_> = Side::BOTH.into_iter().flat_map(|side| edits_of(side, &base, texts.side(side))).collect();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));

    let mut merged = String::new();
    let mut done = 0;
    let mut rest = edits.as_slice();
    while let Some((cluster, range)) = first_cluster(rest) {
        let [ours, theirs] = Side::BOTH.map(|side| apply(&base, range.clone(), cluster, side));
        let versions = Three { base: &*base[range.clone()].concat(), ours: &*ours, theirs: &*theirs };
        let side = match versions.trivial_merge() {
            Some(side) => side,
            None => decide(range.start + 1, versions),
        };
        merged.extend(base[done..range.start].iter().copied());
        merged.push_str(versions.side(side));
        done = range.end;
        rest = &rest[cluster.len()..];
    }
    merged + &base[done..].concat()
}

/// The first edit with those that overlap it, directly or not, and the lines that they span.
fn first_cluster<'a, 'b>(edits: &'a [Edit<'b>]) -> Option<(&'a [Edit<'b>], Range<usize>)> {
    let first = edits.first()?;
    let mut count = 1;
    let mut furthest = first;
    while let Some(edit) = edits.get(count).filter(|edit| furthest.overlaps(edit)) {
        if edit.range.end >= furthest.range.end {
            furthest = edit;
        }
        count += 1;
    }
    Some((&edits[..count], first.range.start..furthest.range.end))
}

fn apply(base: &[&str], range: Range<usize>, edits: &[Edit<'_>], side: Side) -> String {
    let mut text = String::new();
    let mut done = range.start;
    for edit in edits.iter().filter(|edit| edit.side == side) {
        text.extend(base[done..edit.range.start].iter().chain(&edit.lines).copied());
        done = edit.range.end;
    }
    text + &base[done..range.end].concat()
}

fn edits_of<'a>(side: Side, base: &[&str], text: &'a str) -> Vec<Edit<'a>> {
    let lines = lines_of(text);
    let edit = |hunk: Hunk| Edit { side, range: hunk.old, lines: lines[hunk.new].to_vec() };
    hunks(base, &lines).into_iter().map(edit).collect()
}
