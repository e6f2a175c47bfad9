//! What `resolve` remembers of a merge from one run to the next, and tells the hook.
//!
//! Invariant: a record counts only for the attempt at the merge in which it was made, and only while the files are not
//! back at what they were before it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use awaken_assets::core::{Bytes, Context, Json, Result};
use awaken_assets::files::{self, Backup, Transaction};
use awaken_assets::folder::FileMap;
use awaken_diff::{Conflict, Side, Version};
use awaken_toolkit::{ResumeOptions, Resumed};
use serde::{Deserialize, Serialize};

use crate::git::Repository;

const FOLDER: &str = "awaken-merges";
/// Of the file beside a record that holds the merge as it was last written, for as long as that has a conflict.
const WRITTEN_EXTENSION: &str = "written";

/// Tells one attempt at a merge from another.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Attempt {
    pub(super) versions: String,
    /// `None` once the merge is committed, when it is whichever attempt came last.
    pub(super) started: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// By conflict id.
    pub(crate) choices: BTreeMap<String, Choice>,
    /// The files that hold a part of the result, and must be staged.
    pub(super) results: BTreeSet<String>,
    /// For each file that is not as it was before the first run, a checksum of what it held then.
    replaced: BTreeMap<String, String>,
    /// The person has accepted the files unchecked.
    pub(crate) is_accepted: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub(crate) side: Side,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Origin {
    /// An answer to this very conflict.
    Taken,
    Preferred,
    /// `--prefer` for one file of a folder.
    PreferredInFile,
    ByHand,
}

impl Record {
    /// That of the file or folder at `path` from the top.
    pub(super) fn read(repository: &Repository, path: &Path, attempt: &Attempt) -> Option<Record> {
        let text = std::fs::read(file_for(repository, path)).ok()?;
        let (recorded, record): (Attempt, Record) = serde_json::from_slice(&text).ok()?;
        let is_this_attempt = attempt.started.is_none() || attempt.started == recorded.started;
        (is_this_attempt && attempt.versions == recorded.versions).then_some(record)
    }

    pub(super) fn write(&self, repository: &Repository, path: &Path, attempt: &Attempt) -> Result<()> {
        let text = Json::from_serialize(&(attempt, self))?.to_string();
        let mut transaction = Transaction::new(&Context::default());
        transaction.create_folder(repository.state_file(FOLDER))?;
        transaction.write(file_for(repository, path), Backup::NotNeeded, text.as_bytes())?;
        transaction.commit()
    }

    /// What [`Record::keep_written`] kept for the file or folder at `path`.
    pub(super) fn read_written(repository: &Repository, path: &Path, context: &Context) -> Option<Version> {
        let file = files::read(file_for(repository, path).with_extension(WRITTEN_EXTENSION)).ok()?;
        Some(Version::decode(file, context).ok()?.value)
    }

    /// An open conflict may be settled by describing a component, and the same merge then has another result.
    pub(super) fn keep_written(repository: &Repository, path: &Path, resumed: &Resumed) -> Result<()> {
        let file = file_for(repository, path).with_extension(WRITTEN_EXTENSION);
        if resumed.merged.conflicts.is_empty() {
            return if file.exists() { Ok(std::fs::remove_file(file)?) } else { Ok(()) };
        }
        let mut transaction = Transaction::new(&Context::default());
        transaction.create_folder(repository.state_file(FOLDER))?;
        transaction.write(file, Backup::NotNeeded, &resumed.unedited.encode()?)?;
        transaction.commit()
    }

    /// Frees the room of the results that past merges have kept, each as large as its project.
    pub(crate) fn discard_written(repository: &Repository) {
        for entry in std::fs::read_dir(repository.state_file(FOLDER)).into_iter().flatten().flatten() {
            if entry.path().extension().is_some_and(|it| it == WRITTEN_EXTENSION) {
                _ = std::fs::remove_file(entry.path());
            }
        }
    }

    pub(crate) fn sides(&self) -> BTreeMap<String, Side> {
        self.choices.iter().map(|(id, choice)| (id.clone(), choice.side)).collect()
    }

    /// Replaces the choices by those that `resumed` was made with.
    pub(crate) fn note_choices(&mut self, resumed: &Resumed, options: &ResumeOptions) {
        let earlier = std::mem::take(&mut self.choices);
        for (Conflict { id, .. }, side) in &resumed.merged.settled {
            let origin = match earlier.get(id) {
                _ if options.merge.take.contains_key(id) || options.merge.earlier.contains_key(id) => Origin::Taken,
                Some(choice) if choice.side == *side => choice.origin,
                _ if resumed.by_hand.contains(id) => Origin::ByHand,
                _ if options.file.is_some() => Origin::PreferredInFile,
                _ => Origin::Preferred,
            };
            self.choices.insert(id.clone(), Choice { side: *side, origin });
        }
    }

    /// Whether all that was written has been thrown away.
    pub(super) fn is_undone(&self, files: &FileMap) -> bool {
        !self.replaced.is_empty() && self.replaced.iter().all(|(path, before)| checksum(files.get(path)) == *before)
    }

    pub(super) fn note_written(&mut self, before: &FileMap, after: &FileMap) {
        for path in before.keys().chain(after.keys()).filter(|&path| before.get(path) != after.get(path)) {
            self.results.insert(path.clone());
            self.replaced.entry(path.clone()).or_insert_with(|| checksum(before.get(path)));
        }
        self.replaced.retain(|path, before| checksum(after.get(path)) != *before);
    }
}

fn file_for(repository: &Repository, path: &Path) -> PathBuf {
    repository.state_file(FOLDER).join(hash(path))
}

fn checksum(file: Option<&Bytes>) -> String {
    hash(file.map(|content| &content[..]))
}

fn hash(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
