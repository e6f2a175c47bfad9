//! The container: a header, then tagged chunks.
//!
//! Invariant: what this build does not know, a whole chunk or the end of one, is written back as it was read.

use awaken_assets::core::{Diagnostic, Error, Outcome, Position, Result, codes, json};

use super::records::*;
use super::wire::{Reader, Wire, write_block};
use super::{check, skeleton};
use crate::stage::softened;

const MAGIC: [u8; 4] = *b"RIGS";

/// The version of the files that this build makes.
pub const RIG_VERSION: u32 = 1;

/// A `.rigscene` file or, with a single record, a `.rigpart` file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigFile {
    /// The version that it was read with.
    pub version: u32,
    /// Its chunks, in order.
    pub chunks: Vec<Chunk>,
}

/// One record, as a file holds it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    /// The record.
    pub record: Record,
    /// Bytes after the last field that this build knows: all of them, for an unknown record.
    pub trailing: Vec<u8>,
}

/// A type that is one kind of [`Record`].
pub trait RecordKind: Into<Record> {
    /// The content of `record`, if it is of this kind.
    fn of(record: &Record) -> Option<&Self>;

    /// The same, for changing.
    fn of_mut(record: &mut Record) -> Option<&mut Self>;
}

macro_rules! kinds {
    ($($kind:ident = $tag:literal in $plural:literal,)*) => {
        /// The content of a [`Chunk`].
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Record {
            $(#[doc = concat!("See [`", stringify!($kind), "`].")] $kind($kind),)*
            /// A chunk with this tag, which this build does not know.
            Unknown([u8; 4]),
        }

        impl Record {
            /// The four bytes that its chunk starts with.
            pub fn tag(&self) -> [u8; 4] {
                match self {
                    $(Record::$kind(_) => *$tag,)*
                    Record::Unknown(tag) => *tag,
                }
            }

            /// What records of its kind are called in reports, such as `meshes`.
            pub fn kind_name(&self) -> &'static str {
                match self {
                    $(Record::$kind(_) => $plural,)*
                    Record::Unknown(_) => "unknown",
                }
            }

            pub(super) fn is_finite(&self) -> bool {
                match self {
                    $(Record::$kind(record) => record.is_finite(),)*
                    Record::Unknown(_) => true,
                }
            }

            fn read(tag: [u8; 4], payload: &mut Reader<'_>) -> Result<Record> {
                match &tag {
                    $($tag => payload.read().map(Record::$kind),)*
                    _ => Ok(Record::Unknown(tag)),
                }
            }

            fn write(&self, out: &mut Vec<u8>) {
                match self {
                    $(Record::$kind(record) => record.write(out),)*
                    Record::Unknown(_) => {}
                }
            }
        }

        $(
            impl From<$kind> for Record {
                fn from(record: $kind) -> Record {
                    Record::$kind(record)
                }
            }

            impl RecordKind for $kind {
                fn of(record: &Record) -> Option<&$kind> {
                    if let Record::$kind(record) = record { Some(record) } else { None }
                }

                fn of_mut(record: &mut Record) -> Option<&mut $kind> {
                    if let Record::$kind(record) = record { Some(record) } else { None }
                }
            }
        )*
    };
}

kinds! {
    Scene = b"SCNE" in "scenes",
    Mesh = b"MESH" in "meshes",
    SkinWeights = b"WGHT" in "skinWeights",
    SkeletonAttachment = b"ATCH" in "attachments",
    Skeleton = b"SKEL" in "skeletons",
    SkeletonInfo = b"SKIF" in "skeletonInfos",
    UvSet = b"UVST" in "uvSets",
    Animation = b"ANIM" in "animations",
    Deformer = b"DFRM" in "deformers",
    Spline = b"SPLN" in "splines",
}

impl<R: Into<Record>> From<R> for Chunk {
    fn from(record: R) -> Chunk {
        Chunk { record: record.into(), trailing: Vec::new() }
    }
}

impl Chunk {
    /// The bytes of a `.rigpart` file: this chunk alone, for use in other scenes.
    pub fn export(&self) -> Result<Vec<u8>> {
        RigFile { chunks: vec![self.clone()], ..RigFile::default() }.encode()
    }

    fn read(reader: &mut Reader<'_>) -> Result<Chunk> {
        let (position, tag, mut payload) = (reader.position(), reader.read()?, reader.block()?);
        let chunk = Chunk { record: Record::read(tag, &mut payload)?, trailing: payload.into_rest() };
        chunk.check_layout().map_err(|error| error.at_position(position))?;
        Ok(chunk)
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.record.tag().write(out);
        write_block(out, |out| {
            self.record.write(out);
            out.extend(&self.trailing);
        });
    }

    fn check_layout(&self) -> Result<()> {
        Skeleton::of(&self.record).map_or(Ok(()), skeleton::check_tree)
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
        RigFile::decode_checked(file).map(softened)
    }

    /// Reads a file, with each finding at its full severity and at the offset of its chunk.
    pub(super) fn decode_checked(file: &[u8]) -> Result<Outcome<RigFile>> {
        json::check_real_content(file)?;
        if !file.iter().zip(&MAGIC).all(|(found, expected)| found == expected) {
            let message = "this is not a rig file, which starts with RIGS; check the file";
            return Err(Error::new(codes::WRONG_KIND, message).at_position(Position::Byte(0)));
        }
        let mut reader = Reader::new(file);
        reader.read::<[u8; 4]>()?;
        let mut rig = RigFile { version: reader.read()?, chunks: Vec::new() };
        let mut positions = Vec::new();
        while !reader.is_empty() {
            positions.push(reader.position());
            rig.chunks.push(Chunk::read(&mut reader)?);
        }
        let diagnostics = check::file(&rig, &positions);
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
        check::file(self, &[])
    }

    /// The records of one kind, in order. Other records name them by their index here.
    pub fn iter<'a, R: RecordKind + 'a>(&'a self) -> impl Iterator<Item = &'a R> {
        self.chunks.iter().filter_map(|chunk| R::of(&chunk.record))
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
                let message = format!("a rig part has one record, and this file has {}; export one", chunks.len());
                Err(Error::new(codes::WRONG_KIND, message))
            }
        }
    }
}

/// Whether the file starts as a rig scene or part does. Four bytes are enough to tell.
pub fn sniff(file: &[u8]) -> bool {
    file.starts_with(&MAGIC)
}
