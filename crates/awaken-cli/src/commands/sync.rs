//! `awaken sync`

use std::path::PathBuf;

use awaken_assets::core::{Context, Result};
use awaken_assets::folder::{self, Comparison, Options, State, Written};
use awaken_diff::merge_projects;

use super::merge::conflicts::{self, Choices};
use crate::git;
use crate::opened::DryRun;
use crate::project_folder::{self, list_files};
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
    shell.warn(git::unmerged_warning(&dir));
    let mut options = Options::default();
    // A file that no index names yet may be work in progress.
    (options.dry_run, options.sweep) = (write.dry_run, Some(false));
    let sides = Sides { context: shell.context_for(&file)?, file, dir, options };

    let has_folder = folder::is_project_folder(&sides.dir);
    let comparison =
        (has_folder && sides.file.exists()).then(|| folder::compare(&sides.file, &sides.dir, &sides.context));
    let comparison = comparison.map(|compared| compared.map_err(|error| error.in_file(&sides.file))).transpose()?;
    let state = comparison.as_ref().map_or(if has_folder { State::Folder } else { State::File }, |it| it.value.state);
    let files = comparison.as_ref().map(|it| it.value.files.clone());
    if matches!(state, State::Same | State::File) {
        let notes = comparison.iter().flat_map(|it| &it.diagnostics);
        shell.warn(notes.filter(|note| note.code == folder::codes::STRAY_FILE).cloned());
    }

    let (mut reply, written) = match comparison.filter(|_| state == State::Both) {
        Some(comparison) => {
            let comparison = shell.take(&sides.file, Ok(comparison))?;
            sides.merge(&comparison, &choices, shell)?
        }
        None => (Reply::default(), Some(sides.copy(state, shell)?)),
    };
    written.iter().for_each(|written| sides.tell(state, written, &mut reply));
    reply.set("state", state.to_string());
    reply.set_list("files", files.or(written.map(|written| written.written)).unwrap_or_default());
    if !reply.json.contains_key("conflicts") {
        reply.set("conflicts", Vec::new());
    }
    Ok(reply)
}

struct Sides {
    file: PathBuf,
    dir: PathBuf,
    options: Options,
    context: Context,
}

impl Sides {
    /// When they agree, this only records that they do, as the base of a later merge.
    fn copy(&self, state: State, shell: &mut Shell) -> Result<Written> {
        let Sides { file, dir, options, context } = self;
        match state {
            State::Folder => shell.take(dir, folder::pack(dir, file, options, context)),
            _ => shell.take(file, folder::unpack(file, dir, options, context)),
        }
    }

    /// On a conflict it writes neither side.
    fn merge(&self, both: &Comparison, choices: &Choices, shell: &mut Shell) -> Result<(Reply, Option<Written>)> {
        let Sides { file, dir, options, context } = self;
        let base = both.base(context)?.unwrap_or_default();
        let merged = shell.take(file, merge_projects(&base, &both.file, &both.folder, &choices.options(), context))?;
        let mut reply = conflicts::reply_of(&merged, ["ours (file)", "theirs (folder)"]);
        if reply.has_findings {
            reply.line("nothing was written; sync again with --take ID=SIDE or --prefer SIDE");
            return Ok((reply, None));
        }
        Ok((reply, Some(shell.take(file, folder::write_both(&merged.result, file, dir, options, context))?)))
    }

    fn tell(&self, state: State, written: &Written, reply: &mut Reply) {
        let (file, dir) = (self.file.display(), self.dir.display());
        let verb = |plan, deed| if self.options.dry_run { plan } else { deed };
        reply.line(match state {
            State::Same => format!("{file} and {dir} agree"),
            State::File => format!("{} {file} into {dir}", verb("would unpack", "unpacked")),
            State::Folder => format!("{} {dir} into {file}", verb("would pack", "packed")),
            State::Both => format!("{} {file} and {dir}", verb("would merge", "merged")),
        });
        list_files(reply, verb("write ", "wrote "), &written.written);
        list_files(reply, verb("remove ", "removed "), &written.removed);
        if written.file_written && !self.options.dry_run {
            reply.line(format_args!("reopen {file} in the editor before you save again"));
        }
        reply.set_list("backups", written.backups.iter().map(|backup| backup.display()));
    }
}
