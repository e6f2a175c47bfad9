//! Meshes of simple shapes, with the corners and triangles that three.js gives them.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use awaken_core::internal::float;
use awaken_core::{Limit, Limits, Result};
use glam::{DQuat, DVec3};
use libm::{asin, atan2, cos, sin};

use crate::MeshData;

const ROUND_SIDES: u32 = 32;
const TUBE_SIDES: u32 = 12;
const CAPSULE_SIDES: u32 = 8;
const CAPSULE_END_ROWS: u32 = 4;

/// A shape around the origin. Lengths are in metres, and too few segments are raised to the fewest that work.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Primitive {
    /// With these sizes along X, Y and Z.
    Box { width: f64, height: f64, depth: f64 },
    /// With `width_segments` faces round its equator, and `height_segments` from pole to pole.
    Sphere { radius: f64, width_segments: u32, height_segments: u32 },
    /// Along Y, closed, with 32 sides. A cone is one whose top has no radius.
    Cylinder { radius_top: f64, radius_bottom: f64, height: f64 },
    /// A ring of `segments` pieces in the XY plane, whose tube has the radius `tube` and 12 sides.
    Torus { radius: f64, tube: f64, segments: u32 },
    /// Facing +Z.
    Plane { width: f64, height: f64 },
    /// Along Y, with 8 sides. `height` leaves out the round ends.
    Capsule { radius: f64, height: f64 },
    /// With its corners at `radius`, and `detail` more of them along each edge.
    Tetrahedron { radius: f64, detail: u32 },
    /// With its corners at `radius`, and `detail` more of them along each edge.
    Dodecahedron { radius: f64, detail: u32 },
}

/// The mesh that Awaken has built in under this id. Each is centred, and 1 m each way but for the
/// capsule, which is 0.5 m wide. The plane faces +Y and the quad +Z.
pub fn built_in(id: &str) -> Option<MeshData> {
    match id {
        "plane" => Some(Builder::with(|mesh| mesh.face(DVec3::X, DVec3::NEG_Z, [1.0, 0.0, 1.0].into()))),
        _ => Primitive::built_in(id).map(|shape| shape.build()),
    }
}

impl Primitive {
    /// The shape of a built-in mesh. The plane has none, since it faces +Y.
    pub fn built_in(id: &str) -> Option<Primitive> {
        Some(match id {
            "cube" => Primitive::Box { width: 1.0, height: 1.0, depth: 1.0 },
            "sphere" => {
                Primitive::Sphere { radius: 0.5, width_segments: ROUND_SIDES, height_segments: ROUND_SIDES / 2 }
            }
            "capsule" => Primitive::Capsule { radius: 0.25, height: 0.5 },
            "cylinder" => Primitive::Cylinder { radius_top: 0.5, radius_bottom: 0.5, height: 1.0 },
            "cone" => Primitive::Cylinder { radius_top: 0.0, radius_bottom: 0.5, height: 1.0 },
            "quad" => Primitive::Plane { width: 1.0, height: 1.0 },
            _ => return None,
        })
    }

    /// Its triangles, normals and UVs. So many segments that the mesh would pass `limits` are an error.
    pub fn mesh(&self, limits: &Limits) -> Result<MeshData> {
        let max = limits.asset_bytes.min(u32::MAX.into());
        if self.mesh_bytes() > max.into() {
            return Err(Limit::AssetBytes.exceeded(format!("the shape needs {} bytes", self.mesh_bytes()), max));
        }
        Ok(self.build())
    }

    /// The size of its mesh: exact but for the poles where the segments can be chosen, and else an upper bound.
    pub fn mesh_bytes(&self) -> u128 {
        const VERTEX: u128 = 32;
        const INDEX: u128 = 4;
        let grid = |columns: u32, rows: u32| {
            let columns = u128::from(columns);
            let rows = u128::from(rows);
            (columns + 1) * (rows + 1) * VERTEX + columns * rows * 6 * INDEX
        };
        let polyhedron = |faces: u128, detail: u32| faces * (u128::from(detail) + 1).pow(2) * 3 * (VERTEX + INDEX);
        match *self {
            Primitive::Sphere { width_segments, height_segments, .. } => {
                grid(width_segments.max(3), height_segments.max(2))
            }
            Primitive::Torus { segments, .. } => grid(segments.max(3), TUBE_SIDES),
            Primitive::Tetrahedron { detail, .. } => polyhedron(4, detail),
            Primitive::Dodecahedron { detail, .. } => polyhedron(36, detail),
            Primitive::Box { .. } | Primitive::Plane { .. } => 6 * grid(1, 1),
            _ => grid(ROUND_SIDES, 6),
        }
    }

