//! A folder, read from disk as far as it can be.

use std::collections::HashSet;
use std::path::Path;
use std::time::SystemTime;

use awaken_core::json::{decode_text, parse_file};
use awaken_core::{Bytes, Context, Diagnostic, Error, Json, Limits, Outcome, Result};

use super::assemble::Assembly;
use super::disk::{self, Disk};
use super::file_tree::{FileMap, FileTree};
use super::names::PathsByPointer;
use super::{codes, journal, textures};
use crate::ProjectBundle;
use crate::files::unpacked::has_extension;

/// Reads the project that a folder holds. It warns of each file that no index names.
pub fn open(folder: impl AsRef<Path>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let _lock = disk::lock(folder.as_ref());
    let mut notes = Vec::new();
    let loaded = LoadedFolder::load(folder.as_ref(), context)?;
    let project = loaded.checked_project(&mut notes)?.clone();
    Ok(Outcome::new(project.with_warnings(notes.clone()), notes))
}

pub(super) struct LoadedFolder {
    pub(super) disk: Disk,
    /// Every file that an index names, as far as the indexes could be read.
    pub(super) paths: PathsByPointer,
    pub(super) project: Result<ProjectBundle>,
    /// Whether all that is wrong is that files are missing, so that writing them overwrites nothing unknown.
    pub(super) only_lacks_files: bool,
    /// The PNG files that the project holds in another form.
    pub(super) converted: FileMap,
    notes: Vec<Diagnostic>,
}

impl LoadedFolder {
    /// Damage is no error here, since a forced write needs to know what it replaces.
    pub(super) fn load(root: &Path, context: &Context) -> Result<LoadedFolder> {
        if root.is_file() {
            let error = Error::new(codes::NOT_A_PROJECT_FOLDER, "this is a file");
            return Err(error.with_remedy("name a folder").in_file(root));
        }
        journal::check_not_interrupted(root)?;
        let phase = context.phase("Reading the folder", 0);
        let disk = Disk::scan(root)?;
        let Assembly { document, paths, diagnostics: mut notes, errors } = Assembly::of(&disk, &context.limits);
        drop(phase);

        let damage = errors.iter().find(|error| error.kind() != codes::MISSING_PART);
        let only_lacks_files = !errors.is_empty() && damage.is_none();
        let mut converted = FileMap::new();
        let project = match damage.or(errors.first()) {
            Some(error) => Err(error.clone()),
            None => to_project(document, &paths, &mut converted, &mut notes, context),
        };
        let project = match project {
            Ok(project) => Ok(project.with_source(disk.source(paths.values()))),
            Err(error) => Err(error.map_diagnostic(|found| under(root, found))),
        };
        let notes = notes.into_iter().map(|note| under(root, note)).collect();
        Ok(LoadedFolder { disk, paths, project, only_lacks_files, converted, notes })
    }

    /// The project, with what was noticed in reading it and a warning for each stray file.
    pub(super) fn checked_project(&self, notes: &mut Vec<Diagnostic>) -> Result<&ProjectBundle> {
        let root = self.disk.root();
        if !root.exists() {
            let error = Error::new(codes::NOT_A_PROJECT_FOLDER, "there is no such folder");
            return Err(error.with_remedy("check the path, or unpack a project").in_file(root));
        }
        let project = self.project.as_ref().map_err(Error::clone)?;
        notes.extend(self.notes.iter().cloned());
        for path in self.strays() {
            let cause = "no index names this file, so it is no part of the project";
            let remedy = "import it into the project, or move it away";
            notes.push(Diagnostic::warning(codes::STRAY_FILE, cause).with_remedy(remedy).in_file(root.join(path)));
        }
        Ok(project)
    }

    /// The files among the project's parts that no index names.
    pub(super) fn strays(&self) -> impl Iterator<Item = &String> {
        let named: HashSet<_> = self.paths.values().collect();
        self.disk.files_in_subfolders().filter(move |path| !named.contains(path))
    }

    /// Whether the file at `path` packs to `content`. An artist's 16-bit PNG does, so it is not replaced.
    pub(super) fn holds(&self, path: &str, content: &Bytes) -> bool {
        self.converted.get(path) == Some(content) || self.disk.read(path).is_ok_and(|old| old.as_ref() == Some(content))
    }

    /// Whether the file at `path` is JSON that becomes `content` when it is laid out.
    pub(super) fn holds_in_other_layout(&self, path: &str, content: &Bytes, limits: &Limits) -> bool {
        if !has_extension(path, "json") {
            return false;
        }
        let Ok(Some(old)) = self.disk.read(path) else { return false };
        // Spares parsing a file that was really edited.
        let is_alike = decode_text(&old).is_ok_and(|text| without_spaces(text.as_bytes()).eq(without_spaces(content)));
        is_alike && parse_file(&old, limits).is_ok_and(|json| json.value.view().to_pretty().as_bytes() == &content[..])
    }

    pub(super) fn last_change(&self) -> Option<SystemTime> {
        self.paths.values().filter_map(|path| self.disk.modified(path)).max()
    }
}

fn without_spaces(text: &[u8]) -> impl Iterator<Item = &u8> {
    text.iter().filter(|byte| !byte.is_ascii_whitespace())
}

fn to_project(
    document: Json,
    paths: &PathsByPointer,
    converted: &mut FileMap,
    notes: &mut Vec<Diagnostic>,
    context: &Context,
) -> Result<ProjectBundle> {
    let updated = textures::update_from_files(document, paths, context)?.report_to(notes);
    *converted = updated.converted;
    Ok(ProjectBundle::from_json(updated.document, context)?.report_to(notes))
}

/// Turns a path from the folder's top into one that the user can open.
fn under(root: &Path, mut diagnostic: Diagnostic) -> Diagnostic {
    diagnostic.file = Some(diagnostic.file.map_or_else(|| root.to_owned(), |file| root.join(file)));
    diagnostic
}
