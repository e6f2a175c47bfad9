//! Writing the whole merge over what git left.
//!
//! Invariant: a file is staged only if it held nothing but what the index had. The rest is for the person to add.

use std::collections::BTreeSet;

use awaken_assets::core::{Context, Result};
use awaken_assets::files::{Backup, Source, Transaction, Written};
use awaken_assets::folder::{self, FileMap};
use awaken_toolkit::{Resumed, save_version_in};

use super::{Record, Stopped};
use crate::git::Operation;
use crate::shell::Shell;

impl Stopped<'_> {
    /// Also notes in `record` what was written, and keeps that. The present files must be those of the work tree.
    pub(crate) fn write(
        &self,
        resumed: &Resumed,
        record: &mut Record,
        mut transaction: Transaction,
        context: &Context,
        shell: &mut Shell,
    ) -> Result<Written> {
        let (scope, is_dry_run) = (self.scope, transaction.is_dry_run());
        let result = &resumed.merged.result;
        let mut written = Written::default();
        let mut not_to_stage = scope.target.unstaged(scope.repository)?;
        not_to_stage.extend(scope.target.unmerged(scope.repository)?.paths().into_iter().cloned());
        // A save would also lay out each file anew.
        if resumed.present.as_ref().ok().map(|present| present.encode()).transpose()? != Some(result.encode()?) {
            for (path, content) in &self.merge.present {
                transaction.expect(&Source::of_file(scope.shown_file(path), content));
            }
            let mut options = folder::Options::default();
            // Over conflict markers.
            options.force = true;
            options.back_up = resumed.needs_backup;
            let backup = if resumed.needs_backup { Backup::Always } else { Backup::NotNeeded };
            let folder_options = scope.target.is_folder.then_some(&options);
            let saved = save_version_in(&mut transaction, result, &scope.shown, folder_options, backup);
            written = shell.take(&scope.shown, saved)?;
        }
        transaction.commit()?;
        if is_dry_run {
            return Ok(written);
        }
        let mut after = scope.work_tree(|path| self.merge.may_have_part(path))?;
        if scope.target.is_folder {
            written.changed |= self.tidy(&mut after, &resumed.unfinished, context)?;
        }
        record.note_written(&self.merge.present, &after);
        record.results.extend(resumed.anticipated.iter().cloned());
        Record::keep_written(scope.repository, &scope.target.path, resumed)?;
        record.write(scope.repository, &scope.target.path, &self.attempt)?;
        // Git's `--abort` takes back what is staged. It keeps any other change as the person's own, or fails at it.
        if scope.operation.is_some_and(Operation::awaits_commit) {
            scope.target.stage(scope.repository, &(&scope.unstaged_results(record)? - &not_to_stage))?;
        }
        Ok(written)
    }

    /// Removes the files of assets that the result lacks, and puts back those that show a conflict. Says if it removed any.
    fn tidy(&self, files: &mut FileMap, unfinished: &[String], context: &Context) -> Result<bool> {
        let named: BTreeSet<String> = folder::paths_by_pointer(files, context).into_values().collect();
        let mut has_removed = false;
        for (path, content) in files.clone() {
            let is_left_over = self.merge.has_part(&path) && !named.contains(&path) && !unfinished.contains(&path);
            if is_left_over && self.merge.is_recorded(&path, &content) {
                std::fs::remove_file(self.scope.shown_file(&path))?;
                files.remove(&path);
                has_removed = true;
            }
        }
        let mut transaction = Transaction::new(context);
        for (path, content) in self.merge.present.iter().filter(|(path, _)| unfinished.contains(path)) {
            transaction.write(self.scope.shown_file(path), Backup::NotNeeded, content)?;
            files.insert(path.clone(), content.clone());
        }
        transaction.commit()?;
        Ok(has_removed)
    }
}
