//! A packed npm package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use semver::Version;

use crate::node::npm;
use crate::process::Run;
use crate::workspace::{absolute, file_name};

pub(super) struct Tarball {
    pub(super) path: PathBuf,
    pub(super) name: String,
    pub(super) version: Version,
}

impl Tarball {
    /// Packs a folder into a file beside it. npm gives every entry the same date and owner.
    pub(super) fn pack(staged: &Path) -> Result<Tarball> {
        #[cfg(unix)]
        set_modes(staged)?;
        let mut pack = npm();
        pack.args(["pack", "--ignore-scripts", "--no-json", "--pack-destination", ".."]).current_dir(staged);
        Tarball::open(&staged.with_file_name(pack.capture()?.exited(0)?.stdout.trim()))
    }

    pub(super) fn open(path: &Path) -> Result<Tarball> {
        let path = absolute(path)?;
        // GNU tar takes what stands before a drive's colon for a host.
        let mut tar = Command::new("tar");
        tar.args(["-xzOf", &file_name(&path), "package/package.json"]).current_dir(path.with_file_name(""));
        let manifest = tar.capture()?.exited(0)?.json()?;
        let field = |key: &str| manifest[key].as_str().with_context(|| format!("{} has no {key}", path.display()));
        Ok(Tarball { name: field("name")?.to_owned(), version: field("version")?.parse()?, path })
    }

    /// Copies the file under npm's name for it, and stands for the copy from then on.
    pub(super) fn copy_into(&mut self, folder: &Path) -> Result<()> {
        let copy = folder.join(format!("{}-{}.tgz", self.name, self.version));
        fs::copy(&self.path, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
        self.path = copy;
        Ok(())
    }
}

/// Makes the programs executable, and keeps the umask out of the tarball.
#[cfg(unix)]
fn set_modes(staged: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;

    for file in crate::workspace::files_under(staged)? {
        let mode = if file.starts_with(staged.join("bin")) { 0o755 } else { 0o644 };
        fs::set_permissions(file, fs::Permissions::from_mode(mode))?;
    }
    Ok(())
}
