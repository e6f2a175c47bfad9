#![doc = include_str!("../README.md")]

pub mod as_json;
mod budget;
mod bytes;
pub mod codes;
pub mod components;
mod context;
mod diagnostic;
mod entity;
mod error;
#[doc(hidden)]
pub mod internal;
pub mod json;
mod limit;
mod limits;
mod math;
mod outcome;
pub mod reflect;
mod scene;
mod size;
mod suggest;
#[cfg(feature = "ts")]
mod ts;
mod world;

pub use bytes::Bytes;
pub use context::{Context, Phase, Progress};
pub use diagnostic::{Code, Diagnostic, Position, Severity};
pub use entity::Entity;
pub use error::{Error, Result};
pub use json::{Json, JsonRef};
pub use limit::Limit;
pub use limits::Limits;
pub use math::{Bounds, Color, Matrix, Quat, Vec3};
pub use outcome::Outcome;
pub use reflect::{Component, Field, FieldSpec, FieldType, Origin, Record, Registry};
pub use scene::{
    Hierarchy, SCENE_MIGRATIONS, SCENE_VERSION, Scene, SceneEntity, SceneMigration, SceneTree, migrate_scene,
    validate_scene,
};
pub use size::format_size;
pub use suggest::{misspelt_field, nearest_names, typo_hint};
pub use world::World;
