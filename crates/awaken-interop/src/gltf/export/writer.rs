//! A glTF file in the making: its records, its one buffer, and the two forms that it can take.

use std::borrow::Cow;
use std::collections::BTreeSet;

use awaken_assets::core::internal::float;
use awaken_assets::core::{Bytes, Error, Field, Json, Result, codes as core_codes};
use gltf::binary::{Glb, Header};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::image::MimeType;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Buffer, Extras, Image, Index, Root};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::Export;
use crate::converter::ids::{Ids, file_stem, readable};
use crate::gltf::preserved::{IN_EXTRAS, PreservedAsset, PreservedFile};
use crate::gltf::schema;

/// Whether the data goes into the main file or beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::gltf) enum Form {
    Binary,
    Text,
}

/// A number that an accessor can hold.
pub(super) trait Number: Copy {
    const TYPE: ComponentType;
    fn append_to(self, bytes: &mut Vec<u8>);
}

macro_rules! numbers {
    ($($rust:ty: $component:ident),*) => {$(
        impl Number for $rust {
            const TYPE: ComponentType = ComponentType::$component;
            fn append_to(self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

numbers!(u16: U16, u32: U32, f32: F32);

pub(super) struct Writer {
    pub root: Root,
    pub nodes: Vec<schema::Node>,
    pub cameras: Vec<schema::Camera>,
    pub lights: Vec<schema::Light>,
    pub materials: Vec<schema::Material>,
    pub textures: Vec<schema::Texture>,
    pub samplers: Vec<schema::Sampler>,
    pub extensions: BTreeSet<String>,
    form: Form,
    stem: String,
    buffer: Vec<u8>,
    export: Export,
    file_names: Ids,
}

impl Writer {
    pub(super) fn new(form: Form, name: &str) -> Writer {
        Writer {
            root: Root::default(),
            nodes: Vec::new(),
            cameras: Vec::new(),
            lights: Vec::new(),
            materials: Vec::new(),
            textures: Vec::new(),
            samplers: Vec::new(),
            extensions: BTreeSet::new(),
            form,
            // Not made readable, since two outputs whose names differ must not share the files beside them.
            stem: file_stem(name),
            buffer: Vec::new(),
            export: Export::default(),
            file_names: Ids::default(),
        }
    }

    /// Stores elements of 1 to 4 or of 16 numbers.
    pub(super) fn accessor<T: Number, const N: usize>(
        &mut self,
        all: &[[T; N]],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let view = self.view(target, |buffer| {
            for number in all.as_flattened() {
                number.append_to(buffer);
            }
        });
        let kind = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4].get(N - 1).copied().unwrap_or(Type::Mat4);
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: all.len().into(),
            component_type: Valid(GenericComponentType(T::TYPE)),
            type_: Valid(kind),
            normalized: false,
            min: None,
            max: None,
            sparse: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// An [`accessor`](Self::accessor) that states its bounds, as those of positions and times must.
    pub(super) fn bounded<const N: usize>(&mut self, all: &[[f32; N]], target: Option<Target>) -> Index<Accessor> {
        let index = self.accessor(all, target);
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<f32> {
            (0..N).filter_map(|axis| all.iter().map(|element| element[axis]).reduce(pick)).collect()
        };
        if let Some(accessor) = self.root.accessors.last_mut() {
            accessor.min = Some(bound(float::min).into());
            accessor.max = Some(bound(float::max).into());
        }
        index
    }

    /// The index of this sampler, which equal ones share.
    pub(super) fn sampler(&mut self, sampler: schema::Sampler) -> usize {
        if let Some(index) = self.samplers.iter().position(|other| *other == sampler) {
            return index;
        }
        self.samplers.push(sampler);
        self.samplers.len() - 1
    }

    /// Stores a PNG file.
    pub(super) fn image(&mut self, png: Bytes, preserved: &PreservedAsset) -> Result<usize> {
        let (uri, buffer_view) = match self.form {
            Form::Binary => (None, Some(self.view(None, |buffer| buffer.extend_from_slice(&png)))),
            Form::Text => {
                let name = self.file_names.unique(&readable(&preserved.id, "texture"));
                (Some(self.file(format!("{}-{name}.png", self.stem), png)), None)
            }
        };
        let name = Some(preserved.id.clone());
        let mime_type = Some(MimeType("image/png".into()));
        let image = Image { uri, buffer_view, name, mime_type, extensions: None, extras: extras(preserved)? };
        Ok(self.root.push(image).value())
    }

    /// Replaces what an [`image`](Self::image) preserves.
    pub(super) fn update_image(&mut self, index: usize, preserved: &PreservedAsset) -> Result<()> {
        self.root.images[index].extras = extras(preserved)?;
        Ok(())
    }

    fn view(&mut self, target: Option<Target>, fill: impl FnOnce(&mut Vec<u8>)) -> Index<View> {
        let start = self.buffer.len();
        fill(&mut self.buffer);
        let length = self.buffer.len() - start;
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(start.into()),
            byte_length: length.into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// Puts a file beside the main one, and returns its URI.
    fn file(&mut self, name: String, bytes: Bytes) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
        let uri = utf8_percent_encode(&name, ESCAPED).to_string();
        self.export.beside.insert(name, bytes);
        uri
    }

    pub(super) fn finish(mut self, scene: &schema::Scene, preserved: PreservedFile) -> Result<Export> {
        let buffer = if self.buffer.is_empty() { None } else { Some(Bytes::from(std::mem::take(&mut self.buffer))) };
        if let Some(buffer) = &buffer {
            let uri = match self.form {
                Form::Binary => None,
                Form::Text => Some(self.file(format!("{}.bin", self.stem), buffer.clone())),
            };
            self.root.push(Buffer {
                byte_length: buffer.len().into(),
                uri,
                name: None,
                extensions: None,
                extras: None,
            });
        }
        let json = self.json(scene, preserved)?;
        self.export.main = match self.form {
            Form::Binary => glb(json.to_string().as_bytes(), buffer.as_deref())?,
            Form::Text => json.view().to_pretty().into_bytes(),
        };
        Ok(self.export)
    }

    fn json(&mut self, scene: &schema::Scene, preserved: PreservedFile) -> Result<Json> {
        self.root.asset.generator = Some(crate::gltf::own_output::GENERATOR.into());
        self.root.asset.copyright = preserved.copyright;
        self.root.scene = Some(Index::new(0));
        self.root.extensions_used = self.extensions.iter().cloned().collect();
        let mut json: Json = self.root.to_string().map_err(not_json)?.parse()?;
        // So that the first bytes say what wrote the file.
        if let Some(asset) = json.remove("asset")
            && let Some(members) = json.as_object_mut()
        {
            members.insert_at(0, "asset", asset);
        }
        let lists = [
            ("scenes", Json::array([scene.to_json()?])),
            ("nodes", self.nodes.to_json()?),
            ("cameras", self.cameras.to_json()?),
            ("materials", self.materials.to_json()?),
            ("textures", self.textures.to_json()?),
            ("samplers", self.samplers.to_json()?),
        ];
        for (key, list) in lists {
            // glTF forbids an empty list.
            if list.items().next().is_some() {
                json.set(key, list);
            }
        }
        if !self.lights.is_empty() {
            json.set(
                "extensions",
                Json::object([(schema::LIGHTS, Json::object([("lights", self.lights.to_json()?)]))]),
            );
        }
        if let Some((extras, asset)) = preserved.asset_extras.zip(json.pointer_mut("/asset")) {
            asset.set("extras", extras);
        }
        if let Some(extras) = preserved.extras {
            json.set("extras", extras);
        }
        Ok(json)
    }
}

/// The `extras` that hold `preserved`.
pub(super) fn extras(preserved: &PreservedAsset) -> Result<Extras> {
    raw_extras(&Json::object([(IN_EXTRAS, preserved.to_json()?)]))
}

pub(super) fn raw_extras(extras: &Json) -> Result<Extras> {
    serde_json::value::RawValue::from_string(extras.to_string()).map(Some).map_err(not_json)
}

fn not_json(error: serde_json::Error) -> Error {
    Error::new(core_codes::JSON_SYNTAX, format!("the scene cannot be written as JSON ({error})"))
        .with_remedy("report this as a bug")
        .caused_by(error)
}

fn glb(json: &[u8], buffer: Option<&[u8]>) -> Result<Vec<u8>> {
    const MAX_HEADERS_AND_PADDING: usize = 32;
    let too_large = || Error::new(core_codes::LIMIT, "a .glb holds at most 4 GiB").with_remedy("write a .gltf instead");
    let length = json.len().saturating_add(buffer.map_or(0, <[u8]>::len)).saturating_add(MAX_HEADERS_AND_PADDING);
    // The writer works the exact length out.
    let header = Header { magic: *b"glTF", version: 2, length: u32::try_from(length).map_err(|_| too_large())? };
    Glb { header, json: Cow::Borrowed(json), bin: buffer.map(Cow::Borrowed) }.to_vec().map_err(|_| too_large())
}
