//! The one error type of every Awaken crate.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use crate::{Code, Diagnostic, Position, Severity, codes};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done: the [`Diagnostic`] that stopped it, and the foreign error behind that, if any.
///
/// Two errors are equal when their diagnostics are.
#[derive(Clone)]
pub struct Error {
    diagnostic: Box<Diagnostic>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// An error that has no place or remedy yet.
    pub fn new(code: Code, message: impl Into<String>) -> Error {
        Diagnostic::error(code, message).into()
    }

    /// What kind of problem it is; compare it with the constants of a `codes` module.
    pub fn kind(&self) -> Code {
        self.diagnostic.code
    }

    /// The file, place, message and remedy.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// What the operating system said, if it refused: tells a missing file from a forbidden one.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        let source = self.source.as_deref()?;
        source.downcast_ref::<io::Error>().map(io::Error::kind)
    }

    /// Keeps the error that led to this one, for [`source`](std::error::Error::source).
    #[must_use]
    pub fn caused_by(self, source: impl std::error::Error + Send + Sync + 'static) -> Error {
        Error { source: Some(Arc::new(source)), ..self }
    }

    /// Changes the diagnostic and keeps the source, which a round trip through [`Diagnostic`] would drop.
    #[must_use]
    pub fn map_diagnostic(mut self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Error {
        *self.diagnostic = change(*self.diagnostic).with_severity(Severity::Error);
        self
    }

    /// See [`Diagnostic::with_remedy`].
    #[must_use]
    pub fn with_remedy(self, remedy: impl Into<String>) -> Error {
        self.map_diagnostic(|found| found.with_remedy(remedy))
    }

    /// See [`Diagnostic::at`].
    #[must_use]
    pub fn at(self, pointer: impl fmt::Display) -> Error {
        self.map_diagnostic(|found| found.at(pointer))
    }

    /// See [`Diagnostic::at_position`].
    #[must_use]
    pub fn at_position(self, position: Position) -> Error {
        self.map_diagnostic(|found| found.at_position(position))
    }

    /// See [`Diagnostic::in_file`].
    #[must_use]
    pub fn in_file(self, file: impl AsRef<Path>) -> Error {
        self.map_diagnostic(|found| found.in_file(file))
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Error) -> bool {
        self.diagnostic == other.diagnostic
    }
}

impl Eq for Error {}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error { diagnostic: Box::new(diagnostic.with_severity(Severity::Error)), source: None }
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Diagnostic {
        *error.diagnostic
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        use io::ErrorKind::*;
        let remedy = match error.kind() {
            NotFound | NotADirectory => Some("check the path"),
            PermissionDenied | ReadOnlyFilesystem => Some("check its permissions"),
            StorageFull | QuotaExceeded | FileTooLarge => Some("free some space and try again"),
            IsADirectory => Some("name a file"),
            _ => None,
        };
        let mut diagnostic = Diagnostic::error(codes::IO, error.to_string());
        diagnostic.remedy = remedy.map(str::to_owned);
        Error::from(diagnostic).caused_by(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

// `main` prints a returned error with `Debug`, and a person reads it.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.diagnostic, self.kind())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn the_source_and_remedy_survive_being_placed() {
        let error = Error::from(io::Error::new(io::ErrorKind::NotFound, "gone; really")).at("/a").in_file("game");
        assert_eq!(error.io_kind(), Some(io::ErrorKind::NotFound));
        assert_eq!(error.source().unwrap().to_string(), "gone; really");
        assert_eq!(error.diagnostic().remedy.as_deref(), Some("check the path"));
        assert_eq!(error.to_string(), "game: /a: gone; really; check the path");
    }
}
