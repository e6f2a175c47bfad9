//! The edits that commits made to projects and scenes: each as one file's content before and after.
//!
//! A merge commit is no edit, since it may have kept numbers that the editor would have changed. Of an unpacked folder
//! only the scene files are read. Invariant: two versions are in memory at a time, however long the history.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::PathBuf;

use awaken_assets::codes::GIT;
use awaken_assets::core::{Context, Diagnostic, Error, Outcome, Result, json};
use awaken_assets::files::real_path;
use awaken_diff::Version;

use super::command::{Git, path_of};
use super::store::Store;
use crate::text::count;

/// Where an unpacked folder has scenes.
const SCENE_PARTS: [&str; 3] = ["scene.json", "scenes", "prefabs"];

/// A file at one commit.
#[derive(Clone)]
struct Blob {
    hash: String,
    /// From the repository's top.
    path: PathBuf,
}

/// What one commit did to one file.
struct Edit {
    commit: String,
    /// `None` if it added the file.
    old: Option<Blob>,
    new: Blob,
}

/// Calls `visit` with the versions before and after each edit of `paths`, on any branch, and counts the edits.
pub(crate) fn for_each_edit(
    paths: &[PathBuf],
    context: &Context,
    mut visit: impl FnMut(&Version, &Version),
) -> Result<Outcome<usize>> {
    let mut warnings = Vec::new();
    let mut visited = 0;
    for (top, paths) in by_repository(paths)? {
        let git = Git::in_folder(&top);
        let listing = context.phase("Listing commits", 0);
        let edits = list_edits(&git, paths)?;
        drop(listing);
        let mut reader = Reader::new(&git, &edits, context);
        let phase = context.phase("Reading history", edits.len());
        let mut seen = HashSet::new();
        for edit in &edits {
            if let Some(old) = &edit.old
                && old.hash != edit.new.hash
                && seen.insert((&old.hash, &edit.new.hash))
                && let Some(new) = reader.open(&edit.new)
                && let Some(old) = reader.open_latest(old)
            {
                visit(&old, &new);
                visited += 1;
            }
            phase.advance();
        }
        warnings.extend(reader.warning());
        if git.text(&["rev-parse", "--is-shallow-repository"])? == "true" {
            let warning = Diagnostic::warning(GIT, "this clone is shallow, so its history has less to tell");
            warnings.push(warning.with_remedy("run `git fetch --unshallow`").in_file(&top));
        }
    }
    Ok(Outcome::new(visited, warnings))
}

/// The paths at which scenes stand, by the top of their work tree and from there.
fn by_repository(paths: &[PathBuf]) -> Result<BTreeMap<PathBuf, BTreeSet<PathBuf>>> {
    let mut places: HashMap<PathBuf, (PathBuf, PathBuf)> = HashMap::new();
    let mut repositories: BTreeMap<PathBuf, BTreeSet<PathBuf>> = BTreeMap::new();
    for path in paths {
        // Git has a link's target, if it has anything.
        path.metadata().map_err(|error| Error::from(error).in_file(path))?;
        let real = real_path(path);
        let (folder, names) = match (real.parent(), real.file_name()) {
            (Some(parent), Some(name)) if !real.is_dir() => (parent, vec![name]),
            _ => (&*real, SCENE_PARTS.map(OsStr::new).to_vec()),
        };
        if !places.contains_key(folder) {
            let git = Git::in_folder(folder);
            let ask = |flag| git.path(&["rev-parse", flag]).map_err(|error| error.in_file(path));
            let (top, prefix) = (ask("--show-toplevel")?, ask("--show-prefix")?);
            places.insert(folder.to_owned(), (top, prefix));
        }
        let (top, prefix) = &places[folder];
        repositories.entry(top.clone()).or_default().extend(names.iter().map(|name| prefix.join(name)));
    }
    Ok(repositories)
}

/// The edits at or under `paths`, and under the names that those files had before. Each file's newest comes first.
fn list_edits(git: &Git, mut paths: BTreeSet<PathBuf>) -> Result<Vec<Edit>> {
    let mut edits = Vec::new();
    let mut searched = BTreeSet::new();
    while !paths.is_empty() {
        // A branch that is yet to be merged has the renumberings that matter most.
        let walk = ["rev-list", "--no-merges", "--full-history", "--ignore-missing", "--branches", "--remotes"];
        let commits = git.bytes(&with_paths(&[&walk[..], &["HEAD", "MERGE_HEAD"]].concat(), &paths))?;
        let found = compare_with_parents(git, &String::from_utf8_lossy(&commits), "AMR", &paths)?;

        // Git sees a rename only if it is shown both paths.
        let added: HashSet<_> =
            found.iter().filter(|it| it.old.is_none()).map(|it| (&it.commit, &it.new.path)).collect();
        let adding: BTreeSet<String> = added.iter().map(|(commit, _)| format!("{commit}\n")).collect();
        let mut renames = compare_with_parents(git, &String::from_iter(adding), "R", &BTreeSet::new())?;
        renames.retain(|rename| added.contains(&(&rename.commit, &rename.new.path)));

        searched.append(&mut paths);
        paths.extend(renames.iter().filter_map(|it| Some(it.old.as_ref()?.path.clone())));
        paths.retain(|path| !path.ancestors().any(|it| searched.contains(it)));
        edits.extend(found.into_iter().chain(renames).filter(|edit| edit.old.is_some()));
    }
    edits.sort_by(|a, b| a.new.path.cmp(&b.new.path));
    Ok(edits)
}

