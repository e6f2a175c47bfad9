//! `awaken diff --format markdown`

use std::path::Path;

use awaken_assets::core::{Json, Result};
use awaken_diff::DiffOptions;
use awaken_toolkit::review::Review;

use crate::reply::Reply;
use crate::text::shell_word;

pub(super) fn reply(review: &Review, [a, b]: [&Path; 2], options: &DiffOptions) -> Result<Reply> {
    let mut command = format!("awaken diff {} {}", shell_word(a), shell_word(b));
    if options.tolerance > 0.0 {
        command += &format!(" --tolerance {:e}", options.tolerance);
    }
    let markdown = review.to_markdown(&command);
    let mut reply = Reply { text: markdown.clone(), has_findings: !review.changes().is_empty(), ..Reply::default() };
    reply.set_serialized("changes", &review.changes())?;
    reply.set("markdown", markdown);
    for (key, bytes) in ["transferBytesBefore", "transferBytesAfter"].into_iter().zip(review.transfer_bytes()) {
        reply.set(key, bytes.map_or(Json::NULL, Json::from));
    }
    Ok(reply)
}
