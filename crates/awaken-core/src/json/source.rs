//! Checked JSON text, and how to step over a value in it.
//!
//! Invariant: a `Source` is valid JSON with no whitespace outside strings. Only `Source::parse` makes one,
//! so stepping checks nothing.

use super::skip::{end_of_scalar, end_of_string, non_whitespace_spans};
use super::syntax::{self, PackedMark};
use super::text::Text;
use crate::{Outcome, Result};

/// Aligned so that threads which clone its `Arc` do not evict these fields from each other's caches.
#[repr(align(64))]
pub(super) struct Source {
    pub(super) text: Text,
    pub(super) depth: usize,
    pub(super) has_duplicate_keys: bool,
    /// For each container in the order of the text, what follows it. Stepping over one therefore scans nothing.
    after_containers: Vec<PackedMark>,
}

/// A position in a source.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub(super) offset: usize,
    /// How many containers start before it.
    pub(super) containers: usize,
}

impl Source {
    pub(super) fn parse(text: Text, depth_limit: usize) -> Result<Outcome<Source>> {
        let mut scan = syntax::check(&text, depth_limit)?;
        let diagnostics = std::mem::take(&mut scan.duplicate_keys);
        let text = if scan.has_whitespace {
            let compact = without_whitespace(&text);
            scan = syntax::check(&compact, depth_limit)?;
            Text::Own(compact)
        } else {
            text
        };
        let source = Source {
            text,
            depth: scan.depth,
            has_duplicate_keys: !diagnostics.is_empty(),
            after_containers: scan.after_containers,
        };
        Ok(Outcome::new(source, diagnostics))
    }

    /// The end of the value that starts at `start`.
    #[inline]
    pub(super) fn after_value(&self, start: Mark) -> Mark {
        let text = self.text.as_bytes();
        match text[start.offset] {
            b'{' | b'[' => {
                let [offset, containers] = self.after_containers[start.containers];
                Mark { offset: offset as usize, containers: containers as usize }
            }
            b'"' => Mark { offset: end_of_string(text, start.offset), ..start },
            _ => Mark { offset: end_of_scalar(text, start.offset), ..start },
        }
    }
}

fn without_whitespace(text: &str) -> String {
    non_whitespace_spans(text).map(|(_, span)| span).collect()
}
