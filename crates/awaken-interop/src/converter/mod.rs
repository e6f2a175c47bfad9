//! What a converter is built from, so that every format treats the same data in the same way.
//!
//! An export reads a project through a [`Source`], an import fills one through a [`Sink`], and both gather their
//! warnings in [`Notes`]. The project itself is the only scene model: each format keeps its own extra data in it, under
//! its key, for the round trip.
//!
//! ```
//! use awaken_interop::assets::ProjectBundle;
//! use awaken_interop::assets::core::components::MeshRenderer;
//! use awaken_interop::assets::core::{Context, Outcome, Result, World};
//! use awaken_interop::converter::{Notes, Source};
//! use awaken_interop::{Export, ExportOptions};
//!
//! /// A format with a line for each mesh that is drawn.
//! fn from_project(project: &ProjectBundle, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
//!     let mut notes = Notes::default();
//!     let source = Source::new(project, "list", options, context, &mut notes)?;
//!     let mut text = String::new();
//!     for index in 0..source.entities.len() {
//!         if let Some(drawing) = source.drawing(index, &mut notes)? {
//!             let corners = source.mesh(&drawing.renderer.mesh)?.indices.len();
//!             text += &format!("{} triangles\n", corners / 3);
//!         }
//!     }
//!     notes.leave_out_components(&source.entities, &["Transform", "MeshRenderer"]);
//!     Ok(Outcome::new(Export::new(text.into_bytes()), notes.finish("the list")))
//! }
//!
//! let mut world = World::new();
//! for mesh in ["cube", "gone"] {
//!     let entity = world.spawn(mesh, None)?;
//!     world.insert(entity, &MeshRenderer { mesh: mesh.into(), ..Default::default() })?;
//! }
//! let project = ProjectBundle::with_scene("Yard", world.save());
//! let exported = from_project(&project, &ExportOptions::default(), &Context::default())?;
//! assert_eq!(exported.value.main, b"12 triangles\n");
//! assert_eq!(exported.diagnostics[0].code.name(), "not-found");
//! # Ok::<(), awaken_interop::assets::Error>(())
//! ```

pub mod ids;
pub mod job;
mod layout;
pub mod mesh;
mod notes;
mod sink;
mod source;
mod standing;
#[cfg(test)]
pub mod testing;

pub use notes::{Notes, errors_as_warnings};
pub use sink::Sink;
pub use source::{Drawing, Source};
pub use standing::{StandingMesh, StandingMeshes};
