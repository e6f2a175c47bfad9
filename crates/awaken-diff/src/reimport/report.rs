//! What importing again did, for telling the user.

use crate::assets::{AssetId, ProjectBundle};

/// The result of [`merge_exports`](crate::merge_exports).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reimported {
    /// The project, with the new exports in it.
    pub project: ProjectBundle,
    /// The keys of the sources that were merged, since they had changed or had conflicts left.
    pub updated: Vec<String>,
    /// The keys of those that gave what they gave before.
    pub unchanged: Vec<String>,
    /// The path of each placed copy that changed, as it was before.
    pub copies: Vec<String>,
    /// The assets that are new to the project.
    pub added: Vec<AssetId>,
    /// The assets that changed, scenes and prefabs included.
    pub replaced: Vec<AssetId>,
    /// The assets that nothing uses any more.
    pub removed: Vec<AssetId>,
}

impl Reimported {
    pub(super) fn of(project: ProjectBundle) -> Reimported {
        Reimported { project, ..Reimported::default() }
    }

    pub(super) fn list_assets(&mut self, before: &ProjectBundle) {
        for asset in self.project.assets() {
            match before.record(&asset).zip(self.project.record(&asset)) {
                None => self.added.push(asset),
                Some((old, new)) if !old.is_identical(new) => self.replaced.push(asset),
                Some(_) => {}
            }
        }
        self.removed = before.assets().filter(|asset| !self.project.contains(asset)).collect();
    }
}
