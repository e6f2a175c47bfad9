//! Findings as data: libraries return them, and only applications print them.

use std::fmt;
use std::path::{Path, PathBuf};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Worth knowing; nothing is wrong.
    Info,
    /// The work was done, but someone should look.
    Warning,
    /// The data is wrong.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Severity::Info => "info",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

/// The stable name of a kind of problem. Each crate lists its own in a `codes` module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    name: &'static str,
    meaning: &'static str,
}

impl Code {
    /// A code of your own. [`define_codes!`](crate::define_codes) declares several at once.
    pub const fn new(name: &'static str, meaning: &'static str) -> Code {
        Code { name, meaning }
    }

    /// The name that reports show, such as `missing-parent`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// One sentence on what the code stands for.
    pub const fn meaning(self) -> &'static str {
        self.meaning
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// Declares [`Code`] constants, and `ALL`, the list of them.
#[macro_export]
macro_rules! define_codes {
    ($($constant:ident = $name:literal: $meaning:literal;)*) => {
        $(#[doc = $meaning] pub const $constant: $crate::Code = $crate::Code::new($name, $meaning);)*
        /// Every code of this module.
        pub const ALL: &[$crate::Code] = &[$($constant),*];
    };
}

/// A place in a file's own bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// In text. Both count from 1, and a column counts characters.
    Text {
        /// The line.
        line: usize,
        /// The column.
        column: usize,
    },
    /// In a binary file: the offset from its start.
    Byte(usize),
}

impl Position {
    /// The line and column of the byte at `offset` in `text`.
    pub fn in_text(text: &str, offset: usize) -> Position {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let column = 1 + before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count();
        Position::Text { line, column }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Position::Text { line, column } => write!(f, "line {line}, column {column}"),
            Position::Byte(offset) => write!(f, "byte {offset}"),
        }
    }
}

/// One problem or note: where it is, what was found, and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What kind of problem it is.
    pub code: Code,
    /// The file, where one is known.
    pub file: Option<PathBuf>,
    /// The place in the file's text or bytes, where one is known.
    pub position: Option<Position>,
    /// A JSON pointer to the value; empty for the whole document.
    pub pointer: String,
    /// What was found.
    pub message: String,
    /// What to do about it, where there is something to do. It names no flag, so an application may add its own.
    pub remedy: Option<String>,
}

impl Diagnostic {
    /// A finding that has no place yet.
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic { severity, code, file: None, position: None, pointer: String::new(), message, remedy: None }
    }

    /// A finding of [`Severity::Error`].
    pub fn error(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, code, message)
    }

    /// A finding of [`Severity::Warning`].
    pub fn warning(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, code, message)
    }

    /// A finding of [`Severity::Info`].
    pub fn info(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Info, code, message)
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_remedy(mut self, remedy: impl Into<String>) -> Diagnostic {
        self.remedy = Some(remedy.into());
        self
    }

    /// The message and, after a semicolon, the remedy. `Display` puts the file and place before this.
    pub fn text(&self) -> String {
        match &self.remedy {
            Some(remedy) => format!("{}; {remedy}", self.message),
            None => self.message.clone(),
        }
    }

    /// Puts `pointer` in front of the pointer so far, so that each caller adds the part that it knows.
    #[must_use]
    pub fn at(mut self, pointer: impl fmt::Display) -> Diagnostic {
        self.pointer = format!("{pointer}{}", self.pointer);
        self
    }

    /// Sets the place in the file's text or bytes.
    #[must_use]
    pub fn at_position(mut self, position: Position) -> Diagnostic {
        self.position = Some(position);
        self
    }

    /// Names the file, unless a more exact one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Diagnostic {
        self.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// The same finding with another severity.
    #[must_use]
    pub fn with_severity(self, severity: Severity) -> Diagnostic {
        Diagnostic { severity, ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(position) = self.position {
            write!(f, "{position}: ")?;
        }
        if !self.pointer.is_empty() {
            write!(f, "{}: ", self.pointer)?;
        }
        f.write_str(&self.text())
    }
}

/// A result, with what was noticed on the way to it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Outcome<T> {
    /// The result.
    pub value: T,
    /// Warnings and notes, in the order in which they arose.
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Outcome<T> {
    /// A result and its diagnostics.
    pub fn new(value: T, diagnostics: Vec<Diagnostic>) -> Outcome<T> {
        Outcome { value, diagnostics }
    }

    /// Changes the value and keeps the diagnostics.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome::new(change(self.value), self.diagnostics)
    }

    /// Fails with the first diagnostic of error severity, if there is one.
    pub fn without_errors(self) -> crate::Result<Outcome<T>> {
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
