//! Facts about stored records, read in place: no pixel, vertex or source text is decoded or copied.
//!
//! A view takes any JSON, and an accessor gives `None` where its field is absent or of another type. So these also
//! serve for a record that is damaged, which [`Document::get`](crate::Document::get) would refuse.
//!
//! ```
//! use awaken_assets::info::TextureInfo;
//! use awaken_assets::{ProjectBundle, Table, TextureData};
//!
//! let mut project = ProjectBundle::new();
//! project.insert("dot", &TextureData { width: 2, height: 1, pixels: vec![255; 8], ..Default::default() })?;
//!
//! for (_id, record) in project.records(Table::Textures) {
//!     assert_eq!(TextureInfo::new(record).size(), Some((2, 1)));
//! }
//! # Ok::<(), awaken_assets::Error>(())
//! ```

use std::borrow::Cow;

use awaken_core::{Bytes, Field, Json, JsonRef, Result};

use crate::JointRef;
use crate::records::{Language, ScriptKind};

macro_rules! views {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'a>(JsonRef<'a>);

        impl<'a> $name<'a> {
            /// Views a record such as [`Document::record`](crate::Document::record) gives.
            pub fn new(record: JsonRef<'a>) -> $name<'a> {
                $name(record)
            }
        }
    )*};
}

views! {
    /// A record of `scripts`; [`ScriptAsset`](crate::records::ScriptAsset) is the owned form.
    ScriptInfo,
    /// A record of `textures`; [`TextureData`](crate::TextureData) has the pixels.
    TextureInfo,
    /// A record of `meshes`; [`MeshData`](crate::MeshData) has the vertices.
    MeshInfo,
    /// A record of `skins`; [`SkinData`](crate::SkinData) has the weights.
    SkinInfo,
    /// A record of `clips` or `rigClips`; [`ClipData`](crate::ClipData) has the keys.
    ClipInfo,
    /// A record of `skeletons`; [`Skeleton`](crate::records::Skeleton) is the owned form.
    SkeletonInfo,
    /// A record that holds an imported file as it came: a sound, a font, or an image of the interface or the app.
    FileInfo,
}

/// The display name of a record of any table. It need not be unique.
pub fn name(record: JsonRef<'_>) -> Option<Cow<'_, str>> {
    record.get("name")?.as_str()
}

fn read<T: Field>(record: JsonRef<'_>, key: &str) -> Option<T> {
    T::read(record.get(key)?).ok()
}

impl<'a> ScriptInfo<'a> {
    /// The display name, by which a component or an import may refer to it too.
    pub fn name(self) -> Option<Cow<'a, str>> {
        name(self.0)
    }

    /// Its exact text, in any language.
    pub fn source(self) -> Option<Cow<'a, str>> {
        self.0.get("source")?.as_str()
    }

    /// TypeScript where the record does not say.
    pub fn language(self) -> Option<Language> {
        match self.0.get("language") {
            Some(language) if !language.is_null() => Language::read(language).ok(),
            _ => Some(Language::default()),
        }
    }

    /// Its source, if that is TypeScript: only such a script is compiled on export, and has imports left to resolve.
    pub fn typescript(self) -> Option<Cow<'a, str>> {
        if self.language()? == Language::TypeScript { self.source() } else { None }
    }

    /// Where it runs, if the record says.
    pub fn kind(self) -> Option<ScriptKind> {
        read(self.0, "kind")
    }

    /// Whether it runs in the editor, and so is left out of a ship file even when the game refers to it.
    pub fn is_editor_only(self) -> bool {
        matches!(self.kind(), Some(ScriptKind::Editor | ScriptKind::Plugin))
    }

    /// What the editor compiled a script in another language to.
    pub fn wasm(self) -> Option<&'a Bytes> {
        self.0.get("wasm")?.as_bytes()
    }

    /// Whether the two would compile to the same: their source and their stated language are equal.
    pub fn has_same_code(self, other: ScriptInfo<'_>) -> bool {
        ["source", "language"].iter().all(|key| self.0.get(key) == other.0.get(key))
    }

    /// Gives its `wasm` to a `script` that replaces it, if that has the same code and none of its own.
    pub fn copy_wasm_to(self, script: &mut Json) {
        if let Some(wasm) = self.0.get("wasm")
            && script.get("wasm").is_none()
            && self.has_same_code(ScriptInfo(script.view()))
        {
            script.set("wasm", wasm);
        }
    }
}

