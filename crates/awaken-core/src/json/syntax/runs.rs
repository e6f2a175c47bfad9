//! Checking a long text on every thread.
//!
//! Each chunk of the text is searched for what looks like the start of a list's item, and items are checked from there.
//! The one pass over the whole text then steps over each such run that it reaches.
//!
//! Invariant: a run is used only where the pass stands at an item's start and would have found the same, so a wrong guess
//! costs time and changes nothing.

use std::cmp::Reverse;
use std::ops::Range;

use super::checker::{Run, check_run};
use crate::internal::parallel;

/// Small enough that two threads end together, and large enough that most of it lies inside runs.
pub(super) const CHUNK_BYTES: usize = 1 << 20;
const BETWEEN_OBJECTS: &[u8] = b"},{\"";

/// The runs of a text, the last first.
pub(super) fn find(text: &str, chunk_bytes: usize, depth_limit: usize) -> Vec<Run> {
    if !cfg!(feature = "threads") || text.len() < 2 * chunk_bytes {
        return Vec::new();
    }
    let (original, distance) = repeat_in(text.as_bytes(), chunk_bytes).unwrap_or_default();
    // A run that crosses an end of the original is not copied, so the chunks at the ends of the copy are checked.
    let is_copy = |start: usize| {
        original.start + distance + chunk_bytes <= start && start + 2 * chunk_bytes <= original.end + distance
    };
    let starts: Vec<usize> = (0..text.len()).step_by(chunk_bytes).filter(|&start| !is_copy(start)).collect();
    let found = parallel::map(&starts, |&start| {
        // One item may be most of the text, and is then left to the runs inside it.
        let reach = &text[..text.floor_char_boundary(start + 2 * chunk_bytes)];
        runs_in(reach, start..text.len().min(start + chunk_bytes), depth_limit)
    });
    let mut runs = Vec::new();
    for run in found.into_iter().flatten() {
        // The byte after a run shows where its last item ends.
        if original.contains(&run.text.start) && original.contains(&run.text.end) {
            let text = run.text.start + distance..run.text.end + distance;
            runs.push(Run { text, shift: distance as u32, ..run.clone() });
        }
        runs.push(run);
    }
    runs.sort_by_key(|run| Reverse(run.text.start));
    runs
}

/// A stretch from near the start that comes again about half the text later, and how much later. An old project has its
/// open scene twice.
fn repeat_in(text: &[u8], chunk_bytes: usize) -> Option<(Range<usize>, usize)> {
    const MAX_PROBE_BYTES: usize = 256;
    let start = chunk_bytes;
    let probe = text.get(start..start + MAX_PROBE_BYTES.min(chunk_bytes / 2))?;
    let middle = text.len() / 2;
    let copy = middle + memchr::memmem::find(text.get(middle..middle + 2 * chunk_bytes)?, probe)?;
    let distance = copy.checked_sub(start)?;
    let chunks = text[start..copy].chunks_exact(chunk_bytes).zip(text[copy..].chunks_exact(chunk_bytes));
    let length = chunks.take_while(|(original, copy)| original == copy).count() * chunk_bytes;
    Some((start..start + length, distance))
}

fn runs_in(text: &str, mut chunk: Range<usize>, depth_limit: usize) -> Vec<Run> {
    let finder = memchr::memmem::Finder::new(BETWEEN_OBJECTS);
    let mut runs = Vec::new();
    while let Some(rest) = text.as_bytes().get(chunk.clone())
        && let Some(found) = finder.find(rest)
    {
        let item_start = chunk.start + found + "},".len();
        let Some(run) = check_run(text, item_start..chunk.end, depth_limit) else { break };
        chunk.start = run.text.end - 1;
        runs.push(run);
    }
    runs
}

#[cfg(all(test, feature = "threads"))]
mod tests {
    use proptest::prelude::*;

    use super::super::checker::check_document;
    use super::*;

    const DEPTH_LIMIT: usize = 6;

    fn result(text: &str, runs: Vec<Run>) -> String {
        let scan = check_document(text, runs, DEPTH_LIMIT).map_err(|fault| fault.into_error(text, DEPTH_LIMIT));
        format!("{:?}", scan.map(|it| (it.depth, it.has_whitespace, it.after_containers, it.duplicate_keys)))
    }

    fn json() -> impl Strategy<Value = String> {
        let leaves = vec!["1234", "true", r#""é},{""#, r#""},{\"a\":1}""#, " {}", r#"{"a":1,"a":2}"#];
        prop::sample::select(leaves).prop_map(String::from).prop_recursive(4, 60, 8, |inner| {
            let item = (inner, 0..6).prop_map(|(it, form)| if form == 0 { it } else { format!(r#"{{"k":{it}}}"#) });
            prop::collection::vec(item, 0..8).prop_map(|items| format!("[{}]", items.join(",")))
        })
    }

    const ITEM: &str = r#"{"id":1,"parts":[{"a":1},{"a":2}]}"#;

    #[test]
    fn each_chunk_leaves_at_most_two_items_of_a_long_list_unchecked() {
        let item_count = 1000;
        let chunk_bytes = 4000;
        let text = format!("[{}]", vec![ITEM; item_count].join(","));
        let mut checked = std::collections::BTreeSet::new();
        for run in find(&text, chunk_bytes, DEPTH_LIMIT) {
            if text[run.text.clone()].starts_with(ITEM) {
                let first = run.text.start / (ITEM.len() + 1);
                checked.extend(first..first + run.items);
            }
        }
        // A chunk may miss the item in which it starts, and the next if it cuts the `},{"` before that.
        assert!(item_count - checked.len() <= 2 * text.len().div_ceil(chunk_bytes), "{}", checked.len());
    }

    #[test]
    fn the_pass_does_not_check_again_what_a_run_covers() {
        let text = format!("[{}]", [ITEM; 1000].join(","));
        let runs = find(&text, 4000, DEPTH_LIMIT);
        let longest = runs.iter().max_by_key(|run| run.items).unwrap().text.clone();
        let mut damaged = text.clone();
        damaged.replace_range(longest.clone(), &"?".repeat(longest.len()));
        assert!(check_document(&damaged, Vec::new(), DEPTH_LIMIT).is_err());
        assert_eq!(result(&damaged, runs), result(&text, Vec::new()));
    }

    #[test]
    fn a_list_that_the_text_has_twice_is_checked_once() {
        let list = Vec::from_iter((0..1000).map(|id| ITEM.replace("\"id\":1", &format!("\"id\":{id}")))).join(",");
        let text = format!(r#"{{"scene":[{list}],"entry":"Main","scenes":[{list}]}}"#);
        let runs = find(&text, 2000, DEPTH_LIMIT);
        let shared = runs.iter().filter(|run| std::sync::Arc::strong_count(&run.scan) == 2);
        assert!(shared.map(|run| run.items).sum::<usize>() > 1500);
        assert_eq!(result(&text, runs), result(&text, Vec::new()));
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]
        #[test]
        fn runs_change_no_result(text in json(), chunk_bytes in 8..80_usize, cut in any::<prop::sample::Index>()) {
            let mut damaged = text.clone();
            damaged.remove(text.floor_char_boundary(cut.index(text.len())));
            let twice = [&text, &damaged].map(|second| format!("[{text},{second}]"));
            for text in twice.into_iter().chain([text, damaged]) {
                prop_assert_eq!(result(&text, find(&text, chunk_bytes, DEPTH_LIMIT)), result(&text, Vec::new()));
            }
        }
    }
}
