//! The folder on disk: what is in it, and reading that never leaves it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use std::{env, io};

use awaken_core::internal::parallel;
use awaken_core::{Bytes, Error, Json, Result};

use super::cache::{Cache, Observation};
use super::codes;
use super::file_tree::FileTree;
use super::sharing::Spans;
use crate::files::Source;
use crate::files::disk::{Entry, if_present, in_file, list};
use crate::files::fingerprint::Fingerprint;
use crate::files::paths::{canonicalize, real_path};
use crate::files::stamp::Stamp;
use crate::files::unpacked::obstacle;
use crate::layout;
use crate::names::fold;

pub(super) struct Disk {
    /// As the user named it, for messages.
    root: PathBuf,
    real_root: PathBuf,
    /// The files at the top and in the project's subfolders, without dot-files.
    listing: BTreeSet<String>,
    by_folded_name: HashMap<String, String>,
    /// The real path of each file that has been read, and what it held the first time.
    seen: Mutex<BTreeMap<String, (PathBuf, Observation)>>,
    /// The files whose content was in memory already.
    shared: HashMap<String, Bytes>,
    cache: Cache,
}

impl Disk {
    /// Lists `root`. A folder that does not exist is an empty one.
    pub(super) fn scan(root: &Path) -> Result<Disk> {
        let real_root = if_present(canonicalize(root)).map_err(in_file(root))?.unwrap_or_else(|| root.to_owned());
        let mut listing = BTreeSet::new();
        let mut prefixes = vec![String::new()];
        while let Some(prefix) = prefixes.pop() {
            for Entry { name, is_folder } in list(&root.join(&prefix))? {
                if layout::is_ignored(&name) {
                    continue;
                }
                let path = format!("{prefix}{name}");
                if !is_folder {
                    listing.insert(path);
                } else if layout::is_in_project_subfolder(&format!("{path}/")) {
                    prefixes.push(format!("{path}/"));
                }
            }
        }
        let by_folded_name = listing.iter().map(|path| (fold(path), path.clone())).collect();
        let (seen, shared) = Default::default();
        Ok(Disk { root: root.to_owned(), real_root, listing, by_folded_name, seen, shared, cache: Cache::load(root) })
    }

    /// Has each file that equals a span of `document` read as that span.
    pub(super) fn share(&mut self, document: &Json) {
        let paths: Vec<&String> = self.files_in_subfolders().collect();
        if paths.is_empty() {
            return;
        }
        let mut spans = Spans::of(document);
        // What is wrong with a file is said when it is read.
        let observed = parallel::map(&paths, |&path| {
            let (real, metadata) = self.resolve(path).ok()?.filter(|(_, metadata)| spans.has_length(metadata.len()))?;
            // Whatever the cache says, since a project is made of it.
            let seen = Observation { stamp: Stamp::of(&metadata), content: Fingerprint::of_file(&real).ok()? };
            Some((path.clone(), real, seen))
        });
        for (path, real, seen) in observed.into_iter().flatten() {
            if let Some(span) = spans.take(seen.content) {
                self.shared.insert(path.clone(), span);
                self.seen().insert(path, (real, seen));
            }
        }
    }

    pub(super) fn cache(&self) -> &Cache {
        &self.cache
    }

    pub(super) fn listing(&self) -> &BTreeSet<String> {
        &self.listing
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn files_in_subfolders(&self) -> impl Iterator<Item = &String> {
        self.listing.iter().filter(|path| layout::is_in_project_subfolder(path))
    }

    /// The real path of a file, and what the system records of it; `None` when there is no such file.
    pub(super) fn resolve(&self, path: &str) -> Result<Option<(PathBuf, Metadata)>> {
        let bad_path = |cause: &str| Err(Error::new(codes::BAD_PATH, cause).with_remedy("put the file itself here"));
        let Some(real) = if_present(canonicalize(&self.real_root.join(path)))? else { return Ok(None) };
        if !real.starts_with(&self.real_root) {
            return bad_path("a link leads out of the folder");
        }
        let metadata = fs::metadata(&real)?;
        if metadata.is_file() { Ok(Some((real, metadata))) } else { bad_path("this is not a plain file") }
    }

    fn seen(&self) -> MutexGuard<'_, BTreeMap<String, (PathBuf, Observation)>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each file that has been read, as it was then.
    pub(super) fn observations(&self) -> BTreeMap<String, Observation> {
        self.seen().iter().map(|(path, (_, seen))| (path.clone(), *seen)).collect()
    }

    /// What a file held when it was read.
    pub(super) fn fingerprint(&self, path: &str) -> Option<Fingerprint> {
        self.seen().get(path).map(|(_, seen)| seen.content)
    }

    /// The CRC-32 of what a file held when it was read, unless that is gone.
    pub(super) fn checksum(&self, path: &str) -> Option<u32> {
        let expected = self.fingerprint(path)?;
        let content = self.read(path).ok()??;
        (Fingerprint::of(&content) == expected).then(|| crc32fast::hash(&content))
    }

    /// Those of `paths` that have been read, as they were then.
    pub(super) fn source<'a>(&self, paths: impl IntoIterator<Item = &'a String>) -> Source {
        let seen = self.seen();
        let files = paths.into_iter().filter_map(|path| seen.get(path));
        Source::of_folder(&self.root, files.map(|(real, seen)| (real.clone(), seen.content)))
    }

