//! The PROJECT of a command, which is a file or an unpacked folder, and saving it again.

use std::path::{Path, PathBuf};

use awaken_assets::core::codes::DUPLICATE_KEY;
use awaken_assets::core::{Context, Result};
use awaken_assets::files::{WriteOptions, Written};
use awaken_assets::{PROJECT_VERSION, ProjectBundle, folder};

use crate::reply::{Reply, path_json};
use crate::shell::Shell;
use crate::{output, project_folder};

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
    /// Write the result here, in place of any file of that name, and leave the input as it is
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) write: DryRun,
}

impl InPlace {
    /// Where the result of changing `input` goes, and how. `loses_data` says that the result lacks something of it.
    ///
    /// Another folder is always backed up, since it may hold edits that are in no file and no commit.
    pub(crate) fn target<'a>(&'a self, input: &'a Path, loses_data: bool) -> (&'a Path, WriteOptions) {
        let (target, mut options) = (self.output.as_deref().unwrap_or(input), self.write.options());
        options.back_up = if output::is_same(target, input) { loses_data } else { target.is_dir() };
        (target, options)
    }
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
    /// In place, the old file is kept as a backup if the version rises, a key stood twice, or `loses_assets` (drops or
    /// replaces one).
    pub(crate) fn save(
        &self,
        args: &InPlace,
        loses_assets: bool,
        shell: &mut Shell,
        reply: &mut Reply,
    ) -> Result<Written> {
        let raises_version = self.project.stored_version() < PROJECT_VERSION || self.project.was_upgraded();
        let drops_a_twin = shell.warnings().iter().any(|found| found.code == DUPLICATE_KEY);
        let (target, options) = args.target(&self.path, loses_assets || raises_version || drops_a_twin);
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
