//! `awaken delete`

use std::path::PathBuf;

use awaken_assets::core::Result;
use awaken_assets::edit::DeleteOptions;

use crate::opened::Opened;
use crate::reply::Reply;
use crate::selector_args::SelectorArgs;
use crate::shell::Shell;
use crate::text::count;
use crate::write_args::InPlace;

/// Remove entities with everything under them, unless another refers to one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken delete game.awaken 'Island/Coin *' --scene 'Level 1'")]
pub(crate) struct Args {
    /// A project or a project folder. Without -o, the old file is kept as FILE.bak
    project: PathBuf,
    /// A name or a path, where * stands for any text within a name and ** for any depth
    selector: String,
    #[command(flatten)]
    narrow: SelectorArgs,
    /// Remove them even so, and clear the references to them
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    save: InPlace,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let (mut opened, transaction) = Opened::to_change(&args.project, &args.save, shell)?;
    let mut options = DeleteOptions::default();
    options.force = args.force;
    let deleted = opened.project.delete_entities(&args.narrow.selector(&args.selector), &options, &opened.context);
    let deleted = shell.take(&args.project, deleted)?;

    let mut reply = Reply::default();
    let verb = args.save.write.verb("would remove", "removed");
    reply.line(format_args!("{verb} {}:", count(deleted.removed.len(), "entity", "entities")));
    reply.list("  ", deleted.removed.iter().map(|entity| &entity.path), shell.brevity());
    if !deleted.cleared.is_empty() {
        let verb = args.save.write.verb("would clear", "cleared");
        reply.line(format_args!("{verb} {}:", count(deleted.cleared.len(), "reference", "references")));
        let fields = deleted.cleared.iter().map(|reference| format!("{}: {}", reference.from, reference.field));
        reply.list("  ", fields, shell.brevity());
    }
    reply.set_serialized("removed", &deleted.removed)?;
    reply.set_serialized("cleared", &deleted.cleared)?;
    opened.save(transaction, &args.save, shell, &mut reply)?;
    Ok(reply)
}
