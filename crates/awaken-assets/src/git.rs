//! The one thing that this crate asks of git: whether a merge has stopped in a project.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use awaken_core::Diagnostic;

use crate::codes;
use crate::files::{folder_of, real_path};

/// What git keeps in its own folder while a merge, a pick or a rebase has stopped.
const SIGNS_OF_A_STOP: &[&str] = &["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];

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
///
/// In a folder, only the paths from there that `counts` accepts are looked at.
pub(crate) fn open_conflict(path: &Path, counts: fn(&str) -> bool) -> Option<Diagnostic> {
    let real = real_path(path);
    let dot_git = real.ancestors().map(|above| above.join(".git")).find(|dot_git| dot_git.exists())?;
    let (folder, name) = if real.is_dir() { (&*real, ".".as_ref()) } else { (folder_of(&real), real.file_name()?) };
    let args = ["--literal-pathspecs", "ls-files", "--unmerged", "-z", "--"];
    let answer = command(folder).args(args).arg(name).stdin(Stdio::null()).output();
    let message = match answer {
        Ok(answer) if answer.status.success() => {
            let listed = String::from_utf8_lossy(&answer.stdout);
            let mut files = listed.split('\0').filter_map(|entry| Some(entry.split_once('\t')?.1));
            let file = files.find(|file| real.is_file() || counts(file))?;
            // Only the whole folder can settle a part that is not JSON.
            let target = if real.is_dir() && file.ends_with(".json") { path.join(file) } else { path.to_owned() };
            let remedy = format!("run `awaken resolve \"{}\"`, and then `git add`", target.display());
            format!("git has an open conflict in {file}, so the other side's work may be missing; {remedy}")
        }
        // Git is absent, or refuses another user's repository.
        _ if has_stopped(&dot_git) => {
            "a merge has stopped in this repository, and git could not be asked where; finish or abort it".to_owned()
        }
        _ => return None,
    };
    Some(Diagnostic::warning(codes::GIT, message).in_file(path))
}

fn has_stopped(dot_git: &Path) -> bool {
    // In a linked work tree it is a file that names the real folder.
    let link = fs::read_to_string(dot_git).unwrap_or_default();
    let own = link.strip_prefix("gitdir:").map_or(dot_git.to_owned(), |named| dot_git.with_file_name(named.trim()));
    SIGNS_OF_A_STOP.iter().any(|sign| own.join(sign).exists())
}
