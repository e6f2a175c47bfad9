//! Giving an asset another id.

use std::collections::{BTreeMap, BTreeSet};

use awaken_core::{Context, Diagnostic, Error, Json, Registry, Result};

use super::codes;
use super::id_changes::{IdChange, OldRecord};
use super::redirect::{field_of, write_import_paths};
use crate::graph::{Index, Reference, ReferenceGraph, ReferenceKind, is_built_in, modules};
use crate::sources::Ownership;
use crate::{AssetId, Document, ProjectBundle, Table};

/// What [`ProjectBundle::rename`] did, and what it could not do. Places are as they were before.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Renamed {
    /// The declared references and the imports that now hold the new id.
    pub rewritten: Vec<Reference>,
    /// The mentions of the old id. They may mean something else, so they are left for a person to change.
    pub mentions: Vec<Reference>,
    /// The old and new id of each script whose parameters are described under the old id alone.
    pub undescribed_scripts: Vec<(String, String)>,
    /// The old and new id of each asset whose id changed.
    pub(super) ids: Vec<(AssetId, AssetId)>,
}

impl Renamed {
    /// A warning for each of the [`mentions`](Self::mentions) and [`undescribed_scripts`](Self::undescribed_scripts).
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let scripts = self.undescribed_scripts.iter().map(|(old, new)| {
            let cause = format!("the parameters of the script {new:?} are described under its old id {old:?}");
            Diagnostic::warning(codes::STALE_MENTION, cause).with_remedy("rename it in the description too")
        });
        let mentions = self.mentions.iter().map(|mention| {
            let warning = Diagnostic::warning(codes::STALE_MENTION, format!("{mention}, which was renamed"));
            warning.with_remedy("if it means that asset, change it by hand").at(&mention.pointer)
        });
        mentions.chain(scripts)
    }
}

impl ProjectBundle {
    /// Gives an asset the id `new`, in its place in its table, and rewrites every declared reference to it and
    /// every import of it. A field whose default is the old id is written out with the new one.
    ///
    /// A mesh takes its entry in `meshMaterials` along, and a scene `entry` and `sceneRef`. Display names stay.
    pub fn rename(&mut self, asset: &AssetId, new: &str, context: &Context) -> Result<Renamed> {
        self.rename_all(&[(asset.clone(), new.to_owned())], context)
    }

    /// [`rename`](Self::rename) for many assets, with one search for references: all of them, or on an error none.
    ///
    /// An asset can take an id that one earlier in the list gives up.
    pub fn rename_all(&mut self, new_ids: &[(AssetId, String)], context: &Context) -> Result<Renamed> {
        for (asset, _) in new_ids {
            self.check_contains(asset)?;
        }
        // A record that blocks saving would, once rewritten, pass for one that was mended.
        self.check_can_be_saved()?;
        if let Some((_, refusal)) = self.refused_renames(new_ids).into_iter().next() {
            return Err(refusal);
        }
        let new_ids: Vec<(&AssetId, &str)> =
            new_ids.iter().filter(|(asset, new)| *new != asset.id).map(|(asset, new)| (asset, new.as_str())).collect();

        let graph = ReferenceGraph::of(self, context);
        let by_asset: BTreeMap<&AssetId, &str> = new_ids.iter().copied().collect();
        let ids = new_ids.iter().map(|&(old, new)| (old.clone(), AssetId::new(old.table, new))).collect();
        let mut renamed = Renamed { ids, ..Renamed::default() };
        for (asset, new) in &by_asset {
            for reference in graph.references_to(asset).filter(|reference| reference.import.is_none()) {
                match reference.kind {
                    ReferenceKind::Declared => {
                        if rewrite_field(&mut self.document.root, reference, new, &context.registry) {
                            renamed.rewritten.push(reference.clone());
                        }
                    }
                    // It names the skeleton, not the clip.
                    ReferenceKind::Playable => {}
                    _ => renamed.mentions.push(reference.clone()),
                }
            }
        }
        let mut changes = Vec::new();
        for (asset, new) in new_ids {
            let is_described = |script| context.registry.script_params(script).is_some();
            if asset.table == Table::Scripts && is_described(&asset.id) && !is_described(new) {
                renamed.undescribed_scripts.push((asset.id.clone(), new.to_owned()));
            }
            changes.push(IdChange {
                old: asset.clone(),
                new: AssetId::new(asset.table, new),
                record: OldRecord::Renamed,
            });
        }
        self.apply_id_changes(&changes, Ownership::Own);
        if by_asset.keys().any(|asset| asset.table == Table::Scripts) {
            renamed.rewritten.extend(rewrite_imports(&mut self.document, &graph, &by_asset));
        }
        Ok(renamed)
    }

