//! Checks that text is JSON, in one pass that builds no tree, and names what is wrong when it is not.
//!
//! It is ours because no parser keeps unpaired surrogates, finds duplicate keys, limits depth and builds no tree.

mod checker;
mod fault;
mod runs;

pub(super) use checker::{PackedMark, Scan};

use crate::{Error, Result, codes};

pub(super) fn check(text: &str, depth_limit: usize) -> Result<Scan> {
    if u32::try_from(text.len()).is_err() {
        let message = format!("the JSON is {} bytes, past the limit of 4 GiB", text.len());
        return Err(Error::new(codes::LIMIT, message).with_remedy("split it into smaller files"));
    }
    let runs = runs::find(text, runs::CHUNK_BYTES, depth_limit);
    checker::check_document(text, runs, depth_limit).map_err(|fault| fault.into_error(text, depth_limit))
}
