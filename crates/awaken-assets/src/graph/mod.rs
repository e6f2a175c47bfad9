//! Who refers to which asset: the one graph behind shipping, pruning, renaming, validation and packages.
//!
//! A *declared* reference is a field that is known to hold an asset's id, and an *import* is a path that a script
//! loads. A *mention* is any other string that equals an id: in unknown data, in a script's `params`, or in its source.
//! Every [kind](ReferenceKind) keeps its target; only the first two can be missing.
//!
//! ```
//! use awaken_assets::graph::ReferenceGraph;
//! use awaken_assets::records::Material;
//! use awaken_assets::{ProjectBundle, core::Context};
//!
//! let mut project = ProjectBundle::new();
//! project.insert("oak", &Material { albedo: "wood".into(), ..Material::default() })?;
//!
//! let graph = ReferenceGraph::of(&project, &Context::default());
//! let missing: Vec<String> = graph.missing().map(ToString::to_string).collect();
//! assert_eq!(missing, ["materials:oak, albedo needs textures:wood"]);
//! # Ok::<(), awaken_assets::Error>(())
//! ```

mod collect;
pub(crate) mod defaults;
mod edges;
mod groups;
mod index;
mod lost_names;
mod missing;
pub(crate) mod modules;
mod reach;
mod reference;
pub(crate) mod script;
mod unlisted;

pub use edges::ReferenceGraph;
pub use index::{Index, is_built_in};
pub(crate) use lost_names::lost_names;
pub(crate) use missing::report_missing;
pub use modules::{imported_script, is_relative_import};
pub use reach::Reach;
pub(crate) use reference::ImportPath;
pub use reference::{Reference, ReferenceKind, Referrer};
pub use unlisted::{built_in_assets, default_material};