    fn build(&self) -> MeshData {
        Builder::with(|mesh| match *self {
            Primitive::Box { width, height, depth } => mesh.cuboid(DVec3::new(width, height, depth)),
            Primitive::Sphere { radius, width_segments, height_segments } => {
                mesh.sphere(radius, width_segments.max(3), height_segments.max(2));
            }
            Primitive::Cylinder { radius_top, radius_bottom, height } => {
                mesh.cylinder(radius_top, radius_bottom, height)
            }
            Primitive::Torus { radius, tube, segments } => mesh.torus(radius, tube, segments.max(3)),
            Primitive::Plane { width, height } => mesh.face(DVec3::X, DVec3::Y, DVec3::new(width, height, 0.0)),
            Primitive::Capsule { radius, height } => mesh.capsule(radius, float::max(height, 0.0)),
            Primitive::Tetrahedron { radius, detail } => mesh.polyhedron(&tetrahedron(), radius, detail),
            Primitive::Dodecahedron { radius, detail } => mesh.polyhedron(&dodecahedron(), radius, detail),
        })
    }
}

/// A position, a normal and a UV.
type Vertex = (DVec3, DVec3, [f64; 2]);

#[derive(Default)]
struct Builder {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    indices: Vec<u32>,
}

impl Builder {
    fn with(draw: impl FnOnce(&mut Builder)) -> MeshData {
        let mut builder = Builder::default();
        draw(&mut builder);
        let Builder { positions, normals, uvs, indices } = builder;
        MeshData { positions, normals: Some(normals), uvs: Some(uvs), indices, ..MeshData::default() }
    }

    fn vertex(&mut self, (position, normal, uv): Vertex) {
        self.positions.push(position.as_vec3().into());
        self.normals.push(normal.normalize_or(DVec3::Y).as_vec3().into());
        self.uvs.push(uv.map(|part| part as f32));
    }

    /// A sheet whose `u` runs from 0 to 1 to the right, and whose rows run downwards, as seen from outside.
    fn grid(&mut self, columns: u32, rows: u32, at: impl Fn(f64, u32) -> Vertex) {
        let first = self.positions.len() as u32;
        for row in 0..=rows {
            for column in 0..=columns {
                self.vertex(at(ratio(column, columns), row));
            }
        }
        for above in (0..rows).flat_map(|row| (0..columns).map(move |column| first + row * (columns + 1) + column)) {
            let below = above + columns + 1;
            for triangle in [[above, below, above + 1], [below, below + 1, above + 1]] {
                // At a pole, one of the two has no area.
                let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
                if a != b && b != c && c != a {
                    self.indices.extend(triangle);
                }
            }
        }
    }

    /// The side of a box of `size` that is seen with these directions to the right and up.
    fn face(&mut self, right: DVec3, up: DVec3, size: DVec3) {
        let normal = right.cross(up);
        self.grid(1, 1, |u, row| {
            let v = f64::from(row);
            ((right * (u - 0.5) + up * (0.5 - v) + normal * 0.5) * size, normal, [u, v])
        });
    }

    fn cuboid(&mut self, size: DVec3) {
        let [x, y, z] = DVec3::AXES;
        for (right, up) in [(-z, y), (z, y), (x, -z), (x, z), (x, y), (-x, y)] {
            self.face(right, up, size);
        }
    }

    fn sphere(&mut self, radius: f64, columns: u32, rows: u32) {
        self.grid(columns, rows, |u, row| {
            let normal = on_sphere(u, ratio(row, rows));
            (normal * radius, normal, [u, ratio(row, rows)])
        });
    }

    fn capsule(&mut self, radius: f64, height: f64) {
        let length = (PI * radius + height).max(f64::MIN_POSITIVE);
        self.grid(CAPSULE_SIDES, 2 * CAPSULE_END_ROWS + 1, |u, row| {
            let lower = u32::from(row > CAPSULE_END_ROWS);
            let latitude = ratio(row - lower, 2 * CAPSULE_END_ROWS);
            let drop = height * f64::from(lower);
            let normal = on_sphere(u, latitude);
            let v = ((latitude * PI * radius + drop) / length).clamp(0.0, 1.0);
            (normal * radius + DVec3::Y * (height / 2.0 - drop), normal, [u, v])
        });
    }

    fn cylinder(&mut self, top: f64, bottom: f64, height: f64) {
        let outwards = |u: f64| DVec3::new(sin(u * TAU), 0.0, cos(u * TAU));
        self.grid(ROUND_SIDES, 1, |u, row| {
            let (radius, y) = if row == 0 { (top, height / 2.0) } else { (bottom, -height / 2.0) };
            (outwards(u) * radius + DVec3::Y * y, outwards(u) * height + DVec3::Y * (bottom - top), [u, row.into()])
        });
        for (radius, normal, rim_row) in [(top, DVec3::Y, 1), (bottom, DVec3::NEG_Y, 0)] {
            if radius > 0.0 {
                self.grid(ROUND_SIDES, 1, |u, row| {
                    let spoke = if row == rim_row { outwards(u) } else { DVec3::ZERO };
                    let uv = [0.5 + spoke.z / 2.0, 0.5 - spoke.x * normal.y / 2.0];
                    (spoke * radius + normal * height / 2.0, normal, uv)
                });
            }
        }
    }

