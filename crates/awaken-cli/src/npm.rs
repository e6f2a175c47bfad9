//! This program as npm installs it: in `node_modules/awaken-toolkit-PLATFORM/bin/`, and seldom on the PATH.

use std::env;
use std::path::{Path, PathBuf};

use awaken_assets::files::real_path;

use crate::text::{printable, shell_word};

/// The package that a project depends on. It depends on the one that holds this program.
pub(crate) const TOOLKIT: &str = "node_modules/awaken-toolkit";

/// The running program, if it came from npm.
pub(crate) struct Installed {
    /// Absolute, and without links.
    pub(crate) path: PathBuf,
    /// The end of the path, from `node_modules` on, with slashes.
    pub(crate) in_package: String,
}

impl Installed {
    pub(crate) fn find() -> Option<Installed> {
        let path = real_path(&env::current_exe().ok()?);
        let mut names = path.iter().rev().take(4).map(|name| name.to_str()).collect::<Option<Vec<_>>>()?;
        names.reverse();
        let in_package = names.join("/");
        in_package.starts_with(&format!("{TOOLKIT}-")).then_some(Installed { path, in_package })
    }
}

/// The folders that have the toolkit installed, from `path` upwards.
pub(crate) fn projects_around(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors().filter(|folder| folder.join(TOOLKIT).is_dir())
}

/// Whether typing `awaken` works. The folders that npx adds to the PATH do not count.
pub(crate) fn is_on_path() -> bool {
    let mut folders = env::var_os("PATH").iter().flat_map(env::split_paths).collect::<Vec<_>>();
    folders.retain(|folder| !folder.ends_with("node_modules/.bin"));
    folders.iter().any(|folder| ["awaken", "awaken.exe"].iter().any(|name| folder.join(name).is_file()))
}

/// A line that says what to type, if one of the `printed` texts advises a command that would not be found.
pub(crate) fn note_on(printed: [&str; 2]) -> Option<String> {
    let installed = Installed::find()?;
    if !printed.iter().any(|text| text.contains("`awaken ")) || is_on_path() {
        return None;
    }
    let here = real_path(Path::new("."));
    // Outside a project that has the toolkit, npx would download whichever package is called `awaken`.
    let command = match (projects_around(&here).next(), installed.path.strip_prefix(&here)) {
        (Some(_), _) => "npx awaken".to_owned(),
        (None, Ok(below)) => shell_word(&Path::new(".").join(below)),
        (None, Err(_)) => shell_word(&installed.path),
    };
    Some(format!("note: in place of `awaken`, type `{}`", printable(&command)))
}
