//! The camera and its three projections.

use awaken_assets::core::Result;

use crate::bg2::{Component, Protocol, SceneData, Serializable, Synchronous};

const METHOD: &str = "projectionMethod";
const PERSPECTIVE: &str = "PerspectiveProjectionMethod";
const OPTICAL: &str = "OpticalProjectionMethod";
const ORTHOGRAPHIC: &str = "OrthographicProjectionStrategy";

/// How a [`Camera`] maps the world to the window.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// By angle.
    Perspective {
        /// The full vertical angle, in degrees.
        fov: f64,
    },
    /// By lens.
    Optical {
        /// In millimetres.
        focal_length: f64,
        /// The height of the film, in millimetres.
        frame_size: f64,
    },
    /// Without perspective.
    Orthographic {
        /// The full width of the view.
        view_width: f64,
    },
}

impl Projection {
    /// The full vertical angle in degrees, as bg2 2.x has it; `None` without perspective.
    pub fn vertical_fov(self) -> Option<f64> {
        match self {
            Projection::Perspective { fov } => Some(fov),
            Projection::Optical { focal_length, frame_size } => {
                Some(2.0 * libm::atan2(frame_size, 2.0 * focal_length).to_degrees())
            }
            Projection::Orthographic { .. } => None,
        }
    }
}

/// Looks along its node's -Z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Whether the scene is seen through it.
    pub is_main: bool,
    /// The distance at which it is sharp.
    pub focus_distance: f64,
    /// 60 degrees of perspective by default.
    pub projection: Projection,
    /// The nearest distance drawn.
    pub near: f64,
    /// The farthest distance drawn.
    pub far: f64,
}

impl Default for Camera {
    fn default() -> Camera {
        let projection = Projection::Perspective { fov: 60.0 };
        Camera { is_main: false, focus_distance: 5.0, projection, near: 0.1, far: 100.0 }
    }
}

impl Camera {
    /// A method of a type that is not known leaves the defaults, as it does in the engines.
    fn read_method(&mut self, method: &SceneData) -> Result<()> {
        let number = |key, default: f64| method.get(key).map(|value| value.unwrap_or(default));
        self.projection = match method.type_name().as_str() {
            PERSPECTIVE => Projection::Perspective { fov: number("fov", 60.0)? },
            OPTICAL => Projection::Optical {
                focal_length: number("focalLength", 50.0)?,
                frame_size: number("frameSize", 35.0)?,
            },
            ORTHOGRAPHIC => Projection::Orthographic { view_width: number("viewWidth", 100.0)? },
            _ => return Ok(()),
        };
        self.near = number("near", 0.1)?;
        self.far = number("far", 1000.0)?;
        Ok(())
    }

    /// Writes every field, because bg2 1.4 fills none in.
    fn write_method(&self, method: &mut SceneData) -> Result<()> {
        let (type_name, fields) = match self.projection {
            Projection::Perspective { fov } => (PERSPECTIVE, vec![("fov", fov)]),
            Projection::Optical { focal_length, frame_size } => {
                (OPTICAL, vec![("focalLength", focal_length), ("frameSize", frame_size)])
            }
            Projection::Orthographic { view_width } => (ORTHOGRAPHIC, vec![("viewWidth", view_width)]),
        };
        method.put("type", type_name);
        method.set("near", &self.near)?;
        method.set("far", &self.far)?;
        for (key, value) in fields {
            method.set(key, &value)?;
        }
        Ok(())
    }
}

impl Protocol for Camera {
    type Form = Synchronous;
}

impl Component for Camera {
    const TYPE: &'static str = "Camera";
}

impl Serializable for Camera {
    fn serialize(&self, data: &mut SceneData) -> Result<()> {
        data.set("isMain", &self.is_main)?;
        data.set("focusDistance", &self.focus_distance)?;
        let mut method = data.find(METHOD).unwrap_or_default();
        self.write_method(&mut method).map_err(|error| error.at(format_args!("/{METHOD}")))?;
        data.set(METHOD, &method)
    }

    fn deserialize(&mut self, data: &SceneData) -> Result<()> {
        let mut camera = Camera::default();
        camera.is_main = data.get("isMain")?.unwrap_or(camera.is_main);
        camera.focus_distance = data.get("focusDistance")?.unwrap_or(camera.focus_distance);
        let method = data.get(METHOD)?.unwrap_or_default();
        camera.read_method(&method).map_err(|error| error.at(format_args!("/{METHOD}")))?;
        *self = camera;
        Ok(())
    }
}
