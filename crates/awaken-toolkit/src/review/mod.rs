//! What a pull request shows: a diff as a comment, and findings as GitHub's annotations.
//!
//! Invariant: text from a project stays text. It becomes no markup in a comment, and no command in a job's log.

mod annotation;
mod comment;
mod fit;
mod item;
mod markdown;
mod sections;
mod visible;

pub use annotation::Annotation;
pub use comment::{MAX_COMMENT_BYTES, Review};
