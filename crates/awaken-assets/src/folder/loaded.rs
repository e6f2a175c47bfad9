//! A folder, read as far as it can be.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use awaken_core::json::{decode_text, parse_file};
use awaken_core::{Bytes, Context, Diagnostic, Error, Json, Limits, Outcome, Result};

use super::assemble::Assembly;
use super::disk::{self, Disk};
use super::file_tree::{FileMap, FileTree};
use super::names::PathsByPointer;
use super::textures::CheckedPngs;
use super::{codes, journal, split, textures};
use crate::ProjectBundle;
use crate::files::unpacked::has_extension;

/// Reads the project that a folder holds. It warns of each file that no index names.
pub fn open(folder: impl AsRef<Path>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let _lock = disk::lock(folder.as_ref());
    let loaded = LoadedFolder::load(folder.as_ref(), None, context)?;
    loaded.check_exists()?;
    loaded.opened()
}

pub(super) struct LoadedFolder<Tree = Disk> {
    pub(super) tree: Tree,
    /// What messages call the folder. One in memory may have no name.
    root: PathBuf,
    /// Every file that an index names, as far as the indexes could be read.
    pub(super) paths: PathsByPointer,
    pub(super) project: Result<ProjectBundle>,
    /// Whether all that is wrong is that files are missing, so that writing them overwrites nothing unknown.
    pub(super) only_lacks_files: bool,
    /// The PNG files that the project holds in another form.
    pub(super) converted: FileMap,
    pub(super) pngs: CheckedPngs,
    notes: Vec<Diagnostic>,
}

impl LoadedFolder {
    /// Damage is no error here, since a forced write needs to know what it replaces.
    ///
    /// It shares the memory of `similar`, a document that the caller has and the folder probably resembles.
    pub(super) fn load(root: &Path, similar: Option<&Json>, context: &Context) -> Result<LoadedFolder> {
        if root.is_file() {
            let error = Error::new(codes::NOT_A_PROJECT_FOLDER, "this is a file");
            return Err(error.with_remedy("name a folder").in_file(root));
        }
        journal::check_not_interrupted(root)?;
        let mut disk = Disk::scan(root)?;
        if let Some(document) = similar {
            disk.share(document);
        }
        let pngs = CheckedPngs::knowing(disk.cache().pngs.clone());
        let mut loaded = LoadedFolder::read(disk, root, pngs, context);
        loaded.project = loaded.project.map(|project| project.with_source(loaded.tree.source(loaded.paths.values())));
        Ok(loaded)
    }

    /// The project, with what was noticed in reading it and a warning for each stray file.
    pub(super) fn checked_project(&self, notes: &mut Vec<Diagnostic>) -> Result<&ProjectBundle> {
        self.check_exists()?;
        self.noted_project(notes)
    }

    fn check_exists(&self) -> Result<()> {
        if self.root.exists() {
            return Ok(());
        }
        let error = Error::new(codes::NOT_A_PROJECT_FOLDER, "there is no such folder");
        Err(error.with_remedy("check the path, or unpack a project").in_file(&self.root))
    }

    pub(super) fn last_change(&self) -> Option<SystemTime> {
        self.paths.values().filter_map(|path| self.tree.modified(path)).max()
    }
}

impl<Tree: FileTree> LoadedFolder<Tree> {
    pub(super) fn read(tree: Tree, root: &Path, pngs: CheckedPngs, context: &Context) -> LoadedFolder<Tree> {
        let phase = context.phase("Reading the folder", 0);
        let Assembly { document, paths, diagnostics: mut notes, errors } = Assembly::of(&tree, &context.limits);
        drop(phase);

        let damage = errors.iter().find(|error| error.kind() != codes::MISSING_PART);
        let only_lacks_files = !errors.is_empty() && damage.is_none();
        let mut converted = FileMap::new();
        let project = match damage.or(errors.first()) {
            Some(error) => Err(error.clone()),
            None => to_project(document, &paths, &pngs, &mut converted, &mut notes, context),
        };
        let project = project.map_err(|error| error.map_diagnostic(|found| under(root, found)));
        let notes = notes.into_iter().map(|note| under(root, note)).collect();
        LoadedFolder { tree, root: root.to_owned(), paths, project, only_lacks_files, converted, pngs, notes }
    }

    /// The project for a caller, which keeps its warnings.
    pub(super) fn opened(&self) -> Result<Outcome<ProjectBundle>> {
        let mut notes = Vec::new();
        let project = self.noted_project(&mut notes)?.clone();
        Ok(Outcome::new(project.with_warnings(notes.clone()), notes))
    }

    fn noted_project(&self, notes: &mut Vec<Diagnostic>) -> Result<&ProjectBundle> {
        let root = &self.root;
        let project = self.project.as_ref().map_err(Error::clone)?;
        notes.extend(self.notes.iter().cloned());
        for path in self.strays() {
            let cause = "no index names this file, so it is no part of the project";
            let remedy = "import it into the project, or move it away";
            notes.push(Diagnostic::warning(codes::STRAY_FILE, cause).with_remedy(remedy).in_file(root.join(path)));
        }
        Ok(project)
    }

    /// The files of `document`, under the names that they have here.
    pub(super) fn split(&self, document: &Json, context: &Context) -> FileMap {
        split::split_keeping_names(document, &self.paths, &self.pngs, context)
    }

    /// The files among the project's parts that no index names.
    pub(super) fn strays(&self) -> impl Iterator<Item = String> {
        let named: HashSet<_> = self.paths.values().collect();
        self.tree.parts().into_iter().filter(move |path| !named.contains(path))
    }

    /// Whether the file at `path` packs to `content`. An artist's 16-bit PNG does, so it is not replaced.
    pub(super) fn holds(&self, path: &str, content: &Bytes) -> bool {
        self.converted.get(path) == Some(content) || self.tree.holds(path, content)
    }

    /// Whether the file at `path` is JSON that becomes `content` when it is laid out.
    pub(super) fn holds_in_other_layout(&self, path: &str, content: &Bytes, limits: &Limits) -> bool {
        if !has_extension(path, "json") {
            return false;
        }
        let Ok(Some(old)) = self.tree.read(path) else { return false };
        // Spares parsing a file that was really edited.
        let is_alike = decode_text(&old).is_ok_and(|text| without_spaces(text.as_bytes()).eq(without_spaces(content)));
        is_alike && parse_file(&old, limits).is_ok_and(|json| json.value.view().to_pretty().as_bytes() == &content[..])
    }
}

fn without_spaces(text: &[u8]) -> impl Iterator<Item = &u8> {
    text.iter().filter(|byte| !byte.is_ascii_whitespace())
}

fn to_project(
    document: Json,
    paths: &PathsByPointer,
    pngs: &CheckedPngs,
    converted: &mut FileMap,
    notes: &mut Vec<Diagnostic>,
    context: &Context,
) -> Result<ProjectBundle> {
    let updated = textures::update_from_files(document, paths, pngs, context)?.report_to(notes);
    *converted = updated.converted;
    Ok(ProjectBundle::from_json(updated.document, context)?.report_to(notes))
}

/// Turns a path from the folder's top into one that the user can open.
fn under(root: &Path, mut diagnostic: Diagnostic) -> Diagnostic {
    if root.as_os_str().is_empty() {
        return diagnostic;
    }
    diagnostic.file = Some(diagnostic.file.map_or_else(|| root.to_owned(), |file| root.join(file)));
    diagnostic
}
