//! Fetching what the imported assets need and the project lacks.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use awaken_assets::core::Result;
use awaken_assets::graph::{Reference, ReferenceGraph};
use awaken_assets::{AssetId, ProjectBundle};

use super::Resolver;
use super::batch::{Batch, Source};
use super::incoming::{Incoming, Sort, look_up, providers};
use super::merge::Merge;
use crate::package::unresolved;

/// A file that was given in answer. One package may answer many times, and is searched once.
struct Answer {
    file: Incoming,
    graph: ReferenceGraph,
    providers: HashMap<AssetId, AssetId>,
    is_used: bool,
}

/// By the address of their assets, which each one keeps alive.
type Answers = HashMap<*const ProjectBundle, Answer>;

impl Merge<'_> {
    /// Asks for what the landed assets lack, then for what the answers lack. Returns what stays missing.
    pub(super) fn resolve(&mut self, resolve: &mut Resolver<'_>) -> Result<Vec<AssetId>> {
        let (mut asked, mut answers) = (BTreeSet::new(), Answers::new());
        loop {
            let missing = self.missing();
            let wanted = missing.iter().filter(|(_, source)| source.sort != Sort::Package);
            let mut waiting: VecDeque<Reference> = wanted.map(|(reference, _)| reference.clone()).collect();
            let mut has_grown = false;
            while let Some(reference) = waiting.pop_front() {
                if self.providers(&reference.to).next().is_none()
                    && asked.insert(reference.to.clone())
                    && let Some(file) = resolve(&reference)?
                {
                    waiting.extend(self.take_answer(file, &reference.to, &mut answers)?);
                    has_grown = true;
                }
            }
            if !has_grown {
                return Ok(self.list_unresolved(&missing));
            }
        }
    }

    fn missing(&self) -> Vec<(Reference, Source)> {
        let graph = ReferenceGraph::of(&self.project, self.context);
        let with_source =
            |reference: &Reference| Some((reference.clone(), self.landed.get(reference.from.asset()?)?.clone()));
        graph.missing().filter_map(with_source).collect()
    }

    /// Takes `wanted` and what it needs from `file`, and returns the references that those cannot satisfy there.
    fn take_answer(&mut self, file: Incoming, wanted: &AssetId, answers: &mut Answers) -> Result<Vec<Reference>> {
        let answer = answers.entry(Arc::as_ptr(&file.bundle)).or_insert_with(|| Answer {
            graph: ReferenceGraph::of(&file.bundle, self.context),
            providers: providers(&file.bundle),
            is_used: false,
            file: file.found_in_folder(),
        });
        let Some(root) = look_up(&answer.providers, wanted) else { return Ok(Vec::new()) };
        if !std::mem::replace(&mut answer.is_used, true) {
            self.diagnostics.extend_from_slice(&answer.file.diagnostics);
        }
        let needed = answer.graph.reach([root]);
        let mut batch = Batch::default();
        batch.add(&answer.file, needed.assets().cloned(), &mut self.diagnostics)?;
        self.bind_scripts(&mut batch)?;
        self.take(batch)?;
        let has_landed = |reference: &&Reference| reference.from.asset().is_some_and(|it| self.landed.contains_key(it));
        Ok(needed.missing().filter(has_landed).filter(|_| answer.file.sort != Sort::Package).cloned().collect())
    }

    fn list_unresolved(&mut self, missing: &[(Reference, Source)]) -> Vec<AssetId> {
        let mut listed = BTreeSet::new();
        for (reference, source) in missing {
            if listed.insert(reference.to.clone()) {
                self.warn(unresolved(reference), source);
            }
        }
        listed.into_iter().collect()
    }
}
