//! Where things are in the repository, and file access whose errors name the file.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::process::{Run, cargo};

/// The published libraries, each after those that it depends on.
pub(crate) const LIBRARIES: &[&str] =
    &["awaken-core", "awaken-assets", "awaken-content", "awaken-diff", "awaken-interop"];

/// The top of the repository.
pub(crate) fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// Cargo's output folder.
pub(crate) fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// A file or folder under `testdata/`.
pub(crate) fn testdata(path: &str) -> PathBuf {
    root().join("testdata").join(path)
}

/// The `awaken` binary that the caller gave, or else one built now with a Cargo `profile`.
pub(crate) fn awaken_binary(given: Option<&Path>, profile: &str) -> Result<PathBuf> {
    if let Some(path) = given {
        return absolute(path);
    }
    cargo().args(["build", "--package", "awaken-cli", "--profile", profile]).run()?;
    let folder = if profile == "dev" { "debug" } else { profile };
    Ok(target().join(folder).join(format!("awaken{EXE_SUFFIX}")))
}

/// The full path of something that must exist.
pub(crate) fn absolute(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
}

/// Every file under `folder`, sorted. Hidden entries, build output and links to folders are passed over.
pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).with_context(|| format!("cannot list {}", folder.display()))? {
            let entry = entry?;
            let (path, name) = (entry.path(), entry.file_name());
            if name.as_encoded_bytes().starts_with(b".") || name == "target" || name == "node_modules" {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.push(path);
            } else if path.is_file() {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// The Rust source of the libraries and then of the command: each file's path under `crates/`, and its text.
pub(crate) fn sources() -> Result<Vec<(PathBuf, String)>> {
    let (crates, mut sources) = (root().join("crates"), Vec::new());
    for name in LIBRARIES.iter().chain(&["awaken-cli"]) {
        for file in files_under(&crates.join(name).join("src"))?.iter().filter(|file| has_extension(file, &["rs"])) {
            sources.push((file.strip_prefix(&crates)?.to_owned(), read_text(file)?));
        }
    }
    Ok(sources)
}

/// Whether the file's extension is one of `extensions`, in any letter case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// The last part of a path.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    fs::read(&path).with_context(|| format!("cannot read {}", path.as_ref().display()))
}

pub(crate) fn read_text(path: impl AsRef<Path>) -> Result<String> {
    fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.as_ref().display()))
}

/// Writes a file, and any folder above it that is missing.
pub(crate) fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    written.with_context(|| format!("cannot write {}", path.display()))
}
