//! The PROJECT of a command, which is a file or an unpacked folder, and saving it again.

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Result};
use awaken_assets::files::{Transaction, Written};
use awaken_assets::{ProjectBundle, folder};

use crate::project_folder;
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
    /// A transaction that holds the locks of `targets`, in which any interrupted run has been finished.
    pub(crate) fn begin(self, targets: &[&Path], context: &Context, shell: &mut Shell) -> Result<Transaction> {
        let mut transaction = Transaction::new(context).dry_run(self.dry_run);
        transaction.lock(targets)?;
        for target in targets.iter().filter(|target| target.is_dir()) {
            shell.warn(folder::repair(target, &mut transaction)?);
        }
        Ok(transaction)
    }

    /// Adds the lines that say what became of `path`.
    pub(crate) fn tell(self, reply: &mut Reply, path: &Path, written: &Written) {
        let verb = if self.dry_run { "would write" } else { "wrote" };
        reply.has_written |= written.changed && !self.dry_run;
        reply.line(if written.changed {
            format!("{verb} {}", path.display())
        } else {
            format!("{} is unchanged", path.display())
        });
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

pub(crate) struct Opened {
    pub(crate) project: ProjectBundle,
    pub(crate) path: PathBuf,
    pub(crate) context: Context,
}

impl Opened {
    pub(crate) fn open(path: &Path, shell: &mut Shell) -> Result<Opened> {
        Opened::with_context(path, shell.context_for(path)?, shell)
    }

    /// Opens a project under the lock of the place that it will be saved to.
    pub(crate) fn to_change(path: &Path, args: &InPlace, shell: &mut Shell) -> Result<(Opened, Transaction)> {
        let context = shell.context_for(path)?;
        let transaction = args.write.begin(&[args.target(path)], &context, shell)?;
        Ok((Opened::with_context(path, context, shell)?, transaction))
    }

    fn with_context(path: &Path, context: Context, shell: &mut Shell) -> Result<Opened> {
        let opened =
            if path.is_dir() { folder::open(path, &context) } else { ProjectBundle::open_with(path, &context) };
        Ok(Opened { project: shell.take(path, opened)?, path: path.to_owned(), context })
    }

    /// Saves to `-o` or in place, and says so in `reply`.
    pub(crate) fn save(
        &self,
        mut transaction: Transaction,
        args: &InPlace,
        shell: &mut Shell,
        reply: &mut Reply,
    ) -> Result<()> {
        self.save_in(&mut transaction, args, shell, reply)?;
        transaction.commit()
    }

    pub(crate) fn save_in(
        &self,
        transaction: &mut Transaction,
        args: &InPlace,
        shell: &mut Shell,
        reply: &mut Reply,
    ) -> Result<()> {
        let target = args.target(&self.path);
        let saved = if target.is_dir() {
            project_folder::save(transaction, &self.project, target, &folder::Options::default())
        } else {
            self.project.save_in(transaction, target).map(Into::into)
        };
        args.write.tell(reply, target, &shell.take(&self.path, saved)?);
        Ok(())
    }
}
