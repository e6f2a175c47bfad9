#![doc = include_str!("../README.md")]

mod change;
pub mod codes;
mod conflict;
mod display;
mod learn;
mod location;
mod loose;
mod member;
mod merge_base;
mod outline;
mod plan;
mod project;
mod reimport;
mod resolver;
mod scene;
mod sequence;
mod subject;
mod three_way;
mod validity;
mod value;
mod version;

pub use awaken_content as content;
pub use awaken_content::assets::{self, core};
pub use change::{Change, ChangeKind, DiffOptions, Op};
pub use conflict::{Conflict, ConflictKind, MergeOptions, Merged};
pub use learn::{FieldPath, Learned, LearnedField, Learner, Meaning, Owner, UndecidedField};
pub use merge_base::MergeBase;
pub use plan::MergePlan;
pub use project::{diff_projects, merge_projects};
pub use reimport::{NewExport, Reimported, merge_exports, take_snapshots};
pub use scene::{diff_scenes, merge_scenes};
pub use sequence::unified_diff;
pub use subject::Subject;
pub use three_way::Side;
pub use version::{Version, diff, merge};
