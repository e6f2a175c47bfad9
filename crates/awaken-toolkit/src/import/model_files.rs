//! Where a model of an import finds its files: in its own folder, under the one that was named, and under those to
//! search.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use awaken_assets::core::{Bytes, Diagnostic, Error, Result};
use awaken_assets::files::FileSystem;
use awaken_assets::media::{self, MediaKind, MediaType};
use awaken_interop::codes::{MISSING_FILE, OUTSIDE_FOLDER};
use awaken_interop::{Files, FilesUnderRoot, Folder, RootFolder};

use super::listing::identity;
use super::options::ModelSource;

/// Tells image files apart by their content, without keeping it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ImageDigest(usize, u64);

impl ImageDigest {
    /// `None` if `file` is no image.
    pub(super) fn of(file: &[u8]) -> Option<ImageDigest> {
        media::sniff(file).filter(|format| format.kind == MediaKind::Image)?;
        let mut hasher = DefaultHasher::new();
        hasher.write(file);
        Some(ImageDigest(file.len(), hasher.finish()))
    }
}

/// What the models of one job have in common.
pub(super) struct SharedFiles {
    pub(super) system: FileSystem,
    /// So that each is listed once.
    roots: Mutex<HashMap<PathBuf, RootFolder>>,
    /// A texture keeps its PNG file as it is, and a pack's one atlas should be in memory once.
    pngs: Arc<Mutex<HashMap<ImageDigest, Bytes>>>,
}

impl SharedFiles {
    pub(super) fn on(system: &FileSystem) -> SharedFiles {
        SharedFiles { system: system.clone(), roots: Mutex::default(), pngs: Arc::default() }
    }

    pub(super) fn files_of(&self, ModelSource { path, options }: &ModelSource) -> Result<ModelFiles> {
        let system = &self.system;
        let place = identity(system, path);
        // A folder that is gone offers no file, and the model's warning names the one that it lacks.
        let search = options.search.iter().filter(|folder| system.is_dir(folder));
        let (around, elsewhere): (Vec<_>, Vec<_>) =
            search.partition(|folder| place.starts_with(system.real_path(folder)));

        let mut folders: Vec<&Path> = around.into_iter().map(PathBuf::as_path).collect();
        let mut named = None;
        if let Some(root) = &options.root {
            named = Some(folders.len());
            folders.push(root);
            let between = path.ancestors().skip(2).take_while(|folder| folder.starts_with(root) && folder != root);
            folders.extend(between.collect::<Vec<_>>().into_iter().rev());
        }
        let mut roots = Vec::new();
        for folder in folders {
            roots.push(self.get(folder).files_of(path)?);
        }
        let around_count = roots.len();
        for folder in elsewhere {
            // As if the model lay there.
            roots.push(self.get(folder).files_of(folder.join(path.file_name().unwrap_or_default()))?);
        }
        let places = Places { own: Folder::of(path).on(system), roots, named, around_count };
        Ok(ModelFiles { places: Arc::new(places), pngs: Arc::clone(&self.pngs), log: Arc::default() })
    }

    fn get(&self, folder: &Path) -> RootFolder {
        lock(&self.roots).entry(folder.to_owned()).or_insert_with(|| RootFolder::new(folder).on(&self.system)).clone()
    }
}

/// The [`Files`] of one model. Clones share the record of what was read.
#[derive(Clone)]
pub(super) struct ModelFiles {
    places: Arc<Places>,
    pngs: Arc<Mutex<HashMap<ImageDigest, Bytes>>>,
    log: Arc<Mutex<Log>>,
}

struct Places {
    own: Folder,
    /// Those that hold the model, from the widest to the narrowest, and then the others.
    roots: Vec<FilesUnderRoot>,
    /// Which of `roots` the model was found in.
    named: Option<usize>,
    /// How many of `roots` hold the model. The rest give only images, since a buffer there is another model's.
    around_count: usize,
}

#[derive(Default)]
struct Log {
    images: Vec<ImageDigest>,
    /// The index of the root that had each name.
    roots: HashMap<String, usize>,
}

impl ModelFiles {
    /// The image files that have been read.
    pub(super) fn images(&self) -> Vec<ImageDigest> {
        lock(&self.log).images.clone()
    }

    /// A note for each file that was found by its name alone.
    pub(super) fn notes(&self) -> Vec<Diagnostic> {
        self.places.roots.iter().flat_map(FilesUnderRoot::notes).collect()
    }

    fn find(&self, name: &str) -> Result<Bytes> {
        let Places { own, roots, named, around_count } = &*self.places;
        let mut refusal = match own.read(name) {
            Err(error) if is_absent(&error) => error,
            read => return read,
        };
        let mut order: Vec<usize> = (0..*around_count).collect();
        // A path that climbs may lead where it says only in a wide folder. Any other means the nearest file of its name.
        if !name.split(['/', '\\']).any(|part| part == "..") {
            order.reverse();
        }
        if is_named_as_image(name) {
            order.extend(*around_count..roots.len());
        }
        for index in order {
            match roots[index].read(name) {
                Err(error) if !is_absent(&error) => return Err(error),
                Err(error) if index == named.unwrap_or(0) => refusal = error,
                Err(_) => {}
                Ok(file) => {
                    lock(&self.log).roots.insert(name.to_owned(), index);
                    return Ok(file);
                }
            }
        }
        Err(refusal)
    }
}

impl Files for ModelFiles {
    fn read(&self, name: &str) -> Result<Bytes> {
        let file = self.find(name)?;
        let Some(digest) = ImageDigest::of(&file) else { return Ok(file) };
        lock(&self.log).images.push(digest);
        if media::sniff(&file) != Some(MediaType::PNG) {
            return Ok(file);
        }
        let first = lock(&self.pngs).entry(digest).or_insert_with(|| file.clone()).clone();
        Ok(if first == file { first } else { file })
    }

    fn identity(&self, name: &str) -> String {
        let root = lock(&self.log).roots.get(name).copied();
        match root {
            Some(index) => format!("{index}:{}", self.places.roots[index].identity(name)),
            None => self.places.own.identity(name),
        }
    }
}

fn is_absent(error: &Error) -> bool {
    [MISSING_FILE, OUTSIDE_FOLDER].contains(&error.kind())
}

fn is_named_as_image(name: &str) -> bool {
    let format = name.rsplit_once('.').and_then(|(_, extension)| MediaType::for_extension(extension));
    format.is_some_and(|format| format.kind == MediaKind::Image)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
