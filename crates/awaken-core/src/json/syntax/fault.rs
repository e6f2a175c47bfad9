//! What is wrong with a text that is not JSON, in words.

use crate::{Error, Limit, Position, codes};

pub(super) enum Fault {
    Expected(usize, &'static str),
    TooDeep(usize),
}

impl Fault {
    pub(super) fn into_error(self, text: &str, depth_limit: usize) -> Error {
        let (at, error) = match self {
            Fault::TooDeep(at) => (at, Limit::JsonDepth.exceeded("the JSON nests too deep", depth_limit)),
            Fault::Expected(at, expected) => explain(text, at, expected),
        };
        error.at_position(Position::in_text(text, at))
    }
}

/// Calls the usual mistakes of people and tools by their names.
fn explain(text: &str, at: usize, expected: &str) -> (usize, Error) {
    let (before, rest) = text.split_at(text.floor_char_boundary(at));
    let syntax = |message: &str, remedy: &str| Error::new(codes::JSON_SYNTAX, message).with_remedy(remedy);
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| rest.starts_with(start));
    let Some(found) = rest.chars().next() else {
        let message = format!("the JSON is cut short: expected {expected}");
        return (at, Error::new(codes::CUT_SHORT, message).with_remedy("complete it, or restore it from a copy"));
    };
    if matches!(found, '}' | ']') && before.trim_end().ends_with(',') {
        return (before.trim_end().len() - 1, syntax("found a trailing comma, which JSON does not allow", "remove it"));
    }
    let error = if starts_with_any(&["<<<<<<<", "=======", ">>>>>>>", "|||||||"]) {
        Error::new(codes::CONFLICT_MARKER, "found a git conflict marker").with_remedy("resolve the conflict first")
    } else if starts_with_any(&["//", "/*", "#"]) {
        syntax("found a comment, which JSON does not allow", "remove it")
    } else if matches!(found, '“' | '”' | '„' | '‘' | '’') {
        syntax("found a curly quote", "use the straight one, \"")
    } else if found == '\'' {
        syntax("found a single quote", "JSON needs double ones, \"")
    } else if starts_with_any(&["NaN", "Infinity"]) {
        syntax("found NaN or Infinity, which JSON cannot hold", "write a finite number")
    } else {
        syntax(&format!("expected {expected}, found {found:?}"), "correct the JSON here")
    };
    (at, error)
}
