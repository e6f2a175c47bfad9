//! The changes between two versions of a scene.

use super::joined::join;
use super::matching::match_versions;
use super::nodes::{Numbered, resolve_markers};
use super::pairing::Pairing;
use super::tree::Tree;
use super::warnings::report_once;
use crate::change::{Change, DiffOptions, Op};
use crate::comparison::ComparedScene;
use crate::core::{Context, Json, Outcome, Scene, migrate_scene};
use crate::location::Location;
use crate::value::ValueDiff;

/// What was done to `old` to make it `new`. Both are compared as they are after migration.
pub fn diff_scenes(old: &Scene, new: &Scene, options: &DiffOptions, context: &Context) -> Outcome<Vec<Change>> {
    let mut diff = ValueDiff::new(options);
    compare_scenes(&Location::default(), [old, new], context, &mut diff);
    diff.finish()
}

/// Adds the changes of the scene at `location` to `diff`.
pub(crate) fn compare_scenes(location: &Location, scenes: [&Scene; 2], context: &Context, diff: &mut ValueDiff<'_>) {
    if scenes[0] == scenes[1] {
        return;
    }
    let _phase = context.phase("Comparing entities", 0);
    let old = report_once(migrate_scene(scenes[0]), location, &mut diff.warnings);
    let new = report_once(migrate_scene(scenes[1]), location, &mut diff.warnings);
    let Some([old_tree, new_tree]) = Tree::of_versions([&old, &new], &context.registry) else {
        diff.compare(location, Some(old.as_json().view()), Some(new.as_json().view()));
        return;
    };
    let headers = [old, new].map(|scene| scene.with_entities([]));
    diff.compare(location, Some(headers[0].as_json().view()), Some(headers[1].as_json().view()));

    let old = report_once(old_tree, location, &mut diff.warnings);
    let new = report_once(new_tree, location, &mut diff.warnings);
    let ([pairing], id_fields) = match_versions(&old, [&new]);
    if let Some(scenes) = &mut diff.scenes {
        scenes.push(ComparedScene { asset: location.subject().asset, entities: join([&old, &new], &pairing) });
    }
    let new = Numbered::new(&new, &id_fields, pairing.to_old.iter().copied(), &mut old.len());
    SceneDiff { location, old: Numbered::base(&old, &id_fields), new, pairing: &pairing }.report(diff);
}

struct SceneDiff<'a> {
    location: &'a Location,
    old: Numbered<'a>,
    new: Numbered<'a>,
    pairing: &'a Pairing,
}

impl SceneDiff<'_> {
    fn report(&self, diff: &mut ValueDiff<'_>) {
        let first_change = diff.changes.len();
        let mut is_reordered = vec![false; self.old.tree.len()];
        for parent in self.old.tree.parents().filter(|&parent| self.old.tree.children(parent).len() > 1) {
            for child in self.pairing.kept_children([self.old.tree, self.new.tree], parent) {
                is_reordered[child.old] = !child.is_in_order;
            }
        }
        diff.changes.extend(self.whole_subtrees(Op::Remove, &self.old, &self.pairing.to_new));
        diff.changes.extend(self.whole_subtrees(Op::Add, &self.new, &self.pairing.to_old));
        for &new in &self.new.tree.top_down {
            if let Some(old) = self.pairing.to_old[new] {
                self.report_pair(old, new, is_reordered[old], diff);
            }
        }
        let path = |node| self.new.path(node).or_else(|| self.old.path(node)).into();
        for value in diff.changes[first_change..].iter_mut().flat_map(Change::values_mut) {
            resolve_markers(value, path);
        }
    }

    /// Only an entity of the new version is given its id.
    fn locate(&self, tree: &Tree, entity: usize) -> Location {
        let id = if std::ptr::eq(tree, self.new.tree) { tree.entities()[entity].id() } else { None };
        self.location.entity(&tree.path(entity), entity, id)
    }

    /// One change for each entity that has no partner, together with its descendants that have none.
    fn whole_subtrees(&self, op: Op, version: &Numbered<'_>, partners: &[Option<usize>]) -> Vec<Change> {
        let tree = version.tree;
        let mut descendants = vec![0_usize; tree.len()];
        let mut changes = Vec::new();
        for &entity in tree.top_down.iter().rev().filter(|&&entity| partners[entity].is_none()) {
            if let Some(parent) = tree.parent(entity).filter(|&parent| partners[parent].is_none()) {
                descendants[parent] += descendants[entity] + 1;
                continue;
            }
            let body = Some(version.body_of_entity(entity));
            let (before, after) = if op == Op::Add { (None, body) } else { (body, None) };
            let mut parts: Vec<_> = tree.entities()[entity].components().map(|(name, _)| name.into_owned()).collect();
            if descendants[entity] > 0 {
                parts.push(format!("{} below it", descendants[entity]));
            }
            let detail = if parts.is_empty() { "no components".to_owned() } else { parts.join(", ") };
            let change = Change::new(op, &self.locate(tree, entity), before, after).with_detail(Some(detail));
            let removed_entity = tree.entities()[entity].id().filter(|_| op == Op::Remove);
            changes.push(Change { removed_entity, ..change });
        }
        changes.reverse();
        changes
    }

    fn report_pair(&self, old: usize, new: usize, is_reordered: bool, diff: &mut ValueDiff<'_>) {
        let old_tree = self.old.tree;
        let new_tree = self.new.tree;
        let mut note = |op, before: Json, after: Json| {
            diff.changes.push(Change::new(op, &self.locate(new_tree, new), Some(before), Some(after)));
        };
        if !self.pairing.keeps_parent([old_tree, new_tree], old, new) {
            note(Op::Move, old_tree.path(old).into(), new_tree.path(new).into());
        } else if is_reordered {
            note(Op::Reorder, (old_tree.place(old) + 1).into(), (new_tree.place(new) + 1).into());
        }
        if self.old.has_same_body(&self.new, old) {
            return;
        }
        let mut before = self.old.body_of_entity(old);
        let mut after = self.new.body_of_entity(new);
        let old_name = before.remove("name").unwrap_or(Json::NULL);
        let new_name = after.remove("name").unwrap_or(Json::NULL);
        if old_name != new_name {
            note(Op::Rename, old_name, new_name);
        }
        diff.compare(&self.locate(new_tree, new), Some(before.view()), Some(after.view()));
    }
}
