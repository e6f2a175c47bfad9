//! A scene's entities as bg2 sees them: a matrix, and the lists that each draws.

use std::collections::HashMap;

use awaken_assets::core::components::{self as awaken, Joint, MeshRenderer};
use awaken_assets::core::{Component as _, Matrix, Result, SceneEntity};

use super::Exporter;
use crate::bg2::mapping::restored;
use crate::bg2::preserved::{KEY, PreservedNode};
use crate::bg2::{Component, SceneData, Transform};
use crate::checks::asset;
use crate::stage::{Stage, rest_pose};
use crate::transform;

const PART_COMPONENTS: [&str; 3] = [awaken::Transform::NAME, MeshRenderer::NAME, KEY];
const NODE_COMPONENTS: [&str; 2] = [awaken::Light::NAME, awaken::Camera::NAME];

/// An entity that becomes a node.
pub(super) struct Placed {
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
    pub(super) material: String,
    pub(super) visible: bool,
}

impl Draw {
    pub(super) fn shown_if(&self, is_active: bool) -> Draw {
        Draw { visible: self.visible && is_active, ..self.clone() }
    }
}

impl Exporter<'_> {
    /// The entities, each just before those under it. A part that nobody moved or added to joins its parent again.
    pub(super) fn place(&mut self, stage: &Stage<'_>) -> Result<Vec<Placed>> {
        let Stage { entities, hierarchy, .. } = stage;
        self.left_out.add_components(entities, &[&PART_COMPONENTS[..], &NODE_COMPONENTS].concat());
        let (mut placed, mut ancestors) = (Vec::<Placed>::new(), Vec::new());
        let mut poses = HashMap::new();
        for (index, depth) in hierarchy.depth_first() {
            let Some(entity) = entities.get(index) else { continue };
            let each = self.read_entity(entity, depth, &mut poses);
            let each = each.map_err(|error| error.at(format_args!("/entities/{index}")))?;
            ancestors.truncate(depth);
            let is_part = each.preserved.part == Some(true)
                && each.local == Matrix::IDENTITY
                && hierarchy.children(index).is_empty()
                && entity.components().all(|(name, _)| PART_COMPONENTS.contains(&&*name));
            match ancestors.last().and_then(|&parent| placed.get_mut(parent)).filter(|_| is_part) {
                Some::<&mut Placed>(parent) => {
                    parent.draws.extend(each.draws.iter().map(|draw| draw.shown_if(entity.is_active())))
                }
                None => {
                    ancestors.push(placed.len());
                    placed.push(each);
                }
            }
        }
        Ok(placed)
    }

    fn read_entity(
        &self,
        entity: &SceneEntity,
        depth: usize,
        poses: &mut HashMap<String, Vec<Matrix>>,
    ) -> Result<Placed> {
        let preserved: PreservedNode = entity.get()?.unwrap_or_default();
        let placement: awaken::Transform = entity.get()?.unwrap_or_default();
        let original = last_of::<Transform>(preserved.components.as_deref().unwrap_or_default());
        let original = original.and_then(|data| restored::<Transform>(data).ok()).map(|original| original.matrix);
        let mut local = original.filter(|matrix| transform::nearest(matrix) == placement).unwrap_or(placement.matrix());
        if let Some(Joint { skeleton, joint, .. }) = entity.get()? {
            let pose_of =
                |id: &String| asset(self.project, id).ok().flatten().as_ref().map(rest_pose).unwrap_or_default();
            let pose = poses.entry(skeleton).or_insert_with_key(pose_of);
            local = pose.get(joint as usize).map_or(local, |&joint| joint * local);
        }
        let renderer = entity.get::<MeshRenderer>()?.filter(|renderer| !renderer.mesh.is_empty());
        let draw = renderer.map(|MeshRenderer { mesh, material, .. }| Draw { mesh, material, visible: true });
        Ok(Placed { entity: entity.clone(), depth, local, preserved, draws: Vec::from_iter(draw) })
    }

    /// A model has no nodes to hold them.
    pub(super) fn leave_out_node_components(&mut self, placed: &Placed) {
        let own = NODE_COMPONENTS.into_iter().filter(|name| placed.entity.component(name).is_some()).map(String::from);
        let preserved = placed.preserved.components.iter().flatten().map(SceneData::type_name);
        for name in
            own.chain(preserved).filter(|name| ![Transform::TYPE, crate::bg2::Drawable::TYPE].contains(&&**name))
        {
            self.left_out.add("components", &name);
        }
    }
}

fn last_of<C: Component>(components: &[SceneData]) -> Option<&SceneData> {
    components.iter().rfind(|data| data.type_name() == C::TYPE)
}
