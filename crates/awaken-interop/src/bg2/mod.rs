//! bg2 engine's serialization protocol, its `.vitscnj` scenes, and its `.bg2` and `.vwglb` models.
//!
//! ```
//! use awaken_interop::MemoryFiles;
//! use awaken_interop::assets::core::Context;
//! use awaken_interop::bg2::{AnyComponent, Light, Node, Registry, Scene, block_on};
//!
//! let mut sun = Node::new("Sun");
//! sun.components.push(AnyComponent::new(Light::default()));
//! let mut files = MemoryFiles::default();
//! let text = block_on(Scene::new(vec![sun]).save(&mut files))?;
//!
//! let scene = block_on(Scene::load(text.as_bytes(), &Registry::default(), &files, &Context::default()))?.value;
//! assert_eq!(scene.nodes[0].get::<Light>().map(|light| light.spot_cutoff), Some(20.0));
//! # Ok::<(), awaken_interop::assets::core::Error>(())
//! ```

pub mod codes;
mod components;
mod data;
mod dialect;
mod export;
mod import;
mod mapping;
mod model;
mod preserved;
mod protocol;
mod registry;
mod scene;

pub use components::{Camera, Drawable, Light, LightType, Projection, Texture, Transform};
pub use data::SceneData;
pub use dialect::parse_json;
pub use export::{from_project, model_from_project};
pub use import::{json_to_project, to_project, validate, validate_json};
pub use model::{Map, Material, Model, PolyList, Surface, is_model};
pub use protocol::{
    AsyncSerializable, Asynchronous, Component, Loader, Pending, Protocol, Serializable, Synchronous, Writer, block_on,
};
pub use registry::{AnyComponent, Registry};
pub use scene::{Node, Scene, has_keys, is_scene};

/// Whether a file is a bg2 scene or model.
pub fn sniff(file: &[u8]) -> bool {
    is_model(file) || is_scene(file)
}
