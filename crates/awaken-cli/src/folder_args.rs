//! What `unpack`, `pack`, `check` and `sync` share: their arguments, and the words for what they wrote.

use std::path::{Path, PathBuf};

use awaken_assets::core::{Error, Result};
use awaken_assets::folder::{self, Options};
use awaken_toolkit::codes::USAGE;

use crate::reply::{Reply, path_json};
use crate::write_args::DryRun;

/// The folder that goes with the FILE of `unpack`, `check` or `sync`.
pub(crate) fn for_file(file: &Path, named: Option<PathBuf>) -> Result<PathBuf> {
    if folder::is_project_folder(file) {
        let remedy = format!("name a file, such as {}", folder::default_file(file).display());
        return Err(Error::new(USAGE, "this is the folder").with_remedy(remedy).in_file(file));
    }
    Ok(named.unwrap_or_else(|| folder::default_folder(file)))
}

/// The flags of `pack` and `unpack`.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Overwrite {
    /// Overwrite the other side, keeping a backup, even if both changed or it is damaged
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub(crate) write: DryRun,
}

impl Overwrite {
    pub(crate) fn options(self) -> Options {
        let mut options = Options::default();
        options.force = self.force;
        options.dry_run = self.write.dry_run;
        options
    }
}

/// The JSON keys of `pack` and `unpack`.
pub(crate) fn reply_of(file: &Path, folder: &Path, written: &folder::Changes) -> Reply {
    let mut reply = Reply::default();
    reply.set("file", path_json(file));
    reply.set("folder", path_json(folder));
    reply.set("changed", written.file_written || !written.written.is_empty() || !written.removed.is_empty());
    reply.set_list("written", &written.written);
    reply.set_list("removed", &written.removed);
    reply.set_list("backups", written.backups.iter().map(|backup| backup.display()));
    reply
}

/// Says where what was replaced is kept, and notes whether anything was written.
pub(crate) fn tell_backups(reply: &mut Reply, written: &folder::Changes, write: DryRun) {
    let verb = write.verb("would keep", "kept");
    for backup in &written.backups {
        reply.line(format_args!("{verb} what was replaced in {}", backup.display()));
    }
    reply.has_written = !write.dry_run && *written != folder::Changes::default();
}
