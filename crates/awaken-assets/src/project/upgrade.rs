//! The steps that bring a project to the current version. A new version is one row and one function.
//!
//! Invariant: a record is converted whole or left as it is. One that is left blocks saving, since the file would
//! claim a version that the record does not have.

use awaken_core::json::{Kind, Place};
use awaken_core::{Context, Diagnostic, Error, Field, Json, JsonRef, Limits, Outcome, Result, Scene};
use awaken_core::{codes as core_codes, migrate_scene};

use super::open_scene;
use crate::codec::{clip, mesh, texture};
use crate::collection::{children_mut, stated_id};
use crate::info::{ClipInfo, TextureInfo};
use crate::tables::{LAST_VERSION_WITH_MODULES, MODULES_KEY};
use crate::{AssetId, Document, Setting, Table, codes};

/// The version of the projects that this build writes.
pub const PROJECT_VERSION: u32 = 15;

/// One step from a project version to the next.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ProjectUpgrade {
    /// The version that it starts from.
    pub from: u32,
    /// What is different in the next.
    pub summary: &'static str,
    /// None where the next version only adds a key, or an encoding that we read anyway.
    changes: &'static [Change],
}

#[derive(Clone, Copy, Debug)]
enum Change {
    /// Converts each record of a table on its own, under this name for progress.
    Records(Table, &'static str, Convert),
    /// Moves data between top-level keys.
    Document(fn(&mut Document, &mut Vec<Diagnostic>) -> Result<()>),
}

type Convert = fn(JsonRef<'_>, &Limits) -> Result<Outcome<Json>>;

const fn step(from: u32, summary: &'static str, changes: &'static [Change]) -> ProjectUpgrade {
    ProjectUpgrade { from, summary, changes }
}

/// Every step, oldest first. Opening a project applies those from its version on.
#[rustfmt::skip]
pub const PROJECT_UPGRADES: &[ProjectUpgrade] = &[
    step(1, "meshes are quantized", &[Change::Records(Table::Meshes, "Quantizing meshes", quantize)]),
    step(2, "skeletal animation and particle effects are added", &[]),
    step(3, "scripts in other languages are added, as modules", &[]),
    step(LAST_VERSION_WITH_MODULES, "modules become scripts, and each script names its language", &[
        Change::Document(fold_modules),
        Change::Records(Table::Scripts, "Naming script languages", fill_language),
    ]),
    step(5, "a script lists its imports", &[Change::Records(Table::Scripts, "Listing script imports", fill_uses)]),
    step(6, "textures may be compressed", &[]),
    step(7, "images of the user interface are added", &[]),
    step(8, "the App Settings are added", &[]),
    step(9, "compute shaders are added", &[]),
    step(10, "render textures and the Project Settings are added", &[]),
    step(11, "simulations and the Time settings are added", &[]),
    step(12, "a font describes its face", &[Change::Records(Table::Fonts, "Describing fonts", fill_font_face)]),
    step(13, "a clip's keys become one span, and the open scene is stored once", &[
        Change::Records(Table::Clips, "Packing clips", pack_keys),
        Change::Records(Table::RigClips, "Packing rig clips", pack_keys),
    ]),
    step(14, "RGBA textures become PNG files", &[Change::Records(Table::Textures, "Encoding textures", encode_png)]),
];

/// A record that could not be converted.
#[derive(Clone, Debug)]
pub(super) struct Blocked {
    table: Table,
    record: Json,
    pub(super) reason: Diagnostic,
}

impl Blocked {
    /// Removing or replacing the record lifts the block.
    pub(super) fn still_holds(&self, document: &Document) -> bool {
        let data = |record: JsonRef<'_>| {
            let mut data = record.to_json();
            data.remove("id");
            data
        };
        let blocked = data(self.record.view());
        document.root.get(self.table.key()).is_some_and(|table| table.children().any(|record| data(record) == blocked))
    }
}

pub(super) struct Upgraded {
    pub(super) document: Document,
    pub(super) blocked: Vec<Blocked>,
    pub(super) changed: bool,
}

pub(super) fn upgrade(stored: &Document, version: u32, context: &Context) -> Result<Outcome<Upgraded>> {
    check_shared_textures(stored, &context.limits)?;
    let mut upgraded = Upgraded { document: stored.clone(), blocked: Vec::new(), changed: version < PROJECT_VERSION };
    let mut diagnostics = Vec::new();
    for step in PROJECT_UPGRADES.iter().filter(|step| step.from >= version) {
        upgraded.apply(step, context, &mut diagnostics)?;
    }
    // Before the migration, so that an open scene that is also in the library is migrated once.
    open_scene::share_with_library(&mut upgraded.document);
    upgraded.migrate_scenes(context, &mut diagnostics);
    open_scene::share_with_library(&mut upgraded.document);
    Ok(Outcome::new(upgraded, diagnostics))
}

impl Upgraded {
    fn apply(&mut self, step: &ProjectUpgrade, context: &Context, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
        for &change in step.changes {
            match change {
                Change::Document(change) => change(&mut self.document, diagnostics)?,
                Change::Records(table, phase, convert) => {
                    diagnostics.extend(self.convert_records(table, phase, convert, step.from + 1, context)?);
                }
            }
        }
        Ok(())
    }

