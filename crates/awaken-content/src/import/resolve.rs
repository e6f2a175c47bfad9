//! Fetching what the imported assets need and the project lacks.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use awaken_assets::core::Result;
use awaken_assets::graph::{Reference, ReferenceGraph};
use awaken_assets::{AssetId, ProjectBundle};

use super::batch::{Batch, Origin};
use super::importer::Importer;
use super::incoming::{FileKind, Incoming};
use super::providers::{look_up, providers};
use crate::package::unresolved;

/// Is told of a reference whose target is missing, and answers with a file that has it, or `None` to leave it so.
/// Only the target and what that needs are taken from the file. An error cancels the import.
pub type Resolver<'a> = dyn FnMut(&Reference) -> Result<Option<Incoming>> + 'a;

/// A file that was given in answer. One package may answer many times, and is searched once.
struct Answer {
    file: Incoming,
    graph: ReferenceGraph,
    providers: HashMap<AssetId, AssetId>,
    is_used: bool,
}

/// By the address of their assets, which each one keeps alive.
type Answers = HashMap<*const ProjectBundle, Answer>;

impl Importer<'_> {
    /// Asks for what the placed assets lack, then for what the answers lack. Returns what stays missing.
    pub(super) fn fetch_missing(&mut self, resolve: &mut Resolver<'_>) -> Result<Vec<AssetId>> {
        let mut asked = BTreeSet::new();
        let mut answers = Answers::new();
        loop {
            let missing = self.missing();
            let wanted = missing.iter().filter(|(_, origin)| origin.kind != FileKind::Package);
            let mut waiting: VecDeque<Reference> = wanted.map(|(reference, _)| reference.clone()).collect();
            let mut has_grown = false;
            while let Some(reference) = waiting.pop_front() {
                if self.providers(&reference.to).next().is_some() || asked.contains(&reference.to) {
                    continue;
                }
                asked.insert(reference.to.clone());
                if let Some(file) = resolve(&reference)? {
                    waiting.extend(self.take_answer(file, &reference.to, &mut answers)?);
                    has_grown = true;
                }
            }
            if !has_grown {
                return Ok(self.list_unresolved(&missing));
            }
        }
    }

    fn missing(&self) -> Vec<(Reference, Origin)> {
        let graph = ReferenceGraph::of(&self.project, self.context);
        let with_origin =
            |reference: &Reference| Some((reference.clone(), self.placed.get(reference.from.asset()?)?.clone()));
        graph.missing().filter_map(with_origin).collect()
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
        if !answer.is_used {
            answer.is_used = true;
            self.diagnostics.extend_from_slice(&answer.file.diagnostics);
        }
        let needed = answer.graph.reach([root]);
        let mut batch = Batch::default();
        batch.add(&answer.file, needed.assets().cloned(), &mut self.diagnostics)?;
        self.bind_scripts(&mut batch)?;
        self.take(batch)?;
        // A package is meant to be whole, so nothing is asked for on its behalf.
        if answer.file.kind == FileKind::Package {
            return Ok(Vec::new());
        }
        let is_placed = |reference: &&Reference| reference.from.asset().is_some_and(|it| self.placed.contains_key(it));
        Ok(needed.missing().filter(is_placed).cloned().collect())
    }

    fn list_unresolved(&mut self, missing: &[(Reference, Origin)]) -> Vec<AssetId> {
        let mut listed = BTreeSet::new();
        for (reference, origin) in missing {
            if listed.insert(reference.to.clone()) {
                self.warn(unresolved(reference), origin);
            }
        }
        listed.into_iter().collect()
    }
}
