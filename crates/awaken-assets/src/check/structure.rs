//! The top level of a document: its settings, the form of its tables, and their ids.

use std::collections::HashSet;

use awaken_core::json::Place;
use awaken_core::reflect::walk;
use awaken_core::{Diagnostic, Field, FieldType, Scene, codes as core_codes};

use super::assets::check_image;
use crate::codes::UNRECOGNISED_RECORD;
use crate::document::is_table;
use crate::graph::is_built_in;
use crate::graph::stored::{self, Stored};
use crate::records::{AppSettings, ProjectSettings};
use crate::validate::codes;
use crate::{AssetId, Document, Table};

pub(super) fn check_top_level(document: &Document) -> Vec<Diagnostic> {
    let mut findings = check_settings(document);
    for &table in Table::ALL {
        findings.extend(check_form(document, table));
    }
    findings
}

pub(super) fn check_ids(document: &Document, records: &[Stored<'_>]) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let mut seen = HashSet::new();
    for stored in records {
        if !seen.insert(&stored.asset) {
            let message = format!("{} is in its table twice, and the last counts; give each its own id", stored.asset);
            findings.push(Diagnostic::error(core_codes::DUPLICATE_ID, message).at("/id").at(&stored.pointer));
        }
        findings.extend(check_id(document, stored).map(|found| found.at(&stored.pointer)));
    }
    findings
}

fn check_settings(document: &Document) -> Vec<Diagnostic> {
    let typed = [
        ("entry", FieldType::String),
        ("sceneRef", FieldType::String),
        ("appSettings", AppSettings::field_type()),
        ("projectSettings", ProjectSettings::field_type()),
    ];
    let present = |key| document.root.get(key).filter(|value| !value.is_null());
    let mut findings = Vec::new();
    for (key, expected, value) in typed.iter().filter_map(|(key, expected)| Some((key, expected, present(key)?))) {
        walk(expected, value, &Place::ROOT.key(key), &mut |found, place| {
            findings.extend(found.problem().map(|problem| problem.at(place)));
        });
    }
    if let Some(Err(error)) = present("scene").map(Scene::read) {
        findings.push(error.at("/scene").into());
    }
    for (name, image) in document.app_settings().unwrap_or_default().images {
        let problem = check_image(&image.mime, &image.data, document.limits()).err().filter(|_| !image.data.is_empty());
        findings.extend(problem.map(|error| error.at(Place::of("/appSettings/images").key(&name)).into()));
    }
    findings
}

fn check_form(document: &Document, table: Table) -> Vec<Diagnostic> {
    let Some(records) = document.root.get(table.key()) else { return Vec::new() };
    if !is_table(records) {
        return vec![FieldType::Map(FieldType::Json.into()).mismatch(records).at(Place::ROOT.key(table.key())).into()];
    }
    let message = "this record has no id, so nothing can refer to it; it is kept as it is, for the editor to read";
    let nameless = stored::without_id(document, table);
    nameless.map(|(pointer, _)| Diagnostic::warning(UNRECOGNISED_RECORD, message).at(pointer)).collect()
}

fn check_id(document: &Document, Stored { asset, record, .. }: &Stored<'_>) -> Option<Diagnostic> {
    if asset.table == Table::MeshMaterials {
        let mesh = AssetId::new(Table::Meshes, &asset.id);
        let is_stray = !document.contains(&mesh) && !is_built_in(mesh.table, &mesh.id);
        let message = format!("{mesh} is not there, so this default material is never used; remove the entry");
        return is_stray.then(|| Diagnostic::warning(codes::STRAY_MESH_MATERIAL, message));
    }
    let stated = record.get("id")?.as_str().filter(|id| !id.is_empty() && *id != asset.id)?;
    let message = format!("{asset} calls itself {stated:?}, but references use its key; make the two agree");
    Some(Diagnostic::warning(codes::ID_MISMATCH, message).at("/id"))
}
