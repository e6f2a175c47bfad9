//! Giving an asset another id.

use std::collections::{BTreeMap, BTreeSet};

use awaken_core::{Context, Diagnostic, Error, Json, Result};

use super::codes;
use super::redirect::write_import_paths;
use crate::graph::defaults::write_defaults;
use crate::graph::{Index, Reference, ReferenceGraph, ReferenceKind, is_built_in, modules};
use crate::{AssetId, Document, ProjectBundle, Table};

/// What [`ProjectBundle::rename`] did, and what it could not do. Places are as they were before.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Renamed {
    /// The declared references and the imports that now hold the new id.
    pub rewritten: Vec<Reference>,
    /// The mentions of the old id. They may mean something else, so they are left for a person to change.
    pub mentions: Vec<Reference>,
}

impl Renamed {
    /// A warning for each of the [`mentions`](Self::mentions).
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.mentions.iter().map(|mention| {
            let message = format!("{mention}, which was renamed; if it means that asset, change it by hand");
            Diagnostic::warning(codes::STALE_MENTION, message).at(&mention.pointer)
        })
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
        new_ids.iter().try_for_each(|(asset, _)| self.require(asset).map(drop))?;
        // A record that blocks saving would, once rewritten, pass for one that was mended.
        self.to_saved_json()?;
        let new_ids: Vec<_> = new_ids.iter().filter(|(asset, new)| *new != asset.id).collect();
        let (index, mut given_up, mut taken) = (Index::of(self), BTreeSet::new(), BTreeSet::new());
        for (asset, new) in &new_ids {
            let is_repeat = !given_up.insert(asset) || !taken.insert((asset.table, new));
            let repeat = is_repeat.then(|| "the list has that asset or that id twice; give each once".to_owned());
            if let Some(obstacle) = repeat.or_else(|| obstacle(&index, asset, new, &given_up)) {
                return Err(Error::new(codes::BAD_NEW_ID, format!("{asset} cannot be renamed to {new:?}: {obstacle}")));
            }
        }
        let (graph, mut renamed) = (ReferenceGraph::of(self, context), Renamed::default());
        let by_asset: BTreeMap<&AssetId, &str> = new_ids.iter().map(|(asset, new)| (asset, new.as_str())).collect();
        for (asset, new) in &by_asset {
            for reference in graph.references_to(asset).filter(|reference| reference.import.is_none()) {
                match reference.kind {
                    ReferenceKind::Declared => {
                        let (root, pointer) = (&mut self.document.root, &reference.pointer);
                        if root.pointer(pointer).is_none() {
                            write_defaults(root, pointer, &context.registry);
                        }
                        if replace_text(root.pointer_mut(pointer), &asset.id, new) {
                            renamed.rewritten.push(reference.clone());
                        }
                    }
                    // It names the skeleton, not the clip.
                    ReferenceKind::Playable => {}
                    _ => renamed.mentions.push(reference.clone()),
                }
            }
        }
        for (asset, new) in new_ids {
            rekey(&mut self.document, asset, new);
            if asset.table == Table::Meshes {
                rekey(&mut self.document, &AssetId::new(Table::MeshMaterials, &asset.id), new);
            }
        }
        if by_asset.keys().any(|asset| asset.table == Table::Scripts) {
            renamed.rewritten.extend(rewrite_imports(&mut self.document, &graph, &by_asset));
        }
        Ok(renamed)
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
    let (index, mut rewritten) = (Index::of(document), Vec::new());
    let mut edits: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for reference in graph.imports() {
        let (Some(import), Some(importer)) = (&reference.import, reference.from.asset()) else { continue };
        let (importer, target) = (new_id(importer), new_id(&reference.to));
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

/// Why references to `new` would not lead to `asset`, or would be taken from another asset.
fn obstacle(index: &Index<'_>, asset: &AssetId, new: &str, given_up: &BTreeSet<&AssetId>) -> Option<String> {
    if asset.table == Table::MeshMaterials {
        return Some("it has the id of its mesh; rename the mesh".into());
    }
    if new.is_empty() {
        return Some("an empty id is no reference; choose another".into());
    }
    if is_built_in(asset.table, new) {
        return Some("that id is built into the engine; choose another".into());
    }
    let rival = match asset.table {
        Table::Shaders => index.resolve(Table::Materials, new),
        Table::Meshes => index.get(Table::Meshes, new).or_else(|| index.get(Table::MeshMaterials, new)),
        table => index.resolve(table, new),
    };
    rival
        .filter(|rival| rival != asset && !(rival.id == new && given_up.contains(rival)))
        .map(|rival| format!("that names {rival}; choose another, or rename that first"))
}

/// Leaves any other text alone, such as a script's name where its id could stand.
fn replace_text(value: Option<&mut Json>, old: &str, new: &str) -> bool {
    let holding_old = value.filter(|value| value.as_str().is_some_and(|text| text == old));
    holding_old.map(|value| *value = new.into()).is_some()
}

fn rekey(document: &mut Document, asset: &AssetId, new: &str) {
    let is_map = document.root.get(asset.table.key()).is_some_and(|table| table.get(&asset.id).is_some());
    if !is_map {
        // Of records with one id the last counts; one left behind would take its place.
        document.root.rename_in_list(asset, new);
        return;
    }
    if let Some(record) = document.record_mut(asset).filter(|record| record.get("id").is_some()) {
        replace_text(record.get_mut("id"), &asset.id, new);
    }
    if let Some(table) = document.root.table_mut(asset.table).and_then(Json::as_object_mut) {
        table.rename(&asset.id, new);
    }
}
