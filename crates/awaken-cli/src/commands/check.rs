//! `awaken check`

use std::path::PathBuf;

use awaken_assets::core::{Error, Result, codes};
use awaken_assets::folder::{self, State};

use crate::folder_args;
use crate::reply::Reply;
use crate::shell::Shell;

/// Say whether a project file and its folder agree, and if not, which changed (exit 1)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken check game.awaken")]
pub(crate) struct Args {
    /// The project file
    file: PathBuf,
    /// Its unpacked folder [default: FILE without its extension]
    dir: Option<PathBuf>,
}

pub(super) fn run(Args { file, dir }: Args, shell: &mut Shell) -> Result<Reply> {
    let dir = folder_args::for_file(&file, dir)?;
    if !file.exists() && folder::is_project_folder(&dir) {
        let remedy = format!("`awaken pack \"{}\"` makes one of the folder", dir.display());
        return Err(Error::new(codes::IO, "there is no such file").with_remedy(remedy).in_file(file));
    }
    let context = shell.context_for(&file)?;
    let comparison = shell.take(&file, folder::compare(&file, &dir, &context))?;
    let mut reply = Reply { has_findings: comparison.state != State::Same, ..Reply::default() };
    let file = file.display();
    let dir = dir.display();
    reply.line(match comparison.state {
        State::Same => format!("{file} and {dir} agree"),
        State::File => format!("{file} was saved after the folder changed: unpack it"),
        State::Folder => format!("the folder changed after {file} was written: pack it"),
        State::Both => format!("both {file} and the folder changed since they last agreed: run `awaken sync`"),
    });
    reply.list("  ", comparison.files.iter(), shell.brevity());
    reply.set("state", comparison.state.to_string());
    reply.set_list("files", &comparison.files);
    Ok(reply)
}
