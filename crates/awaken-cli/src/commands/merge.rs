//! `awaken merge`

pub(super) mod conflicts;

use std::path::{Path, PathBuf};

use awaken_assets::core::{Diagnostic, Error, Outcome, Result};
use awaken_assets::files::{Backup, Transaction, Written};
use awaken_assets::folder;
use awaken_diff::Version;
use conflicts::Choices;

use super::diff::{context_near, read, read_present};
use crate::opened::InPlace;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::{codes, project_folder};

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
    shell.put_warnings_down_to(&path);
    merged.map_err(|error| {
        let mut cause = Diagnostic::from(error);
        cause.file = Some(path);
        cause.into()
    })
}

/// Git takes a removed file and a similar new one for one renamed, and would put an edit into another asset.
///
/// After a rename, each label is a branch, a colon and that side's path.
fn refuse_renamed(path: &Path, labels: &[String]) -> Option<Reply> {
    let (folder, name) = (folder::holding(path)?, path.file_name()?.to_str()?);
    labels.iter().find(|label| label.ends_with(&format!(":{}", path.display())))?;
    let (_, other) = labels
        .iter()
        .find(|label| !label.ends_with(&format!("/{name}")) && !label.ends_with(&format!(":{name}")))?
        .rsplit_once(':')?;
    let (path, folder) = (path.display(), folder.display());
    let mut reply = Reply { has_findings: true, ..Reply::default() };
    reply.line(format_args!("git takes {path} for {other} under a new name, and both sides changed it"));
    reply.line(format_args!(
        "if they are one asset, run `awaken resolve \"{path}\"`; if not, `awaken resolve \"{folder}\"`"
    ));
    Some(reply)
}

fn merge(args: &Args, shell: &mut Shell) -> Result<Reply> {
    let name = args.git.as_ref().unwrap_or(&args.ours);
    let context = context_near(name, shell)?;
    let target = args.place.target(&args.ours);
    let mut transaction = args.place.write.begin(&[target], &context, shell)?;
    let mut versions = Vec::new();
    for (path, may_be_absent) in [(&args.base, true), (&args.ours, false), (&args.theirs, false)] {
        let (version, source) =
            if may_be_absent { read(path, &context, shell)? } else { read_present(path, &context, shell)? };
        if let Some(source) = source.filter(|source| source.is_at(target)) {
            transaction.expect(&source);
        }
        versions.push(version);
    }
    let merged = awaken_diff::merge(&versions[0], &versions[1], &versions[2], &args.choices.options(), &context);
    let merged = shell.take(name, merged)?;

    // Git keeps our version itself.
    let backup = if args.git.is_some() { Backup::NotNeeded } else { Backup::Always };
    let as_folder = target.is_dir() || (args.ours.is_dir() && !target.exists() && target.extension().is_none());
    let written = shell.take(target, write(&mut transaction, &merged.result, target, as_folder, backup))?;
    transaction.commit()?;

    let mut reply = conflicts::reply_of(&merged, ["ours", "theirs"]);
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

fn write(
    transaction: &mut Transaction,
    version: &Version,
    target: &Path,
    as_folder: bool,
    backup: Backup,
) -> Result<Outcome<Written>> {
    match version {
        Version::Project(project) if as_folder => {
            let mut options = folder::Options::default();
            options.back_up = true;
            project_folder::save(transaction, project, target, &options)
        }
        Version::Project(project) => {
            transaction.write_with(target, backup, |out| project.write_to(out)).map(Into::into)
        }
        _ if as_folder => Err(Error::new(codes::USAGE, "only a project can be written to a folder; name a file")),
        _ => transaction.write(target, backup, &version.encode()?).map(Into::into),
    }
}
