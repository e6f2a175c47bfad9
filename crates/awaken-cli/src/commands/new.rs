//! `awaken new`

use std::path::PathBuf;

use awaken_assets::ProjectBundle;
use awaken_assets::codes::FILE_EXISTS;
use awaken_assets::core::{Context, Error, Result, Scene};
use awaken_assets::files::Transaction;
use awaken_toolkit::check_project_name;

use crate::reply::{Reply, path_json};
use crate::shell::Shell;
use crate::write_args::DryRun;

/// Make an empty project with one scene
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken new game.awaken")]
pub(crate) struct Args {
    /// The project to make; it must not exist
    file: PathBuf,
    /// The name of its scene
    #[arg(long, value_name = "NAME", default_value = "Main")]
    scene: String,
    #[command(flatten)]
    write: DryRun,
}

pub(super) fn run(args: Args, _: &mut Shell) -> Result<Reply> {
    let mut transaction = Transaction::new(&Context::default()).dry_run(args.write.dry_run);
    transaction.lock([&args.file])?;
    if args.file.exists() {
        return Err(Error::new(FILE_EXISTS, "it exists already").with_remedy("pick another name").in_file(&args.file));
    }
    check_project_name(&args.file)?;
    let project = ProjectBundle::with_scene(&args.scene, Scene::default());
    let written = project.save_in(&mut transaction, &args.file)?;
    transaction.commit()?;
    let mut reply = Reply::default();
    args.write.tell(&mut reply, &args.file, &written);
    reply.set("file", path_json(&args.file));
    Ok(reply)
}
