//! Placing incoming assets in a project by id.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use awaken_assets::core::internal::RawText;
use awaken_assets::core::{Context, Diagnostic, Json, Outcome, Result};
use awaken_assets::graph::is_built_in;
use awaken_assets::info::ScriptInfo;
use awaken_assets::records::Font;
use awaken_assets::sources::{Link, Ownership};
use awaken_assets::{AssetId, ProjectBundle, Table, names};
use indexmap::IndexSet;

use super::batch::{Batch, NewIds, Origin};
use super::binding::Binding;
use super::incoming::FileKind;
use super::models::{KnownAssets, is_essential};
use super::options::{ImportOptions, Imported, ImportedModel, OnClash};
use super::rename::rename_clashes;
use super::skeletons::follow_joints;
use crate::codes;

/// An import under way.
pub(super) struct Importer<'a> {
    /// The project as it was, which `project` is a changed copy of.
    pub(super) before: &'a ProjectBundle,
    pub(super) project: ProjectBundle,
    pub(super) changes: Changes,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The project's assets that are as some incoming file has them.
    pub(super) placed: BTreeMap<AssetId, Origin>,
    /// The scripts that the placed assets used in their own files.
    pub(super) bindings: BTreeMap<AssetId, Vec<Binding>>,
    /// The scripts that stayed, though the code of an incoming one differs.
    pub(super) other_code: HashMap<AssetId, Origin>,
    /// The assets that have, or once had, each [`alias`](AssetId::alias), in the project's order.
    aliases: HashMap<AssetId, Vec<AssetId>>,
    /// The tables that have been found to take our records.
    accepting: BTreeSet<Table>,
    pub(super) known: KnownAssets,
    pub(super) options: &'a ImportOptions,
    pub(super) context: &'a Context,
}

/// The lists of [`Imported`], while they grow.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) added: IndexSet<AssetId>,
    pub(super) replaced: IndexSet<AssetId>,
    pub(super) kept: IndexSet<AssetId>,
    identical: IndexSet<AssetId>,
    renamed: Vec<(AssetId, AssetId)>,
    models: Vec<ImportedModel>,
}

