//! A project's records as a ship file has them. What needs no change is shared, not decoded.

use awaken_core::{Bytes, Diagnostic, Field, Json, JsonRef, Limits, Outcome, Result, define_record};

use super::{ShipOptions, TextureFormat};
use crate::codec::{mesh, texture};
use crate::records::{Language, ScriptKind};
use crate::validate::codes::NOT_COMPILED;
use crate::{AssetId, Table};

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
        _ => Ok(record.to_json().into()),
    }
}

/// A texture that has no PNG form, such as one in a device's encoding, ships as it is stored.
fn convert_texture(record: JsonRef<'_>, format: TextureFormat, limits: &Limits) -> Result<Json> {
    let mut texture = texture::as_png(record, limits)?;
    let is_png = texture.get("png").and_then(JsonRef::as_bool) == Some(true);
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

define_record! {
    /// Only what decides how a script runs, so that a strange value elsewhere does not stop an export.
    struct Runnable {
        source: String,
        language: Option<Language>,
        wasm: Option<Bytes>,
    }
}

/// What a player runs of a script.
pub(crate) enum Code {
    /// This source, once compiled.
    TypeScript(String),
    /// Its stored `wasm`.
    Wasm,
    /// Nothing, for the reason in this warning.
    Absent(Diagnostic),
}

pub(crate) fn code_of(script: &AssetId, record: JsonRef<'_>) -> Result<Code> {
    let Runnable { source, language, wasm, .. } = Runnable::read(record)?;
    Ok(match (language.unwrap_or_default(), wasm) {
        (Language::TypeScript, _) => Code::TypeScript(source),
        (_, Some(wasm)) if wasm.starts_with(b"\0asm") => Code::Wasm,
        (language, _) => {
            let cause = format!("{script} is in {language} and has no WebAssembly module, so a player cannot run it");
            Code::Absent(Diagnostic::warning(NOT_COMPILED, format!("{cause}; compile it in the editor")))
        }
    })
}
