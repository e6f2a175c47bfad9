//! The PROJECT of a command, which is a file or an unpacked folder, and saving it again.

use std::path::{Path, PathBuf};

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Result};
use awaken_assets::files::Transaction;
use awaken_toolkit::{Input, move_sources, save_project_in};

use crate::reply::Reply;
use crate::shell::Shell;
use crate::write_args::InPlace;

pub(crate) struct Opened {
    pub(crate) project: ProjectBundle,
    pub(crate) context: Context,
    path: PathBuf,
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
        let project = shell.take(path, Input::read(path, &context)?.open_project(&context))?;
        Ok(Opened { project, context, path: path.to_owned() })
    }

    /// Keeps the remembered sources where they are, if `-o` puts the project elsewhere.
    pub(crate) fn move_sources(&mut self, args: &InPlace) -> Result<()> {
        match &args.output {
            Some(output) => move_sources(&mut self.project, &self.path, output),
            None => Ok(()),
        }
    }

    /// Saves to `-o` or in place, and says so in `reply`.
    pub(crate) fn save(
        &self,
        mut transaction: Transaction,
        args: &InPlace,
        shell: &mut Shell,
        reply: &mut Reply,
    ) -> Result<()> {
        let target = args.target(&self.path);
        let written = shell.take(&self.path, save_project_in(&mut transaction, &self.project, target))?;
        args.write.tell(reply, target, &written);
        transaction.commit()
    }
}
