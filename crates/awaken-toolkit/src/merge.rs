//! Merging three files or folders on disk.
//!
//! Invariant: a merge that overwrote an input and is run again gives the result of one merge with all the choices made,
//! plus the edits made to the result meanwhile. It starts from the input in its [`MergeNote`], not from its own result.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use awaken_assets::core::{Bytes, Context, Json, Outcome, Result};
use awaken_assets::files::{self, Backup, Transaction, Written};
use awaken_assets::folder;
use awaken_diff::{Change, Conflict, DiffOptions, MergeOptions, Merged, Side, Version, diff, merge};

use crate::input::{Input, open_each};
use crate::merge_note::{Checksums, MergeNote};
use crate::save::{begin_writing, save_version_in};

/// Starts the id of a conflict between an edit to the result and a later choice.
const EDIT_ID: &str = "edit-";

/// How to merge files. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MergeFilesOptions {
    /// How to settle conflicts.
    pub merge: MergeOptions,
    /// Change nothing, and report what would be done.
    pub dry_run: bool,
}

/// What [`merge_files`] found and did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MergeReport {
    /// What is left to settle.
    pub conflicts: Vec<Conflict>,
    /// The conflicts that this run or an earlier one settled, each with the side taken.
    pub settled: Vec<(Conflict, Side)>,
    /// `None` if a choice would undo an edit made since the last run. The conflicts are then only those: our side is the
    /// edit, and nothing but [`MergeOptions::take`] settles one.
    pub written: Option<Written>,
    /// The note of an earlier run that this one went on from. Without that file, the next run starts afresh.
    pub continued: Option<PathBuf>,
    /// Whether the next run will remember this one's choices.
    pub keeps_choices: bool,
}

/// Merges `[base, ours, theirs]` into `target`, and backs up what was there. The base may be an empty file.
///
/// If `target` is one of the three and there is a conflict, a note beside it lets the same merge be run again.
pub fn merge_files(
    paths: [&Path; 3],
    target: &Path,
    options: &MergeFilesOptions,
    context: &Context,
) -> Result<Outcome<MergeReport>> {
    let Outcome { value: mut transaction, mut diagnostics } = begin_writing(&[target], options.dry_run, context)?;
    let mut inputs = Read::all(paths, target, &mut transaction, context)?.report_to(&mut diagnostics);
    let overwritten = inputs.iter().position(|input| input.is_target);
    let note_path = MergeNote::path_for(target);

    let mut choices = options.merge.clone();
    let mut earlier = None;
    if let Some(index) = overwritten
        && let Some(note) = MergeNote::read(&note_path)?
        && note.inputs == checksums(&inputs)?
    {
        earlier = Earlier::resume(note, &mut inputs[index], &mut choices, context)?;
    }
    let [base, ours, theirs] = inputs.each_ref().map(|input| &input.version);
    let merged = merge(base, ours, theirs, &choices, context).map_err(|error| error.in_file(paths[1]))?;
    let Merged { result, mut conflicts, mut settled, .. } = merged.in_file(paths[1]).report_to(&mut diagnostics);
    let is_disputed = !conflicts.is_empty() || !settled.is_empty();

    let mut to_save = Some(result.clone());
    if let Some(with_edits) = earlier.as_ref().map(|it| it.keep_edits(&result, context)).transpose()?.flatten() {
        settled.extend(with_edits.settled);
        to_save = with_edits.conflicts.is_empty().then_some(with_edits.result);
        if to_save.is_none() {
            conflicts = with_edits.conflicts;
        }
    }
    let mut written = None;
    if let Some(version) = &to_save {
        let saved = save(&mut transaction, version, paths[1], target).map_err(|error| error.in_file(target))?;
        written = Some(saved.in_file(target).report_to(&mut diagnostics));
    }
    let noted = overwritten.filter(|_| is_disputed || earlier.is_some());
    if let Some(index) = noted {
        let mut take = choices.earlier;
        take.extend(choices.take);
        let result = match &earlier {
            Some(earlier) if to_save.is_none() => {
                take.extend(earlier.edit_choices.iter().map(|(id, &side)| (format!("{EDIT_ID}{id}"), side)));
                earlier.result_bytes.clone()
            }
            _ => result.encode()?.into(),
        };
        let original = inputs[index].bytes()?;
        let note = MergeNote { inputs: checksums(&inputs)?, prefer: choices.prefer, take, original, result };
        transaction.write_with(&note_path, Backup::NotNeeded, |out| note.write_to(out))?;
    }
    transaction.commit()?;
    if overwritten.is_some() && noted.is_none() && !options.dry_run {
        // It is of a merge that this one has replaced.
        _ = std::fs::remove_file(&note_path);
    }
    let continued = earlier.map(|_| note_path);
    let report =
        MergeReport { conflicts, settled, written, continued, keeps_choices: noted.is_some() && !options.dry_run };
    Ok(Outcome::new(report, diagnostics))
}

fn save(transaction: &mut Transaction, version: &Version, ours: &Path, target: &Path) -> Result<Outcome<Written>> {
    let as_folder = target.is_dir() || (ours.is_dir() && !target.exists() && target.extension().is_none());
    let mut folder_options = folder::Options::default();
    folder_options.back_up = true;
    save_version_in(transaction, version, target, as_folder.then_some(&folder_options), Backup::Always)
}

