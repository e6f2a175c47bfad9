//! A file or a folder of which git holds three versions.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use awaken_assets::codes::GIT;
use awaken_assets::core::{Bytes, Context, Error, Result};
use awaken_assets::files::{self, Backup, Source, Transaction, Written};
use awaken_assets::{encode_project, folder};
use awaken_diff::{MergeOptions, Merged, Side, Version};
use awaken_toolkit::save_version_in;

use crate::conflicts::parse_choice;
use crate::git::{FolderHistory, Git, Revisions};
use crate::shell::Shell;

pub(super) struct Unmerged {
    path: PathBuf,
    /// The base, which is absent or empty if both sides added it, then ours and theirs.
    pub(super) versions: [Version; 3],
    /// Each side with its branch, as in `ours (main)`.
    pub(super) names: [String; 2],
    /// What the work tree holds, as one file.
    pub(super) present: Bytes,
    /// The same, for noticing a change; none for a folder that does not open.
    source: Option<Source>,
    /// Whether that is one of the three versions, which git keeps anyway.
    pub(super) is_untouched: bool,
    /// Whether the merge is committed, and the work tree has changed since.
    pub(super) has_later_work: bool,
    /// Where the choices for these three versions are kept.
    choices_file: PathBuf,
}

impl Unmerged {
    pub(super) fn read(path: &Path, context: &Context, shell: &mut Shell) -> Result<Unmerged> {
        let read = if path.is_dir() { Unmerged::folder(path, context) } else { Unmerged::file(path, context, shell) };
        read.map_err(|error| error.in_file(path))
    }

    /// The versions in git's index.
    fn file(path: &Path, context: &Context, shell: &mut Shell) -> Result<Unmerged> {
        let git = Git::in_folder(path.parent().unwrap_or(path));
        let name = path.file_name().unwrap_or_default();
        let args = ["--literal-pathspecs", "ls-files", "--unmerged", "-z", "--"].map(OsStr::new);
        let listed = String::from_utf8_lossy(&git.bytes(&[&args[..], &[name]].concat())?).into_owned();
        // Each entry is a mode, a hash and a stage, and then the path.
        let entries: Vec<Vec<&str>> = listed.split('\0').map(|it| it.split([' ', '\t']).collect()).collect();
        let hashes = ["1", "2", "3"].map(|stage| entries.iter().find(|it| it.get(2) == Some(&stage)).map(|it| it[1]));
        if hashes[1].is_none() || hashes[2].is_none() {
            return Err(nothing_to_merge(path, hashes));
        }

        let read = |stage: usize| {
            let mut object = OsString::from(format!(":{}:./", stage + 1));
            object.push(name);
            // With the filters, a file that Git LFS stores comes as its content.
            let args = [OsStr::new("cat-file"), OsStr::new("--filters"), &object];
            hashes[stage].map_or(Ok(Vec::new()), |_| git.bytes(&args)).map(Bytes::from)
        };
        let stages = [read(0)?, read(1)?, read(2)?];
        let [base, ours, theirs] = stages.clone().map(|bytes| shell.take(path, Version::decode(bytes, context)));
        let present = if path.exists() { files::read(path)? } else { Bytes::default() };
        Ok(Unmerged {
            path: path.to_owned(),
            versions: [base?, ours?, theirs?],
            names: side_names(&git, Revisions::in_progress(&git).as_ref()),
            is_untouched: stages.contains(&present),
            has_later_work: false,
            source: Some(Source::of_file(path, &present)),
            present,
            choices_file: choices_file(&git, hashes)?,
        })
    }

    /// The versions in the commits that are being merged, or that the last commit merged.
    fn folder(path: &Path, context: &Context) -> Result<Unmerged> {
        let git = Git::in_folder(path);
        git.require_work_tree()?;
        let stopped = Revisions::in_progress(&git);
        let has_later_work = stopped.is_none() && !git.text(&["status", "--porcelain", "--", "."])?.is_empty();
        let Some(commits) = stopped.or_else(|| Revisions::of_last_merge(&git)) else {
            let refusal = Error::new(GIT, "no merge or rebase has stopped, and the last commit is not a merge");
            return Err(refusal.with_remedy("name a file instead"));
        };
        let project = folder::open(path, context).ok().map(|opened| opened.value);
        Ok(Unmerged {
            path: path.to_owned(),
            versions: FolderHistory::of(path, context).projects(&commits)?.map(Version::Project),
            names: side_names(&git, Some(&commits)),
            present: project.as_ref().and_then(|project| encode_project(project).ok()).unwrap_or_default().into(),
            source: project.and_then(|project| project.source().cloned()),
            is_untouched: false,
            has_later_work,
            choices_file: choices_file(&git, [commits.base.as_deref(), Some(&commits.ours), Some(&commits.theirs)])?,
        })
    }

    pub(super) fn write(
        &self,
        mut transaction: Transaction,
        merged: &Merged<Version>,
        backup: Backup,
        shell: &mut Shell,
    ) -> Result<Written> {
        if let Some(source) = &self.source {
            transaction.expect(source);
        }
        // Over whatever the merge left in a folder: conflict markers, and files that no index names.
        let mut options = folder::Options::default();
        options.force = true;
        options.sweep = Some(true);
        let folder_options = self.path.is_dir().then_some(&options);
        let saved = save_version_in(&mut transaction, &merged.result, &self.path, folder_options, backup);
        let written = shell.take(&self.path, saved)?;
        if !transaction.is_dry_run() {
            let lines: String = merged.settled.iter().map(|(it, side)| format!("{}={side}\n", it.id)).collect();
            transaction.create_folder(self.choices_file.with_file_name(""))?;
            transaction.write(&self.choices_file, Backup::NotNeeded, lines.as_bytes())?;
        }
        transaction.commit()?;
        Ok(written)
    }

    pub(super) fn earlier_choices(&self) -> Option<MergeOptions> {
        let mut options = MergeOptions::default();
        let text = std::fs::read_to_string(&self.choices_file).ok()?;
        options.take = text.lines().filter_map(|line| parse_choice(line).ok()).collect();
        Some(options)
    }
}

/// Why a file of which git lacks our version or theirs cannot be merged.
fn nothing_to_merge(path: &Path, hashes: [Option<&str>; 3]) -> Error {
    if hashes == [None; 3] {
        return Error::new(GIT, "git has no conflict in this file").with_remedy("`git status` lists the unmerged ones");
    }
    let remedy = match folder::holding(path) {
        Some(folder) => format!("run `awaken resolve \"{}\"`", folder.display()),
        None => "keep it with `git add`, or delete it with `git rm`".to_owned(),
    };
    Error::new(GIT, "one side deleted this file").with_remedy(remedy)
}

fn choices_file(git: &Git, hashes: [Option<&str>; 3]) -> Result<PathBuf> {
    git.own_file(&format!("awaken-choices/{}", hashes.map(Option::unwrap_or_default).join("-")))
}

fn side_names(git: &Git, commits: Option<&Revisions>) -> [String; 2] {
    let name = |commit: &str| git.text(&["name-rev", "--name-only", "--always", commit]).ok();
    let ours = git.text(&["symbolic-ref", "--short", "HEAD"]).ok().or_else(|| name("HEAD"));
    let theirs = commits.and_then(|commits| name(&commits.theirs));
    [(Side::Ours, ours), (Side::Theirs, theirs)]
        .map(|(side, name)| name.map_or(side.to_string(), |name| format!("{side} ({name})")))
}
