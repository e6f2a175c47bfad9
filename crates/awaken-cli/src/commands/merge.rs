//! `awaken merge`

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Outcome, Result};
use awaken_assets::files::{Backup, Transaction};
use awaken_assets::folder;
use awaken_diff::Version;
use awaken_toolkit::{Input, save_version_in};

use crate::conflicts::{self, Choices};
use crate::reply::Reply;
use crate::shell::Shell;
use crate::write_args::InPlace;

/// Merge what two sides did to a project, folder, scene or content file, into OURS (exit 1 on a conflict)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken merge base.awaken mine.awaken theirs.awaken -o merged.awaken")]
pub(crate) struct Args {
    /// The version that both started from; an empty file if there is none
    base: PathBuf,
    /// Our version, which stands wherever there is a conflict
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    place: InPlace,
    /// Run as git's merge driver, on temporary copies of the file at PATH
    #[arg(long, hide = true, value_name = "PATH")]
    git: Option<PathBuf>,
    /// Git's labels for our version and theirs
    #[arg(long, hide = true, num_args = 2, allow_hyphen_values = true)]
    git_labels: Vec<String>,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let Some(path) = args.git.clone() else { return merge(&args, shell) };
    if let Some(reply) = refuse_renamed(&path, &args.git_labels) {
        return Ok(reply);
    }
    // The names of git's temporary files mean nothing to anyone.
    let merged = merge(&args, shell);
    shell.set_warning_path(&path);
    merged.map_err(|error| {
        error.map_diagnostic(|mut found| {
            found.file = Some(path);
            found
        })
    })
}

/// Git takes a removed file and a similar new one for one renamed, and would put an edit into another asset.
///
/// After a rename, each label is a branch, a colon and that side's path.
fn refuse_renamed(path: &Path, labels: &[String]) -> Option<Reply> {
    let folder = folder::holding(path)?.display();
    let name = path.file_name()?.to_str()?;
    let path = path.display();
    if !labels.iter().any(|label| label.ends_with(&format!(":{path}"))) {
        return None;
    }
    let has_other_name =
        |label: &&String| !label.ends_with(&format!("/{name}")) && !label.ends_with(&format!(":{name}"));
    let (_, other) = labels.iter().find(has_other_name)?.rsplit_once(':')?;
    let mut reply = Reply { has_findings: true, ..Reply::default() };
    reply.line(format_args!("git takes {path} for {other} under a new name, and both sides changed it"));
    reply.line(format_args!(
        "if they are one asset, run `awaken resolve \"{path}\"`; if not, `awaken resolve \"{folder}\"`"
    ));
    Some(reply)
}

fn merge(args: &Args, shell: &mut Shell) -> Result<Reply> {
    let name = args.git.as_ref().unwrap_or(&args.ours);
    let context = shell.context_near(name)?;
    let target = args.place.target(&args.ours);
    let mut transaction = args.place.write.begin(&[target], &context, shell)?;
    let base = read(&args.base, Input::open_base_version, target, &mut transaction, &context, shell)?;
    let ours = read(&args.ours, Input::open_version, target, &mut transaction, &context, shell)?;
    let theirs = read(&args.theirs, Input::open_version, target, &mut transaction, &context, shell)?;
    let merged = awaken_diff::merge(&base, &ours, &theirs, &args.choices.options(), &context);
    let merged = shell.take(name, merged)?;

    // Git keeps our version itself.
    let backup = if args.git.is_some() { Backup::NotNeeded } else { Backup::Always };
    let as_folder = target.is_dir() || (args.ours.is_dir() && !target.exists() && target.extension().is_none());
    let mut folder_options = folder::Options::default();
    folder_options.back_up = true;
    let saved = save_version_in(&mut transaction, &merged.result, target, as_folder.then_some(&folder_options), backup);
    let written = shell.take(target, saved)?;
    transaction.commit()?;

    let mut reply = conflicts::reply_of(&merged.conflicts, &merged.settled, ["ours", "theirs"])?;
    match &args.git {
        None => args.place.write.tell(&mut reply, target, &written),
        Some(path) if reply.has_findings => {
            reply.line(format_args!(
                "{0} holds our side of each; to choose, run `awaken resolve \"{0}\"`",
                path.display()
            ));
        }
        Some(_) => {}
    }
    if reply.has_findings && args.git.is_none() {
        reply.line("it holds our side of each; to choose, merge again with --take ID=SIDE or --prefer SIDE");
    }
    Ok(reply)
}

/// Reads one version. If it comes from `target`, the commit fails when that has changed since.
fn read(
    path: &Path,
    open: fn(&Input, &Context) -> Result<Outcome<Version>>,
    target: &Path,
    transaction: &mut Transaction,
    context: &Context,
    shell: &mut Shell,
) -> Result<Version> {
    let input = Input::read(path, context)?;
    let version = shell.take(path, open(&input, context))?;
    let source = match &version {
        Version::Project(project) => project.source().cloned(),
        _ => input.fingerprint(),
    };
    if let Some(source) = source.filter(|source| source.is_at(target)) {
        transaction.expect(&source);
    }
    Ok(version)
}
