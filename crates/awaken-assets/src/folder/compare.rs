//! Which of a project file and its folder changed since they last agreed.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use awaken_core::{Context, Diagnostic, Outcome, Result};

use super::base::Base;
use super::canonical::{self, ProjectFile};
use super::loaded::LoadedFolder;
use super::{agreement, codes, content, disk};
use crate::container::LaidOut;
use crate::{ProjectBundle, git};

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

/// How a project file and its folder differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// Which side changed. Without a base, the one with the later modification time.
    pub state: State,
    /// The folder's files whose content differs, or that only one side has. Indentation is no difference.
    pub files: Vec<String>,
    is_certain: bool,
}

impl Comparison {
    /// Whether `state` is known, and is no guess from modification times or from the base of another file.
    pub fn is_certain(&self) -> bool {
        self.is_certain
    }
}

/// Compares `folder`, packed, with `file` as this build would save it. It writes nothing.
pub fn compare(file: impl AsRef<Path>, folder: impl AsRef<Path>, context: &Context) -> Result<Outcome<Comparison>> {
    let file = file.as_ref();
    let root = folder.as_ref();
    if agreement::is_known(file, root, context) {
        let same = Comparison { state: State::Same, files: Vec::new(), is_certain: true };
        return Ok(Outcome::new(same, Vec::from_iter(git::open_conflict(root))));
    }
    Ok(Sides::read(file, root, context)?.map(|sides| sides.comparison))
}

/// A project file and its folder, with what a merge of them needs.
pub(super) struct Sides {
    pub(super) comparison: Comparison,
    pub(super) file: ProjectFile,
    pub(super) folder: ProjectBundle,
    /// A fresh clone has none.
    pub(super) base: Option<Base>,
}

impl Sides {
    pub(super) fn read(file: &Path, root: &Path, context: &Context) -> Result<Outcome<Sides>> {
        let _lock = disk::lock(root);
        let mut notes = Vec::from_iter(git::open_conflict(root));
        let in_file = ProjectFile::read(file, root, context)?;
        notes.extend(in_file.notes.clone());
        let loaded = LoadedFolder::load(root, Some(in_file.project.as_json()), context)?;
        let project = loaded.checked_project(&mut notes)?;
        let base = Base::find(file, root);
        let state = state(&in_file, &loaded, Some(&canonical::lay_out(project, context)?), base.as_ref());
        let files = match state {
            State::Same => Vec::new(),
            _ => differing_files(&in_file.project, project, &loaded, context).report_to(&mut notes),
        };
        // A file that equals any base holds nothing that the folder has not had.
        let is_certain = state == State::Same || base.as_ref().is_some_and(|it| it.is_own || state == State::Folder);
        let comparison = Comparison { state, files, is_certain };
        Ok(Outcome::new(Sides { comparison, file: in_file, folder: project.clone(), base }, notes))
    }
}

/// `packed` is the folder as a project file. A folder that does not pack has changed.
pub(super) fn state(file: &ProjectFile, folder: &LoadedFolder, packed: Option<&LaidOut>, base: Option<&Base>) -> State {
    if packed.is_some_and(|packed| canonical::writes(packed, &file.saved)) {
        return State::Same;
    }
    match base {
        Some(base) if packed.is_some_and(|packed| base.holds(|out| packed.write_to(out))) => State::File,
        Some(base) if base.is(&file.saved) => State::Folder,
        Some(_) => State::Both,
        None if file.modified() > folder.last_change() => State::File,
        None => State::Folder,
    }
}

fn differing_files(
    in_file: &ProjectBundle,
    in_folder: &ProjectBundle,
    loaded: &LoadedFolder,
    context: &Context,
) -> Outcome<Vec<String>> {
    let ours = loaded.split(in_file.as_json(), context);
    let theirs = loaded.split(in_folder.as_json(), context);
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
