//! A `.gltf` or `.glb` file, parsed.
//!
//! Nothing here is trusted yet: every index goes through [`List::get`], and every range through an accessor's checks.

use awaken_assets::core::json::{self, Kind};
use awaken_assets::core::{Bytes, Error, Field, Json, JsonRef, Limits, Outcome, Position, Result, codes as core_codes};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::{Accessor, Animation, Buffer, Image, Index, Mesh, Skin, buffer};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;

use super::{codes, schema};
use crate::Files;

pub(super) const MAGIC: &[u8] = b"glTF";
const HEADER_BYTES: usize = 12;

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
}

impl Document {
    pub(super) fn parse(bytes: &[u8], limits: &Limits) -> Result<Outcome<Document>> {
        let (text, binary) = if bytes.starts_with(MAGIC) { split_glb(bytes)? } else { (bytes.to_vec(), None) };
        let Outcome { value: json, diagnostics } = json::parse_file(&text, limits)?;
        check_version(&json)?;
        let document = Document {
            binary,
            accessors: List::read(&json, "/accessors", deserialize)?,
            animations: List::read(&json, "/animations", animation)?,
            buffers: List::read(&json, "/buffers", deserialize)?,
            cameras: List::read(&json, "/cameras", Field::read)?,
            images: List::read(&json, "/images", deserialize)?,
            lights: List::read(&json, "/extensions/KHR_lights_punctual/lights", Field::read)?,
            materials: List::read(&json, "/materials", Field::read)?,
            meshes: List::read(&json, "/meshes", deserialize)?,
            nodes: List::read(&json, "/nodes", Field::read)?,
            samplers: List::read(&json, "/samplers", Field::read)?,
            scenes: List::read(&json, "/scenes", Field::read)?,
            skins: List::read(&json, "/skins", deserialize)?,
            textures: List::read(&json, "/textures", Field::read)?,
            views: List::read(&json, "/bufferViews", deserialize)?,
            json,
        };
        Ok(Outcome::new(document, diagnostics))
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
    fn read(root: &Json, pointer: &'static str, read: impl Fn(JsonRef<'_>) -> Result<T>) -> Result<List<T>> {
        let list = root.pointer(pointer).filter(|list| !list.is_null());
        if let Some(other) = list.filter(|list| list.kind() != Kind::Array) {
            return Err(damaged(format!("expected a list, found {}", other.summary())).at(pointer));
        }
        let read = |(index, item)| read(item).map_err(|error| error.at(format_args!("{pointer}/{index}")));
        let items = list.into_iter().flat_map(JsonRef::items).enumerate().map(read).collect::<Result<_>>()?;
        Ok(List { pointer, items })
    }

    pub(super) fn get(&self, index: usize) -> Result<&T> {
        let absent = || damaged(format!("the file refers to this item, but its list has {}", self.items.len()));
        self.items.get(index).ok_or_else(|| absent().at(self.pointer(index)))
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

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(codes::DAMAGED, format!("{cause}; export the model again"))
}

/// The bytes of a data URI, or of the file that a URI names.
pub(crate) fn load(uri: &str, files: &dyn Files) -> Result<Bytes> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let Some(rest) = uri.strip_prefix("data:") else {
        // Some tools do not escape a name, so `100%25.png` may be just that.
        let name = percent_decode_str(uri).decode_utf8_lossy();
        return files
            .read(&name)
            .or_else(|error| if name == uri { Err(error) } else { files.read(uri).or(Err(error)) });
    };
    let (kind, data) = rest.split_once(',').ok_or_else(|| damaged("this data URI has no comma"))?;
    let data: Vec<u8> = percent_decode_str(data).collect();
    if !kind.ends_with(";base64") {
        return Ok(data.into());
    }
    let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT).decode(data.trim_ascii());
    decoded.map(Bytes::from).map_err(|error| damaged(format!("this data URI is not base64 ({error})")))
}

fn split_glb(bytes: &[u8]) -> Result<(Vec<u8>, Option<Bytes>)> {
    let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length) as usize);
    let Some(whole) = length.and_then(|length| bytes.get(..length)) else {
        let message = format!("the file is cut short at {} bytes; restore it from a copy", bytes.len());
        return Err(Error::new(core_codes::CUT_SHORT, message));
    };
    if whole.len() < HEADER_BYTES {
        return Err(damaged(format!("the header gives a length of {}", whole.len())).at_position(Position::Byte(8)));
    }
    let glb = gltf::Glb::from_slice(whole).map_err(|error| damaged(format!("this is no sound .glb ({error})")))?;
    // The text should be padded with spaces, and some tools use zeros.
    let text_end = glb.json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    Ok((glb.json[..text_end].to_vec(), glb.bin.map(|binary| binary.into_owned().into())))
}

fn check_version(json: &Json) -> Result<()> {
    let Some(asset) = json.get("asset") else {
        return Err(Error::new(core_codes::WRONG_KIND, "this is not glTF, which has an \"asset\"; check the file"));
    };
    match asset.get("version").and_then(JsonRef::as_str) {
        Some(version) if version.split('.').next() != Some("2") => {
            let message = format!("this is glTF {version}, and only 2.0 is read; export the model as glTF 2.0");
            Err(Error::new(core_codes::WRONG_KIND, message).at("/asset/version"))
        }
        _ => Ok(()),
    }
}

fn deserialize<T: DeserializeOwned>(json: JsonRef<'_>) -> Result<T> {
    serde_json::from_str(&json.to_text()).map_err(|error| {
        // Its line and column are those of this one record's compact text.
        let cause = error.to_string();
        damaged(cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause))
    })
}

/// A channel with no node belongs to an extension, which is warned of by name.
fn animation(json: JsonRef<'_>) -> Result<Animation> {
    let mut animation = json.to_json();
    if let Some(channels) = animation.get_mut("channels").and_then(Json::as_array_mut) {
        channels.retain(|channel| channel.pointer("/target/node").is_some());
    }
    deserialize(animation.view())
}
