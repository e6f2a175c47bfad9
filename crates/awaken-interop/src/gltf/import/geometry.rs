//! The vertices and triangles of one primitive.

use awaken_assets::core::Result;
use awaken_assets::{MeshData, VertexColors};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use crate::gltf::accessor::Accessors;
use crate::gltf::problems::damaged;
use crate::gltf::uv::{UvMap, UvSource};

/// How corners make triangles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// All that decides a mesh, so that primitives with equal ones share it. The numbers are accessors.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Geometry {
    topology: Topology,
    positions: usize,
    normals: Option<usize>,
    uvs: Option<(usize, UvMap)>,
    colors: Option<usize>,
    indices: Option<usize>,
}

pub(super) fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<usize> {
    primitive.attributes.get(&Valid(semantic)).map(|accessor| accessor.value())
}

impl Geometry {
    /// `None` for points, lines, and a primitive without positions.
    pub(super) fn of(primitive: &Primitive, uvs: UvSource) -> Option<Geometry> {
        let topology = match primitive.mode {
            Valid(Mode::Triangles) => Topology::List,
            Valid(Mode::TriangleStrip) => Topology::Strip,
            Valid(Mode::TriangleFan) => Topology::Fan,
            _ => return None,
        };
        Some(Geometry {
            topology,
            positions: attribute(primitive, Semantic::Positions)?,
            normals: attribute(primitive, Semantic::Normals),
            uvs: attribute(primitive, Semantic::TexCoords(uvs.set)).map(|accessor| (accessor, uvs.map)),
            colors: attribute(primitive, Semantic::Colors(0)),
            indices: primitive.indices.map(|accessor| accessor.value()),
        })
    }

    /// The mesh of the primitive at `pointer`. Only a position must be finite; any other number that is not becomes 0.
    pub(super) fn read(&self, accessors: &Accessors, pointer: &str) -> Result<MeshData> {
        let positions = accessors.finite(self.positions)?;
        let corners = match self.indices {
            Some(indices) => accessors.integers::<1>(indices)?.into_flattened(),
            None => {
                (0..u32::try_from(positions.len()).map_err(|_| damaged("too many vertices").at(pointer))?).collect()
            }
        };
        let uvs = |(index, map): (usize, UvMap)| -> Result<_> {
            Ok(accessors.floats(index)?.into_iter().map(|uv| map.apply(uv)).collect())
        };
        let colors = |index| match accessors.width(index)? {
            3 => zeroed(accessors, index).map(VertexColors::Rgb),
            _ => zeroed(accessors, index).map(VertexColors::Rgba),
        };
        let mesh = MeshData {
            positions,
            normals: self.normals.map(|index| zeroed(accessors, index)).transpose()?,
            uvs: self.uvs.map(uvs).transpose()?,
            colors: self.colors.map(colors).transpose()?,
            indices: triangles(self.topology, corners),
        };
        mesh.check().map_err(|error| error.at(pointer))?;
        Ok(mesh)
    }
}

/// Elements in which a number that is not finite is 0.
pub(super) fn zeroed<const N: usize>(accessors: &Accessors, index: usize) -> Result<Vec<[f32; N]>> {
    let mut elements = accessors.floats(index)?;
    for value in elements.as_flattened_mut() {
        if !value.is_finite() {
            *value = 0.0;
        }
    }
    Ok(elements)
}

/// Corners that make no whole triangle are dropped, as a graphics card drops them.
fn triangles(topology: Topology, mut corners: Vec<u32>) -> Vec<u32> {
    let windows = corners.array_windows::<3>();
    match topology {
        // Every other triangle of a strip is turned over, so that all face one way.
        Topology::Strip => {
            windows.enumerate().flat_map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        Topology::Fan => windows.flat_map(|&[_, b, c]| [b, c, corners[0]]).collect(),
        Topology::List => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}
