//! The archive of the `awaken` binary for this machine, and its checksum.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use semver::Version;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::dist::{self, LICENCES};
use crate::notices;
use crate::process::Run;
use crate::workspace::{file_name, read, write};

/// Writes `awaken-VERSION-TARGET.tar.gz` and its `.sha256` into `output`.
pub(super) fn write_archive(clone: &Path, binary: &Path, version: &Version, output: &Path) -> Result<()> {
    let host = dist::host()?;
    let name = format!("awaken-{version}-{host}");
    let staging = TempDir::new()?;
    let folder = staging.path().join(&name);
    fs::create_dir(&folder)?;
    fs::copy(binary, folder.join(file_name(binary)))?;
    for file in ["README.md", "CHANGELOG.md"].iter().chain(&LICENCES) {
        fs::copy(clone.join(file), folder.join(file)).with_context(|| format!("cannot copy {file}"))?;
    }
    notices::write_into(&folder, "awaken-cli", &host)?;

    let archive = format!("{name}.tar.gz");
    Command::new("tar").arg("-czf").arg(output.join(&archive)).arg(&name).current_dir(&staging).run()?;
    let checksum = Sha256::digest(read(output.join(&archive))?);
    write(output.join(format!("{archive}.sha256")), format!("{checksum:x}  {archive}\n"))
}
