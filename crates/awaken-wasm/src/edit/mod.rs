//! The commands that edit a project.

mod assets;
pub mod entities;
