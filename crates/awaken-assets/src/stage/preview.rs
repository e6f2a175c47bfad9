//! A scene that shows one asset by itself.

use awaken_core::components::MeshRenderer;
use awaken_core::{Entity, Result, Scene, SceneEntity};

use crate::{AssetId, Document, SceneId, Table};

impl Document {
    /// A scene or prefab as it is, a mesh with its own material, or a material on a sphere; `None` for other assets.
    pub fn preview(&self, asset: &AssetId) -> Result<Option<Scene>> {
        self.require(asset)?;
        let (mesh, material) = match (SceneId::of(asset), asset.table) {
            (Some(scene), _) => return self.scene_by_id(&scene).map(Some),
            (_, Table::Meshes) => (asset.id.as_str(), ""),
            (_, Table::Materials) => ("sphere", asset.id.as_str()),
            _ => return Ok(None),
        };
        let mut entity = SceneEntity::new(Entity::from_index(0), &asset.id);
        entity.insert(&MeshRenderer { mesh: mesh.into(), material: material.into(), ..MeshRenderer::default() })?;
        Ok(Some(Scene::new([entity])))
    }
}
