//! Merging the sources that a job has chosen.

use std::collections::HashSet;
use std::path::PathBuf;

use awaken_assets::core::{Context, Outcome, Result};
use awaken_assets::sources::ImportSource;
use awaken_assets::{AssetId, ProjectBundle};
use awaken_diff::{Conflict, MergeOptions, NewExport, Reimported, Side, merge_exports};

use super::clips::read_clips;
use super::sources::{Sources, read_again};

/// What importing models again did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReimportReport {
    /// The files that were merged, since they had changed or had conflicts left.
    pub updated: Vec<PathBuf>,
    /// The files that gave what they gave before.
    pub unchanged: Vec<PathBuf>,
    /// The remembered files that are not there. Their models stay as they are.
    pub missing: Vec<PathBuf>,
    /// The path of each placed copy that changed.
    pub copies: Vec<String>,
    /// The assets that are new to the project.
    pub added: Vec<AssetId>,
    /// The assets that changed, scenes and prefabs included.
    pub replaced: Vec<AssetId>,
    /// The assets that nothing uses any more.
    pub removed: Vec<AssetId>,
    /// What is left for a person. The project's side stands there, and the next run lists it again.
    pub conflicts: Vec<Conflict>,
    /// The conflicts that the options settled, and for which side. Ours is the project.
    pub settled: Vec<(Conflict, Side)>,
}

/// The sources of one job.
#[derive(Default)]
pub(super) struct Updates {
    /// Those whose files have been read in the right way already.
    pub(super) read: Vec<NewExport>,
    pub(super) unread: Vec<(String, ImportSource)>,
    /// Whether to bring back a model whose prefab was removed.
    pub(super) restores: bool,
}

impl Updates {
    pub(super) fn keys(&self) -> Vec<String> {
        self.read.iter().map(|export| &export.key).chain(self.unread.iter().map(|(key, _)| key)).cloned().collect()
    }

    /// What reading a file finds is said only if the file has changed, since it was said before.
    pub(super) fn merge(
        self,
        project: &mut ProjectBundle,
        sources: &Sources,
        options: &MergeOptions,
        context: &Context,
    ) -> Result<Outcome<ReimportReport>> {
        let Updates { read: mut exports, unread, restores } = self;
        // Clips are read for their skeleton as the other files leave it.
        let (clips, models): (Vec<_>, Vec<_>) = unread.iter().partition(|(_, source)| source.skeleton.is_some());
        let mut diagnostics = Vec::new();
        exports.extend(read_again(sources, &models, project, context)?.report_to(&mut diagnostics));
        for export in &mut exports {
            export.restores = restores;
        }
        let later = |project: &ProjectBundle| read_clips(sources, &clips, project, context);
        let merged = merge_exports(project, &exports, later, options, context)?.report_to(&mut diagnostics);

        let Reimported { project: result, updated, unchanged, copies, added, replaced, removed, .. } = merged.result;
        let remembered = result.import_sources()?;
        let files = |keys: Vec<String>| -> Vec<PathBuf> {
            let mut seen = HashSet::new();
            let files = keys.iter().filter_map(|key| Some(sources.file_of(remembered.get(key)?)));
            files.filter(|file| seen.insert(file.clone())).collect()
        };
        let (updated, unchanged) = (files(updated), files(unchanged));
        let quiet: HashSet<&PathBuf> = unchanged.iter().collect();
        diagnostics.retain(|found| found.file.as_ref().is_none_or(|file| !quiet.contains(file)));
        *project = result;
        let (conflicts, settled, missing) = (merged.conflicts, merged.settled, Vec::new());
        let report =
            ReimportReport { updated, unchanged, missing, copies, added, replaced, removed, conflicts, settled };
        Ok(Outcome::new(report, diagnostics))
    }
}
