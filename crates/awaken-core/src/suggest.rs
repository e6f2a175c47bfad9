//! "Did you mean" for a name that was not found.

const MOST_SUGGESTIONS: usize = 3;
const LEAST_SIMILARITY: f64 = 0.8;

/// Up to three of `known` that look like `wanted`, the nearest first.
pub fn nearest_names<S: AsRef<str>>(wanted: &str, known: impl IntoIterator<Item = S>) -> Vec<S> {
    let wanted = wanted.to_lowercase();
    let mut near: Vec<(f64, S)> = known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&wanted, &name.as_ref().to_lowercase()), name))
        .filter(|(similarity, _)| *similarity >= LEAST_SIMILARITY)
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    near.into_iter().take(MOST_SUGGESTIONS).map(|(_, name)| name).collect()
}

/// The end of a message: `; did you mean "coin"?`, or nothing when no known name is near.
pub fn did_you_mean<S: AsRef<str>>(wanted: &str, known: impl IntoIterator<Item = S>) -> String {
    let near: Vec<String> = nearest_names(wanted, known).iter().map(|name| format!("{:?}", name.as_ref())).collect();
    if near.is_empty() { String::new() } else { format!("; did you mean {}?", near.join(" or ")) }
}
