//! Each asset on its own: the types of its fields, and then its decoded data.

use awaken_core::internal::parallel;
use awaken_core::json::{Place, check_real_content};
use awaken_core::reflect::walk;
use awaken_core::{Diagnostic, Field, Json, JsonRef, Limits, Result, Severity};
use awaken_core::{codes, misspelt_field};

use super::animation;
use super::checker::{Checker, Depth};
use crate::codec::mesh::StoredMesh;
use crate::codec::numeric::check_finite;
use crate::codec::{plain_png, png};
use crate::document::unrecognised;
use crate::info::{FileInfo, TextureInfo};
use crate::located::Located;
use crate::media::MediaType;
use crate::records::UiImage;
use crate::script::{Runs, compile_script, runs};
use crate::validate::codes::IMAGE_NOT_CHECKED;
use crate::{Asset, AssetId, MeshData, Table, TerrainData, TextureData, effect, image};

pub(super) fn check_all(checker: &Checker<'_>, records: &[Located<'_>]) -> Vec<Diagnostic> {
    let phase = checker.context.phase("Checking assets", records.len());
    let findings = parallel::map(records, |stored| {
        let findings = check(checker, &stored.asset, stored.record);
        phase.advance();
        findings.into_iter().map(|found| found.at(&stored.pointer)).collect::<Vec<_>>()
    });
    findings.concat()
}

pub(super) fn check(checker: &Checker<'_>, asset: &AssetId, record: JsonRef<'_>) -> Vec<Diagnostic> {
    if !asset.table.recognises(record) {
        return vec![Diagnostic::from(unrecognised(asset)).with_severity(Severity::Warning)];
    }
    if asset.table == Table::ParticleEffects {
        return effect::check(record);
    }
    let mut findings = Vec::new();
    walk(asset.table.record_type(), record, &Place::ROOT, &mut |found, place| {
        if let Some(problem) = found.problem().or_else(|| misspelt_field(found)) {
            findings.push(problem.at(place));
        }
    });
    // With its WebAssembly stored, a script may be in any language.
    if asset.table == Table::Scripts && matches!(runs(asset, record), Some(Runs::Wasm)) {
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
        Table::Meshes => check_mesh(record, limits),
        Table::Scripts => check_script(checker, asset, record),
        Table::Skeletons => Ok(animation::check_skeleton(&Field::read(record)?)),
        Table::Skins => Ok(animation::check_skin(document, &Asset::decode(record, limits)?)),
        Table::Clips | Table::RigClips => Ok(animation::check_clip(document, &Asset::decode(record, limits)?)),
        Table::AnimGraphs => Ok(animation::check_graph(&Field::read(record)?)),
        Table::Textures => check_texture(record, checker.depth, limits).map(|()| Vec::new()),
        Table::Terrains => Ok(findings_of(check_finite(&TerrainData::decode(record, limits)?.heights, "heights"))),
        Table::UiImages => {
            let file = UiImage::read(record)?;
            Ok(Vec::from_iter(check_image(&file.mime, &file.data, limits)))
        }
        Table::Sounds | Table::Fonts => match FileInfo::new(record).data() {
            Some(file) => Ok(findings_of(check_real_content(file).map_err(|error| error.at("/data")))),
            None => Ok(Vec::new()),
        },
        _ => Ok(Vec::new()),
    }
}

fn findings_of(check: Result<()>) -> Vec<Diagnostic> {
    match check {
        Ok(()) => Vec::new(),
        Err(error) => vec![error.into()],
    }
}

/// Decoding stops at the first wrong attribute, so it is tried again without each one that a mesh can do without.
fn check_mesh(record: JsonRef<'_>, limits: &Limits) -> Result<Vec<Diagnostic>> {
    const OPTIONAL: [&str; 3] = ["normals", "uvs", "colors"];
    let mut record = record.to_json();
    let mut findings = Vec::new();
    loop {
        let error = match StoredMesh::decode_without_normals(record.view(), limits) {
            Ok(mesh) => {
                findings.extend(check_decoded_mesh(&mesh));
                return Ok(findings);
            }
            Err(error) => error,
        };
        let field = Place::segments(&error.diagnostic().pointer).next();
        let optional = OPTIONAL.into_iter().find(|&name| field.as_deref() == Some(name) && record.get(name).is_some());
        if optional.is_none() && findings.is_empty() {
            return Err(error);
        }
        findings.push(error.into());
        let Some(field) = optional else { return Ok(findings) };
        record.remove(field);
    }
}

fn check_decoded_mesh(mesh: &MeshData) -> Vec<Diagnostic> {
    let mut findings = findings_of(mesh.check());
    findings.extend(findings_of(check_finite(mesh.positions.as_flattened(), "positions")));
    if let Some(uvs) = &mesh.uvs {
        findings.extend(findings_of(check_finite(uvs.as_flattened(), "uvs")));
    }
    findings
}

/// What the quick look does not pass is judged by decoding it, so both depths give the same errors.
fn check_texture(record: JsonRef<'_>, depth: Depth, limits: &Limits) -> Result<()> {
    let texture = TextureInfo::new(record);
    if texture.is_png()
        && let Some(data) = texture.data()
        && let Some((width, height)) = texture.size()
        && limits.check_image(width, height).is_ok()
    {
        let passes = match depth {
            Depth::Checksums => {
                png::is_intact(data) && image::size(data, limits).is_ok_and(|size| size == (width, height))
            }
            Depth::Decode => plain_png::is_valid(data, width, height),
        };
        if passes {
            return Ok(());
        }
    }
    TextureData::decode(record, limits).map(drop)
}

/// A browser shows more formats than we decode, so only ours are checked. One that a feature would decode gets a note.
pub(super) fn check_image(mime: &str, file: &[u8], limits: &Limits) -> Option<Diagnostic> {
    let stated = image::FORMATS.into_iter().find(|format| format.mime == mime);
    let finding = match image::format(file).or(stated) {
        Some(MediaType::JPEG) if !cfg!(feature = "jpeg") => check_without_decoder(file, "jpeg"),
        Some(MediaType::WEBP) if !cfg!(feature = "webp") => check_without_decoder(file, "webp"),
        Some(_) => image::decode(file, limits).err()?.into(),
        None => check_real_content(file).err()?.into(),
    };
    Some(finding.at("/data"))
}

fn check_without_decoder(file: &[u8], feature: &str) -> Diagnostic {
    match check_real_content(file) {
        Ok(()) => Diagnostic::info(IMAGE_NOT_CHECKED, "this build cannot decode the image, so it is not checked")
            .with_remedy(format!("turn on the feature `{feature}`")),
        Err(error) => error.into(),
    }
}

fn check_script(checker: &Checker<'_>, script: &AssetId, record: JsonRef<'_>) -> Result<Vec<Diagnostic>> {
    match (runs(script, record), checker.compiler) {
        (Some(Runs::TypeScript(source)), Some(compiler)) => {
            compile_script(compiler, &script.id, &source).map(|_| Vec::new())
        }
        (Some(Runs::Nothing(warning)), _) => Ok(vec![warning]),
        _ => Ok(Vec::new()),
    }
}
