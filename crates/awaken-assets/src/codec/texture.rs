//! Textures: raw RGBA, DEFLATEd, or an image file.

use awaken_core::{Bytes, Error, Field, Json, JsonRef, Limits, Outcome, Result, define_record};
use serde::{Deserialize, Serialize};

use super::deflate::{MAX_EXPANSION, deflate, inflate};
use super::numeric::previous_or_new;
use super::png::Compression;
use super::serde_fields::{deserialize_bytes, serialize_bytes};
use super::traits::Codec;
use crate::media::MediaType;
use crate::{codes, image};

/// No device format needs more for a texel: four floats, and its mip levels.
const MAX_DEVICE_BYTES_PER_TEXEL: u64 = 32;

/// A texture's decoded data. With serde its pixels are base64 and not compressed; [`TexturePng`] is smaller.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextureData {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// What it is used as, such as "normal". We take "albedo" and "emissiveMap" to be sRGB, and the others linear.
    pub role: String,
    /// The name of the device's encoding, for a texture that is not RGBA.
    pub format: Option<String>,
    /// 8-bit RGBA, row by row from the top; with a `format`, the device's bytes.
    #[serde(serialize_with = "serialize_bytes", deserialize_with = "deserialize_bytes")]
    pub pixels: Vec<u8>,
}

/// A texture as a PNG file, for moving one in or out without decoding and encoding it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TexturePng {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// What it is used as, such as "albedo" or "normal".
    pub role: String,
    /// The whole file, which shares the project's memory where that stores it so.
    #[serde(with = "awaken_core::as_json")]
    pub png: Bytes,
}

impl TexturePng {
    /// Checks an image file by decoding it, and converts it unless it [is storable](image::is_storable_png).
    pub fn from_image(file: Bytes, role: &str, limits: &Limits) -> Result<TexturePng> {
        let (width, height) = image::size(&file, limits)?;
        limits.spend_on_image(width, height, file.len() as u64)?;
        let image::Image { width, height, pixels } = image::decode(&file, limits)?;
        let png = if image::is_storable_png(&file) { file } else { image::encode_png(width, height, &pixels)?.into() };
        Ok(TexturePng { width, height, role: role.to_owned(), png })
    }
}

define_record! {
    pub(crate) struct StoredTexture {
        width: u32 => required(),
        height: u32 => required(),
        role: String,
        format: Option<String>,
        z: Option<bool>,
        png: Option<bool>,
        /// A ship file's way to say that `data` is an image file.
        mime: Option<String>,
        data: Bytes => required(),
    }
}

impl StoredTexture {
    fn is_image_file(&self) -> bool {
        self.png == Some(true) || (self.mime.is_some() && self.z != Some(true) && image::format(&self.data).is_some())
    }

    fn is_device_encoded(&self) -> bool {
        self.device_format().is_some()
    }

    fn device_format(&self) -> Option<&str> {
        self.format.as_deref().filter(|format| !format.is_empty())
    }

    fn pixels(&self, limits: &Limits) -> Result<Bytes> {
        limits.check_image(self.width, self.height)?;
        self.decode_data(limits).map_err(|error| error.at("/data"))
    }

    fn decode_data(&self, limits: &Limits) -> Result<Bytes> {
        let StoredTexture { width, height, .. } = *self;
        let wrong_size = |found: String| {
            let cause = format!("the texture says {width} x {height}, but holds {found}");
            Err(Error::new(codes::TEXTURE_SIZE, cause).with_remedy("import it again"))
        };
        if self.is_image_file() {
            return match image::size(&self.data, limits)? {
                size if size == (width, height) => Ok(image::decode(&self.data, limits)?.pixels.into()),
                (width, height) => wrong_size(format!("{width} x {height}")),
            };
        }
        let texels = u64::from(width) * u64::from(height);
        let max = if self.is_device_encoded() { (texels + 64) * MAX_DEVICE_BYTES_PER_TEXEL } else { texels * 4 };
        let max = usize::try_from(max.min(limits.asset_bytes)).unwrap_or(usize::MAX);
        let data: Bytes = if self.z == Some(true) { inflate(&self.data, max)?.into() } else { self.data.clone() };
        if self.is_device_encoded() || data.len() == max {
            Ok(data)
        } else {
            wrong_size(format!("{} bytes", data.len()))
        }
    }

    /// Stores `pixels` as version 15 does. No PNG can have a side of 0, so such a texture stays raw.
    fn set_pixels(&mut self, pixels: &[u8], compression: Compression) -> Result<()> {
        self.z = None;
        self.png = None;
        if self.is_device_encoded() {
            self.z = Some(true);
            self.data = deflate(pixels).into();
        } else if pixels.is_empty() && self.width.min(self.height) == 0 {
            self.data = Bytes::default();
        } else {
            self.png = Some(true);
            self.data = image::encode_png_with(self.width, self.height, pixels, compression)?.into();
        }
        Ok(())
    }
}

