//! Changes to the assets of a game as it is exported, such as those that make it small.
//!
//! Invariant: a step changes the ship file and never the project, and a file in which the steps leave an error that
//! validation would find is refused.
//!
//! ```
//! use awaken_assets::records::Material;
//! use awaken_assets::ship::steps::edit_each;
//! use awaken_assets::ship::{ShipOptions, bundle_to_scene_file};
//! use awaken_assets::{Pattern, ProjectBundle, core::Scene};
//!
//! let mut project = ProjectBundle::with_scene("Main", Scene::default());
//! project.insert("gold", &Material { name: "Gold, second try".into(), ..Default::default() })?;
//!
//! let mut options = ShipOptions::default();
//! options.keep.push(Pattern::new("materials:*"));
//! options.steps.push(edit_each(|id, material: &mut Material| {
//!     material.name = id.to_owned();
//!     Ok(())
//! }));
//! let shipped = bundle_to_scene_file(&project, &options)?.value;
//! assert_eq!(shipped.file.get::<Material>("gold")?.name, "gold");
//! # Ok::<(), awaken_assets::Error>(())
//! ```

mod change;
mod clips;
mod edit_each;
mod equal;
mod game;
mod merge;
#[cfg(feature = "meshopt")]
mod meshes;
#[cfg(feature = "optimize")]
mod optimize;
mod run;
mod scripts;
mod step;
#[cfg(feature = "lossy-webp")]
mod textures;
mod unknown;

pub use change::{Change, Loss};
pub use clips::ReduceClips;
pub use edit_each::edit_each;
pub use equal::MergeEqual;
pub use game::Game;
#[cfg(feature = "meshopt")]
pub use meshes::OptimizeMeshes;
#[cfg(feature = "optimize")]
pub use optimize::Optimize;
pub use run::Effects;
pub(super) use run::run;
#[cfg(feature = "minify")]
pub use scripts::MinifyScripts;
pub use scripts::StripSources;
pub use step::{Prepared, Step};
#[cfg(feature = "lossy-webp")]
pub use textures::CompressTextures;
