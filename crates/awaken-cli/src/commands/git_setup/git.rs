//! Running git.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use awaken_assets::core::{Error, Result};

use crate::codes;

/// Git, started in one folder.
pub(in crate::commands) struct Git {
    pub(in crate::commands) folder: PathBuf,
}

impl Git {
    pub(in crate::commands) fn in_folder(folder: &Path) -> Git {
        Git { folder: if folder.as_os_str().is_empty() { ".".into() } else { folder.to_owned() } }
    }

    /// What the command prints. If it fails, the error has git's own words.
    pub(in crate::commands) fn bytes(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        let output = Command::new("git").arg("-C").arg(&self.folder).args(args).output();
        let output = output.map_err(|cause| Error::new(codes::GIT, format!("cannot run git: {cause}; install it")))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Error::new(codes::GIT, format!("git says: {}; run this in a git work tree", said.trim())));
        }
        Ok(output.stdout)
    }

    /// What the command prints, without the last line's end.
    pub(in crate::commands) fn text(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(args)?).trim_end_matches(['\n', '\r']).to_owned())
    }

    /// Where a file of the `.git` folder is, in a linked work tree too.
    pub(in crate::commands) fn own_file(&self, name: &str) -> Result<PathBuf> {
        Ok(self.folder.join(self.text(&["rev-parse", "--git-path", name])?))
    }
}
