//! Putting a model's records and entities into a project's terms.

use std::collections::BTreeMap;

use crate::assets::graph::is_built_in;
use crate::assets::sources::ImportSource;
use crate::assets::{AssetId, Table};
use crate::core::components::{Animator, Joint, MeshRenderer};
use crate::core::json::Place;
use crate::core::reflect::{Found, walk};
use crate::core::{Component, Json, JsonRef, Registry, SceneEntity};

/// What one version of a model's assets and joints are in the project.
#[derive(Default)]
pub(super) struct Ids {
    pub(super) assets: BTreeMap<AssetId, String>,
    /// By the skeleton's id in the model.
    pub(super) joints: BTreeMap<String, Vec<Option<usize>>>,
}

impl Ids {
    /// Those of a source's last import, without its joints.
    pub(super) fn of(source: &ImportSource) -> Ids {
        let assets = source.links.iter().map(|(asset, link)| (asset.clone(), link.id.clone())).collect();
        Ids { assets, joints: BTreeMap::new() }
    }

    pub(super) fn get(&self, asset: &AssetId) -> Option<AssetId> {
        Some(AssetId::new(asset.table, self.assets.get(asset)?))
    }

    /// A record or its outline, with the project's ids in its references.
    pub(super) fn record(&self, table: Table, record: JsonRef<'_>) -> Json {
        self.rewritten(record.to_json(), references_of_record(table, record))
    }

    pub(super) fn entity(&self, entity: &SceneEntity, registry: &Registry) -> SceneEntity {
        let mut json = self.rewritten(entity.as_json().clone(), references_of_entity(entity, registry));
        if let Ok(Some(joint)) = entity.get::<Joint>()
            && let Some(&Some(index)) = self.joints.get(&joint.skeleton).and_then(|all| all.get(joint.joint as usize))
            && index != joint.joint as usize
            && let Some(component) = json.get_mut("components").and_then(|all| all.get_mut(Joint::NAME))
        {
            component.set("joint", index as u32);
        }
        json.into()
    }

    fn rewritten(&self, mut json: Json, references: Vec<(String, AssetId)>) -> Json {
        for (pointer, asset) in references {
            let id = self.assets.get(&asset).or_else(|| self.assets.get(&asset.namesake()?));
            if let Some(id) = id.filter(|id| **id != asset.id)
                && let Some(value) = json.pointer_mut(&pointer)
            {
                *value = id.as_str().into();
            }
        }
        json
    }
}

/// Each declared reference to an asset, with its pointer.
pub(super) fn references_of_record(table: Table, record: JsonRef<'_>) -> Vec<(String, AssetId)> {
    let mut references = Vec::new();
    walk(table.record_type(), record, &Place::ROOT, &mut |found, place| references.extend(reference(found, place)));
    references
}

pub(super) fn references_of_entity(entity: &SceneEntity, registry: &Registry) -> Vec<(String, AssetId)> {
    let mut references = Vec::new();
    entity.walk(registry, &Place::ROOT, &mut |found, place| references.extend(reference(found, place)));
    references
}

/// The mesh that an entity draws, or else the skeleton that it animates. A built-in mesh is no model's.
pub(super) fn marking_asset(entity: &SceneEntity) -> Option<AssetId> {
    let named = |component, field, table| {
        let id = entity.component(component)?.get(field)?.as_str()?;
        (!id.is_empty() && !is_built_in(table, &id)).then(|| AssetId::new(table, id))
    };
    named(MeshRenderer::NAME, "mesh", Table::Meshes).or_else(|| named(Animator::NAME, "skeleton", Table::Skeletons))
}

fn reference(found: Found<'_>, place: &Place<'_>) -> Option<(String, AssetId)> {
    let Found::Asset { table, id } = found else { return None };
    Some((place.to_string(), AssetId::new(Table::from_key(table)?, id)))
}
