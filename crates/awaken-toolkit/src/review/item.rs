//! One change as an item of a list.

use awaken_assets::core::{Json, JsonRef};
use awaken_diff::{Change, ChangeKind, Op, brief_pair, unified_diff};

use super::markdown::{code, diff_block};

/// Words stand first and between the names, so that one in a right-to-left script cannot turn the line.
pub(super) fn item(change: &Change, path_prefix: &str, max_source_lines: usize) -> String {
    let path = code(change.path.strip_prefix(path_prefix).unwrap_or(&change.path));
    let [before, after] = brief_pair([change.before.as_ref(), change.after.as_ref()]).map(|value| code(&value));
    let lines = changed_lines(change);
    let rest = match (change.op, &change.detail) {
        (Op::Change, _) if lines.is_some() => String::new(),
        (_, Some(detail)) => format!(" ({})", code(detail)),
        (Op::Add, None) if op_for_people(change) == Op::Change => format!(" from unset to {after}"),
        (Op::Remove, None) if op_for_people(change) == Op::Change => format!(" from {before} to unset"),
        (Op::Add, None) => format!(" ({after})"),
        (Op::Remove, None) => format!(" ({before})"),
        (Op::Move | Op::Rename, None) => format!(" from {before}"),
        (Op::Reorder, None) => format!(" from place {before} to {after}"),
        (_, None) => format!(" from {before} to {after}"),
    };
    let start = format!("- {} {path}{rest}", verb(op_for_people(change)));
    let Some(lines) = lines else { return format!("{start}\n") };
    let count = lines.lines().count();
    if count <= max_source_lines {
        return format!("{start}\n{}", diff_block(&lines));
    }
    let first: String = lines.split_inclusive('\n').take(max_source_lines).collect();
    let block = if first.is_empty() { first } else { diff_block(&first) };
    format!("{start}; {max_source_lines} of {count} lines of its diff are shown\n{block}")
}

/// A field at its default is not stored, so switching an entity off adds one. Nobody would call that adding.
pub(super) fn op_for_people(change: &Change) -> Op {
    let is_field = change.subject.field.as_ref().is_some_and(|field| !field.ends_with(']'));
    if is_field && matches!(change.op, Op::Add | Op::Remove) { Op::Change } else { change.op }
}

/// The line diff of source code that was changed, or of a new script or compute shader.
fn changed_lines(change: &Change) -> Option<String> {
    let lines = match change.op {
        Op::Change => change.detail.clone()?,
        Op::Add if change.kind == ChangeKind::Asset => {
            let source = change.after.as_ref().map(Json::view)?.get("source").and_then(JsonRef::as_str)?;
            unified_diff("", &source)
        }
        _ => return None,
    };
    lines.contains('\n').then_some(lines)
}

pub(super) fn verb(op: Op) -> &'static str {
    match op {
        Op::Add => "Added",
        Op::Remove => "Removed",
        Op::Move => "Moved",
        Op::Rename => "Renamed",
        Op::Reorder => "Reordered",
        _ => "Changed",
    }
}
