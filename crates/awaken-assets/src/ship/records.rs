//! A project's records as a ship file has them. What needs no change is shared, not decoded.

use awaken_core::{Bytes, Field, Json, JsonRef, Limits, Outcome, Result};

use super::{ShipOptions, TextureFormat, metadata};
use crate::Table;
use crate::codec::{mesh, texture};
use crate::document::children_mut;
use crate::records::ScriptKind;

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

pub(super) fn app_settings(settings: JsonRef<'_>) -> Json {
    let mut settings = settings.to_json();
    for image in settings.get_mut("images").map(children_mut).unwrap_or_default() {
        change_data(image, metadata::image);
    }
    settings
}

fn change_data(record: &mut Json, change: fn(&Bytes) -> Bytes) {
    if let Some(data) = record.get("data").and_then(JsonRef::as_bytes).map(change) {
        record.set("data", data);
    }
}

/// A texture that has no PNG form, such as one in a device's encoding, ships as it is stored.
fn convert_texture(record: JsonRef<'_>, format: TextureFormat, limits: &Limits) -> Result<Json> {
    let mut texture = texture::as_png(record, limits)?;
    let is_png = texture.get("png").and_then(JsonRef::as_bool) == Some(true);
    if is_png || texture.get("mime").is_some() {
        change_data(&mut texture, metadata::texture);
    }
    if let Some(fields) = texture.as_object_mut().filter(|_| is_png) {
        fields.remove("png");
        fields.insert_at(fields.position("data").unwrap_or(0), "mime", "image/png");
        match format {
            TextureFormat::Png => {}
            #[cfg(feature = "webp")]
            TextureFormat::WebP => {
                fields.insert("mime", "image/webp");
                fields.insert("data", encode_webp(record, limits)?);
            }
        }
    }
    Ok(texture)
}

#[cfg(feature = "webp")]
fn encode_webp(record: JsonRef<'_>, limits: &Limits) -> Result<Bytes> {
    use image::{ExtendedColorType, codecs::webp::WebPEncoder};

    let texture = <crate::TextureData as crate::Asset>::decode(record, limits)?;
    let mut file = Vec::new();
    let encoder = WebPEncoder::new_lossless(&mut file);
    encoder.encode(&texture.pixels, texture.width, texture.height, ExtendedColorType::Rgba8).map_err(|cause| {
        let message = format!("the texture has no WebP form ({cause}); ship the textures as PNG");
        awaken_core::Error::new(crate::codes::BAD_IMAGE, message)
    })?;
    Ok(file.into())
}

pub(super) fn is_for_the_editor(script: JsonRef<'_>) -> bool {
    let kind = script.get("kind").and_then(|kind| ScriptKind::read(kind).ok());
    matches!(kind, Some(ScriptKind::Editor | ScriptKind::Plugin))
}
