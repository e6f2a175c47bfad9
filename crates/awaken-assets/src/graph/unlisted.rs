//! What an entity uses although the graph has no edge to it.

use awaken_core::components::MeshRenderer;
use awaken_core::json::Place;
use awaken_core::reflect::Found;
use awaken_core::{Component, JsonRef, Registry, SceneEntity};

use super::index::is_built_in;
use crate::{AssetId, Table};

/// The assets that an entity names and the engine supplies.
pub fn built_in_assets(entity: &SceneEntity, registry: &Registry) -> Vec<AssetId> {
    let mut assets = Vec::new();
    entity.walk(registry, &Place::ROOT, &mut |found, _| {
        if let Found::Asset { table, id } = found
            && let Some(table) = Table::from_key(table)
            && is_built_in(table, id)
        {
            assets.push(AssetId::new(table, id));
        }
    });
    assets
}

/// The entry of `meshMaterials` for an entity's mesh, which need not exist. It counts only where the renderer names no material.
pub fn default_material(entity: &SceneEntity) -> Option<AssetId> {
    let renderer = entity.component(MeshRenderer::NAME)?;
    let id_in = |field| renderer.get(field).and_then(JsonRef::as_str).filter(|id| !id.is_empty());
    id_in("mesh").filter(|_| id_in("material").is_none()).map(|mesh| AssetId::new(Table::MeshMaterials, mesh))
}
