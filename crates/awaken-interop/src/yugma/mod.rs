//! Yugma scenes: JSON files, stored documents and share links.
//!
//! ```
//! use awaken_interop::assets::core::Context;
//! use awaken_interop::yugma::{Document, Object, ObjectKind};
//!
//! let mut document = Document::default();
//! document.scene.insert(Object { id: "ball".into(), kind: ObjectKind::Sphere, ..Object::default() });
//! let link = document.share_link("https://example.com/view")?;
//! assert_eq!(Document::decode(link.as_bytes(), &Context::default())?.value, document);
//! # Ok::<(), awaken_interop::assets::core::Error>(())
//! ```

mod check;
pub mod codes;
mod document;
mod export;
mod gltf_model;
mod import;
mod link;
mod lz;
mod material;
mod placement;
mod preserved;
mod records;
mod shape;

pub use document::{Document, has_keys, is_share_link, sniff};
pub use export::{from_project, from_project_as_link};
pub use import::{json_to_project, to_glb, to_project, validate, validate_json};
pub use records::{
    Environment, Geometry, HdriPreset, Material, Meta, Object, ObjectKind, Relationships, Scene, Transform,
};
