//! Opening and saving a folder that is a map of files.
//!
//! Invariant: the rules are those of the folder on disk, and no call reaches the system.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use awaken_core::{Bytes, Context, Error, Outcome, Registry, Result};

use super::attributes::{self, ATTRIBUTES_FILE};
use super::canonical::Unpackable;
use super::difference::{Difference, Tidying};
use super::file_tree::{FileMap, FileTree};
use super::loaded::LoadedFolder;
use super::textures::CheckedPngs;
use super::{codes, journal, target};
use crate::files::file_map::{check_no_file_is_a_folder, cleaned};
use crate::files::unpacked::{SYNC, is_project_json};
use crate::layout::{self, PROJECT_FILE};
use crate::names::fold;
use crate::pairing::BASE_PREFIX;
use crate::{COMPONENTS_FILE, ProjectBundle};

/// [`open`](super::open) for a folder in memory.
///
/// The paths are cleaned as by [`file_map`](super::file_map()), and may all lie under one top folder, as an archive's do.
pub fn from_files(files: &FileMap, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let mut opened = MemoryFolder::of(files)?.load(context)?.opened()?;
    opened.value.is_from_map = true;
    Ok(opened)
}

/// The whole folder as [`save`](super::save) would leave it, if it held the `existing` files.
///
/// Those that need no change stay as they are, under any top folder that they have, and so do `.sync/` and the files
/// that are not the project's. One of `existing` that the result lacks is to be deleted. No backup is made, so a file
/// that no index names is never replaced: where the project needs its path, that is an error.
pub fn to_files(project: &ProjectBundle, existing: Option<&FileMap>, context: &Context) -> Result<Outcome<FileMap>> {
    let project = Unpackable::of(project, context)?;
    let old = MemoryFolder::of(existing.unwrap_or(&FileMap::new()))?.load(context)?;
    let is_empty = target::is_empty(old.tree.files.keys().filter_map(|path| path.split('/').next()));
    if !is_empty {
        let is_ours = old.tree.is_project() || old.tree.has_base();
        target::check_is_ours(old.tree.files.contains_key(PROJECT_FILE), is_ours).map_err(|it| old.tree.named(it))?;
    }
    if let Some(damage) = target::damage(&old, is_empty) {
        return Err(damage.clone());
    }

    let new = project.verified_files(&old, context)?;
    let Difference { written, leaving } =
        Difference::between(&old, &new, Tidying::default(), str::to_owned, &context.limits);
    let named: HashSet<&str> = old.paths.values().map(String::as_str).collect();
    let MemoryFolder { top, mut files, .. } = old.tree;
    for path in leaving.iter().map(String::as_str).chain(written.iter().map(|(path, _)| *path)) {
        if files.remove(path).is_some() && !named.contains(path) {
            let error = Error::new(codes::STRAY_FILE, "no index names this file, and the project needs its path");
            return Err(error.with_remedy("move it away").in_file(format!("{top}{path}")));
        }
    }
    files.extend(written.into_iter().map(|(path, content)| (path.to_owned(), content.clone())));
    files.entry(ATTRIBUTES_FILE.to_owned()).or_insert_with(|| attributes::default_text().into_bytes().into());
    let files: FileMap = files.into_iter().map(|(path, content)| (format!("{top}{path}"), content)).collect();
    check_no_file_is_a_folder(&files)?;
    Ok(files.into())
}

/// Whether the files are an unpacked project, damaged or not, as [`from_files`] looks for one.
pub fn is_project_map(files: &FileMap) -> bool {
    MemoryFolder::of(files).is_ok_and(|folder| folder.is_project())
}

/// Registers the components of the folder's own [`COMPONENTS_FILE`], if it has one.
pub fn register_components(registry: &mut Registry, files: &FileMap) -> Result<()> {
    let MemoryFolder { top, files, .. } = MemoryFolder::of(files)?;
    let Some(description) = files.get(COMPONENTS_FILE) else { return Ok(()) };
    crate::register_components(registry, description).map_err(|error| error.in_file(top + COMPONENTS_FILE))
}

struct MemoryFolder {
    /// What every path of the map starts with: nothing, or folders and a `/`.
    top: String,
    /// By their paths from `top`.
    files: FileMap,
    by_folded_name: HashMap<String, String>,
}

impl MemoryFolder {
    fn of(files: &FileMap) -> Result<MemoryFolder> {
        let files = cleaned(files)?;
        let top = top_folder(&files).to_owned();
        let from_top = |(path, content): (String, Bytes)| Some((path.strip_prefix(&top)?.to_owned(), content));
        let files: FileMap = files.into_iter().filter_map(from_top).collect();
        let at_top = files.keys().filter(|path| !path.contains('/')).cloned();
        let by_folded_name = at_top.chain(files.parts()).map(|path| (fold(&path), path)).collect();
        Ok(MemoryFolder { top, files, by_folded_name })
    }

    fn load(self, context: &Context) -> Result<LoadedFolder<MemoryFolder>> {
        if self.files.contains_key(journal::JOURNAL) {
            return Err(self.named(journal::half_written()));
        }
        let root = PathBuf::from(self.root());
        Ok(LoadedFolder::read(self, &root, CheckedPngs::default(), context))
    }

    fn root(&self) -> &Path {
        Path::new(self.top.trim_end_matches('/'))
    }

    /// Makes an error name the folder, if that has a name.
    fn named(&self, error: Error) -> Error {
        if self.top.is_empty() { error } else { error.in_file(self.root()) }
    }

    fn is_project(&self) -> bool {
        self.files.get(PROJECT_FILE).is_some_and(|content| is_project_json(content))
    }

    fn has_base(&self) -> bool {
        let prefix = format!("{SYNC}/{BASE_PREFIX}");
        self.files.keys().any(|path| path.starts_with(&prefix))
    }
}

/// The deepest folder that holds every file and is not hidden, with its `/`.
fn top_folder(files: &FileMap) -> &str {
    let is_users = |path: &&String| !path.rsplit('/').next().is_some_and(layout::is_file_managers);
    let mut paths = files.keys().filter(is_users);
    // The paths are sorted, so what the first and the last share, all do.
    let Some(first) = paths.next() else { return "" };
    let last = paths.next_back().unwrap_or(first);
    let folders = first.split_inclusive('/').take_while(|part| part.ends_with('/') && !layout::is_ignored(part));
    let shared = folders.zip(last.split_inclusive('/')).take_while(|(one, other)| one == other);
    &first[..shared.map(|(part, _)| part.len()).sum()]
}

impl FileTree for MemoryFolder {
    fn locate(&self, path: &str) -> String {
        if self.files.contains_key(path) {
            return path.to_owned();
        }
        self.by_folded_name.get(&fold(path)).map_or(path, String::as_str).to_owned()
    }

    fn read(&self, path: &str) -> Result<Option<Bytes>> {
        self.files.read(path)
    }

    fn parts(&self) -> Vec<String> {
        self.files.parts()
    }
}
