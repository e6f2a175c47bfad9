//! What can be wrong with a document. Validating asks it of everything, and shipping of what ships.
//!
//! Invariant: no problem hides another, and none is reported twice. Each asset is checked on its own, and one that
//! cannot be read is left out of the checks that would need it.

mod animation;
mod assets;
mod checker;
pub(crate) mod links;
mod structure;

use awaken_core::internal::parallel;
use awaken_core::{Diagnostic, JsonRef, Scene, validate_scene};

pub(crate) use self::checker::{Checker, Depth};
use crate::AssetId;
use crate::located::Located;

impl Checker<'_> {
    /// The problems of the settings and of the tables' forms.
    pub(crate) fn top_level(&self) -> Vec<Diagnostic> {
        structure::check_top_level(self.document)
    }

    /// The problems of these records, and of these scenes with their pointers. References are the graph's to check.
    pub(crate) fn contents(&self, records: &[Located<'_>], scenes: &[(String, Scene)]) -> Vec<Diagnostic> {
        let (of_scenes, of_assets) = parallel::join(|| self.scenes(scenes), || assets::check_all(self, records));
        [structure::check_ids(self.document, records), of_scenes, of_assets].concat()
    }

    /// The problems of one record, with pointers that start there. Those inside a scene are not among them.
    pub(crate) fn record(&self, asset: &AssetId, record: JsonRef<'_>) -> Vec<Diagnostic> {
        assets::check(self, asset, record)
    }

    fn scenes(&self, scenes: &[(String, Scene)]) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for (pointer, scene) in scenes {
            let mut found = validate_scene(scene, &self.context.registry);
            found.extend(animation::check_entities(self.document, scene));
            findings.extend(found.into_iter().map(|found| found.at(pointer)));
        }
        findings.extend(animation::check_animators(self.document, scenes));
        findings
    }
}
