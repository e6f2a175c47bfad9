//! Runs checks one by one, and counts how they end.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::table::Table;
use super::trial::{Skip, Tools, Trial};
use crate::workspace::{files_under, has_extension};

/// The checks run so far.
pub(super) struct Suite {
    tools: Tools,
    table: Table,
    verbose: bool,
    skipped_without_corpus: usize,
}

impl Suite {
    pub(super) fn new(tools: Tools, verbose: bool) -> Suite {
        Suite { tools, table: Table::default(), verbose, skipped_without_corpus: 0 }
    }

    pub(super) fn table(&self) -> &Table {
        &self.table
    }

    /// How many of the skipped checks lacked the corpus, and not a tool.
    pub(super) fn skipped_without_corpus(&self) -> usize {
        self.skipped_without_corpus
    }

    /// The folder that was named in place of the standard corpus.
    pub(super) fn own_files(&self) -> Option<&Path> {
        self.tools.own_files.as_deref()
    }

    /// An empty folder and the tools, for work that is not itself a check.
    pub(super) fn trial(&self) -> Result<Trial<'_>> {
        Trial::new(&self.tools)
    }

    /// Runs one check in an empty folder, and counts it in the row of `format` and `version` (which may be empty).
    pub(super) fn check(&mut self, format: &str, version: &str, claim: &str, body: impl FnOnce(&Trial) -> Result<()>) {
        let result = self.trial().and_then(|trial| body(&trial));
        let tally = self.table.row(format, version);
        match result {
            Ok(()) => {
                tally.passed += 1;
                if self.verbose {
                    println!("ok       {format}: {claim}");
                }
            }
            Err(error) if error.is::<Skip>() => {
                tally.skipped += 1;
                if matches!(error.downcast_ref(), Some(Skip::NoCorpus)) {
                    self.skipped_without_corpus += 1;
                }
                println!("skipped  {format}: {claim}: {error:#}");
            }
            Err(error) => {
                tally.failed += 1;
                println!("FAILED   {format}: {claim}");
                for line in format!("{error:#}").lines().take(30) {
                    println!("         {line}");
                }
            }
        }
    }

    /// The files with one of `extensions` under a folder of the corpus, sorted.
    ///
    /// Where there are none, `format` gets a skipped or failed check, so that a loop over them cannot pass unseen.
    pub(super) fn corpus_files(&mut self, format: &str, folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
        match self.tools.corpus(folder).and_then(|folder| files_with(&folder, extensions)) {
            Ok(files) => files,
            Err(error) => {
                self.check(format, "", &format!("the files in {folder}/"), |_| Err(error));
                Vec::new()
            }
        }
    }
}

/// The files with one of `extensions` under `folder`, sorted; there must be one.
pub(super) fn files_with(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = files_under(folder)?;
    files.retain(|file| has_extension(file, extensions));
    ensure!(!files.is_empty(), "{} has no .{} file", folder.display(), extensions.join(" or ."));
    Ok(files)
}
