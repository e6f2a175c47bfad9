//! Building what goes to other people's machines.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use semver::Version;

use crate::cargo::{built_binary, cargo_in};
use crate::process::Run;
use crate::workspace::target;

pub(crate) const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

/// Builds the stripped `awaken` of the workspace in `folder`, and returns its path.
pub(crate) fn build_binary(folder: &Path) -> Result<PathBuf> {
    let mut cargo = cargo_in(folder);
    hide_local_paths(&mut cargo)?;
    cargo.args(["build", "--locked", "--profile", "dist", "--package", "awaken-cli"]).run()?;
    Ok(built_binary("awaken", "dist"))
}

/// Keeps this machine's folders out of the panic messages of what `cargo` builds. The flags replace the user's own,
/// such as `-C target-cpu=native`.
pub(crate) fn hide_local_paths(cargo: &mut Command) -> Result<()> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let home = home.context("cannot find Cargo's folder; set CARGO_HOME")?;
    // With the component `rust-src`, the standard library's files are named by their place in the toolchain.
    let sysroot = PathBuf::from(rustc_prints("sysroot")?);
    // The last match wins. Cargo already gives the workspace's own files by relative paths.
    let mut folders = vec![(home.clone(), "cargo"), (sysroot, "rust"), (target(), "target")];
    if let Ok(registries) = home.join("registry").join("src").read_dir() {
        let mut registries: Vec<PathBuf> = registries.flatten().map(|entry| entry.path()).collect();
        registries.sort();
        folders.extend(registries.into_iter().map(|folder| (folder, "crates")));
    }
    let flags: Vec<String> =
        folders.iter().map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display())).collect();
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    Ok(())
}

/// Requires that `binary` runs on this machine, and is `awaken` of this version.
pub(crate) fn require_version(binary: &Path, version: &Version) -> Result<()> {
    let said = Command::new(binary).arg("--version").capture()?.exited(0)?.stdout;
    let said = said.trim();
    ensure!(said == format!("awaken {version}"), "{} calls itself {said}, not awaken {version}", binary.display());
    Ok(())
}

/// This machine's target, as in `x86_64-unknown-linux-gnu`.
pub(crate) fn host() -> Result<String> {
    rustc_prints("host-tuple")
}

fn rustc_prints(what: &str) -> Result<String> {
    Ok(Command::new("rustc").args(["--print", what]).capture()?.exited(0)?.stdout.trim().to_owned())
}
