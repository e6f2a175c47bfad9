//! Placing incoming assets in a project by id.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use awaken_assets::core::internal::RawText;
use awaken_assets::core::{Context, Diagnostic, Json, Outcome, Result};
use awaken_assets::graph::is_built_in;
use awaken_assets::records::Font;
use awaken_assets::{AssetId, ProjectBundle, Table};
use indexmap::IndexSet;

use super::batch::{Batch, NewIds, Source, namesake};
use super::bindings::Binding;
use super::incoming::alias;
use super::rename::rename_clashes;
use super::spelling::Spellings;
use super::{ImportOptions, Imported, OnClash, Resolver};
use crate::codes;

/// An import under way.
pub(super) struct Merge<'a> {
    pub(super) before: &'a ProjectBundle,
    pub(super) project: ProjectBundle,
    pub(super) changes: Changes,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The project's assets that are now as some incoming file has them.
    pub(super) landed: BTreeMap<AssetId, Source>,
    /// The scripts that the landed assets used in their own files.
    pub(super) bindings: BTreeMap<AssetId, Vec<Binding>>,
    /// The scripts that stayed, though the code of an incoming one differs.
    pub(super) other_code: HashMap<AssetId, Source>,
    /// The assets that have, or once had, each [`alias`], in the project's order.
    aliases: HashMap<AssetId, Vec<AssetId>>,
    spellings: Spellings<'a>,
    /// The ids that the assets of the given files have here, where those are not their own.
    new_ids: HashMap<AssetId, String>,
    /// The tables that have been found to take our records.
    accepting: BTreeSet<Table>,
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
}

