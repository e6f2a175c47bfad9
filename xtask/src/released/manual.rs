//! `cargo xtask manual`: runs the programs of today's README and `docs/`, as the next release will have to.

use std::fs;

use anyhow::Result;

use super::{PACKAGE, files, programs, run_all};
use crate::cargo::awaken_binary;
use crate::workspace::{root, write};

/// Stands for a release in the names of programs and files.
const NAME: &str = "manual";

pub(crate) fn check() -> Result<()> {
    // As deep as the package of released programs, so that its manifest serves unchanged.
    let package = root().join("target").join(NAME);
    if package.exists() {
        fs::remove_dir_all(&package)?;
    }
    files::write(&awaken_binary(None, "dev")?, &package.join("files").join(NAME))?;
    fs::copy(root().join(PACKAGE).join("Cargo.toml"), package.join("Cargo.toml"))?;
    let folder = package.join("src/bin");
    fs::create_dir_all(&folder)?;
    for program in programs::in_manual(root())? {
        write(folder.join(format!("{NAME}-{}.rs", program.name)), program.source())?;
    }
    run_all(root(), &package)
}
