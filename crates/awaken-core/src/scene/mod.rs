//! Scenes as they are stored: a version and a flat list of entities.

mod decode;
pub(crate) mod default_references;
mod entity;
mod hierarchy;
pub(crate) mod label;
mod migrate;
pub(crate) mod possible_ids;
mod stored;
mod tree;
mod validate;
mod values;

pub use entity::SceneEntity;
pub use hierarchy::Hierarchy;
pub use migrate::{SCENE_MIGRATIONS, SceneMigration, migrate_scene};
pub use stored::{SCENE_VERSION, Scene};
pub use tree::SceneTree;
pub(crate) use validate::dangling;
pub use validate::{is_valid_component, validate_scene};
