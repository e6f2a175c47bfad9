//! Sizes, counts, names and findings, for people.

use std::borrow::Cow;
use std::path::Path;

use awaken_assets::core::{Diagnostic, Severity, Vec3};
use clap::builder::styling::AnsiColor;

use crate::windows::with_slashes;

/// A message may go on as a list, each item on an indented line of its own.
const LIST_ITEM: &str = "\n  ";
const MAX_DECIMALS: f64 = 6.0;

/// `1 entity`, `2 entities`.
pub(crate) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// A point or size to a millimetre, or to three digits if it is smaller than a decimetre on every axis.
#[expect(clippy::disallowed_methods, reason = "it is only shown")]
pub(crate) fn metres(vector: Vec3, separator: &str) -> String {
    let axes = vector.to_array();
    let largest = axes.iter().fold(0.0, |largest, axis| axis.abs().max(largest));
    let decimals = (2.0 - largest.log10().floor()).clamp(3.0, MAX_DECIMALS);
    let steps = 10f64.powf(decimals);
    // Adding zero turns -0 into 0.
    axes.map(|axis| ((axis * steps).round() / steps + 0.0).to_string()).join(separator)
}

/// A path as one word of a command that a person is to run.
pub(crate) fn shell_word(path: &Path) -> String {
    let text = with_slashes(path).display().to_string();
    let text = if text.starts_with(['-', ':']) { format!("./{text}") } else { text };
    // Double quotes work in every system's shell, but do not keep these from a POSIX one or PowerShell.
    if text.contains(['$', '`', '"', '!', '\\']) {
        return posix_quoted(&text);
    }
    format!("\"{text}\"")
}

/// Any text as one word for `sh`.
pub(crate) fn posix_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// The text as one line with its control characters escaped, so that a name from a file can neither steer the
/// terminal nor pass for a line of ours.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden = |character: char| character.is_control() && character != '\t';
    if !text.contains(is_hidden) {
        return text.into();
    }
    text.chars().map(|it| if is_hidden(it) { it.escape_default().to_string() } else { it.to_string() }).collect()
}

/// `warning[code]: file: place: message` and a line end. The stream drops the colours where they are not wanted.
pub(crate) fn finding_line(found: &Diagnostic) -> String {
    let style = match found.severity {
        Severity::Error => AnsiColor::Red.on_default().bold(),
        Severity::Warning => AnsiColor::Yellow.on_default().bold(),
        Severity::Info => AnsiColor::Cyan.on_default(),
    };
    let mut place = found.clone();
    place.message.clear();
    place.remedy = None;
    let text = found.text();
    let lines: Vec<Cow<'_, str>> = text.split(LIST_ITEM).map(printable).collect();
    let label = format!("{style}{}[{}]{style:#}", found.severity, found.code);
    format!("{label}: {}{}\n", printable(&place.to_string()), lines.join(LIST_ITEM))
}

/// What stands in place of a size that would lack some meshes.
pub(crate) fn unknown_size(unread_meshes: usize) -> String {
    format!("size unknown: {} cannot be read", count(unread_meshes, "mesh", "meshes"))
}