    fn torus(&mut self, radius: f64, tube: f64, segments: u32) {
        self.grid(segments, TUBE_SIDES, |u, row| {
            let turn = DQuat::from_rotation_z(u * TAU);
            let v = ratio(row, TUBE_SIDES);
            let normal = turn * DVec3::new(cos(v * TAU), 0.0, -sin(v * TAU));
            (turn * DVec3::X * radius + normal * tube, normal, [u, v])
        });
    }

    /// Cuts each face into rows of triangles and pushes their corners out to the sphere.
    fn polyhedron(&mut self, faces: &[[DVec3; 3]], radius: f64, detail: u32) {
        let cuts = detail + 1;
        for &[a, b, c] in faces {
            let at = |(i, j): (u32, u32)| (a + (b - a) * ratio(i, cuts) + (c - a) * ratio(j, cuts)).normalize();
            for (i, j) in (0..cuts).flat_map(|i| (0..cuts - i).map(move |j| (i, j))) {
                self.facet([(i, j), (i + 1, j), (i, j + 1)].map(at), radius, detail == 0);
                if i + j + 1 < cuts {
                    self.facet([(i + 1, j), (i + 1, j + 1), (i, j + 1)].map(at), radius, false);
                }
            }
        }
    }

    fn facet(&mut self, corners @ [a, b, c]: [DVec3; 3], radius: f64, is_flat: bool) {
        let longitude = |point: DVec3| atan2(point.z, -point.x) / TAU + 0.5;
        let middle = longitude(a + b + c);
        for corner in corners {
            // Each corner's u stays on the triangle's side of the seam; a pole has none of its own.
            let own = if corner.y.abs() > 1.0 - 1e-12 { middle } else { longitude(corner) };
            let uv = [own + (middle - own).round(), (FRAC_PI_2 - asin(corner.y.clamp(-1.0, 1.0))) / PI];
            self.indices.push(self.positions.len() as u32);
            self.vertex((corner * radius, if is_flat { (b - a).cross(c - a) } else { corner }, uv));
        }
    }
}

fn ratio(part: u32, whole: u32) -> f64 {
    f64::from(part) / f64::from(whole)
}

/// The point of the unit sphere that is `u` of the way round from -X, and `v` of the way down from the top.
fn on_sphere(u: f64, v: f64) -> DVec3 {
    // The sine of PI is not quite zero, which would leave a tiny hole at the lower pole.
    let ring = sin(v.min(1.0 - v) * PI);
    DVec3::new(-cos(u * TAU) * ring, cos(v * PI), sin(u * TAU) * ring)
}

fn tetrahedron() -> Vec<[DVec3; 3]> {
    let corners = [[1.0, 1.0, 1.0], [-1.0, -1.0, 1.0], [-1.0, 1.0, -1.0], [1.0, -1.0, -1.0]].map(DVec3::from);
    [[2, 1, 0], [0, 3, 2], [1, 3, 0], [2, 3, 1]].map(|face| face.map(|corner| corners[corner])).into()
}

/// Each pentagon is a fan from its first corner. Which corner that is decides the shape once `detail` is added.
fn dodecahedron() -> Vec<[DVec3; 3]> {
    #[rustfmt::skip]
    const PENTAGONS: [[usize; 5]; 12] = [
        [3, 11, 7, 15, 13], [7, 19, 17, 6, 15], [17, 4, 8, 10, 6], [8, 0, 16, 2, 10], [0, 12, 1, 18, 16],
        [6, 10, 2, 13, 15], [2, 16, 18, 3, 13], [18, 1, 9, 11, 3], [4, 14, 12, 0, 8], [11, 9, 5, 19, 7],
        [19, 5, 14, 4, 17], [1, 12, 14, 5, 9],
    ];
    let golden = (1.0 + 5.0_f64.sqrt()) / 2.0;
    let corner = |index: usize| {
        let sign = |bit: usize| if index & bit == 0 { -1.0 } else { 1.0 };
        match index {
            0..8 => DVec3::new(sign(4), sign(2), sign(1)),
            8..12 => DVec3::new(0.0, sign(2) / golden, sign(1) * golden),
            12..16 => DVec3::new(sign(2) / golden, sign(1) * golden, 0.0),
            _ => DVec3::new(sign(1) * golden, 0.0, sign(2) / golden),
        }
    };
    PENTAGONS.iter().flat_map(|ring| (1..4).map(|at| [ring[0], ring[at], ring[at + 1]].map(corner))).collect()
}
