//! A project in memory: reading, upgrading, changing and writing it.

mod bundle;
mod io;
mod legacy;
mod magic;
mod open_scene;
mod upgrade;

pub use bundle::ProjectBundle;
pub(crate) use io::read_leniently;
pub use io::{decode_project, decode_project_with, encode_project, is_package, metadata_end};
pub use legacy::encode_project_v3;
pub use magic::is_project;
pub use upgrade::{PROJECT_UPGRADES, PROJECT_VERSION, ProjectUpgrade};
