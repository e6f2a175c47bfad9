//! Looking in files and folders for an asset that is missing.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Diagnostic, Error, Result, Severity};
use awaken_assets::folder::is_project_folder;
use awaken_assets::{AssetId, Table, files};

use super::incoming::{Incoming, look_up, providers, read_as};
use crate::{ContentKind, ImageUse, Preview, codes, media};

/// Every file under a folder, sorted. Hidden entries, `node_modules` and unpacked projects inside it are passed
/// over, and a folder that links reach twice is read once.
pub fn files_under(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let (mut found, mut waiting, mut seen) = (Vec::new(), vec![folder.as_ref().to_owned()], BTreeSet::new());
    while let Some(folder) = waiting.pop() {
        let named = |error: std::io::Error| Error::from(error).in_file(&folder);
        if !seen.insert(fs::canonicalize(&folder).map_err(named)?) {
            continue;
        }
        let entries = fs::read_dir(&folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut entries: Vec<PathBuf> = entries.map_err(named)?;
        entries.sort();
        for path in entries.into_iter().rev().filter(|path| !is_passed_over(path)) {
            if path.is_dir() {
                if !is_project_folder(&path) {
                    waiting.push(path);
                }
            } else if path.is_file() {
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
    is_hidden || awaken_assets::files::is_backup(path)
}

/// Files in which missing assets are looked for. None is read until something is asked for.
///
/// Content files and packages are found by the ids inside them; images, sounds, fonts and script sources by their names.
#[derive(Debug, Default)]
pub struct Search {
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
        let mut files = Vec::new();
        for path in paths {
            let path = path.as_ref();
            match fs::metadata(path).map_err(|error| Error::from(error).in_file(path))? {
                metadata if metadata.is_dir() => files.extend(files_under(path)?),
                _ => files.push(path.to_owned()),
            }
        }
        let mut search = Search::default();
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
            let mut files = found.values().map(|&index| &self.content[index]);
            return match (found.get(wanted), files.next(), files.next()) {
                (Some(&index), ..) => Some(self.content[index].clone()),
                (None, Some(first), Some(second)) => {
                    self.unreadable.push(ambiguity(&wanted.id, &first.path, &second.path));
                    None
                }
                (None, only, _) => only.cloned(),
            };
        }
        let id = media::composed(&wanted.id);
        let namesakes = match wanted.table {
            Table::Scripts => vec![self.source_for(&id)?],
            _ => self.by_name.get(&id)?.clone(),
        };
        namesakes.iter().find_map(|path| self.read(path, wanted, context).filter(|it| it.provides(wanted).is_some()))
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
        let content = |path| fs::read(path).ok();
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
        Search::open_for(path, wanted, context).unwrap_or_else(|error| {
            self.unreadable.push(Diagnostic::from(error).with_severity(Severity::Warning));
            None
        })
    }

    /// Reads a file that someone chose for `wanted`. An image, sound, font or script source takes the wanted id,
    /// whatever its name. `None` is a file of no kind to import.
    pub fn open_for(path: impl AsRef<Path>, wanted: &AssetId, context: &Context) -> Result<Option<Incoming>> {
        if !Preview::of(&path)?.may_be_importable() {
            return Ok(None);
        }
        let images = if wanted.table == Table::UiImages { ImageUse::UiImage } else { ImageUse::Texture };
        read_as(path.as_ref(), &files::read(&path)?, &wanted.id, &images, context)
    }

    /// A warning for each file that was looked at and could not be used.
    pub fn unreadable(&self) -> &[Diagnostic] {
        &self.unreadable
    }
}

fn ambiguity(script: &str, first: &Path, second: &Path) -> Diagnostic {
    let cause = format!("the script {script:?} may be in this file or in {}, so neither is taken", second.display());
    Diagnostic::warning(codes::SCRIPT_CLASH, format!("{cause}; import the right one by its path")).in_file(first)
}
