//! `awaken dedupe`

use std::path::PathBuf;

use awaken_assets::Pattern;
use awaken_assets::core::Result;
use awaken_assets::edit::DedupeOptions;

use crate::opened::Opened;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::count;
use crate::write_args::InPlace;

/// Make equal assets one, and point the references at the one that stays
///
/// Only meshes, textures, materials, skins, skeletons, clips, sounds, fonts and UI images are compared, and display
/// names do not count. The first in its table stays. So does any that a script or unknown data mentions.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken dedupe game.awaken --keep 'textures:atlas*' --dry-run")]
pub(crate) struct Args {
    /// A project or a project folder. Without -o, the old file is kept as FILE.bak
    project: PathBuf,
    /// Never remove these assets, and prefer them as the ones that stay (repeatable)
    #[arg(long, value_name = "PATTERN")]
    keep: Vec<Pattern>,
    #[command(flatten)]
    save: InPlace,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let (mut opened, transaction) = Opened::to_change(&args.project, &args.save, shell)?;
    let mut options = DedupeOptions::default();
    options.keep = args.keep;
    let deduped = opened.project.dedupe(&options, &opened.context).map_err(|error| error.in_file(&args.project))?;
    shell.warn(deduped.warnings().map(|warning| warning.in_file(&args.project)));

    let mut reply = Reply::of(&deduped)?;
    let merged = &deduped.merged;
    if merged.is_empty() {
        reply.line("nothing to merge");
    } else {
        let verb = args.save.write.verb("would merge", "merged");
        let references = count(deduped.rewritten.len(), "reference", "references");
        reply.line(format_args!("{verb} {}, with {references}:", count(merged.len(), "duplicate", "duplicates")));
        reply.list("  ", merged.iter().map(|(old, new)| format!("{old} into {new}")), shell.brevity());
    }
    if !merged.is_empty() || args.save.output.is_some() {
        opened.save(transaction, &args.save, shell, &mut reply)?;
    }
    Ok(reply)
}
