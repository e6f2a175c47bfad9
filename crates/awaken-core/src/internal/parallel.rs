//! The one place that knows whether there are threads.
//!
//! Invariant: results come back in the order of the input, so they never depend on the number of threads.

/// `work` of each item.
#[cfg(feature = "threads")]
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Send + Sync) -> Vec<U> {
    use rayon::prelude::*;
    /// Left to itself, rayon would give one thread all of a run of costly items, such as the textures among the records.
    const MIN_JOBS: usize = 512;
    if items.len() < 2 {
        return items.iter().map(work).collect();
    }
    items.par_iter().with_max_len(items.len().div_ceil(MIN_JOBS)).map(work).collect()
}

/// `work` of each item.
#[cfg(not(feature = "threads"))]
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Send + Sync) -> Vec<U> {
    items.iter().map(work).collect()
}

/// The results of two independent jobs.
pub fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "threads")]
    return rayon::join(a, b);
    #[cfg(not(feature = "threads"))]
    (a(), b())
}

/// `here` on this thread, for what cannot be sent to another, while `other` runs.
pub fn alongside<T>(other: impl FnOnce() + Send, here: impl FnOnce() -> T) -> T {
    #[cfg(feature = "threads")]
    return rayon::in_place_scope(|scope| {
        scope.spawn(|_| other());
        here()
    });
    #[cfg(not(feature = "threads"))]
    {
        other();
        here()
    }
}

/// Equal keys may end in any order.
pub fn sort_unstable_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    #[cfg(feature = "threads")]
    {
        /// For fewer, handing over the work takes longer than doing it.
        const MIN_ITEMS: usize = 16 << 10;
        if items.len() >= MIN_ITEMS {
            return rayon::slice::ParallelSliceMut::par_sort_unstable_by_key(items, key);
        }
    }
    items.sort_unstable_by_key(key);
}
