#![doc = include_str!("../README.md")]

mod budget;
mod bytes;
pub mod codes;
pub mod components;
mod context;
mod diagnostic;
mod error;
#[doc(hidden)]
pub mod internal;
pub mod json;
mod limits;
mod math;
pub mod reflect;
mod scene;
mod suggest;
mod world;

pub use budget::format_size;
pub use bytes::Bytes;
pub use context::{Context, Phase, Progress};
pub use diagnostic::{Code, Diagnostic, Outcome, Position, Severity};
pub use error::{Error, Result};
pub use json::{Json, JsonRef};
pub use limits::Limits;
pub use math::{Color, Matrix, Quat, Vec3};
pub use reflect::{Component, Field, FieldSpec, FieldType, Origin, Record, Registry};
pub use scene::{
    Entity, Hierarchy, SCENE_MIGRATIONS, SCENE_VERSION, Scene, SceneEntity, SceneMigration, migrate_scene,
    validate_scene,
};
pub use suggest::{did_you_mean, misspelt_field, nearest_names};
pub use world::World;
