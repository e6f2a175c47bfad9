//! Reading a compiled module, which any compiler may have written.

use awaken_core::Result;
use oxc_allocator::Allocator;
use oxc_span::{SourceType, Span};
use oxc_syntax::line_terminator::is_line_terminator;

use super::{analyse, parse, within_limits};

/// An error unless `module` is an ES module.
pub(crate) fn check_syntax(module: &str) -> Result<()> {
    within_limits(module, |_| analyse(&Allocator::default(), module, SourceType::mjs()).map(drop))
}

/// The same text without its comments, except those of a licence.
pub(crate) fn without_comments(module: &str) -> Result<String> {
    within_limits(module, |_| {
        let allocator = Allocator::default();
        let program = parse(&allocator, module, SourceType::mjs())?;
        let comments = program.comments.iter().filter(|comment| !comment.is_legal()).map(|comment| comment.span);
        Ok(remove(module, program.hashbang.iter().map(|line| line.span).chain(comments)))
    })
}

/// The `comments` are in the order of the text.
fn remove(module: &str, comments: impl Iterator<Item = Span>) -> String {
    let mut kept = String::with_capacity(module.len());
    let mut copied = 0;
    for comment in comments {
        kept.push_str(&module[copied..comment.start as usize]);
        kept.truncate(kept.trim_end_matches([' ', '\t']).len());
        copied = comment.end as usize;
        // A comment keeps tokens apart, and one of several lines can end a statement.
        if !module[copied..].starts_with('\n') {
            kept.push(if comment.source_text(module).contains(is_line_terminator) { '\n' } else { ' ' });
        } else if kept.is_empty() || kept.ends_with('\n') {
            copied += 1;
        }
    }
    kept + &module[copied..]
}
