//! `awaken diff`

mod markdown;
mod textconv;

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Error, Result};
use awaken_diff::{Change, DiffOptions, Version};
use awaken_toolkit::review::Review;
use awaken_toolkit::{Input, diff_inputs};

use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::printable;

/// List what was done between two versions of a project, folder, scene, content or ship file (exit 1 if anything was)
#[derive(clap::Args)]
#[command(after_help = "Examples:
  awaken diff old.awaken game.awaken
  awaken diff HEAD~1:game game --format markdown")]
pub(crate) struct Args {
    /// The older version: a path, or REV:PATH as in git
    #[arg(required_unless_present_any = ["outline", "git", "git_outline"])]
    a: Option<PathBuf>,
    /// The newer version, likewise
    #[arg(required_unless_present_any = ["outline", "git", "git_outline"])]
    b: Option<PathBuf>,
    /// Numbers that differ by no more than X are equal
    #[arg(long, value_name = "X", default_value_t = 0.0)]
    tolerance: f64,
    /// How to print the changes
    #[arg(long, value_name = "FORMAT", default_value = "text", conflicts_with_all = ["outline", "git", "git_outline"])]
    format: Format,
    /// Print FILE as lines that hold no entity ids, as `git log -p` compares them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["a", "git"])]
    outline: Option<PathBuf>,
    /// Take the arguments that git gives an external diff
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true, conflicts_with = "a")]
    git: Vec<PathBuf>,
    /// Print the outline of a file for git to compare
    #[arg(long, hide = true, value_name = "FILE", allow_hyphen_values = true, conflicts_with_all = ["a", "git", "outline"])]
    git_outline: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A line for each
    Text,
    /// A comment for a pull request, with the change in shipped size
    Markdown,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let mut options = DiffOptions::default();
    options.tolerance = args.tolerance;
    if let Some(file) = &args.git_outline {
        return outline(file, &textconv::context(shell)?, shell);
    }
    match (args.a.zip(args.b), args.outline) {
        (Some((a, b)), _) => {
            let (old, new, context) = crate::named::read_pair(&a, &b, shell)?;
            if args.format == Format::Markdown {
                let review = shell.take(&b, Review::of(&old, &new, &options, &context))?;
                return markdown::reply(&review, [&a, &b], &options);
            }
            let changes = shell.take(&b, diff_inputs(&old, &new, &options, &context))?;
            let mut reply = Reply { has_findings: !changes.is_empty(), ..Reply::default() };
            for change in &changes {
                reply.lines(change);
            }
            reply.set_serialized("changes", &changes)?;
            Ok(reply)
        }
        (_, Some(file)) => outline(&file, &shell.context_near(&file)?, shell),
        _ => Ok(for_git(&args.git, &options, shell)),
    }
}

/// A file that cannot be decoded gets a line that says why, since a failure here would end the whole `git log`.
fn outline(file: &Path, context: &Context, shell: &mut Shell) -> Result<Reply> {
    let opened = Input::read(file, context)?.open_base_version(context);
    let text = match opened {
        _ if file.is_dir() => shell.take(file, opened)?.outline(context),
        Ok(version) => version.value.outline(context),
        Err(error) => format!("cannot be read: {}\n", printable(&without_file(error).to_string())),
    };
    let mut reply = Reply::default();
    for line in text.lines() {
        reply.line(line);
    }
    reply.set("outline", text);
    Ok(reply)
}

/// Git gives the path, then a file, hash and mode for each version; or only the path, of a file that is unmerged.
/// It stops at any status but 0.
fn for_git(args: &[PathBuf], options: &DiffOptions, shell: &Shell) -> Reply {
    let mut reply = Reply::default();
    let [path, old, _, old_mode, new, _, new_mode, renamed @ ..] = args else {
        if let Some(path) = args.first() {
            reply.line(format_args!("{} is unmerged; run `awaken resolve` on it", path.display()));
        }
        return reply;
    };
    reply.line(format_args!("diff --awaken a/{} b/{}", path.display(), renamed.first().unwrap_or(path).display()));
    // A version that does not exist has no mode. Its file is `/dev/null`, which Git for Windows may respell as `nul`.
    let files = [(old, old_mode), (new, new_mode)].map(|(file, mode)| (mode.as_os_str() != ".").then_some(&**file));
    match changes_for_git(path, files, options, shell) {
        Ok(changes) if changes.is_empty() => reply.line("no change but in how it is stored"),
        Ok(changes) => {
            for change in changes {
                reply.lines(change);
            }
        }
        Err(error) => reply.line(format_args!("cannot be compared: {error}")),
    }
    reply
}

fn changes_for_git(
    path: &Path,
    [old, new]: [Option<&Path>; 2],
    options: &DiffOptions,
    shell: &Shell,
) -> Result<Vec<Change>> {
    let context = shell.context_near(path)?;
    let old = version_for_git(old, &context)?;
    let new = version_for_git(new, &context)?;
    Ok(awaken_diff::diff(&old, &new, options, &context)?.value)
}

fn version_for_git(file: Option<&Path>, context: &Context) -> Result<Version> {
    let Some(file) = file else { return Ok(Version::Absent) };
    Ok(Input::read(file, context)?.open_base_version(context).map_err(without_file)?.value)
}

/// The names of git's temporary files mean nothing to anyone, and differ from run to run.
fn without_file(error: Error) -> Error {
    error.map_diagnostic(|mut found| {
        found.file = None;
        found
    })
}
