//! `awaken diff`

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Error, Json, Result, json};
use awaken_assets::files::{self, Source};
use awaken_assets::folder;
use awaken_diff::{Change, DiffOptions, Version};

use crate::codes;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::printable;

/// List what was done between two versions of a project, folder, scene, content or ship file (exit 1 if anything was)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken diff old.awaken game.awaken")]
pub(crate) struct Args {
    /// The older version
    #[arg(required_unless_present_any = ["outline", "git"])]
    a: Option<PathBuf>,
    /// The newer version
    #[arg(required_unless_present_any = ["outline", "git"])]
    b: Option<PathBuf>,
    /// Numbers that differ by no more than X are equal
    #[arg(long, value_name = "X", default_value_t = 0.0)]
    tolerance: f64,
    /// Print FILE as lines that hold no entity ids, as `git log -p` compares them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["a", "git"])]
    outline: Option<PathBuf>,
    /// Take the arguments that git gives an external diff
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true, conflicts_with = "a")]
    git: Vec<PathBuf>,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    if !(0.0..f64::INFINITY).contains(&args.tolerance) {
        return Err(Error::new(codes::USAGE, "the tolerance must be a finite number, 0 or more; try 1e-5"));
    }
    let mut options = DiffOptions::default();
    options.tolerance = args.tolerance;
    match (args.a.zip(args.b), args.outline) {
        (Some((a, b)), _) => {
            let context = context_near(&b, shell)?;
            let (old, new) = (read_present(&a, &context, shell)?.0, read_present(&b, &context, shell)?.0);
            let changes = shell.take(&b, awaken_diff::diff(&old, &new, &options, &context))?;
            Ok(Reply { has_findings: !changes.is_empty(), ..reply_of(&changes) })
        }
        (_, Some(file)) => outline(&file, shell),
        _ => Ok(for_git(&args.git, &options, shell)),
    }
}

fn reply_of(changes: &[Change]) -> Reply {
    let as_json = |change: &Change| {
        let words = [("op", change.op.to_string()), ("path", change.path.clone()), ("pointer", change.pointer.clone())];
        let more = [
            ("before", change.before.clone()),
            ("after", change.after.clone()),
            ("detail", change.detail.clone().map(Json::from)),
        ];
        let more = more.into_iter().filter_map(|(key, value)| Some((key, value?)));
        Json::object(words.into_iter().map(|(key, text)| (key, text.into())).chain(more))
    };
    let mut reply = Reply::default();
    changes.iter().for_each(|change| reply.lines(change));
    reply.set("changes", Json::array(changes.iter().map(as_json)));
    reply
}

/// A file that cannot be read gets a line that says why, since a failure here would end the whole `git log`.
fn outline(file: &Path, shell: &mut Shell) -> Result<Reply> {
    let context = context_near(file, shell)?;
    let text = match file.is_dir() {
        true => read(file, &context, shell)?.0.outline(&context),
        false => Version::decode(files::read(file)?, &context).map_or_else(
            |error| format!("cannot be read: {}\n", printable(&error.to_string())),
            |version| version.value.outline(&context),
        ),
    };
    let mut reply = Reply::default();
    text.lines().for_each(|line| reply.line(line));
    reply.set("outline", text);
    Ok(reply)
}

/// Git gives the path, then a file, hash and mode for each version; or only the path, of a file that is unmerged.
/// It stops at any status but 0.
fn for_git(args: &[PathBuf], options: &DiffOptions, shell: &mut Shell) -> Reply {
    let mut reply = Reply::default();
    let [path, old, _, _, new, _, _, renamed @ ..] = args else {
        args.iter()
            .take(1)
            .for_each(|path| reply.line(format_args!("{} is unmerged; run `awaken resolve` on it", path.display())));
        return reply;
    };
    reply.line(format_args!("diff --awaken a/{} b/{}", path.display(), renamed.first().unwrap_or(path).display()));
    let changes = context_near(path, shell).and_then(|context| {
        let version = |file: &Path| match file == Path::new("/dev/null") {
            true => Ok(Version::Absent),
            false => Version::decode(files::read(file)?, &context).map(|version| version.value),
        };
        awaken_diff::diff(&version(old)?, &version(new)?, options, &context)
    });
    match changes {
        Ok(changes) if changes.value.is_empty() => reply.line("no change but in how it is stored"),
        Ok(changes) => changes.value.iter().for_each(|change| reply.lines(change)),
        Err(error) => reply.line(format_args!("cannot be compared: {error}")),
    }
    reply
}

/// The context of the unpacked folder that `path` lies in, or else of `path` itself.
pub(super) fn context_near(path: &Path, shell: &Shell) -> Result<Context> {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    shell.context_for(is_json.then(|| folder::holding(path)).flatten().unwrap_or(path))
}

/// A project, a folder, a ship file or a JSON file, and what it was read from. An empty file is no version at all.
pub(super) fn read(path: &Path, context: &Context, shell: &mut Shell) -> Result<(Version, Option<Source>)> {
    if path.is_dir() {
        let project = shell.take(path, folder::open(path, context))?;
        let source = project.source().cloned();
        return Ok((Version::Project(project), source));
    }
    let bytes = files::read(path)?;
    let source = Source::of_file(path, &bytes);
    Ok((shell.take(path, Version::decode(bytes, context))?, Some(source)))
}

/// [`read`], where an empty file is an error.
pub(super) fn read_present(path: &Path, context: &Context, shell: &mut Shell) -> Result<(Version, Option<Source>)> {
    let (version, source) = read(path, context, shell)?;
    if matches!(version, Version::Absent) {
        json::check_real_content(&[]).map_err(|error| error.in_file(path))?;
    }
    Ok((version, source))
}
