//! A project as a folder, for the commands that take either form.

use std::path::{Path, PathBuf};

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Error, Outcome, Result};
use awaken_assets::files::{Transaction, Written};
use awaken_assets::folder::{self, Options};

use crate::codes;
use crate::opened::DryRun;
use crate::reply::{Reply, path_json};

const MOST_FILES_LISTED: usize = 40;

/// The folder that goes with the FILE of `unpack`, `check` or `sync`.
pub(crate) fn for_file(file: &Path, named: Option<PathBuf>) -> Result<PathBuf> {
    if folder::is_project_folder(file) {
        let message = format!("this is the folder; name a file, such as {}", folder::default_file(file).display());
        return Err(Error::new(codes::USAGE, message).in_file(file));
    }
    Ok(named.unwrap_or_else(|| folder::default_folder(file)))
}

/// Saves a project to a folder, with the result that a save to a file has.
pub(crate) fn save(
    transaction: &mut Transaction,
    project: &ProjectBundle,
    path: &Path,
    options: &Options,
) -> Result<Outcome<Written>> {
    Ok(folder::save_in(transaction, project, path, options)?.map(|saved| {
        let mut written = Written::default();
        written.changed = !saved.written.is_empty() || !saved.removed.is_empty();
        written.backup = saved.backups.into_iter().next().filter(|_| !transaction.is_dry_run());
        written
    }))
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
        (options.force, options.dry_run) = (self.force, self.write.dry_run);
        options
    }
}

/// The JSON keys of `pack` and `unpack`.
pub(crate) fn reply_of(file: &Path, folder: &Path, written: &folder::Written) -> Reply {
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
pub(crate) fn tell_backups(reply: &mut Reply, written: &folder::Written, write: DryRun) {
    let verb = if write.dry_run { "would keep" } else { "kept" };
    for backup in &written.backups {
        reply.line(format_args!("{verb} what was replaced in {}", backup.display()));
    }
    reply.has_written = !write.dry_run && *written != folder::Written::default();
}

/// Adds a line for each file, up to a screenful.
pub(crate) fn list_files(reply: &mut Reply, prefix: &str, files: &[String]) {
    files.iter().take(MOST_FILES_LISTED).for_each(|file| reply.line(format_args!("  {prefix}{file}")));
    if let more @ 1.. = files.len().saturating_sub(MOST_FILES_LISTED) {
        reply.line(format_args!("  and {more} more; --json lists them all"));
    }
}
