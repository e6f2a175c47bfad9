//! The account of what a job has made of its input, so that a small file cannot ask for gigabytes.
//!
//! Invariant: a budget is only ever spent in a fixed order, so whether a job fits does not depend on threads. It
//! lives in the `Limits` that `Limits::job` returns and ends with them, so the caller's own never run dry.

use std::sync::{Arc, Mutex, PoisonError};

use crate::Error;

/// The account of a running job. The default stands for none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget(Option<Arc<Mutex<Account>>>);

/// Limits are equal by their settings.
impl PartialEq for Budget {
    fn eq(&self, _: &Budget) -> bool {
        true
    }
}

impl Eq for Budget {}

#[derive(Clone, Debug, Default)]
pub(crate) struct Account {
    pub(crate) input: u64,
    /// What compressed parts of the input were paid to expand to.
    pub(crate) expanded: u64,
    pub(crate) spent: u64,
    /// Whether this is one input of many that are read at once, which must do without the floor.
    pub(crate) is_parallel: bool,
    /// What the job had spent before such an input, which counts towards a ceiling.
    pub(crate) spent_by_others: u64,
    /// Kept so that a reader which goes on past errors cannot turn it into a warning.
    pub(crate) refusal: Option<Error>,
}

impl Budget {
    pub(crate) fn of(account: Account) -> Budget {
        Budget(Some(Arc::new(Mutex::new(account))))
    }

    pub(crate) fn is_in_job(&self) -> bool {
        self.0.is_some()
    }

    /// Outside a job, each call is a job of its own.
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Account) -> T) -> T {
        match &self.0 {
            Some(account) => work(&mut account.lock().unwrap_or_else(PoisonError::into_inner)),
            None => work(&mut Account::default()),
        }
    }
}
