//! Any text as Markdown code, the only place where GitHub makes no link, mention, emoji or formula of it.

use super::visible::visible;

/// GitHub's parser knows no delimiter of more than 80 backticks, so a longer run than this is broken by an escape.
const MAX_BACKTICKS: usize = 32;
const MIN_FENCE: usize = 3;

/// A code span.
pub(super) fn code(text: &str) -> String {
    if text.is_empty() {
        return "(no name)".to_owned();
    }
    let (text, longest_run) = with_short_runs(&visible(text));
    let delimiter = "`".repeat(longest_run + 1);
    // A parser takes one space from each end, unless there is nothing else.
    let is_padded = (text.starts_with(['`', ' ']) || text.ends_with(['`', ' '])) && text.contains(|it| it != ' ');
    let pad = if is_padded { " " } else { "" };
    format!("{delimiter}{pad}{text}{pad}{delimiter}")
}

/// A fenced `diff` block, indented to lie in a list item.
pub(super) fn diff_block(diff: &str) -> String {
    let lines: String = diff.lines().map(|line| format!("  {}\n", visible(line))).collect();
    let (lines, longest_run) = with_short_runs(&lines);
    let fence = "`".repeat(MIN_FENCE.max(longest_run + 1));
    format!("  {fence}diff\n{lines}  {fence}\n")
}

/// The text, and the length of its longest run of backticks.
fn with_short_runs(text: &str) -> (String, usize) {
    let mut short = String::with_capacity(text.len());
    let (mut run, mut longest) = (0, 0);
    for character in text.chars() {
        run = if character == '`' { run + 1 } else { 0 };
        if run > MAX_BACKTICKS {
            short.extend(character.escape_unicode());
            run = 0;
        } else {
            short.push(character);
        }
        longest = longest.max(run);
    }
    (short, longest)
}
