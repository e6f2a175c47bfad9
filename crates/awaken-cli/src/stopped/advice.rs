//! The commands that take a person from a merged target to the commit.

use std::collections::BTreeSet;

use awaken_assets::core::internal::list_some;
use awaken_assets::core::{Context, Result};
use awaken_assets::folder;
use awaken_toolkit::ConflictedFile;

use super::{Record, Scope, Stopped};
use crate::git::{Kind, Operation, Store};
use crate::text::shell_word;

const MAX_FILES_NAMED: usize = 5;

impl Stopped<'_> {
    /// What to do once no conflict is left in the target.
    pub(crate) fn next_steps(&self, record: &Record) -> Result<String> {
        let scope = self.scope;
        let mut to_add = scope.unstaged_results(record)?;
        let is_conflicted = |path: &&String| self.merge.conflicted.get(*path).is_some_and(|file| !file.is_settled);
        let edited: Vec<_> = to_add.iter().filter(|path| !is_conflicted(path)).map(|it| scope.shown_file(it)).collect();
        // A file that both sides renamed is unmerged under its old name too.
        let is_part = |path: &str, file: &ConflictedFile| {
            self.merge.has_part(path) || (file.ours.is_none() && file.theirs.is_none())
        };
        let unmerged = self.merge.conflicted.iter().filter(|(path, file)| !file.is_settled && is_part(path, file));
        to_add.extend(unmerged.map(|(path, _)| path.clone()));

        let mut others = scope.repository.unmerged()?;
        others.retain(|other| !to_add.iter().any(|path| scope.target.path_of(path) == *other));
        let next = scope.operation.and_then(|operation| operation.next_command(scope.repository));
        let add = scope.add_command(&to_add)?;
        let next = next.filter(|_| add.is_some() || scope.operation.is_some_and(|it| it.kind != Kind::Committed));
        let commands: Vec<String> =
            add.as_deref().into_iter().chain(next.filter(|_| others.is_empty())).map(|it| format!("`{it}`")).collect();

        let mut text = "no conflict is left".to_owned();
        if !others.is_empty() {
            let others = list_some(others.iter().map(|path| path.display()), MAX_FILES_NAMED);
            text = format!("{} is merged, but git still has a conflict in {others}", scope.shown.display());
        }
        if !edited.is_empty() && scope.operation.is_some_and(Operation::awaits_commit) {
            let edited = list_some(edited.iter().map(|path| path.display()), MAX_FILES_NAMED);
            text = format!("your unstaged edits and the merge are both in {edited}\n{text}");
        }
        if !commands.is_empty() {
            text += &format!("; run {}", commands.join(", then "));
        }
        Ok(text)
    }
}

impl Scope<'_> {
    /// The command that stages `files`, and nothing else that the project can do without.
    pub(crate) fn add_command(&self, files: &BTreeSet<String>) -> Result<Option<String>> {
        if files.is_empty() {
            return Ok(None);
        }
        let files = files | &self.new_files_named_by(files)?;
        let unmerged = self.target.unmerged(self.repository)?;
        let is_all = self.target.unstaged(self.repository)?.iter().chain(unmerged.paths()).all(|it| files.contains(it));
        let words: Vec<String> = if is_all && !self.target.path.as_os_str().is_empty() {
            vec![shell_word(&self.shown)]
        } else {
            files.iter().map(|file| shell_word(&self.shown_file(file))).collect()
        };
        Ok(Some(format!("git add {}", words.join(" "))))
    }

    /// The untracked files that the project needs once `files` are staged, as when an index lists a new asset.
    fn new_files_named_by(&self, files: &BTreeSet<String>) -> Result<BTreeSet<String>> {
        let staged = self.target.staged(self.repository)?;
        let mut others = self.target.unstaged(self.repository)?;
        others.retain(|path| folder::may_be_part(path) && !files.contains(path));
        let is_new = |path: &String| others.contains(path) && !staged.contains_key(path);
        if !others.iter().any(is_new) {
            return Ok(BTreeSet::new());
        }
        let mut to_commit = self.work_tree(folder::may_be_part)?;
        to_commit.extend(Store::new(&self.repository.git).read(&staged, |path| others.contains(path))?);
        let unmerged = self.target.unmerged(self.repository)?;
        let named = folder::paths_by_pointer(&to_commit, &Context::default()).into_values();
        let unmerged = unmerged.paths();
        Ok(named.filter(|path| is_new(path) && !unmerged.contains(path)).collect())
    }
}
