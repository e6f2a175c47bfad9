//! The files of a model that is one of many under a folder, such as a pack whose models share `textures/`.
//!
//! Invariant: nothing outside the root is read. Every path is made canonical and checked before it is used.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use awaken_assets::core::internal::list_some;
use awaken_assets::core::{Bytes, Diagnostic, Error, Result};
use awaken_assets::files::{EntryKind, FileSystem};
use awaken_assets::names::fold;

use crate::codes;
use crate::files::{Files, Folder, SEPARATORS, check_relative, read_file};

/// Only an image is taken from another folder. A buffer there, such as `scene.bin`, is another model's geometry.
const IMAGE_EXTENSIONS: [&str; 9] = ["avif", "bmp", "gif", "jpeg", "jpg", "ktx2", "png", "tga", "webp"];
const MAX_NAMES_LISTED: usize = 4;

/// A folder under which models may find the files that they name. It is listed when a path first leads nowhere, and
/// clones share that listing.
#[derive(Clone, Debug)]
pub struct RootFolder {
    path: PathBuf,
    system: FileSystem,
    /// By folded file name, each file's folded path from the root, and that path as it is spelled.
    listing: Arc<OnceLock<HashMap<String, BTreeMap<String, PathBuf>>>>,
}

impl RootFolder {
    /// Reads nothing yet.
    pub fn new(folder: impl Into<PathBuf>) -> RootFolder {
        RootFolder { path: Folder::new(folder).into_path(), system: FileSystem::DISK, listing: Arc::default() }
    }

    /// The folder of that path in `system`.
    #[must_use]
    pub fn on(self, system: &FileSystem) -> RootFolder {
        RootFolder { path: self.path, system: system.clone(), listing: Arc::default() }
    }

    /// The files as the model at `file` names them. A model that is not under this folder has its own as the root.
    pub fn files_of(&self, file: impl AsRef<Path>) -> Result<FilesUnderRoot> {
        let own = Folder::of(file).into_path();
        let canonical = |path: &Path| self.system.canonicalize(path).map_err(|error| Error::from(error).in_file(path));
        let (real_root, real_own) = (canonical(&self.path)?, canonical(&own)?);
        let (root, real_root, folder) = match real_own.strip_prefix(&real_root) {
            Ok(folder) => (self.clone(), real_root, folder.to_owned()),
            Err(_) => (RootFolder::new(own).on(&self.system), real_own, PathBuf::new()),
        };
        Ok(FilesUnderRoot { root, real_root, folder, found_by_name: Mutex::default() })
    }
}

/// The [`Files`] of one model under a [`RootFolder`].
///
/// A name is a path from the model's folder, and may climb as far as the root. If it leads nowhere, it stands for the
/// file of that name beside the model; else for the only image of that name under the model's folder, or under the root.
#[derive(Debug)]
pub struct FilesUnderRoot {
    root: RootFolder,
    real_root: PathBuf,
    /// The model's folder, from the root.
    folder: PathBuf,
    found_by_name: Mutex<BTreeMap<String, PathBuf>>,
}

