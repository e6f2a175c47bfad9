//! Which models have which of a project's assets.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::assets::graph::is_built_in;
use crate::assets::sources::{ImportSource, Ownership, is_named_by_content};
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::core::Scene;
use crate::core::components::MeshRenderer;
use crate::reimport::ids::references_of_record;
use crate::reimport::model::Model;

#[derive(Default)]
pub(in crate::reimport) struct Owners {
    /// For each linked asset, the keys of the sources that still want it.
    keys: BTreeMap<AssetId, BTreeSet<String>>,
    /// For each id that is a digest of content, the id that the project has for that content.
    by_content: BTreeMap<AssetId, String>,
    /// The prefab of each source that has one.
    homes: BTreeMap<String, AssetId>,
    of_unknown_models: OnceCell<BTreeSet<AssetId>>,
}

impl Owners {
    /// `models` are being imported again, and `others` are not.
    pub(in crate::reimport) fn of(others: &BTreeMap<String, ImportSource>, models: &[Model]) -> Owners {
        let mut owners = Owners::default();
        let by_key: BTreeMap<&String, &Model> = models.iter().map(|model| (&model.key, model)).collect();
        for (key, source) in others.iter().chain(models.iter().map(|model| (&model.key, &model.source))) {
            owners.homes.extend(
                source.linked().filter(|(asset, _)| asset.table == Table::Prefabs).map(|it| (key.clone(), it.0)),
            );
            for (asset, link) in source.links.iter().filter(|(_, link)| link.ownership != Ownership::Replaced) {
                let keys = owners.keys.entry(AssetId::new(asset.table, &link.id)).or_default();
                if by_key.get(key).is_none_or(|model| model.pairs.keeps(asset)) {
                    keys.insert(key.clone());
                }
                let has_it_still = by_key.get(key).is_none_or(|model| model.new.snapshot.assets.contains_key(asset));
                if is_named_by_content(asset) && has_it_still && source.prefix.is_empty() {
                    owners.by_content.entry(asset.clone()).or_insert_with(|| link.id.clone());
                }
            }
        }
        owners
    }

    /// Whether it came from a remembered source.
    pub(in crate::reimport) fn has(&self, asset: &AssetId) -> bool {
        self.keys.contains_key(asset)
    }

    /// The prefabs of the models, apart from the one with this key, that have the asset.
    pub(in crate::reimport) fn rivals(&self, asset: &AssetId, key: &str) -> Vec<&AssetId> {
        let others = self.keys.get(asset).into_iter().flatten().filter(|other| *other != key);
        others.filter_map(|other| self.homes.get(other)).collect()
    }

    /// The id under which another model brought this asset of a model.
    pub(super) fn known_as(&self, asset: &AssetId) -> Option<&str> {
        self.by_content.get(asset).map(String::as_str)
    }

    /// Whether no model but those with these keys has the asset.
    pub(super) fn are_all_among(&self, asset: &AssetId, keys: &BTreeSet<&str>, project: &ProjectBundle) -> bool {
        self.keys.get(asset).into_iter().flatten().all(|key| keys.contains(key.as_str()))
            && !self.of_unknown_models.get_or_init(|| self.drawn_on_other_meshes(project)).contains(asset)
    }

    /// The materials and textures of the prefabs whose source is not remembered.
    fn drawn_on_other_meshes(&self, project: &ProjectBundle) -> BTreeSet<AssetId> {
        let mut materials = BTreeSet::new();
        for (_, prefab) in project.records(Table::Prefabs) {
            let Ok(prefab) = Scene::from_json(prefab.to_json()) else { continue };
            for MeshRenderer { mesh, material, .. } in prefab.entities().filter_map(|it| it.get().ok().flatten()) {
                if !is_built_in(Table::Meshes, &mesh) && !self.has(&AssetId::new(Table::Meshes, mesh)) {
                    materials.insert(AssetId::new(Table::Materials, material));
                }
            }
        }
        let records = materials.iter().filter_map(|material| project.record(material));
        let textures = records.flat_map(|record| references_of_record(Table::Materials, record));
        let mut assets: BTreeSet<AssetId> = textures.map(|(_, texture)| texture).collect();
        assets.append(&mut materials);
        assets
    }
}
