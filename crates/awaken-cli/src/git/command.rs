//! Running git.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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
    pub(super) fn answer(&self, args: &[impl AsRef<OsStr>], input: impl AsRef<[u8]>) -> Result<Vec<u8>> {
        let (mut command, input) = (self.command(args), input.as_ref());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let output = command.spawn().and_then(|mut git| {
            let pipe = git.stdin.take();
            std::thread::scope(|scope| {
                scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(input)));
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

    pub(super) fn command(&self, args: &[impl AsRef<OsStr>]) -> Command {
        let mut command = awaken_assets::git::command(&self.folder);
        // Whoever asks for a file's content needs it, and not its pointer.
        command.args(args).env_remove("GIT_LFS_SKIP_SMUDGE");
        command
    }

    /// The one path that the command prints.
    pub(crate) fn path(&self, args: &[&str]) -> Result<PathBuf> {
        let printed = self.bytes(args)?;
        Ok(path_of(printed.strip_suffix(b"\n").unwrap_or(&printed)))
    }

    /// Sets a key of this repository's own configuration, or with `None` removes it.
    pub(crate) fn set_config(&self, key: &str, value: Option<&str>) -> Result<()> {
        match value {
            Some(value) => self.bytes(&["config", "--local", "--replace-all", key, value]).map(drop),
            None => self.bytes(&["config", "--local", "--unset-all", key]).map(drop),
        }
    }

    /// The hash of what `name` names, if anything.
    pub(crate) fn hash_of(&self, name: &str) -> Option<String> {
        self.text(&["rev-parse", "--quiet", "--verify", name]).ok()
    }

    /// Where a file of the `.git` folder is, in a linked work tree too.
    pub(crate) fn own_file(&self, name: &str) -> Result<PathBuf> {
        Ok(self.folder.join(self.path(&["rev-parse", "--git-path", name])?))
    }
}

/// A path as git prints it: on Unix any bytes, and elsewhere UTF-8.
pub(crate) fn path_of(printed: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(printed).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(printed).into_owned().into();
}

/// The records of what git prints with `-z`.
pub(crate) fn records(printed: &[u8]) -> impl Iterator<Item = &[u8]> {
    printed.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

/// The records of `ls-tree -z` or `ls-files -z --stage`. Each is three words, of which the first is a mode, and a path.
pub(super) fn entries(printed: &[u8]) -> impl Iterator<Item = ([&str; 3], &[u8])> {
    records(printed).filter_map(|entry| {
        let tab = entry.iter().position(|&byte| byte == b'\t')?;
        let mut words = str::from_utf8(&entry[..tab]).ok()?.split(' ');
        Some(([words.next()?, words.next()?, words.next()?], &entry[tab + 1..]))
    })
}
