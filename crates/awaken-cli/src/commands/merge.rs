//! `awaken merge`

use std::path::{Path, PathBuf};

use awaken_assets::core::Result;
use awaken_assets::folder;
use awaken_toolkit::{MergeFilesOptions, MergeReport, merge_files};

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
    let mut options = MergeFilesOptions::default();
    options.merge = args.choices.options();
    options.dry_run = args.place.write.dry_run;
    options.is_scratch = args.git.is_some();
    let merged = shell.take(name, merge_files([&args.base, &args.ours, &args.theirs], target, &options, &context))?;

    let sides = if merged.written.is_some() { ["ours", "theirs"] } else { ["ours (your edit)", "theirs (the choice)"] };
    let mut reply = conflicts::reply_of(&merged.conflicts, &merged.settled, sides)?;
    match &args.git {
        None => tell(&mut reply, args, target, &merged),
        Some(path) if reply.has_findings => {
            reply.line(format_args!(
                "{0} holds our side of each; to choose, run `awaken resolve \"{0}\"`",
                path.display()
            ));
        }
        Some(_) => {}
    }
    Ok(reply)
}

fn tell(reply: &mut Reply, args: &Args, target: &Path, merged: &MergeReport) {
    if let Some(note) = &merged.continued {
        let (target, note) = (target.display(), note.display());
        reply.line(format_args!("went on from the last run; to merge {target} as it is now instead, delete {note}"));
    }
    let Some(written) = &merged.written else {
        let target = target.display();
        reply.line(format_args!(
            "nothing was written, as a choice would undo an edit to {target}; merge again with --take ID=SIDE"
        ));
        return;
    };
    args.place.write.tell(reply, target, written);
    if reply.has_findings {
        let advice = if merged.keeps_choices { conflicts::CHOOSE_MORE } else { conflicts::CHOOSE_ALL };
        reply.line(format_args!("it holds our side of each; to choose, merge again with {advice}"));
    }
}
