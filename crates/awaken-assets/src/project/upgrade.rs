//! The steps that bring a project to the current version. A new version is one row and one function.
//!
//! Invariant: a record is converted whole or left as it is. One that is left blocks saving, since the file would
//! claim a version that the record does not have.

use awaken_core::json::{Kind, Place};
use awaken_core::{Context, Diagnostic, Error, Field, Json, JsonRef, Limits, Outcome, Result, Scene};
use awaken_core::{codes as core_codes, migrate_scene};

use super::{PROJECT_VERSION, open_scene};
use crate::codec::{clip, mesh, texture};
use crate::document::children_mut;
use crate::{AssetId, Document, Table, codes};

type Convert = fn(JsonRef<'_>, &Limits) -> Result<Outcome<Json>>;

struct Step {
    /// The first version that does not need it.
    before: u32,
    table: Table,
    phase: &'static str,
    convert: Convert,
}

/// The versions that are not named only add tables, settings or an encoding that we read anyway.
const STEPS: &[Step] = &[
    Step { before: 2, table: Table::Meshes, phase: "Quantizing meshes", convert: |record, _| mesh::quantized(record) },
    Step { before: 5, table: Table::Scripts, phase: "Naming script languages", convert: fill_language },
    Step { before: 6, table: Table::Scripts, phase: "Listing script imports", convert: fill_uses },
    Step { before: 13, table: Table::Fonts, phase: "Describing fonts", convert: fill_font_face },
    Step { before: 14, table: Table::Clips, phase: "Packing clips", convert: pack_keys },
    Step { before: 14, table: Table::RigClips, phase: "Packing rig clips", convert: pack_keys },
    Step { before: 15, table: Table::Textures, phase: "Encoding textures", convert: encode_png },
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
    if version < 5 {
        fold_modules(&mut upgraded.document, &mut diagnostics)?;
    }
    for step in STEPS.iter().filter(|step| version < step.before) {
        upgraded.apply(step, context, &mut diagnostics)?;
    }
    // Before the migration, so that an open scene that is also in the library is migrated once.
    open_scene::share_with_library(&mut upgraded.document);
    upgraded.migrate_scenes(context, &mut diagnostics);
    open_scene::share_with_library(&mut upgraded.document);
    Ok(Outcome::new(upgraded, diagnostics))
}

impl Upgraded {
    fn apply(&mut self, step: &Step, context: &Context, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
        let pointers = self.document.record_pointers(step.table);
        let records = self.document.records_mut(step.table);
        if records.is_empty() {
            return Ok(());
        }
        let phase = context.phase(step.phase, records.len());
        let converted = context.read_each(&records, |record, context| {
            (step.convert)(record.view(), &context.limits).inspect(|_| phase.advance())
        });
        for ((record, pointer), converted) in records.into_iter().zip(pointers).zip(converted) {
            match converted {
                Ok(converted) => *record = converted.at(pointer).report_to(diagnostics),
                Err(error) if error.kind() == core_codes::LIMIT => return Err(error.at(pointer)),
                Err(error) => {
                    let reason = blocking(&error.at(pointer), step.before);
                    diagnostics.push(reason.clone());
                    self.blocked.push(Blocked { table: step.table, record: record.clone(), reason });
                }
            }
        }
        Ok(())
    }

    fn migrate_scenes(&mut self, context: &Context, diagnostics: &mut Vec<Diagnostic>) {
        let mut all = vec!["/scene".to_owned()];
        all.extend([Table::Scenes, Table::Prefabs].into_iter().flat_map(|table| self.document.record_pointers(table)));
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

fn blocking(error: &Error, version: u32) -> Diagnostic {
    let found = error.diagnostic();
    let cause = found.message.split("; ").next().unwrap_or_default();
    let message = format!(
        "this record cannot be brought to version {version} ({cause}), so the project can be read but not saved; \
         save it once in the editor, or remove the record"
    );
    Diagnostic::warning(codes::UPGRADE_BLOCKED, message).at(&found.pointer)
}

/// Textures that share one compressed span each expand it, so the budget pays for all but the first.
fn check_shared_textures(document: &Document, limits: &Limits) -> Result<()> {
    let decoded = |record: JsonRef<'_>| {
        let side = |key| record.get(key).and_then(|side| u32::read(side).ok()).map_or(0, u64::from);
        Some((record.get("data")?.as_bytes()?.as_ptr_range(), (side("width") * side("height")).saturating_mul(4)))
    };
    let records = document.root.get(Table::Textures.key()).into_iter().flat_map(JsonRef::children);
    let mut textures: Vec<_> = records.filter_map(decoded).collect();
    textures.sort_by_key(|(memory, _)| memory.start);
    let (mut claimed_up_to, mut input, mut repeated) = (std::ptr::null(), 0, 0);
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
    let Some(mut modules) = document.root.get("modules").map(Json::from) else { return Ok(()) };
    let ids: Option<Vec<String>> = match modules.kind() {
        Kind::Object => Some(modules.members().map(|(id, _)| id.into()).collect()),
        Kind::Array => modules.items().map(|module| Some(module.get("id")?.as_str()?.into())).collect(),
        _ => None,
    };
    let Some(ids) = ids else { return Ok(()) };
    for (id, module) in ids.into_iter().zip(children_mut(&mut modules)) {
        let mut asset = AssetId::new(Table::Scripts, &id);
        while document.contains(&asset) {
            asset.id += "-module";
        }
        if asset.id != id {
            let message = format!("a script is called {id:?} too, so this module becomes {asset}; check what uses it");
            diagnostics.push(Diagnostic::warning(codes::ID_CHANGED, message).at(Place::of("/modules").key(&id)));
        }
        document.put_record(&asset, module.clone())?;
    }
    document.root.remove("modules");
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
    match record.get("keys") {
        None => clip::with_key_span(record).map(Into::into),
        Some(_) if Table::Clips.recognises(record) => Ok(record.to_json().into()),
        Some(_) => Err(Error::new(codes::UNRECOGNISED_RECORD, "it has keys of a form that we do not know")),
    }
}

fn encode_png(record: JsonRef<'_>, limits: &Limits) -> Result<Outcome<Json>> {
    texture::as_png(record, limits).map(Into::into)
}