impl FilesUnderRoot {
    /// A note for each file so far that was found by its name alone.
    pub fn notes(&self) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        for (name, path) in self.found_by_name.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let message = format!("\"{name}\" leads nowhere, so {} is used", self.root.path.join(path).display());
            notes.push(Diagnostic::info(codes::FOUND_BY_NAME, message));
        }
        notes
    }

    /// The file that `name` stands for, from the root.
    fn find(&self, name: &str) -> Result<PathBuf> {
        let system = &self.root.system;
        let written = self.as_written(name);
        let mut is_outside = written.is_none();
        if let Some(real) = written.as_ref().and_then(|path| system.canonicalize(&self.real_root.join(path)).ok()) {
            match real.strip_prefix(&self.real_root) {
                // A pipe or a device would never end.
                Ok(path) if system.is_file(&real) => return Ok(path.to_owned()),
                Ok(_) => {}
                Err(_) => is_outside = true,
            }
        }

        let file_name = fold(name.rsplit(SEPARATORS).next().unwrap_or(name));
        let listing = self.root.listing.get_or_init(|| list(system, &self.real_root));
        let Some(namesakes) = listing.get(&file_name) else { return Err(self.absent(name, is_outside)) };
        if let Some(path) = written.and_then(|path| namesakes.get(&folded(&path))) {
            return Ok(path.clone());
        }
        match self.candidates(&file_name, namesakes).as_slice() {
            [] => Err(self.absent(name, is_outside)),
            &[path] => {
                self.found_by_name.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into(), path.clone());
                Ok(path.clone())
            }
            several => {
                let paths = several.iter().map(|path| self.root.path.join(path).display().to_string());
                let paths = list_some(paths, MAX_NAMES_LISTED);
                let message = format!("\"{name}\" leads nowhere, and several files have that name: {paths}");
                Err(Error::new(codes::MISSING_FILE, message).with_remedy("put the right one beside this file"))
            }
        }
    }

    /// Where `name` leads from the root; `None` if that is outside it.
    fn as_written(&self, name: &str) -> Option<PathBuf> {
        check_relative(name).ok()?;
        let mut path = self.folder.clone();
        for segment in name.split(SEPARATORS) {
            match segment {
                "" | "." => {}
                ".." if path.pop() => {}
                ".." => return None,
                _ => path.push(segment),
            }
        }
        Some(path)
    }

    /// The nearest of `namesakes`: the one beside the model; for an image, else those under its folder, else all.
    fn candidates<'a>(&self, file_name: &str, namesakes: &'a BTreeMap<String, PathBuf>) -> Vec<&'a PathBuf> {
        let folder = folded(&self.folder);
        if let Some(beside) = namesakes.get(&format!("{folder}{file_name}/")) {
            return vec![beside];
        }
        let under = namesakes.range(folder.clone()..).take_while(|(path, _)| path.starts_with(&folder));
        let under: Vec<_> = under.map(|(_, path)| path).collect();
        let is_image = file_name.rsplit_once('.').is_some_and(|(_, extension)| IMAGE_EXTENSIONS.contains(&extension));
        match (is_image, under.is_empty()) {
            (true, true) => namesakes.values().collect(),
            (true, false) => under,
            (false, _) => Vec::new(),
        }
    }

    fn absent(&self, name: &str, is_outside: bool) -> Error {
        let root = self.root.path.display();
        if is_outside {
            Error::new(codes::OUTSIDE_FOLDER, format!("\"{name}\" is outside {root}, so it is not read"))
                .with_remedy("copy it beside this file")
        } else {
            Error::new(codes::MISSING_FILE, format!("there is no file \"{name}\" under {root}"))
                .with_remedy("put it there")
        }
    }
}

impl Files for FilesUnderRoot {
    fn read(&self, name: &str) -> Result<Bytes> {
        let path = self.find(name)?;
        read_file(&self.root.system, &self.real_root.join(&path), &self.root.path.join(&path))
    }

    fn identity(&self, name: &str) -> String {
        self.find(name).map_or_else(|_| name.to_owned(), |path| folded(&path))
    }
}

/// A relative path with each part folded and followed by `/`, so that a folder's is a prefix of its files'.
fn folded(path: &Path) -> String {
    path.iter().map(|part| fold(&part.to_string_lossy()) + "/").collect()
}

/// The files under `root`, without hidden folders. No link is followed: it leads outside, or to what is
/// listed anyway.
fn list(system: &FileSystem, root: &Path) -> HashMap<String, BTreeMap<String, PathBuf>> {
    let mut listing: HashMap<_, BTreeMap<_, _>> = HashMap::new();
    let mut waiting = vec![PathBuf::new()];
    while let Some(folder) = waiting.pop() {
        // What cannot be listed offers no file, and the model's warning names the one that it lacks.
        for (name, kind) in system.entries(&root.join(&folder)).unwrap_or_default() {
            let path = folder.join(&name);
            let name = fold(&name.to_string_lossy());
            if kind == EntryKind::File {
                listing.entry(name).or_default().entry(folded(&path)).or_insert(path);
            } else if kind == EntryKind::Folder && !name.starts_with('.') {
                waiting.push(path);
            }
        }
    }
    listing
}
