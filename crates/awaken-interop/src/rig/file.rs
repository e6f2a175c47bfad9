//! The container: a header, then tagged chunks.
//!
//! Invariant: what this build does not know, a whole chunk or the end of one, is written back as it was read.

use awaken_assets::core::{Diagnostic, Error, Outcome, Position, Result, codes, json};

use super::check;
use super::chunk::{Chunk, RecordKind, records_of};
use super::records::Scene;
use super::wire::{Reader, Wire};
use crate::converter::errors_as_warnings;

const MAGIC: [u8; 4] = *b"RIGS";

/// The version of the files that this build makes.
pub const RIG_VERSION: u32 = 1;

/// A `.rigscene` file or, with a single record, a `.rigpart` file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigFile {
    /// The version that it was read with.
    pub version: u32,
    /// In the order of the file, which gives each record its index among those of its kind.
    pub chunks: Vec<Chunk>,
}

impl Chunk {
    /// The bytes of a `.rigpart` file: this chunk alone, for use in other scenes.
    pub fn export(&self) -> Result<Vec<u8>> {
        RigFile { chunks: vec![self.clone()], ..RigFile::default() }.encode()
    }
}

impl Default for RigFile {
    fn default() -> RigFile {
        RigFile { version: RIG_VERSION, chunks: Vec::new() }
    }
}

impl RigFile {
    /// Reads a file of any version. What [`check`](Self::check) finds comes back as warnings and notes.
    pub fn decode(file: &[u8]) -> Result<Outcome<RigFile>> {
        RigFile::decode_checked(file).map(errors_as_warnings)
    }

    /// Reads a file, with each finding at its full severity and at the offset of its chunk.
    pub(super) fn decode_checked(file: &[u8]) -> Result<Outcome<RigFile>> {
        json::check_real_content(file)?;
        if !file.iter().zip(&MAGIC).all(|(found, expected)| found == expected) {
            let message = "this is not a rig file, which starts with RIGS";
            return Err(Error::new(codes::WRONG_KIND, message)
                .with_remedy("check the file")
                .at_position(Position::Byte(0)));
        }
        let mut reader = Reader::new(file);
        let _magic: [u8; 4] = reader.read()?;
        let mut rig = RigFile { version: reader.read()?, chunks: Vec::new() };
        let mut positions = Vec::new();
        while !reader.is_empty() {
            positions.push(reader.position());
            rig.chunks.push(Chunk::read(&mut reader)?);
        }
        let diagnostics = rig.findings(&positions);
        Ok(Outcome::new(rig, diagnostics))
    }

    /// The bytes of the file. A skeleton that could not be read back is an error.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut out = MAGIC.to_vec();
        self.version.write(&mut out);
        for chunk in &self.chunks {
            chunk.check_layout()?;
            chunk.write(&mut out);
        }
        Ok(out)
    }

    /// Indices that point nowhere, lists of the wrong length, and numbers that are not finite. A finding's pointer
    /// is its record's kind and index, as in `/meshes/0`.
    pub fn check(&self) -> Vec<Diagnostic> {
        self.findings(&[])
    }

    /// `positions` are those of the chunks, if the file was read from bytes.
    fn findings(&self, positions: &[Position]) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        if self.version > RIG_VERSION {
            let what = format!("this rig file is version {}, and this build knows {RIG_VERSION}", self.version);
            findings
                .push(Diagnostic::warning(codes::NEWER_VERSION, format!("{what}; what is new in it is kept unread")));
        }
        findings.extend(check::chunks(&self.chunks, positions));
        findings
    }

    /// The records of one kind, in order. Other records name them by their index here.
    pub fn iter<'a, R: RecordKind + 'a>(&'a self) -> impl Iterator<Item = &'a R> {
        records_of(&self.chunks)
    }

    /// The records of one kind, for changing.
    pub fn iter_mut<'a, R: RecordKind + 'a>(&'a mut self) -> impl Iterator<Item = &'a mut R> {
        self.chunks.iter_mut().filter_map(|chunk| R::of_mut(&mut chunk.record))
    }

    /// Its scene, which a part does not have. Of several, the first counts.
    pub fn scene(&self) -> Option<&Scene> {
        self.iter().next()
    }

    /// Adds a record or chunk, and returns its index among those of its kind.
    pub fn push(&mut self, chunk: impl Into<Chunk>) -> u32 {
        let chunk = chunk.into();
        let index = self.chunks.iter().filter(|other| other.record.tag() == chunk.record.tag()).count();
        self.chunks.push(chunk);
        index as u32
    }

    /// Adds the record of a `.rigpart` file, and returns its index among those of its kind.
    pub fn import(&mut self, part: &[u8]) -> Result<Outcome<u32>> {
        let Outcome { value: part, diagnostics } = RigFile::decode(part)?;
        match <[Chunk; 1]>::try_from(part.chunks) {
            Ok([chunk]) => Ok(Outcome::new(self.push(chunk), diagnostics)),
            Err(chunks) => {
                let message = format!("a rig part has one record, and this file has {}", chunks.len());
                Err(Error::new(codes::WRONG_KIND, message).with_remedy("export one"))
            }
        }
    }
}

/// Whether the file starts as a rig scene or part does. Four bytes are enough to tell.
pub fn sniff(file: &[u8]) -> bool {
    file.starts_with(&MAGIC)
}
