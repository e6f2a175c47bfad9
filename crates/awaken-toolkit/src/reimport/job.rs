//! What an import is asked to do, and where its files are.

use std::path::{Path, PathBuf};

use awaken_assets::core::Result;
use awaken_assets::files::{FileMap, FileSystem};
use awaken_assets::{AssetId, ProjectBundle, Table};
use awaken_content::{ImportOptions, Search};

use crate::import::ReadOptions;

/// What to [import](crate::import_files), and how. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportJob {
    /// The files and folders. With `files`, none stands for the whole map as a folder, or for its only file.
    pub paths: Vec<PathBuf>,
    /// The files to read in place of the disk. `paths`, the folders to search and the project's location are then
    /// paths in this map, which need not hold the project.
    pub files: Option<FileMap>,
    /// Which of their files to read, and as what. Its `known` is ignored, since the project says that, and its
    /// `skeleton` may be written `skeletons:ID`.
    pub read: ReadOptions,
    /// For a model that the project has, `on_clash` also settles the merge's conflicts. Its `file_system` is ignored,
    /// since `files` says that.
    pub import: ImportOptions,
}

impl ImportJob {
    /// Where to look for what the imported assets need: in the folders to search, and then among the given files, since
    /// an image there may be needed as the other sort of image.
    pub fn search(&self) -> Result<Search> {
        let job = self.with_paths_found()?;
        Search::on(&job.import.file_system, job.read.search.iter().chain(&job.paths))
    }

    /// The job with nothing left to interpret. Its files are those of `import.file_system`.
    pub(super) fn resolved(&self, project: &ProjectBundle) -> Result<ImportJob> {
        let mut job = self.with_paths_found()?;
        // Lists and messages show it with its table.
        if let Some(skeleton) = &self.read.skeleton
            && let Some(id) = skeleton.strip_prefix("skeletons:")
            && !project.contains(&AssetId::new(Table::Skeletons, skeleton))
        {
            job.read.skeleton = Some(id.to_owned());
        }
        Ok(job)
    }

    fn with_paths_found(&self) -> Result<ImportJob> {
        let system = self.files.as_ref().map_or(Ok(FileSystem::DISK), FileSystem::of)?;
        let (mut read, mut import) = (self.read.clone(), self.import.clone());
        read.search = read.search.iter().map(|folder| system.spelling(folder)).collect();
        let paths = paths_or_all(&self.paths, &system);
        import.file_system = system;
        Ok(ImportJob { paths, files: None, read, import })
    }
}

/// `paths` as `system` spells them. In a map, none stands for its top folder, or for its only file.
pub(super) fn paths_or_all(paths: &[impl AsRef<Path>], system: &FileSystem) -> Vec<PathBuf> {
    let top = Path::new(".");
    if paths.is_empty()
        && let Some(files) = system.map_under(top)
    {
        return if files.len() == 1 { files.into_keys().map(PathBuf::from).collect() } else { vec![top.to_owned()] };
    }
    paths.iter().map(|path| system.spelling(path.as_ref())).collect()
}
