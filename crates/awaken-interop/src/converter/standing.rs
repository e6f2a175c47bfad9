//! Skinned meshes and Joints for a format that has neither: each stands where its skeleton, at rest, puts it.

use std::collections::HashMap;
use std::rc::Rc;

use awaken_assets::core::{Limits, Matrix, Result};
use awaken_assets::stage::Rig;
use awaken_assets::{MeshData, SkinData};

use super::notes::Notes;
use super::source::{Drawing, Source};

/// A position, a normal, a UV and a colour.
const MAX_VERTEX_BYTES: usize = size_of::<[f32; 12]>();

/// A skinned mesh with its skeleton at rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StandingMesh {
    /// Skinned, and shared by all entities with the same mesh and skin.
    pub mesh: Rc<MeshData>,
    /// From its space to the world's. The entity's own Transform has no part in it.
    pub world: Matrix,
}

/// Skins each pair of a mesh and a skin once.
#[derive(Debug)]
pub struct StandingMeshes {
    by_ids: HashMap<(String, String), Option<Rc<MeshData>>>,
    limits: Limits,
}

impl StandingMeshes {
    /// Each pair is paid for from the budget of `limits`, those of an [export](super::job::export).
    pub fn new(limits: Limits) -> StandingMeshes {
        StandingMeshes { by_ids: HashMap::new(), limits }
    }

    /// What the entity at `index` draws, if it has a skin. One that is missing or does not fit gets a warning.
    pub fn get(
        &mut self,
        source: &Source<'_>,
        index: usize,
        drawing: &Drawing,
        notes: &mut Notes,
    ) -> Result<Option<StandingMesh>> {
        if drawing.renderer.skin.is_empty() {
            return Ok(None);
        }
        let rig = source.layout.skin_rig(index).map(|rig| &source.layout.rigs()[rig]);
        let key = (drawing.renderer.mesh.clone(), drawing.renderer.skin.clone());
        let mesh = match self.by_ids.get(&key) {
            Some(known) => known.clone(),
            None => {
                let mesh = skinned(source, &key.0, &key.1, rig, &self.limits, notes)?;
                self.by_ids.entry(key).or_insert(mesh.map(Rc::new)).clone()
            }
        };
        Ok(mesh.zip(rig).map(|(mesh, rig)| StandingMesh { mesh, world: source.layout.rig_matrix(rig) }))
    }
}

fn skinned(
    source: &Source<'_>,
    mesh: &str,
    id: &str,
    rig: Option<&Rig>,
    limits: &Limits,
    notes: &mut Notes,
) -> Result<Option<MeshData>> {
    let Some((skin, rig)) = source.asset::<SkinData>(id, notes)?.zip(rig) else { return Ok(None) };
    let mesh = source.mesh(mesh)?;
    if !source.resolve(notes, |resolver| resolver.skin_fits(id, &skin, &mesh, rig.skeleton())) {
        return Ok(None);
    }
    let bytes = mesh.positions.len() as u128 * MAX_VERTEX_BYTES as u128 + size_of_val(&*mesh.indices) as u128;
    limits.spend(bytes, format_args!("a copy of a mesh for skins:{id}"))?;
    skin.apply(&mesh, rig.skin_matrices()).map(Some)
}

impl Source<'_> {
    /// A `world` matrix, relative to the entity at `index`. Under one that is flat, nothing can stand there.
    pub fn relative_to(&self, index: usize, world: Matrix, notes: &mut Notes) -> Matrix {
        let outer = self.layout.world_matrix(index);
        if outer == world {
            return Matrix::IDENTITY;
        }
        let Some(inverse) = outer.inverse() else {
            let message = "an entity with a scale of 0 flattens a skinned mesh or Joint that should not follow it";
            notes.not_converted(self.entity_pointer(index), message);
            return Matrix::IDENTITY;
        };
        inverse * world
    }

    /// The joint that an entity follows, at rest and relative to the entity's parent; `None` if it follows none.
    pub fn joint_matrix(&self, index: usize, notes: &mut Notes) -> Option<Matrix> {
        let attachment = self.layout.attachment(index)?;
        let rig = &self.layout.rigs()[attachment.rig];
        let joint = rig.joint_matrices()[attachment.joint];
        let parent = self.hierarchy().parent(index);
        Some(parent.map_or(joint, |parent| self.relative_to(parent, self.layout.rig_matrix(rig), notes) * joint))
    }
}
