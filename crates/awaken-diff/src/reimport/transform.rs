//! An entity's Transform as a matrix, and back.

use super::fields::is_near;
use crate::core::components::Transform;
use crate::core::{Component, Field, JsonRef, Matrix, Record, Result, SceneEntity};

/// How far the entries of two matrices that are called equal may differ, relative to the larger. An entry near zero
/// has a margin too, since these are products of a placement and an inverse.
const MAX_ERROR: f64 = 1e-5;

pub(super) fn matrix_of(entity: &SceneEntity) -> Matrix {
    entity.get::<Transform>().ok().flatten().unwrap_or_default().matrix()
}

pub(super) fn is_same_matrix(one: &Matrix, other: &Matrix) -> bool {
    one.0.iter().zip(other.0).all(|(one, other)| (one - other).abs() <= MAX_ERROR * one.abs().max(other.abs()).max(0.1))
}

/// Gives the entity a Transform, in which what is within rounding of `like`'s is spelled as that is.
pub(super) fn set_transform(entity: &mut SceneEntity, transform: &Transform, like: Option<JsonRef<'_>>) -> Result<()> {
    let mut json = transform.to_json()?;
    for spec in Transform::fields() {
        let old = like.and_then(|like| like.get(&spec.name));
        if let Some(old) = old.filter(|&old| is_near(Some(old), json.get(&spec.name))) {
            json.set(&spec.name, old);
        }
    }
    entity.set_component(Transform::NAME, json);
    Ok(())
}
