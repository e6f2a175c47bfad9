//! The decoded mesh, materials and skin of each kind of renderer.

use std::collections::HashMap;
use std::sync::Arc;

use awaken_core::Diagnostic;
use awaken_core::components::MeshRenderer;

use super::cache::{Cache, resolve};
use super::resolve::MaterialIds;
use super::rigs::Rig;
use crate::records::{HookMaterial, Material};
use crate::{AssetId, Document, MeshData, SkinData, Table};

/// What all renderers with the same three ids share. Ids are those of the assets that are really used.
#[derive(Debug)]
pub(super) struct Model {
    pub mesh_id: String,
    pub mesh: Arc<MeshData>,
    /// Empty for plain white.
    pub material_id: String,
    pub material: Arc<Material>,
    pub hook_material: Option<Arc<HookMaterial>>,
    /// It fits the mesh and its skeleton.
    pub skin: Option<(String, Arc<SkinData>)>,
}

#[derive(Debug, Default)]
pub(super) struct Models {
    /// By mesh, material and skin; `None` without a mesh.
    by_ids: HashMap<[String; 3], Option<Arc<Model>>>,
    meshes: Cache<MeshData>,
    materials: Cache<Material>,
    hook_materials: Cache<HookMaterial>,
    skins: Cache<SkinData>,
}

impl Models {
    /// `rig` is the one that the renderer's skin follows.
    pub(super) fn get(
        &mut self,
        document: &Document,
        renderer: MeshRenderer,
        rig: Option<&Rig>,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Arc<Model>> {
        let ids = [renderer.mesh, renderer.material, renderer.skin];
        if let Some(known) = self.by_ids.get(&ids) {
            return known.clone();
        }
        let [mesh, material, skin] = ids.clone();
        let model = self.decode(document, MeshRenderer { mesh, material, skin, ..Default::default() }, rig, found);
        self.by_ids.entry(ids).or_insert(model.map(Arc::new)).clone()
    }

    fn decode(
        &mut self,
        document: &Document,
        renderer: MeshRenderer,
        rig: Option<&Rig>,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Model> {
        let id = &*renderer.mesh;
        let mesh = self.meshes.get_with(document, (Table::Meshes, id), found, |resolver| {
            resolver.has_mesh(id).then(|| resolver.mesh(id)).transpose()
        })?;
        let default = AssetId::new(Table::MeshMaterials, id);
        let MaterialIds { hook, plain } =
            resolve(document, &default, found, |resolver| resolver.materials(&renderer)).unwrap_or_default();
        let plain = plain.and_then(|id| Some((self.materials.get(document, &id, found)?, id)));
        let (material, material_id) = plain.unwrap_or_default();
        let hook_material = hook.and_then(|id| self.hook_materials.get(document, &id, found));
        let skin = self.skin(document, &renderer.skin, &mesh, rig, found).map(|skin| (renderer.skin, skin));
        Some(Model { mesh_id: renderer.mesh, mesh, material_id, material, hook_material, skin })
    }

    fn skin(
        &mut self,
        document: &Document,
        id: &str,
        mesh: &MeshData,
        rig: Option<&Rig>,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Arc<SkinData>> {
        let skin = self.skins.get(document, id, found)?;
        let skeleton = rig?.skeleton();
        let asset = AssetId::new(Table::Skins, id);
        resolve(document, &asset, found, |resolver| Ok(resolver.skin_fits(id, &skin, mesh, skeleton)))?.then_some(skin)
    }
}
