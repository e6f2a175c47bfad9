//! Where entities are in the world.

use std::collections::BTreeMap;

use super::World;
use crate::components::{Joint, Transform};
use crate::{Component, Entity, Error, Matrix, Result, codes};

impl World {
    /// An entity's Transform, after those of all its ancestors. One without a Transform adds nothing.
    ///
    /// A `Joint` on the way is an error: where it is depends on a skeleton, which is an asset, and a world holds none.
    /// `awaken_assets::stage` places every entity.
    pub fn world_transform(&self, entity: Entity) -> Result<Matrix> {
        let mut transform = self.local_transform(entity)?;
        for ancestor in self.ancestors(entity) {
            transform = self.local_transform(ancestor)? * transform;
        }
        Ok(transform)
    }

    /// The [`world_transform`](Self::world_transform) of every entity, each Transform read once. Any `Joint` is an
    /// error.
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
        if self.component(entity, Joint::NAME)?.is_some() {
            let message = format!("{:?} hangs from a joint, and a world has no skeletons", self.name(entity)?);
            return Err(Error::new(codes::NEEDS_SKELETON, message)
                .with_remedy("get its matrix from awaken_assets::stage, which follows joints")
                .at(format_args!("/entities/{entity}/components/Joint")));
        }
        Ok(self.get::<Transform>(entity)?.map_or(Matrix::IDENTITY, |transform| transform.matrix()))
    }
}
