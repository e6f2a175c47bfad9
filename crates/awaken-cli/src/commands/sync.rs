//! `awaken sync`

use std::path::{Path, PathBuf};

use awaken_assets::core::Result;
use awaken_assets::folder::{Changes, State};
use awaken_toolkit::{SyncOptions, sync};

use crate::advice;
use crate::brevity::Brevity;
use crate::conflicts::{self, Choices};
use crate::folder_args::{self, tell_backups};
use crate::reply::Reply;
use crate::shell::Shell;
use crate::write_args::DryRun;

/// Make a project file and its folder agree: pack, unpack, or merge if both changed (exit 1 on a conflict)
#[derive(clap::Args)]
#[command(
    after_help = "In a conflict, ours is the file and theirs is the folder.\n\nExample:\n  awaken sync game.awaken"
)]
pub(crate) struct Args {
    /// The project file
    file: PathBuf,
    /// Its unpacked folder [default: FILE without its extension]
    dir: Option<PathBuf>,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    write: DryRun,
}

pub(super) fn run(Args { file, dir, choices, write }: Args, shell: &mut Shell) -> Result<Reply> {
    let dir = folder_args::for_file(&file, dir)?;
    let context = shell.context_for(&file)?;
    let mut options = SyncOptions::default();
    options.merge = choices.options();
    options.dry_run = write.dry_run;
    let synced = sync(&file, &dir, &options, &context).map_err(|error| advice::for_pair(error, &file, &dir));
    let synced = shell.take(&file, synced)?;

    let mut reply =
        conflicts::reply_of(&synced.conflicts, &synced.settled, ["ours (file)", "theirs (folder)"], shell.brevity())?;
    match &synced.written {
        Some(written) => tell(&mut reply, [&file, &dir], synced.state, written, write, shell.brevity()),
        None => reply.line(format_args!("nothing was written; sync again with {}", conflicts::CHOOSE_ALL)),
    }
    reply.set("state", synced.state.to_string());
    reply.set_list("files", &synced.files);
    Ok(reply)
}

fn tell(reply: &mut Reply, sides: [&Path; 2], state: State, written: &Changes, write: DryRun, brevity: Brevity) {
    let [file, dir] = sides.map(Path::display);
    reply.line(match state {
        State::Same => format!("{file} and {dir} agree"),
        State::File => format!("{} {file} into {dir}", write.verb("would unpack", "unpacked")),
        State::Folder => format!("{} {dir} into {file}", write.verb("would pack", "packed")),
        State::Both => format!("{} {file} and {dir}", write.verb("would merge", "merged")),
    });
    reply.list(write.verb("  write ", "  wrote "), written.written.iter(), brevity);
    reply.list(write.verb("  remove ", "  removed "), written.removed.iter(), brevity);
    tell_backups(reply, written, write);
    if written.file_written && !write.dry_run {
        reply.line(format_args!("reopen {file} in the editor before you save again"));
    }
    reply.set_list("backups", written.backups.iter().map(|backup| backup.display()));
}
