//! Incoming assets that refer to one another, and so are renamed together.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use awaken_assets::core::{Context, Diagnostic, Error, Json, JsonRef, Outcome, Result};
use awaken_assets::equality::is_same_asset;
use awaken_assets::graph::{Reference, ReferenceGraph, ReferenceKind};
use awaken_assets::info::ScriptInfo;
use awaken_assets::{AssetId, ProjectBundle, Table};

use super::binding::Binding;
use super::incoming::{FileKind, Incoming};
use super::options::OnClash;
use super::providers::look_up;
use super::rewrite::rewrite;
use crate::{codes, media};

/// Assets, each with the id that it gets.
pub(super) type NewIds = Vec<(AssetId, String)>;

/// Where one incoming asset is from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub(super) path: PathBuf,
    pub(super) kind: FileKind,
    pub(super) is_named: bool,
    /// The asset's id there.
    pub(super) id: String,
}

impl Origin {
    pub(super) fn on_clash(&self, table: Table, asked: Option<OnClash>) -> OnClash {
        let replaces = match self.kind {
            FileKind::Model | FileKind::Package => false,
            // The engine updates an effect by its id, also from a folder.
            _ => self.is_named || table == Table::ParticleEffects,
        };
        asked.unwrap_or(if replaces { OnClash::Replace } else { OnClash::Keep })
    }
}

/// One package, one model, or all the files of one asset each.
///
/// Invariant: `origins` has exactly the assets of `bundle`.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) bundle: ProjectBundle,
    pub(super) origins: BTreeMap<AssetId, Origin>,
    /// The script that each reference to one means, which renaming and merging must not change.
    pub(super) bindings: Vec<Binding>,
}

impl Batch {
    /// Adds the `wanted` assets of a file. Of two files with one id, the one that was named counts.
    pub(super) fn add(
        &mut self,
        incoming: &Incoming,
        wanted: impl Iterator<Item = AssetId>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        let Incoming { path, kind, is_named, .. } = incoming;
        for asset in wanted {
            let origin = Origin { path: path.clone(), kind: *kind, is_named: *is_named, id: asset.id.clone() };
            let Some(record) = incoming.bundle.record(&asset) else { continue };
            if let Some(earlier) = self.origins.get(&asset) {
                if !self.bundle.record(&asset).is_some_and(|first| self.is_same(&asset, [first, record])) {
                    diagnostics.push(duplicate_id(&asset, earlier, &origin)?);
                }
                if !origin.is_named {
                    continue;
                }
            }
            self.bundle.set_record(&asset, record.to_json())?;
            self.origins.insert(asset, origin);
        }
        Ok(())
    }

    /// The file of the model that it is, if it is one.
    pub(super) fn model(&self) -> Option<&Origin> {
        self.origins.values().next().filter(|origin| origin.kind == FileKind::Model)
    }

    /// The record that `new`, which is `asset`, would be in place of `old`. It keeps what the file cannot say.
    pub(super) fn record_over(&self, asset: &AssetId, new: JsonRef<'_>, old: Option<JsonRef<'_>>) -> Json {
        let Some(old) = old.filter(|old| asset.table.recognises(*old)) else { return new.to_json() };
        let mut record = match self.origins.get(asset).map(|origin| origin.kind) {
            Some(FileKind::Media(own_keys)) => media::overlay(asset.table, old, new, own_keys),
            _ => new.to_json(),
        };
        ScriptInfo::new(old).copy_wasm_to(&mut record);
        record
    }

    /// Whether `old` is already what `new`, which is `asset`, would make it.
    pub(super) fn matches(&self, asset: &AssetId, new: JsonRef<'_>, old: JsonRef<'_>) -> bool {
        // They may be compared under an id that `new` has yet to be given.
        let [old, new] = [old.to_json(), self.record_over(asset, new, Some(old))].map(|mut record| {
            record.remove("id");
            record
        });
        self.is_same(asset, [old.view(), new.view()])
    }

    fn is_same(&self, asset: &AssetId, records: [JsonRef<'_>; 2]) -> bool {
        is_same_asset(asset.table, &asset.id, records, self.bundle.limits())
    }

    /// Points the references that it cannot satisfy itself at the `new_ids` of the assets of earlier batches.
    pub(super) fn follow(&mut self, new_ids: &HashMap<AssetId, String>, context: &Context) -> Result<()> {
        if new_ids.is_empty() {
            return Ok(());
        }
        let graph = ReferenceGraph::of(&self.bundle, context);
        let new_id = |asset: &AssetId| look_up(new_ids, asset).or_else(|| new_ids.get(&asset.namesake()?));
        self.rewrite(graph.missing().filter_map(|reference| Some((reference, new_id(&reference.to)?.as_str()))))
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

    /// A companion has no id of its own: it follows its owner.
    pub(super) fn renamable(&self) -> Vec<AssetId> {
        self.bundle.assets().filter(|asset| !asset.table.is_companion()).collect()
    }

    /// Returns a warning for each mention that is left.
    pub(super) fn rename(&mut self, new_ids: &NewIds, context: &Context) -> Result<Vec<Diagnostic>> {
        if new_ids.is_empty() {
            return Ok(Vec::new());
        }
        // In the project, a script's name may lead to its namesake, so references to it must go by id.
        let scripts: BTreeSet<_> = new_ids.iter().map(|(old, _)| old).filter(|it| it.table == Table::Scripts).collect();
        if !scripts.is_empty() {
            let graph = ReferenceGraph::of(&self.bundle, context);
            let declared = graph.certain().filter(|it| it.kind == ReferenceKind::Declared && scripts.contains(&it.to));
            self.rewrite(declared.map(|reference| (reference, reference.to.id.as_str())))?;
        }
        let warnings = self.bundle.rename_all(new_ids, context)?.warnings().collect();
        for (asset, id) in new_ids {
            for old in [Some(asset.clone()), asset.companion()].into_iter().flatten() {
                if let Some(origin) = self.origins.remove(&old) {
                    self.origins.insert(AssetId::new(old.table, id), origin);
                }
            }
        }
        let by_asset: BTreeMap<&AssetId, &String> = new_ids.iter().map(|(old, id)| (old, id)).collect();
        for binding in &mut self.bindings {
            binding.follow(&by_asset);
        }
        Ok(warnings)
    }

    /// The id or name that a declared reference holds.
    pub(super) fn text_of(&self, reference: &Reference) -> Option<String> {
        Some(self.bundle.as_json().pointer(&reference.pointer)?.as_str()?.into_owned())
    }

    /// Makes each of its certain references name an id.
    pub(super) fn rewrite<'a>(&mut self, changes: impl Iterator<Item = (&'a Reference, &'a str)>) -> Result<()> {
        rewrite(&mut self.bundle, changes)
    }
}

/// The warning for two files that give one id different content, or the error when the user named both.
///
/// No script is passed over, since its users would run the other one.
fn duplicate_id(asset: &AssetId, earlier: &Origin, later: &Origin) -> Result<Diagnostic> {
    let (taken, left) = if later.is_named { (later, earlier) } else { (earlier, later) };
    let cause = format!("{} also gives {asset}, with other content", taken.path.display());
    if left.is_named || (asset.table == Table::Scripts && !taken.is_named) {
        let remedy = "import one of them, or change an id";
        return Err(Error::new(codes::ID_CLASH, cause).with_remedy(remedy).in_file(&left.path));
    }
    let warning = Diagnostic::warning(codes::PASSED_OVER, format!("{cause}, so this file is passed over"));
    Ok(warning.with_remedy("import it by itself with a prefix to have both").in_file(&left.path))
}
