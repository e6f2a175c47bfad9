//! The paths by which a project remembers its sources, which must be the same in every clone.

use std::path::{Component, Path, PathBuf};

use awaken_assets::core::{Error, Result, codes};
use awaken_assets::files::FileSystem;

use crate::codes::USAGE;

/// Starts a path within the project's own folder, which may have any name in a clone.
const OWN_FOLDER: &str = "$project";

/// Where a project is, as its sources see it.
pub(super) struct Site {
    pub(super) system: FileSystem,
    /// The folder that holds the project's file, and its unpacked folder.
    holder: PathBuf,
    /// The unpacked folder, which need not exist.
    own: PathBuf,
    /// Whether `own` is known to be the project's.
    is_unpacked: bool,
}

impl Site {
    pub(super) fn of(project: &Path, system: &FileSystem) -> Result<Site> {
        let place = absolute(system, project);
        if !system.is_disk() && place.components().any(|part| part == Component::ParentDir) {
            let error = Error::new(USAGE, "the project lies outside the map, so no path leads from it to the files");
            return Err(error.with_remedy("write all paths from a folder that holds both").in_file(project));
        }
        let is_folder = system.is_dir(&place);
        let own = if is_folder { place.clone() } else { place.with_extension("") };
        // A map need not hold the project's own files.
        let is_unpacked = system.is_project_folder(&own) || (is_folder && !system.is_disk());
        Ok(Site { system: system.clone(), holder: system.absolute(&place.join("..")), own, is_unpacked })
    }

    /// Takes a stored path into the project's own folder as a sign of that folder, where a map cannot show it.
    pub(super) fn learn_from(&mut self, stored: &str) {
        self.is_unpacked |= !self.system.is_disk() && Path::new(stored).starts_with(OWN_FOLDER);
    }

    /// How the project stores `path`. A linked folder on the way is not followed, if the path leads there without that.
    pub(super) fn remember(&self, path: &Path) -> Result<String> {
        let system = &self.system;
        let spelled = absolute(system, path);
        let stored = match spelled.strip_prefix(&self.own) {
            Ok(within) if self.is_unpacked => Path::new(OWN_FOLDER).join(within),
            _ => Some(relative(&spelled, &self.holder))
                .filter(|relative| system.is_same(&self.holder.join(relative), path))
                .unwrap_or_else(|| relative(&system.real_path(path), &system.real_path(&self.holder))),
        };
        let text = stored.to_str().ok_or_else(|| {
            let error = Error::new(codes::WRONG_KIND, "this path is not Unicode, so the project cannot remember it");
            error.with_remedy("rename the file or its folder").in_file(path)
        })?;
        Ok(if text.is_empty() { ".".to_owned() } else { text.replace(std::path::MAIN_SEPARATOR, "/") })
    }

    /// A stored path, from the current folder.
    pub(super) fn resolve(&self, stored: &str) -> PathBuf {
        let path = match Path::new(stored).strip_prefix(OWN_FOLDER) {
            Ok(within) => self.own.join(within),
            Err(_) => self.holder.join(without_host(stored)),
        };
        let short = relative(&absolute(&self.system, &path), &absolute(&self.system, Path::new(".")));
        if !short.as_os_str().is_empty() && self.system.is_same(&short, &path) { short } else { path }
    }

    /// A folder in which a model may look for its files, unless that is above the one that the user works in. A project
    /// may come from anyone, and must not get a model to read the rest of the machine.
    pub(super) fn resolve_folder(&self, stored: &str) -> Option<PathBuf> {
        let folder = self.resolve(stored);
        let system = &self.system;
        let real = system.real_path(&folder);
        let holds_project = system.real_path(&self.holder).starts_with(&real);
        let is_allowed = !holds_project || real.starts_with(system.real_path(Path::new(".")));
        (is_allowed && (system.is_disk() || system.is_dir(&folder))).then_some(folder)
    }
}

/// Without `.` and `..`, which are taken as they are spelled unless a link makes that another place.
fn absolute(system: &FileSystem, path: &Path) -> PathBuf {
    let clean = system.absolute(path);
    if system.is_same(&clean, path) { clean } else { system.real_path(path) }
}

/// `path` from `folder`; on another drive, `path` itself.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let common = path.components().zip(folder.components()).take_while(|(one, other)| one == other).count();
    if common == 0 {
        return path.to_owned();
    }
    folder.components().skip(common).map(|_| Component::ParentDir).chain(path.components().skip(common)).collect()
}

/// A project may come from anyone, and Windows signs in to a host as soon as a path such as `//host/share` is looked at.
/// So such a source counts as missing until the user names its file.
fn without_host(stored: &str) -> &str {
    const SLASHES: [char; 2] = ['/', '\\'];
    match stored.strip_prefix(SLASHES) {
        Some(rest) if rest.starts_with(SLASHES) || rest.starts_with("??") => stored.trim_start_matches(SLASHES),
        _ => stored,
    }
}

#[cfg(test)]
mod tests {
    use super::without_host;

    #[test]
    fn a_stored_path_never_names_another_host() {
        for path in ["//host/share/a.glb", r"\\host\share", r"/\host/share", r"\\?\UNC\host\share", r"\??\UNC\host"] {
            assert!(!without_host(path).starts_with(['/', '\\']), "{path}");
        }
        for path in ["../art/a.glb", "/art/a.glb", "D:/art/a.glb"] {
            assert_eq!(without_host(path), path);
        }
    }
}
