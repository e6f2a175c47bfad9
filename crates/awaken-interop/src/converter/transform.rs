//! Matrices as Transforms.

use awaken_assets::core::Matrix;
use awaken_assets::core::components::Transform;
use glam::{DMat3, DMat4, DQuat, DVec3};

/// How far a matrix's axis may be from a Transform's, as a share of its length. Files hold f32, often rounded.
const TOLERANCE: f64 = 1e-4;

/// The Transform that equals `matrix`; `None` when it has shear or perspective, or is not finite.
pub fn exact(matrix: &Matrix) -> Option<Transform> {
    let transform = nearest(matrix);
    let wanted = DMat4::from_cols_array(&matrix.0);
    let found = DMat4::from_cols_array(&transform.matrix().0);
    let agrees = |axis| wanted.col(axis).distance(found.col(axis)) <= TOLERANCE * wanted.col(axis).length();
    (wanted.is_finite() && (0..4).all(agrees)).then_some(transform)
}

/// The Transform of `matrix` without its shear. A mirror becomes a negative x scale, and a zero scale stays zero.
pub fn nearest(matrix: &Matrix) -> Transform {
    let linear = DMat3::from_mat4(DMat4::from_cols_array(&matrix.0));
    let mirror = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    let axes = [linear.x_axis * mirror, linear.y_axis, linear.z_axis];
    let scale = DVec3::from(axes.map(DVec3::length)) * DVec3::new(mirror, 1.0, 1.0);
    Transform {
        position: matrix.translation(),
        rotation: rotation(axes).to_array().into(),
        scale: scale.to_array().into(),
        ..Default::default()
    }
}

/// The rotation that follows these axes, of which any may be zero.
fn rotation(axes: [DVec3; 3]) -> DQuat {
    let Some(first) = axes.iter().position(|axis| axis.try_normalize().is_some()) else { return DQuat::IDENTITY };
    let [a, b, c] = [0, 1, 2].map(|step| axes[(first + step) % 3]);
    let a = a.normalize();
    let b = b.reject_from_normalized(a).try_normalize().or(c.cross(a).try_normalize());
    let b = b.unwrap_or_else(|| a.any_orthonormal_vector());
    let mut basis = [a, b, a.cross(b)];
    basis.rotate_right(first);
    DQuat::from_mat3(&DMat3::from_cols(basis[0], basis[1], basis[2])).normalize()
}

/// The matrix that undoes `matrix`; `None` when it flattens space.
pub fn inverse(matrix: &Matrix) -> Option<Matrix> {
    let inverse = DMat4::from_cols_array(&matrix.0).inverse();
    inverse.is_finite().then(|| Matrix(inverse.to_cols_array()))
}

#[cfg(test)]
mod tests {
    use awaken_assets::core::{Quat, Vec3};

    use super::*;

    #[test]
    fn mirrored_and_flat_matrices_are_exact_and_sheared_ones_are_not() {
        for scale in [[1, 2, 3], [1, -2, 3], [-1, -1, -1], [0, 2, 3], [1, 0, 3], [1, 2, 0], [0, 0, 3], [0, 0, 0]] {
            let position = Vec3::new(1.0, 2.0, 3.0);
            let rotation = Quat::new(0.1, 0.7, -0.1, 0.7);
            let matrix = Transform { position, rotation, scale: scale.map(f64::from).into(), ..Default::default() };
            assert!(exact(&matrix.matrix()).is_some(), "{scale:?}");
            assert_eq!(inverse(&matrix.matrix()).is_none(), scale.contains(&0));
        }
        let mut sheared = Matrix::IDENTITY;
        sheared.0[4] = 0.5;
        assert_eq!(exact(&sheared), None);
    }
}
