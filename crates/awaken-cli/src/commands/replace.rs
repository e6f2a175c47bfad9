//! `awaken replace`

use std::path::PathBuf;

use awaken_assets::core::Result;
use awaken_assets::edit::ReplaceOptions;

use crate::opened::Opened;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::count;
use crate::write_args::InPlace;

/// Point every reference to one asset at another, and remove the old one
///
/// The old asset stays if a script or unknown data mentions it; those places are listed. Clips, skins and attachments
/// follow a skeleton by the names of its joints.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken replace game.awaken meshes:cube crate")]
pub(crate) struct Args {
    /// A project or a project folder. Without -o, the old file is kept as FILE.bak
    project: PathBuf,
    /// The asset to replace: table:id, an id that is unique, or a built-in mesh
    old: String,
    /// An asset of the same kind; for a material, also a hook material
    new: String,
    /// Leave the old asset in the project
    #[arg(long)]
    keep_old: bool,
    #[command(flatten)]
    save: InPlace,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let (mut opened, transaction) = Opened::to_change(&args.project, &args.save, shell)?;
    let in_project = |error: awaken_assets::Error| error.in_file(&args.project);
    let old = opened.project.find_or_built_in(&args.old).map_err(in_project)?;
    let new = opened.project.find_replacement(&old, &args.new).map_err(in_project)?;
    let mut options = ReplaceOptions::default();
    options.keep_old = args.keep_old;
    let replaced = opened.project.replace(&old, &new, &options, &opened.context).map_err(in_project)?;
    shell.warn(replaced.warnings().map(|warning| warning.in_file(&args.project)));

    let mut reply = Reply::of(&replaced)?;
    let write = args.save.write;
    let references = count(replaced.rewritten.len(), "reference", "references");
    if replaced.rewritten.is_empty() {
        reply.line(format_args!("no reference to {old} is left to replace"));
    } else {
        reply.line(format_args!("{} {old} with {new} in {references}", write.verb("would replace", "replaced")));
    }
    if replaced.is_removed {
        reply.line(format_args!("{} {old}", write.verb("would remove", "removed")));
    } else if opened.project.contains(&old) {
        reply.line(format_args!("{} {old}", write.verb("would keep", "kept")));
    }
    if replaced.is_removed || !replaced.rewritten.is_empty() || args.save.output.is_some() {
        opened.save(transaction, &args.save, shell, &mut reply)?;
    }
    Ok(reply)
}
