//! How the commands in git's configuration find this program.
//!
//! Invariant: they need only `sh` and git. A graphical client may have neither this program nor Node on its PATH.

use std::path::{Path, PathBuf};

use awaken_assets::codes::GIT;
use awaken_assets::core::{Diagnostic, Outcome, Result};
use awaken_assets::files::real_path;

use crate::git::{self, Repository};
use crate::npm::{self, Installed, TOOLKIT};
use crate::text::posix_quoted;
use crate::windows::with_slashes;

pub(super) struct Program {
    /// Shell commands that set `$awaken` to its path, or else to its bare name.
    pub(super) lookup: String,
    /// What to do when it is missing, as in "install awaken".
    pub(super) install: String,
    /// What a person types to run it.
    pub(super) typed: &'static str,
}

impl Program {
    /// It warns if git will have only a copy that is likely to go, such as that in npx's cache.
    pub(super) fn find(repository: &Repository) -> Result<Outcome<Program>> {
        // An upgrade may move the program.
        let fixed = format!("command -v {} || echo awaken", quoted(&own_path()?));
        let Some(installed) = Installed::find() else {
            let lookup = format!("awaken=$({fixed})");
            return Ok(Program { lookup, install: "install awaken".to_owned(), typed: "awaken" }.into());
        };
        let project = project_folder(repository, &installed)?;
        let lookup = npm_lookup(project.as_deref().unwrap_or(Path::new("")), &installed, &fixed);
        let install = match &project {
            Some(folder) if folder.as_os_str().is_empty() => "run `npm install`".to_owned(),
            Some(folder) => format!("run `npm install` in {}/", with_slashes(folder).display()),
            None => "run `npm install --save-dev awaken-toolkit`".to_owned(),
        };
        let mut warnings = Vec::new();
        if project.is_none() && !npm::is_on_path() {
            let cause =
                "git will use this copy of awaken, which is not in the repository's node_modules and may not last";
            let remedy = format!("{install}, then `npx awaken git-setup`");
            warnings.push(Diagnostic::warning(GIT, cause).with_remedy(remedy).in_file(&installed.path));
        }
        Ok(Outcome::new(Program { lookup, install, typed: "npx awaken" }, warnings))
    }
}

/// Git runs its commands at the top of the work tree, so a relative path outlasts a move of the repository. A work
/// tree without `node_modules` uses another's.
///
/// As Node does, this follows the toolkit's link and then looks upwards, which finds the binary whether it is nested,
/// hoisted, or in one of pnpm's versioned folders. It has no `..`, which Windows would apply before the link.
fn npm_lookup(project: &Path, installed: &Installed, otherwise: &str) -> String {
    let (toolkit, binary) = (quoted(&project.join(TOOLKIT)), posix_quoted(&installed.in_package));
    let function = format!(
        r#"awaken_in() (cd -P "$1"/{toolkit} 2>/dev/null || exit; at=$PWD/node_modules/; {}; false)"#,
        format_args!(
            r#"while up=${{at%/node_modules/*}}; test "$up" != "$at"; do at=$up; command -v "$at"/{binary} && exit; done"#
        ),
    );
    let each = r#"while read -r key top; do test "$key" = worktree && awaken_in "$top" && exit; done; false"#;
    format!("{function}; awaken=$(awaken_in . || git worktree list --porcelain | ({each}) || {otherwise})")
}

/// The folder whose `node_modules` has the toolkit, from the top of whichever work tree it is in.
fn project_folder(repository: &Repository, installed: &Installed) -> Result<Option<PathBuf>> {
    let listed = repository.git.bytes(&["worktree", "list", "--porcelain"])?;
    let listed = listed.split(|&byte| byte == b'\n').filter_map(|line| line.strip_prefix(b"worktree "));
    // For a submodule, git lists the `.git` folder in place of the work tree.
    let tops: Vec<PathBuf> =
        listed.map(git::path_of).chain([repository.top().to_owned()]).map(|top| real_path(&top)).collect();
    let here = real_path(Path::new("."));
    // In a pnpm workspace, only the member has the toolkit, and the binary is not below it.
    for project in npm::projects_around(&installed.path).chain(npm::projects_around(&here)) {
        // One work tree may lie in another.
        let inside = tops.iter().filter_map(|top| project.strip_prefix(top).ok()).min_by_key(|it| it.iter().count());
        if let Some(folder) = inside.filter(|it| it.iter().all(|name| name != "node_modules" && name != "_npx")) {
            return Ok(Some(folder.to_owned()));
        }
    }
    Ok(None)
}

/// Where the PATH has this program, if it does: a package manager keeps that link across upgrades.
fn own_path() -> Result<PathBuf> {
    let own = std::env::current_exe()?;
    let name = format!("awaken{}", std::env::consts::EXE_SUFFIX);
    let folders: Vec<PathBuf> = std::env::var_os("PATH").iter().flat_map(std::env::split_paths).collect();
    let is_this = |file: &PathBuf| file.is_absolute() && real_path(file) == real_path(&own);
    // On Windows, `own` may start with `\\?\`, which `sh` does not know.
    let plain = if cfg!(windows) { real_path(&own) } else { own.clone() };
    Ok(folders.iter().map(|folder| folder.join(&name)).find(is_this).unwrap_or(plain))
}

fn quoted(path: &Path) -> String {
    posix_quoted(&with_slashes(path).display().to_string())
}
