//! The PROJECT of a command, which is a file or an unpacked folder, and saving it again.

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Result};
use awaken_assets::files::{WriteOptions, Written};
use awaken_assets::{PROJECT_VERSION, ProjectBundle, folder};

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
    pub(crate) fn options(self) -> WriteOptions {
        let mut options = WriteOptions::default();
        options.dry_run = self.dry_run;
        options
    }

    /// Adds the lines that say what became of `path`.
    pub(crate) fn tell(self, reply: &mut Reply, path: &Path, written: &Written) {
        let verb = if self.dry_run { "would write" } else { "wrote" };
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
    /// Write the result here, and leave the input as it is
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) write: DryRun,
}

pub(crate) struct Opened {
    pub(crate) project: ProjectBundle,
    pub(crate) path: PathBuf,
    pub(crate) context: Context,
}

impl Opened {
    pub(crate) fn open(path: &Path, shell: &mut Shell) -> Result<Opened> {
        let context = shell.context_for(path)?;
        let opened =
            if path.is_dir() { folder::open(path, &context) } else { ProjectBundle::open_with(path, &context) };
        Ok(Opened { project: shell.take(path, opened)?, path: path.to_owned(), context })
    }

    /// Saves to `-o` or in place, and says so in `reply`.
    ///
    /// In place, the old file is kept as a backup if the version rises or `loses_assets` (drops or replaces one).
    pub(crate) fn save(
        &self,
        args: &InPlace,
        loses_assets: bool,
        shell: &mut Shell,
        reply: &mut Reply,
    ) -> Result<Written> {
        let target = args.output.as_deref().unwrap_or(&self.path);
        let mut options = args.write.options();
        let raises_version = self.project.stored_version() < PROJECT_VERSION || self.project.was_upgraded();
        options.back_up = args.output.is_none() && (loses_assets || raises_version);
        let saved = if target.is_dir() {
            project_folder::save(&self.project, target, options, &self.context)
        } else {
            self.project.save_with(target, options, &self.context).map(Into::into)
        };
        let written = shell.take(&self.path, saved)?;
        args.write.tell(reply, target, &written);
        Ok(written)
    }
}
