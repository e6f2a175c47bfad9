//! The binary container of projects, packages and ship files: a header, JSON, and a blob of spans.
//!
//! Invariant: once read, a span is `Bytes` standing where its pair stood. `survey` is the one place that decides
//! which pairs are spans, and the writer runs it too, so that what we write reads back as it was meant.

mod layout;
mod survey;
mod tiling;

use std::collections::BTreeSet;
use std::io::Write;

use awaken_core::json;
use awaken_core::{Bytes, Diagnostic, Error, Json, Limits, Outcome, Position, Result, codes as core_codes};
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::codes;

const ALIGNMENT: usize = 4;

fn aligned(offset: usize) -> usize {
    offset.next_multiple_of(ALIGNMENT)
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Header {
    pub(crate) magic: [u8; 4],
    pub(crate) version: U32,
    json_length: U32,
}

impl Header {
    pub(crate) const SIZE: usize = size_of::<Header>();

    pub(crate) fn json_end(&self) -> usize {
        Header::SIZE.saturating_add(self.json_length.get() as usize)
    }

    /// Whether `file` starts with `magic`, in either byte order, or is cut short within it.
    pub(crate) fn has_magic(file: &[u8], magic: &[u8; 4]) -> bool {
        let start = &file[..file.len().min(4)];
        let reversed = [magic[3], magic[2], magic[1], magic[0]];
        !start.is_empty() && (magic.starts_with(start) || reversed.starts_with(start))
    }

    pub(crate) fn read(file: &[u8]) -> Result<Header> {
        json::check_real_content(file)?;
        Header::read_from_prefix(file)
            .map(|(header, _)| header)
            .map_err(|_| cut_short("its header", Header::SIZE, file.len()))
    }
}

fn cut_short(what: &str, needed: usize, found: usize) -> Error {
    let cause = format!("the file is cut short: {what} needs {needed} bytes, but there are {found}");
    Error::new(core_codes::CUT_SHORT, format!("{cause}; restore it from a copy"))
}

/// A blob in which we cannot tell every span, so that none of its bytes may move.
#[derive(Clone, Debug)]
pub(crate) struct Pinned {
    blob: Bytes,
    pub(crate) reason: Diagnostic,
    possible_spans: BTreeSet<survey::Pair>,
}

impl Pinned {
    /// Each pair in `root` that may stand for bytes of the blob, with its pointer.
    pub(crate) fn doubts_in(&self, root: &Json) -> Vec<(String, [usize; 2])> {
        let mut doubts = Vec::new();
        survey::for_each_pair(root.view(), &mut |pair, place| {
            if self.possible_spans.contains(&pair) {
                doubts.push((place.to_string(), pair.into()));
            }
        });
        doubts
    }
}

/// A container's content.
pub(crate) struct Container {
    pub(crate) root: Json,
    pub(crate) pinned: Option<Pinned>,
}

/// Reads a container whose magic and version the caller has accepted.
///
/// Each bad span is a diagnostic of error severity and stays a pair, so that `validate` can report all of them.
pub(crate) fn read(file: &Bytes, limits: &Limits) -> Result<Outcome<Container>> {
    let header = Header::read(file)?;
    let json_end = header.json_end();
    let padded_json = file.get(Header::SIZE..json_end).ok_or_else(|| cut_short("its JSON", json_end, file.len()))?;
    let length = padded_json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let text = file.slice(Header::SIZE..Header::SIZE + length).unwrap_or_default();
    let Outcome { value: mut root, diagnostics } =
        Json::parse_shared(&text, limits).map_err(|error| in_binary(error.into(), &text))?;
    let mut diagnostics: Vec<Diagnostic> = diagnostics.into_iter().map(|found| in_binary(found, &text)).collect();

    let blob = file.slice(aligned(json_end)..file.len()).unwrap_or_default();
    let is_zero = |offset: usize| blob.get(offset..offset + ALIGNMENT) == Some(&[0; ALIGNMENT]);
    let found = survey::survey(root.view(), header.version.get(), blob.len(), &is_zero);
    check_sharing(&found.spans, blob.len(), &limits.job(file.len() as u64))?;
    for span in &found.spans {
        if let Some((pair, bytes)) = root.pointer_mut(&span.pointer).zip(blob.slice(span.offset..span.end())) {
            *pair = bytes.into();
        }
    }
    diagnostics.extend(found.errors);
    diagnostics.extend(found.doubt.clone());
    let pinned = found.doubt.map(|reason| Pinned { blob, reason, possible_spans: found.possible });
    Ok(Outcome::new(Container { root, pinned }, diagnostics))
}

/// The JSON is one line, and people look at a container with a hex viewer.
fn in_binary(diagnostic: Diagnostic, text: &[u8]) -> Diagnostic {
    let Some(Position::Text { line: 1, column }) = diagnostic.position else { return diagnostic };
    let before: usize = String::from_utf8_lossy(text).chars().take(column - 1).map(char::len_utf8).sum();
    diagnostic.at_position(Position::Byte(Header::SIZE + before))
}

/// A save writes a shared span once for each of its records, so a small file could ask for a huge one.
fn check_sharing(spans: &[survey::Span], blob_length: usize, limits: &Limits) -> Result<()> {
    let repeated = spans.iter().map(|span| span.length as u64).sum::<u64>().saturating_sub(blob_length as u64);
    limits.spend(repeated.into(), "a copy of each shared span for each of its records")
}

/// Writes a container. Everything that can fail but `out` is checked before the first byte.
pub(crate) fn write(
    (magic, version): (&[u8; 4], u32),
    root: &Json,
    pinned: Option<&Pinned>,
    limits: &Limits,
    out: &mut dyn Write,
) -> Result<()> {
    if root.view().nests_deeper_than(limits.json_depth) {
        return Err(Limits::exceeded("the JSON would nest too deep to open again", "json_depth", limits.json_depth));
    }
    let layout = layout::lay_out(root, version, pinned.map(|pinned| &pinned.blob))?;
    let json_length = layout.root.view().text_len();
    let too_long = |_| {
        let message =
            format!("the JSON is {json_length} bytes, past the container's limit of 4 GiB; split the project");
        Error::new(core_codes::LIMIT, message)
    };
    let header = Header {
        magic: *magic,
        version: version.into(),
        json_length: u32::try_from(json_length).map_err(too_long)?.into(),
    };

    out.write_all(header.as_bytes())?;
    layout.root.view().write_to(out)?;
    out.write_all(&[0; ALIGNMENT][..aligned(json_length) - json_length])?;
    let mut written = 0;
    for (offset, bytes) in &layout.pieces {
        out.write_all(&vec![0; offset - written])?;
        out.write_all(bytes)?;
        written = offset + bytes.len();
    }
    Ok(out.write_all(&vec![0; layout.length - written])?)
}

fn bad_span(cause: &str) -> Error {
    Error::new(codes::BAD_SPAN, format!("{cause}; restore the file from a copy"))
}
