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
