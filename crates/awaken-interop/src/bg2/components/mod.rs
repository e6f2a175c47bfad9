//! The components that bg2 itself defines.

mod camera;
mod drawable;
mod light;
mod transform;

pub use camera::{Camera, Projection};
pub(super) use drawable::MODEL_EXTENSIONS;
pub use drawable::{Drawable, Texture};
pub use light::{Light, LightType};
pub use transform::Transform;
