//! The binary container of projects, packages and ship files: a header, JSON, and a blob of spans.
//!
//! Invariant: once read, a span is `Bytes` standing where its pair stood. `scan` is the one place that decides
//! which pairs are spans, and the writer runs it too, so that what we write reads back as it was meant.

mod header;
mod layout;
mod pairs;
mod scan;
mod span;
mod tiling;

use std::collections::BTreeSet;
use std::io::{self, Write};

use awaken_core::{Bytes, Diagnostic, Error, Json, Limit, Limits, Outcome, Position, Result, codes, format_size};
pub(crate) use header::Header;
use span::{ALIGNMENT, Pair, Span, aligned, cut_short};
use zerocopy::IntoBytes;

const ZERO_WORD: [u8; ALIGNMENT as usize] = [0; _];

/// A blob in which we cannot tell every span, so that none of its bytes may move.
#[derive(Clone, Debug)]
pub(crate) struct Pinned {
    blob: Bytes,
    pub(crate) reason: Diagnostic,
    possible_spans: BTreeSet<Pair>,
}

impl Pinned {
    /// Each pair in `root` that may stand for bytes of the blob, with its pointer.
    pub(crate) fn ambiguous_pairs(&self, root: &Json) -> Vec<(String, [u64; 2])> {
        let mut found = Vec::new();
        pairs::for_each_pair(root.view(), &mut |pair, place| {
            if self.possible_spans.contains(&pair) {
                found.push((place.to_string(), [pair.offset, pair.length]));
            }
        });
        found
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
    let text = json_text(file, json_end).ok_or_else(|| cut_short("its JSON", json_end, file.len() as u64))?;
    let Outcome { value: mut root, diagnostics } =
        Json::parse_shared(&text, limits).map_err(|error| error.map_diagnostic(|found| in_binary(found, &text)))?;
    let mut diagnostics: Vec<Diagnostic> = diagnostics.into_iter().map(|found| in_binary(found, &text)).collect();

    // A file without spans may end before the JSON's padding.
    let blob = file.slice(aligned(json_end) as usize..file.len()).unwrap_or_default();
    let is_zero = |offset: u64| blob.get(offset as usize..).is_some_and(|rest| rest.starts_with(&ZERO_WORD));
    let found = scan::scan(root.view(), header.version.get(), blob.len() as u64, &is_zero);
    check_sharing(&found.spans, blob.len(), &limits.job(file.len() as u64))?;
    for span in &found.spans {
        if let Some(value) = root.pointer_mut(&span.pointer)
            && let Some(bytes) = span.pair.slice(&blob)
        {
            *value = bytes.into();
        }
    }
    diagnostics.extend(found.errors);
    let mut pinned = None;
    if let Some(ambiguity) = found.ambiguity {
        diagnostics.push(ambiguity.warning.clone());
        pinned = Some(Pinned { blob, reason: ambiguity.warning, possible_spans: ambiguity.possible_spans });
    }
    Ok(Outcome::new(Container { root, pinned }, diagnostics))
}

/// Without the zeros that some writers count as part of it. `None` if the file ends before `json_end`.
fn json_text(file: &Bytes, json_end: u64) -> Option<Bytes> {
    let padded = file.get(Header::SIZE..json_end.try_into().ok()?)?;
    let length = padded.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    file.slice(Header::SIZE..Header::SIZE + length)
}

/// The JSON is one line, and people look at a container with a hex viewer.
fn in_binary(diagnostic: Diagnostic, text: &[u8]) -> Diagnostic {
    let Some(Position::Text { line: 1, column }) = diagnostic.position else { return diagnostic };
    let before: usize = String::from_utf8_lossy(text).chars().take(column - 1).map(char::len_utf8).sum();
    diagnostic.at_position(Position::Byte(Header::SIZE + before))
}

/// A save writes a shared span once for each of its records, so a small file could ask for a huge one.
fn check_sharing(spans: &[Span], blob_length: usize, limits: &Limits) -> Result<()> {
    let repeated = spans.iter().map(|span| span.pair.length).sum::<u64>().saturating_sub(blob_length as u64);
    limits.spend(repeated.into(), "a copy of each shared span for each of its records")
}

/// Writes a container. Everything that can fail but `out` is checked before the first byte.
pub(crate) fn write(
    kind: (&[u8; 4], u32),
    root: &Json,
    pinned: Option<&Pinned>,
    limits: &Limits,
    out: &mut dyn Write,
) -> Result<()> {
    Ok(LaidOut::new(kind, root, pinned, limits)?.write_to(out)?)
}

/// A container that is ready to be written.
#[derive(Clone)]
pub(crate) struct LaidOut {
    header: Header,
    layout: layout::Layout,
}

impl LaidOut {
    pub(crate) fn new(
        (magic, version): (&[u8; 4], u32),
        root: &Json,
        pinned: Option<&Pinned>,
        limits: &Limits,
    ) -> Result<LaidOut> {
        if root.view().nests_deeper_than(limits.json_depth) {
            return Err(Limit::JsonDepth.exceeded("the JSON would nest too deep to open again", limits.json_depth));
        }
        let layout = layout::lay_out(root, version, pinned.map(|pinned| &pinned.blob))?;
        let header = Header::new(magic, version, layout.root.view().text_len())?;
        let length = aligned(header.json_end()) + layout.length;
        // Records that share their bytes can come to more than is in memory.
        if isize::try_from(length).is_err() {
            let cause = format!("the file would be {}, past the limit of this address space", format_size(length));
            return Err(Error::new(codes::LIMIT, cause).with_remedy("split the project, or use the `awaken` command"));
        }
        Ok(LaidOut { header, layout })
    }

    /// The document with a pair in place of each span.
    pub(crate) fn json(&self) -> &Json {
        &self.layout.root
    }

    /// Whether it will open without its blob being pinned.
    #[cfg(feature = "folder")]
    pub(crate) fn is_exact(&self) -> bool {
        self.layout.is_exact
    }

    /// Whether the two have the same text and the same spans in the same places, and so write the same bytes.
    #[cfg(feature = "folder")]
    pub(crate) fn is_like(&self, other: &LaidOut) -> bool {
        self.header.as_bytes() == other.header.as_bytes()
            && (self.layout.length, &self.layout.pieces) == (other.layout.length, &other.layout.pieces)
            && self.json().view().is_identical(other.json().view())
    }

    /// Where in the file the blob starts.
    pub(crate) fn blob_start(&self) -> usize {
        aligned(self.header.json_end()) as usize
    }

    pub(crate) fn file_length(&self) -> usize {
        self.blob_start() + self.layout.length as usize
    }

    pub(crate) fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.header.as_bytes())?;
        self.layout.root.view().write_to(out)?;
        out.write_all(&ZERO_WORD[..self.blob_start() - self.header.json_end() as usize])?;
        let mut written = 0;
        for (offset, bytes) in &self.layout.pieces {
            out.write_all(&vec![0; (offset - written) as usize])?;
            out.write_all(bytes)?;
            written = offset + bytes.len() as u64;
        }
        out.write_all(&vec![0; (self.layout.length - written) as usize])
    }
}
