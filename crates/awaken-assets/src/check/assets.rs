//! Each asset on its own: the types of its fields, and then its decoded data.

use awaken_core::internal::parallel;
use awaken_core::json::{Place, check_real_content};
use awaken_core::reflect::walk;
use awaken_core::{Bytes, Diagnostic, Error, Field, Json, JsonRef, Limits, Result, Severity};
use awaken_core::{codes, define_record, misspelt_field};

use super::{Checker, Depth, animation};
use crate::codec::{plain_png, png};
use crate::document::unrecognised;
use crate::graph::stored::Stored;
use crate::records::UiImage;
use crate::script::{Runs, compile_script, runs};
use crate::{Asset, AssetId, MeshData, Table, TerrainData, TextureData, effect, image};

pub(super) fn check_all(checker: &Checker<'_>, records: &[Stored<'_>]) -> Vec<Diagnostic> {
    let phase = checker.context.phase("Checking assets", records.len());
    let findings = parallel::map(records, |stored| {
        let findings = check(checker, &stored.asset, stored.record);
        phase.advance();
        findings.into_iter().map(|found| found.at(&stored.pointer)).collect::<Vec<_>>()
    });
    findings.concat()
}

fn check(checker: &Checker<'_>, asset: &AssetId, record: JsonRef<'_>) -> Vec<Diagnostic> {
    if !asset.table.recognises(record) {
        return vec![Diagnostic::from(unrecognised(asset)).with_severity(Severity::Warning)];
    }
    if asset.table == Table::ParticleEffects {
        return effect::check(record);
    }
    let mut findings = Vec::new();
    walk(asset.table.record_type(), record, &Place::ROOT, &mut |found, place| {
        findings.extend(found.problem().or_else(|| misspelt_field(found)).map(|problem| problem.at(place)));
    });
    // With its WebAssembly stored, a script may be in any language.
    if asset.table == Table::Scripts && matches!(runs(asset, record), Ok(Runs::Wasm)) {
        findings.retain(|found| found.pointer != "/language");
    }
    let readable = without_wrong_fields(record, &findings);
    match check_data(checker, asset, readable.view()) {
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

fn check_data(checker: &Checker<'_>, asset: &AssetId, record: JsonRef<'_>) -> Result<Vec<Diagnostic>> {
    let document = checker.document;
    let limits = document.limits();
    match asset.table {
        Table::Meshes => return check_mesh(record, limits),
        Table::Scripts => return check_script(checker, asset, record),
        Table::Skeletons => return Ok(animation::check_skeleton(&Field::read(record)?)),
        Table::Skins => return Ok(animation::check_skin(document, &Asset::decode(record, limits)?)),
        Table::Clips | Table::RigClips => return Ok(animation::check_clip(document, &Asset::decode(record, limits)?)),
        Table::AnimGraphs => return Ok(animation::check_graph(&Field::read(record)?)),
        Table::Textures => check_texture(record, checker.depth, limits)?,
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

/// What the quick look does not pass is judged by decoding it, so both depths give the same errors.
fn check_texture(record: JsonRef<'_>, depth: Depth, limits: &Limits) -> Result<()> {
    if let Ok(ImageTexture { width, height, png: true, data, .. }) = ImageTexture::read(record)
        && limits.check_image(width, height).is_ok()
    {
        let passes = match depth {
            Depth::Checksums => {
                png::is_intact(&data) && image::size(&data, limits).is_ok_and(|size| size == (width, height))
            }
            Depth::Decode => plain_png::is_sound(&data, width, height),
        };
        if passes {
            return Ok(());
        }
    }
    TextureData::decode(record, limits).map(drop)
}

/// A browser shows more formats than we decode, so only ours are checked.
pub(super) fn check_image(mime: &str, file: &[u8], limits: &Limits) -> Result<()> {
    let formats = [("image/png", true), ("image/jpeg", cfg!(feature = "jpeg")), ("image/webp", cfg!(feature = "webp"))];
    let is_decodable = formats.contains(&(image::sniff(file).unwrap_or(mime), true));
    let checked = if is_decodable { image::decode(file, limits).map(drop) } else { check_real_content(file) };
    checked.map_err(|error| error.at("/data"))
}

fn check_script(checker: &Checker<'_>, script: &AssetId, record: JsonRef<'_>) -> Result<Vec<Diagnostic>> {
    match (runs(script, record)?, checker.compiler) {
        (Runs::TypeScript(source), Some(compiler)) => compile_script(compiler, &script.id, &source).map(|_| vec![]),
        (Runs::Absent(warning), _) => Ok(vec![warning]),
        _ => Ok(Vec::new()),
    }
}
