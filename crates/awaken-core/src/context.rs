//! What every long operation is given: limits, known components, and where to report progress.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::{Limits, Registry};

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
    /// How long the phase took. Only its last report has this.
    pub took: Option<Duration>,
}

impl Context {
    /// Calls `listener`, from any thread, when a phase starts, advances and ends.
    #[must_use]
    pub fn on_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Context {
        Context { listener: Some(Arc::new(listener)), ..self }
    }

    pub(crate) fn without_progress(self) -> Context {
        Context { listener: None, ..self }
    }

    /// Starts a phase of `total` items. It ends when the result is dropped.
    pub fn phase(&self, name: &'static str, total: usize) -> Phase<'_> {
        // The clock is read only for a listener, since WebAssembly has none.
        let listener = self.listener.as_deref().map(|listener| (listener, Instant::now()));
        let phase = Phase { listener, name, total, done: AtomicUsize::new(0) };
        phase.report(0, None);
        phase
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
    listener: Option<(&'a Listener, Instant)>,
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
        if let Some((listener, _)) = self.listener {
            listener(&Progress { phase: self.name, done, total: self.total, took });
        }
    }
}

impl Drop for Phase<'_> {
    fn drop(&mut self) {
        self.report(self.done.load(Ordering::Relaxed), self.listener.map(|(_, started)| started.elapsed()));
    }
}
