//! A folder, read from disk as far as it can be.

use std::collections::HashSet;
use std::path::Path;
use std::time::SystemTime;

use awaken_core::json::{decode_text, parse_file};
use awaken_core::{Bytes, Context, Diagnostic, Error, Limits, Outcome, Result};

use super::disk::{self, Disk};
use super::join::{self, Joined, Source};
use super::journal::{self, SYNC};
use super::layout::{self, PROJECT_FILE, VERSION_KEY};
use super::names::Owners;
use super::textures::{self, Adopted};
use super::{Files, bare, codes};
use crate::ProjectBundle;

/// What git and we put in a folder that its owner would call empty.
const SIGNS_OF_NOTHING: &[&str] = &[SYNC, ".git", ".gitattributes", ".gitignore"];

/// Reads the project that a folder holds. It warns of each file that no index names.
pub fn open(folder: impl AsRef<Path>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let _lock = disk::lock(folder.as_ref());
    let mut notes = Vec::new();
    let reading = Reading::of(folder.as_ref(), context)?;
    let project = reading.checked_project(&mut notes)?.clone();
    Ok(Outcome::new(project.with_warnings(notes.clone()), notes))
}

/// Whether `folder` is an unpacked project, sound or not. Another tool's `project.json` does not make it one.
pub fn is_project_folder(folder: impl AsRef<Path>) -> bool {
    let folder = folder.as_ref();
    let path = folder.join(PROJECT_FILE);
    let is_ours = |bytes: Vec<u8>| {
        let text = decode_text(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes));
        text.contains(&format!("\"{VERSION_KEY}\""))
            || parse_file(&bytes, &Limits::default()).is_ok_and(|top| bare::is_project(top.value.view()))
    };
    path.is_file() && std::fs::read(path).is_ok_and(is_ours)
}

/// The unpacked project that `path` is, or lies in.
pub fn holding(path: &Path) -> Option<&Path> {
    let mut folders = path.ancestors().map(|it| if it.as_os_str().is_empty() { Path::new(".") } else { it });
    folders.find(|folder| is_project_folder(folder))
}

pub(super) struct Reading {
    pub(super) disk: Disk,
    /// Every file that an index names, as far as the indexes could be read.
    pub(super) owners: Owners,
    pub(super) project: Result<ProjectBundle>,
    /// Whether all that is wrong is that files are missing, so that writing them overwrites nothing unknown.
    pub(super) only_lacks_files: bool,
    /// The PNG files that the project holds in another form.
    pub(super) converted: Files,
    notes: Vec<Diagnostic>,
}

impl Reading {
    pub(super) fn of(root: &Path, context: &Context) -> Result<Reading> {
        if root.is_file() {
            return Err(not_a_project(root, "this is a file; name a folder"));
        }
        journal::check_whole(root)?;
        let phase = context.phase("Reading the folder", 0);
        let disk = Disk::scan(root)?;
        let Joined { document, owners, diagnostics: mut notes, errors } = join::assemble(&disk, &context.limits);
        drop(phase);
        let is_damage = |error: &&Error| error.kind() != codes::MISSING_PART;
        let damage = errors.iter().find(is_damage);
        let only_lacks_files = !errors.is_empty() && damage.is_none();
        let mut converted = Files::new();
        let project = damage.or(errors.first()).cloned().map_or(Ok(document), Err).and_then(|document| {
            let Adopted { document, stored } = textures::adopt(document, &owners, context)?.report_to(&mut notes);
            converted = stored;
            let project = ProjectBundle::from_json(document, context)?.report_to(&mut notes);
            Ok(project.with_source(disk.source(owners.values())))
        });
        let project = project.map_err(|error| error.map_diagnostic(|found| under(root, found)));
        let notes = notes.into_iter().map(|note| under(root, note)).collect();
        Ok(Reading { disk, owners, project, only_lacks_files, converted, notes })
    }

    /// The project, with what was noticed in reading it and a warning for each stray file.
    pub(super) fn checked_project(&self, notes: &mut Vec<Diagnostic>) -> Result<&ProjectBundle> {
        if !self.disk.root().exists() {
            return Err(not_a_project(
                self.disk.root(),
                "there is no such folder; check the path, or unpack a project",
            ));
        }
        let project = self.project.as_ref().map_err(Error::clone)?;
        notes.extend(self.notes.iter().cloned());
        let stray = |path| {
            Diagnostic::warning(codes::STRAY_FILE, "no index names this file, so it is no part of the project")
                .with_remedy("import it into the project, or move it away")
                .in_file(self.disk.root().join(path))
        };
        notes.extend(self.strays().map(stray));
        Ok(project)
    }

    pub(super) fn strays(&self) -> impl Iterator<Item = &String> {
        let named: HashSet<_> = self.owners.values().collect();
        self.disk.files_in_subfolders().filter(move |path| !named.contains(path))
    }

    /// Whether the file at `path` packs to `content`. An artist's 16-bit PNG does, so it is not replaced.
    pub(super) fn holds(&self, path: &str, content: &Bytes) -> bool {
        self.converted.get(path) == Some(content) || self.disk.read(path).is_ok_and(|old| old.as_ref() == Some(content))
    }

    pub(super) fn last_change(&self) -> Option<SystemTime> {
        self.owners.values().filter_map(|path| self.disk.modified(path)).max()
    }
}

/// Whether `root` holds nothing yet. One that holds something else than a project is refused.
pub(super) fn is_vacant(root: &Path) -> Result<bool> {
    let refuse = |message| Err(not_a_project(root, message));
    if disk::entries(root)?
        .iter()
        .all(|(name, _)| SIGNS_OF_NOTHING.contains(&name.as_str()) || layout::is_file_managers(name))
    {
        return Ok(true);
    }
    let has_project_file = root.join(PROJECT_FILE).exists();
    match has_project_file {
        false => refuse("the folder is not empty and has no project.json; name a new or empty folder"),
        true if is_project_folder(root) || super::base::has_any(root) => Ok(false),
        true => refuse("the folder is not empty, and its project.json is another tool's; name a new or empty folder"),
    }
}

fn not_a_project(root: &Path, message: &str) -> Error {
    Error::new(codes::NOT_A_PROJECT_FOLDER, message).in_file(root)
}

/// Turns a path from the folder's top into one that the user can open.
fn under(root: &Path, mut diagnostic: Diagnostic) -> Diagnostic {
    diagnostic.file = Some(diagnostic.file.map_or_else(|| root.to_owned(), |file| root.join(file)));
    diagnostic
}
