//! Incoming assets that refer to one another, and so are renamed together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use awaken_assets::core::{Context, Diagnostic, Error, Json, JsonRef, Outcome, Result};
use awaken_assets::graph::{Reference, ReferenceGraph, ReferenceKind};
use awaken_assets::{AssetId, ProjectBundle, Table};

use super::OnClash;
use super::incoming::{Incoming, Sort};
use crate::{codes, media};

/// Assets, each with the id that it gets.
pub(super) type NewIds = Vec<(AssetId, String)>;

/// Where one incoming asset is from.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub(super) path: PathBuf,
    pub(super) sort: Sort,
    pub(super) is_named: bool,
}

impl Source {
    pub(super) fn on_clash(&self, asked: Option<OnClash>) -> OnClash {
        let replaces = self.is_named && matches!(self.sort, Sort::Asset | Sort::Media(_));
        asked.unwrap_or(if replaces { OnClash::Replace } else { OnClash::Keep })
    }
}

/// One package, one model, or all the files of one asset each.
///
/// Invariant: `sources` has exactly the assets of `bundle`.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) bundle: ProjectBundle,
    pub(super) sources: BTreeMap<AssetId, Source>,
}

impl Batch {
    /// Adds those of a file's assets that are `wanted`. Of two files with one id, the one that was named counts.
    pub(super) fn add(
        &mut self,
        incoming: &Incoming,
        wanted: impl Fn(&AssetId) -> bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        let source = Source { path: incoming.path.clone(), sort: incoming.sort, is_named: incoming.is_named };
        for asset in incoming.bundle.assets().filter(wanted) {
            let Some(record) = incoming.bundle.record(&asset) else { continue };
            if let Some(earlier) = self.sources.get(&asset) {
                if self.bundle.record(&asset) != Some(record) {
                    diagnostics.push(rivalry(&asset, earlier, &source)?);
                }
                if !source.is_named {
                    continue;
                }
            }
            self.bundle.set_record(&asset, record.to_json())?;
            self.sources.insert(asset, source.clone());
        }
        Ok(())
    }

    /// The record that `asset` would be in place of `old`, which keeps what the incoming file cannot say.
    pub(super) fn record_over(&self, asset: &AssetId, old: Option<JsonRef<'_>>) -> Option<Json> {
        let (new, sort) = (self.bundle.record(asset)?, self.sources.get(asset)?.sort);
        let Some(old) = old.filter(|old| asset.table.recognises(*old)) else { return Some(new.to_json()) };
        let mut record = match sort {
            Sort::Media(decides) => media::overlay(asset.table, old, new, decides),
            _ => new.to_json(),
        };
        let is_same_code = ["source", "language"].iter().all(|key| old.get(key) == record.get(key));
        if let Some(wasm) = old.get("wasm").filter(|_| is_same_code && record.get("wasm").is_none()) {
            record.set("wasm", wasm);
        }
        Some(record)
    }

    /// Whether `project` has, under `there`, just what `asset` is.
    pub(super) fn matches(&self, asset: &AssetId, project: &ProjectBundle, there: &AssetId) -> bool {
        let without_id = |mut record: Json| {
            record.remove("id");
            record
        };
        let old = project.record(there);
        old.is_some() && old.map(Json::from).map(without_id) == self.record_over(asset, old).map(without_id)
    }

    /// Whether `there` is taken by something else than `asset`. A mesh is also the material that it is drawn with.
    fn clashes(&self, asset: &AssetId, project: &ProjectBundle, there: &AssetId) -> bool {
        let (ours, theirs) = (material_entry(asset), material_entry(there));
        let entries =
            ours.and_then(|ours| self.bundle.record(&ours)).zip(theirs.and_then(|theirs| project.record(&theirs)));
        let is_drawn_otherwise = entries.is_some_and(|(ours, theirs)| ours != theirs);
        (project.contains(there) && (!self.matches(asset, project, there) || is_drawn_otherwise))
            || namesake(there).is_some_and(|other| !project.contains(there) && project.contains(&other))
    }

    /// Points the references that it cannot satisfy itself at the `new_ids` of the assets of earlier batches.
    pub(super) fn follow(&mut self, new_ids: &BTreeMap<AssetId, String>, context: &Context) -> Result<()> {
        if new_ids.is_empty() {
            return Ok(());
        }
        let graph = ReferenceGraph::of(&self.bundle, context);
        let new_id = |asset: &AssetId| new_ids.get(asset).or_else(|| new_ids.get(&namesake(asset)?));
        // The place of an import is its script's whole source.
        let declared = graph.missing().filter(|reference| reference.kind == ReferenceKind::Declared);
        self.rewrite(declared.filter_map(|reference| Some((reference, new_id(&reference.to)?.as_str()))))
    }

    /// Puts `prefix` before every id.
    pub(super) fn prefix(&mut self, prefix: &str, context: &Context) -> Result<Outcome<NewIds>> {
        let mut assets = self.renamable();
        // The longest first, so that no new id is one that has yet to be renamed.
        assets.sort_by_key(|asset| std::cmp::Reverse(asset.id.len()));
        let new_ids: NewIds =
            assets.into_iter().map(|asset| (asset.clone(), format!("{prefix}{}", asset.id))).collect();
        let warnings = self.rename(&new_ids, context)?;
        Ok(Outcome::new(new_ids, warnings))
    }

