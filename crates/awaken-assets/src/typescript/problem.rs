//! Why a script does not compile.

use awaken_core::{Code, Error, Position};

/// An error whose place is still an offset, since the text that it points into may be a rewritten one.
pub(super) struct Problem {
    pub(super) error: Error,
    pub(super) offset: Option<usize>,
}

impl Problem {
    pub(super) fn new(code: Code, cause: impl Into<String>, remedy: &str, offset: usize) -> Problem {
        Problem { error: Error::new(code, cause).with_remedy(remedy), offset: Some(offset) }
    }

    pub(super) fn in_source(self, source: &str) -> Error {
        match self.offset {
            Some(offset) => self.error.at_position(Position::in_text(source, offset)),
            None => self.error,
        }
    }
}
