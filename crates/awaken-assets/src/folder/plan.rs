//! What must change for a folder to hold exactly one project, as a value: a dry run and a real one share it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use awaken_core::{Bytes, Context, Diagnostic, Error, Result};

use super::disk::Disk;
use super::join::Source;
use super::journal::{self, ATTRIBUTES, Journal, Kept, SYNC, Step};
use super::reading::Reading;
use super::{Files, Written, codes, names};

const REMOVED: &str = ".sync/removed";
const MOST_BACKUPS_NAMED: usize = 5;
const ATTRIBUTES_TEXT: &str = "\
# A script is its exact text, so git must not convert line ends.
* -text
# Entity ids are positions in a list, so a line-by-line merge succeeds and is wrong. See `awaken git-setup`.
/scene.json merge=binary
/scenes/*.json merge=binary
/prefabs/*.json merge=binary
/scenes/index.json !merge
/prefabs/index.json !merge
";

/// What becomes of old files besides those that the new ones replace.
#[derive(Clone, Copy)]
pub(super) struct Care {
    /// Keep every file that is replaced or deleted.
    pub(super) back_up: bool,
    /// Move away the files that no index names.
    pub(super) sweep: bool,
}

pub(super) struct Plan<'a> {
    disk: &'a Disk,
    named: HashSet<&'a str>,
    /// The files that the project holds in a poorer form, and so cannot give back.
    originals: &'a Files,
    care: Care,
    backup_folder: String,
    journal: Journal,
    contents: Vec<Bytes>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(old: &'a Reading, files: &Files, care: Care) -> Result<Plan<'a>> {
        let (disk, root) = (&old.disk, old.disk.root());
        let backups = (1_u64..).map(|number| format!("{SYNC}/backups/{number}"));
        let backup_folder = backups.into_iter().find(|folder| !root.join(folder).exists()).unwrap_or_default();
        let named = old.owners.values().map(String::as_str).collect();
        let mut plan = Plan {
            disk,
            named,
            originals: &old.converted,
            care,
            backup_folder,
            journal: Journal::default(),
            contents: Vec::new(),
        };

        let mut staying = HashSet::new();
        for (path, content) in files {
            let located = disk.locate(path);
            if names::same_but_for_unicode_form(&located, path) && old.holds(&located, content) {
                staying.insert(located);
            } else {
                plan.write(path, content.clone())?;
                staying.insert(path.clone());
            }
        }
        let in_the_way = files.keys().map(|path| disk.locate(path));
        let strays = old.strays().filter(|_| care.sweep).cloned();
        let mut leaving: Vec<_> = old.owners.values().cloned().chain(in_the_way).chain(strays).collect();
        leaving.sort();
        leaving.dedup();
        for path in leaving.iter().filter(|path| !staying.contains(*path) && is_file_or_link(&root.join(path))) {
            let step = plan.step(path)?;
            plan.journal.removals.push(step);
        }
        if fs::symlink_metadata(root.join(ATTRIBUTES)).is_err() {
            plan.write(ATTRIBUTES, ATTRIBUTES_TEXT.as_bytes().into())?;
        }
        Ok(plan)
    }

    /// Also writes a file of `.sync/`, as the last step.
    pub(super) fn record(&mut self, path: String, content: Bytes) {
        self.journal.writes.push(Step { path, ..Step::default() });
        self.contents.push(content);
    }

    fn write(&mut self, path: &str, content: Bytes) -> Result<()> {
        let step = self.step(path)?;
        self.journal.writes.push(step);
        self.contents.push(content);
        Ok(())
    }

    /// How `path` is emptied. Whatever could stop that halfway is refused here, before anything changes.
    fn step(&self, path: &str) -> Result<Step> {
        let is_named = self.named.contains(path);
        let keep_in = Some(if is_named { self.backup_folder.clone() } else { REMOVED.to_owned() });
        let is_in_project = is_named && !self.care.back_up && !self.originals.contains_key(path);
        let old_content = is_in_project.then(|| self.disk.read(path).ok().flatten()).flatten();
        let unless_checksum = old_content.map(|bytes| crc32fast::hash(&bytes));
        let step = Step { path: path.to_owned(), keep_in, unless_checksum, ..Step::default() };
        journal::check_step(self.disk.root(), &step)?;
        let full = self.disk.root().join(path);
        match fs::symlink_metadata(&full) {
            Ok(old) if old.is_dir() => {
                Err(Error::new(codes::BAD_PATH, "a folder stands where a file belongs; move it away").in_file(full))
            }
            Ok(old) if is_named && old.is_file() && old.permissions().readonly() => {
                Err(Error::new(crate::codes::READ_ONLY, "the file is read-only; make it writable").in_file(full))
            }
            _ => Ok(step),
        }
    }

    /// Applies the plan, or in a dry run only says what it would do.
    pub(super) fn apply(self, dry_run: bool, context: &Context, notes: &mut Vec<Diagnostic>) -> Result<Written> {
        let root = self.disk.root();
        let kept =
            if dry_run { self.would_keep() } else { journal::commit(root, &self.journal, &self.contents, context)? };
        let paths = |steps: &[Step]| {
            steps.iter().filter(|step| step.keep_in.is_some()).map(|step| step.path.clone()).collect::<Vec<_>>()
        };
        let (written, removed) = (paths(&self.journal.writes), paths(&self.journal.removals));
        let backups = report_kept(root, &kept, dry_run, notes);
        Ok(Written { written, removed, backups, ..Written::default() })
    }

    fn would_keep(&self) -> Vec<Kept> {
        let root = self.disk.root();
        let steps = self.journal.removals.iter().chain(&self.journal.writes);
        let kept = steps.filter(|step| step.unless_checksum.is_none() && is_file_or_link(&root.join(&step.path)));
        kept.filter_map(|step| Some((step.path.clone(), root.join(step.keep_in.as_ref()?).join(&step.path)))).collect()
    }
}

/// Says where each kept file went, and returns the folders that hold backups.
pub(super) fn report_kept(root: &Path, kept: &[Kept], dry_run: bool, notes: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let verb = if dry_run { "would be" } else { "was" };
    let (strays, replaced): (Vec<_>, Vec<_>) =
        kept.iter().partition(|(_, place)| place.starts_with(root.join(REMOVED)));
    for (path, place) in strays {
        let message = format!("no index names this file, so it {verb} moved to {}", place.display());
        notes.push(Diagnostic::warning(codes::STRAY_FILE, message).in_file(root.join(path)));
    }
    let folder_of = |(path, place): &&Kept| place.ancestors().nth(path.split('/').count()).map(Path::to_owned);
    let mut folders: Vec<_> = replaced.iter().filter_map(folder_of).collect();
    folders.dedup();
    for folder in &folders {
        let inside = replaced.iter().filter(|(_, place)| place.starts_with(folder));
        let paths: Vec<&str> = inside.map(|(path, _)| path.as_str()).collect();
        let (named, others) = paths.split_at(paths.len().min(MOST_BACKUPS_NAMED));
        let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        let message = format!("a backup of {}{more} {verb} kept in {}", named.join(", "), folder.display());
        notes.push(Diagnostic::warning(codes::CHANGES_BACKED_UP, message).in_file(root));
    }
    folders
}

fn is_file_or_link(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| !found.is_dir())
}
