//! `awaken validate`

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Diagnostic, Json, Result, Severity, did_you_mean};
use awaken_assets::folder;

use crate::codes;
use crate::formats::Input;
use crate::reply::{Reply, finding_json};
use crate::shell::{Shell, finding_line, is_coloured};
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

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let (mut reply, mut all, mut unmet) = (Reply::default(), Vec::new(), args.ignore.clone());
    for file in &args.files {
        match findings_of(file, shell) {
            Ok(mut findings) => {
                unmet.retain(|code| findings.iter().all(|found| code != found.code.name()));
                findings.retain(|found| !args.ignore.iter().any(|code| code == found.code.name()));
                tell(&mut reply, file, &findings);
                all.append(&mut findings);
            }
            // The other files are still checked.
            Err(error) if reply.failure.is_some() => shell.warn([error.into()]),
            Err(error) => reply.failure = Some(error),
        }
    }
    shell.warn(unmet.iter().filter_map(|code| slip_in(code, &all)));
    let least_failing = if args.strict { Severity::Warning } else { Severity::Error };
    reply.has_findings = all.iter().any(|found| found.severity >= least_failing);
    reply.set("findings", Json::array(all.iter().map(finding_json)));
    Ok(reply)
}

/// A warning if `ignored` is nearly the code of a finding that was not left out.
fn slip_in(ignored: &str, findings: &[Diagnostic]) -> Option<Diagnostic> {
    let hint = did_you_mean(ignored, findings.iter().map(|found| found.code.name()).collect::<BTreeSet<_>>());
    (!hint.is_empty()).then(|| Diagnostic::warning(codes::USAGE, format!("--ignore {ignored} left nothing out{hint}")))
}

/// Fails only where there is nothing to judge. Whatever is wrong with the bytes is a finding.
fn findings_of(file: &Path, shell: &Shell) -> Result<Vec<Diagnostic>> {
    let context = shell.context_for(file)?;
    if file.is_dir() && !folder::is_project_folder(file) {
        // The error says what the folder lacks.
        _ = folder::open(file, &context)?;
    }
    let input = Input::read(file, &context)?;
    let findings = match input.format(&context) {
        Ok(format) => (format.validate)(&input, &context),
        Err(error) => vec![error.into()],
    };
    Ok(findings.into_iter().map(|found| found.in_file(file)).collect())
}

fn tell(reply: &mut Reply, file: &Path, findings: &[Diagnostic]) {
    let coloured = is_coloured(&io::stdout());
    // Not `Reply::line`, which would escape the colours.
    reply.text.extend(findings.iter().map(|found| finding_line(found, coloured) + "\n"));
    let of = |severity| findings.iter().filter(|found| found.severity == severity).count();
    let verdict = match (of(Severity::Error), of(Severity::Warning)) {
        (0, 0) => "no problems".to_owned(),
        (errors, warnings) => {
            format!("{}, {}", count(errors, "error", "errors"), count(warnings, "warning", "warnings"))
        }
    };
    reply.line(format_args!("{}: {verdict}", file.display()));
}
