//! The one error type of every Awaken crate.

use std::path::Path;
use std::{fmt, io};

use crate::{Code, Diagnostic, Position, Severity, codes};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done: a [`Diagnostic`] that stopped it.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Diagnostic>);

impl Error {
    /// An error that has no place yet. `message` gives the cause and, after a semicolon, the remedy.
    pub fn new(code: Code, message: impl Into<String>) -> Error {
        Diagnostic::error(code, message).into()
    }

    /// What kind of problem it is; compare it with the constants of a `codes` module.
    pub fn kind(&self) -> Code {
        self.0.code
    }

    /// The file, place and message.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0
    }

    /// See [`Diagnostic::at`].
    #[must_use]
    pub fn at(self, pointer: impl fmt::Display) -> Error {
        self.0.at(pointer).into()
    }

    /// See [`Diagnostic::at_position`].
    #[must_use]
    pub fn at_position(self, position: Position) -> Error {
        self.0.at_position(position).into()
    }

    /// See [`Diagnostic::in_file`].
    #[must_use]
    pub fn in_file(self, file: impl AsRef<Path>) -> Error {
        self.0.in_file(file).into()
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error(Box::new(diagnostic.with_severity(Severity::Error)))
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Diagnostic {
        *error.0
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        use io::ErrorKind::*;
        let remedy = match error.kind() {
            NotFound | NotADirectory => "; check the path",
            PermissionDenied | ReadOnlyFilesystem => "; check its permissions",
            StorageFull | QuotaExceeded | FileTooLarge => "; free some space and try again",
            IsADirectory => "; name a file",
            _ => "",
        };
        Error::new(codes::IO, format!("{error}{remedy}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

// `main` prints a returned error with `Debug`, and a person reads it.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.0, self.0.code)
    }
}

impl std::error::Error for Error {}
