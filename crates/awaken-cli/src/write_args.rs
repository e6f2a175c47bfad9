//! The flags of the commands that write, and what they then say.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Error, Result};
use awaken_assets::files::{Transaction, Written, real_path};
use awaken_toolkit::begin_writing;
use awaken_toolkit::codes::USAGE;

use crate::reply::{Reply, path_json};
use crate::shell::Shell;

/// The flag of every command that writes.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct DryRun {
    /// Say what would be done, and write nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
}

impl DryRun {
    /// A transaction that holds the locks of `targets`.
    pub(crate) fn begin(self, targets: &[&Path], context: &Context, shell: &mut Shell) -> Result<Transaction> {
        let begun = begin_writing(targets, self.dry_run, context)?;
        shell.warn(begun.diagnostics);
        Ok(begun.value)
    }

    /// The words for a plan, or those for what was done.
    pub(crate) fn verb<'a>(self, planned: &'a str, done: &'a str) -> &'a str {
        if self.dry_run { planned } else { done }
    }

    /// Adds the lines that say what became of `path`.
    pub(crate) fn tell(self, reply: &mut Reply, path: &Path, written: &Written) {
        reply.has_written |= written.changed && !self.dry_run;
        if written.changed {
            reply.line(format_args!("{} {}", self.verb("would write", "wrote"), path.display()));
        } else {
            reply.line(format_args!("{} is unchanged", path.display()));
        }
        tell_backup(reply, written.backup.as_deref());
    }
}

pub(crate) fn tell_backup(reply: &mut Reply, backup: Option<&Path>) {
    if let Some(backup) = backup {
        reply.line(format_args!("kept the old one as {}", backup.display()));
        reply.set("backup", path_json(backup));
    }
}

/// The flags of every command that changes a project in place.
#[derive(clap::Args)]
pub(crate) struct InPlace {
    /// Write the result here, keeping a backup of any file of that name, and leave the input as it is
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) write: DryRun,
}

impl InPlace {
    /// Where the result of changing `input` goes.
    pub(crate) fn target<'a>(&'a self, input: &'a Path) -> &'a Path {
        self.output.as_deref().unwrap_or(input)
    }

    /// Each of `inputs` once, since a pattern of the shell may name a file that is also named by itself.
    pub(crate) fn distinct_inputs(&self, inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
        if inputs.len() > 1 && self.output.is_some() {
            let refusal = Error::new(USAGE, "-o names one file, but there are several inputs");
            return Err(refusal.with_remedy("give them one at a time"));
        }
        let mut seen = HashSet::new();
        Ok(inputs.iter().filter(|path| seen.insert(real_path(path))).cloned().collect())
    }
}
