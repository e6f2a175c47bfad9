//! Looking in files and folders for an asset that is missing.
//!
//! Invariant: this is the only file of the crate that reads files. The rest are handed bytes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Diagnostic, Error, Result, Severity};
use awaken_assets::files::FileSystem;
use awaken_assets::{AssetId, Table, files};

use super::incoming::{Incoming, read_as};
use super::preview::Preview;
use super::providers::{look_up, providers};
use crate::codes;
use crate::kind::ContentKind;
use crate::media::{self, ImageUse};

impl Incoming {
    /// Reads a content file, package, loose scene, image (as a texture), sound, font or script source.
    pub fn open(path: impl AsRef<Path>, context: &Context) -> Result<Incoming> {
        Incoming::decode(&path, files::read(&path)?, &ImageUse::default(), context)
    }
}

impl Preview {
    /// Reads the start of a file, and of a project or package its metadata.
    pub fn of(path: impl AsRef<Path>) -> Result<Preview> {
        Preview::on(&FileSystem::DISK, path.as_ref())
    }

    /// [`of`](Self::of) for a file of `system`.
    pub fn on(system: &FileSystem, path: &Path) -> Result<Preview> {
        let preview = if system.is_disk() {
            fs::File::open(path).and_then(|mut file| Preview::read(path, &mut file))
        } else {
            Preview::read(path, &mut Cursor::new(&system.read(path)?[..]))
        };
        preview.map_err(|error| Error::from(error).in_file(path))
    }
}

/// Every file under a folder, sorted. Hidden entries, `node_modules` and unpacked projects inside it are passed
/// over, and a folder that links reach twice is read once.
pub fn files_under(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    files_under_on(&FileSystem::DISK, folder.as_ref())
}

