//! The kinds of file that the command knows: one table, which dispatches to the libraries.

mod bg2;
mod content;
mod gltf;
mod project;
mod rig;
mod scene;
mod ship;
mod yugma;

use std::path::{Path, PathBuf};

use awaken_assets::core::{Bytes, Context, Diagnostic, Error, Outcome, Result, codes, json};
use awaken_assets::{ProjectBundle, files};
use awaken_content::Unsupported;
use awaken_interop::{Export, ExportOptions};
use unicode_normalization::UnicodeNormalization;

/// A file that the user named. For a project folder, `bytes` is empty.
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Bytes,
}

/// What `info` says of a file.
pub(crate) struct Description {
    /// More exact than the format's name where that covers several, as for content files.
    pub(crate) kind: &'static str,
    pub(crate) version: Option<awaken_assets::core::Json>,
    /// Its content as a project, from which the counts and sizes come.
    pub(crate) project: ProjectBundle,
}

type Open = fn(&Input, &Context) -> Result<Outcome<ProjectBundle>>;
type Describe = fn(&Input, &Context) -> Result<Outcome<Description>>;
type Write = fn(&ProjectBundle, &Path, &ExportOptions, &Context) -> Result<Outcome<Export>>;

pub(crate) struct Format {
    pub(crate) name: &'static str,
    /// How its files' names end, in lower case and with the dot. Only an output is told by these.
    pub(crate) extensions: &'static [&'static str],
    pub(crate) sniff: fn(&[u8]) -> bool,
    /// Its content as a project.
    pub(crate) open: Open,
    /// `None` when the format's name and `open` say all.
    pub(crate) describe: Option<Describe>,
    /// Every problem of the file, one that stops the reading included.
    pub(crate) validate: fn(&Input, &Context) -> Vec<Diagnostic>,
    /// Makes the files for an output path. `None` when `convert` cannot write the format.
    pub(crate) write: Option<Write>,
}

/// In the order in which they are tried.
fn all() -> impl Iterator<Item = &'static Format> {
    [
        project::FORMATS,
        ship::FORMATS,
        content::FORMATS,
        gltf::FORMATS,
        bg2::FORMATS,
        rig::FORMATS,
        yugma::FORMATS,
        scene::FORMATS,
    ]
    .into_iter()
    .flatten()
}

impl Format {
    /// The format that an output's name asks for.
    pub(crate) fn of_name(path: &Path) -> Option<&'static Format> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let matching = all().flat_map(|format| format.extensions.iter().map(move |extension| (format, extension)));
        matching
            .filter(|(_, extension)| name.ends_with(*extension))
            .max_by_key(|(_, extension)| extension.len())
            .map(|(format, _)| format)
    }

    /// The formats whose files may begin with `start`. One of JSON is known only from its whole text.
    pub(crate) fn of_start(start: &[u8]) -> impl Iterator<Item = &'static Format> {
        all().filter(move |format| (format.sniff)(start))
    }

    /// The endings of the names that `convert` can write.
    pub(crate) fn writable_extensions() -> Vec<&'static str> {
        all().filter(|format| format.write.is_some()).flat_map(|format| format.extensions).copied().collect()
    }
}

impl Input {
    pub(crate) fn read(path: &Path, context: &Context) -> Result<Input> {
        let _phase = context.phase("Reading file", 0);
        let bytes = if path.is_dir() { Bytes::default() } else { files::read(path)? };
        Ok(Input { path: path.to_owned(), bytes })
    }

    /// The folder in which the files that it names are looked for.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// The file's name without its extension, in the composed form of Unicode, which ids have.
    pub(crate) fn stem(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let ending = |extension: &&str| {
            name.len()
                .checked_sub(extension.len())
                .filter(|&at| name.get(at..).is_some_and(|end| end.eq_ignore_ascii_case(extension)))
        };
        let known = all().flat_map(|format| format.extensions).filter_map(ending).min();
        name[..known.or_else(|| name.rfind('.')).filter(|&at| at > 0).unwrap_or(name.len())].nfc().collect()
    }

    /// Its format, by its content. The error says why it is none.
    pub(crate) fn format(&self, context: &Context) -> Result<&'static Format> {
        if self.path.is_dir() {
            return Ok(&project::FORMATS[0]);
        }
        let known = json::check_real_content(&self.bytes)
            .and_then(|()| all().find(|format| (format.sniff)(&self.bytes)).ok_or_else(|| self.why_unknown(context)));
        known.map_err(|error| error.in_file(&self.path))
    }

    fn why_unknown(&self, context: &Context) -> Error {
        if let Some(model) = Unsupported::sniff(&self.path, &self.bytes).filter(Unsupported::is_model) {
            return model.error();
        }
        let start = &self.bytes[..self.bytes.len().min(256)];
        let is_utf16 =
            start.starts_with(&[0xFF, 0xFE]) || start.starts_with(&[0xFE, 0xFF]) || start.starts_with(b"{\0");
        let may_be_json = is_utf16 || (start.contains(&b'{') && !start.contains(&0));
        json::parse_file(&self.bytes, &context.limits).err().filter(|_| may_be_json).unwrap_or_else(|| {
            let names: Vec<&str> = all().map(|format| format.name).collect();
            Error::new(
                codes::WRONG_KIND,
                format!("this is no kind of file that we read ({}); check the path", names.join(", ")),
            )
        })
    }

    /// Its content as a project, whatever its format.
    pub(crate) fn open(&self, context: &Context) -> Result<Outcome<ProjectBundle>> {
        (self.format(context)?.open)(self, context)
    }
}
