//! The files that a scene names.
//!
//! Invariant: a name never leads out of the scene's folder, by `..`, an absolute path, a URL or a symbolic link.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use awaken_assets::core::json::check_real_content;
use awaken_assets::core::{Bytes, Error, Result};
use unicode_normalization::UnicodeNormalization;

use crate::codes;

/// Where the textures, buffers and models that a scene names come from.
pub trait Files: Sync {
    /// The file at `name`, a path from the scene's folder with `/` or `\`, in any letter case and Unicode form.
    ///
    /// The error is [`codes::MISSING_FILE`] when it is not there, and [`codes::OUTSIDE_FOLDER`] when it may not be read.
    fn read(&self, name: &str) -> Result<Bytes>;
}

/// The files under a folder on disk.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The files under `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Folder {
        Folder(Some(folder.into()).filter(|folder| !folder.as_os_str().is_empty()).unwrap_or_else(|| ".".into()))
    }

    /// The files under the folder that holds `file`.
    pub fn of(file: impl AsRef<Path>) -> Folder {
        Folder::new(file.as_ref().parent().unwrap_or(Path::new("")))
    }
}

impl Files for Folder {
    fn read(&self, name: &str) -> Result<Bytes> {
        let in_folder = |error| Error::from(error).in_file(&self.0);
        let root = self.0.canonicalize().map_err(in_folder)?;
        let mut path = root.clone();
        for segment in segments(name)? {
            path = entry(&path, segment).and_then(|found| found.canonicalize().ok()).ok_or_else(|| missing(name))?;
            if !path.starts_with(&root) {
                return Err(outside(name));
            }
        }
        // A pipe or a device would never end.
        if !path.is_file() {
            return Err(missing(name));
        }
        let shown = self.0.join(path.strip_prefix(&root).unwrap_or(&path));
        let bytes = fs::read(&path).map_err(|error| Error::from(error).in_file(&shown))?;
        if !bytes.is_empty() {
            check_real_content(&bytes).map_err(|error| error.in_file(&shown))?;
        }
        Ok(bytes.into())
    }
}

/// The entry called `name`, or else the first that differs from it only in case or Unicode form.
fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let wanted = folded(name);
    let alike = |path: &PathBuf| path.file_name().is_some_and(|found| folded(&found.to_string_lossy()) == wanted);
    let exact = Some(folder.join(name)).filter(|path| path.exists());
    exact.or_else(|| fs::read_dir(folder).ok()?.flatten().map(|found| found.path()).filter(alike).min())
}

/// Files in memory, by path. The default has none, for a scene that stands alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryFiles(BTreeMap<String, Bytes>);

impl MemoryFiles {
    /// Adds a file at a path whose parts are joined by `/`, in place of any at that path.
    pub fn insert(&mut self, path: impl Into<String>, bytes: impl Into<Bytes>) {
        self.0.insert(path.into(), bytes.into());
    }

    /// Each path and its bytes, in the order of the paths.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Bytes)> {
        self.0.iter().map(|(path, bytes)| (path.as_str(), bytes))
    }
}

impl<P: Into<String>, B: Into<Bytes>> FromIterator<(P, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> MemoryFiles {
        MemoryFiles(files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect())
    }
}

impl Files for MemoryFiles {
    fn read(&self, name: &str) -> Result<Bytes> {
        let path = segments(name)?.join("/");
        let wanted = folded(&path);
        let alike = || self.iter().find(|(found, _)| folded(found) == wanted).map(|(_, bytes)| bytes);
        self.0.get(&path).or_else(alike).cloned().ok_or_else(|| missing(name))
    }
}

/// Other [`Files`] as a file among them sees them: for a model that a scene names, and that names files itself.
#[derive(Clone, Copy)]
pub struct Subfolder<'a> {
    files: &'a dyn Files,
    folder: &'a str,
}

impl<'a> Subfolder<'a> {
    /// Reads names from the folder of the file that `files` has at `name`.
    pub fn of(files: &'a dyn Files, name: &'a str) -> Subfolder<'a> {
        Subfolder { files, folder: name.trim_end_matches(|character| !SEPARATORS.contains(&character)) }
    }
}

impl Files for Subfolder<'_> {
    fn read(&self, name: &str) -> Result<Bytes> {
        if is_absolute(name) { Err(outside(name)) } else { self.files.read(&format!("{}{name}", self.folder)) }
    }
}

const SEPARATORS: [char; 2] = ['/', '\\'];

/// A colon marks a URL or a drive.
fn is_absolute(name: &str) -> bool {
    name.starts_with(SEPARATORS) || name.contains(':')
}

/// The parts of a path that stays inside the folder, with `.` and `..` resolved.
pub(crate) fn segments(name: &str) -> Result<Vec<&str>> {
    if is_absolute(name) {
        return Err(outside(name));
    }
    let mut segments = Vec::new();
    for segment in name.split(SEPARATORS) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop().ok_or_else(|| outside(name))?),
            _ => segments.push(segment),
        }
    }
    Ok(segments)
}

pub(crate) fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

fn missing(name: &str) -> Error {
    Error::new(codes::MISSING_FILE, format!("there is no file \"{name}\" in this file's folder; put it there"))
}

fn outside(name: &str) -> Error {
    let message = format!("\"{name}\" is outside this file's folder, so it is not read; copy it in and name it there");
    Error::new(codes::OUTSIDE_FOLDER, message)
}
