//! The top level of a document: its settings, the form of its tables, and their ids.

use std::collections::HashSet;

use awaken_core::json::Place;
use awaken_core::reflect::walk;
use awaken_core::{Diagnostic, Field, FieldType, Scene, codes as core_codes};

use super::assets::check_image;
use crate::codes::UNRECOGNISED_RECORD;
use crate::collection::{is_table, stated_id};
use crate::graph::is_built_in;
use crate::located::{self, Located};
use crate::row::Holds;
use crate::validate::codes;
use crate::{Document, Setting, Table};

pub(super) fn check_top_level(document: &Document) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for &setting in Setting::ALL {
        findings.extend(check_setting(document, setting));
    }
    findings.extend(check_app_images(document));
    for &table in Table::ALL {
        findings.extend(check_form(document, table));
    }
    findings
}

pub(super) fn check_ids(document: &Document, records: &[Located<'_>]) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let mut seen = HashSet::new();
    for stored in records {
        if !seen.insert(&stored.asset) {
            let cause = format!("{} is in its table twice, and the last counts", stored.asset);
            let problem = Diagnostic::error(core_codes::DUPLICATE_ID, cause).with_remedy("give each its own id");
            findings.push(problem.at("/id").at(&stored.pointer));
        }
        if let Some(problem) = check_id(document, stored) {
            findings.push(problem.at(&stored.pointer));
        }
    }
    findings
}

fn check_setting(document: &Document, setting: Setting) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let Some(value) = document.value_of(setting).filter(|value| !value.is_null()) else { return findings };
    match setting.holds() {
        Holds::Scene => {
            if let Err(error) = Scene::read(value) {
                findings.push(error.at(setting.pointer()).into());
            }
        }
        Holds::SceneName | Holds::Record => {
            walk(setting.stored_type(), value, &Place::ROOT.key(setting.key()), &mut |found, place| {
                if let Some(problem) = found.problem() {
                    findings.push(problem.at(place));
                }
            });
        }
        Holds::Flag | Holds::GameData | Holds::EditorData => {}
    }
    findings
}

fn check_app_images(document: &Document) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    // Why the settings cannot be read is reported with their types.
    let Ok(settings) = document.app_settings() else { return findings };
    for (name, image) in &settings.images {
        if !image.data.is_empty()
            && let Some(problem) = check_image(&image.mime, &image.data, document.limits())
        {
            findings.push(problem.at(Place::ROOT.key(Setting::AppSettings.key()).key("images").key(name)));
        }
    }
    findings
}

fn check_form(document: &Document, table: Table) -> Vec<Diagnostic> {
    let Some(records) = document.root.get(table.key()) else { return Vec::new() };
    if !is_table(records) {
        return vec![FieldType::Map(FieldType::Json.into()).mismatch(records).at(Place::ROOT.key(table.key())).into()];
    }
    let warning = Diagnostic::warning(UNRECOGNISED_RECORD, "this record has no id, so nothing can refer to it")
        .with_remedy("it is kept as it is, for the editor to read");
    located::without_id(document, table).map(|(pointer, _)| warning.clone().at(pointer)).collect()
}

pub(super) fn check_id(document: &Document, Located { asset, record, .. }: &Located<'_>) -> Option<Diagnostic> {
    if let Some(owner) = asset.owner() {
        if document.contains(&owner) || is_built_in(owner.table, &owner.id) {
            return None;
        }
        let cause = format!("{owner} is not there, so this default material is never used");
        return Some(Diagnostic::warning(codes::STRAY_MESH_MATERIAL, cause).with_remedy("remove the entry"));
    }
    let stated = stated_id(*record)?.as_str()?;
    if stated.is_empty() || stated == asset.id {
        return None;
    }
    let cause = format!("{asset} calls itself {stated:?}, but references use its key");
    Some(Diagnostic::warning(codes::ID_MISMATCH, cause).with_remedy("make the two agree").at("/id"))
}
