//! Finding a time among the keys of a channel, gradient or curve.

/// A time, as a place between two keys. Outside the keys, both are the nearest one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Between {
    pub from: usize,
    pub to: usize,
    /// How far from the one to the other, from 0 to 1.
    pub share: f64,
}

impl Between {
    /// By binary search; `None` without keys. Of keys at one time the last counts from then on, and NaN is before all.
    pub(crate) fn find<K>(keys: &[K], time_of: impl Fn(&K) -> f64, time: f64) -> Option<Between> {
        let last = keys.len().checked_sub(1)?;
        let passed = keys.partition_point(|key| time_of(key) <= time);
        let (from, to) = (passed.saturating_sub(1), passed.min(last));
        let (start, end) = (time_of(&keys[from]), time_of(&keys[to]));
        let share = (time - start) / (end - start);
        Some(Between { from, to, share: if (0.0..=1.0).contains(&share) { share } else { 0.0 } })
    }
}
