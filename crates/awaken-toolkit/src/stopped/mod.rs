//! Finishing, as one project, a merge that a tool such as git did file by file.
//!
//! Invariant: what a person has edited since is in the result, unless a new choice is about that very place. Whenever
//! the result may lack something that only the present files hold, it is marked as needing a backup.

mod by_hand;
mod edits;
mod places;

use std::collections::{BTreeMap, BTreeSet};

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Bytes, Context, Outcome, Result};
use awaken_assets::folder::{self, FileMap};
use awaken_diff::{Conflict, MergeOptions, MergePlan, Merged, Side, Version};

use edits::Edits;
use places::Places;

/// A folder or a single file, after a merge that went file by file.
///
/// A single file is given as a folder whose one path is [`StoppedMerge::SINGLE_FILE`].
#[derive(Clone, Debug)]
pub struct StoppedMerge {
    plan: MergePlan,
    /// `None` for a single file.
    places: Option<Places>,
    /// The files as that merge left them.
    pub merged: FileMap,
    /// False if `merged` is only a guess, which lacks the conflicted files and may hold a person's edits.
    pub is_exact: bool,
    /// The files as they are now.
    pub present: FileMap,
    /// The files at which that merge stopped.
    pub conflicted: BTreeMap<String, ConflictedFile>,
}

/// A file that could not be merged alone.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConflictedFile {
    /// `None` if both sides added it.
    pub base: Option<Bytes>,
    /// `None` if we removed it.
    pub ours: Option<Bytes>,
    /// `None` if they removed it.
    pub theirs: Option<Bytes>,
    /// Whether a person has since declared it merged.
    pub is_settled: bool,
}

/// What has been decided about a [`StoppedMerge`]. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ResumeOptions {
    /// The new choices.
    pub merge: MergeOptions,
    /// Limits `merge.prefer` to the conflicts in this file.
    pub file: Option<String>,
    /// The choices, by conflict id, of the last result that was written over the files.
    pub earlier: Option<BTreeMap<String, Side>>,
    /// That result's [`Resumed::unedited`]. Without it, it is merged again, which gives the same only while the same
    /// components are described.
    pub written: Option<Version>,
    /// The earlier choices that `merge.prefer` may overrule.
    pub revocable: BTreeSet<String>,
    /// Choices that were made for another form of the same project. They settle what is still open.
    pub elsewhere: BTreeMap<String, Side>,
}

/// The whole merge of a [`StoppedMerge`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resumed {
    /// Its result also holds a person's edits.
    pub merged: Merged<Version>,
    /// The result without those edits.
    pub unedited: Version,
    /// Whether the earlier choices now give another result than [`ResumeOptions::written`].
    pub is_outdated: bool,
    /// The ids of the settled conflicts that a person has settled in the files.
    pub by_hand: BTreeSet<String>,
    /// Where a new choice takes the place of a person's edit, whose value is each one's `ours`.
    pub replaced_edits: Vec<Conflict>,
    /// What the present files hold, or why they cannot be read as they are.
    pub present: Result<Version>,
    /// Whether the present files may hold work that no version has.
    pub needs_backup: bool,
    /// The files to leave as they are, since each shows a conflict that is still open.
    pub unfinished: Vec<String>,
    /// The files that the whole merge has to change, and that a person has changed already.
    pub anticipated: Vec<String>,
}

impl StoppedMerge {
    /// The path of the only file, where that is not a part of a folder.
    pub const SINGLE_FILE: &str = "";

    /// That of a project file, a scene or a content file.
    pub fn of_file(plan: MergePlan) -> StoppedMerge {
        let (merged, present, conflicted) = Default::default();
        StoppedMerge { plan, places: None, merged, is_exact: false, present, conflicted }
    }

    /// That of a folder, whose files on each side are `sides`, ours first.
    pub fn of_folder(plan: MergePlan, sides: Vec<FileMap>, context: &Context) -> StoppedMerge {
        StoppedMerge { places: Some(Places::of(sides, context)), ..StoppedMerge::of_file(plan) }
    }

    /// Whether the project has a file at `path` on any side.
    pub fn has_part(&self, path: &str) -> bool {
        self.places.as_ref().is_none_or(|places| places.has_part(path))
    }

    /// Whether it has, or a person may since have added, a file at `path`.
    pub fn may_have_part(&self, path: &str) -> bool {
        folder::may_be_part(path) || self.has_part(path)
    }

    /// Whether that merge, or any side, has `content` at `path`, so that it can be had again.
    pub fn is_recorded(&self, path: &str, content: &Bytes) -> bool {
        let content = Some(content);
        let sides = self.places.iter().flat_map(Places::sides);
        sides.chain([&self.merged]).any(|files| files.get(path) == content) || self.is_a_side(path, content)
    }

