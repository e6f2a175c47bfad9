//! Writing `FRGE` version 3, for the builds of the engine that read nothing later.

use awaken_core::json::Place;
use awaken_core::{Context, Diagnostic, Error, Json, JsonRef, Outcome, Result};

use super::io::EARLIER_MAGIC;
use super::{ProjectBundle, open_scene, upgrade};
use crate::codec::{clip, texture};
use crate::document::is_empty;
use crate::{Document, Table, codes, container};

const VERSION: u32 = 3;
/// In version 3, `modules` would be read as scripts.
const LATER_SETTINGS: [&str; 3] = ["appSettings", "projectSettings", "modules"];

/// The bytes of a project as `FRGE` version 3.
///
/// What that version cannot hold is an error that lists it all, or with `accept_loss` a warning for each.
pub fn encode_project_v3(project: &ProjectBundle, accept_loss: bool, context: &Context) -> Result<Outcome<Vec<u8>>> {
    let _phase = context.phase("Converting to version 3", 0);
    let mut older = Older { document: Document::new(project.to_saved_json()?, &context.limits)?, losses: Vec::new() };
    open_scene::copy_out_of_library(&mut older.document);
    older.drop_later_keys();
    older.convert(Table::Scripts, older_script)?;
    older.convert(Table::Fonts, older_font)?;
    older.convert(Table::Textures, |record, _| texture::as_raw(record, &context.limits))?;
    older.convert(Table::Clips, |record, _| clip::with_key_arrays(record))?;
    older.convert(Table::RigClips, |record, _| clip::with_key_arrays(record))?;

    if !accept_loss && !older.losses.is_empty() {
        let list: Vec<&str> = older.losses.iter().map(|(what, _)| what.as_str()).collect();
        let message = format!(
            "version 3 cannot hold {}; stay on the current version, or accept the loss with --lossy",
            list.join(", ")
        );
        return Err(Error::new(codes::WOULD_LOSE, message));
    }
    let mut file = Vec::new();
    container::write(
        (EARLIER_MAGIC, VERSION),
        &older.document.root,
        project.pinned.as_ref(),
        &context.limits,
        &mut file,
    )?;
    let warning = |(what, pointer)| {
        Diagnostic::warning(codes::WOULD_LOSE, format!("left out {what}, which version 3 cannot hold")).at(pointer)
    };
    Ok(Outcome::new(file, older.losses.into_iter().map(warning).collect()))
}

struct Older {
    document: Document,
    /// What is lost, and its pointer.
    losses: Vec<(String, String)>,
}

impl Older {
    fn drop_later_keys(&mut self) {
        let later_tables = Table::ALL.iter().filter(|table| table.since() > VERSION).map(|table| table.key());
        for key in later_tables.chain(LATER_SETTINGS) {
            let Some(dropped) = self.document.root.remove(key).filter(|value| !is_empty(value.view())) else {
                continue;
            };
            let ids: Vec<_> = dropped.members().map(|(id, _)| id).collect();
            let what = if ids.is_empty() { key.to_owned() } else { format!("{key} ({})", ids.join(", ")) };
            self.losses.push((what, Place::ROOT.key(key).to_string()));
        }
    }

    /// `convert` adds the fields that it drops to its list. A record on which it fails is lost whole.
    fn convert(&mut self, table: Table, convert: impl Fn(JsonRef<'_>, &mut Vec<&str>) -> Result<Json>) -> Result<()> {
        let pointers = self.document.record_pointers(table);
        let mut lost = Vec::new();
        for (record, pointer) in self.document.records_mut(table).into_iter().zip(pointers) {
            let key = Place::segments(&pointer).last().unwrap_or_default().into_owned();
            let name = format!("{table}:{}", record.get("id").and_then(JsonRef::as_str).unwrap_or(key.as_str().into()));
            let mut fields = Vec::new();
            match convert(record.view(), &mut fields) {
                Ok(converted) => *record = converted,
                Err(error) if error.kind() == awaken_core::codes::LIMIT => return Err(error.at(pointer)),
                Err(_) => {
                    lost.push(key);
                    self.losses.push((name.clone(), pointer.clone()));
                }
            }
            if !fields.is_empty() {
                self.losses.push((format!("the {} of {name}", fields.join(" and ")), pointer));
            }
        }
        let Some(records) = self.document.root.get_mut(table.key()) else { return Ok(()) };
        for key in lost.iter().rev() {
            match records.as_array_mut().zip(key.parse().ok()) {
                Some((list, index)) => _ = list.remove(index),
                None => _ = records.remove(key),
            }
        }
        Ok(())
    }
}

fn older_script(script: JsonRef<'_>, lost: &mut Vec<&str>) -> Result<Json> {
    let mut older = script.to_json();
    if older.remove("language").is_some_and(|language| language != "typescript".into()) {
        return Err(Error::new(codes::WOULD_LOSE, "version 3 has only TypeScript"));
    }
    lost.extend(older.remove("uses").filter(|uses| !is_empty(uses.view())).map(|_| "uses"));
    Ok(older)
}

fn older_font(font: JsonRef<'_>, lost: &mut Vec<&str>) -> Result<Json> {
    let mut older = font.to_json();
    for (key, default) in upgrade::default_font_face(font) {
        lost.extend(older.remove(key).filter(|value| *value != default).map(|_| key));
    }
    Ok(older)
}
