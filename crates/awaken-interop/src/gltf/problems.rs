//! The findings that both directions report.

use std::fmt::Display;

use awaken_assets::core::internal::list_some;
use awaken_assets::core::{Diagnostic, Error};

use super::codes::{DAMAGED, REPAIRED};

/// How many names a message lists before it only counts.
const MAX_NAMES: usize = 8;

pub(super) fn damaged(cause: impl Into<String>) -> Error {
    Error::new(DAMAGED, cause).with_remedy("export the model again")
}

pub(super) fn repaired(pointer: impl Display, message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(REPAIRED, message).at(pointer)
}

pub(super) fn listed(names: impl IntoIterator<Item = impl Display>) -> String {
    list_some(names, MAX_NAMES)
}
