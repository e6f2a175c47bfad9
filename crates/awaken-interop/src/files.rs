//! The files that a scene names.
//!
//! Invariant: a name never leads out of the scene's folder, by `..`, an absolute path, a URL or a symbolic link.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use awaken_assets::core::json::check_real_content;
use awaken_assets::core::{Bytes, Diagnostic, Error, Result};
use awaken_assets::files::FileSystem;
use awaken_assets::names::fold;

use crate::codes;

/// Where the textures, buffers and models that a scene names come from.
pub trait Files: Sync {
    /// The file at `name`, a path from the scene's folder with `/` or `\`, in any letter case and Unicode form.
    ///
    /// The error is [`codes::MISSING_FILE`] if it is not there, and [`codes::OUTSIDE_FOLDER`] if it may not be read.
    fn read(&self, name: &str) -> Result<Bytes>;

    /// A key that is the same for all names of one file, so that a job counts the file as input once.
    fn identity(&self, name: &str) -> String {
        fold(&segments(name).map_or_else(|_| name.to_owned(), |segments| segments.join("/")))
    }
}

/// The files under a folder, which is on disk unless it is put [`on`](Self::on) a map.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    system: FileSystem,
}

impl Folder {
    /// The files under `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Folder {
        let folder = folder.into();
        Folder { path: if folder.as_os_str().is_empty() { ".".into() } else { folder }, system: FileSystem::DISK }
    }

    /// The files under the folder that holds `file`.
    pub fn of(file: impl AsRef<Path>) -> Folder {
        Folder::new(file.as_ref().parent().unwrap_or(Path::new("")))
    }

    /// The folder of that path in `system`.
    #[must_use]
    pub fn on(self, system: &FileSystem) -> Folder {
        Folder { system: system.clone(), ..self }
    }

    pub(crate) fn into_path(self) -> PathBuf {
        self.path
    }

    /// The real path of the entry called `name`, or else of the first that differs from it only in case or Unicode form.
    fn entry(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        if let Ok(exact) = self.system.canonicalize(&folder.join(name)) {
            return Some(exact);
        }
        let wanted = fold(name);
        let entries = self.system.entries(folder).ok()?;
        let (alike, _) = entries.iter().find(|(found, _)| fold(&found.to_string_lossy()) == wanted)?;
        self.system.canonicalize(&folder.join(alike)).ok()
    }
}

impl Files for Folder {
    fn read(&self, name: &str) -> Result<Bytes> {
        let in_folder = |error| Error::from(error).in_file(&self.path);
        let root = self.system.canonicalize(&self.path).map_err(in_folder)?;
        let mut path = root.clone();
        for segment in segments(name)? {
            path = self.entry(&path, segment).ok_or_else(|| missing(name))?;
            if !path.starts_with(&root) {
                return Err(outside(name));
            }
        }
        // A pipe or a device would never end.
        if !self.system.is_file(&path) {
            return Err(missing(name));
        }
        read_file(&self.system, &path, &self.path.join(path.strip_prefix(&root).unwrap_or(&path)))
    }
}

/// The file at `path`, which errors call `shown`.
pub(crate) fn read_file(system: &FileSystem, path: &Path, shown: &Path) -> Result<Bytes> {
    let as_shown = |mut found: Diagnostic| {
        found.file = Some(shown.to_owned());
        found
    };
    let bytes = system.read(path).map_err(|error| error.map_diagnostic(as_shown))?;
    if !bytes.is_empty() {
        check_real_content(&bytes).map_err(|error| error.in_file(shown))?;
    }
    Ok(bytes)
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
        let wanted = fold(&path);
        let alike = || self.iter().find(|(found, _)| fold(found) == wanted).map(|(_, bytes)| bytes);
        self.0.get(&path).or_else(alike).cloned().ok_or_else(|| missing(name))
    }
}

pub(crate) const SEPARATORS: [char; 2] = ['/', '\\'];

/// Refuses an absolute path. A colon marks a URL or a drive.
pub(crate) fn check_relative(name: &str) -> Result<()> {
    if name.starts_with(SEPARATORS) || name.contains(':') { Err(outside(name)) } else { Ok(()) }
}

/// The parts of a path that stays inside the folder, with `.` and `..` resolved.
pub(crate) fn segments(name: &str) -> Result<Vec<&str>> {
    check_relative(name)?;
    let mut segments = Vec::new();
    for segment in name.split(SEPARATORS) {
        match segment {
            "" | "." => {}
            ".." if segments.is_empty() => return Err(outside(name)),
            ".." => segments.truncate(segments.len() - 1),
            _ => segments.push(segment),
        }
    }
    Ok(segments)
}

/// Whether [`Files::read`] failed because the scene's folder has no such file.
pub(crate) fn is_absent(error: &Error) -> bool {
    [codes::MISSING_FILE, codes::OUTSIDE_FOLDER].contains(&error.kind())
}

fn missing(name: &str) -> Error {
    Error::new(codes::MISSING_FILE, format!("there is no file \"{name}\" in this file's folder"))
        .with_remedy("put it there")
}

fn outside(name: &str) -> Error {
    Error::new(codes::OUTSIDE_FOLDER, format!("\"{name}\" is outside this file's folder, so it is not read"))
        .with_remedy("copy it in and name it there")
}
