//! The three versions of a merge: a base, and two sides that each changed it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the two versions that are merged.
///
/// It prints, and serializes, as `ours` or `theirs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The version that is merged into.
    Ours,
    /// The version that is merged in.
    Theirs,
}

impl Side {
    pub(crate) const BOTH: [Side; 2] = [Side::Ours, Side::Theirs];

    pub(crate) fn other(self) -> Side {
        self.pick(Side::Theirs, Side::Ours)
    }

    pub(crate) fn pick<T>(self, ours: T, theirs: T) -> T {
        match self {
            Side::Ours => ours,
            Side::Theirs => theirs,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.pick("ours", "theirs"))
    }
}

/// The base's, our and their version of something.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Three<T> {
    pub(crate) base: T,
    pub(crate) ours: T,
    pub(crate) theirs: T,
}

impl<T> Three<T> {
    pub(crate) fn map<U>(self, mut change: impl FnMut(T) -> U) -> Three<U> {
        Three { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub(crate) fn as_ref(&self) -> Three<&T> {
        Three { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub(crate) fn all(self) -> [T; 3] {
        [self.base, self.ours, self.theirs]
    }

    pub(crate) fn side(&self, side: Side) -> &T {
        side.pick(&self.ours, &self.theirs)
    }

    pub(crate) fn side_mut(&mut self, side: Side) -> &mut T {
        side.pick(&mut self.ours, &mut self.theirs)
    }

    /// [`trivial_merge`](Self::trivial_merge), with `same` in place of equality.
    pub(crate) fn trivial_merge_by(&self, mut same: impl FnMut(&T, &T) -> bool) -> Option<Side> {
        if same(&self.base, &self.theirs) || same(&self.ours, &self.theirs) {
            return Some(Side::Ours);
        }
        same(&self.base, &self.ours).then_some(Side::Theirs)
    }
}

impl<T: PartialEq> Three<T> {
    /// The side that holds the result already; `None` when both changed the base, each in its own way.
    pub(crate) fn trivial_merge(&self) -> Option<Side> {
        self.trivial_merge_by(T::eq)
    }
}

impl<T> Three<Option<T>> {
    pub(crate) fn transpose(self) -> Option<Three<T>> {
        Some(Three { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}
