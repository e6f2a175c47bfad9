//! `REV:PATH`: a file or an unpacked folder, as a commit or the index has it.

use std::path::{Component, Path, PathBuf};

use awaken_assets::codes::GIT;
use awaken_assets::core::{Bytes, Context, Error, Result};
use awaken_assets::files::{FileSystem, real_path};
use awaken_assets::folder::{self, FileMap};
use awaken_toolkit::interop::{Files, MemoryFiles};
use awaken_toolkit::{COMPONENTS_FILE, DescribedComponents, Input};

use super::command::Git;
use super::listing::{Listing, Target};
use super::projects::PROJECT_FILE;
use super::repository::Repository;
use super::store::Store;
use crate::windows::with_slashes;

pub(crate) struct Revision {
    repository: Repository,
    /// As it was given.
    name: String,
    /// What stands before the path, such as `HEAD~1:` or `:2:`.
    prefix: String,
    /// From the top, without `.` and `..`.
    path: String,
    /// Of the whole repository, since a link or a description may lie outside the path.
    files: Listing,
    /// Where the current folder is, from the top.
    current_folder: String,
}

/// Splits `REV:PATH` after the colon, where git does. `None` for what can only be a path.
fn split(name: &str) -> Option<(&str, &str)> {
    let has_drive = matches!(name.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
        || matches!(Path::new(name).components().next(), Some(Component::Prefix(_)));
    if has_drive || name.starts_with(['/', '\\', '.']) {
        return None;
    }
    if let [b':', b'0'..=b'3', b':', ..] = name.as_bytes() {
        return name.split_at_checked(3);
    }
    // As in `main@{2026-01-01 12:00}:game`.
    let mut open_braces = 0_usize;
    for (position, character) in name.char_indices() {
        match character {
            '{' => open_braces += 1,
            '}' => open_braces = open_braces.saturating_sub(1),
            ':' if open_braces == 0 => return name.split_at_checked(position + 1),
            _ => {}
        }
    }
    None
}

impl Revision {
    /// `None` if `argument` is a path: a file has that name, or it has no revision's form.
    pub(crate) fn find(argument: &Path) -> Result<Option<Revision>> {
        match argument.to_str().and_then(split) {
            Some((prefix, path)) if argument.symlink_metadata().is_err() => {
                Revision::list(prefix, path).map(Some).map_err(|error| error.in_file(argument))
            }
            _ => Ok(None),
        }
    }

    /// Whether git knows `argument` as a commit, so that it may have been meant as one.
    pub(crate) fn is_bare(argument: &Path) -> bool {
        let name = argument.to_str().filter(|name| !name.starts_with(['-', '^']));
        name.is_some_and(|name| Git::in_folder(Path::new(".")).hash_of(&format!("{name}^{{commit}}")).is_some())
    }

    fn list(prefix: &str, given: &str) -> Result<Revision> {
        let here = Path::new(".");
        let repository = Repository::around(here).map_err(|error| {
            let cause = format!("no file has this name, and as REV:PATH: {}", error.diagnostic().message);
            Error::new(GIT, cause).with_remedy("check the path, or run this in a git work tree")
        })?;
        let current_folder = Git::in_folder(here).text(&["rev-parse", "--show-prefix"])?;
        let path = from_top(&with_slashes(Path::new(given)).to_string_lossy(), &current_folder)?;
        let files = match prefix {
            ":" | ":0:" | ":1:" | ":2:" | ":3:" => in_index(&repository, &path, prefix)?,
            _ => whole().in_tree(&repository, &tree_of(&repository.git, prefix.trim_end_matches(':'))?)?,
        };
        let is_folder = |path: &String| files.contains_key(&format!("{}{PROJECT_FILE}", as_folder(path)));
        let path = Store::link_target(&repository.git, &files, &path)?.filter(is_folder).unwrap_or(path);
        let name = format!("{prefix}{given}");
        let mut above = Path::new(&path).ancestors().filter(|it| !it.as_os_str().is_empty());
        let nested = above.find(|it| repository.top().join(it).join(".git").exists()).map(Path::to_owned);
        let revision = Revision { repository, name, prefix: prefix.to_owned(), path, files, current_folder };
        match nested {
            Some(nested) if !revision.exists() => {
                Err(Error::new(GIT, format!("{} is a repository of its own", nested.display()))
                    .with_remedy("run this in there"))
            }
            _ => Ok(revision),
        }
    }

    /// Whether there is a file or an unpacked folder at the path.
    pub(crate) fn exists(&self) -> bool {
        self.has(&self.path)
    }

    fn has(&self, path: &str) -> bool {
        self.files.contains_key(path) || self.files.contains_key(&format!("{}{PROJECT_FILE}", as_folder(path)))
    }

    /// Where the path is in the work tree, without links above it.
    pub(crate) fn place(&self) -> PathBuf {
        real_path(self.repository.top()).join(&self.path)
    }

    /// Whether a sparse checkout leaves any of it out of the work tree.
    pub(crate) fn is_left_out(&self) -> Result<bool> {
        Ok(!Target::folder(Path::new(&self.path)).left_out(&self.repository)?.is_empty())
    }

    /// It is an error if it does not [exist](Self::exists).
    pub(crate) fn read(&self, context: &Context) -> Result<Input> {
        let input = match (self.exists(), self.files.contains_key(&self.path)) {
            (false, _) => Err(self.missing()),
            (true, true) => self.file(context),
            (true, false) => self.folder(context),
        };
        input.map_err(|error| error.in_file(&self.name))
    }

    fn missing(&self) -> Error {
        let holder = self.prefix.strip_suffix(':').filter(|it| !self.prefix.starts_with(':') && !it.is_empty());
        let (holder, folder) = (holder.unwrap_or("the index"), as_folder(&self.path));
        let cause = if self.files.keys().any(|it| it.starts_with(&folder)) {
            format!("in {holder}, this folder has no {PROJECT_FILE}")
        } else {
            format!("{holder} has no such file or folder")
        };
        let remedy = if self.has(&format!("{}{}", self.current_folder, self.path)) {
            format!("the path counts from the top of the repository, so write {}./{}", self.prefix, self.path)
        } else {
            "check the path, which counts from the top of the repository unless it starts with ./".to_owned()
        };
        Error::new(GIT, cause).with_remedy(remedy)
    }

    fn file(&self, context: &Context) -> Result<Input> {
        let content = read_one(&self.repository.git, &self.files, &self.path)?;
        let folder = self.path.rsplit_once('/').map_or(String::new(), |(folder, _)| as_folder(folder));
        let beside = self.files.keys().filter_map(|path| Some((path.strip_prefix(&folder)?, path.as_bytes().to_vec())));
        let side_files = SideFiles {
            git: Git::in_folder(self.repository.top()),
            paths: beside.collect(),
            files: self.files.clone(),
        };
        Ok(Input::from_bytes(&self.name, content, context).with_files(side_files))
    }

    fn folder(&self, context: &Context) -> Result<Input> {
        let (folder, mut store) = (as_folder(&self.path), Store::new(&self.repository.git));
        let mut read = |is_wanted: &dyn Fn(&str) -> bool| -> Result<FileMap> {
            let files = store.read(&self.files, |path| path.strip_prefix(&folder).is_some_and(is_wanted))?;
            Ok(files.into_iter().map(|(path, content)| (path[folder.len()..].to_owned(), content)).collect())
        };
        // The folder may hold much else, above all at the top of a repository. But an index may name any file.
        let mut files = read(&folder::may_be_part)?;
        if folder::paths_by_pointer(&files, context).values().any(|path| !files.contains_key(path)) {
            files = read(&|_| true)?;
        }
        // Messages call a file by its path in the map, which cannot pass through a hidden folder.
        let top = format!("{}{folder}", self.prefix);
        if !top.contains("/.") && !top.contains('\\') {
            let top = as_folder(top.trim_end_matches('/'));
            files = files.into_iter().map(|(path, content)| (format!("{top}{path}"), content)).collect();
        }
        Ok(Input::from_files(&self.name, files, context))
    }

    /// Those that a checkout of the revision would be read with.
    pub(crate) fn components(&self) -> Result<DescribedComponents> {
        let (path, unpacked) = (Path::new(&self.path), folder::default_folder(&self.path));
        let is_near = |file: &str| {
            let (folder, name) = file.rsplit_once('/').unwrap_or(("", file));
            [COMPONENTS_FILE, PROJECT_FILE].contains(&name)
                && (path.starts_with(folder) || unpacked == Path::new(folder))
        };
        let near = Store::new(&self.repository.git).read(&self.files, is_near)?;
        let described = DescribedComponents::near(&FileSystem::of(&near)?, path)?;
        Ok(described.renamed(|file| format!("{}{}", self.prefix, file.display()).into()))
    }

    pub(crate) fn name(&self) -> &Path {
        Path::new(&self.name)
    }
}

/// The files that a model names, each fetched when it is asked for.
struct SideFiles {
    git: Git,
    /// Finds a name as a folder would. Each file's content is its path from the top.
    paths: MemoryFiles,
    files: Listing,
}

impl Files for SideFiles {
    fn read(&self, name: &str) -> Result<Bytes> {
        read_one(&self.git, &self.files, &String::from_utf8_lossy(&self.paths.read(name)?))
    }
}

fn read_one(git: &Git, files: &Listing, path: &str) -> Result<Bytes> {
    Store::new(git).read(files, |it| it == path)?.remove(path).ok_or_else(|| {
        Error::new(GIT, format!("{path} is a link that leads to no file of the revision"))
            .with_remedy("name its target")
    })
}

fn whole() -> Target {
    Target::folder(Path::new(""))
}

/// What the paths in the folder start with.
fn as_folder(path: &str) -> String {
    if path.is_empty() { String::new() } else { format!("{path}/") }
}

fn from_top(given: &str, current_folder: &str) -> Result<String> {
    let is_relative = matches!(given.split('/').next(), Some("." | ".."));
    let mut parts = Vec::new();
    for part in (if is_relative { current_folder } else { "" }).split('/').chain(given.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.is_empty() => {
                return Err(Error::new(GIT, "this path leads out of the repository").with_remedy("check the path"));
            }
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

fn tree_of(git: &Git, revision: &str) -> Result<String> {
    // No revision starts with a dash, and git would take it for an option.
    let object = if revision.starts_with(['-', '^']) { None } else { git.hash_of(revision) };
    if let Some(tree) = object.and_then(|object| git.hash_of(&format!("{object}^{{tree}}"))) {
        return Ok(tree);
    }
    let cause = format!("no file has this name, and git knows no revision \"{revision}\"");
    if git.hash_of(&format!("refs/remotes/origin/{revision}")).is_some() {
        return Err(Error::new(GIT, cause).with_remedy(format!("write origin/{revision}")));
    }
    if git.text(&["rev-parse", "--is-shallow-repository"])? == "true" {
        return Err(Error::new(GIT, format!("{cause} in this shallow clone"))
            .with_remedy("run `git fetch --unshallow`, and fetch a branch that the clone lacks; or give actions/checkout `fetch-depth: 0`"));
    }
    Err(Error::new(GIT, cause).with_remedy("check the name, or fetch it"))
}

/// The index's files, with `path` at the stage that `prefix` names.
fn in_index(repository: &Repository, path: &str, prefix: &str) -> Result<Listing> {
    let (mut files, unmerged) = (whole().staged(repository)?, whole().unmerged(repository)?);
    let stage = match prefix {
        ":1:" => Some(&unmerged.base),
        ":2:" => Some(&unmerged.ours),
        ":3:" => Some(&unmerged.theirs),
        _ => None,
    };
    let (paths, folder) = (unmerged.paths(), as_folder(path));
    let is_unmerged = paths.contains(&path.to_owned());
    let has_unmerged_part = paths.iter().any(|it| it.strip_prefix(&folder).is_some_and(folder::may_be_part));
    let (cause, remedy) = match stage {
        _ if has_unmerged_part => (
            "the index has no whole version of a folder that git could not merge",
            "name a commit, such as HEAD or MERGE_HEAD",
        ),
        None if is_unmerged => {
            ("git could not merge this file", "write :1: for the base, :2: for ours or :3: for theirs")
        }
        Some(_) if !is_unmerged => ("git has no conflict in this file", "`git status` lists the unmerged ones"),
        _ => {
            files.extend(stage.cloned().unwrap_or_default());
            return Ok(files);
        }
    };
    Err(Error::new(GIT, cause).with_remedy(remedy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revision_ends_where_git_ends_it() {
        for (prefix, path) in [
            ("HEAD~1:", "game"),
            ("origin/main:", "a:b"),
            ("main@{2026-01-01 12:00}:", "game"),
            ("HEAD^{/fix: sun}:", ""),
            (":", "game"),
            (":2:", "game"),
            (":", "4:game"),
        ] {
            assert_eq!(split(&format!("{prefix}{path}")), Some((prefix, path)));
        }
        for path in ["game", r"C:\game", "c:/game", "./a:b", "../a:b", "/tmp/a:b", r"\\?\C:\game"] {
            assert_eq!(split(path), None, "{path}");
        }
    }
}
