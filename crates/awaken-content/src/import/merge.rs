//! Placing incoming assets in a project by id, and fetching what they need.

use std::collections::{BTreeMap, BTreeSet};

use awaken_assets::core::{Context, Diagnostic, Json, Result};
use awaken_assets::graph::{Reference, ReferenceGraph, is_built_in};
use awaken_assets::{AssetId, ProjectBundle, Table};

use super::batch::{Batch, NewIds, Source, namesake};
use super::incoming::{Incoming, Sort, provider};
use super::{ImportOptions, Imported, OnClash, Resolver};
use crate::codes;
use crate::package::unresolved;

/// An import under way.
pub(super) struct Merge<'a> {
    before: ProjectBundle,
    pub(super) project: ProjectBundle,
    pub(super) imported: Imported,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The project's assets that are now as some incoming file has them.
    landed: BTreeMap<AssetId, Source>,
    /// The ids that the assets of the given files have here, where those are not their own.
    new_ids: BTreeMap<AssetId, String>,
    /// The tables that have been found to take our records.
    accepting: BTreeSet<Table>,
    options: &'a ImportOptions,
    context: &'a Context,
}

impl<'a> Merge<'a> {
    pub(super) fn new(project: ProjectBundle, options: &'a ImportOptions, context: &'a Context) -> Merge<'a> {
        let (imported, diagnostics, landed, new_ids, accepting) = Default::default();
        Merge { before: project.clone(), project, imported, diagnostics, landed, new_ids, accepting, options, context }
    }

    /// Takes the assets of one of the given files.
    pub(super) fn take_given(&mut self, mut batch: Batch) -> Result<()> {
        batch.follow(&self.new_ids, self.context)?;
        let prefixed = match self.options.prefix.as_str() {
            "" => NewIds::new(),
            prefix => batch.prefix(prefix, self.context)?.report_to(&mut self.diagnostics),
        };
        let mut moved_aside: BTreeMap<AssetId, String> = self.take(batch)?.into_iter().collect();
        for (old, id) in prefixed {
            let id = moved_aside.remove(&AssetId::new(old.table, &id)).unwrap_or(id);
            self.new_ids.insert(old, id);
        }
        self.new_ids.extend(moved_aside);
        Ok(())
    }

    /// Returns the assets that gave way in a clash.
    fn take(&mut self, mut batch: Batch) -> Result<NewIds> {
        let mut renamed = NewIds::new();
        if self.options.on_clash == Some(OnClash::Rename) {
            renamed = batch.rename_clashes(&self.project, self.context)?.report_to(&mut self.diagnostics);
            self.imported.renamed.extend(renamed.iter().map(|(old, id)| (old.clone(), AssetId::new(old.table, id))));
        }
        for asset in batch.bundle.assets() {
            let record = batch.record_over(&asset, self.project.record(&asset));
            let (Some(record), Some(source)) = (record, batch.sources.get(&asset)) else { continue };
            if self.is_material_of_kept_mesh(&asset) {
                continue;
            }
            if batch.matches(&asset, &self.project, &asset) {
                if self.landed.insert(asset.clone(), source.clone()).is_none() {
                    self.imported.identical.push(asset);
                }
            } else {
                self.place(asset, record, source)?;
            }
        }
        Ok(renamed)
    }

    /// The project's own mesh must not be drawn with the material of the one that was turned away.
    fn is_material_of_kept_mesh(&self, asset: &AssetId) -> bool {
        asset.table == Table::MeshMaterials && self.imported.kept.contains(&AssetId::new(Table::Meshes, &asset.id))
    }

    fn place(&mut self, asset: AssetId, record: Json, source: &Source) -> Result<()> {
        let holder = [Some(asset.clone()), namesake(&asset)].into_iter().flatten().find(|it| self.project.contains(it));
        match holder {
            None => {
                self.warn_of_repainting(&asset, &record, source);
                self.imported.added.push(asset.clone());
            }
            Some(holder) if source.on_clash(self.options.on_clash) == OnClash::Replace => {
                self.make_room(&holder, &asset, &record, source);
            }
            Some(holder) => {
                self.turn_away(holder, source);
                return Ok(());
            }
        }
        // A record that we do not recognise is the engine's own, and may join its like.
        if !self.options.force && asset.table.recognises(record.view()) && self.accepting.insert(asset.table) {
            self.project.check_accepts(asset.table)?;
        }
        self.project.set_record(&asset, record)?;
        self.landed.insert(asset, source.clone());
        Ok(())
    }

    /// A new default material for a mesh that the project had, or a built-in one, shows in its own scenes too.
    fn warn_of_repainting(&mut self, entry: &AssetId, material: &Json, source: &Source) {
        let quoted = Json::from(entry.id.as_str()).to_string();
        let is_drawn = || self.before.all_scenes().any(|(_, scene)| scene.as_json().view().may_contain(&quoted));
        let was_there =
            is_built_in(Table::Meshes, &entry.id) || self.before.contains(&AssetId::new(Table::Meshes, &entry.id));
        if entry.table == Table::MeshMaterials && was_there && is_drawn() {
            let cause =
                format!("wherever the project draws the mesh {quoted} without a material, it now has {material}");
            self.warn(Diagnostic::warning(codes::ID_CLASH, format!("{cause}; to undo that, remove {entry}")), source);
        }
    }

    fn turn_away(&mut self, holder: AssetId, source: &Source) {
        let owner = self.landed.get(&holder).map_or("the project".into(), |earlier| earlier.path.display().to_string());
        let cause = format!("{owner} has a different {holder}, which stays, and is used in this one's place");
        let message = format!("{cause}; to have this one, import with --on-clash rename or replace");
        self.warn(Diagnostic::warning(codes::ID_CLASH, message), source);
        if !self.imported.kept.contains(&holder) {
            self.imported.kept.push(holder);
        }
    }

    fn make_room(&mut self, holder: &AssetId, asset: &AssetId, record: &Json, source: &Source) {
        if let Some(earlier) = self.landed.get(holder) {
            let message = format!("{} gives a different {holder}, which this one replaces", earlier.path.display());
            self.warn(Diagnostic::warning(codes::ID_CLASH, message), source);
        }
        if record.get("wasm").is_none() && self.project.record(holder).is_some_and(|old| old.get("wasm").is_some()) {
            let message =
                format!("the wasm of {holder} was made from its old source, and is dropped; compile it in the editor");
            self.warn(Diagnostic::warning(codes::LEFT_BEHIND, message), source);
        }
        self.imported.identical.retain(|other| other != holder);
        self.imported.kept.retain(|other| other != holder);
        if !self.imported.added.contains(holder) && !self.imported.replaced.contains(holder) {
            self.imported.replaced.push(holder.clone());
        }
        if holder != asset {
            self.project.remove_record(holder);
            self.imported.added.retain(|other| other != holder);
            self.imported.added.push(asset.clone());
        }
    }

    fn warn(&mut self, warning: Diagnostic, source: &Source) {
        self.diagnostics.push(warning.in_file(&source.path));
    }

    /// Asks for what the landed assets lack, then for what the answers lack, and lists what stays missing.
    pub(super) fn resolve(&mut self, resolve: &mut Resolver<'_>) -> Result<()> {
        let mut asked = BTreeSet::new();
        loop {
            let missing = self.missing();
            let mut has_grown = false;
            for (reference, source) in &missing {
                if source.sort != Sort::Package
                    && provider(&self.project, &reference.to).is_none()
                    && asked.insert(reference.to.clone())
                    && let Some(answer) = resolve(reference)?
                {
                    self.take_answer(answer.found_in_folder(), &reference.to)?;
                    has_grown = true;
                }
            }
            if !has_grown {
                self.list_unresolved(&missing);
                return Ok(());
            }
        }
    }

    fn missing(&self) -> Vec<(Reference, Source)> {
        let graph = ReferenceGraph::of(&self.project, self.context);
        let with_source =
            |reference: &Reference| Some((reference.clone(), self.landed.get(reference.from.asset()?)?.clone()));
        graph.missing().filter_map(with_source).collect()
    }

    fn take_answer(&mut self, answer: Incoming, wanted: &AssetId) -> Result<()> {
        let Some(root) = answer.provides(wanted) else { return Ok(()) };
        let graph = ReferenceGraph::of(&answer.bundle, self.context);
        let needed = graph.reach([root]);
        let mut batch = Batch::default();
        batch.add(&answer, |asset| needed.contains(asset), &mut self.diagnostics)?;
        self.diagnostics.extend_from_slice(&answer.diagnostics);
        self.take(batch).map(drop)
    }

    fn list_unresolved(&mut self, missing: &[(Reference, Source)]) {
        let mut listed = BTreeSet::new();
        for (reference, source) in missing.iter().filter(|(reference, _)| listed.insert(reference.to.clone())) {
            self.warn(unresolved(reference), source);
        }
        self.imported.unresolved = listed.into_iter().collect();
    }
}
