//! A project's records as a ship file has them. What needs no change is shared, not decoded.

use awaken_core::{Bytes, Json, JsonRef, Limits, Outcome, Result};

use super::{ShipOptions, TextureFormat, metadata};
use crate::Table;
use crate::codec::{mesh, texture};
use crate::collection::children_mut;
use crate::info::{FileInfo, TextureInfo};
use crate::media::MediaType;

/// Converts a record that we recognise.
pub(super) fn convert(
    table: Table,
    record: JsonRef<'_>,
    options: &ShipOptions,
    limits: &Limits,
) -> Result<Outcome<Json>> {
    match table {
        Table::Meshes if options.float_meshes => mesh::with_floats(record, limits).map(Into::into),
        Table::Meshes => mesh::quantized(record),
        Table::Textures => convert_texture(record, options.textures, limits).map(Into::into),
        Table::UiImages => {
            let mut image = record.to_json();
            change_data(&mut image, metadata::image);
            Ok(image.into())
        }
        _ => Ok(record.to_json().into()),
    }
}

/// A record that a step made, as [`convert`] would have it. A ship file's own texture is left as the step chose.
pub(super) fn after_step(table: Table, record: Json, options: &ShipOptions, limits: &Limits) -> Result<Json> {
    match table {
        Table::Meshes if options.float_meshes => mesh::with_floats(record.view(), limits),
        Table::Textures if TextureInfo::new(record.view()).is_png() => {
            convert_texture(record.view(), options.textures, limits)
        }
        _ => Ok(record),
    }
}

pub(super) fn app_settings(settings: JsonRef<'_>) -> Json {
    let mut settings = settings.to_json();
    for image in settings.get_mut("images").into_iter().flat_map(children_mut) {
        change_data(image, metadata::image);
    }
    settings
}

fn change_data(record: &mut Json, change: fn(&Bytes) -> Bytes) {
    if let Some(data) = FileInfo::new(record.view()).data().map(change) {
        record.set("data", data);
    }
}

/// A texture that has no PNG form, such as one in a device's encoding, ships as it is stored.
fn convert_texture(record: JsonRef<'_>, format: TextureFormat, limits: &Limits) -> Result<Json> {
    let mut shipped = texture::as_png(record, limits)?;
    let stored = TextureInfo::new(shipped.view());
    if stored.is_png()
        && let Some(png) = stored.data()
    {
        let (media_type, file) = match format {
            TextureFormat::Png => (MediaType::PNG, metadata::texture(png)),
            #[cfg(feature = "webp")]
            TextureFormat::WebP => (MediaType::WEBP, encode_webp(record, limits)?),
        };
        texture::set_image_file(&mut shipped, media_type, file);
    } else if stored.mime().is_some() {
        change_data(&mut shipped, metadata::texture);
    }
    Ok(shipped)
}

#[cfg(feature = "webp")]
fn encode_webp(record: JsonRef<'_>, limits: &Limits) -> Result<Bytes> {
    let texture = <crate::TextureData as crate::Asset>::decode(record, limits)?;
    crate::image::encode_webp(texture.width, texture.height, &texture.pixels).map(Bytes::from)
}
