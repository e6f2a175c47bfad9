//! `awaken sync`

use std::path::{Path, PathBuf};

use awaken_assets::core::Result;
use awaken_assets::folder::{self, Options, State, Synced, Written};
use awaken_diff::merge_projects;

use super::merge::conflicts::{self, Choices};
use crate::opened::DryRun;
use crate::project_folder::{self, list_files, tell_backups};
use crate::reply::Reply;
use crate::shell::Shell;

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
    let dir = project_folder::for_file(&file, dir)?;
    let context = shell.context_for(&file)?;
    let mut options = Options::default();
    options.dry_run = write.dry_run;

    let mut reply = Reply::default();
    reply.set("conflicts", Vec::new());
    let synced = folder::sync(&file, &dir, &options, &context, |[base, ours, theirs]| {
        let merged = shell.take(&file, merge_projects(base, ours, theirs, &choices.options(), &context))?;
        reply = conflicts::reply_of(&merged, ["ours (file)", "theirs (folder)"]);
        Ok(merged.conflicts.is_empty().then_some(merged.result))
    });
    let Synced { state, files, written, .. } = shell.take(&file, synced)?;
    match written {
        Some(written) => tell(&mut reply, [&file, &dir], state, &written, write),
        None => reply.line("nothing was written; sync again with --take ID=SIDE or --prefer SIDE"),
    }
    reply.set("state", state.to_string());
    reply.set_list("files", files);
    Ok(reply)
}

fn tell(reply: &mut Reply, sides: [&Path; 2], state: State, written: &Written, write: DryRun) {
    let [file, dir] = sides.map(Path::display);
    let verb = |plan, deed| if write.dry_run { plan } else { deed };
    reply.line(match state {
        State::Same => format!("{file} and {dir} agree"),
        State::File => format!("{} {file} into {dir}", verb("would unpack", "unpacked")),
        State::Folder => format!("{} {dir} into {file}", verb("would pack", "packed")),
        State::Both => format!("{} {file} and {dir}", verb("would merge", "merged")),
    });
    list_files(reply, verb("write ", "wrote "), &written.written);
    list_files(reply, verb("remove ", "removed "), &written.removed);
    tell_backups(reply, written, write);
    if written.file_written && !write.dry_run {
        reply.line(format_args!("reopen {file} in the editor before you save again"));
    }
    reply.set_list("backups", written.backups.iter().map(|backup| backup.display()));
}