    /// Returns the warnings, among them one for each record that cannot be brought to `version`.
    fn convert_records(
        &mut self,
        table: Table,
        phase: &'static str,
        convert: Convert,
        version: u32,
        context: &Context,
    ) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        let pointers = self.document.record_pointers(table);
        let records = self.document.records_mut(table);
        if records.is_empty() {
            return Ok(warnings);
        }
        let phase = context.phase(phase, records.len());
        let converted = context.read_each(&records, |record, context| {
            let converted = convert(record.view(), &context.limits)?;
            phase.advance();
            Ok(converted)
        });
        for ((record, pointer), converted) in records.into_iter().zip(pointers).zip(converted) {
            match converted {
                Ok(converted) => *record = converted.at(pointer).report_to(&mut warnings),
                Err(error) if error.kind() == core_codes::LIMIT => return Err(error.at(pointer)),
                Err(error) => {
                    let reason = blocking(error.at(pointer).diagnostic(), version);
                    warnings.push(reason.clone());
                    self.blocked.push(Blocked { table, record: record.clone(), reason });
                }
            }
        }
        Ok(warnings)
    }

    fn migrate_scenes(&mut self, context: &Context, diagnostics: &mut Vec<Diagnostic>) {
        let mut all = vec![Setting::Scene.pointer()];
        for &table in Table::ALL.iter().filter(|table| table.holds_scenes()) {
            all.extend(self.document.record_pointers(table));
        }
        let _phase = context.phase("Migrating scenes", 0);
        for pointer in all {
            let Some(stored) = self.document.root.pointer_mut(&pointer) else { continue };
            let Ok(scene) = Scene::read(stored.view()) else { continue };
            let migrated = migrate_scene(&scene).at(pointer).report_to(diagnostics);
            self.changed |= migrated.version() != scene.version();
            *stored = migrated.into();
        }
    }
}

fn blocking(found: &Diagnostic, version: u32) -> Diagnostic {
    let cause = format!(
        "this record cannot be brought to version {version} ({}), so the project can be read but not saved",
        found.message
    );
    Diagnostic::warning(codes::UPGRADE_BLOCKED, cause)
        .with_remedy("save it once in the editor, or remove the record")
        .at(&found.pointer)
}

/// Textures that share one compressed span each expand it, so the budget pays for all but the first.
fn check_shared_textures(document: &Document, limits: &Limits) -> Result<()> {
    let decoded = |record: JsonRef<'_>| {
        let texture = TextureInfo::new(record);
        let texels = texture.size().map_or(0, |(width, height)| u64::from(width) * u64::from(height));
        Some((texture.data()?.as_ptr_range(), texels.saturating_mul(4)))
    };
    let records = document.root.get(Table::Textures.key()).into_iter().flat_map(JsonRef::children);
    let mut textures: Vec<_> = records.filter_map(decoded).collect();
    textures.sort_by_key(|(memory, _)| memory.start);
    let mut claimed_up_to = std::ptr::null();
    let mut input = 0;
    let mut repeated = 0;
    for (memory, size) in textures {
        if memory.start < claimed_up_to {
            repeated += u128::from(size);
        } else {
            input += memory.end.addr() - memory.start.addr();
        }
        claimed_up_to = claimed_up_to.max(memory.end);
    }
    let paid = limits.job(input as u64).spend(repeated, "decoding each shared span for each of its textures");
    paid.map_err(|error| error.at("/textures"))
}

/// Version 4 kept native scripts apart, under `modules`.
fn fold_modules(document: &mut Document, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
    let Some(mut modules) = document.root.get(MODULES_KEY).map(Json::from) else { return Ok(()) };
    let ids: Option<Vec<String>> = match modules.kind() {
        Kind::Object => Some(modules.members().map(|(id, _)| id.into()).collect()),
        Kind::Array => modules.items().map(|module| Some(stated_id(module)?.as_str()?.into())).collect(),
        _ => None,
    };
    let Some(ids) = ids else { return Ok(()) };
    for (id, module) in ids.into_iter().zip(children_mut(&mut modules)) {
        let mut asset = AssetId::new(Table::Scripts, &id);
        while document.contains(&asset) {
            asset.id += "-module";
        }
        if asset.id != id {
            let cause = format!("a script is called {id:?} too, so this module becomes {asset}");
            let warning = Diagnostic::warning(codes::ID_CHANGED, cause).with_remedy("check what uses it");
            diagnostics.push(warning.at(Place::ROOT.key(MODULES_KEY).key(&id)));
        }
        document.put_record(&asset, module.clone())?;
    }
    document.root.remove(MODULES_KEY);
    Ok(())
}

