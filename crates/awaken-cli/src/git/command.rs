//! Running git.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use awaken_assets::codes::GIT;
use awaken_assets::core::{Error, Result};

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
    pub(super) fn answer(&self, args: &[impl AsRef<OsStr>], input: &str) -> Result<Vec<u8>> {
        let mut command = awaken_assets::git::command(&self.folder);
        command.args(args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let output = command.spawn().and_then(|mut git| {
            let pipe = git.stdin.take();
            std::thread::scope(|scope| {
                scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(input.as_bytes())));
                git.wait_with_output()
            })
        });
        let output = output.map_err(|cause| {
            Error::new(GIT, format!("cannot run git: {cause}")).with_remedy("install it").caused_by(cause)
        })?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(
                Error::new(GIT, format!("git says: {}", said.trim())).with_remedy("run this in a git work tree")
            );
        }
        Ok(output.stdout)
    }

    /// Sets a key of this repository's own configuration, or with `None` removes it.
    pub(crate) fn set_config(&self, key: &str, value: Option<&str>) -> Result<()> {
        match value {
            Some(value) => self.bytes(&["config", "--local", "--replace-all", key, value]).map(drop),
            None => self.bytes(&["config", "--local", "--unset-all", key]).map(drop),
        }
    }

    /// Fails outside a git work tree.
    pub(crate) fn require_work_tree(&self) -> Result<()> {
        self.bytes(&["rev-parse", "--show-cdup"]).map(drop)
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

/// A path as git prints it: on Unix any bytes, and elsewhere UTF-8.
pub(crate) fn path_of(printed: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(printed).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(printed).into_owned().into();
}
