//! The one thing that this crate asks of git: whether a merge has stopped in a project.

use std::path::Path;
use std::process::{Command, Stdio};

use awaken_core::Diagnostic;

use crate::codes;
use crate::files::{folder_of, real_path};

/// Git, to be run in `folder`.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder);
    if std::env::var_os("GIT_WORK_TREE").is_none() {
        // Git sets this for the hooks of a linked work tree, and would then take any folder for the top.
        command.env_remove("GIT_DIR");
    }
    command
}

/// A warning if git has an open conflict in a file or folder, which then opens but lacks some of the other side's work.
pub(crate) fn open_conflict(path: &Path) -> Option<Diagnostic> {
    let real = real_path(path);
    real.ancestors().find(|above| above.join(".git").exists())?;
    let (folder, name) = if real.is_dir() { (&*real, ".".as_ref()) } else { (folder_of(&real), real.file_name()?) };
    let args = ["--literal-pathspecs", "ls-files", "--unmerged", "-z", "--"];
    let listed = command(folder).args(args).arg(name).stdin(Stdio::null()).output().ok()?.stdout;
    let listed = String::from_utf8_lossy(&listed);
    let (_, file) = listed.split('\0').next()?.split_once('\t')?;
    let message = format!(
        "git has an open conflict in {file}, so the other side's work may be missing; run `awaken resolve` on that \
         file, and then `git add`"
    );
    Some(Diagnostic::warning(codes::GIT, message).in_file(path))
}
