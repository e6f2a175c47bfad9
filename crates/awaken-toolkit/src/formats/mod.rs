//! The kinds of file that can be opened. A new one is a file here and a row below.

mod bg2;
mod content;
mod gltf;
pub(crate) mod handler;
pub(crate) mod project;
mod reader;
mod rig;
pub(crate) mod scene;
mod ship;
mod yugma;

use std::fmt;
use std::path::Path;

use awaken_assets::core::JsonRef;
use handler::Handler;
use unicode_normalization::UnicodeNormalization;

macro_rules! formats {
    ($($(#[$doc:meta])* $format:ident => $handler:expr,)*) => {
        /// A kind of file. [`Input::format`](crate::Input::format) tells it by content, and [`Format::of_name`] by
        /// extension.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {$($(#[$doc])* $format,)*}

        impl Format {
            /// Every format, in the order in which a file is tried against them.
            pub const ALL: &[Format] = &[$(Format::$format),*];

            pub(crate) fn handler(self) -> &'static Handler {
                match self {$(Format::$format => &$handler,)*}
            }
        }
    };
}

formats! {
    /// A project or a package, as a file or as an unpacked folder.
    Project => project::HANDLER,
    /// An exported game, as JSON or as the binary `.awks` or `.fg`.
    Ship => ship::HANDLER,
    /// One effect, prefab, script, animation graph or hook material, as JSON.
    Content => content::HANDLER,
    /// glTF 2.0, as `.glb` or `.gltf`.
    Gltf => gltf::HANDLER,
    /// bg2 engine's `.vitscnj`.
    Bg2Scene => bg2::SCENE_HANDLER,
    /// bg2 engine's binary model, `.bg2` or `.vwglb`.
    Bg2Model => bg2::MODEL_HANDLER,
    /// A rig scene, or one record of one.
    Rig => rig::HANDLER,
    /// A Yugma scene, stored document or share link.
    Yugma => yugma::HANDLER,
    /// One Awaken scene as a JSON file, without assets.
    Scene => scene::HANDLER,
}

impl Format {
    /// The format that a file's name promises, in any letter case. It picks the format of an output.
    pub fn of_name(path: impl AsRef<Path>) -> Option<Format> {
        let name = path.as_ref().file_name()?.to_string_lossy();
        longest_extension(&name).map(|(format, _)| format)
    }

    /// A file's name without its extension, which may be a double one such as `.yugma.json` or `.gltf.glb`. A converted
    /// scene and its assets are named after it, so it has the composed form of Unicode, as ids do.
    pub fn stem(path: impl AsRef<Path>) -> String {
        let stem = Format::output_stem(&path);
        let is_doubled = [Format::of_name(&path), Format::of_name(&stem)] == [Some(Format::Gltf); 2];
        if is_doubled { Format::output_stem(stem) } else { stem }
    }

    /// The name without one extension only, so that `a.gltf` and `a.glb.gltf` do not write the same files beside them.
    pub(crate) fn output_stem(path: impl AsRef<Path>) -> String {
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
        let end = longest_extension(&name).map(|(_, start)| start).or_else(|| name.rfind('.'));
        match end {
            Some(end) if end > 0 => name[..end].nfc().collect(),
            _ => name.nfc().collect(),
        }
    }

    /// How its files' names end, in lower case and with the dot. A loose scene has no extension of its own.
    pub fn extensions(self) -> &'static [&'static str] {
        self.handler().extensions
    }

    /// Whether it is another engine's format, whose scene an import adds as a prefab.
    pub fn is_model(self) -> bool {
        self.handler().is_model
    }

    /// Whether [`convert`](crate::convert) can write it.
    pub fn is_writable(self) -> bool {
        self.handler().write.is_some()
    }

    /// The format whose magic bytes a file starts with.
    pub(crate) fn of_start(start: &[u8]) -> Option<Format> {
        Format::ALL.iter().copied().find(|format| format.handler().has_magic.is_some_and(|has_magic| has_magic(start)))
    }

    /// The format whose keys a JSON document has.
    pub(crate) fn of_json(json: JsonRef<'_>) -> Option<Format> {
        Format::ALL.iter().copied().find(|format| format.handler().has_keys.is_some_and(|has_keys| has_keys(json)))
    }
}

/// Its name for people, such as `bg2 scene`.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.handler().name)
    }
}

/// The format with the longest extension that `name` ends in, and where that extension starts.
fn longest_extension(name: &str) -> Option<(Format, usize)> {
    let mut matches = Vec::new();
    for &format in Format::ALL {
        for extension in format.extensions() {
            let Some(start) = name.len().checked_sub(extension.len()) else { continue };
            if name.get(start..).is_some_and(|end| end.eq_ignore_ascii_case(extension)) {
                matches.push((format, start));
            }
        }
    }
    matches.into_iter().min_by_key(|&(_, start)| start)
}
