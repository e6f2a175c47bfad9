//! `awaken remove`

use std::path::PathBuf;

use awaken_assets::Pattern;
use awaken_assets::core::{Outcome, Result};
use awaken_assets::edit::{RemoveOptions, Removed};

use crate::opened::Opened;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::write_args::InPlace;

/// Remove assets, unless something still refers to them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken remove game.awaken prefabs:Crate 'meshes:crate-*'")]
pub(crate) struct Args {
    /// A project or a project folder. Without -o, the old file is kept as FILE.bak
    project: PathBuf,
    /// The assets: table:id, or an id that is unique, where * stands for any text
    #[arg(required = true, value_name = "PATTERN")]
    patterns: Vec<Pattern>,
    /// Remove them even so, and list the references that are left with no target
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    save: InPlace,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let (mut opened, transaction) = Opened::to_change(&args.project, &args.save, shell)?;
    let removed = shell.take(&args.project, remove(&mut opened, &args))?;
    let mut reply = Reply::of(&removed)?;
    reply.list_assets(args.save.write.verb("would remove", "removed"), &removed.assets, shell.brevity());
    opened.save(transaction, &args.save, shell, &mut reply)?;
    Ok(reply)
}

fn remove(Opened { project, context, .. }: &mut Opened, args: &Args) -> Result<Outcome<Removed>> {
    let selected = args.patterns.iter().map(|pattern| project.select(pattern)).collect::<Result<Vec<_>>>()?;
    let mut options = RemoveOptions::default();
    options.force = args.force;
    let removed = project.remove_assets(&selected.concat(), &options, context)?;
    let warnings = removed.warnings().collect();
    Ok(Outcome::new(removed, warnings))
}
