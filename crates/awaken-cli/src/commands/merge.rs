//! `awaken merge`

mod driver;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use awaken_assets::core::Result;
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
    git_labels: Vec<OsString>,
    /// The driver is to merge two common ancestors into the base of another merge
    #[arg(long, hide = true, requires = "git")]
    git_ancestors: bool,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let Some(path) = &args.git else { return merge(&args, shell) };
    let driver = driver::Driver { path, files: [&args.base, &args.ours, &args.theirs] };
    let merged = if args.git_ancestors { driver.merge_ancestors(shell) } else { driver.merge(&args.git_labels, shell) };
    merged.map_err(|error| error.in_file(path))
}

fn merge(args: &Args, shell: &mut Shell) -> Result<Reply> {
    let name = &args.ours;
    let context = shell.context_near(name)?;
    let target = args.place.target(&args.ours);
    let mut options = MergeFilesOptions::default();
    options.merge = args.choices.options();
    options.dry_run = args.place.write.dry_run;
    let merged = shell.take(name, merge_files([&args.base, &args.ours, &args.theirs], target, &options, &context))?;

    let sides = if merged.written.is_some() { ["ours", "theirs"] } else { ["ours (your edit)", "theirs (the choice)"] };
    let mut reply = conflicts::reply_of(&merged.conflicts, &merged.settled, sides, shell.brevity())?;
    tell(&mut reply, args, target, &merged);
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
