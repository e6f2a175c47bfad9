//! `awaken validate`

mod github;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Diagnostic, Error, Result, Severity, typo_hint};
use awaken_toolkit::Input;
use awaken_toolkit::codes::USAGE;
use awaken_toolkit::review::Annotation;

use crate::advice;
use crate::brevity::Brevity;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::count;

/// Report every problem of a file, decoding every asset; exit with 1 on an error
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken validate game.awaken effects/*.awakenfx --strict --ignore coarse-uvs")]
pub(crate) struct Args {
    /// Projects, project folders, ship files, or any other files that awaken reads
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Leave out the findings with this code (repeatable, or with commas)
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,
    /// How to print the findings
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A line for each
    Text,
    /// Annotations of GitHub Actions, with the file and line
    Github,
}

pub(super) fn run(mut args: Args, shell: &mut Shell) -> Result<Reply> {
    if args.format == Format::Github && shell.is_json() {
        return Err(Error::new(USAGE, "annotations are not JSON").with_remedy("leave out --json or --format github"));
    }
    args.files = crate::windows::expand_wildcards(args.files);
    let mut reply = Reply::default();
    let mut all = Vec::new();
    let mut annotations = Vec::new();
    let mut failures = Vec::new();
    let mut unmet = args.ignore.clone();
    for file in &args.files {
        let Validated { input, context, mut findings } = match Validated::of(file, shell) {
            Ok(validated) => validated,
            // The other files are still checked.
            Err(error) => {
                failures.push(error);
                continue;
            }
        };
        unmet.retain(|code| findings.iter().all(|found| code != found.code.name()));
        findings.retain(|found| !args.ignore.iter().any(|code| code == found.code.name()));
        match args.format {
            Format::Text => tell(&mut reply, file, &findings, shell.brevity()),
            Format::Github => annotations.extend(Annotation::locate(&input, findings.clone(), &context)),
        }
        all.append(&mut findings);
    }
    match args.format {
        Format::Text => {
            let mut failures = failures.into_iter();
            reply.failure = failures.next();
            shell.warn(failures.map(Diagnostic::from));
        }
        Format::Github => {
            all.extend(failures.iter().map(|error| error.diagnostic().clone()));
            github::tell(&mut reply, annotations, failures);
            reply.line(verdict(&all));
        }
    }
    shell.warn(unmet.iter().filter_map(|code| misspelt_code(code, &all)));
    let min_failing = if args.strict { Severity::Warning } else { Severity::Error };
    reply.has_findings = all.iter().any(|found| found.severity >= min_failing);
    reply.set_serialized("findings", &all)?;
    Ok(reply)
}

/// A warning if `ignored` is nearly the code of a finding that was not left out.
fn misspelt_code(ignored: &str, findings: &[Diagnostic]) -> Option<Diagnostic> {
    let hint = typo_hint(ignored, findings.iter().map(|found| found.code.name()).collect::<BTreeSet<_>>())?;
    Some(Diagnostic::warning(USAGE, format!("--ignore {ignored} left nothing out")).with_remedy(hint))
}

struct Validated {
    input: Input,
    context: Context,
    findings: Vec<Diagnostic>,
}

impl Validated {
    fn of(file: &Path, shell: &Shell) -> Result<Validated> {
        let context = shell.context_for(file)?;
        let input = Input::read(file, &context)?;
        let findings = input.validate(&context)?.into_iter().map(advice::for_finding).collect();
        Ok(Validated { input, context, findings })
    }
}

fn tell(reply: &mut Reply, file: &Path, findings: &[Diagnostic], brevity: Brevity) {
    // Not `Reply::line`, which would escape the colours.
    reply.text += &brevity.finding_lines(findings);
    reply.line(format_args!("{}: {}", file.display(), verdict(findings)));
}

fn verdict(findings: &[Diagnostic]) -> String {
    let of = |severity| findings.iter().filter(|found| found.severity == severity).count();
    match (of(Severity::Error), of(Severity::Warning)) {
        (0, 0) => "no problems".to_owned(),
        (errors, warnings) => {
            format!("{}, {}", count(errors, "error", "errors"), count(warnings, "warning", "warnings"))
        }
    }
}
