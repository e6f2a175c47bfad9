//! The commands that take a person from a merged target to the commit.

use std::collections::BTreeSet;

use awaken_assets::core::Result;
use awaken_assets::core::internal::list_some;
use awaken_toolkit::ConflictedFile;

use super::{Record, Scope, Stopped};
use crate::git::Kind;
use crate::text::shell_word;

const MAX_FILES_NAMED: usize = 5;

impl Stopped<'_> {
    /// What to do once no conflict is left in the target.
    pub(crate) fn way_on(&self, record: &Record) -> Result<String> {
        let scope = self.scope;
        let mut to_add = scope.unstaged_results(record)?;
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
        if !commands.is_empty() {
            text += &format!("; run {}", commands.join(", then "));
        }
        Ok(text)
    }
}

impl Scope<'_> {
    /// The command that stages `files` and nothing else.
    pub(crate) fn add_command(&self, files: &BTreeSet<String>) -> Result<Option<String>> {
        if files.is_empty() {
            return Ok(None);
        }
        let unmerged = self.target.unmerged(self.repository)?;
        let is_all = self.target.unstaged(self.repository)?.iter().chain(unmerged.paths()).all(|it| files.contains(it));
        let words: Vec<String> = if is_all && !self.target.path.as_os_str().is_empty() {
            vec![shell_word(&self.shown)]
        } else {
            files.iter().map(|file| shell_word(&self.shown_file(file))).collect()
        };
        Ok(Some(format!("git add {}", words.join(" "))))
    }
}