impl<'a> TextureInfo<'a> {
    /// The fields that only say how the pixels are stored. Two records may differ in these and be the same texture.
    pub const ENCODING_FIELDS: &'static [&'static str] = &["data", "z", "png", "mime"];

    /// The width and height in pixels, as the record states them.
    pub fn size(self) -> Option<(u32, u32)> {
        Some((read(self.0, "width")?, read(self.0, "height")?))
    }

    /// The stored bytes: an image file, or texels that may be compressed.
    pub fn data(self) -> Option<&'a Bytes> {
        FileInfo(self.0).data()
    }

    /// Whether a project's record says that its data is a PNG file. A ship file's has a [`mime`](Self::mime) instead.
    pub fn is_png(self) -> bool {
        read(self.0, "png") == Some(true)
    }

    /// In a ship file, the media type of its data.
    pub fn mime(self) -> Option<Cow<'a, str>> {
        FileInfo(self.0).mime()
    }
}

impl MeshInfo<'_> {
    /// As the record states it; decoding checks the spans against it.
    pub fn vertex_count(self) -> Option<usize> {
        read(self.0, "vertexCount")
    }

    /// By the length of its indices.
    pub fn triangle_count(self) -> Option<usize> {
        let index_bytes = match read::<u8>(self.0, "indexBits")? {
            16 => 2,
            32 => 4,
            _ => return None,
        };
        Some(self.0.get("indices")?.as_bytes()?.len() / index_bytes / 3)
    }
}

impl<'a> SkinInfo<'a> {
    /// The id of the skeleton whose joints it names.
    pub fn skeleton(self) -> Option<Cow<'a, str>> {
        self.0.get("skeleton")?.as_str()
    }

    /// How many vertices a mesh must have to be drawn with it.
    pub fn vertex_count(self) -> Option<usize> {
        Some(self.0.get("joints")?.as_bytes()?.len() / size_of::<[u16; 4]>())
    }
}

impl<'a> ClipInfo<'a> {
    /// The id of the skeleton that it was made for.
    pub fn skeleton(self) -> Option<Cow<'a, str>> {
        self.0.get("skeleton")?.as_str()
    }

    /// The joint of each channel.
    pub(crate) fn joints(self) -> impl Iterator<Item = Result<JointRef>> {
        let channels = self.0.get("channels").into_iter().flat_map(JsonRef::items);
        channels.map(|channel| match channel.get("joint") {
            Some(joint) if !joint.is_null() => JointRef::read(joint).map_err(|error| error.at("/joint")),
            _ => Ok(JointRef::default()),
        })
    }

    /// Whether its keys stand apart from its channels, as in a project since version 14.
    pub(crate) fn has_packed_keys(self) -> bool {
        self.0.get("keys").is_some()
    }
}

impl<'a> SkeletonInfo<'a> {
    /// One more than the highest index that a skin, clip or `Joint` may name.
    pub fn joint_count(self) -> Option<usize> {
        Some(self.0.get("joints")?.items().count())
    }

    pub(crate) fn joints(self) -> impl Iterator<Item = JsonRef<'a>> {
        self.0.get("joints").into_iter().flat_map(JsonRef::items)
    }
}

impl<'a> FileInfo<'a> {
    /// The media type that the record states, which the file's own bytes may contradict.
    pub fn mime(self) -> Option<Cow<'a, str>> {
        self.0.get("mime")?.as_str()
    }

    /// The file, sharing the project's memory.
    pub fn data(self) -> Option<&'a Bytes> {
        self.0.get("data")?.as_bytes()
    }
}
