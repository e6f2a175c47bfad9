//! Projects to and from bytes and files.

use std::io::Write;
use std::path::Path;

use awaken_core::{Bytes, Context, Diagnostic, Error, Json, Outcome, Result, Severity, codes, json};

use super::bundle::ProjectBundle;
use super::magic::{MAGIC, is_project};
use super::open_scene;
use super::upgrade::{self, PROJECT_VERSION};
use crate::container::{self, Header};
use crate::document::{says_package, unrecognised};
use crate::files::{self, Backup, Source, Transaction, WriteOptions, Written};
use crate::{Document, Setting, Table};

/// How many bytes from its start [`is_package`] needs of a container, given at least the first 12; else 0.
pub fn metadata_end(start: &[u8]) -> u64 {
    Header::read(&start[..start.len().min(Header::SIZE)]).map_or(0, |header| header.json_end())
}

/// Whether a container says that it is a [package](Document::is_package). Its spans are not looked at, and its JSON
/// may be cut short, so a damaged package is still recognised.
pub fn is_package(container: &[u8]) -> bool {
    let end = metadata_end(container).min(container.len() as u64) as usize;
    let Some(Ok(text)) = container.get(Header::SIZE..end).map(std::str::from_utf8) else { return false };
    let key = format!("\"{}\"", Setting::Package);
    if !text.contains(&key) {
        return false;
    }
    match text.trim_end_matches('\0').parse::<Json>() {
        Ok(root) => says_package(&root),
        Err(_) => text.contains(&format!("{key}:true")),
    }
}

/// Reads a project of any version and upgrades it. The project keeps its [`warnings`](ProjectBundle::warnings).
pub fn decode_project(file: impl Into<Bytes>) -> Result<ProjectBundle> {
    Ok(decode_project_with(file, &Context::default())?.value)
}

/// Reads a project of any version and upgrades it.
///
/// This checks the header, the JSON and the spans. An asset is decoded only if its upgrade needs that.
pub fn decode_project_with(file: impl Into<Bytes>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    read_leniently(&file.into(), context)?.without_errors()
}

/// As [`decode_project_with`], but every bad span is a diagnostic of error severity.
pub(crate) fn read_leniently(file: &Bytes, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let version = check_header(file)?;
    let mut diagnostics = Vec::new();
    let container = {
        let _phase = context.phase("Reading metadata", 0);
        container::read(file, &context.limits)?.report_to(&mut diagnostics)
    };
    let project = upgraded(container.root, version, context)?.report_to(&mut diagnostics);
    Ok(Outcome::new(project.with_pinned(container.pinned).with_warnings(diagnostics.clone()), diagnostics))
}

fn check_header(file: &[u8]) -> Result<u32> {
    json::check_real_content(file)?;
    if !is_project(file) {
        let start = file[..file.len().min(4)].escape_ascii();
        let cause = format!("this is not an Awaken project: it starts with \"{start}\", not AWKN or FRGE");
        return Err(Error::new(codes::WRONG_KIND, cause).with_remedy("check the path"));
    }
    match Header::read(file)?.version.get() {
        0 => {
            let cause = "this project says version 0, which does not exist";
            Err(Error::new(codes::WRONG_KIND, cause).with_remedy("restore it from a copy"))
        }
        version if version > PROJECT_VERSION => {
            let cause = format!("this project is version {version}, but this build reads up to {PROJECT_VERSION}");
            Err(Error::new(codes::NEWER_VERSION, cause).with_remedy("use a later build"))
        }
        version => Ok(version),
    }
}

fn upgraded(root: Json, version: u32, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let stored = Document::new(root, &context.limits)?;
    let mut diagnostics = Vec::new();
    let upgrade::Upgraded { document, blocked, changed } =
        upgrade::upgrade(&stored, version, context)?.report_to(&mut diagnostics);
    diagnostics.extend(Table::ALL.iter().filter_map(|&table| unrecognised_in(&document, table)));
    diagnostics.extend(open_scene::stored_twice(&document));
    let project = ProjectBundle {
        stored_version: version,
        as_stored: changed.then_some(stored),
        blocked,
        warnings: diagnostics.clone(),
        ..ProjectBundle::of(document)
    };
    Ok(Outcome::new(project, diagnostics))
}

/// One warning a table, since another writer's habits show in all its records.
fn unrecognised_in(document: &Document, table: Table) -> Option<Diagnostic> {
    let mut assets = document.unrecognised_in(table);
    let first = assets.next()?;
    let mut warning = Diagnostic::from(unrecognised(&first).at(document.pointer_to(&first)));
    let others = assets.count();
    if others > 0 {
        warning.message += &format!(", nor are {others} more of {table}");
    }
    Some(warning.with_severity(Severity::Warning))
}

/// The bytes of a project as the current version. The same project always gives the same bytes.
pub fn encode_project(project: &ProjectBundle) -> Result<Vec<u8>> {
    project.write_sized(Vec::with_capacity)
}

