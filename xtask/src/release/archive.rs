//! The archive of the `awaken` binary for this machine, and its checksum.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use semver::Version;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::{LICENCES, cargo_in};
use crate::process::Run;
use crate::workspace::{read, target, write};

/// Builds the binary in `clone`, and writes `awaken-VERSION-TARGET.tar.gz` and its `.sha256` into `output`.
pub(super) fn build(clone: &Path, version: &Version, output: &Path) -> Result<()> {
    cargo_in(clone).args(["build", "--locked", "--release", "--package", "awaken-cli"]).run()?;
    let binary_name = format!("awaken{EXE_SUFFIX}");
    let binary = target().join("release").join(&binary_name);
    let said = Command::new(&binary).arg("--version").capture()?.exited(0)?.stdout;
    ensure!(said.trim().ends_with(&version.to_string()), "the binary calls itself {said}");

    let host = Command::new("rustc").args(["--print", "host-tuple"]).capture()?.exited(0)?.stdout;
    let name = format!("awaken-{version}-{}", host.trim());
    let staging = TempDir::new()?;
    let folder = staging.path().join(&name);
    fs::create_dir(&folder)?;
    fs::copy(&binary, folder.join(binary_name))?;
    for file in ["README.md", "CHANGELOG.md"].iter().chain(&LICENCES) {
        fs::copy(clone.join(file), folder.join(file)).with_context(|| format!("cannot copy {file}"))?;
    }

    let archive = format!("{name}.tar.gz");
    Command::new("tar").arg("-czf").arg(output.join(&archive)).arg(&name).current_dir(&staging).run()?;
    let checksum = Sha256::digest(read(output.join(&archive))?);
    write(output.join(format!("{archive}.sha256")), format!("{checksum:x}  {archive}\n"))
}
