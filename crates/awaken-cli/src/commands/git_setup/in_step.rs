//! A repository that holds one project both as a file and as a folder, which git merges each by itself.

use std::path::PathBuf;

use awaken_assets::core::Result;
use awaken_assets::folder;
use awaken_diff::{DiffOptions, Version};

use crate::git::{History, Operation, Target};
use crate::shell::Shell;
use crate::stopped::Scope;

/// The folder's project file, if the two agree on every side of the merge but not in the index.
pub(super) fn file_out_of_step(scope: &Scope<'_>, operation: &Operation, shell: &Shell) -> Result<Option<PathBuf>> {
    let Scope { repository, target, .. } = scope;
    let counterparts =
        if target.is_folder { folder::counterparts(&repository.top().join(&target.path)) } else { Vec::new() };
    for path in counterparts.iter().filter_map(|file| file.strip_prefix(repository.top()).ok()) {
        let file = Target::file(path);
        let is_changed =
            |it: &Target| Ok::<_, awaken_assets::Error>(it.staged(repository)? != it.in_tree(repository, "HEAD")?);
        if file.staged(repository)?.is_empty() || !(is_changed(&file)? || is_changed(target)?) {
            continue;
        }
        let context = shell.context_for(&scope.shown)?;
        let mut forms = [History::of(repository, &file), History::of(repository, target)];
        let mut agree_in = |commit: Option<&str>| -> Result<bool> {
            let [Ok(one @ Version::Project(_)), Ok(other)] = forms.each_mut().map(|it| it.version_in(commit, &context))
            else {
                return Ok(false);
            };
            Ok(awaken_diff::diff(&one, &other, &DiffOptions::default(), &context)?.value.is_empty())
        };
        if !agree_in(None)? && operation.sides().all(|commit| agree_in(Some(commit)).unwrap_or(false)) {
            return Ok(Some(path.to_owned()));
        }
    }
    Ok(None)
}
