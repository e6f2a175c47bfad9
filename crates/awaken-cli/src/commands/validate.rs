//! `awaken validate`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Diagnostic, Result, Severity, typo_hint};
use awaken_toolkit::Input;
use awaken_toolkit::codes::USAGE;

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
}

pub(super) fn run(mut args: Args, shell: &mut Shell) -> Result<Reply> {
    args.files = crate::windows::expand_wildcards(args.files);
    let mut reply = Reply::default();
    let mut all = Vec::new();
    let mut unmet = args.ignore.clone();
    for file in &args.files {
        match findings_of(file, shell) {
            Ok(mut findings) => {
                unmet.retain(|code| findings.iter().all(|found| code != found.code.name()));
                findings.retain(|found| !args.ignore.iter().any(|code| code == found.code.name()));
                tell(&mut reply, file, &findings, shell.brevity());
                all.append(&mut findings);
            }
            // The other files are still checked.
            Err(error) if reply.failure.is_some() => shell.warn([error.into()]),
            Err(error) => reply.failure = Some(error),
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

fn findings_of(file: &Path, shell: &Shell) -> Result<Vec<Diagnostic>> {
    let context = shell.context_for(file)?;
    let findings = Input::read(file, &context)?.validate(&context)?;
    Ok(findings.into_iter().map(advice::for_finding).collect())
}

fn tell(reply: &mut Reply, file: &Path, findings: &[Diagnostic], brevity: Brevity) {
    // Not `Reply::line`, which would escape the colours.
    reply.text += &brevity.finding_lines(findings);
    let of = |severity| findings.iter().filter(|found| found.severity == severity).count();
    let verdict = match (of(Severity::Error), of(Severity::Warning)) {
        (0, 0) => "no problems".to_owned(),
        (errors, warnings) => {
            format!("{}, {}", count(errors, "error", "errors"), count(warnings, "warning", "warnings"))
        }
    };
    reply.line(format_args!("{}: {verdict}", file.display()));
}
