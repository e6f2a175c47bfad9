//! Looking in files and folders for an asset that is missing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Diagnostic, Error, Result, Severity};
use awaken_assets::{AssetId, Table, files};

use super::incoming::{Incoming, read_as};
use crate::{ContentKind, ImageUse, media};

/// Every file under a folder, sorted. Hidden entries and `node_modules` are passed over, and a folder that links
/// reach twice is read once.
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
                waiting.push(path);
            } else if path.is_file() {
                found.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}

fn is_passed_over(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
}

/// Files in which missing assets are looked for. None is read until something is asked for.
///
/// Content files and packages are found by the ids inside them; images, sounds, fonts and script sources by their names.
#[derive(Debug, Default)]
pub struct Search {
    files: Vec<PathBuf>,
    content: Option<Vec<Incoming>>,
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
        Ok(Search { files, ..Search::default() })
    }

    /// The first file that provides `wanted`. A file of that one asset goes before a package.
    pub fn find(&mut self, wanted: &AssetId, context: &Context) -> Option<Incoming> {
        let (content, others): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|path| ContentKind::for_path(path).is_some());
        let mut read = |path: &PathBuf| {
            let warn = |error| self.unreadable.push(Diagnostic::from(error).with_severity(Severity::Warning));
            Search::open_for(path, wanted, context).map_err(warn).ok().flatten()
        };
        let content = self.content.get_or_insert_with(|| content.into_iter().filter_map(&mut read).collect());
        let providers = content.iter().filter(|incoming| incoming.provides(wanted).is_some());
        let found = providers.min_by_key(|incoming| incoming.bundle.assets().count()).cloned();
        found.or_else(|| {
            let namesakes = others.into_iter().filter(|path| media::id_and_language(path).0 == wanted.id);
            namesakes.filter_map(read).find(|incoming| incoming.provides(wanted).is_some())
        })
    }

    /// Reads a file that someone chose for `wanted`. An image, sound, font or script source takes the wanted id,
    /// whatever its name. `None` is a file of no kind to import.
    pub fn open_for(path: impl AsRef<Path>, wanted: &AssetId, context: &Context) -> Result<Option<Incoming>> {
        let images = if wanted.table == Table::UiImages { ImageUse::UiImage } else { ImageUse::Texture };
        read_as(path.as_ref(), &files::read(&path)?, &wanted.id, &images, context)
    }

    /// A warning for each file that was looked at and could not be read.
    pub fn unreadable(&self) -> &[Diagnostic] {
        &self.unreadable
    }
}
