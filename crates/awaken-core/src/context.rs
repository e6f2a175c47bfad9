//! What every long operation is given: limits, known components, and where to report progress.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::budget::{Account, Budget};
use crate::internal::parallel;
use crate::{Limits, Registry, Result};

/// Where there is no operating system to ask, `Instant::now` panics.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

type Listener = dyn Fn(&Progress) + Send + Sync;

/// The settings of a long operation. Start from [`Context::default`] and change a field.
#[derive(Clone, Default)]
pub struct Context {
    /// How much an input may demand.
    pub limits: Limits,
    /// The components whose fields are known.
    pub registry: Registry,
    listener: Option<Arc<Listener>>,
}

/// How far one phase of an operation has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, for people: "Upgrading meshes".
    pub phase: &'static str,
    /// How many of its items are done.
    pub done: usize,
    /// How many items it has; 0 when it is not counted in items.
    pub total: usize,
    /// How long the phase took. Only its last report has this; it is zero on `wasm32-unknown-unknown`, which has no
    /// clock.
    pub took: Option<Duration>,
}

impl Context {
    /// Calls `listener`, from any thread, when a phase starts, advances and ends.
    #[must_use]
    pub fn on_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Context {
        Context { listener: Some(Arc::new(listener)), ..self }
    }

    /// Starts a phase of `total` items. It ends when the result is dropped.
    pub fn phase(&self, name: &'static str, total: usize) -> Phase<'_> {
        let started = if HAS_CLOCK && self.listener.is_some() { Some(Instant::now()) } else { None };
        let phase = Phase { listener: self.listener.as_deref(), started, name, total, done: AtomicUsize::new(0) };
        phase.report(0, None);
        phase
    }

    /// This context for one job; see [`Limits::job`]. Every reader that is given the result spends the same budget.
    #[must_use]
    pub fn job(&self, input_bytes: u64) -> Context {
        let mut context = self.clone();
        context.limits = self.limits.job(input_bytes);
        context
    }

    /// `read` of each input, as one job, on every core unless the budget has a ceiling. The context that `read` is given reports no progress.
    ///
    /// Inputs that need more than their own size pays for are read again, one by one and in order, from what the
    /// others left. The results end with the first that is past the budget.
    pub fn read_each<'a, T: Sync, U: Send>(
        &self,
        inputs: &'a [T],
        read: impl Fn(&'a T, &Context) -> Result<U> + Send + Sync,
    ) -> Vec<Result<U>> {
        let job = Context { listener: None, ..self.job(0) };
        let attempt = |input| {
            let spent_by_others = job.limits.budget.with(|total| total.spent);
            let mut alone = job.clone();
            alone.limits.budget = Budget::of(Account { is_parallel: true, spent_by_others, ..Account::default() });
            let result = read(input, &alone);
            let account = alone.limits.budget.with(std::mem::take);
            if account.refusal.is_some() {
                return None;
            }
            // Sums do not depend on their order.
            job.limits.budget.with(|total| {
                total.input = total.input.saturating_add(account.input);
                total.expanded = total.expanded.saturating_add(account.expanded);
                total.spent = total.spent.saturating_add(account.spent);
            });
            Some(result)
        };
        // Under a ceiling, what an input may spend depends on those before it.
        let has_ceiling = job.limits.budget_ceiling.is_some();
        let attempts = if has_ceiling { inputs.iter().map(attempt).collect() } else { parallel::map(inputs, attempt) };
        let mut results = Vec::with_capacity(inputs.len());
        for (input, attempt) in inputs.iter().zip(attempts) {
            if let Some(result) = attempt {
                results.push(result);
                continue;
            }
            let result = read(input, &job);
            if let Err(refusal) = job.limits.check_budget() {
                // The reader's own error has the place.
                results.push(Err(result.err().unwrap_or(refusal)));
                break;
            }
            results.push(result);
        }
        results
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("limits", &self.limits).field("registry", &self.registry).finish()
    }
}

/// A running phase; see [`Context::phase`].
#[must_use]
pub struct Phase<'a> {
    listener: Option<&'a Listener>,
    started: Option<Instant>,
    name: &'static str,
    total: usize,
    done: AtomicUsize,
}

impl Phase<'_> {
    /// Counts one item as done.
    pub fn advance(&self) {
        self.report(self.done.fetch_add(1, Ordering::Relaxed) + 1, None);
    }

    fn report(&self, done: usize, took: Option<Duration>) {
        if let Some(listener) = self.listener {
            listener(&Progress { phase: self.name, done, total: self.total, took });
        }
    }
}

impl Drop for Phase<'_> {
    fn drop(&mut self) {
        let took = self.started.map_or(Duration::ZERO, |started| started.elapsed());
        self.report(self.done.load(Ordering::Relaxed), Some(took));
    }
}
