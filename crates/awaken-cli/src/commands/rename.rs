//! `awaken rename`

use std::path::PathBuf;

use awaken_assets::core::Result;

use crate::opened::Opened;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::count;
use crate::write_args::InPlace;

/// Give an asset another id, rewrite the references to it, and list the mentions that are left
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken rename game.awaken meshes:Cube.001 crate")]
pub(crate) struct Args {
    /// A project or a project folder
    project: PathBuf,
    /// The asset: table:id, or an id that is unique
    asset: String,
    /// Its new id
    new: String,
    #[command(flatten)]
    save: InPlace,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let (mut opened, transaction) = Opened::to_change(&args.project, &args.save, shell)?;
    let in_project = |error: awaken_assets::Error| error.in_file(&args.project);
    let old = opened.project.find(&args.asset).map_err(in_project)?;
    let new = old.sibling(&args.new);
    let renamed = opened.project.rename(&old, &new.id, &opened.context).map_err(in_project)?;
    shell.warn(renamed.warnings().map(|warning| warning.in_file(&args.project)));

    let mut reply = Reply::of(&renamed)?;
    let verb = args.save.write.verb("would rename", "renamed");
    let references = count(renamed.rewritten.len(), "reference", "references");
    reply.line(format_args!("{verb} {old} to {new}, with {references} to it"));
    opened.save(transaction, &args.save, shell, &mut reply)?;
    Ok(reply)
}
