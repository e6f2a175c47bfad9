//! Scripts without their sources.

use awaken_core::{Diagnostic, Error, Json, JsonRef, Result};

use crate::graph::{Index, lost_names};
use crate::info::ScriptInfo;
use crate::script::{Runs, in_module, runs};
use crate::ship::codes::NOT_STRIPPED;
use crate::ship::steps::change::Change;
use crate::ship::steps::game::Game;
use crate::ship::steps::step::{Prepared, Step};
use crate::{AssetId, Table};

/// The key of a script's record for the ids that only its source named. To the graph they are mentions, as any string is.
const MENTIONS_KEY: &str = "sourceMentions";

/// Empties the source of each script that has a compiled module or WebAssembly, and removes the module's comments,
/// except those of a licence.
///
/// The ids of assets that only the source named stay in the record, under `sourceMentions`. A module that may have
/// comments is refused if it cannot be read, for which the feature `typescript` is needed.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct StripSources;

impl Step for StripSources {
    fn name(&self) -> &'static str {
        "Stripping sources"
    }

    fn tables(&self) -> &[Table] {
        &[Table::Scripts]
    }

    fn prepare<'a>(&'a self, game: &'a Game<'a>) -> Result<Prepared<'a>> {
        let index = Index::of(game);
        Ok(Box::new(move |script, record| strip(game, &index, script, record)))
    }
}

fn strip(game: &Game<'_>, index: &Index<'_>, script: &AssetId, record: JsonRef<'_>) -> Result<Change> {
    let source = ScriptInfo::new(record).source().unwrap_or_default();
    let module = match (runs(script, record), game.compiled(&script.id)) {
        (Some(Runs::TypeScript(_)), Some(module)) => Some(without_comments(&script.id, &module)?),
        (Some(Runs::Wasm), _) => None,
        _ if source.is_empty() => return Ok(Change::default()),
        _ => {
            let cause = format!("{script} is not compiled, so it ships with its source");
            let warning = Diagnostic::warning(NOT_STRIPPED, cause).with_remedy("compile it, or leave it out");
            return Ok(Change { diagnostics: vec![warning], ..Change::default() });
        }
    };
    let mut stripped = record.to_json();
    stripped.set("source", "");
    let names = lost_names(index, &script.id, &source, module.as_deref().unwrap_or_default());
    if !names.is_empty() {
        // A project that was recovered from a ship file has some already.
        let earlier = record.get(MENTIONS_KEY).into_iter().flat_map(JsonRef::items).map(Json::from);
        stripped.set(MENTIONS_KEY, Json::array(earlier.chain(names.into_iter().map(Json::from))));
    }
    Ok(Change { compiled: module, ..Change::to(stripped) })
}

fn without_comments(id: &str, module: &str) -> Result<String> {
    if !["//", "/*", "#!"].iter().any(|start| module.contains(start)) {
        return Ok(module.to_owned());
    }
    #[cfg(feature = "typescript")]
    let (stripped, remedy) =
        (crate::typescript::module::without_comments(module), "mend the module, or ship the sources");
    #[cfg(not(feature = "typescript"))]
    let (stripped, remedy): (Result<String>, _) =
        (Err(Error::new(NOT_STRIPPED, "this build reads no JavaScript")), "turn on the feature `typescript`");
    stripped.map_err(|error| {
        let cause = Diagnostic::from(in_module(error, id)).message;
        Error::new(NOT_STRIPPED, format!("comments cannot be removed from {cause}")).with_remedy(remedy)
    })
}