    pub(super) fn real_path(&self, path: &str) -> PathBuf {
        self.real_root.join(path)
    }

    /// The path of the file that a write to `path` must change: another one, if `path` is a link to a file of the folder.
    pub(super) fn through_link(&self, path: &str) -> String {
        self.link_target(path).unwrap_or_else(|| path.to_owned())
    }

    fn link_target(&self, path: &str) -> Option<String> {
        let link = self.root.join(path);
        if !link.is_symlink() {
            return None;
        }
        let real = canonicalize(&link).ok().filter(|real| real.is_file())?;
        let parts = real.strip_prefix(&self.real_root).ok()?.iter().map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    pub(super) fn modified(&self, path: &str) -> Option<SystemTime> {
        fs::metadata(self.root.join(path)).and_then(|found| found.modified()).ok()
    }
}

impl FileTree for Disk {
    /// A name may have changed its Unicode form or its case in passing through another system.
    fn locate(&self, path: &str) -> String {
        let known = self.listing.get(path).or_else(|| self.by_folded_name.get(&fold(path)));
        known.map_or(path, String::as_str).to_owned()
    }

    fn read(&self, path: &str) -> Result<Option<Bytes>> {
        if let Some(span) = self.shared.get(path) {
            return Ok(Some(span.clone()));
        }
        let Some((real, metadata)) = self.resolve(path)? else { return Ok(None) };
        let bytes = fs::read(&real)?;
        let observe = || (real, Observation { stamp: Stamp::of(&metadata), content: Fingerprint::of(&bytes) });
        self.seen().entry(path.to_owned()).or_insert_with(observe);
        Ok(Some(bytes.into()))
    }

    fn holds(&self, path: &str, content: &Bytes) -> bool {
        match self.fingerprint(path) {
            Some(seen) if !self.shared.contains_key(path) => seen == Fingerprint::of(content),
            _ => self.read(path).is_ok_and(|old| old.as_ref() == Some(content)),
        }
    }

    fn parts(&self) -> Vec<String> {
        self.files_in_subfolders().cloned().collect()
    }
}

/// Refuses a path that leads through a link or a file, so that writing to it stays inside `root`.
pub(super) fn check_reachable(root: &Path, path: &str) -> Result<()> {
    let Some(obstacle) = obstacle(root, path)? else { return Ok(()) };
    let cause = "a link or a file stands where a folder of the project belongs";
    Err(Error::new(codes::BAD_PATH, cause).with_remedy("move it away").in_file(obstacle))
}

/// Keeps a reader from meeting a commit halfway, until it is dropped. The system releases it if the process dies.
///
/// A file system without locks gives `None`, and is used as it is.
pub(super) fn lock(root: &Path) -> Option<File> {
    if !root.is_dir() {
        return None;
    }
    let file = if cfg!(windows) { open_stand_in(root, &env::temp_dir()) } else { File::open(root) }.ok()?;
    file.lock().ok()?;
    Some(file)
}

/// Windows cannot lock a folder, so an empty file under `temp` stands for it. A reader must write nothing in the
/// project. Writers also hold the transaction's lock, which keeps them apart whoever runs them.
fn open_stand_in(root: &Path, temp: &Path) -> io::Result<File> {
    let folder = temp.join("awaken-locks");
    fs::create_dir_all(&folder)?;
    let name = format!("{:08x}", crc32fast::hash(real_path(root).as_os_str().as_encoded_bytes()));
    File::options().write(true).create(true).truncate(false).open(folder.join(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stand_in_locks_one_folder_however_it_is_spelt_and_writes_nothing_there() {
        let home = tempfile::tempdir().unwrap();
        let open = |name: &str| open_stand_in(&home.path().join(name), home.path()).unwrap();
        for name in ["game", "other"] {
            fs::create_dir(home.path().join(name)).unwrap();
        }
        let held = open("game");
        held.lock().unwrap();
        assert!(open("other/../game").try_lock().is_err());
        open("other").try_lock().unwrap();
        drop(held);
        open("game").try_lock().unwrap();
        assert!(list(&home.path().join("game")).unwrap().is_empty());
    }
}
