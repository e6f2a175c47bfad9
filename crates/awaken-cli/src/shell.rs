//! What every command is given: the global flags, a `Context`, and a place for warnings.
//!
//! Invariant: commands do not print. Results go to standard output and everything else to standard error, or all of
//! it into one JSON object, and only `Shell::finish` decides which.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use awaken_assets::core::{Context, Diagnostic, Json, Outcome, Result};
use awaken_assets::files::FileSystem;
use awaken_toolkit::{DescribedComponents, project_of};

use crate::advice;
use crate::brevity::Brevity;
use crate::npm;
use crate::progress::ProgressLine;
use crate::reply::Reply;
use crate::text::finding_line;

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
    /// Print long lists in full
    #[arg(short, long, global = true)]
    verbose: bool,
    /// Print each phase's time
    #[arg(long, global = true)]
    timings: bool,
}

impl GlobalArgs {
    /// `--json` alone.
    pub(crate) fn json() -> GlobalArgs {
        GlobalArgs { json: true, components: Vec::new(), budget: None, verbose: false, timings: false }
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

    /// Whether the reply's JSON is printed and its text is not, for a command to which either is costly.
    pub(crate) fn is_json(&self) -> bool {
        self.args.json
    }

    pub(crate) fn brevity(&self) -> Brevity {
        if self.args.verbose { Brevity::Verbose } else { Brevity::Screenful }
    }

    /// The context for work on `project`: it knows the components described beside it and those of `--components`.
    pub(crate) fn context_for(&self, project: &Path) -> Result<Context> {
        self.context_with(&DescribedComponents::of_project(&FileSystem::DISK, project)?)
    }

    /// The context that knows the `described` components and those of `--components`.
    pub(crate) fn context_with(&self, described: &DescribedComponents) -> Result<Context> {
        let progress = Arc::clone(&self.progress);
        let mut context = Context::default().on_progress(move |report| progress.update(report));
        if let Some(megabytes) = self.args.budget {
            context.limits.budget_floor = megabytes.saturating_mul(1_000_000);
        }
        self.with_given_components(described.clone())?.register(&mut context.registry)?;
        Ok(context)
    }

    /// Adds those of `--components`.
    pub(crate) fn with_given_components(&self, mut described: DescribedComponents) -> Result<DescribedComponents> {
        for file in &self.args.components {
            described.add(&FileSystem::DISK, file)?;
        }
        Ok(described)
    }

    /// The context of the unpacked folder that `path` lies in, or else of `path` itself.
    pub(crate) fn context_near(&self, path: &Path) -> Result<Context> {
        self.context_for(project_of(path))
    }

    /// Keeps diagnostics, to be shown with the result.
    pub(crate) fn warn(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.warnings.extend(diagnostics);
    }

    /// The value of a library call about `file`, which its error or warnings then name.
    pub(crate) fn take<T>(&mut self, file: &Path, result: Result<Outcome<T>>) -> Result<T> {
        Ok(result.map_err(|error| error.in_file(file))?.in_file(file).report_to(&mut self.warnings))
    }

    /// Prints the result and gives the exit status.
    pub(crate) fn finish(self, result: Result<Reply>) -> ExitCode {
        let mut reply = result.unwrap_or_else(|error| Reply { failure: Some(error), ..Reply::default() });
        let brevity = self.brevity();
        let warnings: Vec<Diagnostic> = self.warnings.into_iter().map(advice::for_finding).collect();
        let failure = reply.failure.take().map(|error| advice::for_finding(error.into()));

        let mut notes = String::new();
        if self.args.timings {
            for (phase, took) in self.progress.finish() {
                notes += &format!("{:>9.1} ms  {phase}\n", took.as_secs_f64() * 1e3);
            }
        }
        if !self.args.json {
            notes += &brevity.finding_lines(&warnings);
            notes.extend(failure.iter().map(finding_line));
        }
        // There is nowhere to report a failure of standard error.
        _ = anstream::stderr().write_all(notes.as_bytes());

        let status = match (&failure, reply.has_findings) {
            (Some(_), _) => ExitCode::from(FAILURE),
            (None, true) => ExitCode::from(FINDINGS),
            (None, false) => ExitCode::SUCCESS,
        };
        let has_written = reply.has_written;
        let printed = if self.args.json {
            print_json(reply, &warnings, failure.as_ref())
        } else {
            let printed = print(anstream::stdout(), &reply.text);
            if let Some(note) = npm::note_on([&notes, &reply.text]) {
                _ = writeln!(io::stderr(), "{note}");
            }
            printed
        };
        match printed {
            Err(error) if error.io_kind() != Some(io::ErrorKind::BrokenPipe) => {
                _ = writeln!(io::stderr(), "error[{}]: standard output: {error}", error.kind());
                ExitCode::from(if has_written { FINDINGS } else { FAILURE })
            }
            _ => status,
        }
    }
}

fn print_json(mut reply: Reply, warnings: &[Diagnostic], failure: Option<&Diagnostic>) -> Result<()> {
    reply.set_serialized("warnings", &warnings)?;
    if let Some(failure) = failure {
        reply.set_serialized("error", failure)?;
    }
    print(io::stdout(), &Json::from(reply.json).view().to_pretty())
}

fn print(mut out: impl Write, text: &str) -> Result<()> {
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}
