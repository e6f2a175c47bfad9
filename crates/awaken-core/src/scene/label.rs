//! How a name is spelled as one step of an entity's path, such as `Platform[2]`, and read back.
//!
//! Invariant: [`split_path`] of a spelled name gives that name, as plain text. A backslash takes away the meaning of
//! `/`, `*`, an ordinal's `[`, `(unnamed)`, `…` and itself.

use std::fmt::Write;

const UNNAMED: &str = "(unnamed)";
/// Stands for the ancestors that a long path leaves out.
pub(super) const ELLIPSIS: &str = "…";

/// `name` as it stands in a path.
pub fn escape_name(name: &str) -> String {
    if name.is_empty() {
        return UNNAMED.to_owned();
    }
    let (stem, ordinal) = split_ordinal(name);
    let mut label = String::with_capacity(name.len());
    if stem == UNNAMED || stem == ELLIPSIS {
        label.push('\\');
    }
    for character in stem.chars() {
        match character {
            '/' | '*' | '\\' => label.extend(['\\', character]),
            _ if character.is_control() => label.extend(character.escape_default()),
            _ => label.push(character),
        }
    }
    if let Some(ordinal) = ordinal {
        _ = write!(label, "\\[{ordinal}]");
    }
    label
}

/// `Platform` and 2 of `Platform[2]`. Ordinals count from 1, so `Bone[0]` has none.
fn split_ordinal(text: &str) -> (&str, Option<usize>) {
    if let Some((stem, digits)) = text.strip_suffix(']').and_then(|text| text.rsplit_once('['))
        && !digits.starts_with(['0', '+'])
        && let Ok(ordinal) = digits.parse()
    {
        return (stem, Some(ordinal));
    }
    (text, None)
}

/// One step of a path that selects entities.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathStep {
    /// A child by its name.
    Name {
        /// The text around each `*`; the whole name if there is none.
        parts: Vec<String>,
        /// Which of the siblings of one name, from 1; `None` for all.
        ordinal: Option<usize>,
    },
    /// `**`
    AnyDepth,
    /// `…`, with the [`elided_ordinal`](crate::SceneTree::elided_ordinal) of the entity at the path's end.
    Elided(Option<usize>),
}

/// The steps of a path. Any text is one; an empty step names an unnamed entity.
pub fn split_path(path: &str) -> Vec<PathStep> {
    let mut steps = Vec::new();
    let mut start = 0;
    let mut is_escaped = false;
    for (offset, character) in path.char_indices() {
        if character == '/' && !is_escaped {
            steps.push(read_step(&path[start..offset]));
            start = offset + 1;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    steps.push(read_step(&path[start..]));
    steps
}

fn read_step(text: &str) -> PathStep {
    let (mut stem, mut ordinal) = split_ordinal(text);
    let backslashes = stem.len() - stem.trim_end_matches('\\').len();
    if backslashes % 2 == 1 {
        (stem, ordinal) = (text, None);
    }
    match stem {
        "**" if ordinal.is_none() => PathStep::AnyDepth,
        ELLIPSIS => PathStep::Elided(ordinal),
        UNNAMED => PathStep::Name { parts: vec![String::new()], ordinal },
        _ => PathStep::Name { parts: unescape_parts(stem), ordinal },
    }
}

fn unescape_parts(text: &str) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '*' => parts.push(std::mem::take(&mut part)),
            '\\' => {
                let (escaped, rest) = unescape(characters.as_str());
                part.push(escaped);
                characters = rest.chars();
            }
            _ => part.push(character),
        }
    }
    parts.push(part);
    parts
}

/// The character that `text`, which follows a backslash, starts by naming, and what comes after.
fn unescape(text: &str) -> (char, &str) {
    if let Some((digits, rest)) = text.strip_prefix("u{").and_then(|text| text.split_once('}'))
        && let Some(character) = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32)
    {
        return (character, rest);
    }
    let mut characters = text.chars();
    let character = match characters.next() {
        Some('n') => '\n',
        Some('r') => '\r',
        Some('t') => '\t',
        Some(other) => other,
        None => '\\',
    };
    (character, characters.as_str())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_spelled_name_reads_back(
            name in r"(\\|/|\*|\[|\]|\[1\]|0|n|u\{41\}|\n|\x1b|…|\(unnamed\)| |é){0,4}",
            ordinal in proptest::option::of(1..3_usize),
        ) {
            let label = escape_name(&name) + &ordinal.map(|ordinal| format!("[{ordinal}]")).unwrap_or_default();
            let step = PathStep::Name { parts: vec![name], ordinal };
            prop_assert_eq!(split_path(&format!("{label}/{label}")), [step.clone(), step]);
        }
    }
}
