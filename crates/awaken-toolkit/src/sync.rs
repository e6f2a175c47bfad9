//! Making a project file and its folder agree, with a merge where both changed.

use std::path::Path;

use awaken_assets::core::{Context, Outcome, Result};
use awaken_assets::folder::{self, State};
use awaken_diff::{Conflict, MergeOptions, Side, merge_projects};

/// How to sync. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SyncOptions {
    /// How to settle conflicts. Ours is the file, and theirs is the folder.
    pub merge: MergeOptions,
    /// Change nothing, and report what would be done.
    pub dry_run: bool,
}

/// What [`sync`] found and did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SyncReport {
    /// Which side had changed.
    pub state: State,
    /// The folder's files that differed.
    pub files: Vec<String>,
    /// What is left to settle. With any, nothing was written.
    pub conflicts: Vec<Conflict>,
    /// The conflicts that the options settled, each with the side taken.
    pub settled: Vec<(Conflict, Side)>,
    /// `None` if there are conflicts.
    pub written: Option<folder::Changes>,
}

/// Packs or unpacks, by which side changed. When both did, it merges them into both, and keeps a backup of each.
///
/// Two sides that differ with no record of which is newer, as in a fresh clone, are refused.
pub fn sync(
    file: impl AsRef<Path>,
    folder: impl AsRef<Path>,
    options: &SyncOptions,
    context: &Context,
) -> Result<Outcome<SyncReport>> {
    let file = file.as_ref();
    let mut folder_options = folder::Options::default();
    folder_options.dry_run = options.dry_run;

    let mut diagnostics = Vec::new();
    let mut conflicts = Vec::new();
    let mut settled = Vec::new();
    let synced = folder::sync(file, folder, &folder_options, context, |[base, ours, theirs]| {
        let merged = merge_projects(base, ours, theirs, &options.merge, context)?.report_to(&mut diagnostics);
        conflicts = merged.conflicts;
        settled = merged.settled;
        Ok(conflicts.is_empty().then_some(merged.result))
    });
    let synced = synced.map_err(|error| error.in_file(file))?.report_to(&mut diagnostics);
    let report = SyncReport { state: synced.state, files: synced.files, conflicts, settled, written: synced.written };
    Ok(Outcome::new(report, diagnostics).in_file(file))
}
