//! A project as this build saves it: the one form in which a file, a folder and their base are compared.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use awaken_core::{Bytes, Context, Diagnostic, Error, Json, Outcome, Result};

use super::assemble::Assembly;
use super::file_tree::FileMap;
use super::names::PathsByPointer;
use super::recompression::keep_earlier_compression;
use super::{codes, split};
use crate::{PROJECT_VERSION, ProjectBundle, encode_project, files};

pub(super) fn encode(project: &ProjectBundle, context: &Context) -> Result<Bytes> {
    let _phase = context.phase("Packing", 0);
    encode_project(project).map(Bytes::from)
}

/// As [`encode`], but shares `likely` and takes no memory if the bytes are those.
pub(super) fn encode_like(likely: &Bytes, project: &ProjectBundle, context: &Context) -> Result<Bytes> {
    if saves_as(project, likely, context) { Ok(likely.clone()) } else { encode(project, context) }
}

fn saves_as(project: &ProjectBundle, bytes: &[u8], context: &Context) -> bool {
    let _phase = context.phase("Comparing", 0);
    let mut remaining = Remaining(bytes);
    let is_prefix = project.write_to(&mut remaining).is_ok();
    is_prefix && remaining.0.is_empty()
}

/// The bytes that are still to be written. Writing others fails.
struct Remaining<'a>(&'a [u8]);

impl Write for Remaining<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.strip_prefix(bytes).ok_or(io::ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A project file, with the bytes that saving it would give.
pub(super) struct ProjectFile {
    pub(super) project: ProjectBundle,
    pub(super) saved: Bytes,
    /// Whether the file's bytes are `saved`.
    pub(super) is_as_saved: bool,
    pub(super) modified: Option<SystemTime>,
}

impl ProjectFile {
    /// Reads `file`, to be compared with the folder at `root`.
    pub(super) fn read(file: &Path, root: &Path, context: &Context) -> Result<Outcome<ProjectFile>> {
        let bytes = files::read(file)?;
        let modified = file.metadata().and_then(|found| found.modified()).ok();
        let Outcome { value: mut project, diagnostics } = ProjectBundle::from_file(file, bytes.clone(), context)?;
        if project.stored_version() < PROJECT_VERSION {
            keep_earlier_compression(&mut project, file, root, context).map_err(|error| error.in_file(file))?;
        }
        let saved = encode_like(&bytes, &project, context).map_err(|error| error.in_file(file))?;
        let is_as_saved = saved == bytes;
        Ok(Outcome::new(ProjectFile { project, saved, is_as_saved, modified }, diagnostics))
    }

    pub(super) fn saved_first_note(&self) -> Option<Diagnostic> {
        if self.is_as_saved {
            return None;
        }
        let cause = if self.project.stored_version() < PROJECT_VERSION {
            format!("the file is version {}", self.project.stored_version())
        } else if self.project.was_upgraded() {
            "the file has scenes of an older version".to_owned()
        } else {
            "the file is not laid out as this build writes it".to_owned()
        };
        let message = format!("{cause}, so the folder holds it as this build saves it (version {PROJECT_VERSION})");
        Some(Diagnostic::info(codes::SAVED_FIRST, message))
    }
}

/// A project that a folder can hold, and the bytes that the folder must pack to.
pub(super) struct Unpackable {
    document: Json,
    pub(super) bytes: Bytes,
}

impl Unpackable {
    pub(super) fn of_file(file: &ProjectFile) -> Result<Unpackable> {
        Ok(Unpackable { document: unpinned_document(&file.project)?, bytes: file.saved.clone() })
    }

    pub(super) fn of(project: &ProjectBundle, context: &Context) -> Result<Unpackable> {
        // Opening migrates scenes that were put in at an older version, and the folder will be opened.
        let opened = ProjectBundle::from_json(unpinned_document(project)?, context)?.value;
        Ok(Unpackable { document: opened.to_saved_json()?, bytes: encode(&opened, context)? })
    }

    /// The files, once they have been seen to pack to the same bytes.
    pub(super) fn verified_files(&self, earlier: &PathsByPointer, context: &Context) -> Result<FileMap> {
        let files = split::split_keeping_names(&self.document, earlier, context);
        let _phase = context.phase("Verifying", 0);
        let refusal = |cause: &dyn Display| {
            Error::new(codes::NOT_UNPACKABLE, format!("the folder would not pack back to the same bytes ({cause})"))
                .with_remedy("keep using the file")
        };
        let packed = self.pack(&files, context).map_err(|error| refusal(&error).caused_by(error))?;
        if packed != self.bytes {
            let agreed = packed.iter().zip(self.bytes.iter()).take_while(|(a, b)| a == b).count();
            return Err(refusal(&format_args!("they would differ from byte {agreed}")));
        }
        Ok(files)
    }

    /// Splitting has decoded each PNG already, so this does not.
    fn pack(&self, files: &FileMap, context: &Context) -> Result<Bytes> {
        let Assembly { document, errors, .. } = Assembly::of(files, &context.limits);
        if let Some(error) = errors.into_iter().next() {
            return Err(error);
        }
        encode_like(&self.bytes, &ProjectBundle::from_json(document, context)?.value, context)
    }
}

/// In a pinned project some pairs may be offsets, and a folder has no offsets for them to mean.
fn unpinned_document(project: &ProjectBundle) -> Result<Json> {
    let Some(reason) = project.pinned() else { return project.to_saved_json() };
    let mut refusal = Diagnostic::error(codes::NOT_UNPACKABLE, format!("it cannot be unpacked: {}", reason.message));
    refusal.remedy = reason.remedy.clone();
    Err(refusal.into())
}
