//! The warnings of one conversion, each said once.

use std::collections::HashSet;
use std::fmt::Display;

use awaken_assets::core::{Code, Diagnostic};

use super::codes::REPAIRED;
use crate::codes::NOT_CONVERTED;

#[derive(Default)]
pub(super) struct Notes {
    pub all: Vec<Diagnostic>,
    said: HashSet<String>,
}

impl Notes {
    /// Adds a warning, unless the same was said of another place.
    pub(super) fn warn(&mut self, code: Code, pointer: impl Display, message: impl Into<String>) {
        let message = message.into();
        if self.said.insert(message.clone()) {
            self.all.push(Diagnostic::warning(code, message).at(pointer));
        }
    }

    pub(super) fn left_out(&mut self, pointer: impl Display, message: impl Into<String>) {
        self.warn(NOT_CONVERTED, pointer, message);
    }

    pub(super) fn repaired(&mut self, pointer: impl Display, message: impl Into<String>) {
        self.warn(REPAIRED, pointer, message);
    }
}

/// The first few of `names`, and how many more there are.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    const MAX_SHOWN: usize = 8;
    let shown: Vec<&str> = names.iter().take(MAX_SHOWN).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
