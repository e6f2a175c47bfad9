//! One model whose new export is being merged into a project.

use std::collections::{BTreeMap, BTreeSet};

use super::ids::Ids;
use super::pairing::{Export, Pairs};
use super::snapshot::Snapshot;
use super::undecided::{Earlier, Undecided};
use crate::assets::sources::{ImportSource, Link, Ownership};
use crate::assets::{AssetId, ProjectBundle, SceneId};
use crate::core::components::MeshRenderer;
use crate::core::{Registry, Result, Scene, SceneTree};

/// The last export or the new one.
pub(super) struct Version {
    pub(super) snapshot: Snapshot,
    pub(super) tree: SceneTree,
    pub(super) ids: Ids,
}

impl Version {
    pub(super) fn of(snapshot: Snapshot) -> Version {
        let scene = snapshot.scene().map_or_else(Scene::default, |(_, scene)| scene);
        Version { tree: SceneTree::of(&scene).value, snapshot, ids: Ids::default() }
    }

    pub(super) fn export(&self) -> Export<'_> {
        Export { snapshot: &self.snapshot, tree: &self.tree }
    }

    /// Its parts, with the project's ids and joint numbers.
    pub(super) fn in_project(&self, registry: &Registry) -> Scene {
        Scene::new(self.tree.entities().iter().map(|entity| self.ids.entity(entity, registry)))
    }

    /// The model's prefab or library scene, by its id in the model.
    pub(super) fn scene_asset(&self) -> Option<&AssetId> {
        self.snapshot.assets.keys().find(|asset| asset.table.holds_scenes())
    }
}

pub(super) struct Model {
    /// Of its entry in `importSources`.
    pub(super) key: String,
    /// With the links of the last import.
    pub(super) source: ImportSource,
    /// The new export's assets.
    pub(super) bundle: ProjectBundle,
    /// Whether to bring back what was removed from the project.
    pub(super) restores: bool,
    /// Its prefab or scene, if that was brought back.
    pub(super) restored: Option<SceneId>,
    pub(super) old: Version,
    pub(super) new: Version,
    pub(super) pairs: Pairs,
    /// The links of the new export, as they are made.
    pub(super) links: BTreeMap<AssetId, Link>,
    /// For each skin of the new export, the mesh that is drawn with it.
    pub(super) mesh_of_skin: BTreeMap<String, String>,
    /// For each merged skeleton of the new export, the joints that it no longer has, by their numbers in the project.
    pub(super) dropped_joints: BTreeMap<AssetId, BTreeSet<usize>>,
    /// The project's id of each skeleton in which the source renamed a joint, with the old and the new name.
    pub(super) renamed_joints: Vec<(String, [String; 2])>,
    /// What the last merge left undecided.
    pub(super) earlier: Earlier,
    /// What this merge leaves undecided.
    pub(super) undecided: Undecided,
}

impl Model {
    pub(super) fn new(
        key: String,
        source: ImportSource,
        bundle: ProjectBundle,
        [old, new]: [Snapshot; 2],
        registry: &Registry,
    ) -> Model {
        let [mut old, mut new] = [old, new].map(Version::of);
        let pairs = Pairs::of(old.export(), new.export(), registry);
        old.ids = Ids::of(&source);
        for (asset, before) in &pairs.old_assets {
            if let Some(id) = old.ids.assets.get(before) {
                new.ids.assets.insert(asset.clone(), id.clone());
            }
        }
        let renderers = new.tree.entities().iter().filter_map(|entity| entity.get::<MeshRenderer>().ok().flatten());
        Model {
            key,
            source,
            bundle,
            restores: false,
            restored: None,
            mesh_of_skin: renderers.map(|renderer| (renderer.skin, renderer.mesh)).collect(),
            earlier: Earlier::of(&old.snapshot.undecided),
            renamed_joints: Vec::new(),
            old,
            new,
            pairs,
            links: BTreeMap::new(),
            dropped_joints: BTreeMap::new(),
            undecided: Undecided::default(),
        }
    }

    /// What the project is to remember of it. `present` has the project's assets.
    pub(super) fn new_source(&self, present: &BTreeSet<AssetId>) -> Result<ImportSource> {
        let mut source = self.source.clone();
        source.links.clone_from(&self.links);
        source.links.retain(|asset, link| {
            link.ownership == Ownership::Replaced || present.contains(&AssetId::new(asset.table, &link.id))
        });
        let snapshot = Snapshot { assets: self.new.snapshot.assets.clone(), undecided: self.undecided.clone() };
        // Another compressor could write the same snapshot as other bytes.
        if snapshot != self.old.snapshot || !source.has_snapshot() {
            snapshot.store(&mut source)?;
        }
        Ok(source)
    }

    /// What an asset of the new export was in the last, and its link then.
    pub(super) fn old_link(&self, asset: &AssetId) -> Option<(&AssetId, &Link)> {
        let before = self.pairs.old_assets.get(asset)?;
        Some((before, self.source.links.get(before)?))
    }

    pub(super) fn link(&mut self, asset: &AssetId, id: &str, ownership: Ownership) {
        self.new.ids.assets.insert(asset.clone(), id.to_owned());
        self.links.insert(asset.clone(), Link { id: id.to_owned(), ownership });
        // What refers to an asset that was removed and is now back has not changed.
        if let Some(before) = self.pairs.old_assets.get(asset) {
            self.old.ids.assets.entry(before.clone()).or_insert_with(|| id.to_owned());
        }
    }

    /// The assets of the project that were the last export's, and that the new one has dropped.
    pub(super) fn dropped(&self) -> impl Iterator<Item = AssetId> {
        let own = self.source.links.iter().filter(|(_, link)| link.ownership != Ownership::Replaced);
        own.filter(|(asset, _)| !self.pairs.keeps(asset)).map(|(asset, link)| AssetId::new(asset.table, &link.id))
    }
}
