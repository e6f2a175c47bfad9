//! What can be wrong with a document. Validating asks it of everything, and shipping of what ships.
//!
//! Invariant: no problem hides another, and none is reported twice. Each asset is checked on its own, and one that
//! cannot be read is left out of the checks that would need it.

mod animation;
mod assets;
mod structure;

use awaken_core::internal::parallel;
use awaken_core::{Context, Diagnostic, Scene, validate_scene};

use crate::Document;
use crate::graph::stored::Stored;
use crate::script::ScriptCompiler;

/// How far binary data is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// A PNG is taken on its size and checksums, since expanding it is most of the time of a check.
    Checksums,
    /// Everything is decoded.
    Decode,
}

pub(crate) struct Checker<'a> {
    pub(crate) document: &'a Document,
    pub(crate) depth: Depth,
    /// Without one, TypeScript is not checked.
    pub(crate) compiler: Option<&'a dyn ScriptCompiler>,
    pub(crate) context: &'a Context,
}

impl Checker<'_> {
    /// The problems of the settings and of the tables' forms.
    pub(crate) fn top_level(&self) -> Vec<Diagnostic> {
        structure::check_top_level(self.document)
    }

    /// The problems of these records, and of these scenes with their pointers. References are the graph's to check.
    pub(crate) fn contents(&self, records: &[Stored<'_>], scenes: &[(String, Scene)]) -> Vec<Diagnostic> {
        let (of_scenes, of_assets) = parallel::join(|| self.scenes(scenes), || assets::check_all(self, records));
        [structure::check_ids(self.document, records), of_scenes, of_assets].concat()
    }

    fn scenes(&self, scenes: &[(String, Scene)]) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for (pointer, scene) in scenes {
            let mut found = validate_scene(scene, &self.context.registry);
            found.extend(animation::check_entities(self.document, scene));
            findings.extend(found.into_iter().map(|found| found.at(pointer)));
        }
        findings
    }
}
