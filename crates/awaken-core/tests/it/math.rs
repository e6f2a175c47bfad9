use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use awaken_core::components::{Camera, Transform};
use awaken_core::{Bounds, Color, Matrix, Quat, Vec3};

#[track_caller]
fn assert_near(found: Vec3, expected: [f64; 3]) {
    assert!(found.distance(expected.into()) < 1e-12, "{found:?} is not {expected:?}");
}

#[test]
fn vectors_add_scale_and_multiply() {
    let mut a = Vec3::new(1.0, 2.0, 3.0);
    let b = Vec3::new(4.0, -2.0, 0.5);
    assert_eq!((a + b).to_array(), [5.0, 0.0, 3.5]);
    assert_eq!((a - b).to_array(), [-3.0, 4.0, 2.5]);
    assert_eq!((a * b).to_array(), [4.0, -4.0, 1.5]);
    assert_eq!((2.0 * a / 4.0).to_array(), [0.5, 1.0, 1.5]);
    assert_eq!(a.dot(b), 1.5);
    assert_eq!(Vec3::X.cross(Vec3::Y), Vec3::Z);
    assert_eq!(a.lerp(b, 0.5).to_array(), [2.5, 0.0, 1.75]);
    assert_eq!([a, b, -a].into_iter().sum::<Vec3>(), b);
    a -= Vec3::ONE;
    a *= 3.0;
    assert_eq!(a.to_array(), [0.0, 3.0, 6.0]);
    assert_near(Vec3::new(0.0, 3.0, 4.0).normalize(), [0.0, 0.6, 0.8]);
    assert_eq!(Vec3::ZERO.normalize(), Vec3::ZERO);
    assert_eq!(Color::BLACK.lerp(Color::new(1.0, 2.0, 0.0, 0.0), 0.25), Color::new(0.25, 0.5, 0.0, 0.75));
}

#[test]
fn rotations_apply_right_to_left_whatever_their_length() {
    let about_y = Quat::from_axis_angle(Vec3::Y * 5.0, FRAC_PI_2);
    let about_x = Quat::new(3.0, 0.0, 0.0, 3.0);
    assert_near(about_y * Vec3::Z, [1.0, 0.0, 0.0]);
    assert_near(about_y * about_x * Vec3::Y, [1.0, 0.0, 0.0]);
    assert_near(about_x.inverse() * Vec3::Z, [0.0, 1.0, 0.0]);
    assert_eq!(Quat::new(0.0, 0.0, 0.0, 0.0) * Vec3::X, Vec3::X);
    assert_eq!(Quat::from_axis_angle(Vec3::ZERO, 1.0), Quat::IDENTITY);
}

#[test]
fn euler_angles_turn_about_the_turned_axes() {
    assert_near(Quat::from_euler_degrees(Vec3::new(90.0, 90.0, 0.0)) * Vec3::X, [0.0, 1.0, 0.0]);
    assert_eq!(Quat::from_euler_degrees(Vec3::new(0.0, 180.0, 0.0)), Quat::new(0.0, 1.0, 0.0, 0.0));
}

#[test]
fn looking_points_the_front_and_keeps_the_horizon_level() {
    for direction in [[0.6, 0.0, 0.8], [0.0, -1.0, 0.0], [-0.48, 0.8, -0.36], [0.0, 0.0, 1.0]] {
        let rotation = Quat::looking_along(Vec3::from(direction) * 7.0);
        assert_near(rotation * -Vec3::Z, direction);
        assert!((rotation * Vec3::X).y.abs() < 1e-12 && (rotation * Vec3::Y).y > -1e-12);
    }
    assert_eq!(Quat::looking_along(Vec3::ZERO), Quat::IDENTITY);
}

#[test]
fn srgb_bytes_survive_being_linear() {
    let grey = Color::from_srgb8([128, 0, 255, 51]);
    assert_near(Vec3::new(grey.r, grey.b, grey.a), [0.21586050011389926, 1.0, 0.2]);
    for byte in 0..=u8::MAX {
        assert_eq!(Color::from_srgb8([byte; 4]).to_srgb8(), [byte; 4]);
    }
    assert_eq!(Color::new(-1.0, 7.0, f64::NAN, 1.0).to_srgb8(), [0, 255, 0, 255]);
}

#[test]
fn slerp_goes_the_shorter_way_at_a_steady_speed() {
    let quarter_turn = Quat::new(0.0, -FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2);
    assert_near(Quat::IDENTITY.slerp(quarter_turn, 1.0 / 3.0) * Vec3::Z, [0.5, 0.0, 0.75f64.sqrt()]);
}

#[test]
fn normals_stay_square_to_a_stretched_mirrored_or_flattened_surface() {
    let scaled = |scale: [f64; 3]| Matrix::compose(scale.into(), Quat::IDENTITY, Vec3::ONE);
    let slope = Vec3::new(1.0, 1.0, 0.0);
    assert_near(scaled([3.0, 4.0, 1.0]).transform_normal(slope), [0.8, 0.6, 0.0]);
    assert_near(scaled([-3.0, 4.0, 1.0]).transform_normal(slope), [-0.8, 0.6, 0.0]);
    assert_near(scaled([1.0, 0.0, 1.0]).transform_normal(slope), [0.0, 1.0, 0.0]);
    assert_near(scaled([3.0, 4.0, 1.0]).transform_vector(slope), [3.0, 4.0, 0.0]);
}

