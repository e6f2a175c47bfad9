//! The document of a ship file, made of what has passed the gate.

use awaken_core::internal::parallel;
use awaken_core::json::{Object, Place};
use awaken_core::{Context, Diagnostic, Json, JsonRef, Outcome};

use super::file::OWN_KEYS;
use super::select::{self, Entry};
use super::{SCENE_FILE_VERSION, ShipOptions, codes, records};
use crate::codes::UNRECOGNISED_RECORD;
use crate::document::is_empty;
use crate::graph::Reach;
use crate::graph::stored::{self, Stored};
use crate::script::{Runs, compile_script, runs};
use crate::validate::codes::{NOT_COMPILED, UNKNOWN_KEY};
use crate::{Document, Table, tables};

/// A file with this key is taken for a content file.
const CONTENT_TAG: &str = "awaken";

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
        let reached = stored::records_of(game, table).filter(|stored| reach.contains(&stored.asset));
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
        let title = self.game.as_json().pointer("/appSettings/title").and_then(JsonRef::as_str);
        self.root.insert("version", SCENE_FILE_VERSION);
        self.root.insert("title", &*title.unwrap_or_default());
        if let Some(name) = &entry.name {
            if self.game.open_scene_name().is_none() && self.game.open_scene().is_some() {
                let cause = format!("the open scene is not in the library, and the game starts with {name:?}");
                let message = format!("{cause}, so it does not ship; if it should, save it to the library");
                self.findings.push(Diagnostic::info(codes::NOT_SHIPPED, message).at("/scene"));
            }
            self.root.insert("entry", name.as_str());
        }
        self.root.insert("scene", entry.scene.clone());
    }

    /// A table is a map by id, unless it has records without one.
    fn table(&mut self, table: Table, records: &[Stored<'_>]) {
        let (known, unknown): (Vec<&Stored<'_>>, Vec<_>) = records.iter().partition(|it| table.recognises(it.record));
        let (pointers, nameless): (Vec<String>, Vec<_>) = stored::without_id(self.game, table).unzip();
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
        let message = format!("{cause}; check that the player reads them");
        self.findings.push(Diagnostic::warning(UNRECOGNISED_RECORD, message).at(first));
    }

    fn convert(&mut self, table: Table, records: &[Stored<'_>]) -> Vec<Json> {
        let is_slow = table == Table::Textures && !records.is_empty();
        let phase = is_slow.then(|| self.context.phase("Packing textures", records.len()));
        let converted = parallel::map(records, |Stored { pointer, record, .. }| {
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

    fn compile(&mut self, scripts: &[&Stored<'_>]) {
        let mut sources = Vec::new();
        for &script in scripts {
            if let Ok(Runs::TypeScript(source)) = runs(&script.asset, script.record) {
                sources.push((script, source));
            }
        }
        if sources.is_empty() {
            return;
        }
        let Some(compiler) = &self.options.compiler else {
            let message = "there is no compiler, so a player could not run the TypeScript; turn on the feature \
                           `typescript`, or set `ShipOptions::compiler`";
            return self.findings.push(Diagnostic::error(NOT_COMPILED, message).at("/scripts"));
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
                Ok(code) => _ = compiled.insert(&script.asset.id, code),
                Err(error) => self.findings.push(error.at(&script.pointer).into()),
            }
        }
        self.root.insert("compiled", compiled);
    }

    fn settings(&mut self) {
        let is_setting = |key: &str| select::is_shipped_key(key) && Table::from_key(key).is_none();
        for (key, value) in self.game.as_json().members().filter(|(key, _)| is_setting(key)) {
            let place = Place::ROOT.key(&key);
            if OWN_KEYS.contains(&&*key) || key == CONTENT_TAG {
                let message = format!("{key:?} has another meaning in a ship file, so it is left out; rename the key");
                self.findings.push(Diagnostic::warning(codes::NOT_SHIPPED, message).at(place));
            } else if !tables::is_known_key(&key) {
                let message =
                    format!("the key {key:?} is not known, and ships as it is; check that players may see it");
                self.findings.push(Diagnostic::warning(UNKNOWN_KEY, message).at(place));
                self.root.insert(&key, value);
            } else if key == "appSettings" && !is_empty(value) {
                self.root.insert(&key, records::app_settings(value));
            } else if !is_empty(value) {
                self.root.insert(&key, value);
            }
        }
    }
}
