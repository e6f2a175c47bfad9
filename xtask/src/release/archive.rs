//! The archive of the `awaken` binary for this machine, and its checksum.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use semver::Version;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::cargo::{built_binary, cargo_in};
use crate::process::Run;
use crate::workspace::{file_name, read, write};

pub(super) const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

/// Builds the release's `awaken` in `clone`, and returns its path.
pub(super) fn build_binary(clone: &Path, version: &Version) -> Result<PathBuf> {
    cargo_in(clone).args(["build", "--locked", "--release", "--package", "awaken-cli"]).run()?;
    let binary = built_binary("awaken", "release");
    let said = Command::new(&binary).arg("--version").capture()?.exited(0)?.stdout;
    ensure!(said.trim().ends_with(&version.to_string()), "the binary calls itself {said}");
    Ok(binary)
}

/// Writes `awaken-VERSION-TARGET.tar.gz` and its `.sha256` into `output`.
pub(super) fn write_archive(clone: &Path, binary: &Path, version: &Version, output: &Path) -> Result<()> {
    let host = Command::new("rustc").args(["--print", "host-tuple"]).capture()?.exited(0)?.stdout;
    let name = format!("awaken-{version}-{}", host.trim());
    let staging = TempDir::new()?;
    let folder = staging.path().join(&name);
    fs::create_dir(&folder)?;
    fs::copy(binary, folder.join(file_name(binary)))?;
    for file in ["README.md", "CHANGELOG.md"].iter().chain(&LICENCES) {
        fs::copy(clone.join(file), folder.join(file)).with_context(|| format!("cannot copy {file}"))?;
    }

    let archive = format!("{name}.tar.gz");
    Command::new("tar").arg("-czf").arg(output.join(&archive)).arg(&name).current_dir(&staging).run()?;
    let checksum = Sha256::digest(read(output.join(&archive))?);
    write(output.join(format!("{archive}.sha256")), format!("{checksum:x}  {archive}\n"))
}
