//! The tarballs, installed as a team without Rust would install them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::tarball::Tarball;
use crate::process::Run;
use crate::workspace::{absolute, root};

const HIDDEN_PROGRAMS: [&str; 4] = ["cargo", "rustc", "rustup", "awaken"];

/// A temporary home, with an empty npm cache and no git configuration, and a project in it.
pub(super) struct Install {
    home: TempDir,
    pub(super) folder: PathBuf,
    path: OsString,
}

impl Install {
    pub(super) fn new(tarballs: &[Tarball]) -> Result<Install> {
        let home = TempDir::with_prefix("awaken-npm-")?;
        let folder = absolute(home.path())?.join("my game");
        ensure!(!folder.starts_with(absolute(root())?), "{} is inside the checkout", folder.display());
        fs::create_dir(&folder)?;

        let install = Install { path: path_without_rust(home.path())?, home, folder };
        // Without the prefix, npm would install into any folder above that has a `package.json`.
        let mut npm = install.command("npm");
        npm.args(["install", "--prefix", "."]).args(tarballs.iter().map(|it| &it.path)).quietly()?;
        Ok(install)
    }

    /// A program in the project's folder, with no way to a registry.
    pub(super) fn command(&self, program: &str) -> Command {
        let is_script = cfg!(windows) && matches!(program, "npm" | "npx");
        let mut command = Command::new(if is_script { format!("{program}.cmd") } else { program.to_owned() });
        for (inherited, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            command.env_remove(inherited);
        }
        command.current_dir(&self.folder).env("PATH", &self.path);
        command.env("npm_config_offline", "true").env("npm_config_cache", self.home().join("cache"));
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.home().join("gitconfig"));
        command
    }

    pub(super) fn home(&self) -> &Path {
        self.home.path()
    }
}

/// Node may share a folder with Rust, so such a folder gives way to one in `home` with links to its other programs.
fn path_without_rust(home: &Path) -> Result<OsString> {
    let mut folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").context("there is no PATH")?).collect();
    for (index, folder) in folders.iter_mut().enumerate() {
        if HIDDEN_PROGRAMS.iter().any(|name| folder.join(name).with_extension(env::consts::EXE_EXTENSION).exists()) {
            let links = home.join(format!("path-{index}"));
            fs::create_dir(&links)?;
            #[cfg(unix)]
            for entry in fs::read_dir(&folder)? {
                let name = entry?.file_name();
                if !HIDDEN_PROGRAMS.iter().any(|hidden| name == *hidden) {
                    std::os::unix::fs::symlink(folder.join(&name), links.join(name))?;
                }
            }
            *folder = links;
        }
    }
    Ok(env::join_paths(folders)?)
}