/// [`files_under`] a folder of `system`.
pub fn files_under_on(system: &FileSystem, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut waiting = vec![folder.to_owned()];
    let mut seen = BTreeSet::new();
    while let Some(folder) = waiting.pop() {
        let named = |error: std::io::Error| Error::from(error).in_file(&folder);
        if !seen.insert(system.canonicalize(&folder).map_err(named)?) {
            continue;
        }
        let paths = system.entries(&folder).map_err(named)?.into_iter().map(|(name, _)| folder.join(name));
        for path in paths.rev().filter(|path| !is_passed_over(path)) {
            if system.is_dir(&path) {
                if !system.is_project_folder(&path) {
                    waiting.push(path);
                }
            } else if system.is_file(&path) {
                found.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}

fn is_passed_over(path: &Path) -> bool {
    let is_hidden =
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "node_modules");
    is_hidden || files::is_backup(path)
}

/// Files in which missing assets are looked for. None is read until something is asked for.
///
/// Content files and packages are found by the ids inside them; images, sounds, fonts and script sources by their names.
#[derive(Debug, Default)]
pub struct Search {
    system: FileSystem,
    /// The content files and packages that have yet to be read.
    unread: Vec<PathBuf>,
    content: Vec<Incoming>,
    /// For each reference that `content` can satisfy, the assets that do, each with the index of its smallest file.
    providers: HashMap<AssetId, BTreeMap<AssetId, usize>>,
    /// The other files, by the id that their names give.
    by_name: HashMap<String, Vec<PathBuf>>,
    unreadable: Vec<Diagnostic>,
}

impl Search {
    /// A search of these files and, recursively, folders.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Search> {
        Search::on(&FileSystem::DISK, paths)
    }

    /// [`new`](Self::new) for files and folders of `system`.
    pub fn on(system: &FileSystem, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Search> {
        let mut files = Vec::new();
        for path in paths {
            let path = path.as_ref();
            system.check_exists(path)?;
            if system.is_dir(path) {
                files.extend(files_under_on(system, path)?);
            } else {
                files.push(path.to_owned());
            }
        }
        let mut search = Search { system: system.clone(), ..Search::default() };
        for path in files {
            if ContentKind::for_path(&path).is_some() {
                search.unread.push(path);
            } else {
                search.by_name.entry(media::id_and_language(&path).0).or_default().push(path);
            }
        }
        Ok(search)
    }

    /// The first file that provides `wanted`. A file of that one asset goes before a package.
    pub fn find(&mut self, wanted: &AssetId, context: &Context) -> Option<Incoming> {
        if !self.unread.is_empty() {
            self.read_content(wanted, context);
        }
        if let Some(found) = look_up(&self.providers, wanted) {
            if let Some(&index) = found.get(wanted) {
                return Some(self.content[index].clone());
            }
            let mut files = found.values().map(|&index| &self.content[index]);
            let first = files.next()?;
            let Some(second) = files.next() else { return Some(first.clone()) };
            self.unreadable.push(ambiguity(&wanted.id, &first.path, &second.path));
            return None;
        }
        let id = media::composed(&wanted.id);
        let namesakes = match wanted.table {
            Table::Scripts => vec![self.source_for(&id)?],
            _ => self.by_name.get(&id)?.clone(),
        };
        for path in namesakes {
            if let Some(incoming) = self.read(&path, wanted, context)
                && incoming.provides(wanted).is_some()
            {
                return Some(incoming);
            }
        }
        None
    }

    /// The one source whose path ends most like `id`. Of several, none is guessed.
    fn source_for(&mut self, id: &str) -> Option<PathBuf> {
        let name = id.rsplit('/').next()?;
        let is_source = |path: &&PathBuf| media::id_and_language(path).1.is_some();
        let files = self.by_name.get(name).into_iter().flatten().filter(is_source);
        let mut found: Vec<(PathBuf, &PathBuf)> = files.map(|path| (path.with_file_name(name), path)).collect();
        if found.is_empty() {
            let indexes = self.by_name.get("index")?.iter().filter(is_source);
            found.extend(indexes.filter_map(|path| Some((path.parent()?.to_owned(), path))));
            found.retain(|(folder, _)| folder.ends_with(name));
        }
        if found.iter().any(|(stem, _)| stem.ends_with(id)) {
            found.retain(|(stem, _)| stem.ends_with(id));
        }
        let &(_, first) = found.first()?;
        let content = |path: &Path| self.system.read(path).ok();
        let Some((_, other)) = found.iter().find(|&&(_, path)| path != first && content(path) != content(first)) else {
            return Some(first.clone());
        };
        self.unreadable.push(ambiguity(id, first, other));
        None
    }

    fn read_content(&mut self, wanted: &AssetId, context: &Context) {
        for path in std::mem::take(&mut self.unread) {
            if let Some(incoming) = self.read(&path, wanted, context) {
                self.content.push(incoming);
            }
        }
        self.content.sort_by_cached_key(|incoming| incoming.bundle.assets().count());
        for (index, incoming) in self.content.iter().enumerate() {
            for (reference, asset) in providers(&incoming.bundle) {
                self.providers.entry(reference).or_default().entry(asset).or_insert(index);
            }
        }
    }

    fn read(&mut self, path: &Path, wanted: &AssetId, context: &Context) -> Option<Incoming> {
        match open_for(&self.system, path, wanted, context) {
            Ok(incoming) => incoming,
            Err(error) => {
                self.unreadable.push(Diagnostic::from(error).with_severity(Severity::Warning));
                None
            }
        }
    }

    /// Reads a file that someone chose for `wanted`. An image, sound, font or script source takes the wanted id,
    /// whatever its name. `None` is a file of no kind to import.
    pub fn open_for(path: impl AsRef<Path>, wanted: &AssetId, context: &Context) -> Result<Option<Incoming>> {
        open_for(&FileSystem::DISK, path.as_ref(), wanted, context)
    }

    /// A warning for each file that was looked at and could not be used.
    pub fn unreadable(&self) -> &[Diagnostic] {
        &self.unreadable
    }
}

fn open_for(system: &FileSystem, path: &Path, wanted: &AssetId, context: &Context) -> Result<Option<Incoming>> {
    if !Preview::on(system, path)?.may_be_importable() {
        return Ok(None);
    }
    let images = if wanted.table == Table::UiImages { ImageUse::UiImage } else { ImageUse::Texture };
    read_as(path, &system.read(path)?, &wanted.id, &images, context)
}

fn ambiguity(script: &str, first: &Path, second: &Path) -> Diagnostic {
    let cause = format!("the script {script:?} may be in this file or in {}, so neither is taken", second.display());
    Diagnostic::warning(codes::SCRIPT_CLASH, cause).with_remedy("import the right one by its path").in_file(first)
}
