//! Finding a folder's files among the spans of a project that is in memory already, so that they take none of their own.

use std::collections::{HashMap, HashSet};

use awaken_core::internal::parallel;
use awaken_core::json::Place;
use awaken_core::{Bytes, Json};

use crate::files::fingerprint::Fingerprint;

/// The spans of a document, by their content.
pub(super) struct Spans {
    by_content: HashMap<Fingerprint, Vec<Bytes>>,
    lengths: HashSet<u64>,
}

impl Spans {
    pub(super) fn of(document: &Json) -> Spans {
        let mut spans: Vec<&Bytes> = Vec::new();
        document.view().descend(&Place::ROOT, &mut |value, _| {
            spans.extend(value.as_bytes().filter(|bytes| !bytes.is_empty()));
            value.holds_bytes()
        });
        // Records that share their memory count against a job's budget, and two files never do.
        spans.sort_by_key(|span| span.as_ptr());
        spans.dedup_by(|next, kept| next.as_ptr() < kept.as_ptr_range().end);

        let mut by_content: HashMap<_, Vec<_>> = HashMap::new();
        for (content, span) in parallel::map(&spans, |span| Fingerprint::of(span)).into_iter().zip(&spans) {
            by_content.entry(content).or_default().push((*span).clone());
        }
        Spans { lengths: by_content.keys().map(|content| content.length).collect(), by_content }
    }

    pub(super) fn has_length(&self, length: u64) -> bool {
        self.lengths.contains(&length)
    }

    /// Each is given out once.
    pub(super) fn take(&mut self, content: Fingerprint) -> Option<Bytes> {
        self.by_content.get_mut(&content)?.pop()
    }
}