impl<'a> Importer<'a> {
    pub(super) fn new(before: &'a ProjectBundle, options: &'a ImportOptions, context: &'a Context) -> Importer<'a> {
        let mut aliases: HashMap<AssetId, Vec<AssetId>> = HashMap::new();
        for &table in Table::ALL {
            for (id, record) in before.records(table) {
                let asset = AssetId::new(table, id);
                if let Some(alias) = asset.alias(record) {
                    aliases.entry(alias).or_default().push(asset);
                }
            }
        }
        Importer {
            before,
            project: before.clone(),
            changes: Changes::default(),
            diagnostics: Vec::new(),
            placed: BTreeMap::new(),
            bindings: BTreeMap::new(),
            other_code: HashMap::new(),
            aliases,
            accepting: BTreeSet::new(),
            known: KnownAssets::of(before),
            options,
            context,
        }
    }

    /// The new project, and what was done to make it.
    pub(super) fn finish(mut self, unresolved: Vec<AssetId>) -> Outcome<(ProjectBundle, Imported)> {
        self.warn_of_same_faces();
        let Changes { added, replaced, kept, identical, renamed, models } = self.changes;
        let [added, replaced, kept, identical] = [added, replaced, kept, identical].map(Vec::from_iter);
        let imported = Imported { added, replaced, kept, identical, renamed, unresolved, models };
        Outcome::new((self.project, imported), self.diagnostics)
    }

    /// The assets of the project that answer to `wanted`. A reference means the first.
    pub(super) fn providers<'b>(&'b self, wanted: &'b AssetId) -> impl Iterator<Item = &'b AssetId> {
        let still_has_alias = move |asset: &&AssetId| {
            self.project.record(asset).and_then(|record| asset.alias(record)).as_ref() == Some(wanted)
        };
        let by_alias = self.aliases.get(wanted).into_iter().flatten().filter(still_has_alias);
        let by_id = self.project.contains(wanted).then_some(wanted);
        by_id.into_iter().chain(by_alias)
    }

    /// Places each asset of the batch. Returns those that were renamed because of a clash.
    pub(super) fn take(&mut self, mut batch: Batch) -> Result<NewIds> {
        let mut renamed = NewIds::new();
        if self.options.on_clash == Some(OnClash::Rename) {
            renamed = self.rename_clashes(&mut batch)?;
        }
        let is_turned_away = self.settle_skeletons(&mut batch)?;
        let mut bindings: HashMap<AssetId, Vec<Binding>> = HashMap::new();
        for binding in std::mem::take(&mut batch.bindings) {
            if let Some(user) = binding.user() {
                bindings.entry(user.clone()).or_default().push(binding);
            }
        }
        for asset in batch.bundle.assets() {
            let Some(new) = batch.bundle.record(&asset) else { continue };
            let Some(origin) = batch.origins.get(&asset) else { continue };
            // The project's own mesh must not be drawn with the material of the one that was turned away.
            if asset.owner().is_some_and(|owner| self.changes.kept.contains(&owner)) {
                continue;
            }
            let old = self.project.record(&asset);
            if old.is_none() && is_turned_away {
                continue;
            }
            if old.is_some_and(|old| batch.matches(&asset, new, old)) {
                if !self.placed.contains_key(&asset) {
                    self.changes.identical.insert(asset.clone());
                }
            } else {
                let is_placed = self.place(&asset, batch.record_over(&asset, new, old), origin)?;
                if !is_placed {
                    continue;
                }
            }
            self.bindings.insert(asset.clone(), bindings.remove(&asset).unwrap_or_default());
            self.placed.insert(asset, origin.clone());
        }
        if !is_turned_away {
            self.link_model(&batch);
        }
        Ok(renamed)
    }

    /// Gives a free id to each asset of the batch that clashes, and returns those.
    pub(super) fn rename_clashes(&mut self, batch: &mut Batch) -> Result<NewIds> {
        let renamed = rename_clashes(batch, &self.project, self.context)?.report_to(&mut self.diagnostics);
        self.changes.renamed.extend(renamed.iter().map(|(old, id)| (old.clone(), AssetId::new(old.table, id))));
        Ok(renamed)
    }

    /// Whether the project has other content under the id of one of the batch's assets.
    fn differs(&self, batch: &Batch, asset: &AssetId) -> bool {
        let records = batch.bundle.record(asset).zip(self.project.record(asset));
        records.is_some_and(|(new, old)| !batch.matches(asset, new, old))
    }

    /// Whether a model is new to the project, and would get another model's asset in place of one of its own. An id is
    /// usually made of a model's name or an asset's content, but an exported model has those of its project.
    pub(super) fn meets_rival(&self, model: &Batch) -> bool {
        let is_new = |asset: &AssetId| asset.table.holds_scenes() && !self.project.contains(asset);
        let is_rival = |asset: &AssetId| {
            self.known.own.contains(asset) || self.placed.get(asset).is_some_and(|it| it.kind == FileKind::Model)
        };
        model.origins.keys().any(is_new) && model.origins.keys().any(|it| is_rival(it) && self.differs(model, it))
    }

    /// Makes what stays fit the skeletons that stay. Returns true for a model that is of no use, because the project
    /// keeps another version of it.
    fn settle_skeletons(&mut self, batch: &mut Batch) -> Result<bool> {
        let Some(origin) = batch.origins.values().next().cloned() else { return Ok(false) };
        let warnings = match origin.on_clash(Table::Skeletons, self.options.on_clash) {
            OnClash::Replace => follow_joints(&mut self.project, &batch.bundle),
            _ if batch.model().is_none() => follow_joints(&mut batch.bundle, &self.project),
            _ => {
                return Ok(batch
                    .origins
                    .keys()
                    .any(|asset| is_essential(asset, &batch.bundle) && self.differs(batch, asset)));
            }
        };
        self.diagnostics.extend(warnings.map_err(|error| error.in_file(&origin.path))?);
        Ok(false)
    }

    /// Notes what each asset of a model has become, if the model is new to the project.
    fn link_model(&mut self, batch: &Batch) {
        let Some(model) = batch.model() else { return };
        let was_there = |asset: &AssetId| self.before.contains(asset) && !self.changes.replaced.contains(asset);
        let had_prefab = batch.origins.keys().any(|asset| asset.table.holds_scenes() && was_there(asset));
        let mut links = BTreeMap::new();
        for (asset, origin) in &batch.origins {
            let original = AssetId::new(asset.table, &origin.id);
            let is_equal = self.placed.get(asset).is_some_and(|last| last.path == origin.path);
            let link = match is_equal && !was_there(asset) {
                true => Some(Link { id: asset.id.clone(), ownership: Ownership::Own }),
                false => self.known.link_to_existing(asset, &original, is_equal, had_prefab),
            };
            let Some(link) = link else { return };
            links.insert(original, link);
        }
        if self.known.is_new_source(&links) {
            self.changes.models.push(ImportedModel { path: model.path.clone(), links });
        }
    }

    /// Returns false if the project's asset stays in its place.
    fn place(&mut self, asset: &AssetId, record: Json, origin: &Origin) -> Result<bool> {
        let holder = [Some(asset.clone()), asset.namesake()].into_iter().flatten().find(|it| self.project.contains(it));
        match holder {
            None => {
                self.warn_of_new_default_material(asset, &record, origin);
                self.changes.added.insert(asset.clone());
            }
            Some(holder) if origin.on_clash(asset.table, self.options.on_clash) == OnClash::Replace => {
                self.replace_existing(&holder, asset, &record, origin);
            }
            Some(holder) => {
                let old_code = self.project.record(&holder).and_then(|old| ScriptInfo::new(old).source());
                if holder.table == Table::Scripts && old_code != ScriptInfo::new(record.view()).source() {
                    self.other_code.insert(holder.clone(), origin.clone());
                }
                self.keep_existing(holder, origin);
                return Ok(false);
            }
        }
        // A record that we do not recognise is the engine's own, and may join its like.
        if !self.options.force && asset.table.recognises(record.view()) && !self.accepting.contains(&asset.table) {
            self.project.check_accepts(asset.table)?;
            self.accepting.insert(asset.table);
        }
        if let Some(alias) = asset.alias(record.view()) {
            self.aliases.entry(alias).or_default().push(asset.clone());
        }
        self.project.set_record(asset, record)?;
        Ok(true)
    }

    /// A new default material for a mesh that the project had, or a built-in one, shows in its own scenes too.
    fn warn_of_new_default_material(&mut self, entry: &AssetId, material: &Json, origin: &Origin) {
        let Some(mesh) = entry.owner() else { return };
        if !is_built_in(mesh.table, &mesh.id) && !self.before.contains(&mesh) {
            return;
        }
        let quoted = Json::from(mesh.id.as_str()).to_string();
        if self.before.all_scenes().any(|(_, scene)| scene.as_json().view().may_contain(&quoted)) {
            let cause =
                format!("wherever the project draws the mesh {quoted} without a material, it now has {material}");
            let remedy = format!("to undo that, remove {entry}");
            self.warn(Diagnostic::warning(codes::NEW_DEFAULT_MATERIAL, cause).with_remedy(remedy), origin);
        }
    }

    fn keep_existing(&mut self, holder: AssetId, origin: &Origin) {
        let owner = self.placed.get(&holder).map_or("the project".into(), |earlier| earlier.path.display().to_string());
        let cause = format!("{owner} has a different {holder}, which stays, and is used in this one's place");
        let remedy = "to have this one, choose to rename or replace on a clash";
        self.warn(Diagnostic::warning(codes::ID_CLASH, cause).with_remedy(remedy), origin);
        self.changes.kept.insert(holder);
    }

    fn replace_existing(&mut self, holder: &AssetId, asset: &AssetId, record: &Json, origin: &Origin) {
        if let Some(earlier) = self.placed.get(holder) {
            let message = format!("{} gives a different {holder}, which this one replaces", earlier.path.display());
            self.warn(Diagnostic::warning(codes::ID_CLASH, message), origin);
        }
        let has_wasm = |script| ScriptInfo::new(script).wasm().is_some();
        if !has_wasm(record.view()) && self.project.record(holder).is_some_and(has_wasm) {
            let cause = format!("the wasm of {holder} was made from its old source, and is dropped");
            self.warn(Diagnostic::warning(codes::LEFT_BEHIND, cause).with_remedy("compile it in the editor"), origin);
        }
        self.changes.identical.shift_remove(holder);
        self.changes.kept.shift_remove(holder);
        self.other_code.remove(holder);
        if !self.changes.added.contains(holder) {
            self.changes.replaced.insert(holder.clone());
        }
        if holder != asset {
            self.project.remove_record(holder);
            self.changes.added.shift_remove(holder);
            self.changes.added.insert(asset.clone());
        }
    }

    fn warn_of_same_faces(&mut self) {
        let mut faces = HashMap::new();
        let mut warnings = Vec::new();
        for (id, font) in self.project.iter::<Font>().flatten() {
            let asset = AssetId::new(Table::Fonts, id);
            let face = (names::fold(&font.family), font.weight.to_bits(), font.style.clone());
            let earlier = faces.insert(face, (asset.clone(), font.data.clone()));
            if let Some((other, data)) = earlier
                && data != font.data
                && let Some(origin) = self.placed.get(&asset).or(self.placed.get(&other))
            {
                let cause = format!("{other} and {asset} are both {:?}, {}, {}", font.family, font.weight, font.style);
                let warning = Diagnostic::warning(codes::SAME_FACE, format!("{cause}, so text can select only one"));
                warnings.push(warning.with_remedy("change the family of one in the editor").in_file(&origin.path));
            }
        }
        self.diagnostics.append(&mut warnings);
    }

    pub(super) fn warn(&mut self, warning: Diagnostic, origin: &Origin) {
        self.diagnostics.push(warning.in_file(&origin.path));
    }
}
