//! A `.gltf` or `.glb` file, parsed.
//!
//! Nothing here is trusted yet: every index goes through [`List::get`], and every range through an accessor's checks.

use std::collections::HashMap;

use awaken_assets::core::json::{self, Kind};
use awaken_assets::core::{Bytes, Error, Field, Json, JsonRef, Limits, Outcome, Result, codes as core_codes};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::{Accessor, Animation, Buffer, Image, Index, Mesh, Skin, buffer};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;

use super::meshopt::{self, CompressedView};
use super::problems::damaged;
use super::{draco, glb, schema};
use crate::Files;

pub(super) struct Document {
    pub json: Json,
    /// The binary chunk of a `.glb`.
    pub binary: Option<Bytes>,
    pub accessors: List<Accessor>,
    pub animations: List<Animation>,
    pub buffers: List<Buffer>,
    pub cameras: List<schema::Camera>,
    pub images: List<Image>,
    pub lights: List<schema::Light>,
    pub materials: List<schema::Material>,
    pub meshes: List<Mesh>,
    pub nodes: List<schema::Node>,
    pub samplers: List<schema::Sampler>,
    pub scenes: List<schema::Scene>,
    pub skins: List<Skin>,
    pub textures: List<schema::Texture>,
    pub views: List<buffer::View>,
    /// By index, the views that meshopt has compressed.
    pub compressed_views: HashMap<usize, CompressedView>,
    pub draco: draco::Links,
}

impl Document {
    pub(super) fn parse(bytes: &[u8], limits: &Limits) -> Result<Outcome<Document>> {
        let (text, binary) = if bytes.starts_with(glb::MAGIC) { glb::split(bytes)? } else { (bytes, None) };
        let Outcome { value: json, diagnostics } = json::parse_file(text, limits)?;
        Ok(Outcome::new(Document::from_json(json, binary, limits)?, diagnostics))
    }

    pub(super) fn from_json(json: Json, binary: Option<&[u8]>, limits: &Limits) -> Result<Document> {
        check_version(&json)?;
        let mut accessors = List::read(&json, "/accessors", limits, deserialize)?;
        let mut meshes = List::read(&json, "/meshes", limits, deserialize)?;
        Ok(Document {
            draco: draco::Links::make(&json, &mut meshes.items, &mut accessors.items)?,
            compressed_views: meshopt::compressed_views(&json)?,
            binary: binary.map(Bytes::from),
            accessors,
            animations: List::read(&json, "/animations", limits, animation)?,
            buffers: List::read(&json, "/buffers", limits, deserialize)?,
            cameras: List::read(&json, "/cameras", limits, Field::read)?,
            images: List::read(&json, "/images", limits, deserialize)?,
            lights: List::read(&json, "/extensions/KHR_lights_punctual/lights", limits, Field::read)?,
            materials: List::read(&json, "/materials", limits, Field::read)?,
            meshes,
            nodes: List::read(&json, "/nodes", limits, Field::read)?,
            samplers: List::read(&json, "/samplers", limits, Field::read)?,
            scenes: List::read(&json, "/scenes", limits, Field::read)?,
            skins: List::read(&json, "/skins", limits, deserialize)?,
            textures: List::read(&json, "/textures", limits, Field::read)?,
            views: List::read(&json, "/bufferViews", limits, deserialize)?,
            json,
        })
    }

    /// The value at `pointer`, if there is one.
    pub(super) fn field<T: Field>(&self, pointer: &str) -> Result<Option<T>> {
        self.json.pointer(pointer).map_or(Ok(None), Field::read).map_err(|error| error.at(pointer))
    }
}

/// One of the lists that glTF's indices point into.
pub(super) struct List<T> {
    pointer: &'static str,
    items: Vec<T>,
}

