//! What the path given to `resolve` names.

use std::path::{Path, PathBuf};

use awaken_assets::codes::GIT;
use awaken_assets::core::internal::list_some;
use awaken_assets::core::{Error, Result};
use awaken_assets::folder;

use crate::git::{self, Git, Operation, Repository, Target};
use crate::stopped::Scope;
use crate::text::shell_word;

const MAX_FOLDERS_NAMED: usize = 5;

pub(super) struct Place {
    pub(super) repository: Repository,
    pub(super) operation: Option<Operation>,
    /// As it was given.
    shown: PathBuf,
    /// From the top of the work tree.
    path: PathBuf,
}

impl Place {
    pub(super) fn find(shown: &Path) -> Result<Place> {
        // A merge may have removed the file and its folder, and a sparse checkout may lack them.
        let mut folders = shown.ancestors();
        let folder = folders.find(|it| it.is_dir() || it.as_os_str().is_empty()).unwrap_or(Path::new(""));
        let repository = Repository::around(folder)?;
        let prefix = Git::in_folder(folder).path(&["rev-parse", "--show-prefix"])?;
        // Git wants `/` between the parts on every system, and none at the end.
        let mut path = prefix.into_os_string();
        path.push(&*crate::windows::with_slashes(shown.strip_prefix(folder).unwrap_or(shown)));
        let path = Path::new(&path).components().as_path().to_owned();
        let operation = Operation::in_progress(&repository).or_else(|| Operation::of_stash(&repository));
        let mut place = Place { repository, operation, shown: shown.to_owned(), path };
        if place.operation.is_none() && shown.is_dir() && !place.has_unmerged_part()? {
            place.operation = Operation::of_last_commit(&place.repository.git);
        }
        Ok(place)
    }

    /// The folder that it is, or the file by itself.
    pub(super) fn itself(&self, is_folder: bool) -> Scope<'_> {
        let target = Target { path: self.path.clone(), is_folder };
        Scope { repository: &self.repository, target, shown: self.shown.clone(), operation: self.operation.as_ref() }
    }

    /// The unpacked folder of which it may be a part, and its path in there.
    pub(super) fn holder(&self) -> Option<(Scope<'_>, String)> {
        let top = self.repository.top();
        let folder = self.path.ancestors().skip(1).find(|folder| folder::is_project_folder(top.join(folder)))?;
        let inside = self.path.strip_prefix(folder).ok()?;
        let file = inside.to_str().filter(|file| folder::may_be_part(file))?;
        let mut shown = self.shown.clone();
        for _ in inside.components() {
            if shown.file_name().is_none() || !shown.pop() {
                shown.push("..");
            }
        }
        if shown.as_os_str().is_empty() {
            shown.push(".");
        }
        Some((Scope { target: Target::folder(folder), shown, ..self.itself(true) }, file.to_owned()))
    }

    pub(super) fn is_unmerged_file(&self) -> Result<bool> {
        Ok(!Target::file(&self.path).unmerged(&self.repository)?.paths().is_empty())
    }

    /// Fails if it is an unpacked folder that one side deleted, of which git has left only what the other side changed.
    pub(super) fn check_is_not_deleted(&self) -> Result<()> {
        if !self.has_unmerged_part()? || git::folders_in_index(&self.repository)?.contains(&self.path) {
            return Ok(());
        }
        for commit in self.operation.iter().flat_map(Operation::sides) {
            if git::folders_in_commit(&self.repository, commit)?.contains(&self.path) {
                let folder = shell_word(&self.shown);
                let remedy = format!(
                    "to keep it, run `git checkout {commit:.10} -- {folder}`\n  to delete it, run `git rm -r {folder}`"
                );
                return Err(
                    Error::new(GIT, "one side deleted this project, and the other changed it").with_remedy(remedy)
                );
            }
        }
        Ok(())
    }

    /// Fails unless it is an unpacked folder, and the commits of its merge are known.
    pub(super) fn check_is_merged_folder(&self) -> Result<()> {
        let folders = git::folders_in_index(&self.repository)?;
        let (cause, remedy) = if !folders.contains(&self.path) {
            let known =
                list_some(folders.iter().map(|it| Path::new(".").join(it).display().to_string()), MAX_FOLDERS_NAMED);
            let known = if folders.is_empty() { known } else { format!(", or from the top {known}") };
            ("git has no unmerged file or unpacked project here", format!("name a file that `git status` lists{known}"))
        } else if self.operation.is_some() {
            return Ok(());
        } else if self.has_unmerged_part()? {
            (
                "git does not say which commits its unmerged files come from",
                "resolve each file that `git status` lists".into(),
            )
        } else {
            ("no merge or rebase has stopped, and the last commit is not a merge", "name a file instead".into())
        };
        Err(Error::new(GIT, cause).with_remedy(remedy))
    }

    fn has_unmerged_part(&self) -> Result<bool> {
        Ok(Target::folder(&self.path).unmerged(&self.repository)?.paths().into_iter().any(|it| folder::may_be_part(it)))
    }
}