impl ProjectBundle {
    /// Opens a project file of any version. The project keeps its [`warnings`](Self::warnings).
    pub fn open(path: impl AsRef<Path>) -> Result<ProjectBundle> {
        Ok(ProjectBundle::open_with(path, &Context::default())?.value)
    }

    /// Opens a project file of any version.
    pub fn open_with(path: impl AsRef<Path>, context: &Context) -> Result<Outcome<ProjectBundle>> {
        let file = {
            let _phase = context.phase("Reading file", 0);
            files::read(&path)?
        };
        ProjectBundle::from_file(path.as_ref(), file, context)
    }

    /// As [`open_with`](Self::open_with), for the bytes that the caller has already read from `path`.
    pub fn from_file(path: &Path, file: Bytes, context: &Context) -> Result<Outcome<ProjectBundle>> {
        let source = Source::of_file(path, &file);
        let decoded = decode_project_with(file, context).map_err(|error| error.in_file(path))?;
        let Outcome { value, diagnostics } = decoded.in_file(path);
        Ok(Outcome::new(value.with_source(source).with_warnings(diagnostics.clone()), diagnostics))
    }

    /// Takes a document of the current version, such as [`to_saved_json`](Self::to_saved_json) gives, as a project.
    ///
    /// The document of a [`pinned`](Self::pinned) project lacks the bytes that are in doubt, so do not pass one.
    pub fn from_json(document: Json, context: &Context) -> Result<Outcome<ProjectBundle>> {
        upgraded(document, PROJECT_VERSION, context)
    }

    /// The document that a save writes, or the reason why it cannot be saved.
    pub fn to_saved_json(&self) -> Result<Json> {
        self.check_can_be_saved()?;
        let mut document = self.document.clone();
        open_scene::share_with_library(&mut document);
        Ok(document.root.clone())
    }

    /// Refuses a project that still has a record which its upgrade could not convert.
    pub fn check_can_be_saved(&self) -> Result<()> {
        match self.blocked.iter().find(|blocked| blocked.still_holds(self)) {
            Some(blocked) => Err(blocked.reason.clone().into()),
            None => Ok(()),
        }
    }

    /// Writes the project as the current version.
    pub fn write_to(&self, out: &mut dyn Write) -> Result<()> {
        self.write_sized(|_| out).map(drop)
    }

    /// [`write_to`](Self::write_to) a writer that `open` makes, given the length of the file.
    pub fn write_sized<W: Write>(&self, open: impl FnOnce(usize) -> W) -> Result<W> {
        let laid_out = self.laid_out()?;
        let mut out = open(laid_out.file_length());
        laid_out.write_to(&mut out)?;
        Ok(out)
    }

    pub(crate) fn laid_out(&self) -> Result<container::LaidOut> {
        container::LaidOut::new((MAGIC, PROJECT_VERSION), &self.to_saved_json()?, self.pinned.as_ref(), self.limits())
    }

    /// Saves the project as the current version, in a [`Transaction`] of its own.
    ///
    /// The file that it was opened from is refused if another program has changed it since. The old file is kept as
    /// `<file>.bak` unless it is that file and nothing of it is lost: no upgrade, no duplicate key, and no asset or
    /// setting replaced or removed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Written> {
        self.save_with(path, WriteOptions::default(), &Context::default())
    }

    /// [`save`](Self::save), with options and progress.
    pub fn save_with(&self, path: impl AsRef<Path>, options: WriteOptions, context: &Context) -> Result<Written> {
        let mut transaction = Transaction::new(context).dry_run(options.dry_run);
        let written = self.stage(&mut transaction, path.as_ref(), options.back_up)?;
        transaction.commit()?;
        Ok(written)
    }

    /// [`save`](Self::save), as a part of `transaction`.
    pub fn save_in(&self, transaction: &mut Transaction, path: impl AsRef<Path>) -> Result<Written> {
        self.stage(transaction, path.as_ref(), false)
    }

    /// With `back_up`, the old file is kept in any case.
    fn stage(&self, transaction: &mut Transaction, path: &Path, back_up: bool) -> Result<Written> {
        let context = transaction.context().clone();
        let _phase = context.phase("Writing file", 0);
        let needs_backup = self.prepare_to_replace(path, transaction);
        let backup = if back_up || needs_backup { Backup::Always } else { Backup::NotNeeded };
        transaction.write_with(path, backup, |out| self.write_to(out))
    }

    /// Has `transaction` watch `path` if the project came from there, and says whether what is there needs a backup.
    pub(crate) fn prepare_to_replace(&self, path: &Path, transaction: &mut Transaction) -> bool {
        let Some(source) = self.source().filter(|source| source.is_at(path)) else { return true };
        transaction.expect(source);
        self.has_lost_data
            || self.stored_version < PROJECT_VERSION
            || self.was_upgraded()
            || self.warnings.iter().any(|warning| warning.code == codes::DUPLICATE_KEY)
    }
}
