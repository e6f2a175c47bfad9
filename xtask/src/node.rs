//! Node scripts, and the pinned npm packages that they import.
//!
//! Packages are installed under `target/npm`. Node looks for them above the importing file, so the
//! repository's scripts run from a copy in that folder.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::process::Run;
use crate::workspace::{files_under, has_extension, read, root, target, write};

pub(crate) fn npm() -> Command {
    Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

/// A script that imports no package, given by its path under `xtask/`.
pub(crate) fn script_path(path: &str) -> PathBuf {
    root().join("xtask").join(path)
}

/// Runs such a script where it is.
pub(crate) fn plain_script(path: &str) -> Command {
    let mut command = Command::new("node");
    command.arg(script_path(path));
    command
}

/// A copy of the repository's scripts from which the packages can be imported.
pub(crate) struct Scripts(TempDir);

impl Scripts {
    pub(crate) fn install() -> Result<Scripts> {
        let copy = TempDir::with_prefix_in("scripts-", install_packages()?)?;
        for file in files_under(root())? {
            let path = file.strip_prefix(root())?;
            let is_script = has_extension(path, &["js", "mjs"]) && !path.starts_with("xtask/fuzz");
            if is_script || ["npm", "xtask/npm", "xtask/oracles"].iter().any(|folder| path.starts_with(folder)) {
                write(copy.path().join(path), read(&file)?)?;
            }
        }
        Ok(Scripts(copy))
    }

    /// Runs a script, given by its path under `xtask/`.
    pub(crate) fn command(&self, path: &str) -> Command {
        let mut command = Command::new("node");
        command.arg(self.0.path().join("xtask").join(path));
        command
    }

    pub(crate) fn gltfpack(&self) -> Command {
        self.tool("gltfpack/cli.js")
    }

    fn tool(&self, path: &str) -> Command {
        let mut command = Command::new("node");
        command.arg(target().join("npm/node_modules").join(path)).current_dir(self.0.path());
        command
    }
}

/// The `node_modules` of the pinned packages.
pub(crate) fn tools_folder() -> Result<PathBuf> {
    Ok(install_packages()?.join("node_modules"))
}

/// Runs a program of a pinned package, given by its path under `node_modules`.
pub(crate) fn tool(path: &str) -> Result<Command> {
    let mut command = Command::new("node");
    command.arg(tools_folder()?.join(path));
    Ok(command)
}

/// Installs what the lock file pins, unless it is there already, and returns the folder.
fn install_packages() -> Result<PathBuf> {
    let pinned = root().join("xtask/npm");
    let folder = target().join("npm");
    let lock = read(pinned.join("package-lock.json"))?;
    let stamp = folder.join("node_modules/.installed-lock");
    if read(&stamp).is_ok_and(|installed| installed == lock) {
        return Ok(folder);
    }
    for name in ["package.json", "package-lock.json"] {
        write(folder.join(name), read(pinned.join(name))?)?;
    }
    let mut npm = npm();
    npm.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).current_dir(&folder);
    npm.quietly().context("cannot install the npm packages")?;
    write(stamp, lock)?;
    Ok(folder)
}

/// Runs eslint and tsc on every script. The reference codec has no type comments, so its files say `@ts-nocheck`.
pub(crate) fn lint() -> Result<()> {
    let scripts = Scripts::install()?;
    let eslint = scripts.tool("eslint/bin/eslint.js").args(["--config", "xtask/npm/eslint.config.mjs", "."]).run();
    let tsc = scripts.tool("typescript/bin/tsc").args(["--project", "xtask/npm"]).run();
    ensure!(eslint.is_ok(), "eslint found problems");
    ensure!(tsc.is_ok(), "tsc found problems");
    println!("eslint and tsc found no problem");
    Ok(())
}