impl<'a> Merge<'a> {
    pub(super) fn new(before: &'a ProjectBundle, options: &'a ImportOptions, context: &'a Context) -> Merge<'a> {
        let mut aliases: HashMap<AssetId, Vec<AssetId>> = HashMap::new();
        for table in [Table::Scripts, Table::Shaders] {
            for (id, record) in before.records(table) {
                let asset = AssetId::new(table, id);
                if let Some(alias) = alias(&asset, record) {
                    aliases.entry(alias).or_default().push(asset);
                }
            }
        }
        Merge {
            before,
            project: before.clone(),
            changes: Changes::default(),
            diagnostics: Vec::new(),
            landed: BTreeMap::new(),
            bindings: BTreeMap::new(),
            other_code: HashMap::new(),
            aliases,
            spellings: Spellings::new(before),
            new_ids: HashMap::new(),
            accepting: BTreeSet::new(),
            options,
            context,
        }
    }

    /// Fetches what is missing and checks the result, which is the new project.
    pub(super) fn finish(mut self, resolve: &mut Resolver<'_>) -> Result<Outcome<(ProjectBundle, Imported)>> {
        let unresolved = self.resolve(resolve)?;
        self.keep_script_users()?;
        self.warn_of_same_faces();
        let Changes { added, replaced, kept, identical, renamed } = self.changes;
        let [added, replaced, kept, identical] = [added, replaced, kept, identical].map(Vec::from_iter);
        let imported = Imported { added, replaced, kept, identical, renamed, unresolved };
        Ok(Outcome::new((self.project, imported), self.diagnostics))
    }

    /// The assets of the project that answer to `wanted`. A reference means the first.
    pub(super) fn providers<'b>(&'b self, wanted: &'b AssetId) -> impl Iterator<Item = &'b AssetId> {
        let still_has_alias = move |asset: &&AssetId| {
            self.project.record(asset).and_then(|record| alias(asset, record)).as_ref() == Some(wanted)
        };
        let by_alias = self.aliases.get(wanted).into_iter().flatten().filter(still_has_alias);
        Some(wanted).filter(|wanted| self.project.contains(wanted)).into_iter().chain(by_alias)
    }

    /// Takes the assets of one of the given files.
    pub(super) fn take_given(&mut self, mut batch: Batch) -> Result<()> {
        self.spellings.adopt(&mut batch, self.context)?;
        batch.follow(&self.new_ids, self.context)?;
        self.bind_scripts(&mut batch)?;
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
    pub(super) fn take(&mut self, mut batch: Batch) -> Result<NewIds> {
        let mut renamed = NewIds::new();
        if self.options.on_clash == Some(OnClash::Rename) {
            renamed = rename_clashes(&mut batch, &self.project, self.context)?.report_to(&mut self.diagnostics);
            self.changes.renamed.extend(renamed.iter().map(|(old, id)| (old.clone(), AssetId::new(old.table, id))));
        }
        let mut bindings: HashMap<AssetId, Vec<Binding>> = HashMap::new();
        for binding in std::mem::take(&mut batch.bindings) {
            if let Some(user) = binding.user() {
                bindings.entry(user.clone()).or_default().push(binding);
            }
        }
        for asset in batch.bundle.assets() {
            let (Some(new), Some(source)) = (batch.bundle.record(&asset), batch.sources.get(&asset)) else { continue };
            if self.is_material_of_kept_mesh(&asset) {
                continue;
            }
            let old = self.project.record(&asset);
            if old.is_some_and(|old| batch.matches(&asset, new, old)) {
                if !self.landed.contains_key(&asset) {
                    self.changes.identical.insert(asset.clone());
                }
            } else if !self.place(&asset, batch.record_over(&asset, new, old), source)? {
                continue;
            }
            self.bindings.insert(asset.clone(), bindings.remove(&asset).unwrap_or_default());
            self.landed.insert(asset, source.clone());
        }
        Ok(renamed)
    }

    /// The project's own mesh must not be drawn with the material of the one that was turned away.
    fn is_material_of_kept_mesh(&self, asset: &AssetId) -> bool {
        asset.table == Table::MeshMaterials && self.changes.kept.contains(&AssetId::new(Table::Meshes, &asset.id))
    }

    /// Returns false if the project's asset stays in its place.
    fn place(&mut self, asset: &AssetId, record: Json, source: &Source) -> Result<bool> {
        let holder = [Some(asset.clone()), namesake(asset)].into_iter().flatten().find(|it| self.project.contains(it));
        match holder {
            None => {
                self.warn_of_repainting(asset, &record, source);
                self.changes.added.insert(asset.clone());
            }
            Some(holder) if source.on_clash(asset.table, self.options.on_clash) == OnClash::Replace => {
                self.make_room(&holder, asset, &record, source);
            }
            Some(holder) => {
                let old = self.project.record(&holder).and_then(|old| old.get("source"));
                if holder.table == Table::Scripts && old != record.get("source") {
                    self.other_code.insert(holder.clone(), source.clone());
                }
                self.turn_away(holder, source);
                return Ok(false);
            }
        }
        // A record that we do not recognise is the engine's own, and may join its like.
        if !self.options.force && asset.table.recognises(record.view()) && self.accepting.insert(asset.table) {
            self.project.check_accepts(asset.table)?;
        }
        if let Some(alias) = alias(asset, record.view()) {
            self.aliases.entry(alias).or_default().push(asset.clone());
        }
        self.project.set_record(asset, record)?;
        Ok(true)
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
        self.changes.kept.insert(holder);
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
            let face = (font.family.to_lowercase(), font.weight.to_bits(), font.style.clone());
            if let Some((other, data)) = faces.insert(face, (asset.clone(), font.data.clone()))
                && data != font.data
                && let Some(source) = self.landed.get(&asset).or(self.landed.get(&other))
            {
                let cause = format!("{other} and {asset} are both {:?}, {}, {}", font.family, font.weight, font.style);
                let message = format!("{cause}, so text can select only one; change the family of one in the editor");
                warnings.push(Diagnostic::warning(codes::SAME_FACE, message).in_file(&source.path));
            }
        }
        self.diagnostics.append(&mut warnings);
    }

    pub(super) fn warn(&mut self, warning: Diagnostic, source: &Source) {
        self.diagnostics.push(warning.in_file(&source.path));
    }
}
