//! `awaken reimport`

use std::path::PathBuf;

use awaken_assets::core::Result;
use awaken_toolkit::reimport;

use crate::conflicts::Choices;
use crate::opened::Opened;
use crate::reimported;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::write_args::InPlace;

/// Import changed models again, into their prefabs and placed copies, keeping what was tuned (exit 1 on a conflict)
#[derive(clap::Args)]
#[command(after_help = "In a conflict, ours is the project and theirs is the model's file.\n\n\
                        Example:\n  awaken reimport game.awaken\n  \
                        awaken reimport game.awaken art/hero.glb --prefer theirs")]
pub(crate) struct Args {
    /// The project, as a file or an unpacked folder
    project: PathBuf,
    /// The models, or folders of them; a file that has moved is known by its name [default: every remembered model]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    save: InPlace,
}

pub(super) fn run(mut args: Args, shell: &mut Shell) -> Result<Reply> {
    args.paths = crate::windows::expand_wildcards(args.paths);
    let (mut opened, transaction) = Opened::to_change(&args.project, &args.save, shell)?;
    let done = reimport(&mut opened.project, &args.project, &args.paths, &args.choices.options(), &opened.context);
    let done = shell.take(&args.project, done)?;

    let mut reply = Reply::of(&done)?;
    if done.updated.is_empty() && done.unchanged.is_empty() && done.missing.is_empty() && done.conflicts.is_empty() {
        reply.line("the project remembers no model's file; name one to import it again");
    }
    for (planned, key, assets) in [("would add", "added", &done.added), ("would replace", "replaced", &done.replaced)] {
        reply.list_assets(args.save.write.verb(planned, key), assets, shell.brevity());
    }
    reimported::tell(&mut reply, &done, args.save.write, shell.brevity())?;
    opened.move_sources(&args.save)?;
    opened.save(transaction, &args.save, shell, &mut reply)?;
    reimported::advise(&mut reply, &done, "reimport again with --take ID=SIDE or --prefer SIDE");
    Ok(reply)
}
