//! A project as this build saves it: the one form in which a file, a folder and their base are compared.

use std::fmt::Display;
use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

use awaken_core::{Bytes, Context, Diagnostic, Error, Json, Outcome, Result};

use super::assemble::Assembly;
use super::cache::Observation;
use super::codes;
use super::file_tree::{FileMap, FileTree};
use super::loaded::LoadedFolder;
use super::recompression::keep_earlier_compression;
use crate::container::LaidOut;
use crate::files::equal::holds;
use crate::files::fingerprint::Fingerprint;
use crate::files::stamp::Stamp;
use crate::{PROJECT_VERSION, ProjectBundle, files};

/// The project's file, which shares the project's memory until it is written.
pub(super) fn lay_out(project: &ProjectBundle, context: &Context) -> Result<LaidOut> {
    let _phase = context.phase("Packing", 0);
    project.laid_out()
}

pub(super) fn encode(packed: &LaidOut) -> Result<Bytes> {
    let mut bytes = Vec::with_capacity(packed.file_length());
    packed.write_to(&mut bytes)?;
    Ok(bytes.into())
}

pub(super) fn writes(packed: &LaidOut, bytes: &[u8]) -> bool {
    packed.file_length() == bytes.len() && holds(bytes, |out| packed.write_to(out)).unwrap_or(false)
}

/// A project file, with the bytes that saving it would give.
#[derive(Clone)]
pub(super) struct ProjectFile {
    pub(super) project: ProjectBundle,
    packed: LaidOut,
    pub(super) saved: Bytes,
    /// Whether the file's bytes are `saved`.
    pub(super) is_as_saved: bool,
    /// What was noticed in reading it.
    pub(super) notes: Vec<Diagnostic>,
    bytes: Bytes,
    /// From before it was read.
    metadata: Option<Metadata>,
}

impl ProjectFile {
    /// Reads `file`, to be compared with the folder at `root`.
    pub(super) fn read(file: &Path, root: &Path, context: &Context) -> Result<ProjectFile> {
        let metadata = file.metadata().ok();
        let settled = metadata.as_ref().map(Stamp::of).filter(Stamp::is_settled);
        let bytes = files::read(file)?;
        let Outcome { value: mut project, diagnostics: notes } =
            ProjectBundle::from_file(file, bytes.clone(), context)?;
        if let Some((source, stamp)) = project.source().zip(settled) {
            source.verified_by(stamp);
        }
        if project.stored_version() < PROJECT_VERSION {
            keep_earlier_compression(&mut project, file, root, context).map_err(|error| error.in_file(file))?;
        }
        let packed = lay_out(&project, context).map_err(|error| error.in_file(file))?;
        let is_as_saved = writes(&packed, &bytes);
        let saved = if is_as_saved { bytes.clone() } else { encode(&packed)? };
        Ok(ProjectFile { project, packed, saved, is_as_saved, notes, bytes, metadata })
    }

    pub(super) fn modified(&self) -> Option<SystemTime> {
        self.metadata.as_ref()?.modified().ok()
    }

    /// `None` for a pipe.
    pub(super) fn observation(&self) -> Option<Observation> {
        let metadata = self.metadata.as_ref().filter(|metadata| metadata.is_file())?;
        Some(Observation { stamp: Stamp::of(metadata), content: Fingerprint::of(&self.bytes) })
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

/// A project that a folder can hold, and the file that the folder must pack to.
pub(super) struct Unpackable {
    pub(super) document: Json,
    pub(super) packed: LaidOut,
}

impl Unpackable {
    pub(super) fn of_file(file: &ProjectFile) -> Result<Unpackable> {
        Ok(Unpackable { document: unpinned_document(&file.project)?, packed: file.packed.clone() })
    }

    pub(super) fn of(project: &ProjectBundle, context: &Context) -> Result<Unpackable> {
        // Opening migrates scenes that were put in at an older version, and the folder will be opened.
        let opened = ProjectBundle::from_json(unpinned_document(project)?, context)?.value;
        Ok(Unpackable { document: opened.to_saved_json()?, packed: lay_out(&opened, context)? })
    }

    /// The files that are to replace those of `old`, once they have been seen to pack to the same bytes.
    pub(super) fn verified_files(&self, old: &LoadedFolder<impl FileTree>, context: &Context) -> Result<FileMap> {
        let files = old.split(&self.document, context);
        let _phase = context.phase("Verifying", 0);
        let refusal = |cause: &dyn Display| {
            Error::new(codes::NOT_UNPACKABLE, format!("the folder would not pack back to the same bytes ({cause})"))
                .with_remedy("keep using the file")
        };
        let packed = pack(&files, context).map_err(|error| refusal(&error).caused_by(error))?;
        if !packed.is_like(&self.packed) {
            let agreed = encode(&packed)?.iter().zip(encode(&self.packed)?.iter()).take_while(|(a, b)| a == b).count();
            return Err(refusal(&format_args!("they would differ from byte {agreed}")));
        }
        Ok(files)
    }
}

/// Splitting has checked each PNG already, so this does not.
fn pack(files: &FileMap, context: &Context) -> Result<LaidOut> {
    let Assembly { document, errors, .. } = Assembly::of(files, &context.limits);
    if let Some(error) = errors.into_iter().next() {
        return Err(error);
    }
    ProjectBundle::from_json(document, context)?.value.laid_out()
}

/// In a pinned project some pairs may be offsets, and a folder has no offsets for them to mean.
fn unpinned_document(project: &ProjectBundle) -> Result<Json> {
    let Some(reason) = project.pinned() else { return project.to_saved_json() };
    let mut refusal = Diagnostic::error(codes::NOT_UNPACKABLE, format!("it cannot be unpacked: {}", reason.message));
    refusal.remedy = reason.remedy.clone();
    Err(refusal.into())
}
