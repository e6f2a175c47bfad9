//! The shapes of `primitives`.

use std::f32::consts::PI;

use awaken_assets::MeshData;
use awaken_assets::core::{Limits, codes};
use awaken_assets::primitives::{Primitive, built_in};
use glam::Vec3;

fn triangles(mesh: &MeshData) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.indices.as_chunks::<3>().0.iter().map(|face| face.map(|index| mesh.positions[index as usize].into()))
}

fn assert_normals_follow_faces(mesh: &MeshData) {
    for (&index, [a, b, c]) in mesh.indices.iter().step_by(3).zip(triangles(mesh)) {
        let normal = Vec3::from(mesh.normals.as_ref().unwrap()[index as usize]);
        assert!(normal.is_normalized() && normal.dot((b - a).cross(c - a).normalize()) > 0.5, "{normal} at {a}");
    }
}

#[test]
fn solids_are_closed_face_outwards_and_have_the_triangles_of_three_js() {
    let cases = [
        (Primitive::Box { width: 1.0, height: 2.0, depth: 3.0 }, 12, 6.0, 1e-6),
        (Primitive::Sphere { radius: 1.0, width_segments: 32, height_segments: 16 }, 960, 4.0 / 3.0 * PI, 0.02),
        (Primitive::Cylinder { radius_top: 1.0, radius_bottom: 1.0, height: 2.0 }, 128, 2.0 * PI, 0.01),
        (Primitive::Cylinder { radius_top: 0.0, radius_bottom: 1.0, height: 3.0 }, 64, PI, 0.01),
        (Primitive::Torus { radius: 1.0, tube: 0.4, segments: 48 }, 1152, 2.0 * PI * PI * 0.16, 0.05),
        (Primitive::Capsule { radius: 1.0, height: 1.0 }, 128, 7.0 / 3.0 * PI, 0.13),
        (Primitive::Tetrahedron { radius: 1.0, detail: 0 }, 4, 0.5132, 1e-4),
        (Primitive::Dodecahedron { radius: 1.0, detail: 0 }, 36, 2.7852, 1e-4),
        (Primitive::Dodecahedron { radius: 1.0, detail: 5 }, 1296, 4.0 / 3.0 * PI, 0.02),
    ];
    for (shape, count, volume, tolerance) in cases {
        let mesh = shape.mesh(&Limits::default()).unwrap();
        assert_eq!(triangles(&mesh).count(), count, "{shape:?}");
        // Measured from off centre, the sum is the volume only if the surface is closed.
        let found: f32 = triangles(&mesh).map(|[a, b, c]| (a - 1.0).dot((b - 1.0).cross(c - 1.0)) / 6.0).sum();
        assert!((found / volume - 1.0).abs() <= tolerance, "{shape:?} holds {found}");
        assert_normals_follow_faces(&mesh);
    }
}

#[test]
fn built_in_meshes_fit_the_unit_cube() {
    let flat = Vec3::new(0.5, 0.0, 0.5);
    let slim = Vec3::new(0.25, 0.5, 0.25);
    let solids = ["cube", "sphere", "cylinder", "cone"].map(|id| (id, Vec3::splat(0.5)));
    for (id, corner) in
        solids.into_iter().chain([("capsule", slim), ("plane", flat), ("quad", Vec3::new(0.5, 0.5, 0.0))])
    {
        let mesh = built_in(id).unwrap();
        let reach = mesh.positions.iter().fold(Vec3::ZERO, |reach, &point| reach.max(Vec3::from(point).abs()));
        assert!(reach.abs_diff_eq(corner, 1e-6), "{id} reaches {reach}");
        assert_normals_follow_faces(&mesh);
    }
    assert_eq!(built_in("plane").unwrap().normals.unwrap()[0], [0.0, 1.0, 0.0]);
    assert_eq!(built_in("quad").unwrap().normals.unwrap()[0], [0.0, 0.0, 1.0]);
    assert!(built_in("teapot").is_none());
}

#[test]
fn too_many_segments_are_refused_before_any_is_made() {
    let sphere = Primitive::Sphere { radius: 1.0, width_segments: u32::MAX, height_segments: u32::MAX };
    for shape in [sphere, Primitive::Tetrahedron { radius: 1.0, detail: u32::MAX }] {
        assert_eq!(shape.mesh(&Limits::default()).unwrap_err().kind(), codes::LIMIT);
    }
}
