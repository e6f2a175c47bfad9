//! "Did you mean" for a name that was not found.

use crate::reflect::Found;
use crate::{Diagnostic, codes};

/// Shorter names are often one letter apart on purpose, as `text` and `next` are.
const MIN_MISSPELT_LENGTH: usize = 5;
const MAX_SUGGESTIONS: usize = 3;
const MIN_SIMILARITY: f64 = 0.8;

/// Up to three of `known` that look like `wanted`, the nearest first.
pub fn nearest_names<S: AsRef<str>>(wanted: &str, known: impl IntoIterator<Item = S>) -> Vec<S> {
    let wanted = wanted.to_lowercase();
    let mut near: Vec<(f64, S)> = known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&wanted, &name.as_ref().to_lowercase()), name))
        .filter(|(similarity, _)| *similarity >= MIN_SIMILARITY)
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    near.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| name).collect()
}

/// A remedy for a name that was not found: `did you mean "coin"?`. `None` when no known name is near.
pub fn typo_hint<S: AsRef<str>>(wanted: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let near: Vec<String> = nearest_names(wanted, known).iter().map(|name| format!("{:?}", name.as_ref())).collect();
    if near.is_empty() { None } else { Some(format!("did you mean {}?", near.join(" or "))) }
}

/// A warning if a walk has found an unknown field that is one typo away from a known one.
pub fn misspelt_field(found: Found<'_>) -> Option<Diagnostic> {
    let Found::Unknown { key, known, .. } = found else { return None };
    let is_meant = |name: &str| {
        let is_near = key.len().abs_diff(name.len()) <= 1 && key.len().max(name.len()) >= MIN_MISSPELT_LENGTH;
        key.eq_ignore_ascii_case(name) || (is_near && strsim::osa_distance(key, name) == 1)
    };
    let meant = &known.iter().find(|spec| is_meant(&spec.name))?.name;
    let message = format!("the field {key:?} is not known, and is kept as it is");
    Some(Diagnostic::warning(codes::MISSPELT_FIELD, message).with_remedy(format!("did you mean {meant:?}?")))
}