/// What `commits`, one to a line, did at `paths`, or anywhere if there are none. `kinds` are git's status letters.
fn compare_with_parents(git: &Git, commits: &str, kinds: &str, paths: &BTreeSet<PathBuf>) -> Result<Vec<Edit>> {
    let filter = format!("--diff-filter={kinds}");
    let args = ["diff-tree", "--stdin", "-r", "-z", "--raw", "--no-abbrev", "--find-renames", &filter];
    let printed = git.answer(&with_paths(&args, paths), commits)?;

    // A commit's hash, and then for each file `:MODE MODE HASH HASH STATUS`, its path, and after a rename its new one.
    let mut fields = printed.split(|&byte| byte == 0);
    let mut commit = String::new();
    let mut edits = Vec::new();
    while let Some(field) = fields.next() {
        let field = String::from_utf8_lossy(field);
        let [_, mode, old, new, status] = field.split(' ').collect::<Vec<_>>()[..] else {
            commit = field.into_owned();
            continue;
        };
        let old_path = path_of(fields.next().unwrap_or_default());
        let path = if status.starts_with('R') { path_of(fields.next().unwrap_or_default()) } else { old_path.clone() };
        // Not a link or a submodule.
        if mode.starts_with("100") {
            let old = (status != "A").then(|| Blob { hash: old.to_owned(), path: old_path });
            edits.push(Edit { commit: commit.clone(), old, new: Blob { hash: new.to_owned(), path } });
        }
    }
    Ok(edits)
}

fn with_paths<'a>(args: &[&'a str], paths: &'a BTreeSet<PathBuf>) -> Vec<&'a OsStr> {
    let words = ["--literal-pathspecs"].iter().chain(args).chain(&["--"]).map(|&word| OsStr::new(word));
    words.chain(paths.iter().map(|path| path.as_os_str())).collect()
}

/// Opens versions, and passes over those that do not open.
struct Reader<'a> {
    git: &'a Git,
    /// One that reports no progress, since the history has a line of its own.
    context: Context,
    /// By the hash of a version, the edit that made it.
    made_by: HashMap<&'a str, &'a Edit>,
    /// The version before one edit is mostly the version after the next.
    last: Option<(&'a str, Version)>,
    unreadable: HashSet<&'a str>,
    first_failure: Option<(&'a Blob, Error)>,
}

impl<'a> Reader<'a> {
    fn new(git: &'a Git, edits: &'a [Edit], context: &Context) -> Reader<'a> {
        let mut quiet = Context::default();
        quiet.limits = context.limits.clone();
        let changes = edits.iter().filter(|edit| edit.old.as_ref().is_some_and(|old| old.hash != edit.new.hash));
        let made_by = changes.map(|edit| (&*edit.new.hash, edit)).collect();
        Reader { git, context: quiet, made_by, last: None, unreadable: HashSet::new(), first_failure: None }
    }

    /// `blob`, or else the last version before it that opens.
    fn open_latest(&mut self, mut blob: &'a Blob) -> Option<Version> {
        // A revert makes the versions a circle.
        let mut tried = HashSet::new();
        while tried.insert(&blob.hash) {
            if let Some(version) = self.open(blob) {
                return Some(version);
            }
            blob = self.made_by.get(&*blob.hash)?.old.as_ref()?;
        }
        None
    }

    fn open(&mut self, blob: &'a Blob) -> Option<Version> {
        if let Some((_, version)) = self.last.as_ref().filter(|(hash, _)| *hash == blob.hash) {
            return Some(version.clone());
        }
        if self.unreadable.contains(&*blob.hash) {
            return None;
        }
        self.last = None;
        match self.decode(blob) {
            Ok(version) => Some(self.last.insert((&blob.hash, version)).1.clone()),
            Err(error) => {
                self.unreadable.insert(&blob.hash);
                self.first_failure.get_or_insert((blob, error));
                None
            }
        }
    }

    fn decode(&self, blob: &Blob) -> Result<Version> {
        let content = Store::file(self.git, &blob.hash)?;
        json::check_real_content(&content)?;
        Ok(Version::decode(content, &self.context)?.value)
    }

    fn warning(&self) -> Option<Diagnostic> {
        let (blob, error) = self.first_failure.as_ref()?;
        let versions = count(self.unreadable.len(), "past version does", "past versions do");
        let commit = self.made_by.get(&*blob.hash).map(|edit| format!(" in commit {:.10}", edit.commit));
        let first = format!("{}{}", blob.path.display(), commit.unwrap_or_default());
        let cause = error.diagnostic().message.lines().next().unwrap_or_default();
        let message = format!("{versions} not open, such as {first}: {cause}");
        let remedy = "the others were read; if Git LFS has the content, run `git lfs fetch --all`";
        Some(Diagnostic::warning(GIT, message).with_remedy(remedy))
    }
}
