//! The references that a side has and the base lacks.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::assets::graph::{Reference, ReferenceGraph, Referrer};
use crate::assets::{AssetId, ProjectBundle};
use crate::core::Context;
use crate::member::is_personal;
use crate::three_way::{Side, Three};

/// Each version's graph is made only if it is asked for.
pub(super) struct NewReferences<'a> {
    projects: Three<&'a ProjectBundle>,
    context: &'a Context,
    graphs: Three<OnceCell<ReferenceGraph>>,
}

impl<'a> NewReferences<'a> {
    pub(super) fn new(projects: Three<&'a ProjectBundle>, context: &'a Context) -> NewReferences<'a> {
        NewReferences { projects, context, graphs: Three::default() }
    }

    pub(super) fn graph(&self, side: Side) -> &ReferenceGraph {
        self.graphs.side(side).get_or_init(|| ReferenceGraph::of(self.projects.side(side), self.context))
    }

    pub(super) fn first_to(&self, asset: &AssetId, side: Side) -> Option<&Reference> {
        self.first_among(asset, side, is_shared, Referrer::clone)
    }

    /// Of the references to `asset` that count, the first on `side` beyond as many as its holder and entity have in the
    /// base.
    pub(super) fn first_among(
        &self,
        asset: &AssetId,
        side: Side,
        counts: fn(&Reference) -> bool,
        holder_in_base: impl Fn(&Referrer) -> Referrer,
    ) -> Option<&Reference> {
        let mut references = self.graph(side).references_to(asset).filter(|it| counts(it)).peekable();
        references.peek()?;
        let base = self.graphs.base.get_or_init(|| ReferenceGraph::of(self.projects.base, self.context));
        let mut known = HashMap::<_, usize>::default();
        for reference in base.references_to(asset).filter(|it| counts(it)) {
            *known.entry((reference.from.clone(), &reference.entity)).or_default() += 1;
        }
        for reference in references {
            match known.get_mut(&(holder_in_base(&reference.from), &reference.entity)) {
                Some(left @ 1..) => *left -= 1,
                _ => return Some(reference),
            }
        }
        None
    }
}

/// Whether it is part of the game, and not of how one person left the editor.
pub(super) fn is_shared(reference: &Reference) -> bool {
    !matches!(&reference.from, Referrer::Setting(key) if is_personal(key))
}