    /// The assets to which [`rename_all`](Self::rename_all) would not give their new ids, each with the reason:
    /// references would not lead to it, or would be taken from another asset.
    pub fn refused_renames(&self, new_ids: &[(AssetId, String)]) -> Vec<(AssetId, Error)> {
        let index = Index::of(self);
        let mut given_up = BTreeSet::new();
        let mut taken = BTreeSet::new();
        let mut refused = Vec::new();
        for (asset, new) in new_ids.iter().filter(|(asset, new)| *new != asset.id) {
            let is_rival = |holder: &AssetId| holder != asset && !(holder.id == *new && given_up.contains(holder));
            let (cause, remedy) = if given_up.contains(asset) || taken.contains(&(asset.table, new)) {
                ("the list has that asset or that id twice".to_owned(), "give each once")
            } else if asset.table.is_companion() {
                ("it has the id of its mesh".to_owned(), "rename the mesh")
            } else if new.is_empty() {
                ("an empty id is no reference".to_owned(), "choose another")
            } else if is_built_in(asset.table, new) {
                ("that id is built into the engine".to_owned(), "choose another")
            } else if let Some(rival) = holder_of(&index, asset.table, new).filter(is_rival) {
                (format!("that names {rival}"), "choose another, or rename that first")
            } else {
                given_up.insert(asset);
                taken.insert((asset.table, new));
                continue;
            };
            let cause = format!("{asset} cannot be renamed to {new:?}: {cause}");
            refused.push((asset.clone(), Error::new(codes::BAD_NEW_ID, cause).with_remedy(remedy)));
        }
        refused
    }
}

/// What an asset of `table` would compete with under `id`: whatever references to it lead to, or a stray companion.
fn holder_of(index: &Index<'_>, table: Table, id: &str) -> Option<AssetId> {
    let declared_as = table.stands_in_for().unwrap_or(table);
    index.resolve(declared_as, id).or_else(|| index.get(table.companion()?, id))
}

/// Says whether the field held the old id. Any other text stays, such as a script's name where its id could stand.
fn rewrite_field(root: &mut Json, reference: &Reference, new: &str, registry: &Registry) -> bool {
    match field_of(root, reference, registry) {
        Some(value) if value.as_str().is_some_and(|text| text == reference.to.id) => {
            *value = new.into();
            true
        }
        _ => false,
    }
}

/// Makes each import of `graph` load the same script under the `new_ids`, which `document` has by now.
///
/// Also an import of another script can need it: its importer may be in another folder, or a new id may fit its path.
fn rewrite_imports(
    document: &mut Document,
    graph: &ReferenceGraph,
    new_ids: &BTreeMap<&AssetId, &str>,
) -> Vec<Reference> {
    let new_id = |asset: &AssetId| new_ids.get(asset).map_or(asset.id.clone(), |&new| new.to_owned());
    let index = Index::of(document);
    let mut rewritten = Vec::new();
    let mut edits: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for reference in graph.imports() {
        let (Some(import), Some(importer)) = (&reference.import, reference.from.asset()) else { continue };
        let importer = new_id(importer);
        let target = new_id(&reference.to);
        if target != reference.to.id || !modules::loads(&index, &importer, &import.path, &target) {
            let path = modules::path_to(&index, &importer, &import.path, &target);
            edits.entry(importer).or_default().push((&**import, path));
            rewritten.push(reference.clone());
        }
    }
    drop(index);
    for (importer, edits) in edits {
        if let Some(script) = document.record_mut(&AssetId::new(Table::Scripts, importer)) {
            write_import_paths(script, edits);
        }
    }
    rewritten
}
