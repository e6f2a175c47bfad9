//! Linear blend skinning on the processor.

use std::collections::BTreeSet;

use awaken_core::{Error, Matrix, Result, Vec3};

use crate::codec::numeric::{check_count, check_finite};
use crate::validate::codes::{JOINT_RANGE, SKIN_MISMATCH};
use crate::{MeshData, SkinData};

impl SkinData {
    /// The mesh with its positions and normals moved by these [skin matrices](super::Pose::skin_matrices).
    ///
    /// A vertex's positive weights are scaled to sum to 1, and one without any follows its first joint. A skin that does
    /// not [fit](Self::check_fits) is an error.
    pub fn apply(&self, mesh: &MeshData, skin_matrices: &[Matrix]) -> Result<MeshData> {
        self.check_fits(mesh.positions.len(), skin_matrices.len())?;
        Ok(self.deform(mesh, skin_matrices))
    }

    /// Checks that it has finite weights for so many vertices, and gives weight to no joint past so many.
    pub fn check_fits(&self, vertices: usize, joints: usize) -> Result<()> {
        if self.joints.len() != vertices {
            let cause = format!("the skin is for {} vertices, but its mesh has {vertices}", self.joints.len());
            return Err(Error::new(SKIN_MISMATCH, cause).with_remedy("name the mesh's own skin"));
        }
        check_count("weights", self.weights.len(), vertices as u64, "vertices")?;
        check_finite(self.weights.as_flattened(), "weights")?;
        match self.highest_joint() {
            Some(joint) if usize::from(joint) >= joints => {
                let cause = format!("the skin names joint {joint}, but its skeleton has {joints} joints");
                Err(Error::new(JOINT_RANGE, cause).with_remedy("name the right skeleton, or import the model again"))
            }
            _ => Ok(()),
        }
    }

    /// The last joint that has any weight. Exporters fill the unused places with any joint.
    pub(crate) fn highest_joint(&self) -> Option<u16> {
        let influences = self.joints.as_flattened().iter().zip(self.weights.as_flattened());
        influences.filter(|(_, weight)| **weight != 0.0).map(|(&joint, _)| joint).max()
    }

    /// The joints that have any weight, and the first of each vertex that has none.
    pub(crate) fn followed_joints(&self) -> BTreeSet<usize> {
        let mut followed = BTreeSet::new();
        for (joints, weights) in self.joints.iter().zip(&self.weights) {
            let weighted = joints.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
            followed.extend(weighted.map(|(&joint, _)| usize::from(joint)));
            if !weights.iter().any(|&weight| weight > 0.0) {
                followed.insert(joints[0].into());
            }
        }
        followed
    }

    /// [`apply`](Self::apply) for a skin that is known to fit.
    pub(crate) fn deform(&self, mesh: &MeshData, skin_matrices: &[Matrix]) -> MeshData {
        let mut moved = mesh.clone();
        let mut normals = moved.normals.iter_mut().flatten();
        for ((position, joints), weights) in moved.positions.iter_mut().zip(&self.joints).zip(&self.weights) {
            let matrix = blended(joints, weights, skin_matrices);
            *position = matrix.transform_point(Vec3::from(*position)).to_f32();
            if let Some(normal) = normals.next() {
                *normal = matrix.transform_normal(Vec3::from(*normal)).to_f32();
            }
        }
        moved
    }
}

fn blended(joints: &[u16; 4], weights: &[f32; 4], skin_matrices: &[Matrix]) -> Matrix {
    let matrix_of = |joint: u16| skin_matrices.get(usize::from(joint)).unwrap_or(&Matrix::IDENTITY);
    let total: f64 = weights.iter().map(|&weight| f64::from(weight.max(0.0))).sum();
    if total == 0.0 {
        return *matrix_of(joints[0]);
    }
    let mut sum = [0.0; 16];
    for (&joint, &weight) in joints.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
        let share = f64::from(weight) / total;
        for (sum, part) in sum.iter_mut().zip(matrix_of(joint).0) {
            *sum += share * part;
        }
    }
    Matrix(sum)
}
