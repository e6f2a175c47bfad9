//! Reading many files at once, and counting them.

use std::sync::atomic::{AtomicBool, Ordering};

use awaken_assets::core::{Context, Phase, Result};

/// `read` of each item, or the first error. Each that `is_done` advances `phase`: once, though the budget may have it
/// read twice.
pub(super) fn read_each<T: Sync, U: Send>(
    items: &[T],
    phase: &Phase<'_>,
    context: &Context,
    read: impl Fn(&T, &Context) -> Result<U> + Send + Sync,
    is_done: fn(&U) -> bool,
) -> Result<Vec<U>> {
    let read_and_count = |(item, is_counted): &(&T, AtomicBool), context: &Context| {
        let value = read(item, context)?;
        if is_done(&value) && !is_counted.swap(true, Ordering::Relaxed) {
            phase.advance();
        }
        Ok(value)
    };
    let items: Vec<_> = items.iter().map(|item| (item, AtomicBool::new(false))).collect();
    match &items[..] {
        // A file that is read alone reports its own phases.
        [only] => Ok(vec![read_and_count(only, context)?]),
        _ => context.read_each(&items, read_and_count).into_iter().collect(),
    }
}
