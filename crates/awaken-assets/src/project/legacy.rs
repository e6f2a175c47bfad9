//! Writing `FRGE` version 3, for the builds of the engine that read nothing later.

use awaken_core::json::Place;
use awaken_core::{Context, Diagnostic, Error, Json, JsonRef, Outcome, Result};

use super::bundle::ProjectBundle;
use super::magic::EARLIER_MAGIC;
use super::{open_scene, upgrade};
use crate::codec::{clip, texture};
use crate::collection::{is_empty, stated_id};
use crate::info::ScriptInfo;
use crate::records::Language;
use crate::tables::{self, MODULES_KEY};
use crate::{Document, Setting, Table, codes, container};

const VERSION: u32 = 3;

/// The bytes of a project as `FRGE` version 3.
///
/// What that version cannot hold is an error that lists it all, or with `accept_loss` a warning for each.
pub fn encode_project_v3(project: &ProjectBundle, accept_loss: bool, context: &Context) -> Result<Outcome<Vec<u8>>> {
    let _phase = context.phase("Converting to version 3", 0);
    let mut older =
        Downgrade { document: Document::new(project.to_saved_json()?, &context.limits)?, losses: Vec::new() };
    open_scene::copy_out_of_library(&mut older.document);
    older.drop_later_keys();
    older.convert(Table::Scripts, older_script)?;
    older.convert(Table::Fonts, older_font)?;
    older.convert(Table::Textures, |record, _| texture::as_raw(record, &context.limits))?;
    older.convert(Table::Clips, |record, _| clip::with_key_arrays(record))?;
    older.convert(Table::RigClips, |record, _| clip::with_key_arrays(record))?;

    if !accept_loss && !older.losses.is_empty() {
        let list: Vec<&str> = older.losses.iter().map(|loss| loss.what.as_str()).collect();
        let error = Error::new(codes::WOULD_LOSE, format!("version 3 cannot hold {}", list.join(", ")));
        return Err(error.with_remedy("stay on the current version, or accept the loss"));
    }
    let mut file = Vec::new();
    container::write(
        (EARLIER_MAGIC, VERSION),
        &older.document.root,
        project.pinned.as_ref(),
        &context.limits,
        &mut file,
    )?;
    let warning = |Loss { what, pointer }| {
        Diagnostic::warning(codes::WOULD_LOSE, format!("left out {what}, which version 3 cannot hold")).at(pointer)
    };
    Ok(Outcome::new(file, older.losses.into_iter().map(warning).collect()))
}

struct Downgrade {
    document: Document,
    losses: Vec<Loss>,
}

struct Loss {
    what: String,
    pointer: String,
}

impl Downgrade {
    fn drop_later_keys(&mut self) {
        // A `sceneRef` that is still here names no scene, and version 3 ignores it.
        let later = tables::rows().filter(|row| row.since > VERSION && row.key != Setting::SceneRef.key());
        // In version 3, `modules` would be read as scripts.
        for key in later.map(|row| row.key).chain([MODULES_KEY]) {
            let Some(dropped) = self.document.root.remove(key) else { continue };
            if is_empty(dropped.view()) {
                continue;
            }
            let ids: Vec<_> = dropped.members().map(|(id, _)| id).collect();
            let what = if ids.is_empty() { key.to_owned() } else { format!("{key} ({})", ids.join(", ")) };
            self.losses.push(Loss { what, pointer: Place::ROOT.key(key).to_string() });
        }
    }

    /// `convert` adds the fields that it drops to its list. A record on which it fails is lost whole.
    fn convert(&mut self, table: Table, convert: impl Fn(JsonRef<'_>, &mut Vec<&str>) -> Result<Json>) -> Result<()> {
        let pointers = self.document.record_pointers(table);
        let mut lost = Vec::new();
        for (position, (record, pointer)) in self.document.records_mut(table).into_iter().zip(pointers).enumerate() {
            let name = name_of(table, record.view(), &pointer);
            let mut fields = Vec::new();
            match convert(record.view(), &mut fields) {
                Ok(converted) => *record = converted,
                Err(error) if error.kind() == awaken_core::codes::LIMIT => return Err(error.at(pointer)),
                Err(_) => {
                    lost.push(position);
                    self.losses.push(Loss { what: name.clone(), pointer: pointer.clone() });
                }
            }
            if !fields.is_empty() {
                self.losses.push(Loss { what: format!("the {} of {name}", fields.join(" and ")), pointer });
            }
        }
        if let Some(records) = self.document.root.get_mut(table.key()) {
            remove_children(records, &lost);
        }
        Ok(())
    }
}

fn name_of(table: Table, record: JsonRef<'_>, pointer: &str) -> String {
    match stated_id(record).and_then(JsonRef::as_str).or(Place::segments(pointer).last()) {
        Some(id) => format!("{table}:{id}"),
        None => table.to_string(),
    }
}

/// `positions` must ascend.
fn remove_children(records: &mut Json, positions: &[usize]) {
    if let Some(list) = records.as_array_mut() {
        for &position in positions.iter().rev() {
            list.remove(position);
        }
    } else if let Some(map) = records.as_object_mut() {
        let keys: Vec<String> = map.iter().map(|(key, _)| key.to_owned()).collect();
        for &position in positions {
            map.remove(&keys[position]);
        }
    }
}

fn older_script(script: JsonRef<'_>, lost: &mut Vec<&str>) -> Result<Json> {
    if ScriptInfo::new(script).language() != Some(Language::TypeScript) {
        return Err(Error::new(codes::WOULD_LOSE, "version 3 has only TypeScript"));
    }
    let mut older = script.to_json();
    older.remove("language");
    if let Some(uses) = older.remove("uses")
        && !is_empty(uses.view())
    {
        lost.push("uses");
    }
    Ok(older)
}

fn older_font(font: JsonRef<'_>, lost: &mut Vec<&str>) -> Result<Json> {
    let mut older = font.to_json();
    for (key, default) in upgrade::default_font_face(font) {
        if let Some(value) = older.remove(key)
            && value != default
        {
            lost.push(key);
        }
    }
    Ok(older)
}
