//! What a caller asks of a write to a folder or its file, and is told afterwards.

use std::path::PathBuf;

/// How a folder or its file is written. Start from [`Options::default`] and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Overwrite the other side, after backing it up, even if both changed or it cannot be read.
    pub force: bool,
    /// Change nothing, and report what would be done.
    pub dry_run: bool,
    /// Back up what is overwritten even if it holds no edit of its own.
    pub back_up: bool,
    /// Whether [`save`](super::save) also rewrites a JSON file that differs only in its layout or encoding.
    pub lay_out: bool,
    /// Whether to move the files that no index names to `.sync/removed/`. Unless told, only [`unpack`](super::unpack()) does.
    pub sweep: Option<bool>,
}

/// What was written, or in a dry run would be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The folder's files that are new or changed, from its top.
    pub written: Vec<String>,
    /// The folder's files that are gone.
    pub removed: Vec<String>,
    /// Whether the project file changed.
    pub file_written: bool,
    /// The files and folders that hold what was overwritten.
    pub backups: Vec<PathBuf>,
}
