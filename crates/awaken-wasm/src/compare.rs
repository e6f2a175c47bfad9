//! Diff and merge.

use awaken_assets::folder;
use awaken_toolkit::core::Outcome;
use awaken_toolkit::diff::{self, Change, ComparedScene, Conflict, Mark, Merged, Side, Version};
use awaken_toolkit::{Input, compare_inputs, diff_inputs};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::choices::Choices;
use crate::json_text::{Result, read, reply};
use crate::sink::Sink;
use crate::source::Source;

/// What counts as a change.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Tolerance {
    /// Numbers that differ by no more than this are equal.
    tolerance: Option<f64>,
}

impl From<Tolerance> for diff::DiffOptions {
    fn from(given: Tolerance) -> diff::DiffOptions {
        let mut options = diff::DiffOptions::default();
        options.tolerance = given.tolerance.unwrap_or(options.tolerance);
        options
    }
}

/// A change, with the lines in which the command tells of it.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct DiffChange {
    #[serde(flatten)]
    change: Change,
    /// For people.
    text: String,
}

impl DiffChange {
    fn new(change: Change) -> DiffChange {
        DiffChange { text: change.to_string(), change }
    }
}

/// What was done between two versions.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Changes {
    /// Empty if they differ only in how they are stored.
    changes: Vec<DiffChange>,
}

/// A change, with what it does to its entity, asset or setting as a whole.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct MarkedChange {
    #[serde(flatten)]
    change: DiffChange,
    /// Adding a component, say, is `changed`.
    mark: Mark,
}

/// A diff for showing.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Comparison {
    /// Those of `diff`.
    changes: Vec<MarkedChange>,
    /// Each scene or prefab that both versions have and store differently, unless its ids are not numbers.
    scenes: Vec<ComparedScene>,
}

/// A conflict, with the lines in which the command tells of it.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct MergeConflict {
    #[serde(flatten)]
    conflict: Conflict,
    /// For people.
    text: String,
    /// The side that was taken, if it is settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    side: Option<Side>,
}

/// What two sides disagree on.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Conflicts {
    /// What is left to settle. The result has our side of each, so the merge is clean only if there are none.
    conflicts: Vec<MergeConflict>,
    /// What the options settled.
    settled: Vec<MergeConflict>,
}

impl Conflicts {
    fn new(conflicts: Vec<Conflict>, settled: Vec<(Conflict, Side)>) -> Conflicts {
        let told = |conflict: Conflict, side| MergeConflict { text: conflict.to_string(), conflict, side };
        Conflicts {
            conflicts: conflicts.into_iter().map(|conflict| told(conflict, None)).collect(),
            settled: settled.into_iter().map(|(conflict, side)| told(conflict, Some(side))).collect(),
        }
    }
}

/// Both are read with the components and limits of `new`.
#[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Changes>>")]
pub fn diff(
    old: Source,
    new: Source,
    #[wasm_bindgen(unchecked_param_type = "JsonText<T.Tolerance>")] options: &str,
) -> Result<String> {
    let (options, context) = (read::<Tolerance>(options)?.into(), &new.context()?);
    let changes = diff_inputs(&old.input(context)?, &new.input(context)?, &options, context)?;
    reply(changes.map(|changes| Changes { changes: changes.into_iter().map(DiffChange::new).collect() }))
}

/// [`diff`], with what became of each entity. A source with neither a file nor a folder is a version that does not exist.
#[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Comparison>>")]
pub fn compare(
    old: Source,
    new: Source,
    #[wasm_bindgen(unchecked_param_type = "JsonText<T.Tolerance>")] options: &str,
) -> Result<String> {
    let (options, context) = (read::<Tolerance>(options)?.into(), &new.context()?);
    let input = |source: &Source| match &source.file {
        None if source.files.is_empty() => Ok(Input::absent(&source.name, context)?),
        _ => source.input(context),
    };
    let compared = compare_inputs(&input(&old)?, &input(&new)?, &options, context)?;
    let marked = |change: Change| MarkedChange { mark: change.mark(), change: DiffChange::new(change) };
    reply(compared.map(|it| Comparison { changes: it.changes.into_iter().map(marked).collect(), scenes: it.scenes }))
}

/// All are read with the components and limits of `ours`, and the result has its form: a file or a folder.
#[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Conflicts>>")]
pub fn merge(
    base: Source,
    ours: Source,
    theirs: Source,
    #[wasm_bindgen(unchecked_param_type = "JsonText<T.Choices>")] choices: &str,
    #[wasm_bindgen(unchecked_param_type = "Sink")] out: &Sink,
) -> Result<String> {
    let options = read::<Choices>(choices)?.into();
    let context = &ours.context()?;
    let in_ours = |error: awaken_toolkit::Error| error.in_file(&ours.name);
    let mut warnings = Vec::new();
    let base_version = base.input(context)?.open_base_version(context)?.report_to(&mut warnings);
    let our_version = ours.input(context)?.open_version(context)?.report_to(&mut warnings);
    let their_version = theirs.input(context)?.open_version(context)?.report_to(&mut warnings);
    let merged = diff::merge(&base_version, &our_version, &their_version, &options, context).map_err(in_ours)?;
    let Merged { result, conflicts, settled, .. } = merged.in_file(&ours.name).report_to(&mut warnings);
    match &result {
        Version::Project(project) => {
            out.write_project(project).map_err(in_ours)?;
            if ours.has_folder() {
                let files = folder::to_files(project, Some(&ours.files), context).map_err(in_ours)?;
                out.add_files(&files.report_to(&mut warnings));
            }
        }
        other => out.append(&other.encode().map_err(in_ours)?),
    }
    reply(Outcome::new(Conflicts::new(conflicts, settled), warnings))
}
