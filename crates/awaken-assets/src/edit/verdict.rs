//! Whether an edit made a project invalid: validation of what it touched, before and after.
//!
//! Invariant: a problem that the project had already never stops an edit.

use std::collections::{HashMap, HashSet};

use awaken_core::json::Place;
use awaken_core::{Context, Diagnostic, Error, Result, Severity, codes as core_codes};

use crate::check::{Checker, Depth};
use crate::graph::{Reference, Referrer, report_missing};
use crate::located::Located;
use crate::validate::codes::WRONG_SKELETON;
use crate::validate::{ValidateOptions, unfit_targets};
use crate::{AssetId, Document, ReferenceGraph, SceneId, Table};

/// What an edit may have broken.
#[derive(Default)]
pub(super) struct Touched {
    pub(super) scenes: Vec<SceneId>,
    /// Those that are right in themselves, and may still not fit their skeletons and skins.
    pub(super) valid_scenes: Vec<SceneId>,
    pub(super) assets: Vec<AssetId>,
    pub(super) settings: bool,
    /// Whether a reference to an asset may have been made, or lost its target.
    pub(super) references: bool,
}

/// The first new problem as an error, or else the new warnings that are only advice.
pub(super) fn judge(
    [before, after]: [&Document; 2],
    touched: &Touched,
    allow_unknown: bool,
    context: &Context,
) -> Result<Vec<Diagnostic>> {
    let _phase = context.phase("Checking the result", 0);
    let key = |found: &Diagnostic| {
        // That message quotes joints, and the problem is the same when one is renamed.
        let message = (found.code != WRONG_SKELETON).then(|| found.message.clone());
        (found.code, found.severity == Severity::Error, stable_pointer(&found.pointer), message)
    };
    let mut new = only_new(findings(after, touched, context), || findings(before, touched, context), key);
    if touched.references {
        let missing = |document| Vec::from_iter(ReferenceGraph::of(document, context).missing().cloned());
        let key = |reference: &Reference| (stable_pointer(&reference.pointer), reference.to.clone());
        new.extend(report_missing(after, only_new(missing(after), || missing(before), key).iter()));
    }
    let is_advice = |found: &Diagnostic| {
        let about_unknown =
            [core_codes::UNKNOWN_VALUE, core_codes::MISSPELT_FIELD, crate::effect::codes::UNKNOWN_FIELD];
        found.severity == Severity::Warning
            && (found.code == core_codes::BAD_VALUE || (allow_unknown && about_unknown.contains(&found.code)))
    };
    match new.iter().find(|found| !is_advice(found)) {
        Some(problem) => Err(refusal(problem.clone())),
        None => Ok(new),
    }
}

fn findings(document: &Document, touched: &Touched, context: &Context) -> Vec<Diagnostic> {
    let compiler = ValidateOptions::default().compiler;
    let checker = Checker { document, depth: Depth::Checksums, compiler: compiler.as_deref(), context };
    let scenes = touched.scenes.iter();
    let scenes: Vec<_> =
        scenes.filter_map(|id| Some((document.pointer_to_scene(id), document.scene_by_id(id).ok()?))).collect();
    let locate = |asset: &AssetId| {
        Some(Located { asset: asset.clone(), pointer: document.pointer_to(asset), record: document.record(asset)? })
    };
    let records: Vec<_> = touched.assets.iter().filter_map(locate).collect();
    let mut findings = checker.contents(&records, &scenes);
    if touched.settings {
        findings.extend(checker.top_level());
    }
    let has_changed = |tables: &[Table]| touched.assets.iter().any(|asset| tables.contains(&asset.table));
    let has_changed_rig = has_changed(&[Table::Skeletons, Table::Skins, Table::Meshes]);
    let has_changed_motion = has_changed(&[Table::AnimGraphs, Table::Clips, Table::RigClips]);
    let holders: HashSet<Referrer> = touched.valid_scenes.iter().map(Referrer::from).collect();
    let unfit = unfit_targets(document, |holder| {
        let is_scene = holder.asset().is_none_or(|asset| asset.table.holds_scenes());
        has_changed_rig || (has_changed_motion && is_scene) || holders.contains(holder)
    });
    findings.extend(unfit.into_iter().map(|link| link.finding));
    findings.retain(|found| found.severity > Severity::Info);
    findings
}

/// Those of `after` for which `before` has none with the same key. Most edits leave none, and never ask for `before`.
fn only_new<T, K: Eq + std::hash::Hash>(
    mut after: Vec<T>,
    before: impl FnOnce() -> Vec<T>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    if after.is_empty() {
        return after;
    }
    let mut old: HashMap<K, usize> = HashMap::new();
    for each in before() {
        *old.entry(key(&each)).or_default() += 1;
    }
    after.retain(|each| match old.get_mut(&key(each)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    });
    after
}

/// The pointer without its places in the lists inside an entity or record, which shift when an item is removed.
fn stable_pointer(pointer: &str) -> String {
    let mut stable = String::with_capacity(pointer.len());
    for (depth, segment) in Place::segments(pointer).enumerate() {
        if depth < 2 || stable.ends_with("/entities") || segment.parse::<usize>().is_err() {
            stable.extend(["/", &segment]);
        }
    }
    stable
}

fn refusal(mut problem: Diagnostic) -> Error {
    problem.message = format!("this would be invalid, so nothing was changed: {}", problem.message);
    problem.with_severity(Severity::Error).into()
}
