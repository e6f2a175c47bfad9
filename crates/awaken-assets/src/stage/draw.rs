//! One entry of a draw list.

use std::borrow::Cow;

use awaken_core::{Entity, Matrix};

use super::layout::Layout;
use super::models::Model;
use crate::records::{HookMaterial, Material};
use crate::{MeshData, SkinData};

/// One mesh to draw. The ids are keys for what a renderer keeps on the graphics card.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Draw<'a> {
    /// The entity that has the MeshRenderer.
    pub entity: Entity,
    /// From the space of [`posed_mesh`](Self::posed_mesh) to the world's. If it [mirrors](Matrix::is_mirror), front
    /// faces are clockwise.
    ///
    /// A skinned mesh is placed by its joints alone, so this is then the matrix of its Animator's entity.
    pub matrix: Matrix,
    /// The document's mesh, or a built-in one.
    pub mesh_id: &'a str,
    /// Before skinning. Its arrays and indices agree.
    pub mesh: &'a MeshData,
    /// Empty for plain white.
    pub material_id: &'a str,
    /// The renderer's plain material, or else its mesh's in `meshMaterials`, or else plain white.
    pub material: &'a Material,
    /// What a renderer that runs WGSL draws with instead of `material`.
    pub hook_material: Option<&'a HookMaterial>,
    /// What bends the mesh.
    pub skin: Option<DrawSkin<'a>>,
}

/// The skin of a [`Draw`]. It fits the mesh and the matrices.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DrawSkin<'a> {
    /// Its id in `skins`.
    pub id: &'a str,
    /// The joints and weights of each vertex.
    pub data: &'a SkinData,
    /// One for each joint of the skeleton, in its present pose. They apply before [`Draw::matrix`].
    pub matrices: &'a [Matrix],
}

impl<'a> Draw<'a> {
    pub(super) fn new(entity: Entity, model: &'a Model, layout: &'a Layout, index: usize) -> Draw<'a> {
        let skin = model.skin.as_ref().zip(layout.skin_rig(index).map(|rig| &layout.rigs()[rig]));
        Draw {
            entity,
            matrix: skin.map_or_else(|| layout.world_matrix(index), |(_, rig)| layout.rig_matrix(rig)),
            mesh_id: &model.mesh_id,
            mesh: &model.mesh,
            material_id: &model.material_id,
            material: &model.material,
            hook_material: model.hook_material.as_deref(),
            skin: skin.map(|((id, data), rig)| DrawSkin { id, data, matrices: rig.skin_matrices() }),
        }
    }

    /// The mesh as it stands, skinned on the processor. One without a skin is not copied.
    pub fn posed_mesh(&self) -> Cow<'a, MeshData> {
        match self.skin {
            Some(skin) => Cow::Owned(skin.data.deform(self.mesh, skin.matrices)),
            None => Cow::Borrowed(self.mesh),
        }
    }
}
