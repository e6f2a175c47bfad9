//! The one thing that this crate asks of git: whether a merge has stopped in a project.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use awaken_core::Diagnostic;

use crate::files::paths::{folder_of, real_path};
use crate::{codes, layout};

/// What git keeps in its own folder while a merge, a pick or a rebase has stopped.
const IN_PROGRESS_FILES: &[&str] = &["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];

/// A `git` process that acts on the repository around `folder`, even when this process is one of git's hooks.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder);
    if std::env::var_os("GIT_WORK_TREE").is_none() {
        // Git sets this for the hooks of a linked work tree, and would then take any folder for the top.
        command.env_remove("GIT_DIR");
    }
    command
}

/// A warning if git has an open conflict in a project file, or in one of a folder's parts. The project then opens, but
/// lacks some of the other side's work.
pub(crate) fn open_conflict(path: &Path) -> Option<Diagnostic> {
    let real = real_path(path);
    let dot_git = real.ancestors().map(|above| above.join(".git")).find(|dot_git| dot_git.exists())?;
    let Some(unmerged) = unmerged_files(&real) else {
        if !is_merge_in_progress(&dot_git) {
            return None;
        }
        let cause = "a merge has stopped in this repository, and git could not be asked where";
        return Some(Diagnostic::warning(codes::GIT, cause).with_remedy("finish or abort it").in_file(path));
    };
    let file = unmerged.iter().find(|file| real.is_file() || layout::may_be_part(file))?;
    // Only the whole folder can settle a part that is not JSON.
    let target = if real.is_dir() && file.ends_with(".json") { path.join(file) } else { path.to_owned() };
    let cause = format!("git has an open conflict in {file}, so the other side's work may be missing");
    let remedy = format!("run `awaken resolve \"{}\"`, and then `git add`", target.display());
    Some(Diagnostic::warning(codes::GIT, cause).with_remedy(remedy).in_file(path))
}

/// The files with a conflict at or below `path`. `None` if git is absent, or refuses another user's repository.
fn unmerged_files(path: &Path) -> Option<Vec<String>> {
    let mut git = command(if path.is_dir() { path } else { folder_of(path) });
    git.args(["--literal-pathspecs", "ls-files", "--unmerged", "-z", "--"]);
    git.arg(if path.is_dir() { ".".as_ref() } else { path.file_name()? });
    let answer = git.stdin(Stdio::null()).output().ok()?;
    if !answer.status.success() {
        return None;
    }
    let listed = String::from_utf8_lossy(&answer.stdout);
    Some(listed.split('\0').filter_map(|entry| Some(entry.split_once('\t')?.1.to_owned())).collect())
}

fn is_merge_in_progress(dot_git: &Path) -> bool {
    let mut git_folder = dot_git.to_owned();
    // In a linked work tree it is a file that names the real folder.
    if let Ok(link) = fs::read_to_string(dot_git)
        && let Some(named) = link.strip_prefix("gitdir:")
    {
        git_folder = dot_git.with_file_name(named.trim());
    }
    IN_PROGRESS_FILES.iter().any(|name| git_folder.join(name).exists())
}
