//! One record in its tagged chunk.

use awaken_assets::core::Result;

use super::records::*;
use super::skeleton::check_tree;
use super::wire::{Reader, Wire, write_block};

/// One record, as a file holds it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    /// The fields that this build knows.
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
    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Chunk> {
        let position = reader.position();
        let tag = reader.read()?;
        let mut payload = reader.block()?;
        let chunk = Chunk { record: Record::read(tag, &mut payload)?, trailing: payload.into_rest() };
        chunk.check_layout().map_err(|error| error.at_position(position))?;
        Ok(chunk)
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        self.record.tag().write(out);
        write_block(out, |out| {
            self.record.write(out);
            out.extend(&self.trailing);
        });
    }

    pub(super) fn check_layout(&self) -> Result<()> {
        Skeleton::of(&self.record).map_or(Ok(()), check_tree)
    }
}

/// The records of one kind, in order.
pub(super) fn records_of<'a, R: RecordKind + 'a>(chunks: &'a [Chunk]) -> impl Iterator<Item = &'a R> {
    chunks.iter().filter_map(|chunk| R::of(&chunk.record))
}
