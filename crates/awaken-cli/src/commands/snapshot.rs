//! `awaken snapshot`, which `awaken-view` runs, so that only the command reads folders, side files and git.

use std::path::PathBuf;

use awaken_assets::core::{Json, Result};
use awaken_assets::files::{Backup, Transaction};
use awaken_toolkit::{Format, OpenOptions};

use crate::named::Named;
use crate::reply::{Reply, path_json};
use crate::shell::Shell;

/// Write anything that can be opened as one file that needs no other
#[derive(clap::Args)]
#[command(hide = true, after_help = "Example:\n  awaken snapshot HEAD~1:game -o old.awaken")]
pub(crate) struct Args {
    /// A PATH or REV:PATH. A folder or a model becomes a project file, and any other file is copied
    input: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What it will be compared with. As in a diff, it may then be a version that does not exist, whose file is empty
    #[arg(long, value_name = "OTHER")]
    against: Option<PathBuf>,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let named = Named::find(&args.input)?;
    let other = args.against.as_deref().map(Named::find).transpose()?;
    let described = named.components(other.as_ref())?;
    let context = shell.context_with(&described)?;
    let input = named.read(other.as_ref(), &context, shell)?;
    let mut options = OpenOptions::default();
    // A model's scene and assets are named after its file, and two that are compared must not differ by that.
    if other.is_some() {
        options.name = Some("model".to_owned());
    } else if let Named::Revision(revision) = &named {
        options.name = Some(Format::stem(revision.place()));
    }
    // A file that is only copied must open too.
    let project = shell.take(&args.input, input.open_with(&options, &context))?;

    let is_absent = other.map(|other| named.is_absent_beside(&other)).transpose()? == Some(true);
    let mut transaction = Transaction::new(&context);
    match input.bytes() {
        _ if is_absent => transaction.write(&args.output, Backup::Always, &[])?,
        Some(bytes) if !input.format()?.is_model() => transaction.write(&args.output, Backup::Always, bytes)?,
        _ => transaction.write_with(&args.output, Backup::Always, |out| project.write_to(out))?,
    };
    transaction.commit()?;

    let mut reply = Reply { has_written: true, ..Reply::default() };
    reply.set("file", path_json(&args.output));
    reply.set("components", shell.with_given_components(described)?.text()?.map_or(Json::NULL, Json::from));
    Ok(reply)
}
