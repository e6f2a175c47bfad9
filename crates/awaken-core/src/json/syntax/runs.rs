//! Checking a long text on every thread.
//!
//! Each stretch of the text is searched for what looks like the start of a list's item, and items are checked from there.
//! The one pass over the whole text then steps over each such run that it reaches.
//!
//! Invariant: a run is used only where the pass stands at an item's start and would have found the same, so a wrong guess
//! costs time and changes nothing.

use std::ops::Range;

use super::{Checker, Survey, Trail};
use crate::internal::parallel;

/// Small enough that two threads end together, and large enough that most of it lies inside runs.
pub(super) const STRETCH: usize = 1 << 20;
const BETWEEN_OBJECTS: &[u8] = b"},{\"";

/// Items of one list, with no fault and no duplicate key.
pub(super) struct Run {
    /// From the start of the first to the end of the last.
    text: Range<usize>,
    items: usize,
    survey: Survey,
}

/// The runs of a text, the last first.
pub(super) fn find(text: &str, stretch: usize, depth_limit: usize) -> Vec<Run> {
    if !cfg!(feature = "threads") || text.len() < 2 * stretch {
        return Vec::new();
    }
    let starts: Vec<usize> = (0..text.len()).step_by(stretch).collect();
    let found = parallel::map(&starts, |&start| {
        // One item may be most of the text, and is then left to the runs inside it.
        let reach = &text[..text.floor_char_boundary(start + 2 * stretch)];
        runs_in(reach, start..text.len().min(start + stretch), depth_limit)
    });
    found.into_iter().flatten().rev().collect()
}

fn runs_in(text: &str, mut stretch: Range<usize>, depth_limit: usize) -> Vec<Run> {
    let (mut runs, finder) = (Vec::new(), memchr::memmem::Finder::new(BETWEEN_OBJECTS));
    while let Some(found) = text.as_bytes().get(stretch.clone()).and_then(|rest| finder.find(rest)) {
        let Some(run) = Run::check(text, stretch.start + found + 2..stretch.end, depth_limit) else { break };
        stretch.start = run.text.end - 1;
        runs.push(run);
    }
    runs
}

impl Run {
    /// The items that follow each other from the start of `within`, up to the first that ends past it.
    fn check(text: &str, within: Range<usize>, depth_limit: usize) -> Option<Run> {
        let (mut checker, mut at, mut items) = (Checker::new(text, depth_limit), within.start, 0);
        loop {
            let end = checker.value(at, 0, &Trail::Root).ok().filter(|&end| end < text.len())?;
            items += 1;
            if !checker.duplicates.is_empty() {
                return None;
            }
            if end > within.end || checker.byte(end) != b',' {
                return Some(Run { text: within.start..end, items, survey: checker.survey });
            }
            at = end + 1;
        }
    }
}

impl Checker<'_> {
    /// If a run starts at this item, takes it over, and gives its end and the number of its items.
    #[inline]
    pub(super) fn step_over_run(&mut self, at: usize, depth: usize) -> Option<(usize, usize)> {
        while self.runs.pop_if(|run| run.text.start < at).is_some() {}
        let fits = |run: &mut Run| run.text.start == at && depth + run.survey.depth <= self.depth_limit;
        let Run { text, items, survey } = self.runs.pop_if(fits)?;
        let before = self.survey.after_containers.len() as u32;
        self.survey.after_containers.extend(survey.after_containers.iter().map(|&[end, count]| [end, before + count]));
        self.survey.depth = self.survey.depth.max(depth + survey.depth);
        self.survey.has_white_space |= survey.has_white_space;
        Some((text.end, items))
    }
}

#[cfg(all(test, feature = "threads"))]
mod tests {
    use proptest::prelude::*;

    use super::super::check_in_stretches;
    use super::*;

    fn result(text: &str, stretch: usize) -> String {
        let survey = check_in_stretches(text, stretch, 6);
        format!("{:?}", survey.map(|it| (it.depth, it.has_white_space, it.after_containers, it.duplicate_keys)))
    }

    fn json() -> impl Strategy<Value = String> {
        let leaves = vec!["1234", "true", r#""é},{""#, r#""},{\"a\":1}""#, " {}", r#"{"a":1,"a":2}"#];
        prop::sample::select(leaves).prop_map(String::from).prop_recursive(4, 60, 8, |inner| {
            let item = (inner, 0..6).prop_map(|(it, form)| if form == 0 { it } else { format!(r#"{{"k":{it}}}"#) });
            prop::collection::vec(item, 0..8).prop_map(|items| format!("[{}]", items.join(",")))
        })
    }

    #[test]
    fn runs_cover_a_long_list() {
        let text = format!("[{}]", [r#"{"id":1,"parts":[{"a":1},{"a":2}]}"#; 1000].join(","));
        let (mut checker, mut stepped_over) = (Checker::new(&text, 6), 0);
        checker.runs = find(&text, 4000, 6);
        for at in (1..text.len()).step_by(text.len() / 1000) {
            stepped_over += checker.step_over_run(at, 1).map_or(0, |(_, items)| items);
        }
        assert!(stepped_over > 980, "{stepped_over}");
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]
        #[test]
        fn runs_change_no_result(text in json(), stretch in 8..80_usize, cut in any::<prop::sample::Index>()) {
            let mut damaged = text.clone();
            damaged.remove(text.floor_char_boundary(cut.index(text.len())));
            for text in [text, damaged] {
                prop_assert_eq!(result(&text, stretch), result(&text, STRETCH));
            }
        }
    }
}