impl<T> List<T> {
    fn read(
        root: &Json,
        pointer: &'static str,
        limits: &Limits,
        read: impl Fn(JsonRef<'_>) -> Result<T>,
    ) -> Result<List<T>> {
        let list = root.pointer(pointer).filter(|list| !list.is_null());
        if let Some(other) = list.filter(|list| list.kind() != Kind::Array) {
            return Err(damaged(format!("expected a list, found {}", other.summary())).at(pointer));
        }
        let count = list.map_or(0, |list| list.items().count());
        let bytes = count as u128 * size_of::<T>() as u128;
        limits.spend(bytes, format_args!("its {count} items")).map_err(|error| error.at(pointer))?;
        let mut items = Vec::with_capacity(count);
        for (index, item) in list.into_iter().flat_map(JsonRef::items).enumerate() {
            items.push(read(item).map_err(|error| error.at(format_args!("{pointer}/{index}")))?);
        }
        Ok(List { pointer, items })
    }

    pub(super) fn get(&self, index: usize) -> Result<&T> {
        self.check_index(index)?;
        Ok(&self.items[index])
    }

    pub(super) fn check_index(&self, index: usize) -> Result<()> {
        if index < self.items.len() {
            return Ok(());
        }
        Err(damaged(format!("the file refers to this item, but its list has {}", self.items.len()))
            .at(self.pointer(index)))
    }

    pub(super) fn at(&self, index: Index<T>) -> Result<&T> {
        self.get(index.value())
    }

    pub(super) fn all(&self) -> &[T] {
        &self.items
    }

    pub(super) fn pointer(&self, index: usize) -> String {
        format!("{}/{index}", self.pointer)
    }
}

/// What follows the scheme of a data URI. A scheme may have any letter case.
pub(super) fn inline_data(uri: &str) -> Option<&str> {
    let (scheme, rest) = uri.split_once(':')?;
    scheme.eq_ignore_ascii_case("data").then_some(rest)
}

/// The bytes of a data URI, or of the file that a URI names.
pub(crate) fn load(uri: &str, files: &dyn Files) -> Result<Bytes> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let Some(rest) = inline_data(uri) else {
        // Some tools do not escape a name, so `100%25.png` may be just that.
        let name = percent_decode_str(uri).decode_utf8_lossy();
        return match files.read(&name) {
            Err(error) if name != uri => files.read(uri).or(Err(error)),
            read => read,
        };
    };
    let (kind, data) = rest.split_once(',').ok_or_else(|| damaged("this data URI has no comma"))?;
    let data: Vec<u8> = percent_decode_str(data).collect();
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Ok(data.into());
    }
    let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT).decode(data.trim_ascii());
    decoded.map(Bytes::from).map_err(|error| damaged(format!("this data URI is not base64 ({error})")).caused_by(error))
}

fn check_version(json: &Json) -> Result<()> {
    const EXPORT_AS_2: &str = "export the model as glTF 2.0";
    let Some(asset) = json.get("asset") else {
        return Err(Error::new(core_codes::WRONG_KIND, "this is not glTF, which has an \"asset\"")
            .with_remedy("check the file"));
    };
    if let Some(version) = asset.get("version").and_then(JsonRef::as_str)
        && version.split('.').next() != Some("2")
    {
        let message = format!("this is glTF {version}, and only 2.0 is read");
        return Err(Error::new(core_codes::WRONG_KIND, message).with_remedy(EXPORT_AS_2).at("/asset/version"));
    }
    // A later 2.x file can be read as 2.0, unless it says otherwise.
    if let Some(needed) = asset.get("minVersion").and_then(JsonRef::as_str)
        && let Some((major, minor)) = needed.split_once('.')
        && let (Ok(major), Ok(minor)) = (major.parse::<u64>(), minor.parse::<u64>())
        && (major, minor) > (2, 0)
    {
        let message = format!("the file needs glTF {needed}, and only 2.0 is read");
        return Err(Error::new(core_codes::NEWER_VERSION, message).with_remedy(EXPORT_AS_2).at("/asset/minVersion"));
    }
    Ok(())
}

fn deserialize<T: DeserializeOwned>(json: JsonRef<'_>) -> Result<T> {
    let read = |json: JsonRef<'_>| serde_json::from_str(&json.to_text());
    // glTF allows `3.0` and `3e0` for an integer, and serde does not. Few files have them.
    read(json).or_else(|_| read(with_plain_integers(json).view())).map_err(|error| {
        // Its line and column are those of this one record's compact text.
        let cause = error.to_string();
        damaged(cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause)).caused_by(error)
    })
}

/// The value with each whole number spelled as an integer.
fn with_plain_integers(json: JsonRef<'_>) -> Json {
    match json.kind() {
        Kind::Object => Json::object(json.members().map(|(key, value)| (key, with_plain_integers(value)))),
        Kind::Array => Json::array(json.items().map(with_plain_integers)),
        _ => json.as_i64().map_or_else(|| json.to_json(), Json::from),
    }
}

/// A channel with no node belongs to an extension, which is warned of by name.
fn animation(json: JsonRef<'_>) -> Result<Animation> {
    let mut animation = json.to_json();
    if let Some(channels) = animation.get_mut("channels").and_then(Json::as_array_mut) {
        channels.retain(|channel| channel.pointer("/target/node").is_some());
    }
    deserialize(animation.view())
}