#[test]
fn mirrored_and_flat_matrices_are_transforms_and_sheared_ones_are_not() {
    for scale in [[1, 2, 3], [1, -2, 3], [-1, -1, -1], [0, 2, 3], [1, 0, 3], [1, 2, 0], [0, 0, 3], [0, 0, 0]] {
        let rotation = Quat::new(0.1, 0.7, -0.1, 0.7);
        let matrix = Matrix::compose(scale.map(f64::from).into(), rotation, Vec3::new(1.0, 2.0, 3.0));
        assert!(Transform::from_matrix(&matrix).is_some(), "{scale:?}");
        assert_eq!(matrix.inverse().is_none(), scale.contains(&0));
    }
    let mut sheared = Matrix::IDENTITY;
    sheared.0[4] = 0.5;
    assert_eq!(Transform::from_matrix(&sheared), None);
}

#[test]
fn a_flat_matrix_has_no_inverse_however_it_is_turned_and_a_thin_or_far_one_has() {
    let turned = |height: f64| {
        let outer = Matrix::compose(Vec3::new(1.0, height, 1.0), Quat::new(0.1, 0.2, 0.3, 0.9), Vec3::ZERO);
        outer * Matrix::compose(Vec3::ONE, Quat::new(0.3, 0.5, 0.1, 0.7), Vec3::ZERO)
    };
    assert_eq!(turned(0.0).inverse(), None);
    assert!(turned(1e-9).inverse().is_some());
    assert!(Matrix::compose(Vec3::splat(1e-20), Quat::IDENTITY, Vec3::splat(1e15)).inverse().is_some());
}

#[test]
fn a_camera_projects_its_view_onto_depths_from_0_to_1() {
    let projected = |camera: &Camera, point: [f64; 3]| {
        let Matrix(parts) = camera.projection(2.0);
        let w = parts[11] * point[2] + parts[15];
        Matrix(parts).transform_point(point.into()) / w
    };
    let mut camera = Camera { fov_deg: 90.0, near: 1.0, far: 5.0, ..Default::default() };
    assert_near(projected(&camera, [2.0, 1.0, -1.0]), [1.0, 1.0, 0.0]);
    assert_near(projected(&camera, [-10.0, 2.5, -5.0]), [-1.0, 0.5, 1.0]);
    assert!(camera.projection(2.0).inverse().is_some());
    camera.ortho_height = Some(6.0);
    assert_near(projected(&camera, [6.0, 3.0, -1.0]), [1.0, 1.0, 0.0]);
    assert_near(projected(&camera, [-6.0, 1.5, -5.0]), [-1.0, 0.5, 1.0]);

    let facing_left = Quat::from_axis_angle(Vec3::Y, FRAC_PI_2);
    let view = Camera::view(&Matrix::compose(Vec3::new(2.0, 3.0, 4.0), facing_left, Vec3::X * 10.0));
    assert_near(view.transform_point(Vec3::new(6.0, 1.0, -2.0)), [2.0, 1.0, -4.0]);
}

#[test]
fn bounds_hold_the_finite_points() {
    let points = [[1.0, 5.0, -1.0], [f64::NAN, 9.0, 9.0], [3.0, 1.0, 0.0]].map(Vec3::from);
    let bounds = Bounds::of(points).unwrap();
    assert_eq!((bounds.size().to_array(), bounds.center().to_array()), ([2.0, 4.0, 1.0], [2.0, 3.0, -0.5]));
    assert_eq!(points.map(|point| bounds.contains(point)), [true, false, true]);
    assert!(!bounds.contains(Vec3::ZERO));
    assert_eq!(Bounds::of([]), None);

    let turn = Matrix::compose(Vec3::ONE, Quat::from_axis_angle(Vec3::Z, FRAC_PI_2), Vec3::Z);
    let turned = bounds.transformed(&turn).unwrap();
    assert_near(turned.min, [-5.0, 1.0, 0.0]);
    assert_near(turned.max, [-1.0, 3.0, 1.0]);
}

#[test]
fn glam_gets_the_same_transform() {
    let (scale, rotation) = (Vec3::new(1.0, 2.0, 3.0), Quat::new(0.0, 0.6, 0.0, 0.8));
    let ours = Matrix::compose(scale, rotation, Vec3::X);
    let theirs = glam::Mat4::from_scale_rotation_translation(scale.into(), rotation.into(), Vec3::X.into());
    assert!(theirs.abs_diff_eq(ours.into(), 1e-6));
    assert_eq!(Matrix::from(glam::DMat4::from(ours)), ours);
    assert_eq!(Vec3::from(theirs.transform_point3(glam::Vec3::Y)), Vec3::new(1.0, 2.0, 0.0));
}

#[cfg(feature = "mint")]
#[test]
fn mint_gets_each_part_in_its_place() {
    let rotation = mint::Quaternion::<f32>::from(Quat::new(1.0, 2.0, 3.0, 4.0));
    assert_eq!((rotation.v.x, rotation.s), (1.0, 4.0));
    assert_eq!(Quat::from(rotation), Quat::new(1.0, 2.0, 3.0, 4.0));
    let moved = Matrix::compose(Vec3::ONE, Quat::IDENTITY, Vec3::new(5.0, 6.0, 7.0));
    let matrix = mint::ColumnMatrix4::<f64>::from(moved);
    assert_eq!(matrix.w.y, 6.0);
    assert_eq!(Matrix::from(matrix), moved);
    assert_eq!(Vec3::from(mint::Point3::<f32>::from(Vec3::Y)), Vec3::Y);
}
