//! Where a node is.

use awaken_assets::core::{Error, Matrix, Result, codes};
use glam::{DMat4, DVec3};

use crate::bg2::{Component, Protocol, SceneData, Serializable, Synchronous};

const MATRIX: &str = "transformMatrix";
/// bg2 1.4 reads this in preference to the matrix.
const STRATEGY: &str = "transformStrategy";

/// Places a node in its parent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// From the node's space to its parent's.
    pub matrix: Matrix,
}

impl Transform {
    /// Places a node by a matrix, which may have shear.
    pub fn new(matrix: Matrix) -> Transform {
        Transform { matrix }
    }
}

impl Default for Transform {
    fn default() -> Transform {
        Transform::new(Matrix::IDENTITY)
    }
}

impl Protocol for Transform {
    type Form = Synchronous;
}

impl Component for Transform {
    const TYPE: &'static str = "Transform";
}

impl Serializable for Transform {
    fn serialize(&self, data: &mut SceneData) -> Result<()> {
        if strategy_matrix(data).is_ok_and(|old| old.is_some_and(|old| old != self.matrix)) {
            data.remove(STRATEGY);
        }
        data.set(MATRIX, &self.matrix.0)
    }

    fn deserialize(&mut self, data: &SceneData) -> Result<()> {
        self.matrix = match strategy_matrix(data)? {
            Some(matrix) => matrix,
            None => data.get(MATRIX)?.map_or(Matrix::IDENTITY, Matrix),
        };
        Ok(())
    }
}

fn strategy_matrix(data: &SceneData) -> Result<Option<Matrix>> {
    let strategy = data.find::<SceneData>(STRATEGY).filter(|found| found.type_name() == "TRSTransformStrategy");
    strategy.map(|found| compose(&found).map_err(|error| error.at(format_args!("/{STRATEGY}")))).transpose()
}

fn compose(strategy: &SceneData) -> Result<Matrix> {
    let order = strategy.get("rotationOrder")?.unwrap_or_else(|| "kOrderXYZ".to_owned());
    let axes = order.strip_prefix("kOrder").filter(|axes| ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"].contains(axes));
    let axes = axes.ok_or_else(|| {
        let message = format!("{order:?} is no rotation order");
        Error::new(codes::WRONG_TYPE, message).with_remedy("write one such as \"kOrderXYZ\"").at("/rotationOrder")
    })?;
    let mut matrix = DMat4::from_translation(strategy.get("translate")?.unwrap_or([0.0; 3]).into());
    for axis in axes.chars() {
        let direction = match axis {
            'X' => DVec3::X,
            'Y' => DVec3::Y,
            _ => DVec3::Z,
        };
        matrix *= DMat4::from_axis_angle(direction, strategy.get(&format!("rotate{axis}"))?.unwrap_or(0.0));
    }
    matrix *= DMat4::from_scale(strategy.get("scale")?.unwrap_or([1.0; 3]).into());
    Ok(Matrix(matrix.to_cols_array()))
}
