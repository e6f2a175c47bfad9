//! `awaken fmt`

use std::path::{Path, PathBuf};

use awaken_assets::core::Result;
use awaken_toolkit::{Input, lay_out_in};

use crate::reply::Reply;
use crate::shell::Shell;
use crate::write_args::{DryRun, InPlace, tell_backup};

/// Lay out JSON as awaken writes it, changing only whitespace
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  awaken fmt game\n  awaken fmt --check game effects/*.awakenfx")]
pub(crate) struct Args {
    /// Project folders, or JSON files such as scenes and content files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only name the files that would change; exit with 1 if there is one
    #[arg(long, conflicts_with = "output")]
    check: bool,
    #[command(flatten)]
    save: InPlace,
}

pub(super) fn run(mut args: Args, shell: &mut Shell) -> Result<Reply> {
    args.paths = crate::windows::expand_wildcards(args.paths);
    let paths = args.save.distinct_inputs(&args.paths)?;
    let targets: Vec<&Path> = paths.iter().map(|path| args.save.target(path)).collect();
    let write = DryRun { dry_run: args.save.write.dry_run || args.check };
    let context = shell.context_for(&paths[0])?;
    let mut transaction = write.begin(&targets, &context, shell)?;

    let mut reply = Reply::default();
    let mut files = Vec::new();
    for (path, target) in paths.iter().zip(targets) {
        let laid_out = lay_out_in(&mut transaction, &Input::read(path, &context)?, target, &context);
        let mut laid_out = shell.take(path, laid_out)?;
        files.append(&mut laid_out.files);
        tell_backup(&mut reply, laid_out.backup.as_deref());
    }
    transaction.commit()?;

    reply.list(write.verb("would lay out ", "laid out "), files.iter().map(|file| file.display()), shell.brevity());
    if files.is_empty() {
        reply.line("nothing to lay out");
    }
    reply.has_findings = args.check && !files.is_empty();
    reply.has_written = !write.dry_run && !files.is_empty();
    reply.set("changed", !files.is_empty());
    reply.set_list("files", files.iter().map(|file| file.display()));
    Ok(reply)
}
