//! A project as a folder, for the commands that take either form.

use std::path::{Path, PathBuf};

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic, Error, Outcome, Result};
use awaken_assets::files::{WriteOptions, Written};
use awaken_assets::folder::{self, Options, State};

use crate::codes;
use crate::opened::DryRun;
use crate::reply::{Reply, path_json};

const MOST_FILES_LISTED: usize = 40;

/// The unpacked folder that `path` lies in.
pub(crate) fn holding(path: &Path) -> Option<&Path> {
    let mut folders = path.ancestors().map(|it| if it.as_os_str().is_empty() { Path::new(".") } else { it });
    folders.find(|folder| folder::is_project_folder(folder))
}

/// The folder that goes with the FILE of `unpack`, `check` or `sync`.
pub(crate) fn for_file(file: &Path, named: Option<PathBuf>) -> Result<PathBuf> {
    if folder::is_project_folder(file) {
        let message = format!("this is the folder; name a file, such as {}", folder::default_file(file).display());
        return Err(Error::new(codes::USAGE, message).in_file(file));
    }
    Ok(named.unwrap_or_else(|| folder::default_folder(file)))
}

/// A warning if the folder beside `file` has changes that the file lacks, as it has after a pull.
pub(crate) fn behind_warning(file: &Path, context: &Context) -> Option<Diagnostic> {
    let dir = Some(folder::default_folder(file)).filter(|dir| file.is_file() && folder::is_project_folder(dir))?;
    let state = folder::compare(file, &dir, context).ok()?.value.state;
    let message = format!("the folder {} has changes that this file lacks; run `awaken sync` first", dir.display());
    matches!(state, State::Folder | State::Both).then(|| Diagnostic::warning(codes::FILE_BEHIND, message).in_file(file))
}

pub(crate) fn save(
    project: &ProjectBundle,
    path: &Path,
    how: WriteOptions,
    context: &Context,
) -> Result<Outcome<Written>> {
    save_with(project, path, how, Options::default(), context)
}

/// Saves over whatever a merge left in the folder: conflict markers, and files that no index names.
pub(crate) fn replace(
    project: &ProjectBundle,
    path: &Path,
    how: WriteOptions,
    context: &Context,
) -> Result<Outcome<Written>> {
    let mut options = Options::default();
    (options.force, options.sweep) = (true, Some(true));
    save_with(project, path, how, options, context)
}

fn save_with(
    project: &ProjectBundle,
    path: &Path,
    how: WriteOptions,
    mut options: Options,
    context: &Context,
) -> Result<Outcome<Written>> {
    (options.dry_run, options.back_up) = (how.dry_run, how.back_up);
    Ok(folder::save(project, path, &options, context)?.map(|saved| {
        let mut written = Written::default();
        written.changed = !saved.written.is_empty() || !saved.removed.is_empty();
        written.backup = saved.backups.into_iter().next().filter(|_| !how.dry_run);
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

/// Adds a line for each file, up to a screenful.
pub(crate) fn list_files(reply: &mut Reply, prefix: &str, files: &[String]) {
    files.iter().take(MOST_FILES_LISTED).for_each(|file| reply.line(format_args!("  {prefix}{file}")));
    if let more @ 1.. = files.len().saturating_sub(MOST_FILES_LISTED) {
        reply.line(format_args!("  and {more} more; --json lists them all"));
    }
}
