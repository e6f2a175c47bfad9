//! Importing into a project that remembers its models' files, and importing those again.
//!
//! Invariant: a job that fails leaves the project as it was.

mod again;
mod clips;
mod first;
mod job;
mod paths;
mod sources;
mod update;

pub use again::{reimport, reimport_among};
pub use first::{ImportReport, import_files, import_files_searching};
pub use job::ImportJob;
pub use sources::move_sources;
pub use update::ReimportReport;
