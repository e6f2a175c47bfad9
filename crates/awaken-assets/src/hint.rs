//! Remedies that end in a suggestion for a mistyped name.

use awaken_core::{Error, codes};

/// The error for a name that selects nothing. Its only remedy is the `hint`, if there is one.
pub(crate) fn not_found(cause: String, hint: Option<String>) -> Error {
    let error = Error::new(codes::NOT_FOUND, cause);
    match hint {
        Some(hint) => error.with_remedy(hint),
        None => error,
    }
}

pub(crate) fn with_hint(remedy: &str, hint: Option<&str>) -> String {
    match hint {
        Some(hint) => format!("{remedy}; {hint}"),
        None => remedy.to_owned(),
    }
}
