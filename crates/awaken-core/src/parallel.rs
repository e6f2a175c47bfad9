//! The one place that knows whether there are threads. For the Awaken crates only: not a stable API.
//!
//! Invariant: results come back in the order of the input, so they never depend on the number of threads.

/// `work` of each item.
#[cfg(feature = "threads")]
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Send + Sync) -> Vec<U> {
    use rayon::prelude::*;
    if items.len() < 2 { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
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
