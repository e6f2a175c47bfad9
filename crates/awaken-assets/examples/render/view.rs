//! From the world to the picture.

#![expect(clippy::disallowed_methods, reason = "the last bit of a float does not matter here")]

use awaken_assets::core::components::Camera;
use awaken_assets::core::{Bounds, Matrix, Quat, Vec3};

/// A camera in its place.
pub(crate) struct View {
    camera: Camera,
    from_world: Matrix,
}

impl View {
    /// It turns towards what it follows.
    pub(crate) fn of_camera(camera: &Camera, matrix: &Matrix, followed: Option<Matrix>) -> View {
        let position = matrix.translation();
        let facing =
            |target: Matrix| Matrix::compose(Vec3::ONE, Quat::looking_along(target.translation() - position), position);
        View { camera: camera.clone(), from_world: Camera::view(&followed.map_or(*matrix, facing)) }
    }

    /// From the front, a little to the right and above, with all of `bounds` in sight.
    pub(crate) fn around(bounds: Bounds) -> View {
        let fov_deg: f64 = 30.0;
        let radius = bounds.size().length() / 2.0;
        let distance = radius / (fov_deg / 2.0).to_radians().sin();
        let rotation = Quat::from_axis_angle(Vec3::Y, 0.6) * Quat::from_axis_angle(Vec3::X, -0.4);
        let position = bounds.center() + rotation * Vec3::Z * distance;
        let camera = Camera { fov_deg, near: distance - radius, far: distance + radius, ..Default::default() };
        View::of_camera(&camera, &Matrix::compose(Vec3::ONE, rotation, position), None)
    }

    /// How far in front of the camera a point is.
    pub(crate) fn depth_of(&self, point: Vec3) -> f64 {
        -self.from_world.transform_point(point).z
    }

    /// The nearest and the farthest depth that are drawn.
    pub(crate) fn depth_range(&self) -> (f64, f64) {
        (self.camera.near.max(f64::EPSILON), self.camera.far)
    }

    /// A point's x and y from the picture's centre, where 1 is half its height, and what they were divided by.
    pub(crate) fn project(&self, point: Vec3) -> (f64, f64, f64) {
        let seen = self.from_world.transform_point(point);
        let half_height = match self.camera.ortho_height {
            Some(height) => height / 2.0,
            None => -seen.z * (self.camera.fov_deg / 2.0).to_radians().tan(),
        };
        (seen.x / half_height, seen.y / half_height, half_height)
    }
}
