//! `awaken pack`

use std::path::PathBuf;

use awaken_assets::core::Result;
use awaken_assets::{files, folder};
use awaken_toolkit::check_project_name;

use crate::advice;
use crate::folder_args::{Overwrite, reply_of};
use crate::reply::Reply;
use crate::shell::Shell;

/// Write an unpacked folder as a project file again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken pack game")]
pub(crate) struct Args {
    /// The unpacked folder
    dir: PathBuf,
    /// The project file to write [default: DIR.awaken]
    file: Option<PathBuf>,
    #[command(flatten)]
    how: Overwrite,
}

pub(super) fn run(Args { dir, file, how }: Args, shell: &mut Shell) -> Result<Reply> {
    let file = file.unwrap_or_else(|| folder::default_file(&dir));
    check_project_name(&file)?;
    let context = shell.context_for(&dir)?;
    let packed = folder::pack(&dir, &file, &how.options(), &context);
    let done = shell.take(&dir, packed.map_err(|error| advice::for_pair(error, &file, &dir)))?;
    let mut reply = reply_of(&file, &dir, &done);
    let mut written = files::Written::default();
    written.changed = done.file_written;
    written.backup = done.backups.into_iter().next();
    how.write.tell(&mut reply, &file, &written);
    Ok(reply)
}
