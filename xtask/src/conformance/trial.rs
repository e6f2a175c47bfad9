//! What one check works with: an empty folder, the `awaken` command, the corpus and the oracles.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::node::{Scripts, script_path};
use crate::process::{Finished, Run, args};
use crate::workspace::{absolute, read};

/// The error that marks a check as unable to run, with the reason.
#[derive(Clone, Debug)]
pub(super) enum Skip {
    NoCorpus,
    NoTool(String),
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Skip::NoCorpus => f.write_str("needs the corpus; pass --corpus DIR"),
            Skip::NoTool(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for Skip {}

/// What all checks share.
pub(super) struct Tools {
    awaken: PathBuf,
    corpus: Option<PathBuf>,
    pub(super) own_files: Option<PathBuf>,
    scripts: OnceCell<Result<Scripts, Skip>>,
}

impl Tools {
    pub(super) fn new(awaken: PathBuf, corpus: Option<PathBuf>, own_files: Option<PathBuf>) -> Tools {
        Tools { awaken, corpus, own_files, scripts: OnceCell::new() }
    }

    pub(super) fn corpus(&self, path: &str) -> Result<PathBuf> {
        let corpus = self.corpus.as_ref().ok_or(Skip::NoCorpus)?;
        absolute(&corpus.join(path))
    }

    fn scripts(&self) -> Result<&Scripts, Skip> {
        let installed =
            self.scripts.get_or_init(|| Scripts::install().map_err(|error| Skip::NoTool(format!("{error:#}"))));
        installed.as_ref().map_err(Skip::clone)
    }
}

/// One run of one check. Programs start in its folder, so a bare file name means a file there.
pub(super) struct Trial<'a> {
    tools: &'a Tools,
    folder: TempDir,
}

impl<'a> Trial<'a> {
    pub(super) fn new(tools: &'a Tools) -> Result<Trial<'a>> {
        Ok(Trial { tools, folder: TempDir::with_prefix("awaken-conformance-")? })
    }

    /// A path in the check's folder. A full path stays as it is.
    pub(super) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A file or folder of the corpus; without the corpus, the check is skipped.
    pub(super) fn corpus(&self, path: &str) -> Result<PathBuf> {
        self.tools.corpus(path)
    }

    /// The path of the `awaken` binary.
    pub(super) fn binary(&self) -> &Path {
        &self.tools.awaken
    }

    /// Any program, such as git; where it is not installed, the check is skipped.
    pub(super) fn program(&self, name: &str) -> Result<Command> {
        Ok(self.here(Command::new(on_path(name)?)))
    }

    /// A tool of Unix. On Windows the check is skipped: its `find` is another program, and the `ulimit` of an `sh`
    /// there does not bind a native one.
    pub(super) fn unix_program(&self, name: &str) -> Result<Command> {
        if cfg!(windows) {
            return Err(Skip::NoTool(format!("needs the {name} of a Unix system")).into());
        }
        self.program(name)
    }

    /// Runs `awaken`, which must succeed.
    pub(super) fn awaken(&self, args: &[&OsStr]) -> Result<Finished> {
        self.try_awaken(args)?.exited(0)
    }

    /// Runs `awaken`, whatever its exit status.
    pub(super) fn try_awaken(&self, args: &[&OsStr]) -> Result<Finished> {
        self.command().args(args).capture()
    }

    /// `awaken`, without arguments yet.
    pub(super) fn command(&self) -> Command {
        self.here(Command::new(self.binary()))
    }

    /// Runs `awaken` after the shell commands in `limits`, which are usually `ulimit`.
    pub(super) fn awaken_limited(&self, limits: &str, words: &[impl AsRef<OsStr>]) -> Result<Finished> {
        let script = format!("set -e; ulimit -c 0; {limits}; exec \"$@\"");
        self.unix_program("sh")?.args(["-c", &script, "sh"]).arg(self.binary()).args(words).capture()
    }

    /// Runs a script in `xtask/oracles/`, which must succeed. It may import the pinned npm packages.
    pub(super) fn oracle(&self, script: &str, args: &[&OsStr]) -> Result<Finished> {
        let command = self.tools.scripts()?.command(&format!("oracles/{script}"));
        self.here(command).args(args).capture()?.exited(0)
    }

    /// The pinned gltfpack.
    pub(super) fn gltfpack(&self) -> Result<Command> {
        Ok(self.here(self.tools.scripts()?.gltfpack()))
    }

    /// Runs the reference codec's command, which must succeed.
    pub(super) fn reference(&self, args: &[&OsStr]) -> Result<Finished> {
        self.program("node")?.arg(script_path("reference/cli.mjs")).args(args).capture()?.exited(0)
    }

    /// Requires that the reference codec finds two projects the same.
    pub(super) fn same_project(&self, a: impl AsRef<Path>, b: impl AsRef<Path>) -> Result<()> {
        self.reference(args!["same", a.as_ref(), b.as_ref()]).map(drop)
    }

    /// Requires that two files are equal byte for byte.
    pub(super) fn same_bytes(&self, a: impl AsRef<Path>, b: impl AsRef<Path>) -> Result<()> {
        let first = read(self.path(&a))?;
        let second = read(self.path(&b))?;
        let agreed = first.iter().zip(&second).take_while(|(x, y)| x == y).count();
        ensure!(first == second, "{} and {} differ at byte {agreed}", a.as_ref().display(), b.as_ref().display());
        Ok(())
    }

    /// Requires that `awaken migrate` writes a file out again byte for byte.
    pub(super) fn saves_unchanged(&self, file: impl AsRef<Path>) -> Result<()> {
        self.awaken(args!["migrate", file.as_ref(), "-o", "again"])?;
        self.same_bytes(file, "again")
    }

    fn here(&self, mut command: Command) -> Command {
        command.current_dir(self.folder.path());
        command
    }
}

/// The full path of an installed program, such as `chromium`.
pub(super) fn on_path(name: &str) -> Result<PathBuf, Skip> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let found = env::split_paths(&folders).map(|folder| folder.join(&file)).find(|path| path.is_file());
    found.ok_or_else(|| Skip::NoTool(format!("needs {name} on the PATH")))
}
