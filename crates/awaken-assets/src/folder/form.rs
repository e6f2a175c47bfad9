//! A project as this build saves it: the one form in which a file, a folder and their base are compared.

use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use awaken_core::{Bytes, Context, Diagnostic, Error, Json, Outcome, Result};

use super::join::{self, Joined};
use super::names::Owners;
use super::{Files, codes, cut};
use crate::{PROJECT_VERSION, ProjectBundle, encode_project, files};

pub(super) fn encode(project: &ProjectBundle, context: &Context) -> Result<Bytes> {
    let _phase = context.phase("Packing", 0);
    encode_project(project).map(Bytes::from)
}

/// As [`encode`], but shares `likely` and takes no memory if the bytes are those.
pub(super) fn encode_like(likely: &Bytes, project: &ProjectBundle, context: &Context) -> Result<Bytes> {
    let is_equal = {
        let (_phase, mut rest) = (context.phase("Comparing", 0), Expected(likely));
        project.write_to(&mut rest).is_ok() && rest.0.is_empty()
    };
    if is_equal { Ok(likely.clone()) } else { encode(project, context) }
}

/// The bytes that are still to be written. Writing others fails.
struct Expected<'a>(&'a [u8]);

impl Write for Expected<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.strip_prefix(bytes).ok_or(io::ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A project file.
pub(super) struct Stored {
    pub(super) project: ProjectBundle,
    pub(super) saved: Bytes,
    /// Whether the file's bytes are `saved`.
    pub(super) is_as_saved: bool,
    pub(super) modified: Option<SystemTime>,
}

impl Stored {
    pub(super) fn read(file: &Path, context: &Context) -> Result<Outcome<Stored>> {
        let bytes = files::read(file)?;
        let modified = file.metadata().and_then(|found| found.modified()).ok();
        let decode = || {
            let Outcome { value: project, diagnostics } = ProjectBundle::from_file(file, bytes.clone(), context)?;
            let saved = encode_like(&bytes, &project, context)?;
            let is_as_saved = saved == bytes;
            Ok(Outcome::new(Stored { project, saved, is_as_saved, modified }, diagnostics).in_file(file))
        };
        decode().map_err(|error: Error| error.in_file(file))
    }

    pub(super) fn saved_first_note(&self) -> Option<Diagnostic> {
        let cause = match self.project.stored_version() {
            _ if self.is_as_saved => return None,
            old @ ..PROJECT_VERSION => format!("the file is version {old}"),
            _ if self.project.was_upgraded() => "the file has scenes of an older version".to_owned(),
            _ => "the file is not laid out as this build writes it".to_owned(),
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
    pub(super) fn of_file(file: &Stored) -> Result<Unpackable> {
        Ok(Unpackable { document: unpinned_document(&file.project)?, bytes: file.saved.clone() })
    }

    pub(super) fn of(project: &ProjectBundle, context: &Context) -> Result<Unpackable> {
        // Opening migrates scenes that were put in at an older version, and the folder will be opened.
        let opened = ProjectBundle::from_json(unpinned_document(project)?, context)?.value;
        Ok(Unpackable { document: opened.to_saved_json()?, bytes: encode(&opened, context)? })
    }

    /// The files, once they have been seen to pack to the same bytes.
    pub(super) fn verified_files(&self, earlier: &Owners, context: &Context) -> Result<Files> {
        let files = cut::cut_keeping_names(&self.document, earlier, context);
        let _phase = context.phase("Verifying", 0);
        // Cutting has decoded each PNG already.
        let Joined { document, errors, .. } = join::assemble(&files, &context.limits);
        let packed = (errors.into_iter().next().map_or(Ok(document), Err)).and_then(|document| {
            encode_like(&self.bytes, &ProjectBundle::from_json(document, context)?.value, context)
        });
        let cause = match packed {
            Ok(packed) if packed == self.bytes => return Ok(files),
            Ok(packed) => {
                let agreed = packed.iter().zip(self.bytes.iter()).take_while(|(a, b)| a == b).count();
                format!("they would differ from byte {agreed}")
            }
            Err(error) => error.to_string(),
        };
        let message = format!("the folder would not pack back to the same bytes ({cause}); keep using the file");
        Err(Error::new(codes::NOT_UNPACKABLE, message))
    }
}

/// In a pinned project some pairs may be offsets, and a folder has no offsets for them to mean.
fn unpinned_document(project: &ProjectBundle) -> Result<Json> {
    match project.pinned() {
        Some(doubt) => Err(Error::new(codes::NOT_UNPACKABLE, format!("it cannot be unpacked: {}", doubt.message))),
        None => project.to_saved_json(),
    }
}
