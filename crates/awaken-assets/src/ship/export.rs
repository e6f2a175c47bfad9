//! A project to a ship file.

use awaken_core::json::{Object, Place};
use awaken_core::{Context, Diagnostic, Json, JsonRef, Outcome, Result, parallel};

use super::file::OWN_KEYS;
use super::select::{self, Entry};
use super::{Code, SCENE_FILE_VERSION, SceneFile, ShipOptions, code_of, codes, compile_script, records};
use crate::codes::{PINNED_BLOB, UNRECOGNISED_RECORD};
use crate::document::{is_empty, is_table};
use crate::graph::ReferenceGraph;
use crate::graph::stored::{self, Stored};
use crate::validate::codes::{NOT_COMPILED, UNKNOWN_KEY};
use crate::{AssetId, Document, ProjectBundle, Table, tables};

/// The result of an export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shipped {
    /// The ship file, which shares the project's bytes.
    pub file: SceneFile,
    /// The project's assets that are not in it.
    pub left_out: Vec<AssetId>,
}

/// [`bundle_to_scene_file_with`] the built-in components only.
pub fn bundle_to_scene_file(project: &ProjectBundle, options: &ShipOptions) -> Result<Outcome<Shipped>> {
    bundle_to_scene_file_with(project, options, &Context::default())
}

/// Exports the scenes, effects, simulations, render textures and settings, and all that they [`reach`](super::reach).
///
/// Look at the warnings: a reference to nothing is one, and a player will not report it. A syntax error is an error.
pub fn bundle_to_scene_file_with(
    project: &ProjectBundle,
    options: &ShipOptions,
    context: &Context,
) -> Result<Outcome<Shipped>> {
    let entry = Entry::of(project, options)?;
    let graph = ReferenceGraph::of(project, context);
    let reach = select::reach(project, &graph, options);
    let warnings = select::warnings(project, &reach, options);
    let mut export = Export { project, options, context, root: Object::new(), warnings };
    export.head(entry);
    for &table in Table::ALL.iter().filter(|table| !table.is_editor_only()) {
        let reached = stored::records_of(project, table).filter(|stored| reach.contains(&stored.asset));
        export.table(table, &reached.collect::<Vec<_>>())?;
    }
    export.settings();
    let file = SceneFile { document: Document::new(export.root.into(), project.limits())?, pinned: None };
    Ok(Outcome::new(Shipped { file, left_out: select::left_out(project, &reach) }, export.warnings))
}

struct Export<'a> {
    project: &'a ProjectBundle,
    options: &'a ShipOptions,
    context: &'a Context,
    root: Object,
    warnings: Vec<Diagnostic>,
}

