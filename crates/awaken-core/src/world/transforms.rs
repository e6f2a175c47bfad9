//! Where entities are in the world.

use std::collections::BTreeMap;

use super::World;
use crate::components::Transform;
use crate::{Entity, Matrix, Result};

impl World {
    /// An entity's Transform, after those of all its ancestors. One without a Transform adds nothing.
    ///
    /// A `Joint` is not followed, since skeletons are assets and a world holds none.
    pub fn world_transform(&self, entity: Entity) -> Result<Matrix> {
        let mut transform = self.local_transform(entity)?;
        for ancestor in self.ancestors(entity) {
            transform = self.local_transform(ancestor)? * transform;
        }
        Ok(transform)
    }

    /// The [`world_transform`](Self::world_transform) of every entity, each Transform read once.
    pub fn world_transforms(&self) -> Result<BTreeMap<Entity, Matrix>> {
        let mut transforms = BTreeMap::new();
        let mut pending: Vec<(Entity, Matrix)> = self.roots().map(|root| (root, Matrix::IDENTITY)).collect();
        while let Some((entity, outer)) = pending.pop() {
            let transform = outer * self.local_transform(entity)?;
            pending.extend(self.children(entity).iter().map(|&child| (child, transform)));
            transforms.insert(entity, transform);
        }
        Ok(transforms)
    }

    fn local_transform(&self, entity: Entity) -> Result<Matrix> {
        Ok(self.get::<Transform>(entity)?.map_or(Matrix::IDENTITY, |transform| transform.matrix()))
    }
}
