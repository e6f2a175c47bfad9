//! The nodes of a model's file around one skeleton, as one tree.
//!
//! In a file without a skin only the animated nodes became joints. The entities above and under them were nodes too,
//! and tell which joint is which, and in what units.

use std::collections::HashMap;

use awaken_core::SceneEntity;
use awaken_core::components::Transform;

use crate::Document;
use crate::records::{Skeleton, SkeletonJoint};
use crate::stage::Layout;

/// How many nodes above a joint are looked at.
pub(super) const MAX_ANCESTORS: usize = 8;

pub(super) struct Models {
    scenes: Vec<(Vec<SceneEntity>, Layout)>,
    /// For each skeleton, the scene and the rig of its first use.
    rigs: HashMap<String, (usize, usize)>,
}

impl Models {
    pub(super) fn of(model: &Document) -> Models {
        let mut models = Models { scenes: Vec::new(), rigs: HashMap::new() };
        for (pointer, scene) in model.all_scenes() {
            let entities: Vec<SceneEntity> = scene.entities().collect();
            let layout = Layout::new(model, &entities, &pointer).value;
            for (index, rig) in layout.rigs().iter().enumerate() {
                models.rigs.entry(rig.skeleton_id().to_owned()).or_insert((models.scenes.len(), index));
            }
            models.scenes.push((entities, layout));
        }
        models
    }

    /// The skeleton with this id, with the entities around it as more joints. Its own keep their indices.
    pub(super) fn nodes(&self, id: &str, mut nodes: Skeleton) -> Skeleton {
        let Some(&(scene, rig)) = self.rigs.get(id) else { return nodes };
        let (entities, layout) = &self.scenes[scene];
        let Some(owner) = layout.rigs()[rig].owner() else { return nodes };
        let hierarchy = layout.hierarchy();
        let own = nodes.joints.len();

        let above = std::iter::successors(Some(owner), |&entity| hierarchy.parent(entity)).take(MAX_ANCESTORS);
        let mut top = -1;
        for entity in above.collect::<Vec<_>>().into_iter().rev() {
            top = add(&mut nodes, &entities[entity], top);
        }
        for root in nodes.joints[..own].iter_mut().filter(|joint| joint.parent < 0) {
            root.parent = top;
        }

        let mut pending: Vec<(usize, i32)> = hierarchy.children(owner).iter().map(|&child| (child, top)).collect();
        while let Some((index, parent)) = pending.pop() {
            let entity = &entities[index];
            let node = match layout.attachment(index) {
                Some(at) if at.rig != rig => continue,
                // It carries what the joint's own node had, such as a mesh.
                Some(at) if nodes.joints[at.joint].name == entity.name() => at.joint as i32,
                Some(at) => add(&mut nodes, entity, at.joint as i32),
                None => add(&mut nodes, entity, parent),
            };
            if layout.animator_rig(index).is_none() {
                pending.extend(hierarchy.children(index).iter().map(|&child| (child, node)));
            }
        }
        nodes
    }
}

fn add(nodes: &mut Skeleton, entity: &SceneEntity, parent: i32) -> i32 {
    let Transform { position, rotation, scale, .. } = entity.get().ok().flatten().unwrap_or_default();
    let name = entity.name().into();
    nodes.joints.push(SkeletonJoint { name, parent, position, rotation, scale, ..Default::default() });
    nodes.joints.len() as i32 - 1
}
