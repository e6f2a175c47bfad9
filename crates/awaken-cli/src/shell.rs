//! What every command is given: the global flags, a `Context`, and a place for warnings.
//!
//! Invariant: commands do not print. Results go to standard output and everything else to standard error, or all of
//! it into one JSON object, and only `Shell::finish` decides which.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use awaken_assets::core::{Context, Diagnostic, Json, Outcome, Result, Severity};
use awaken_assets::files;
use clap::builder::styling::{AnsiColor, Style};

use crate::progress::ProgressLine;
use crate::reply::{Reply, finding_json};
use crate::text::printable;

const COMPONENTS_FILE: &str = "awaken.components.json";
const LIST_ITEM: &str = "\n  ";
const FINDINGS: u8 = 1;
const FAILURE: u8 = 2;

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct GlobalArgs {
    /// Print one JSON object in place of the text
    #[arg(long, global = true)]
    json: bool,
    /// Register the components that FILE describes (awaken.components.json beside the project is read anyway)
    #[arg(long, global = true, value_name = "FILE")]
    components: Vec<PathBuf>,
    /// Let a job make MB megabytes of its input, however small that is [default: 32]
    #[arg(long, global = true, value_name = "MB")]
    budget: Option<u64>,
    /// Print each phase's time
    #[arg(long, global = true)]
    timings: bool,
}

impl GlobalArgs {
    /// `--json` alone.
    pub(crate) fn json() -> GlobalArgs {
        GlobalArgs { json: true, components: Vec::new(), budget: None, timings: false }
    }
}

pub(crate) struct Shell {
    args: GlobalArgs,
    progress: Arc<ProgressLine>,
    warnings: Vec<Diagnostic>,
}

impl Shell {
    pub(crate) fn new(args: GlobalArgs) -> Shell {
        Shell { args, progress: Arc::new(ProgressLine::new()), warnings: Vec::new() }
    }

    /// Whether a person is there to answer questions.
    pub(crate) fn is_interactive(&self) -> bool {
        !self.args.json && io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// The context for work on `project`: it knows the components described beside it and those of `--components`.
    pub(crate) fn context_for(&self, project: &Path) -> Result<Context> {
        let progress = Arc::clone(&self.progress);
        let mut context = Context::default().on_progress(move |report| progress.update(report));
        if let Some(megabytes) = self.args.budget {
            context.limits.budget_floor = megabytes.saturating_mul(1_000_000);
        }
        // `game/` and `.` have their neighbours too.
        let project = if project.is_dir() { project.canonicalize()? } else { project.to_owned() };
        let nearby = [project.with_file_name(COMPONENTS_FILE), project.join(COMPONENTS_FILE)];
        for file in nearby.iter().filter(|file| file.is_file()).chain(&self.args.components) {
            context.registry.register_described(&files::read(file)?).map_err(|error| error.in_file(file))?;
        }
        Ok(context)
    }

    /// Keeps diagnostics, to be shown with the result.
    pub(crate) fn warn(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.warnings.extend(diagnostics);
    }

    /// The value of a library call about `file`, which its error or warnings then name.
    pub(crate) fn take<T>(&mut self, file: &Path, result: Result<Outcome<T>>) -> Result<T> {
        Ok(result.map_err(|error| error.in_file(file))?.in_file(file).report_to(&mut self.warnings))
    }

    /// Makes every diagnostic so far name `file`.
    pub(crate) fn put_warnings_down_to(&mut self, file: &Path) {
        self.warnings.iter_mut().for_each(|warning| warning.file = Some(file.to_owned()));
    }

    /// Prints the result and gives the exit status.
    pub(crate) fn finish(self, result: Result<Reply>) -> ExitCode {
        let timings = self.progress.finish().into_iter().filter(|_| self.args.timings);
        let mut notes: String =
            timings.map(|(phase, took)| format!("{:>9.1} ms  {phase}\n", took.as_secs_f64() * 1e3)).collect();
        let Reply { text, mut json, has_findings, has_written, failure } =
            result.unwrap_or_else(|error| Reply::default().failed(error));
        let failure = failure.map(Diagnostic::from);
        let output = if self.args.json {
            json.insert("warnings", Json::array(self.warnings.iter().map(finding_json)));
            failure.iter().for_each(|error| _ = json.insert("error", finding_json(error)));
            Json::from(json).view().to_pretty()
        } else {
            let coloured = is_coloured(&io::stderr());
            notes.extend(self.warnings.iter().chain(&failure).map(|found| finding_line(found, coloured) + "\n"));
            text
        };
        _ = io::stderr().write_all(notes.as_bytes());
        match io::stdout().write_all(output.as_bytes()).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                _ = writeln!(io::stderr(), "error[io]: standard output: {error}");
                ExitCode::from(if has_written { FINDINGS } else { FAILURE })
            }
            _ if failure.is_some() => ExitCode::from(FAILURE),
            _ if has_findings => ExitCode::from(FINDINGS),
            _ => ExitCode::SUCCESS,
        }
    }
}

/// Whether to use colour on `stream`.
pub(crate) fn is_coloured(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// `warning[code]: file: place: message`
pub(crate) fn finding_line(found: &Diagnostic, coloured: bool) -> String {
    let style = match found.severity {
        _ if !coloured => Style::new(),
        Severity::Error => AnsiColor::Red.on_default().bold(),
        Severity::Warning => AnsiColor::Yellow.on_default().bold(),
        Severity::Info => AnsiColor::Cyan.on_default(),
    };
    // A message may go on as a list, each item on an indented line of its own.
    let mut lines = found.message.split(LIST_ITEM);
    let mut first = found.clone();
    first.message = lines.next().unwrap_or_default().to_owned();
    let mut text = format!("{style}{}[{}]{style:#}: {}", found.severity, found.code, printable(&first.to_string()));
    for line in lines {
        text += LIST_ITEM;
        text += &printable(line);
    }
    if found.is_past_budget() {
        text += ", or allow more with --budget MB";
    }
    text
}
