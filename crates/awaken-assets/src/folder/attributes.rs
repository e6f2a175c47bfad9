//! What git must be told about a folder's files.

pub(super) const ATTRIBUTES_FILE: &str = ".gitattributes";

/// The rules that keep git from merging scenes line by line: a pattern from the folder's top, and its attribute.
///
/// Their order matters, since a later rule overrides an earlier one.
pub const SCENE_GIT_ATTRIBUTES: &[(&str, &str)] = &[
    ("scene.json", "merge=binary"),
    ("scenes/*.json", "merge=binary"),
    ("prefabs/*.json", "merge=binary"),
    ("scenes/index.json", "!merge"),
    ("prefabs/index.json", "!merge"),
];

const PREAMBLE: &str = "\
# A script is its exact text, so git must not convert line ends.
* -text
# Entity ids are positions in a list, so a line-by-line merge succeeds and is wrong. See `awaken git-setup`.
";

/// The `.gitattributes` of a folder that has none.
pub(super) fn default_text() -> String {
    let mut text = PREAMBLE.to_owned();
    for (pattern, attribute) in SCENE_GIT_ATTRIBUTES {
        text += &format!("/{pattern} {attribute}\n");
    }
    text
}
