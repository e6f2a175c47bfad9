//! What a transaction commits: one replaced file, or the journal of a folder.

use std::path::PathBuf;

use awaken_core::{Context, Result};

use super::fingerprint::Fingerprint;
use super::undo::UndoLog;

/// Something that is ready to take effect by renames alone. Dropping it clears away what it has staged.
pub(crate) trait Change {
    /// Nothing can fail after the last change, so that one need not be undone once it has succeeded.
    fn apply(&mut self, log: &mut UndoLog, is_last: bool, context: &Context) -> Result<()>;

    /// Tidies up once every change is applied, and returns each file that came or went.
    fn finish(&mut self) -> Vec<ChangedFile>;
}

pub(crate) struct ChangedFile {
    pub(crate) real_path: PathBuf,
    /// `None` for a file that was removed.
    pub(crate) content: Option<Fingerprint>,
}