/// One input.
struct Read {
    version: Version,
    /// `None` for a folder, and if no note can need it.
    file: Option<Bytes>,
    is_target: bool,
}

impl Read {
    fn all(
        paths: [&Path; 3],
        target: &Path,
        transaction: &mut Transaction,
        context: &Context,
    ) -> Result<Outcome<[Read; 3]>> {
        let [base, ours, theirs] = paths.map(|path| Input::read(path, context));
        let inputs = [&base?, &ours?, &theirs?];
        let open = |index: usize, input: &Input| {
            if index == 0 { input.open_base_version(context) } else { input.open_version(context) }
        };
        Ok(open_each(&inputs, open)?.map(|versions| {
            let mut all =
                std::array::from_fn(|index| Read::of(inputs[index], versions[index].clone(), target, transaction));
            // Indented JSON is larger than all that the merge makes of it.
            if !all.iter().any(|read: &Read| read.is_target) {
                for read in &mut all {
                    read.file = None;
                }
            }
            all
        }))
    }

    /// If it is `target`, the commit fails when that has changed since.
    fn of(input: &Input, version: Version, target: &Path, transaction: &mut Transaction) -> Read {
        let source = match &version {
            Version::Project(project) => project.source().cloned(),
            _ => input.fingerprint(),
        };
        if let Some(source) = source.filter(|source| source.is_at(target)) {
            transaction.expect(&source);
        }
        Read { version, file: input.bytes().cloned(), is_target: files::is_same(input.path(), target) }
    }

    fn bytes(&self) -> Result<Bytes> {
        match &self.file {
            Some(bytes) => Ok(bytes.clone()),
            None => Ok(self.version.encode()?.into()),
        }
    }
}

fn checksums(inputs: &[Read; 3]) -> Result<Checksums> {
    let mut checksums = [None; 3];
    for (checksum, input) in checksums.iter_mut().zip(inputs).filter(|(_, input)| !input.is_target) {
        let bytes = input.bytes()?;
        *checksum = Some((bytes.len(), crc32fast::hash(&bytes)));
    }
    Ok(checksums)
}

/// The last run of this merge.
struct Earlier {
    result: Version,
    result_bytes: Bytes,
    /// What the target holds now, if that is not the result.
    edited: Option<Version>,
    edit_choices: BTreeMap<String, Side>,
}

impl Earlier {
    /// Puts the original back in `input`, and the earlier choices in `choices`. It does neither if the target no longer
    /// comes from the result, as when its backup was restored.
    fn resume(
        note: MergeNote,
        input: &mut Read,
        choices: &mut MergeOptions,
        context: &Context,
    ) -> Result<Option<Earlier>> {
        let original = Version::decode(note.original.clone(), context)?.value;
        let result = Version::decode(note.result.clone(), context)?.value;
        let is_edited = input.bytes()? != note.result;
        if is_edited && !comes_from_result(&original, &result, &input.version, context) {
            return Ok(None);
        }
        let current = std::mem::replace(&mut input.version, original);
        input.file = Some(note.original);

        choices.prefer = choices.prefer.or(note.prefer);
        choices.earlier.extend(note.take);
        let mut edit_choices = BTreeMap::new();
        for take in [&mut choices.earlier, &mut choices.take] {
            for (id, side) in take.extract_if(.., |id, _| id.starts_with(EDIT_ID)) {
                edit_choices.insert(id[EDIT_ID.len()..].to_owned(), side);
            }
        }
        Ok(Some(Earlier { result, result_bytes: note.result, edited: is_edited.then_some(current), edit_choices }))
    }

    /// The new `result` with the edits, if there are any.
    fn keep_edits(&self, result: &Version, context: &Context) -> Result<Option<Merged<Version>>> {
        let Some(edited) = &self.edited else { return Ok(None) };
        let mut options = MergeOptions::default();
        options.earlier = self.edit_choices.clone();
        let mut merged = merge(&self.result, edited, result, &options, context)?.value;
        for conflict in merged.conflicts.iter_mut().chain(merged.settled.iter_mut().map(|(conflict, _)| conflict)) {
            conflict.id.insert_str(0, EDIT_ID);
        }
        Ok(Some(merged))
    }
}

/// Whether `current` keeps at least as many of the merge's changes as it takes back.
fn comes_from_result(original: &Version, result: &Version, current: &Version, context: &Context) -> bool {
    let shared_changes = |from: &Version, to: &Version| -> Result<usize> {
        let changes = |to| diff(from, to, &DiffOptions::default(), context).map(|changes| changes.value);
        let mut left = HashMap::<_, usize>::new();
        for change in changes(to)? {
            *left.entry(without_position(change)).or_default() += 1;
        }
        let mut shared = 0;
        for change in changes(current)? {
            if let Some(count @ 1..) = left.get_mut(&without_position(change)) {
                *count -= 1;
                shared += 1;
            }
        }
        Ok(shared)
    };
    match (shared_changes(original, result), shared_changes(result, original)) {
        (Ok(kept), Ok(undone)) => kept >= undone,
        _ => false,
    }
}

/// What tells a change from others, whatever else was renamed, moved or renumbered around it.
fn without_position(Change { op, subject, before, after, .. }: Change) -> impl Eq + std::hash::Hash {
    let text = |value: Option<Json>| value.as_ref().map(Json::to_string);
    (op, subject.asset, subject.component, subject.field, text(before), text(after))
}
