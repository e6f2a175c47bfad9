//! A model without normals is given flat ones, which the project's copy of the same model may lack. That is no clash.

use std::collections::{BTreeMap, BTreeSet};

use awaken_assets::core::Result;
use awaken_assets::core::components::MeshRenderer;
use awaken_assets::equality::adds_flat_normals;
use awaken_assets::{AssetId, MeshData, ProjectBundle, SkinData, Table};

use super::batch::Batch;

/// Gives a model the project's version of each mesh to which it only adds flat normals, and of that mesh's skins.
pub(super) fn keep_bare_meshes(model: &mut Batch, project: &ProjectBundle) -> Result<()> {
    let is_bare_there = |mesh: &AssetId| {
        let records = project.record(mesh).zip(model.bundle.record(mesh));
        mesh.table == Table::Meshes && records.is_some_and(|pair| adds_flat_normals(pair.into(), project.limits()))
    };
    let mut kept: BTreeSet<AssetId> = model.origins.keys().filter(|mesh| is_bare_there(mesh)).cloned().collect();
    if kept.is_empty() {
        return Ok(());
    }
    // Flat normals split the vertices, so a skin fits only one version of its meshes.
    for (skin, meshes) in meshes_by_skin(&model.bundle) {
        if !meshes.iter().any(|mesh| kept.contains(mesh)) {
            continue;
        }
        let is_unchanged = |mesh: &AssetId| {
            let [old, new] = [project, &model.bundle].map(|side| weights_by_corner(side, &mesh.id, &skin));
            kept.contains(mesh) && old.is_some() && old == new
        };
        if !meshes.iter().all(is_unchanged) {
            return Ok(());
        }
        kept.insert(AssetId::new(Table::Skins, skin));
    }
    for asset in kept {
        model.bundle.set_record(&asset, project.require(&asset)?.to_json())?;
    }
    Ok(())
}

fn meshes_by_skin(model: &ProjectBundle) -> BTreeMap<String, BTreeSet<AssetId>> {
    let mut meshes: BTreeMap<String, BTreeSet<AssetId>> = BTreeMap::new();
    for (_, scene) in model.all_scenes() {
        for entity in scene.entities() {
            if let Ok(Some(MeshRenderer { mesh, skin, .. })) = entity.get()
                && !skin.is_empty()
            {
                meshes.entry(skin).or_default().insert(AssetId::new(Table::Meshes, mesh));
            }
        }
    }
    meshes
}

/// The skin as it would be if each corner of the mesh had a vertex of its own.
fn weights_by_corner(project: &ProjectBundle, mesh: &str, skin: &str) -> Option<SkinData> {
    let corners = project.get::<MeshData>(mesh).ok()?.indices;
    let mut skin: SkinData = project.get(skin).ok()?;
    skin.joints = corners.iter().map(|&at| skin.joints.get(at as usize).copied()).collect::<Option<_>>()?;
    skin.weights = corners.iter().map(|&at| skin.weights.get(at as usize).copied()).collect::<Option<_>>()?;
    Some(skin)
}
