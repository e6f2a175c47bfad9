//! Disjoint sets of the numbers below a count: union-find with path halving.

pub(super) struct Partition {
    parents: Vec<usize>,
}

impl Partition {
    /// Each number is alone.
    pub(super) fn new(count: usize) -> Partition {
        Partition { parents: (0..count).collect() }
    }

    /// The lowest number in the set of `item`.
    pub(super) fn find(&mut self, mut item: usize) -> usize {
        while self.parents[item] != item {
            self.parents[item] = self.parents[self.parents[item]];
            item = self.parents[item];
        }
        item
    }

    pub(super) fn union(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b);
    }
}
