//! Success, with warnings.

use std::fmt;
use std::path::Path;

use crate::{Diagnostic, Result, Severity};

/// A result, with what was noticed on the way to it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Outcome<T> {
    /// What the operation made. No diagnostic stopped it, but one may say that it is incomplete.
    pub value: T,
    /// Warnings and notes, in the order in which they arose.
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Outcome<T> {
    /// Pairs a value with its diagnostics. For a value with none, use `into`.
    pub fn new(value: T, diagnostics: Vec<Diagnostic>) -> Outcome<T> {
        Outcome { value, diagnostics }
    }

    /// Changes the value and keeps the diagnostics.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome::new(change(self.value), self.diagnostics)
    }

    /// Fails with the first diagnostic of error severity, if there is one.
    pub fn without_errors(self) -> Result<Outcome<T>> {
        match self.diagnostics.iter().find(|found| found.severity == Severity::Error) {
            Some(error) => Err(error.clone().into()),
            None => Ok(self),
        }
    }

    /// Moves the diagnostics to the end of `sink` and returns the value.
    pub fn report_to(self, sink: &mut Vec<Diagnostic>) -> T {
        sink.extend(self.diagnostics);
        self.value
    }

    /// Applies [`Diagnostic::at`] to every diagnostic.
    pub fn at(self, pointer: impl fmt::Display) -> Outcome<T> {
        Outcome::new(self.value, self.diagnostics.into_iter().map(|found| found.at(&pointer)).collect())
    }

    /// Applies [`Diagnostic::in_file`] to every diagnostic.
    pub fn in_file(self, file: impl AsRef<Path>) -> Outcome<T> {
        Outcome::new(self.value, self.diagnostics.into_iter().map(|found| found.in_file(&file)).collect())
    }
}

impl<T> From<T> for Outcome<T> {
    fn from(value: T) -> Outcome<T> {
        Outcome::new(value, Vec::new())
    }
}
