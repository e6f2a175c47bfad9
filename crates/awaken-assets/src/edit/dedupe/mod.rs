//! Making equal assets one.
//!
//! Invariant: each table comes after those that its records refer to, and is compared with its references as they will
//! be. So one pass finds all there is to find.

mod skeletons;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use awaken_core::{Context, Diagnostic, Json, Registry, Result};

use super::codes;
use super::id_changes::{IdChange, OldRecord};
use super::redirect::set_field;
use crate::equality::{first_equal, without_own_id};
use crate::graph::{Reference, ReferenceGraph, ReferenceKind};
use crate::sources::Ownership;
use crate::{AssetId, Document, Pattern, ProjectBundle, Table};

/// What a file was imported as. The rest is authored, and two such assets that are equal today may be meant to part.
pub(crate) const TABLES: [Table; 9] = [
    Table::Textures,
    Table::Materials,
    Table::Meshes,
    Table::Skeletons,
    Table::Skins,
    Table::Clips,
    Table::Sounds,
    Table::Fonts,
    Table::UiImages,
];

/// How to [`dedupe`](ProjectBundle::dedupe). Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DedupeOptions {
    /// Assets that stay, and are the first choice to stand for their equals.
    pub keep: Vec<Pattern>,
}

/// What [`ProjectBundle::dedupe`] did, and what it could not do. Places are as they were before.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Deduped {
    /// Each asset that is gone, with the one that took its place.
    pub merged: BTreeMap<AssetId, AssetId>,
    /// The assets that stay beside an equal one, because they are to be kept or are mentioned.
    pub kept: Vec<AssetId>,
    /// The declared references that now hold another id.
    pub rewritten: Vec<Reference>,
    /// The mentions for which an asset stays. Of the places that build one name, only the first is given.
    pub mentions: Vec<Reference>,
}

impl Deduped {
    /// A warning for each of the [`mentions`](Self::mentions).
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.mentions.iter().map(|mention| {
            let cause = format!("{mention}, which therefore stays beside its equal");
            let warning = Diagnostic::warning(codes::STALE_MENTION, cause);
            warning.with_remedy("to have one, make all mentions name the same").at(&mention.pointer)
        })
    }
}

impl ProjectBundle {
    /// Makes one of the meshes, textures, materials, skeletons, skins, clips, sounds, fonts and UI images that differ
    /// only in id and display name. What is drawn and what ships stay the same but for those ids.
    ///
    /// No asset goes that is to be kept or is mentioned. The first such asset in its table stands for its equals, or
    /// else the first of them all. A pattern to keep that selects nothing is an error.
    pub fn dedupe(&mut self, options: &DedupeOptions, context: &Context) -> Result<Deduped> {
        for pattern in &options.keep {
            self.check_selects(pattern)?;
        }
        // A record that blocks saving would, once rewritten, pass for one that was mended.
        self.check_can_be_saved()?;
        let graph = ReferenceGraph::of(self, context);
        let mut plan = Plan::new(self, &graph, options);
        let phase = context.phase("Comparing assets", TABLES.len());
        for table in TABLES {
            plan.add_table(table);
            phase.advance();
        }
        let mut deduped = plan.deduped;

        deduped.rewritten = redirect(&mut self.document, &graph, &deduped.merged, &context.registry);
        let change = |(old, new): (&AssetId, &AssetId)| IdChange {
            old: old.clone(),
            new: new.clone(),
            record: OldRecord::Removed,
        };
        self.apply_id_changes(&deduped.merged.iter().map(change).collect::<Vec<_>>(), Ownership::Shared);
        Ok(deduped)
    }
}

/// Points the declared references to each key of `merged` at its value, and returns them. Those in a record that is
/// to go are left.
pub(crate) fn redirect(
    document: &mut Document,
    graph: &ReferenceGraph,
    merged: &BTreeMap<AssetId, AssetId>,
    registry: &Registry,
) -> Vec<Reference> {
    let mut rewritten = Vec::new();
    for reference in graph.certain().filter(|reference| reference.kind == ReferenceKind::Declared) {
        let holder = reference.from.asset().map(|asset| asset.owner().unwrap_or_else(|| asset.clone()));
        if let Some(survivor) = merged.get(&reference.to)
            && holder.is_none_or(|holder| !merged.contains_key(&holder))
        {
            set_field(&mut document.root, reference, &survivor.id, registry);
            rewritten.push(reference.clone());
        }
    }
    rewritten
}

