//! JSON pointers that cost nothing until they are printed.

use std::borrow::Cow;
use std::fmt;

/// The path from a document's root to a value. It prints as a JSON pointer.
///
/// ```
/// # use awaken_core::json::Place;
/// assert_eq!(Place::ROOT.key("scenes").key("a/b").index(3).to_string(), "/scenes/a~1b/3");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Place<'a>(Step<'a>);

#[derive(Clone, Copy, Debug)]
enum Step<'a> {
    Pointer(&'a str),
    Key(&'a Place<'a>, &'a str),
    Index(&'a Place<'a>, usize),
}

impl<'a> Place<'a> {
    /// The document itself.
    pub const ROOT: Place<'static> = Place(Step::Pointer(""));

    /// The place that a JSON pointer names.
    pub fn of(pointer: &'a str) -> Place<'a> {
        Place(Step::Pointer(pointer))
    }

    /// A member of the object at this place.
    pub fn key(&'a self, key: &'a str) -> Place<'a> {
        Place(Step::Key(self, key))
    }

    /// An item of the array at this place.
    pub fn index(&'a self, index: usize) -> Place<'a> {
        Place(Step::Index(self, index))
    }

    /// The key of the member at this place, if the last step was made with [`key`](Self::key).
    pub fn last_key(&self) -> Option<&'a str> {
        match self.0 {
            Step::Key(_, key) => Some(key),
            _ => None,
        }
    }

    /// Whether `text` is empty or starts with a slash, as a JSON pointer does.
    pub(super) fn is_pointer(text: &str) -> bool {
        text.is_empty() || text.starts_with('/')
    }

    /// The first `depth` segments of a JSON pointer, and the rest, which is empty if it has no more.
    pub fn split_at(pointer: &str, depth: usize) -> (&str, &str) {
        pointer.split_at(pointer.match_indices('/').nth(depth).map_or(pointer.len(), |(start, _)| start))
    }

    /// The keys and indices of a JSON pointer, unescaped.
    pub fn segments(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
        pointer.split('/').skip(1).map(|segment| {
            if segment.contains('~') { segment.replace("~1", "/").replace("~0", "~").into() } else { segment.into() }
        })
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Step::Pointer(pointer) => f.write_str(pointer),
            Step::Key(parent, key) if key.contains(['~', '/']) => {
                write!(f, "{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
            }
            Step::Key(parent, key) => write!(f, "{parent}/{key}"),
            Step::Index(parent, index) => write!(f, "{parent}/{index}"),
        }
    }
}
