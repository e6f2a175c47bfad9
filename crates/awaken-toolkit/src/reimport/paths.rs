//! The paths by which a project remembers its sources, which must be the same in every clone.

use std::path::{Component, Path, PathBuf};

use awaken_assets::core::{Error, Result, codes};
use awaken_assets::files::{is_same, real_path};

/// Starts a path within the project's own folder, which may have any name in a clone.
const OWN_FOLDER: &str = "$project";

/// Where a project is, as its sources see it.
pub(super) struct Site {
    /// The folder that holds the project's file, and its unpacked folder.
    holder: PathBuf,
    /// The unpacked folder, which need not exist.
    own: PathBuf,
}

impl Site {
    pub(super) fn of(project: &Path) -> Site {
        let project = absolute(project);
        let own = if project.is_dir() { project.clone() } else { project.with_extension("") };
        Site { holder: project.parent().unwrap_or(&project).to_owned(), own }
    }

    /// How the project stores `path`. A linked folder on the way is not followed, if the path leads there without that.
    pub(super) fn remember(&self, path: &Path) -> Result<String> {
        let spelled = absolute(path);
        let stored = match spelled.strip_prefix(&self.own) {
            Ok(within) if awaken_assets::folder::is_project_folder(&self.own) => Path::new(OWN_FOLDER).join(within),
            _ => Some(relative(&spelled, &self.holder))
                .filter(|relative| is_same(&self.holder.join(relative), path))
                .unwrap_or_else(|| relative(&real_path(path), &real_path(&self.holder))),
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
            Err(_) => self.holder.join(stored),
        };
        let short = relative(&absolute(&path), &absolute(Path::new(".")));
        if !short.as_os_str().is_empty() && is_same(&short, &path) { short } else { path }
    }

    /// A folder in which a model may look for its files, unless that is above the one that the user works in. A project
    /// may come from anyone, and must not get a model to read the rest of the machine.
    pub(super) fn resolve_folder(&self, stored: &str) -> Option<PathBuf> {
        let folder = self.resolve(stored);
        let real = real_path(&folder);
        let is_above = |path: &Path| real_path(path).starts_with(&real);
        let holds_project = is_above(&self.holder);
        (!holds_project || real.starts_with(real_path(Path::new(".")))).then_some(folder)
    }
}

/// Without `.` and `..`, which are taken as they are spelled.
fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match component {
            Component::ParentDir => _ = clean.pop(),
            component => clean.push(component),
        }
    }
    if is_same(&clean, path) { clean } else { real_path(path) }
}

/// `path` from `folder`; on another drive, `path` itself.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let common = path.components().zip(folder.components()).take_while(|(one, other)| one == other).count();
    if common == 0 {
        return path.to_owned();
    }
    folder.components().skip(common).map(|_| Component::ParentDir).chain(path.components().skip(common)).collect()
}
