#![doc = include_str!("../README.md")]

mod change;
pub mod codes;
mod conflict;
mod location;
mod loose;
mod outline;
mod project;
mod scene;
mod sequence;
mod value;
mod version;

pub use awaken_content as content;
pub use awaken_content::assets::{self, core};
pub use change::{Change, DiffOptions, Op};
pub use conflict::{Conflict, MergeOptions, Merged, Side};
pub use project::{diff_projects, merge_projects};
pub use scene::{diff_scenes, merge_scenes};
pub use version::{Version, diff, merge};