    /// Merges the versions whole, with every choice so far, and carries a person's edits over to the result.
    pub fn resume(&self, options: &ResumeOptions, context: &Context) -> Result<Outcome<Resumed>> {
        let no_options = MergeOptions::default();
        let earlier = |conflict: &Conflict| options.earlier.as_ref()?.get(&conflict.id).copied();
        let Outcome { value: last, mut diagnostics } = self.plan.run(&no_options, earlier, context)?;

        let by_hand = self.sides_by_hand(&last, context)?;
        let standing = |conflict: &Conflict| earlier(conflict).or(by_hand.get(&conflict.id).copied());
        let baseline =
            if by_hand.is_empty() { last.clone() } else { self.plan.run(&no_options, standing, context)?.value };

        let mut merged = baseline.clone();
        let names_any = !options.merge.take.is_empty() || !options.merge.earlier.is_empty();
        if options.merge.prefer.is_some() || names_any || !options.elsewhere.is_empty() {
            let choose = |conflict: &Conflict| {
                let is_meant = options.file.as_ref().is_none_or(|file| self.files_of(conflict).contains(&&**file));
                let preferred = options.merge.prefer.filter(|_| is_meant);
                let overruling = preferred.filter(|_| options.revocable.contains(&conflict.id));
                overruling.or(standing(conflict)).or(options.elsewhere.get(&conflict.id).copied()).or(preferred)
            };
            let mut named = MergeOptions::default();
            named.take = options.merge.take.clone();
            named.earlier = options.merge.earlier.clone();
            Outcome { value: merged, diagnostics } = self.plan.run(&named, choose, context)?;
        }
        let is_new = |(conflict, side): &&(Conflict, Side)| standing(conflict) != Some(*side);
        let new: BTreeSet<String> = merged.settled.iter().filter(is_new).map(|(it, _)| it.id.clone()).collect();

        let anticipated = self.anticipated(&merged.result, context)?;
        let unedited = merged.result.clone();
        let is_outdated = match &options.written {
            Some(written) => written.encode()? != last.result.encode()?,
            None => false,
        };
        let written = options.written.as_ref().or(options.earlier.is_some().then_some(&last.result));
        let edits = self.edits(written, &baseline.result, context)?;
        let mut replaced_edits = Vec::new();
        if let Some(edited) = edits.result {
            (merged.result, replaced_edits) = self.with_choices(edited, &merged, &new, context)?;
        }
        let unfinished = edits.unfinished.into_iter().filter(|path| self.shows_open_conflict(path, &merged)).collect();
        let by_hand = by_hand.into_keys().filter(|id| !new.contains(id)).collect();
        let Edits { present, needs_backup, .. } = edits;
        let resumed = Resumed {
            merged,
            unedited,
            is_outdated,
            by_hand,
            replaced_edits,
            present,
            needs_backup,
            unfinished,
            anticipated,
        };
        Ok(Outcome::new(resumed, diagnostics))
    }

    /// `edited` with the `new` choices of `chosen`, and the edits that they replace. From a base with the opposite
    /// choices, each of them is a change.
    fn with_choices(
        &self,
        edited: Version,
        chosen: &Merged<Version>,
        new: &BTreeSet<String>,
        context: &Context,
    ) -> Result<(Version, Vec<Conflict>)> {
        if new.is_empty() {
            return Ok((edited, Vec::new()));
        }
        let sides: BTreeMap<&str, Side> = chosen.settled.iter().map(|(it, side)| (&*it.id, *side)).collect();
        let opposite = |conflict: &Conflict| match (*sides.get(&*conflict.id)?, new.contains(&conflict.id)) {
            (Side::Ours, true) => Some(Side::Theirs),
            (Side::Theirs, true) => Some(Side::Ours),
            (side, false) => Some(side),
        };
        let base = self.plan.run(&MergeOptions::default(), opposite, context)?.value.result;
        let mut options = MergeOptions::default();
        options.prefer = Some(Side::Theirs);
        let Merged { result, settled, .. } =
            awaken_diff::merge(&base, &edited, &chosen.result, &options, context)?.value;
        Ok((result, settled.into_iter().map(|(conflict, _)| conflict).collect()))
    }

    fn shows_open_conflict(&self, path: &str, merged: &Merged<Version>) -> bool {
        let is_in_it = |conflict: &Conflict| self.files_of(conflict).contains(&path);
        let is_ours = self.conflicted.get(path).is_some_and(|file| file.ours.as_ref() == self.present.get(path));
        self.places.is_some()
            && !is_ours
            && merged.conflicts.iter().any(is_in_it)
            && !merged.settled.iter().any(|(conflict, _)| is_in_it(conflict))
    }

    /// The file that holds the conflict's place, and then those that hold a piece of the value there.
    fn files_of(&self, conflict: &Conflict) -> Vec<&str> {
        self.places.as_ref().map_or(vec![StoppedMerge::SINGLE_FILE], |places| places.files_of(conflict))
    }

    /// Whether `content` is our or their version of a conflicted file.
    fn is_a_side(&self, path: &str, content: Option<&Bytes>) -> bool {
        self.conflicted.get(path).is_some_and(|file| [file.ours.as_ref(), file.theirs.as_ref()].contains(&content))
    }

    fn open(&self, files: &FileMap, context: &Context) -> Result<Version> {
        if self.places.is_none() {
            let file = files.get(StoppedMerge::SINGLE_FILE).cloned().unwrap_or_default();
            awaken_assets::core::json::check_real_content(&file)?;
            return Ok(Version::decode(file, context)?.value);
        }
        let document = folder::assemble(files, context)?.value;
        Ok(Version::Project(ProjectBundle::from_json(document, context)?.value))
    }

    fn split(&self, version: &Version, context: &Context) -> Result<FileMap> {
        match version {
            Version::Project(project) if self.places.is_some() => Ok(folder::split(&project.to_saved_json()?, context)),
            _ => Ok(FileMap::from([(StoppedMerge::SINGLE_FILE.to_owned(), version.encode()?.into())])),
        }
    }
}