impl Codec for TextureData {
    type Stored = StoredTexture;

    fn from_record(record: JsonRef<'_>, limits: &Limits) -> Result<TextureData> {
        let stored = StoredTexture::read(record)?;
        let pixels = stored.pixels(limits)?.into();
        Ok(TextureData { width: stored.width, height: stored.height, role: stored.role, format: stored.format, pixels })
    }

    fn to_record(&self, previous: Option<JsonRef<'_>>, limits: &Limits) -> Result<Outcome<Json>> {
        limits.check_image(self.width, self.height)?;
        let old: StoredTexture = previous_or_new(previous);
        let unchanged = (old.width, old.height, &old.format) == (self.width, self.height, &self.format)
            && old.pixels(limits).is_ok_and(|pixels| *pixels == self.pixels);
        let mut stored = StoredTexture {
            width: self.width,
            height: self.height,
            role: self.role.clone(),
            format: self.format.clone(),
            ..old
        };
        if !unchanged {
            stored.set_pixels(&self.pixels, Compression::Documented)?;
        }
        stored.to_json().map(Into::into)
    }
}

impl Codec for TexturePng {
    type Stored = StoredTexture;

    fn from_record(record: JsonRef<'_>, limits: &Limits) -> Result<TexturePng> {
        let stored = StoredTexture::read(record)?;
        if let Some(format) = stored.device_format() {
            let cause = format!("the texture is encoded as {format}, which has no PNG form");
            return Err(Error::new(codes::BAD_IMAGE, cause).with_remedy("import it again as RGBA"));
        }
        let png = if stored.is_image_file() && image::format(&stored.data) == Some(MediaType::PNG) {
            stored.data
        } else {
            image::encode_png(stored.width, stored.height, &stored.pixels(limits)?)?.into()
        };
        Ok(TexturePng { width: stored.width, height: stored.height, role: stored.role, png })
    }

    fn to_record(&self, previous: Option<JsonRef<'_>>, _: &Limits) -> Result<Outcome<Json>> {
        let stored = StoredTexture {
            width: self.width,
            height: self.height,
            role: self.role.clone(),
            format: None,
            z: None,
            png: Some(true),
            mime: None,
            data: self.png.clone(),
            ..previous_or_new(previous)
        };
        stored.to_json().map(Into::into)
    }
}

/// A record as version 15 stores it: RGBA as a PNG, a device's bytes DEFLATEd.
pub(crate) fn as_png(record: JsonRef<'_>, limits: &Limits) -> Result<Json> {
    let mut stored = StoredTexture::read(record)?;
    let is_compressed_for_device = stored.is_device_encoded() && stored.z == Some(true);
    if !stored.is_image_file() && !is_compressed_for_device {
        // A stream too short for its size is damaged, which decoding finds without the memory.
        if u64::from(stored.width) * u64::from(stored.height) <= (stored.data.len() as u64) * MAX_EXPANSION as u64 {
            limits.spend_on_image(stored.width, stored.height, stored.data.len() as u64)?;
        }
        stored.set_pixels(&stored.pixels(limits)?, Compression::Quick)?;
    }
    stored.to_json()
}

/// A record as the versions before 7 store it: not compressed.
pub(crate) fn as_raw(record: JsonRef<'_>, limits: &Limits) -> Result<Json> {
    let stored = StoredTexture::read(record)?;
    StoredTexture { data: stored.pixels(limits)?, z: None, png: None, ..stored }.to_json()
}

/// Makes a record that [`as_png`] gave say its media type, as a ship file's does, in place of `png`.
pub(crate) fn set_image_file(record: &mut Json, format: MediaType, file: Bytes) {
    if let Some(fields) = record.as_object_mut() {
        fields.remove("png");
        fields.insert_at(fields.position("data").unwrap_or(0), "mime", format.mime);
        fields.insert("data", file);
    }
}

/// The name of a record's encoding, if that is a device's.
#[cfg(feature = "lossy-webp")]
pub(crate) fn device_format(record: JsonRef<'_>) -> Result<Option<String>> {
    Ok(StoredTexture::read(record)?.device_format().map(str::to_owned))
}

/// A record's data, if that is an image file.
#[cfg(feature = "lossy-webp")]
pub(crate) fn image_file(record: JsonRef<'_>) -> Result<Option<Bytes>> {
    let stored = StoredTexture::read(record)?;
    Ok(stored.is_image_file().then_some(stored.data))
}

/// A ship file's record with another image file, of this width and height.
#[cfg(feature = "lossy-webp")]
pub(crate) fn with_image_file(record: JsonRef<'_>, (width, height): (u32, u32), data: Bytes) -> Result<Json> {
    let mime = image::format(&data).map(|format| format.mime.to_owned());
    StoredTexture { width, height, z: None, png: None, mime, data, ..StoredTexture::read(record)? }.to_json()
}
