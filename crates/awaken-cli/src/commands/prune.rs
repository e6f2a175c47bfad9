//! `awaken prune`

use std::path::PathBuf;

use awaken_assets::core::Result;
use awaken_assets::edit::PruneOptions;
use awaken_assets::{AssetId, Pattern};

use crate::brevity::Brevity;
use crate::opened::Opened;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::write_args::InPlace;

/// Remove the imported assets that nothing reaches
///
/// Only meshes, textures, materials, skins, skeletons, clips, sounds, fonts and UI images go. What any scene, prefab,
/// script, graph or setting refers to or mentions stays.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken prune game.awaken --keep 'sounds:voice-*' --dry-run")]
pub(crate) struct Args {
    /// A project or a project folder. Without -o, the old file is kept as FILE.bak
    project: PathBuf,
    /// Keep these assets, and what they need (repeatable)
    #[arg(long, value_name = "PATTERN")]
    keep: Vec<Pattern>,
    #[command(flatten)]
    save: InPlace,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let (mut opened, transaction) = Opened::to_change(&args.project, &args.save, shell)?;
    let mut options = PruneOptions::default();
    options.keep = args.keep;
    let removed = shell.take(&args.project, opened.project.prune(&options, &opened.context))?;

    let mut reply = reply_of_removal(&removed, &args.save, shell.brevity());
    reply.set_list("kept", opened.project.assets().filter(|asset| options.keeps(asset)));
    if removed.is_empty() {
        reply.line("nothing to remove");
    }
    if !removed.is_empty() || args.save.output.is_some() {
        opened.save(transaction, &args.save, shell, &mut reply)?;
    }
    Ok(reply)
}

fn reply_of_removal(removed: &[AssetId], save: &InPlace, brevity: Brevity) -> Reply {
    let mut reply = Reply::for_edits();
    reply.list_assets(save.write.verb("would remove", "removed"), removed, brevity);
    reply.set_list("removed", removed);
    reply
}
