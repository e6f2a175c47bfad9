//! The document of a ship file, made of what has passed the gate.

use awaken_core::internal::parallel;
use awaken_core::json::{Object, Place};
use awaken_core::{Context, Diagnostic, Json, JsonRef, Outcome};

use super::file::{COMPILED_KEY, CONTENT_TAG, OWN_KEYS, TITLE_IN_PROJECT, TITLE_KEY, VERSION_KEY};
use super::select::Entry;
use super::{SCENE_FILE_VERSION, ShipOptions, codes, records};
use crate::codes::UNRECOGNISED_RECORD;
use crate::collection::is_empty;
use crate::graph::Reach;
use crate::info::ScriptInfo;
use crate::located::{self, Located};
use crate::script::compile_script;
use crate::validate::codes::{NOT_COMPILED, UNKNOWN_KEY};
use crate::{Document, Setting, Table};

/// The document is whole only if none of the diagnostics is an error.
pub(super) fn build(
    game: &Document,
    entry: &Entry,
    reach: &Reach<'_>,
    options: &ShipOptions,
    context: &Context,
) -> Outcome<Json> {
    let mut builder = Builder { game, options, context, root: Object::new(), findings: Vec::new() };
    builder.head(entry);
    for &table in Table::ALL.iter().filter(|table| !table.is_editor_only()) {
        let reached = located::records_of(game, table).filter(|stored| reach.contains(&stored.asset));
        builder.table(table, &reached.collect::<Vec<_>>());
    }
    builder.settings();
    Outcome::new(builder.root.into(), builder.findings)
}

struct Builder<'a> {
    game: &'a Document,
    options: &'a ShipOptions,
    context: &'a Context,
    root: Object,
    findings: Vec<Diagnostic>,
}

impl Builder<'_> {
    fn head(&mut self, entry: &Entry) {
        let title = self.game.as_json().pointer(TITLE_IN_PROJECT).and_then(JsonRef::as_str);
        self.root.insert(VERSION_KEY, SCENE_FILE_VERSION);
        self.root.insert(TITLE_KEY, &*title.unwrap_or_default());
        if let Some(name) = &entry.name {
            if self.game.open_scene_name().is_none() && self.game.open_scene().is_some() {
                let cause = format!(
                    "the open scene is not in the library, and the game starts with {name:?}, so it does not ship"
                );
                let note =
                    Diagnostic::info(codes::NOT_SHIPPED, cause).with_remedy("if it should, save it to the library");
                self.findings.push(note.at(Setting::Scene.pointer()));
            }
            self.root.insert(Setting::Entry.key(), name.as_str());
        }
        self.root.insert(Setting::Scene.key(), entry.scene.clone());
    }

    /// A table is a map by id, unless it has records without one.
    fn table(&mut self, table: Table, records: &[Located<'_>]) {
        let (known, unknown): (Vec<&Located<'_>>, Vec<_>) = records.iter().partition(|it| table.recognises(it.record));
        let (pointers, nameless): (Vec<String>, Vec<_>) = located::without_id(self.game, table).unzip();
        self.warn_of_unrecognised(table, unknown.iter().map(|stored| &stored.pointer).chain(&pointers));

        let converted = self.convert(table, records);
        if !nameless.is_empty() {
            let all = converted.into_iter().chain(nameless.into_iter().map(Json::from));
            self.root.insert(table.key(), Json::array(all));
        } else if !converted.is_empty() {
            self.root.insert(table.key(), Json::object(records.iter().map(|it| &it.asset.id).zip(converted)));
        }
        if table == Table::Scripts {
            self.compile(&known);
        }
    }

    fn warn_of_unrecognised<'p>(&mut self, table: Table, mut pointers: impl Iterator<Item = &'p String>) {
        let Some(first) = pointers.next() else { return };
        let cause = format!("records of {table} that we do not recognise ship as they are ({})", 1 + pointers.count());
        let warning = Diagnostic::warning(UNRECOGNISED_RECORD, cause).with_remedy("check that the player reads them");
        self.findings.push(warning.at(first));
    }

    fn convert(&mut self, table: Table, records: &[Located<'_>]) -> Vec<Json> {
        let is_slow = table == Table::Textures && !records.is_empty();
        let phase = if is_slow { Some(self.context.phase("Packing textures", records.len())) } else { None };
        let converted = parallel::map(records, |Located { pointer, record, .. }| {
            if let Some(phase) = &phase {
                phase.advance();
            }
            if !table.recognises(*record) {
                return record.to_json().into();
            }
            let converted = records::convert(table, *record, self.options, self.game.limits());
            converted.unwrap_or_else(|error| Outcome::new(Json::NULL, vec![error.into()])).at(pointer)
        });
        converted.into_iter().map(|converted| converted.report_to(&mut self.findings)).collect()
    }

    fn compile(&mut self, scripts: &[&Located<'_>]) {
        let mut sources = Vec::new();
        for &script in scripts {
            if let Some(source) = ScriptInfo::new(script.record).typescript() {
                sources.push((script, source));
            }
        }
        if sources.is_empty() {
            return;
        }
        let Some(compiler) = &self.options.compiler else {
            let cause = "there is no compiler, so a player could not run the TypeScript";
            let remedy = "turn on the feature `typescript`, or set `ShipOptions::compiler`";
            self.findings.push(Diagnostic::error(NOT_COMPILED, cause).with_remedy(remedy).at("/scripts"));
            return;
        };
        let phase = self.context.phase("Compiling scripts", sources.len());
        let results = parallel::map(&sources, |(script, source)| {
            let code = compile_script(&**compiler, &script.asset.id, source);
            phase.advance();
            code
        });
        let mut compiled = Object::new();
        for ((script, _), result) in sources.iter().zip(results) {
            match result {
                Ok(code) => {
                    compiled.insert(&script.asset.id, code);
                }
                Err(error) => self.findings.push(error.at(&script.pointer).into()),
            }
        }
        self.root.insert(COMPILED_KEY, compiled);
    }

    fn settings(&mut self) {
        for (key, value) in self.game.as_json().members() {
            match Setting::from_key(&key) {
                Some(setting) if !setting.ships() || is_empty(value) => {}
                Some(Setting::AppSettings) => {
                    self.root.insert(&key, records::app_settings(value));
                }
                Some(_) => {
                    self.root.insert(&key, value);
                }
                None if Table::from_key(&key).is_some() => {}
                None => self.unknown_key(&key, value),
            }
        }
    }

    fn unknown_key(&mut self, key: &str, value: JsonRef<'_>) {
        let warning = if OWN_KEYS.contains(&key) || key == CONTENT_TAG {
            let cause = format!("{key:?} has another meaning in a ship file, so it is left out");
            Diagnostic::warning(codes::NOT_SHIPPED, cause).with_remedy("rename the key")
        } else {
            self.root.insert(key, value);
            let cause = format!("the key {key:?} is not known, and ships as it is");
            Diagnostic::warning(UNKNOWN_KEY, cause).with_remedy("check that players may see it")
        };
        self.findings.push(warning.at(Place::ROOT.key(key)));
    }
}
