//! `awaken unpack`

use std::path::PathBuf;

use awaken_assets::core::Result;
use awaken_assets::folder;

use crate::advice;
use crate::folder_args::{self, Overwrite, reply_of, tell_backups};
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::count;

/// Write a project as a folder of plain files, for git
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken unpack game.awaken")]
pub(crate) struct Args {
    /// The project file
    file: PathBuf,
    /// The folder to write [default: FILE without its extension]
    dir: Option<PathBuf>,
    #[command(flatten)]
    how: Overwrite,
}

pub(super) fn run(Args { file, dir, how }: Args, shell: &mut Shell) -> Result<Reply> {
    let dir = folder_args::for_file(&file, dir)?;
    let context = shell.context_for(&file)?;
    let unpacked = folder::unpack(&file, &dir, &how.options(), &context);
    let done = shell.take(&file, unpacked.map_err(|error| advice::for_pair(error, &file, &dir)))?;
    let mut reply = reply_of(&file, &dir, &done);
    let [written, removed] = [&done.written, &done.removed].map(|files| count(files.len(), "file", "files"));
    if done.written.is_empty() && done.removed.is_empty() {
        reply.line(format_args!("{} is unchanged", dir.display()));
    } else if how.write.dry_run {
        reply.line(format_args!("would write {written} and remove {removed} in {}", dir.display()));
        reply.list("  write ", done.written.iter(), shell.brevity());
        reply.list("  remove ", done.removed.iter(), shell.brevity());
    } else {
        reply.line(format_args!("wrote {written} and removed {removed} in {}", dir.display()));
    }
    tell_backups(&mut reply, &done, how.write);
    Ok(reply)
}
