//! Fills the gaps between known spans with candidate pairs, and tells whether there is just one way to do it.
//!
//! Each gap is a shortest-path problem: positions are nodes, and a pair or a skipped word of zeros is an edge.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::span::{ALIGNMENT, Pair, aligned};

pub(super) enum Tiling {
    Unique(Vec<Pair>),
    /// `overruns` start where the bytes run out, and go past the blob's end. `tiles` fill the blob if some do.
    Overrun {
        overruns: Vec<Pair>,
        tiles: Option<Vec<Pair>>,
    },
    /// This gap has no tiling, or several.
    Ambiguous {
        gap: Range<u64>,
        has_several: bool,
    },
}

/// How a position in a gap is best reached.
#[derive(Clone, Copy)]
struct Route {
    /// How many words of zeros were skipped. Fewer wins, since a span may itself be all zeros.
    skips: u64,
    /// Another route is as good.
    is_tied: bool,
    from: u64,
    /// The last step; `None` for a skip.
    tile: Option<Pair>,
}

/// By the position that each leads to.
type Routes = BTreeMap<u64, Route>;

pub(super) fn tile(known: &[Pair], candidates: &[Pair], blob_length: u64, is_zero: &dyn Fn(u64) -> bool) -> Tiling {
    let filler = Filler { candidates: candidates.iter().copied().collect(), blob_length, is_zero };
    let blob_end = aligned(blob_length);
    let mut covered: Vec<Range<u64>> = known.iter().map(|pair| pair.offset..aligned(pair.end())).collect();
    covered.sort_unstable_by_key(|range| range.start);
    covered.push(blob_end..blob_end);

    let mut tiles = Vec::new();
    let mut position = 0;
    for range in covered {
        if position < range.start {
            match filler.fill(position..range.start) {
                Tiling::Unique(more) => tiles.extend(more),
                other => return other,
            }
        }
        position = position.max(range.end);
    }
    let overruns: Vec<Pair> = filler.overruns_at(blob_end).collect();
    if overruns.is_empty() { Tiling::Unique(tiles) } else { Tiling::Overrun { overruns, tiles: Some(tiles) } }
}

struct Filler<'a> {
    candidates: BTreeSet<Pair>,
    blob_length: u64,
    is_zero: &'a dyn Fn(u64) -> bool,
}

impl Filler<'_> {
    fn starting_at(&self, offset: u64) -> impl Iterator<Item = Pair> {
        self.candidates.range(Pair { offset, length: 0 }..=Pair { offset, length: u64::MAX }).copied()
    }

    fn overruns_at(&self, offset: u64) -> impl Iterator<Item = Pair> {
        self.starting_at(offset).filter(|pair| pair.end() > self.blob_length)
    }

    /// A writer leaves a word of zeros before a span, to keep it from equalling a pair that is data.
    fn may_skip(&self, offset: u64, gap: &Range<u64>) -> bool {
        let next = offset + ALIGNMENT;
        let is_near_span = next == gap.end || self.starting_at(offset).chain(self.starting_at(next)).next().is_some();
        next < self.blob_length && is_near_span && (self.is_zero)(offset)
    }

    fn fill(&self, gap: Range<u64>) -> Tiling {
        let routes = self.routes_through(&gap);
        match routes.get(&gap.end) {
            Some(route) if route.is_tied => Tiling::Ambiguous { gap, has_several: true },
            Some(_) => Tiling::Unique(tiles_on_route(&routes, &gap)),
            None if gap.end < self.blob_length => Tiling::Ambiguous { gap, has_several: false },
            None => {
                let overruns: Vec<Pair> = routes.keys().flat_map(|&position| self.overruns_at(position)).collect();
                if overruns.is_empty() {
                    Tiling::Ambiguous { gap, has_several: false }
                } else {
                    Tiling::Overrun { overruns, tiles: None }
                }
            }
        }
    }

    /// Every edge leads forward, so a position's route is final by the time that it is visited.
    fn routes_through(&self, gap: &Range<u64>) -> Routes {
        let limit = gap.end.min(self.blob_length);
        let mut routes = Routes::from([(gap.start, Route { skips: 0, is_tied: false, from: gap.start, tile: None })]);
        let mut unvisited = gap.start;
        while let Some((&from, &here)) = routes.range(unvisited..gap.end).next() {
            for pair in self.starting_at(from).filter(|pair| pair.end() <= limit) {
                offer(&mut routes, aligned(pair.end()), Route { from, tile: Some(pair), ..here });
            }
            if self.may_skip(from, gap) {
                offer(&mut routes, from + ALIGNMENT, Route { skips: here.skips + 1, from, tile: None, ..here });
            }
            unvisited = from + 1;
        }
        routes
    }
}

fn offer(routes: &mut Routes, to: u64, route: Route) {
    match routes.get_mut(&to) {
        Some(best) if best.skips < route.skips => {}
        Some(best) if best.skips == route.skips => best.is_tied = true,
        _ => _ = routes.insert(to, route),
    }
}

/// Walks back from the gap's end, which has a route.
fn tiles_on_route(routes: &Routes, gap: &Range<u64>) -> Vec<Pair> {
    let mut tiles = Vec::new();
    let mut position = gap.end;
    while position != gap.start {
        let route = routes[&position];
        if let Some(tile) = route.tile {
            tiles.push(tile);
        }
        position = route.from;
    }
    tiles
}