/// What a [`Plan`] must respect besides mentions. It asks only about assets that have an equal.
pub(crate) trait Policy {
    /// Whether the asset stays, and is the first choice to stand for its equals.
    fn keeps(&self, asset: &AssetId) -> bool;

    /// Whether the asset neither goes nor stands for another.
    fn isolates(&self, _asset: &AssetId) -> bool {
        false
    }
}

impl Policy for DedupeOptions {
    fn keeps(&self, asset: &AssetId) -> bool {
        self.keep.iter().any(|pattern| pattern.matches(asset))
    }
}

/// Which assets go, and which stand for them.
pub(crate) struct Plan<'a> {
    document: &'a Document,
    graph: &'a ReferenceGraph,
    policy: &'a dyn Policy,
    mentions: HashMap<&'a AssetId, Vec<&'a Reference>>,
    pub(crate) deduped: Deduped,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(document: &'a Document, graph: &'a ReferenceGraph, policy: &'a dyn Policy) -> Plan<'a> {
        let mut mentions: HashMap<&AssetId, Vec<&Reference>> = HashMap::new();
        for reference in graph.reach_all(document).references() {
            if !reference.kind.is_certain() && reference.kind != ReferenceKind::Playable {
                mentions.entry(&reference.to).or_default().push(reference);
            }
        }
        Plan { document, graph, policy, mentions, deduped: Deduped::default() }
    }

    /// Tables must come in the order of [`TABLES`].
    pub(crate) fn add_table(&mut self, table: Table) {
        let assets = self.comparable(table);
        let contents: Vec<Json> = assets.iter().map(|asset| self.content(asset)).collect();
        let mut groups: BTreeMap<usize, Vec<&AssetId>> = BTreeMap::new();
        for (asset, first) in assets.iter().zip(first_equal(table, &contents, self.document.limits())) {
            groups.entry(first).or_default().push(asset);
        }
        let mut groups: Vec<Vec<&AssetId>> = groups.into_values().filter(|group| group.len() > 1).collect();
        for group in &mut groups {
            group.retain(|asset| !self.policy.isolates(asset));
        }
        if table == Table::Skeletons && !groups.is_empty() {
            groups = skeletons::interchangeable(self.document, &groups);
        }
        for group in groups {
            self.add_group(&group);
        }
    }

    /// The assets of a table that we know and that a reference can name, each once.
    fn comparable(&self, table: Table) -> Vec<AssetId> {
        let mut seen = BTreeSet::new();
        let ids = self.document.records(table).map(|(id, _)| id).filter(|id| !id.is_empty() && seen.insert(id.clone()));
        let is_known = |asset: &AssetId| self.document.record(asset).is_some_and(|record| table.recognises(record));
        ids.map(|id| AssetId::new(table, id)).filter(is_known).collect()
    }

    /// The record without its names, and with its references as they will be. A mesh has its default material too.
    fn content(&self, asset: &AssetId) -> Json {
        let Some(record) = self.document.record(asset) else { return Json::NULL };
        let mut content = without_own_id(record, &asset.id);
        content.remove("name");
        let pointer = self.document.pointer_to(asset);
        for reference in self.graph.references_from(&asset.into()).filter(|it| it.kind == ReferenceKind::Declared) {
            if let Some(survivor) = self.deduped.merged.get(&reference.to)
                && let Some(field) = reference.pointer.strip_prefix(&pointer).and_then(|it| content.pointer_mut(it))
            {
                *field = survivor.id.as_str().into();
            }
        }
        match asset.companion() {
            Some(companion) => Json::array([content, self.content(&companion)]),
            None => content,
        }
    }

    fn add_group(&mut self, equals: &[&AssetId]) {
        let is_kept = |asset: &AssetId| self.policy.keeps(asset);
        let choice = equals.iter().min_by_key(|asset| (!is_kept(asset), !self.mentions.contains_key(**asset)));
        let Some(&survivor) = choice else { return };
        for &asset in equals.iter().filter(|&&asset| asset != survivor) {
            if is_kept(asset) {
                self.deduped.kept.push(asset.clone());
            } else if let Some(mentions) = self.mentions.get(asset) {
                self.deduped.kept.push(asset.clone());
                self.deduped.mentions.extend(mentions.iter().copied().cloned());
            } else {
                self.deduped.merged.insert(asset.clone(), survivor.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_imported_table_is_compared() {
        let imported = Table::ALL.iter().copied().filter(|table| table.is_prunable() && !table.is_companion());
        assert_eq!(BTreeSet::from(TABLES), imported.collect());
    }
}
