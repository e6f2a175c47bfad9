//! Choosing among the files under a folder, by globs that work as those of `.gitignore` do.

use std::path::Path;

use awaken_assets::core::{Diagnostic, Error, Result};
use globset::{GlobBuilder, GlobSet};
use unicode_normalization::UnicodeNormalization;

use crate::codes;

const HOW_TO_WRITE: &str = "write a name such as *.glb, or a path that starts below the folder, such as props/old";

pub(super) struct Filter {
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
}

struct Pattern {
    text: String,
    globs: GlobSet,
    has_matched: bool,
}

impl Filter {
    pub(super) fn new(include: &[String], exclude: &[String]) -> Result<Filter> {
        let compile = |texts: &[String]| texts.iter().map(|text| Pattern::new(text)).collect::<Result<_>>();
        Ok(Filter { include: compile(include)?, exclude: compile(exclude)? })
    }

    /// Whether the file at this path from the folder is read.
    pub(super) fn admits(&mut self, path: &Path) -> bool {
        let path: String = path.to_string_lossy().nfc().collect();
        let is_included = mark_matches(&mut self.include, &path) || self.include.is_empty();
        let is_excluded = mark_matches(&mut self.exclude, &path);
        is_included && !is_excluded
    }

    /// A warning for each pattern that has matched no file so far.
    pub(super) fn unmatched(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (verb, patterns) in [("include", &self.include), ("exclude", &self.exclude)] {
            for Pattern { text, .. } in patterns.iter().filter(|pattern| !pattern.has_matched) {
                let message = format!("the pattern to {verb}, \"{text}\", matches no file under a folder");
                warnings.push(Diagnostic::warning(codes::UNUSED_FILTER, message).with_remedy(HOW_TO_WRITE));
            }
        }
        warnings
    }

    /// The error when it has admitted no file at all.
    pub(super) fn nothing_left(&self) -> Error {
        match self.unmatched().into_iter().next() {
            Some(warning) => Error::new(codes::UNUSED_FILTER, warning.message).with_remedy(HOW_TO_WRITE),
            None => Error::new(codes::USAGE, "the patterns leave no file to import").with_remedy("exclude less"),
        }
    }
}

/// Whether any of `patterns` matches.
fn mark_matches(patterns: &mut [Pattern], path: &str) -> bool {
    let mut any = false;
    for pattern in patterns.iter_mut().filter(|pattern| pattern.globs.is_match(path)) {
        pattern.has_matched = true;
        any = true;
    }
    any
}

impl Pattern {
    fn new(text: &str) -> Result<Pattern> {
        let composed: String = text.nfc().collect();
        let body = composed.trim_end_matches('/');
        let is_folder = body.len() < composed.len();
        let path = if body.contains('/') {
            body.trim_start_matches("./").trim_start_matches('/').to_owned()
        } else {
            format!("**/{body}")
        };
        let mut globs = vec![format!("{path}/**")];
        if !is_folder {
            globs.push(path);
        }
        let malformed = |error: globset::Error| {
            Error::new(codes::USAGE, format!("\"{text}\" is no pattern: {}", error.kind())).with_remedy(HOW_TO_WRITE)
        };
        let mut set = GlobSet::builder();
        // An empty pattern matches nothing, as a blank line of `.gitignore` does.
        for glob in globs.iter().filter(|_| !body.is_empty()) {
            set.add(GlobBuilder::new(glob).literal_separator(true).build().map_err(malformed)?);
        }
        Ok(Pattern { text: text.to_owned(), globs: set.build().map_err(malformed)?, has_matched: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_in_gitignore() {
        let paths = ["a.glb", "old", "props/a.glb", "props/old/b.gltf", "x/props/c.glb"];
        let cases: [(&str, &[&str]); 10] = [
            ("*.glb", &["a.glb", "props/a.glb", "x/props/c.glb"]),
            ("/*.glb", &["a.glb"]),
            ("./a.glb", &["a.glb"]),
            ("old", &["old", "props/old/b.gltf"]),
            ("old/", &["props/old/b.gltf"]),
            ("props", &["props/a.glb", "props/old/b.gltf", "x/props/c.glb"]),
            ("props/*.gl*", &["props/a.glb"]),
            ("props/**/*.{glb,gltf}", &["props/a.glb", "props/old/b.gltf"]),
            ("**", &paths),
            ("", &[]),
        ];
        for (pattern, expected) in cases {
            let mut filter = Filter::new(&[pattern.into()], &[]).unwrap();
            let admitted: Vec<_> = paths.into_iter().filter(|path| filter.admits(Path::new(path))).collect();
            assert_eq!(admitted, expected, "{pattern}");
        }
    }
}
