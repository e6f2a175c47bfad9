//! The files that the paths of an import stand for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Error, Result, codes};
use awaken_assets::files::FileSystem;
use awaken_content::{Preview, files_under_on};

use super::filter::Filter;
use crate::input::Input;

pub(super) struct Listed<'a> {
    system: &'a FileSystem,
    pub(super) path: PathBuf,
    /// The folder among the paths that it was found in.
    pub(super) folder: Option<&'a Path>,
    /// Whether it is among the paths itself.
    pub(super) is_named: bool,
    /// A pipe can be read only once, so it is read when it is listed.
    pub(super) piped: Option<Input>,
}

impl Listed<'_> {
    pub(super) fn read(&self, context: &Context) -> Result<Input> {
        self.piped.clone().map_or_else(|| Input::read_from(self.system, &self.path, context), Ok)
    }

    pub(super) fn preview(&self) -> Result<Preview> {
        Preview::on(self.system, &self.path)
    }

    /// Its path from its folder, for messages about that folder.
    pub(super) fn short_path(&self) -> &Path {
        self.folder.and_then(|folder| self.path.strip_prefix(folder).ok()).unwrap_or(&self.path)
    }

    /// Its path with the name of a folder that was given as `.` or `..`.
    pub(super) fn spelled_path(&self) -> PathBuf {
        match self.folder {
            Some(folder) if folder.file_name().is_none() => self.system.real_path(folder).join(self.short_path()),
            _ => self.path.clone(),
        }
    }
}

pub(super) struct Listing<'a> {
    pub(super) system: &'a FileSystem,
    /// Each once, however many of the paths lead to it.
    pub(super) files: Vec<Listed<'a>>,
    /// The folders among the paths, but for those of which the filter or an earlier path left nothing.
    pub(super) folders: Vec<&'a Path>,
}

pub(super) fn list<'a>(
    system: &'a FileSystem,
    paths: &[&'a Path],
    filter: &mut Filter,
    context: &Context,
) -> Result<Listing<'a>> {
    let mut files: Vec<Listed<'a>> = Vec::new();
    let mut folders = Vec::new();
    let mut indices: HashMap<PathBuf, usize> = HashMap::new();
    for &given in paths {
        let mut found = Vec::new();
        if system.is_dir(given) {
            for path in files_of_folder(system, given)? {
                found.push(Listed { system, path, folder: Some(given), is_named: false, piped: None });
            }
            found.retain(|file| filter.admits(file.short_path()));
        } else {
            let piped = if system.is_file(given) { None } else { Some(Input::read_from(system, given, context)?) };
            found.push(Listed { system, path: given.to_owned(), folder: None, is_named: true, piped });
        }
        let count = files.len();
        for file in found {
            let index = *indices.entry(identity(system, &file.path)).or_insert(files.len());
            match files.get_mut(index) {
                Some(earlier) => merge(earlier, file),
                None => files.push(file),
            }
        }
        if system.is_dir(given) && files.len() > count {
            folders.push(given);
        }
    }
    Ok(Listing { system, files, folders })
}

/// A file that is listed twice belongs to the wider folder, whichever came first.
fn merge<'a>(earlier: &mut Listed<'a>, later: Listed<'a>) {
    let depth = |file: &Listed<'_>| file.folder.map(|_| file.short_path().components().count());
    let is_named = earlier.is_named || later.is_named;
    if depth(&later) > depth(earlier) {
        *earlier = later;
    }
    earlier.is_named = is_named;
}

fn files_of_folder(system: &FileSystem, folder: &Path) -> Result<Vec<PathBuf>> {
    if system.is_project_folder(folder) {
        return Err(Error::new(codes::WRONG_KIND, "this is a project, which cannot be imported whole")
            .with_remedy("export the assets that you want from it as a package")
            .in_file(folder));
    }
    let files = files_under_on(system, folder)?;
    if files.is_empty() { Err(nothing_to_import(folder)) } else { Ok(files) }
}

pub(super) fn nothing_to_import(folder: &Path) -> Error {
    Error::new(codes::NOT_FOUND, "the folder holds no file that can be imported")
        .with_remedy("check the path")
        .in_file(folder)
}

/// The same however a file's folder is spelled. A link to a file is a file of its own, since it has its own name.
pub(super) fn identity(system: &FileSystem, path: &Path) -> PathBuf {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    system.real_path(folder).join(path.file_name().unwrap_or_default())
}
