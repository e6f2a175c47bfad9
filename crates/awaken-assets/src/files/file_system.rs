//! What a reader asks of the disk, which a map of files can answer too.
//!
//! Invariant: a map answers as a disk would that held its files under the current folder, with no links. It makes no
//! call to the system, which WebAssembly does not have.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

use awaken_core::{Bytes, Result};

use super::disk::{self, in_file};
use super::file_map::{FileMap, cleaned, composed, parts, starting_with};
use super::{paths, unpacked};
use crate::layout::PROJECT_FILE;

/// Where files are read from: the disk, which is the default, or a [`FileMap`]. Clones share the map.
#[derive(Clone, Default)]
pub struct FileSystem(Option<Arc<Memory>>);

/// Each file's path as it was given, and its content, by that path in composed Unicode.
struct Memory(BTreeMap<String, (String, Bytes)>);

/// What a name in a folder stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// A plain file.
    File,
    /// A folder, and no link to one.
    Folder,
    /// A link, a pipe or a device.
    Other,
}

impl FileSystem {
    /// The machine's own files.
    pub const DISK: FileSystem = FileSystem(None);

    /// The files of a map and no others. Their paths are cleaned as by [`file_map`](super::file_map()).
    pub fn of(files: &FileMap) -> Result<FileSystem> {
        let files = cleaned(files)?.into_iter().map(|file| (composed(&file.0), file));
        Ok(FileSystem(Some(Arc::new(Memory(files.collect())))))
    }

    /// Whether it is the disk. A file that is not in a map may well exist somewhere.
    pub fn is_disk(&self) -> bool {
        self.0.is_none()
    }

    /// Whether `path` leads to a plain file.
    pub fn is_file(&self, path: &Path) -> bool {
        match &self.0 {
            Some(memory) => memory.0.contains_key(&key(path)),
            None => path.is_file(),
        }
    }

    /// Whether `path` leads to a folder.
    pub fn is_dir(&self, path: &Path) -> bool {
        let Some(memory) = &self.0 else { return path.is_dir() };
        let prefix = prefix(path);
        prefix.is_empty() || starting_with(&memory.0, &prefix).next().is_some()
    }

    /// Whether `path` leads to an unpacked project, damaged or not.
    pub fn is_project_folder(&self, path: &Path) -> bool {
        if self.is_disk() {
            return unpacked::is_project_folder(path);
        }
        self.read(&path.join(PROJECT_FILE)).is_ok_and(|bytes| unpacked::is_project_json(&bytes))
    }

    /// The unpacked project that `path` is, or lies in.
    pub fn holding<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        unpacked::folders_around(path).find(|folder| self.is_project_folder(folder))
    }

    /// Refuses a path that leads nowhere.
    pub fn check_exists(&self, path: &Path) -> Result<()> {
        let found = if self.is_disk() { fs::metadata(path).map(drop) } else { self.canonicalize(path).map(drop) };
        found.map_err(in_file(path))
    }

    /// A file's bytes. The error names the file.
    pub fn read(&self, path: &Path) -> Result<Bytes> {
        let Some(memory) = &self.0 else { return disk::read(path) };
        match memory.0.get(&key(path)) {
            Some((_, content)) => Ok(content.clone()),
            None if self.is_dir(path) => Err(in_file(path)(io::ErrorKind::IsADirectory.into())),
            None => Err(in_file(path)(not_found())),
        }
    }

    /// The names in a folder, sorted.
    pub fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let mut entries = match &self.0 {
            Some(_) if !self.is_dir(folder) => return Err(not_found()),
            Some(memory) => memory.entries(&prefix(folder)),
            None => fs::read_dir(folder)?.map(|entry| Ok(name_and_kind(&entry?))).collect::<io::Result<_>>()?,
        };
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }

    /// `path` as the map spells it, however it was written. On disk it stays as it is.
    pub fn spelling(&self, path: &Path) -> PathBuf {
        let Some(memory) = &self.0 else { return path.to_owned() };
        if let Some((spelled, _)) = memory.0.get(&key(path)) {
            return spelled.into();
        }
        let clean = parts(&path.to_string_lossy()).join("/");
        if clean.is_empty() { ".".into() } else { clean.into() }
    }

    /// The files of a map that lie under `folder`, by their whole paths; `None` on disk.
    pub fn map_under(&self, folder: &Path) -> Option<FileMap> {
        Some(starting_with(&self.0.as_ref()?.0, &prefix(folder)).map(|(_, file)| file.clone()).collect())
    }

    /// [`real_path`](Self::real_path) of a file or folder that exists.
    pub fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        match &self.0 {
            Some(_) if self.is_file(path) || self.is_dir(path) => Ok(self.real_path(path)),
            Some(_) => Err(not_found()),
            None => paths::canonicalize(path),
        }
    }

    /// The absolute path without links: the same however it is spelt, and whether or not it exists.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        if self.is_disk() { paths::real_path(path) } else { from_top(&key(path)) }
    }

    /// Whether both paths lead to one file or folder, which need not exist.
    pub fn is_same(&self, a: &Path, b: &Path) -> bool {
        self.real_path(a) == self.real_path(b)
    }

    /// The absolute path without `.` and `..`, which are taken as they are spelled. No link is followed.
    ///
    /// The top of a map is `/`. What lies above it has no name, so a path that leads there keeps its `..`.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        if !self.is_disk() {
            return from_top(&path.to_string_lossy());
        }
        let mut clean = PathBuf::new();
        for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = clean.pop(),
                part => clean.push(part),
            }
        }
        clean
    }
}

impl Memory {
    fn entries(&self, prefix: &str) -> Vec<(OsString, EntryKind)> {
        let depth = prefix.matches('/').count();
        let mut entries = Vec::new();
        let mut last = None;
        for (key, (path, _)) in starting_with(&self.0, prefix) {
            // The files of one subfolder are neighbours.
            let name = key.split('/').nth(depth);
            if last.replace(name) != Some(name) {
                let mut spelled = path.split('/').skip(depth);
                let name = spelled.next().unwrap_or_default().into();
                entries.push((name, if spelled.next().is_some() { EntryKind::Folder } else { EntryKind::File }));
            }
        }
        entries
    }
}

impl fmt::Debug for FileSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(memory) => write!(f, "FileSystem({} files in memory)", memory.0.len()),
            None => f.write_str("FileSystem::DISK"),
        }
    }
}

fn name_and_kind(entry: &fs::DirEntry) -> (OsString, EntryKind) {
    let kind = match entry.file_type() {
        Ok(kind) if kind.is_file() => EntryKind::File,
        Ok(kind) if kind.is_dir() => EntryKind::Folder,
        _ => EntryKind::Other,
    };
    (entry.file_name(), kind)
}

fn key(path: &Path) -> String {
    composed(&parts(&path.to_string_lossy()).join("/"))
}

/// What the keys of the files under `folder` start with.
fn prefix(folder: &Path) -> String {
    let key = key(folder);
    if key.is_empty() { key } else { key + "/" }
}

fn from_top(path: &str) -> PathBuf {
    format!("/{}", parts(path).join("/")).into()
}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "there is no such file among those given")
}