    /// Gives each asset that clashes the first of `id-2`, `id-3`, … that does not.
    ///
    /// A second import therefore finds the copies that the first one made.
    pub(super) fn rename_clashes(&mut self, project: &ProjectBundle, context: &Context) -> Result<Outcome<NewIds>> {
        let mut renamed = Outcome::from(NewIds::new());
        let assets = self.renamable();
        if !assets.iter().any(|asset| self.clashes(asset, project, asset)) {
            return Ok(renamed);
        }
        // Renaming an asset changes those that refer to it, so what is needed goes before what needs it.
        let graph = ReferenceGraph::of(&self.bundle, context);
        let mut by_needs: BTreeMap<usize, Vec<AssetId>> = BTreeMap::new();
        for asset in assets {
            by_needs.entry(graph.reach([asset.clone()]).assets().count()).or_default().push(asset);
        }
        for mut waiting in by_needs.into_values() {
            // More than one round only for assets that need each other.
            loop {
                let clashing = waiting.extract_if(.., |asset| self.clashes(asset, project, asset));
                let new_ids: NewIds = clashing.map(|asset| (asset.clone(), self.free_id(&asset, project))).collect();
                if new_ids.is_empty() {
                    break;
                }
                renamed.diagnostics.extend(self.rename(&new_ids, context)?);
                renamed.value.extend(new_ids);
            }
        }
        Ok(renamed)
    }

    fn free_id(&self, asset: &AssetId, project: &ProjectBundle) -> String {
        let mut numbered = (2_u64..).map(|number| AssetId::new(asset.table, format!("{}-{number}", asset.id)));
        let is_ours =
            |new: &AssetId| self.bundle.contains(new) || namesake(new).is_some_and(|it| self.bundle.contains(&it));
        numbered.find(|new| !is_ours(new) && !self.clashes(asset, project, new)).map(|new| new.id).unwrap_or_default()
    }

    /// An entry of `meshMaterials` has no id of its own: it follows its mesh.
    fn renamable(&self) -> Vec<AssetId> {
        self.bundle.assets().filter(|asset| asset.table != Table::MeshMaterials).collect()
    }

    /// Returns a warning for each mention that is left.
    fn rename(&mut self, new_ids: &NewIds, context: &Context) -> Result<Vec<Diagnostic>> {
        // In the project, a script's name may lead to its namesake, so references to it must go by id.
        let scripts: BTreeSet<_> = new_ids.iter().map(|(old, _)| old).filter(|it| it.table == Table::Scripts).collect();
        if !scripts.is_empty() {
            let graph = ReferenceGraph::of(&self.bundle, context);
            let declared = graph.certain().filter(|it| it.kind == ReferenceKind::Declared && scripts.contains(&it.to));
            self.rewrite(declared.map(|reference| (reference, reference.to.id.as_str())))?;
        }
        let warnings = self.bundle.rename_all(new_ids, context)?.warnings().collect();
        for (asset, id) in new_ids {
            for old in [Some(asset.clone()), material_entry(asset)].into_iter().flatten() {
                if let Some(source) = self.sources.remove(&old) {
                    self.sources.insert(AssetId::new(old.table, id), source);
                }
            }
        }
        Ok(warnings)
    }

    /// Puts an id in the place of each declared reference.
    fn rewrite<'a>(&mut self, changes: impl Iterator<Item = (&'a Reference, &'a str)>) -> Result<()> {
        let mut records: BTreeMap<&AssetId, Json> = BTreeMap::new();
        for (reference, id) in changes {
            let Some((asset, stored)) = reference.from.asset().and_then(|it| Some((it, self.bundle.record(it)?)))
            else {
                continue;
            };
            let record = records.entry(asset).or_insert_with(|| stored.to_json());
            let inside = reference.pointer.strip_prefix(&self.bundle.pointer_to(asset));
            if let Some(value) = inside.and_then(|inside| record.pointer_mut(inside)) {
                *value = id.into();
            }
        }
        records.into_iter().try_for_each(|(asset, record)| self.bundle.set_record(asset, record))
    }
}

fn material_entry(asset: &AssetId) -> Option<AssetId> {
    (asset.table == Table::Meshes).then(|| AssetId::new(Table::MeshMaterials, &asset.id))
}

/// Plain and hook materials are named from one field, so they compete for ids.
pub(super) fn namesake(asset: &AssetId) -> Option<AssetId> {
    match asset.table {
        Table::Materials => Some(AssetId::new(Table::Shaders, &asset.id)),
        Table::Shaders => Some(AssetId::new(Table::Materials, &asset.id)),
        _ => None,
    }
}

/// The warning for two files that give one id different content, or the error when the user named both.
fn rivalry(asset: &AssetId, earlier: &Source, later: &Source) -> Result<Diagnostic> {
    let (taken, left) = if later.is_named { (later, earlier) } else { (earlier, later) };
    let cause = format!("{} also gives {asset}, with other content", taken.path.display());
    if left.is_named {
        return Err(
            Error::new(codes::ID_CLASH, format!("{cause}; import one of them, or change an id")).in_file(&left.path)
        );
    }
    let message = format!("{cause}, so this file is passed over; import it by itself with a prefix to have both");
    Ok(Diagnostic::warning(codes::ID_CLASH, message).in_file(&left.path))
}