fn with_defaults(
    record: JsonRef<'_>,
    defaults: impl IntoIterator<Item = (&'static str, Json)>,
) -> Result<Outcome<Json>> {
    let mut filled = record.to_json();
    for (key, default) in defaults {
        if record.kind() == Kind::Object && record.get(key).is_none_or(JsonRef::is_null) {
            filled.set(key, default);
        }
    }
    Ok(filled.into())
}

fn quantize(mesh: JsonRef<'_>, _: &Limits) -> Result<Outcome<Json>> {
    mesh::quantized(mesh)
}

fn fill_language(script: JsonRef<'_>, _: &Limits) -> Result<Outcome<Json>> {
    with_defaults(script, [("language", "typescript".into())])
}

fn fill_uses(script: JsonRef<'_>, _: &Limits) -> Result<Outcome<Json>> {
    with_defaults(script, [("uses", Vec::new().into())])
}

/// What a font from before version 13 is taken to be.
pub(super) fn default_font_face(font: JsonRef<'_>) -> [(&'static str, Json); 5] {
    let family = font.get("name").map_or("".into(), Json::from);
    [
        ("family", family),
        ("weight", 400.into()),
        ("style", "normal".into()),
        ("variable", false.into()),
        ("license", "".into()),
    ]
}

fn fill_font_face(font: JsonRef<'_>, _: &Limits) -> Result<Outcome<Json>> {
    with_defaults(font, default_font_face(font))
}

fn pack_keys(record: JsonRef<'_>, _: &Limits) -> Result<Outcome<Json>> {
    if !ClipInfo::new(record).has_packed_keys() {
        return Ok(clip::with_key_span(record)?.into());
    }
    if !Table::Clips.recognises(record) {
        return Err(Error::new(codes::UNRECOGNISED_RECORD, "it has keys of a form that we do not know"));
    }
    Ok(record.to_json().into())
}

fn encode_png(record: JsonRef<'_>, limits: &Limits) -> Result<Outcome<Json>> {
    texture::as_png(record, limits).map(Into::into)
}

#[cfg(test)]
mod tests {
    use awaken_core::Bytes;

    use super::*;

    /// One record for each step to convert. The strings of the form `"N zeros"` become spans.
    const VERSION_1: &str = r#"{
        "scene": {"version": 4, "entities": []},
        "scenes": {"Main": {"version": 4, "entities": []}},
        "meshes": {"dot": {"vertexCount": 3, "indexBits": 16, "positions": "36 zeros", "indices": "6 zeros"}},
        "scripts": {"door": {"name": "Door", "source": "open();"}},
        "modules": {"dice": {"source": "int roll;", "language": "c", "wasm": "8 zeros"}},
        "fonts": {"wedge": {"name": "Wedge", "data": "12 zeros"}},
        "clips": {"sway": {"channels": [{"joint": 0, "path": "scale", "times": [0], "values": [1, 2, 1]}]}},
        "rigClips": {"nod": {"channels": [{"joint": "Head", "path": "rotation", "times": [0], "values": [0, 0, 0, 1]}]}},
        "textures": {"black": {"width": 2, "height": 2, "data": "16 zeros"}}
    }"#;

    fn add_spans(json: &mut Json) {
        match json.as_str().and_then(|text| text.strip_suffix(" zeros")?.parse().ok()) {
            Some(length) => *json = Bytes::from(vec![0; length]).into(),
            None => {
                for child in children_mut(json) {
                    add_spans(child);
                }
            }
        }
    }

    fn metadata(document: &Document) -> String {
        let mut root = document.as_json().clone();
        root.for_each_bytes_mut(&mut |span| {
            *span = format!("<{} bytes>", span.view().as_bytes().unwrap().len()).into();
        });
        root.view().to_pretty()
    }

    fn hunks(before: &Document, after: &Document) -> String {
        let patch =
            diffy::DiffOptions::new().set_context_len(2).create_patch(&metadata(before), &metadata(after)).to_string();
        let lines = patch.lines().skip(2).map(|line| if line.starts_with("@@") { "@@" } else { line });
        lines.map(|line| format!("{line}\n")).collect()
    }

    #[test]
    fn there_is_one_step_from_each_version() {
        assert!(PROJECT_UPGRADES.iter().map(|step| step.from).eq(1..PROJECT_VERSION));
    }

    #[test]
    fn each_step_as_a_diff() {
        let context = Context::default();
        let mut root: Json = VERSION_1.parse().unwrap();
        add_spans(&mut root);
        let stored = Document::new(root, &context.limits).unwrap();

        let mut stepwise = Upgraded { document: stored.clone(), blocked: Vec::new(), changed: false };
        let mut warnings = Vec::new();
        let mut snapshot = String::new();
        for step in PROJECT_UPGRADES {
            let before = stepwise.document.clone();
            stepwise.apply(step, &context, &mut warnings).unwrap();
            let diff = hunks(&before, &stepwise.document);
            assert_eq!(diff.is_empty(), step.changes.is_empty(), "the sample shows the step from {}", step.from);
            snapshot += &format!("# {} to {}: {}\n{diff}", step.from, step.from + 1, step.summary);
        }
        assert_eq!(warnings, []);

        let opened = upgrade(&stored, 1, &context).unwrap().value.document;
        snapshot += &format!("# On opening any version\n{}", hunks(&stepwise.document, &opened));
        insta::assert_snapshot!("project_upgrades", snapshot);
    }
}
