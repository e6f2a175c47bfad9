//! A project to a ship file.

use awaken_core::{Context, Diagnostic, Error, Outcome, Result, Severity};

use super::gate::Gate;
use super::select::{self, Entry, Selection};
use super::steps::{self, Effects};
use super::{SceneFile, ShipOptions, build, codes};
use crate::graph::ReferenceGraph;
use crate::round_trip::RoundTripData;
use crate::{AssetId, Document, ProjectBundle};

/// The result of an export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shipped {
    /// The ship file, which shares the project's bytes.
    pub file: SceneFile,
    /// The project's assets that are not in it.
    pub left_out: Vec<AssetId>,
    /// What the [steps](ShipOptions::steps) did, if there were any.
    pub effects: Option<Effects>,
}

/// [`bundle_to_scene_file_with`] the built-in components only.
pub fn bundle_to_scene_file(project: &ProjectBundle, options: &ShipOptions) -> Result<Outcome<Shipped>> {
    bundle_to_scene_file_with(project, options, &Context::default())
}

/// Exports the scenes, effects, simulations, render textures and settings, and all that they [`reach`](super::reach).
///
/// It fails on whatever validation calls an error in something that ships, and if the project was opened from a file or
/// folder that is known to be out of step. The error is the first one; [`export`] gives them all.
pub fn bundle_to_scene_file_with(
    project: &ProjectBundle,
    options: &ShipOptions,
    context: &Context,
) -> Result<Outcome<Shipped>> {
    let Outcome { value, diagnostics } = export(project, options, context);
    Ok(Outcome::new(value?, diagnostics))
}

/// As [`bundle_to_scene_file_with`], but when it fails, the diagnostics hold the other errors and the warnings.
pub fn export(project: &ProjectBundle, options: &ShipOptions, context: &Context) -> Outcome<Result<Shipped>> {
    let mut findings = Vec::new();
    let shipped = run(project, options, context, &mut findings);
    Outcome::new(shipped, findings)
}

fn run(
    project: &ProjectBundle,
    options: &ShipOptions,
    context: &Context,
    findings: &mut Vec<Diagnostic>,
) -> Result<Shipped> {
    let round_trip = RoundTripData::of(project);
    let game = &Document::new(round_trip.removed_from(project.as_json()), project.limits())?;
    let entry = &Entry::of(game, options)?;
    let graph = ReferenceGraph::of(game, context);
    let reach = &Selection::new(game, Some(entry), options).reach(&graph, RoundTripData::default());
    let gate = Gate { project, game, entry, reach, options, context };

    findings.extend(gate.check_content());
    let of_references = gate.check_references();
    let allowed = count_warnings(&of_references);
    findings.extend(of_references);
    stop_at_error(findings)?;

    let root = build::build(game, entry, reach, options, context).report_to(findings);
    stop_at_error(findings)?;
    let mut file = SceneFile::of(root, project.limits())?;
    findings.extend(gate.check_file(&file));
    stop_at_error(findings)?;

    let mut effects = None;
    if !options.steps.is_empty() {
        let done = steps::run(&mut file, options, context, findings)?;
        stop_at_error(findings)?;
        findings.extend(gate.check_steps(&done.before, &file));
        stop_at_error(findings)?;
        effects = Some(done);
    }

    let warnings = count_warnings(project.warnings()) + count_warnings(findings) - allowed;
    if options.strict && warnings > 0 {
        let cause = format!("a strict export stops at any warning, and this one has {warnings}");
        return Err(Error::new(codes::STRICT, cause).with_remedy("mend the cause, or do not ask for a strict export"));
    }
    Ok(Shipped { file, left_out: select::left_out(game, reach), effects })
}

fn count_warnings(findings: &[Diagnostic]) -> usize {
    findings.iter().filter(|found| found.severity == Severity::Warning).count()
}

/// Takes the first error out, and fails with it.
fn stop_at_error(findings: &mut Vec<Diagnostic>) -> Result<()> {
    match findings.iter().position(|found| found.severity == Severity::Error) {
        Some(first) => Err(findings.remove(first).into()),
        None => Ok(()),
    }
}
