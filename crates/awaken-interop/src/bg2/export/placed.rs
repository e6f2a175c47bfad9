//! A scene's entities as bg2 sees them: a matrix, and the lists that each draws.

use std::rc::Rc;

use awaken_assets::MeshData;
use awaken_assets::core::components::{self as awaken, MeshRenderer};
use awaken_assets::core::{Component as _, Matrix, Result, SceneEntity};

use super::Exporter;
use crate::bg2::mapping::restored;
use crate::bg2::preserved::{KEY, PreservedNode};
use crate::bg2::{Component, SceneData, Transform};
use crate::converter::{Notes, Source, StandingMeshes};

const PART_COMPONENTS: [&str; 3] = [awaken::Transform::NAME, MeshRenderer::NAME, KEY];
const NODE_COMPONENTS: [&str; 2] = [awaken::Light::NAME, awaken::Camera::NAME];

/// An entity that becomes a node.
pub(super) struct Placed {
    /// Its position in the [`Source`].
    pub(super) index: usize,
    pub(super) entity: SceneEntity,
    pub(super) depth: usize,
    pub(super) local: Matrix,
    pub(super) preserved: PreservedNode,
    /// Its own mesh, and those of its parts.
    pub(super) draws: Vec<Draw>,
}

/// What becomes one poly list.
#[derive(Clone, Debug)]
pub(super) struct Draw {
    pub(super) mesh: String,
    /// The id of its skin, and the mesh as that makes it stand.
    pub(super) skinned: Option<(String, Rc<MeshData>)>,
    /// Relative to its entity.
    pub(super) matrix: Matrix,
    pub(super) material: String,
    pub(super) visible: bool,
}

impl Draw {
    /// Equal for draws that give equal poly lists.
    pub(super) fn key(&self) -> String {
        let Draw { mesh, skinned, matrix, material, visible } = self;
        let skinned = skinned.as_ref().map(|(skin, _)| (skin, matrix));
        format!("{mesh:?}{skinned:?}{material:?}{visible}")
    }

    pub(super) fn shown_if(&self, is_active: bool) -> Draw {
        Draw { visible: self.visible && is_active, ..self.clone() }
    }
}

impl Exporter<'_> {
    /// The entities, each just before those under it. A part that nobody moved or added to joins its parent again.
    pub(super) fn place(&mut self) -> Result<Vec<Placed>> {
        let source = &self.source;
        self.notes.leave_out_components(&source.entities, &[&PART_COMPONENTS[..], &NODE_COMPONENTS].concat());
        let mut skinned = StandingMeshes::new(self.limits.clone());
        let mut placed: Vec<Placed> = Vec::new();
        let mut ancestors: Vec<usize> = Vec::new();
        for (index, depth) in source.hierarchy().depth_first() {
            let each = read_entity(source, index, depth, &mut skinned, &mut self.notes)?;
            ancestors.truncate(depth);
            let is_part = each.preserved.part == Some(true)
                && each.local == Matrix::IDENTITY
                && source.hierarchy().children(index).is_empty()
                && each.entity.components().all(|(name, _)| PART_COMPONENTS.contains(&&*name));
            if is_part && let Some(&parent) = ancestors.last() {
                placed[parent].draws.extend(each.draws.iter().map(|draw| draw.shown_if(each.entity.is_active())));
            } else {
                ancestors.push(placed.len());
                placed.push(each);
            }
        }
        Ok(placed)
    }

    /// A model has no nodes to hold them.
    pub(super) fn leave_out_node_components(&mut self, placed: &Placed) {
        let own = NODE_COMPONENTS.into_iter().filter(|name| placed.entity.component(name).is_some()).map(String::from);
        let preserved = placed.preserved.components.iter().flatten().map(SceneData::type_name);
        for name in
            own.chain(preserved).filter(|name| ![Transform::TYPE, crate::bg2::Drawable::TYPE].contains(&&**name))
        {
            self.notes.leave_out("components", &name);
        }
    }
}

fn read_entity(
    source: &Source<'_>,
    index: usize,
    depth: usize,
    skinned: &mut StandingMeshes,
    notes: &mut Notes,
) -> Result<Placed> {
    let preserved: PreservedNode = source.get(index)?.unwrap_or_default();
    let placement: awaken::Transform = source.get(index)?.unwrap_or_default();
    // The matrix that was read may have shear, and counts until the entity is moved.
    let original = last_of::<Transform>(preserved.components.as_deref().unwrap_or_default());
    let original = original.and_then(|data| restored::<Transform>(data).ok()).map(|original| original.matrix);
    let mut local =
        original.filter(|matrix| awaken::Transform::nearest(matrix) == placement).unwrap_or(placement.matrix());
    if let Some(joint) = source.joint_matrix(index, notes) {
        local = joint * local;
    }
    let mut draws = Vec::new();
    if let Some(drawing) = source.drawing(index, notes)? {
        let standing = skinned.get(source, index, &drawing, notes)?;
        let matrix = standing.as_ref().map_or(Matrix::IDENTITY, |it| source.relative_to(index, it.world, notes));
        let skinned = standing.map(|standing| (drawing.renderer.skin, standing.mesh));
        draws.push(Draw { mesh: drawing.renderer.mesh, skinned, matrix, material: drawing.material, visible: true });
    }
    Ok(Placed { index, entity: source.entities[index].clone(), depth, local, preserved, draws })
}

fn last_of<C: Component>(components: &[SceneData]) -> Option<&SceneData> {
    components.iter().rfind(|data| data.type_name() == C::TYPE)
}
