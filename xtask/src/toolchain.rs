//! Finding a Rust toolchain that can build for another target than this machine's.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use semver::{Version, VersionReq};

use crate::cargo::cargo;
use crate::process::Run;
use crate::workspace::root;

/// Names the folder of a toolchain that rustup does not manage.
const FOLDER_VARIABLE: &str = "AWAKEN_RUST";
const MIN_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

/// A toolchain that is new enough for the workspace, and has the standard library of the target it was asked for.
pub(crate) struct Toolchain {
    /// `None` for the one that plain `cargo` runs.
    other: Option<Installed>,
}

struct Installed {
    folder: PathBuf,
    /// The PATH with its programs first.
    path: OsString,
}

impl Toolchain {
    /// The first that has `target`: the current one, the one in `$AWAKEN_RUST`, or another of rustup's.
    pub(crate) fn with_target(target: &str) -> Result<Toolchain> {
        let current = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
        if require_target(Path::new(&current), target).is_ok() {
            return Ok(Toolchain { other: None });
        }
        if let Some(folder) = env::var_os(FOLDER_VARIABLE).filter(|it| !it.is_empty()) {
            return Toolchain::in_folder(Path::new(&folder), target)
                .with_context(|| format!("cannot use the toolchain that {FOLDER_VARIABLE} names"));
        }
        let listed = Command::new("rustup").args(["toolchain", "list", "--verbose"]).capture();
        for folder in listed.iter().flat_map(|it| it.stdout.lines()).filter_map(listed_folder) {
            if let Ok(toolchain) = Toolchain::in_folder(folder, target) {
                return Ok(toolchain);
            }
        }
        bail!(
            "no Rust toolchain here has the target {target}; run `rustup target add {target}`, \
             or set {FOLDER_VARIABLE} to the folder of a toolchain that has it"
        )
    }

    fn in_folder(folder: &Path, target: &str) -> Result<Toolchain> {
        // A release runs tasks from another folder.
        ensure!(folder.is_absolute(), "{} is not an absolute path", folder.display());
        require_target(&folder.join("bin/rustc"), target)?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([folder.join("bin")].into_iter().chain(env::split_paths(&inherited)))?;
        Ok(Toolchain { other: Some(Installed { folder: folder.to_owned(), path }) })
    }

    /// Its Cargo, at the top of the repository.
    pub(crate) fn cargo(&self) -> Command {
        let mut command = cargo();
        if let Some(Installed { folder, path }) = &self.other {
            // Cargo may find rustup's `cargo-clippy` before the PATH's, and that one goes by RUSTUP_TOOLCHAIN.
            command.env("PATH", path).env("RUSTUP_TOOLCHAIN", folder);
            // These name programs of the toolchain that started us.
            for variable in ["CARGO", "RUSTC", "RUSTDOC"] {
                command.env_remove(variable);
            }
        }
        command
    }
}

fn require_target(rustc: &Path, target: &str) -> Result<()> {
    let ask = |args: &[&str]| -> Result<String> {
        Ok(Command::new(rustc).args(args).current_dir(root()).capture()?.exited(0)?.stdout.trim().to_owned())
    };
    let version = ask(&["--version"])?;
    ensure!(is_new_enough(&version), "{version} is older than {MIN_VERSION}");
    let library = ask(&["--print", "target-libdir", "--target", target])?;
    ensure!(Path::new(&library).is_dir(), "{version} lacks the target {target}");
    Ok(())
}

/// Takes what `rustc --version` prints. A beta or nightly counts as its release.
fn is_new_enough(version: &str) -> bool {
    let version = version.split([' ', '-']).nth(1).and_then(|number| Version::parse(number).ok());
    version.is_some_and(|it| VersionReq::parse(&format!(">={MIN_VERSION}")).is_ok_and(|wanted| wanted.matches(&it)))
}

/// Takes a line of `rustup toolchain list --verbose`: a name, remarks in brackets, and a folder.
fn listed_folder(line: &str) -> Option<&Path> {
    let mut rest = line.split_once(char::is_whitespace)?.1.trim();
    while rest.starts_with('(') {
        rest = rest.split_once(')')?.1.trim();
    }
    Some(Path::new(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_numbers() {
        assert!(is_new_enough(&format!("rustc {MIN_VERSION}.0 (59807616e 2026-04-14)")));
        assert!(is_new_enough("rustc 1.200.0-nightly (e50aa6fba 2038-05-19)"));
        assert!(!is_new_enough("rustc 1.9.0"));
    }

    #[test]
    fn a_listed_folder_may_have_spaces_and_brackets() {
        for line in ["stable (active, default) /a (b)/c", "stable (default) (override)\t/a (b)/c", "beta /a (b)/c"] {
            assert_eq!(listed_folder(line), Some(Path::new("/a (b)/c")));
        }
    }
}
