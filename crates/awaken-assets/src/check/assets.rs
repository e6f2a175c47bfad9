//! Each asset on its own: the types of its fields, and then its decoded data.

use awaken_core::json::{Place, check_real_content};
use awaken_core::reflect::walk;
use awaken_core::{Bytes, Context, Diagnostic, Error, Field, Json, JsonRef, Limits, Result, Severity};
use awaken_core::{codes, define_record, parallel};

use super::{ValidateOptions, animation};
use crate::codec::plain_png;
use crate::document::unrecognised;
use crate::graph::stored::Stored;
use crate::records::UiImage;
use crate::ship::{Code, code_of, compile_script};
use crate::{Asset, AssetId, Document, MeshData, Table, TerrainData, TextureData, effect, image};

pub(super) fn check_all(
    document: &Document,
    records: &[Stored<'_>],
    options: &ValidateOptions,
    context: &Context,
) -> Vec<Diagnostic> {
    let phase = context.phase("Checking assets", records.len());
    let findings = parallel::map(records, |stored| {
        let findings = check(document, &stored.asset, stored.record, options);
        phase.advance();
        findings.into_iter().map(|found| found.at(&stored.pointer)).collect::<Vec<_>>()
    });
    findings.concat()
}

fn check(document: &Document, asset: &AssetId, record: JsonRef<'_>, options: &ValidateOptions) -> Vec<Diagnostic> {
    if !asset.table.recognises(record) {
        return vec![Diagnostic::from(unrecognised(asset)).with_severity(Severity::Warning)];
    }
    if asset.table == Table::ParticleEffects {
        return effect::check(record);
    }
    let mut findings = Vec::new();
    walk(asset.table.record_type(), record, &Place::ROOT, &mut |found, place| {
        findings.extend(found.problem().map(|problem| problem.at(place)));
    });
    // With its WebAssembly stored, a script may be in any language.
    if asset.table == Table::Scripts && matches!(code_of(asset, record), Ok(Code::Wasm)) {
        findings.retain(|found| found.pointer != "/language");
    }
    let readable = without_wrong_fields(record, &findings);
    match check_data(document, asset, readable.view(), options) {
        Ok(more) => findings.extend(more),
        Err(error) if error.kind() == codes::MISSING_FIELD && !findings.is_empty() => {}
        Err(error) => findings.push(error.into()),
    }
    findings
}

/// The record without the fields in which errors were found, so that the rest can still be checked.
fn without_wrong_fields(record: JsonRef<'_>, findings: &[Diagnostic]) -> Json {
    let mut readable = record.to_json();
    let errors = findings.iter().filter(|found| found.severity == Severity::Error);
    // Without its bounds a mesh would pass for one of floats, and every length would seem wrong.
    for field in errors.filter_map(|found| Place::segments(&found.pointer).next()) {
        readable.remove(if field == "min" { "positions" } else { &field });
        readable.remove(&field);
    }
    readable
}

fn check_data(
    document: &Document,
    asset: &AssetId,
    record: JsonRef<'_>,
    options: &ValidateOptions,
) -> Result<Vec<Diagnostic>> {
    let limits = document.limits();
    match asset.table {
        Table::Meshes => return check_mesh(record, limits),
        Table::Scripts => return check_script(asset, record, options),
        Table::Skeletons => return Ok(animation::check_skeleton(&Field::read(record)?)),
        Table::Skins => return Ok(animation::check_skin(document, &Asset::decode(record, limits)?)),
        Table::Clips | Table::RigClips => return Ok(animation::check_clip(document, &Asset::decode(record, limits)?)),
        Table::AnimGraphs => return Ok(animation::check_graph(&Field::read(record)?)),
        Table::Textures => check_texture(record, limits)?,
        Table::Terrains => check_finite(&TerrainData::decode(record, limits)?.heights, "heights")?,
        Table::UiImages => UiImage::read(record).and_then(|file| check_image(&file.mime, &file.data, limits))?,
        Table::Sounds | Table::Fonts => {
            let file = record.get("data").and_then(JsonRef::as_bytes);
            file.map_or(Ok(()), |file| check_real_content(file)).map_err(|error| error.at("/data"))?;
        }
        _ => {}
    }
    Ok(Vec::new())
}

/// Decoding stops at the first wrong attribute, so it is tried again without each one that a mesh can do without.
fn check_mesh(record: JsonRef<'_>, limits: &Limits) -> Result<Vec<Diagnostic>> {
    let (mut record, mut findings) = (record.to_json(), Vec::new());
    loop {
        match MeshData::decode(record.view(), limits) {
            Ok(mesh) => {
                let checks = [
                    mesh.check(),
                    check_finite(mesh.positions.as_flattened(), "positions"),
                    check_finite(mesh.uvs.unwrap_or_default().as_flattened(), "uvs"),
                ];
                findings.extend(checks.into_iter().filter_map(|check| check.err().map(Diagnostic::from)));
                return Ok(findings);
            }
            Err(error) => {
                let field = error.diagnostic().pointer.trim_start_matches('/');
                let can_go_on = ["normals", "uvs", "colors"].contains(&field) && record.remove(field).is_some();
                if !can_go_on && findings.is_empty() {
                    return Err(error);
                }
                findings.push(error.into());
                if !can_go_on {
                    return Ok(findings);
                }
            }
        }
    }
}

pub(super) fn check_finite(values: &[f32], field: &str) -> Result<()> {
    // Not stopping at the first lets the loop run on vectors.
    if values.iter().fold(true, |all, value| all & value.is_finite()) {
        return Ok(());
    }
    let message = format!("the {field} hold NaN or infinity; import the asset again");
    Err(Error::new(codes::NOT_FINITE, message).at(Place::ROOT.key(field)))
}

define_record! {
    struct ImageTexture {
        width: u32,
        height: u32,
        png: bool,
        data: Bytes,
    }
}

fn check_texture(record: JsonRef<'_>, limits: &Limits) -> Result<()> {
    let is_sound = |ImageTexture { width, height, png, data, .. }| {
        png && limits.check_image(width, height).is_ok() && plain_png::is_sound(&data, width, height)
    };
    if ImageTexture::read(record).is_ok_and(is_sound) { Ok(()) } else { TextureData::decode(record, limits).map(drop) }
}

/// A browser shows more formats than we decode, so only ours are checked.
pub(super) fn check_image(mime: &str, file: &[u8], limits: &Limits) -> Result<()> {
    let formats = [("image/png", true), ("image/jpeg", cfg!(feature = "jpeg")), ("image/webp", cfg!(feature = "webp"))];
    let is_decodable = formats.contains(&(image::sniff(file).unwrap_or(mime), true));
    let checked = if is_decodable { image::decode(file, limits).map(drop) } else { check_real_content(file) };
    checked.map_err(|error| error.at("/data"))
}

fn check_script(script: &AssetId, record: JsonRef<'_>, options: &ValidateOptions) -> Result<Vec<Diagnostic>> {
    match (code_of(script, record)?, &options.compiler) {
        (Code::TypeScript(source), Some(compiler)) => compile_script(&**compiler, &script.id, &source).map(|_| vec![]),
        (Code::Absent(warning), _) => Ok(vec![warning]),
        _ => Ok(Vec::new()),
    }
}
