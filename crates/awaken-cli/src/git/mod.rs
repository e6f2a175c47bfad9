//! Running git.

mod history;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use awaken_assets::core::{Diagnostic, Error, Result};
pub(crate) use history::{FolderHistory, Revisions};

use crate::codes;

/// Git, started in one folder.
pub(crate) struct Git {
    pub(crate) folder: PathBuf,
}

impl Git {
    pub(crate) fn in_folder(folder: &Path) -> Git {
        Git { folder: if folder.as_os_str().is_empty() { ".".into() } else { folder.to_owned() } }
    }

    /// What the command prints. If it fails, the error has git's own words.
    pub(crate) fn bytes(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.answer(args, "")
    }

    /// What the command prints, without the last line's end.
    pub(crate) fn text(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(args)?).trim_end_matches(['\n', '\r']).to_owned())
    }

    /// What the command prints when it reads `input`.
    fn answer(&self, args: &[impl AsRef<OsStr>], input: &str) -> Result<Vec<u8>> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder).args(args);
        if std::env::var_os("GIT_WORK_TREE").is_none() {
            // Git sets this for the hooks of a linked work tree, and would then take any folder for the top.
            command.env_remove("GIT_DIR");
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let output = command.spawn().and_then(|mut git| {
            let pipe = git.stdin.take();
            std::thread::scope(|scope| {
                scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(input.as_bytes())));
                git.wait_with_output()
            })
        });
        let output = output.map_err(|cause| Error::new(codes::GIT, format!("cannot run git: {cause}; install it")))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Error::new(codes::GIT, format!("git says: {}; run this in a git work tree", said.trim())));
        }
        Ok(output.stdout)
    }

    /// The hash of what `name` names, if anything.
    pub(crate) fn hash_of(&self, name: &str) -> Option<String> {
        self.text(&["rev-parse", "--quiet", "--verify", name]).ok()
    }

    /// Where a file of the `.git` folder is, in a linked work tree too.
    pub(crate) fn own_file(&self, name: &str) -> Result<PathBuf> {
        Ok(self.folder.join(self.text(&["rev-parse", "--git-path", name])?))
    }
}

/// A warning if git has an open conflict in `folder`, whose files then open but lack some of the other side's work.
pub(crate) fn unmerged_warning(folder: &Path) -> Option<Diagnostic> {
    folder.canonicalize().ok()?.ancestors().find(|above| above.join(".git").exists())?;
    let listed = Git::in_folder(folder).text(&["ls-files", "--unmerged", "-z"]).ok()?;
    let (_, file) = listed.split('\0').next()?.split_once('\t')?;
    let message = format!(
        "git has an open conflict in {file}, so the other side's work may be missing; run `awaken resolve` on that \
         file, and then `git add`"
    );
    Some(Diagnostic::warning(codes::GIT, message).in_file(folder))
}
