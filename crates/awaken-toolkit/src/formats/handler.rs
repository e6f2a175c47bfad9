//! What each format supplies, and what it is given.

use std::path::Path;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Bytes, Context, Diagnostic, Error, Json, JsonRef, Outcome, Result, codes};
use awaken_assets::folder::FileMap;
use awaken_interop::{Export, ExportOptions, Files};

/// One format: how it is recognised, and which library calls read and write it.
pub(crate) struct Handler {
    pub(crate) name: &'static str,
    pub(crate) extensions: &'static [&'static str],
    pub(crate) is_model: bool,
    /// Recognises a file by its first bytes, without parsing it. `None` for a format that is always JSON.
    pub(crate) has_magic: Option<fn(&[u8]) -> bool>,
    /// Recognises a file of JSON. `None` for a format that never is.
    pub(crate) has_keys: Option<fn(JsonRef<'_>) -> bool>,
    pub(crate) open: Read<ProjectBundle>,
    /// `None` when the format's name and `open` say all.
    pub(crate) identify: Option<Read<Identified>>,
    /// Every problem of the file. An error is the one problem that stops the reading.
    pub(crate) validate: fn(&SourceFile<'_>, &Context) -> Result<Vec<Diagnostic>>,
    pub(crate) write: Option<Write>,
}

impl Handler {
    /// Without the feature `converters`, this handler with nothing left that would link its converter.
    pub(super) const fn of_converter(self) -> Handler {
        if cfg!(feature = "converters") {
            return self;
        }
        Handler {
            open: |_, _| Err(no_converters()),
            identify: None,
            validate: |_, _| Err(no_converters()),
            write: Some(|_, _, _, _| Err(no_converters())),
            ..self
        }
    }
}

fn no_converters() -> Error {
    Error::new(codes::WRONG_KIND, "this program was built without the converters of other formats")
        .with_remedy("turn on the feature `converters`")
}

pub(crate) type Read<T> = fn(&SourceFile<'_>, &Context) -> Result<Outcome<T>>;
/// The path is there for a format whose extensions stand for different forms.
pub(crate) type Write = fn(&ProjectBundle, &Path, &ExportOptions, &Context) -> Result<Outcome<Export>>;

/// A file that has been recognised.
pub(crate) struct SourceFile<'a> {
    pub(crate) path: &'a Path,
    /// The file's name without its extension, which its scene and assets are named after.
    pub(crate) name: String,
    /// The scene to read, in a format that is read one scene at a time.
    pub(crate) scene: Option<&'a str>,
    /// `None` for a folder.
    pub(crate) content: Option<&'a Bytes>,
    /// The files of a folder that is in memory.
    pub(crate) folder: Option<&'a FileMap>,
    /// The document and the parser's warnings, if the file was recognised by its keys.
    pub(crate) json: Option<&'a Outcome<Json>>,
    /// Where the files that it names come from.
    pub(crate) files: &'a dyn Files,
}

/// A file's exact kind and version, with its content as a project.
pub(crate) struct Identified {
    pub(crate) kind: &'static str,
    pub(crate) version: Option<Json>,
    pub(crate) project: ProjectBundle,
}

impl SourceFile<'_> {
    /// The file's bytes; none for a folder.
    pub(crate) fn bytes(&self) -> Bytes {
        self.content.cloned().unwrap_or_default()
    }

    /// The document of a format that is always recognised by its keys.
    pub(crate) fn document(&self) -> Json {
        self.json.map_or(Json::NULL, |parsed| parsed.value.clone())
    }

    /// The parser's warnings, followed by `diagnostics`.
    pub(crate) fn after_parsing(&self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        match self.json {
            Some(parsed) => parsed.diagnostics.iter().cloned().chain(diagnostics).collect(),
            None => diagnostics,
        }
    }

    /// `read`, with the parser's warnings before its own.
    pub(crate) fn with_parser_warnings<T>(&self, read: Outcome<T>) -> Outcome<T> {
        Outcome::new(read.value, self.after_parsing(read.diagnostics))
    }
}
