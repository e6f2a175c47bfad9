//! Importing into a project that remembers its models' files, and importing those again.
//!
//! Invariant: a job that fails leaves the project as it was.

mod again;
mod clips;
mod first;
mod paths;
mod sources;
mod update;

pub use again::reimport;
pub use first::{ImportJob, ImportReport, import_files};
pub use sources::move_sources;
pub use update::ReimportReport;
