//! Which of a project file and its folder changed since they last agreed.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use awaken_core::{Bytes, Context, Diagnostic, Outcome, Result};

use super::base::Base;
use super::form::{self, Stored};
use super::reading::Reading;
use super::{codes, content, cut, disk, in_step};
use crate::{ProjectBundle, decode_project_with};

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

/// A project file held against its folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// Which side changed. Without a base, the one with the later modification time.
    pub state: State,
    /// The folder's files whose content differs, or that only one side has. Indentation is no difference.
    pub files: Vec<String>,
    /// The project in the file.
    pub file: ProjectBundle,
    /// The project in the folder.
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
        self.base.as_ref().map(|bytes| Ok(decode_project_with(bytes.clone(), context)?.value)).transpose()
    }
}

/// Compares `folder`, packed, with `file` as this build would save it. It writes nothing.
pub fn compare(file: impl AsRef<Path>, folder: impl AsRef<Path>, context: &Context) -> Result<Outcome<Comparison>> {
    let (file, root) = (file.as_ref(), folder.as_ref());
    let _lock = disk::lock(root);
    let mut notes = Vec::from_iter(in_step::open_conflict(root));
    let stored = Stored::read(file, context)?.report_to(&mut notes);
    let reading = Reading::of(root, context)?;
    let project = reading.checked_project(&mut notes)?;
    let base = Base::find(file, root);
    let state = state(&stored, &reading, Some(&form::encode_like(&stored.saved, project, context)?), base.as_ref());
    let files = match state {
        State::Same => Vec::new(),
        _ => differing_files(&stored.project, project, &reading, context).report_to(&mut notes),
    };
    // A file that equals any base holds nothing that the folder has not had.
    let is_certain = state == State::Same || base.as_ref().is_some_and(|base| base.is_own || state == State::Folder);
    let base = base.map(|base| base.bytes);
    Ok(Outcome::new(
        Comparison { state, files, file: stored.project, folder: project.clone(), base, is_certain },
        notes,
    ))
}

/// `packed` is the folder as a project file. A folder that does not pack has changed.
pub(super) fn state(file: &Stored, folder: &Reading, packed: Option<&Bytes>, base: Option<&Base>) -> State {
    match base.map(|base| &base.bytes) {
        _ if packed == Some(&file.saved) => State::Same,
        Some(base) if packed == Some(base) => State::File,
        Some(base) if file.saved == *base => State::Folder,
        Some(_) => State::Both,
        None if file.modified > folder.last_change() => State::File,
        None => State::Folder,
    }
}

fn differing_files(
    file: &ProjectBundle,
    folder: &ProjectBundle,
    reading: &Reading,
    context: &Context,
) -> Outcome<Vec<String>> {
    let [ours, theirs] = [file, folder].map(|side| cut::cut_keeping_names(side.as_json(), &reading.owners, context));
    let paths: BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
    let files: Vec<_> = paths.into_iter().filter(|path| ours.get(*path) != theirs.get(*path)).cloned().collect();
    let without_returns = |text: &Bytes| text.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>();
    let only_in_line_ends = |path: &&String| {
        content::is_text_file(path) && ours.get(*path).map(without_returns) == theirs.get(*path).map(without_returns)
    };
    let message = "only the line ends differ from the project file's; if git converted them, \
                   put `* -text` in the folder's .gitattributes and check the files out again";
    let warning = |path| Diagnostic::warning(codes::LINE_ENDS, message).in_file(reading.disk.root().join(path));
    let warnings = files.iter().filter(only_in_line_ends).map(warning).collect();
    Outcome::new(files, warnings)
}
