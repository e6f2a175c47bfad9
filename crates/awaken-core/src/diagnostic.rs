//! Findings as data: libraries return them, and only applications print them.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::Limit;
use crate::internal::serialize_as;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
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

/// The stable name of a kind of problem.
///
/// Each crate lists its own in a `codes` module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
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

/// As its name.
impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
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
        /// LF, CRLF and CR each end a line.
        line: usize,
        /// A tab counts as one.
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
    /// Whether the data is wrong, or only worth a look.
    pub severity: Severity,
    /// What to match on: unlike the message, a code does not change between releases.
    pub code: Code,
    /// The file, where one is known.
    pub file: Option<PathBuf>,
    /// The place in the file's text or bytes, where one is known.
    pub position: Option<Position>,
    /// A JSON pointer to the value; empty for the whole document.
    pub pointer: String,
    /// Where that value is source code, the line in it, from 1. The message says it too.
    pub line_in_source: Option<usize>,
    /// What was found.
    pub message: String,
    /// What to do about it, where there is something to do. It names no flag, so an application may add its own.
    pub remedy: Option<String>,
    /// The setting that would let the input through, where it is past one.
    pub limit: Option<Limit>,
}

impl Diagnostic {
    /// A finding that has no place yet.
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity,
            code,
            file: None,
            position: None,
            pointer: String::new(),
            line_in_source: None,
            message: message.into(),
            remedy: None,
            limit: None,
        }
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

    /// Whether a higher [`Limits::budget_floor`](crate::Limits::budget_floor) would lift it.
    pub fn is_past_budget(&self) -> bool {
        self.limit == Some(Limit::Budget)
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

serialize_as! {
    /// An object with `severity`, `code`, `file` (or null), `pointer` and `message`, which is [`Diagnostic::text`].
    /// Where they are known, `line` and `column` or `offset` follow, and then `remedy`.
    Diagnostic => DiagnosticJson
}

/// One problem or note: where it is, what was found, and what to do.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "Diagnostic")]
struct DiagnosticJson<'a> {
    /// Whether the data is wrong, or only worth a look.
    severity: Severity,
    /// What to match on: unlike the message, a code does not change between releases.
    code: Code,
    /// The file, where one is known.
    file: Option<Cow<'a, str>>,
    /// A JSON pointer to the value; empty for the whole document.
    pointer: &'a str,
    /// What was found and, after a semicolon, the remedy.
    message: String,
    /// In a text file, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    line: Option<usize>,
    /// In characters, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    column: Option<usize>,
    /// In a binary file, the number of bytes from its start.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    offset: Option<usize>,
    /// What to do about it, where there is something to do.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    remedy: Option<&'a str>,
}

impl<'a> DiagnosticJson<'a> {
    fn new(diagnostic: &'a Diagnostic) -> Self {
        let (line, column, offset) = match diagnostic.position {
            Some(Position::Text { line, column }) => (Some(line), Some(column), None),
            Some(Position::Byte(offset)) => (None, None, Some(offset)),
            None => (None, None, None),
        };
        DiagnosticJson {
            severity: diagnostic.severity,
            code: diagnostic.code,
            // A path's own `Serialize` fails unless it is UTF-8.
            file: diagnostic.file.as_deref().map(Path::to_string_lossy),
            pointer: &diagnostic.pointer,
            message: diagnostic.text(),
            line,
            column,
            offset,
            remedy: diagnostic.remedy.as_deref(),
        }
    }
}
