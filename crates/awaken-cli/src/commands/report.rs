//! `awaken report`

use std::path::{Path, PathBuf};

use awaken_assets::codes::FILE_EXISTS;
use awaken_assets::core::{Error, Result};
use awaken_assets::files::{self, Backup, Transaction};
use awaken_toolkit::report::Report;
use awaken_toolkit::{Format, Input};

use crate::optimize_args::OptimizeArgs;
use crate::reply::{Reply, path_json};
use crate::shell::Shell;
use crate::write_args::DryRun;
use crate::{advice, report};

/// Write one HTML page that shows a project: its shipped size, textures, scenes and problems, and why each asset ships
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  awaken report game.awaken -o report.html\n  awaken report game.awaken --optimize")]
pub(crate) struct Args {
    /// A project, a project folder, or any file that converts to a project
    project: PathBuf,
    /// The page to write [default: PROJECT.report.html, beside the project]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    optimize: OptimizeArgs,
    #[command(flatten)]
    write: DryRun,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let context = shell.context_for(&args.project)?;
    let input = Input::read(&args.project, &context)?;
    let named = with_a_name(&args.project)?;
    let output = args.output.unwrap_or_else(|| named.with_file_name(format!("{}.report.html", Format::stem(&named))));
    refuse_to_replace_other_work(&output)?;
    let steps = args.optimize.settings().map(|optimize| optimize.steps()).unwrap_or_default();
    let mut data = Report::with_steps(&input, steps, &context)?;
    data.ship_error = data.ship_error.map(advice::for_finding);
    data.findings = data.findings.into_iter().map(advice::for_finding).collect();
    let page = report::page(&named.file_name().unwrap_or_default().to_string_lossy(), &data)?;

    let mut transaction = Transaction::new(&context).dry_run(args.write.dry_run);
    transaction.lock([&output])?;
    let backup = if report::is_ours(&files::read_start(&output)) { Backup::NotNeeded } else { Backup::Always };
    let written = transaction.write(&output, backup, page.as_bytes())?;
    transaction.commit()?;
    let mut reply = Reply::default();
    args.write.tell(&mut reply, &output, &written);
    reply.set("file", path_json(&output));
    reply.set("bytes", page.len());
    Ok(reply)
}

/// A path such as `.` has no name until it is resolved.
fn with_a_name(path: &Path) -> Result<PathBuf> {
    Ok(if path.file_name().is_some() { path.to_owned() } else { path.canonicalize()? })
}

/// A mistake such as `-o game.awaken` must not cost anyone their project.
fn refuse_to_replace_other_work(output: &Path) -> Result<()> {
    let is_page = |end: &std::ffi::OsStr| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm");
    if output.is_file() && !output.extension().is_some_and(is_page) {
        let refusal = Error::new(FILE_EXISTS, "it exists and is not named as a web page");
        return Err(refusal.with_remedy("pick a name that ends in .html").in_file(output));
    }
    Ok(())
}
