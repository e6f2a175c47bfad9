//! The flags of the commands that write, and what they then say.

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Result};
use awaken_assets::files::{Transaction, Written};
use awaken_toolkit::begin_writing;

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
        if let Some(backup) = &written.backup {
            reply.line(format_args!("kept the old one as {}", backup.display()));
            reply.set("backup", path_json(backup));
        }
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
}
