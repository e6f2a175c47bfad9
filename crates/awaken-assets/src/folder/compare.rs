//! Which of a project file and its folder changed since they last agreed.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use awaken_core::{Bytes, Context, Diagnostic, Outcome, Result};

use super::base::Base;
use super::canonical::{self, ProjectFile};
use super::loaded::LoadedFolder;
use super::{codes, content, disk, split};
use crate::{ProjectBundle, decode_project_with, git};

/// Which side changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// File and folder hold the same project.
    Same,
    /// The file changed: unpack it.
    File,
    /// The folder changed: pack it.
    Folder,
    /// Each has changes that the other lacks: merge them.
    Both,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            State::Same => "same",
            State::File => "file",
            State::Folder => "folder",
            State::Both => "both",
        })
    }
}

/// How a project file and its folder differ, with what a merge of them needs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// Which side changed. Without a base, the one with the later modification time.
    pub state: State,
    /// The folder's files whose content differs, or that only one side has. Indentation is no difference.
    pub files: Vec<String>,
    /// What the editor last saved.
    pub file: ProjectBundle,
    /// What packing the folder would give.
    pub folder: ProjectBundle,
    base: Option<Bytes>,
    is_certain: bool,
}

impl Comparison {
    /// Whether `state` is known, and is no guess from modification times or from the base of another file.
    pub fn is_certain(&self) -> bool {
        self.is_certain
    }

    /// The project as it was when the two last agreed. A fresh clone has none.
    pub fn base(&self, context: &Context) -> Result<Option<ProjectBundle>> {
        let Some(bytes) = &self.base else { return Ok(None) };
        Ok(Some(decode_project_with(bytes.clone(), context)?.value))
    }
}

/// Compares `folder`, packed, with `file` as this build would save it. It writes nothing.
pub fn compare(file: impl AsRef<Path>, folder: impl AsRef<Path>, context: &Context) -> Result<Outcome<Comparison>> {
    let file = file.as_ref();
    let root = folder.as_ref();
    let _lock = disk::lock(root);
    let mut notes = Vec::from_iter(git::open_conflict(root));
    let in_file = ProjectFile::read(file, root, context)?.report_to(&mut notes);
    let loaded = LoadedFolder::load(root, context)?;
    let project = loaded.checked_project(&mut notes)?;
    let base = Base::find(file, root);
    let packed = canonical::encode_like(&in_file.saved, project, context)?;
    let state = state(&in_file, &loaded, Some(&packed), base.as_ref());
    // It may be as large as the project.
    drop(packed);
    let files = match state {
        State::Same => Vec::new(),
        _ => differing_files(&in_file.project, project, &loaded, context).report_to(&mut notes),
    };
    // A file that equals any base holds nothing that the folder has not had.
    let is_certain = state == State::Same || base.as_ref().is_some_and(|base| base.is_own || state == State::Folder);
    let base = base.map(|base| base.bytes);
    let comparison = Comparison { state, files, file: in_file.project, folder: project.clone(), base, is_certain };
    Ok(Outcome::new(comparison, notes))
}

/// `packed` is the folder as a project file. A folder that does not pack has changed.
pub(super) fn state(file: &ProjectFile, folder: &LoadedFolder, packed: Option<&Bytes>, base: Option<&Base>) -> State {
    if packed == Some(&file.saved) {
        return State::Same;
    }
    match base {
        Some(base) if packed == Some(&base.bytes) => State::File,
        Some(base) if file.saved == base.bytes => State::Folder,
        Some(_) => State::Both,
        None if file.modified > folder.last_change() => State::File,
        None => State::Folder,
    }
}

fn differing_files(
    in_file: &ProjectBundle,
    in_folder: &ProjectBundle,
    loaded: &LoadedFolder,
    context: &Context,
) -> Outcome<Vec<String>> {
    let ours = split::split_keeping_names(in_file.as_json(), &loaded.paths, context);
    let theirs = split::split_keeping_names(in_folder.as_json(), &loaded.paths, context);
    let paths: BTreeSet<&String> = ours.keys().chain(theirs.keys()).collect();
    let mut differing = Vec::new();
    let mut warnings = Vec::new();
    for path in paths {
        if ours.get(path) == theirs.get(path) {
            continue;
        }
        differing.push(path.clone());
        if content::is_text_file(path)
            && let (Some(ours), Some(theirs)) = (ours.get(path), theirs.get(path))
            && without_carriage_returns(ours).eq(without_carriage_returns(theirs))
        {
            let remedy =
                "if git converted them, put `* -text` in the folder's .gitattributes and check the files out again";
            let warning = Diagnostic::warning(codes::LINE_ENDS, "only the line ends differ from the project file's");
            warnings.push(warning.with_remedy(remedy).in_file(loaded.tree.root().join(path)));
        }
    }
    Outcome::new(differing, warnings)
}

fn without_carriage_returns(text: &[u8]) -> impl Iterator<Item = &u8> {
    text.iter().filter(|&&byte| byte != b'\r')
}
