//! A compiled module as the source of a script.

use crate::graph::script::tokens::{Kind, Tokens};

/// JavaScript as TypeScript that means the same. There `f(a < b, c > (d))` is a call of `a` with type arguments, and
/// `a as any < b` is not.
pub(super) fn as_typescript(module: &str) -> String {
    let tokens = Tokens::of(module);
    let may_follow_arguments = |index| tokens.text(index).starts_with(['(', '`', '/']) || tokens.get(index).starts_line;
    // Each `<` that could still open type arguments, and how many of those stand outside each open bracket.
    let mut open = Vec::new();
    let mut outer = Vec::new();
    let mut ambiguous = Vec::new();
    for index in 1..tokens.len() {
        let first = outer.last().copied().unwrap_or(0);
        match (tokens.kind(index), tokens.text(index)) {
            (Kind::Open(_), _) => outer.push(open.len()),
            (Kind::Close(_), _) => open.truncate(outer.pop().unwrap_or(0)),
            (Kind::Operator, "<") => open.push(tokens.get(index - 1).range().end),
            (Kind::Operator, ";" | "&&" | "||") => open.truncate(first),
            (Kind::Operator, ">") if may_follow_arguments(index + 1) => ambiguous.extend(open.drain(first..)),
            _ => {}
        }
    }
    ambiguous.sort_unstable();
    let mut source = String::with_capacity(module.len());
    let mut copied = 0;
    for operand_end in ambiguous {
        source.push_str(&module[copied..operand_end]);
        source.push_str(" as any");
        copied = operand_end;
    }
    source + &module[copied..]
}
