//! The changes between two versions of a scene.

use super::matching::{Matching, match_versions};
use super::nodes::{Numbered, resolve_markers};
use super::tree::Tree;
use super::{migrated, report_once};
use crate::change::{Change, Op};
use crate::core::internal::parallel;
use crate::core::{Context, Json, Scene};
use crate::location::Location;
use crate::value::ValueDiff;

/// Adds the changes of the scene at `location` to `diff`.
pub(crate) fn compare_scenes(location: &Location, scenes: [&Scene; 2], context: &Context, diff: &mut ValueDiff<'_>) {
    if scenes[0] == scenes[1] {
        return;
    }
    let _phase = context.phase("Comparing entities", 0);
    let [old, new] = scenes.map(|scene| migrated(scene, location, &mut diff.warnings));
    let (Some(old_tree), Some(new_tree)) =
        parallel::join(|| Tree::of(&old, &context.registry), || Tree::of(&new, &context.registry))
    else {
        diff.compare(location, Some(old.as_json().view()), Some(new.as_json().view()));
        return;
    };
    let frames = [old, new].map(|scene| scene.with_entities([]));
    diff.compare(location, Some(frames[0].as_json().view()), Some(frames[1].as_json().view()));

    let [old, new] = [old_tree, new_tree].map(|tree| report_once(tree, location, &mut diff.warnings));
    let ([matching], id_fields) = match_versions(&old, [&new]);
    let new = Numbered::new(&new, &id_fields, matching.to_old.iter().copied(), &mut old.len());
    SceneDiff { location, old: Numbered::base(&old, &id_fields), new, matching: &matching }.report(diff);
}

struct SceneDiff<'a> {
    location: &'a Location,
    old: Numbered<'a>,
    new: Numbered<'a>,
    matching: &'a Matching,
}

impl SceneDiff<'_> {
    fn report(&self, diff: &mut ValueDiff<'_>) {
        let (trees, first) = ([self.old.tree, self.new.tree], diff.changes.len());
        let mut is_reordered = vec![false; self.old.tree.len()];
        for parent in self.old.tree.parents().filter(|&parent| self.old.tree.children(parent).len() > 1) {
            self.matching.staying_children(trees, parent).iter().for_each(|&(old, _, kept)| is_reordered[old] = !kept);
        }
        diff.changes.extend(self.whole_subtrees(Op::Remove, &self.old, &self.matching.to_new));
        diff.changes.extend(self.whole_subtrees(Op::Add, &self.new, &self.matching.to_old));
        for &new in &self.new.tree.top_down {
            if let Some(old) = self.matching.to_old[new] {
                self.report_pair(old, new, is_reordered[old], diff);
            }
        }
        for change in &mut diff.changes[first..] {
            let path = |node| self.new.path(node).or_else(|| self.old.path(node)).into();
            change.values_mut().for_each(|value| resolve_markers(value, path));
        }
    }

    fn locate(&self, tree: &Tree, entity: usize) -> Location {
        self.location.entity(&tree.path(entity), entity)
    }

    /// One change for each entity that has no partner, together with its descendants that have none.
    fn whole_subtrees(&self, op: Op, version: &Numbered<'_>, partners: &[Option<usize>]) -> Vec<Change> {
        let tree = version.tree;
        let (mut descendants, mut changes) = (vec![0_usize; tree.len()], Vec::new());
        for &entity in tree.top_down.iter().rev().filter(|&&entity| partners[entity].is_none()) {
            if let Some(parent) = tree.parent(entity).filter(|&parent| partners[parent].is_none()) {
                descendants[parent] += descendants[entity] + 1;
                continue;
            }
            let body = version.body(version.nodes[entity]);
            let (before, after) = if op == Op::Add { (None, body) } else { (body, None) };
            let mut parts: Vec<_> = tree.entities[entity].components().map(|(name, _)| name.into_owned()).collect();
            parts.extend(Some(descendants[entity]).filter(|&count| count > 0).map(|count| format!("{count} below it")));
            let detail = if parts.is_empty() { "no components".to_owned() } else { parts.join(", ") };
            changes.push(Change::new(op, &self.locate(tree, entity), before, after).with_detail(Some(detail)));
        }
        changes.reverse();
        changes
    }

    fn report_pair(&self, old: usize, new: usize, is_reordered: bool, diff: &mut ValueDiff<'_>) {
        let (old_tree, new_tree) = (self.old.tree, self.new.tree);
        let mut note = |op, before: Json, after: Json| {
            diff.changes.push(Change::new(op, &self.locate(new_tree, new), Some(before), Some(after)));
        };
        if !self.matching.keeps_parent([old_tree, new_tree], (old, new)) {
            note(Op::Move, old_tree.path(old).into(), new_tree.path(new).into());
        } else if is_reordered {
            note(Op::Reorder, (old_tree.place(old) + 1).into(), (new_tree.place(new) + 1).into());
        }
        if self.old.has_same_body(&self.new, old) {
            return;
        }
        let mut bodies = [&self.old, &self.new].map(|version| version.body(old).unwrap_or_default());
        let [before, after] = bodies.each_mut().map(|body| body.remove("name").unwrap_or_default());
        if before != after {
            note(Op::Rename, before, after);
        }
        diff.compare(&self.locate(new_tree, new), Some(bodies[0].view()), Some(bodies[1].view()));
    }
}