impl Export<'_> {
    fn head(&mut self, entry: Entry) {
        let title = self.project.as_json().pointer("/appSettings/title").and_then(JsonRef::as_str);
        self.root.insert("version", SCENE_FILE_VERSION);
        self.root.insert("title", &*title.unwrap_or_default());
        if let Some(name) = entry.name {
            if self.project.open_scene_name().is_none() && self.project.open_scene().is_some() {
                let cause = format!("the open scene is not in the library, and the game starts with {name:?}");
                let message = format!("{cause}, so it does not ship; if it should, save it to the library");
                self.warnings.push(Diagnostic::info(codes::NOT_SHIPPED, message).at("/scene"));
            }
            self.root.insert("entry", name);
        }
        self.root.insert("scene", entry.scene);
    }

    /// A table is a map by id, unless it has records without one.
    fn table(&mut self, table: Table, records: &[Stored<'_>]) -> Result<()> {
        let (known, unknown): (Vec<&Stored<'_>>, Vec<_>) = records.iter().partition(|it| table.recognises(it.record));
        let (pointers, nameless): (Vec<String>, Vec<_>) = stored::without_id(self.project, table).unzip();
        self.warn_of_unrecognised(table, unknown.iter().map(|stored| &stored.pointer).chain(&pointers));

        let converted = self.convert(table, records)?;
        if let Some(value) = self.project.setting(table.key()).filter(|value| !is_table(*value)) {
            let message =
                format!("{table} is {}, not a table, and ships as it is; check that the player reads it", value.kind());
            self.warnings.push(Diagnostic::warning(UNRECOGNISED_RECORD, message).at(Place::ROOT.key(table.key())));
            self.root.insert(table.key(), value);
        } else if !nameless.is_empty() {
            let all = converted.into_iter().chain(nameless.into_iter().map(Json::from));
            self.root.insert(table.key(), Json::array(all));
        } else if !converted.is_empty() {
            self.root.insert(table.key(), Json::object(records.iter().map(|it| &it.asset.id).zip(converted)));
        }
        if table == Table::Scripts { self.compile(&known) } else { Ok(()) }
    }

    fn warn_of_unrecognised<'p>(&mut self, table: Table, mut pointers: impl Iterator<Item = &'p String>) {
        let Some(first) = pointers.next() else { return };
        let cause = format!("records of {table} that we do not recognise ship as they are ({})", 1 + pointers.count());
        let message = format!("{cause}; check that the player reads them");
        self.warnings.push(Diagnostic::warning(UNRECOGNISED_RECORD, message).at(first));
    }

    fn convert(&mut self, table: Table, records: &[Stored<'_>]) -> Result<Vec<Json>> {
        let is_slow = table == Table::Textures && !records.is_empty();
        let phase = is_slow.then(|| self.context.phase("Packing textures", records.len()));
        let converted = parallel::map(records, |Stored { pointer, record, .. }| {
            phase.iter().for_each(|phase| phase.advance());
            if !table.recognises(*record) {
                return Ok(record.to_json().into());
            }
            let converted = records::convert(table, *record, self.options, self.project.limits());
            converted.map(|converted| converted.at(pointer)).map_err(|error| error.at(pointer))
        });
        converted.into_iter().map(|converted| Ok(converted?.report_to(&mut self.warnings))).collect()
    }

    fn compile(&mut self, scripts: &[&Stored<'_>]) -> Result<()> {
        let mut sources = Vec::new();
        for &script in scripts {
            match code_of(&script.asset, script.record).map_err(|error| error.at(&script.pointer))? {
                Code::TypeScript(source) => sources.push((script, source)),
                Code::Wasm => {}
                Code::Absent(warning) => self.warnings.push(warning.at(&script.pointer)),
            }
        }
        if sources.is_empty() {
            return Ok(());
        }
        let Some(compiler) = &self.options.compiler else {
            let message = "no compiler was given, so a player cannot run the TypeScript; set `ShipOptions::compiler`";
            self.warnings.push(Diagnostic::warning(NOT_COMPILED, message).at("/scripts"));
            return Ok(());
        };
        let phase = self.context.phase("Compiling scripts", sources.len());
        let compiled = parallel::map(&sources, |(Stored { asset, pointer, .. }, source)| {
            let code = compile_script(&**compiler, &asset.id, source).map_err(|error| error.at(pointer));
            phase.advance();
            Ok((&asset.id, Json::from(code?)))
        });
        self.root.insert("compiled", compiled.into_iter().collect::<Result<Object>>()?);
        Ok(())
    }

    fn settings(&mut self) {
        let is_setting = |key: &str| select::is_shipped_key(key) && Table::from_key(key).is_none();
        for (key, value) in self.project.as_json().members().filter(|(key, _)| is_setting(key)) {
            let place = Place::ROOT.key(&key);
            if OWN_KEYS.contains(&&*key) {
                let message = format!("a ship file has its own {key:?}, so the project's is left out; rename the key");
                self.warnings.push(Diagnostic::warning(codes::NOT_SHIPPED, message).at(place));
            } else if !tables::is_known_key(&key) {
                let message =
                    format!("the key {key:?} is not known, and ships as it is; check that players may see it");
                self.warnings.push(Diagnostic::warning(UNKNOWN_KEY, message).at(place));
                self.root.insert(&key, value);
            } else if !is_empty(value) {
                self.root.insert(&key, value);
            }
        }
        if self.project.pinned().is_some() {
            let message =
                "pairs that may be spans ship as numbers, without their bytes; save the project in the editor";
            self.warnings.push(Diagnostic::warning(PINNED_BLOB, message));
        }
    }
}
