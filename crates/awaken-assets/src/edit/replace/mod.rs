//! Pointing every reference to one asset at another.

mod mesh;
mod refusal;
mod skeleton;

use awaken_core::{Context, Diagnostic, Result};

use self::refusal::refusal;
use super::codes;
use super::id_changes::{IdChange, OldRecord};
use super::redirect::set_field;
use super::verdict::{Touched, judge};
use crate::graph::{Index, Reference, ReferenceGraph, ReferenceKind, is_built_in};
use crate::sources::Ownership;
use crate::{AssetId, Document, ProjectBundle, Table};

/// How to [`replace`](ProjectBundle::replace). Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReplaceOptions {
    /// Whether the old asset stays in the project, although nothing refers to it any more.
    pub keep_old: bool,
}

/// What [`ProjectBundle::replace`] did, and what it could not do. Places are as they were before.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Replaced {
    /// The declared references and the imports that now lead to the new asset.
    pub rewritten: Vec<Reference>,
    /// What still leads to the old asset: its mentions, and what the new asset itself needs of it.
    pub mentions: Vec<Reference>,
    /// Whether the old asset is gone.
    pub is_removed: bool,
    /// Whether the project still has it. A built-in asset is neither removed nor kept.
    pub(super) is_kept: bool,
    pub(super) old: Option<AssetId>,
}

impl Replaced {
    /// A warning for each of the [`mentions`](Self::mentions).
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.mentions.iter().map(|mention| {
            let warning = Diagnostic::warning(codes::STALE_MENTION, format!("{mention}, which therefore stays"));
            warning
                .with_remedy("if it should mean the new asset, change it by hand and replace again")
                .at(&mention.pointer)
        })
    }
}

impl Document {
    /// As [`find`](Self::find), but `name` may also be a built-in asset, such as `cube` or `meshes:cube`.
    pub fn find_or_built_in(&self, name: &str) -> Result<AssetId> {
        self.find(name).or_else(|error| {
            let is_absent = error.kind() == awaken_core::codes::NOT_FOUND;
            let mut built_in = Table::ALL.iter().map(|&table| in_table(table, name));
            built_in.find(|asset| is_absent && is_built_in(asset.table, &asset.id)).ok_or(error)
        })
    }

    /// The asset that `name` means as a replacement for `old`. A bare id is looked up among assets of that kind first.
    pub fn find_replacement(&self, old: &AssetId, name: &str) -> Result<AssetId> {
        let same_kind = in_table(old.table, name);
        let candidates = [same_kind.namesake(), Some(same_kind)].into_iter().flatten();
        match candidates.rev().find(|asset| self.has_or_is_built_in(asset)) {
            Some(asset) => Ok(asset),
            None => self.find_or_built_in(name),
        }
    }

    fn has_or_is_built_in(&self, asset: &AssetId) -> bool {
        self.contains(asset) || is_built_in(asset.table, &asset.id)
    }
}

fn in_table(table: Table, name: &str) -> AssetId {
    AssetId::new(table, name.strip_prefix(&format!("{table}:")).unwrap_or(name))
}

impl ProjectBundle {
    /// Points every declared reference to `old`, and every import of it, at `new`, and removes `old` unless something
    /// still mentions it. The two are of one table, or a material and a hook material. Either may be built in.
    ///
    /// Joints follow a skeleton by name. A skinned mesh gets the skin that the new mesh is drawn with, and a mesh keeps
    /// its default material where the new one has none. What would leave the project invalid or misshapen is refused.
    pub fn replace(
        &mut self,
        old: &AssetId,
        new: &AssetId,
        options: &ReplaceOptions,
        context: &Context,
    ) -> Result<Replaced> {
        self.check_can_replace(old, new)?;
        // A record that blocks saving would, once rewritten, pass for one that was mended.
        self.check_can_be_saved()?;
        let mut replaced = self.references_to_replace(old, new, context)?;
        replaced.is_removed = self.contains(old) && replaced.mentions.is_empty() && !options.keep_old;
        replaced.is_kept = self.contains(old) && !replaced.is_removed;
        replaced.old = Some(old.clone());

        let mut result = self.clone();
        match old.table {
            Table::Meshes => mesh::prepare_renderers(&mut result, old, new, &replaced.rewritten)?,
            Table::Skins => mesh::check_same_skeleton(self, old, new)?,
            Table::Skeletons => skeleton::follow_joints(&mut result, old, new)?,
            _ => {}
        }
        let imports: Vec<(&Reference, &str)> = replaced.rewritten.iter().map(|it| (it, &*new.id)).collect();
        result.redirect_imports(&imports)?;
        for reference in replaced.rewritten.iter().filter(|reference| reference.import.is_none()) {
            set_field(&mut result.document.root, reference, &new.id, &context.registry);
        }
        if !replaced.rewritten.is_empty() {
            result.note_lost_data();
        }
        let record = if replaced.is_removed { OldRecord::Removed } else { OldRecord::Kept };
        result.apply_id_changes(&[IdChange { old: old.clone(), new: new.clone(), record }], Ownership::Replaced);

        let touched = Touched { scenes: self.scene_ids(), references: true, ..Default::default() };
        judge([self, &result], &touched, false, context)?;
        *self = result;
        Ok(replaced)
    }

    fn check_can_replace(&self, old: &AssetId, new: &AssetId) -> Result<()> {
        for asset in [old, new].into_iter().filter(|asset| !self.has_or_is_built_in(asset)) {
            self.check_contains(asset)?;
        }
        let declared_as = |table: Table| table.stands_in_for().unwrap_or(table);
        let rival = Index::of(self).resolve(declared_as(new.table), &new.id).filter(|it| !it.table.is_companion());
        if old == new {
            Err(refusal(old, new, "they are one asset", "name another"))
        } else if old.table.is_companion() || new.table.is_companion() {
            Err(refusal(old, new, "nothing refers to an entry of meshMaterials", "replace the mesh or its material"))
        } else if declared_as(old.table) != declared_as(new.table) {
            Err(refusal(old, new, "it is another kind of asset", &format!("name one of {}", old.table)))
        } else if new.id.is_empty() {
            Err(refusal(old, new, "an empty id is no reference", "rename it first"))
        } else if let Some(rival) = rival.filter(|rival| rival != new) {
            Err(refusal(old, new, &format!("references to that id lead to {rival}"), "rename it first"))
        } else {
            Ok(())
        }
    }

    fn references_to_replace(&self, old: &AssetId, new: &AssetId, context: &Context) -> Result<Replaced> {
        // The graph has no references to what is built in, unless a record has that id.
        let mut document = self.document.clone();
        if !document.contains(old) {
            document.put_record(old, awaken_core::json::Object::new().into())?;
        }
        let mut replaced = Replaced::default();
        for reference in ReferenceGraph::of(&document, context).references_to(old) {
            let from = reference.from.asset();
            if from == Some(old) || reference.kind == ReferenceKind::Playable {
                continue;
            }
            let is_known = reference.kind == ReferenceKind::Declared || reference.import.is_some();
            if is_known && from != Some(new) {
                replaced.rewritten.push(reference.clone());
            } else {
                replaced.mentions.push(reference.clone());
            }
        }
        Ok(replaced)
    }
}
