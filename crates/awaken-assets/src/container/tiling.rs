//! Fills the gaps between known spans with candidate pairs, and counts the ways to do it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::survey::Pair;
use super::{ALIGNMENT, aligned};

pub(super) enum Tiling {
    One(Vec<Pair>),
    /// These pairs start where the bytes run out, and go past the blob's end. `tiles` fill the blob if some do.
    Overrun {
        pairs: Vec<Pair>,
        tiles: Option<Vec<Pair>>,
    },
    /// No way, or several, to fill this gap.
    Unclear {
        gap: Range<usize>,
        several: bool,
    },
}

/// How a position in a gap is best reached.
#[derive(Clone, Copy)]
struct Arrival {
    /// How many words of zeros were skipped. Fewer wins, since a span may itself be all zeros.
    skips: usize,
    several: bool,
    from: usize,
    by: Option<Pair>,
}

pub(super) fn tile(known: &[Pair], candidates: &[Pair], blob_length: usize, is_zero: &dyn Fn(usize) -> bool) -> Tiling {
    let filler = Filler { candidates: candidates.iter().copied().collect(), blob_length, is_zero };
    let mut covered: Vec<Range<usize>> =
        known.iter().map(|&(offset, length)| offset..aligned(offset + length)).collect();
    covered.sort_unstable_by_key(|range| range.start);
    covered.push(aligned(blob_length)..aligned(blob_length));

    let (mut tiles, mut start) = (Vec::new(), 0);
    for range in covered {
        if start < range.start {
            match filler.fill(start..range.start) {
                Tiling::One(more) => tiles.extend(more),
                other => return other,
            }
        }
        start = start.max(range.end);
    }
    match filler.overruns_at(aligned(blob_length)).collect::<Vec<_>>() {
        pairs if pairs.is_empty() => Tiling::One(tiles),
        pairs => Tiling::Overrun { pairs, tiles: Some(tiles) },
    }
}

struct Filler<'a> {
    candidates: BTreeSet<Pair>,
    blob_length: usize,
    is_zero: &'a dyn Fn(usize) -> bool,
}

impl Filler<'_> {
    fn starting_at(&self, offset: usize) -> impl Iterator<Item = Pair> {
        self.candidates.range((offset, 0)..=(offset, usize::MAX)).copied()
    }

    fn overruns_at(&self, offset: usize) -> impl Iterator<Item = Pair> {
        self.starting_at(offset).filter(|&(offset, length)| offset.saturating_add(length) > self.blob_length)
    }

    /// A writer leaves a word of zeros before a span, to keep it from equalling a pair that is data.
    fn may_skip(&self, offset: usize, gap: &Range<usize>) -> bool {
        let next = offset + ALIGNMENT;
        let is_near_span = next == gap.end || self.starting_at(offset).chain(self.starting_at(next)).next().is_some();
        next < self.blob_length && is_near_span && (self.is_zero)(offset)
    }

    fn fill(&self, gap: Range<usize>) -> Tiling {
        let mut arrivals =
            BTreeMap::from([(gap.start, Arrival { skips: 0, several: false, from: gap.start, by: None })]);
        let mut next = Some(gap.start);
        while let Some(from) = next.filter(|&from| from < gap.end) {
            let here = arrivals[&from];
            let fits = |&(offset, length): &Pair| offset.saturating_add(length) <= gap.end.min(self.blob_length);
            let steps = self.starting_at(from).filter(fits).map(|pair| (aligned(pair.0 + pair.1), Some(pair)));
            for (to, by) in steps.chain(self.may_skip(from, &gap).then_some((from + ALIGNMENT, None))) {
                let arrival = Arrival { skips: here.skips + usize::from(by.is_none()), from, by, ..here };
                match arrivals.get_mut(&to) {
                    Some(best) if best.skips < arrival.skips => {}
                    Some(best) if best.skips == arrival.skips => best.several = true,
                    _ => _ = arrivals.insert(to, arrival),
                }
            }
            next = arrivals.range(from + 1..).next().map(|(&position, _)| position);
        }
        match arrivals.get(&gap.end) {
            Some(Arrival { several: false, .. }) => {
                let way_back =
                    std::iter::successors(Some(gap.end), |to| Some(arrivals[to].from).filter(|from| from != to));
                Tiling::One(way_back.filter_map(|position| arrivals[&position].by).collect())
            }
            Some(_) => Tiling::Unclear { gap, several: true },
            None => {
                let reached = arrivals.keys().filter(|_| gap.end >= self.blob_length);
                match reached.flat_map(|&position| self.overruns_at(position)).collect::<Vec<_>>() {
                    pairs if pairs.is_empty() => Tiling::Unclear { gap, several: false },
                    pairs => Tiling::Overrun { pairs, tiles: None },
                }
            }
        }
    }
}
