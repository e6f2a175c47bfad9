//! Which script each import loads.
//!
//! Invariant: an import that could mean two scripts, or that shares a script with the path of another file, loads none.

use std::collections::{BTreeSet, HashMap, HashSet};

use awaken_core::internal::parallel;

use super::index::Index;
use super::reference::Obstacle;
use super::script::imports::{Import, Module};
use crate::info::ScriptInfo;
use crate::located::Located;
use crate::{AssetId, Table};

/// What a path may have after a script's id.
const EXTENSIONS: &[&str] = &[".ts", ".js", ".mts", ".mjs", ".as.ts", ".as.js", ".as", ".c"];

/// What a path leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Script(String),
    /// One of the engine's modules, or an address.
    External,
    /// Nothing, with the reason where there is more to say than that it is absent.
    Missing(Option<Obstacle>),
}

/// The imports of one script, each with its target.
pub(super) type Linked = Vec<(Import, Target)>;

/// Sets of files or folders, by the id of a script.
type ByScript = HashMap<String, BTreeSet<String>>;

/// The imports of every TypeScript script with their targets, by the pointer of the script's record.
pub(super) fn link<'a>(records: &'a [Located<'_>], index: &Index<'_>) -> HashMap<&'a str, Linked> {
    let scripts: Vec<&Located<'_>> = records.iter().filter(|stored| stored.asset.table == Table::Scripts).collect();
    let modules = parallel::map(&scripts, |script| match ScriptInfo::new(script.record).typescript() {
        Some(source) => Module::of(&source),
        None => Module::default(),
    });
    let mut exported_types = HashMap::new();
    let mut linked: Vec<Linked> = Vec::new();
    for (script, module) in scripts.iter().zip(modules) {
        let with_target = |import: Import| {
            let target = resolve(index, &script.asset.id, &import.path);
            (import, target)
        };
        linked.push(module.imports.into_iter().map(with_target).collect());
        exported_types.insert(script.asset.id.as_str(), module.exported_types);
    }

    let folders = folders_by_script(&linked);
    for (script, imports) in scripts.iter().zip(&mut linked) {
        let files = files_by_script(&script.asset.id, imports);
        for (import, target) in imports.iter_mut().filter(|(import, _)| import.runs) {
            let Target::Script(id) = &*target else { continue };
            let obstacle = shared_script(import, id, &files, &folders)
                .or_else(|| exported_type(import, exported_types.get(id.as_str())?));
            if obstacle.is_some() {
                *target = Target::Missing(obstacle);
            }
        }
    }
    scripts.iter().map(|script| script.pointer.as_str()).zip(linked).collect()
}

/// The obstacle if `import` leads to a script that other paths take for another file.
fn shared_script(import: &Import, id: &str, files: &ByScript, folders: &ByScript) -> Option<Obstacle> {
    let rivals = match (files.get(id), folders.get(id)) {
        (Some(files), _) if files.len() > 1 && is_relative_import(&import.path) => files,
        (_, Some(folders)) if folders.len() > 1 && ignored_folder(&import.path, id).is_some() => folders,
        _ => return None,
    };
    Some(Obstacle {
        cause: format!("but scripts:{id} would stand for the files of both {}", first_two(rivals)),
        remedy: "add each file as a script with its folder in its id, or write one path for one script",
    })
}

/// The obstacle if `import` exports one of its target's `types` again as if it were a value.
fn exported_type(import: &Import, types: &HashSet<String>) -> Option<Obstacle> {
    let name = import.passed_on.iter().find(|name| types.contains(*name))?;
    Some(Obstacle {
        cause: format!("to export {name} again, which is only a type and is not there when the game runs"),
        remedy: "write `export type` for it",
    })
}

/// For each script, the folders that imports expect it in although its id has none.
fn folders_by_script(linked: &[Linked]) -> ByScript {
    let mut folders = ByScript::new();
    for (import, target) in linked.iter().flatten().filter(|(import, _)| import.runs) {
        if let Target::Script(id) = target
            && let Some(folder) = ignored_folder(&import.path, id)
        {
            folders.entry(id.clone()).or_default().insert(folder.to_owned());
        }
    }
    folders
}

/// The files that the relative imports of one script name, by the script that they lead to.
fn files_by_script(importer: &str, imports: &[(Import, Target)]) -> ByScript {
    let mut files = ByScript::new();
    for (import, target) in imports.iter().filter(|(import, _)| import.runs && is_relative_import(&import.path)) {
        if let Target::Script(id) = target {
            let file = file_of(importer, &import.path);
            files.entry(id.clone()).or_default().insert(file.trim_end_matches("/index").to_owned());
        }
    }
    files
}

fn first_two(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names.into_iter().take(2).map(|name| format!("{:?}", name.as_ref())).collect::<Vec<_>>().join(" and ")
}

/// What `path` leads to, seen from the script with the id `importer`.
pub(super) fn resolve(index: &Index<'_>, importer: &str, path: &str) -> Target {
    if index.get(Table::Scripts, path).is_some() {
        return Target::Script(path.to_owned());
    }
    if path == "awaken" || ["@awaken/", "https://", "http://", "data:"].iter().any(|start| path.starts_with(start)) {
        return Target::External;
    }
    let joined = join(importer, path);
    // Scripts are often brought in without their folders, so those are given up one by one.
    for name in tails(&joined) {
        let as_folder = if name.is_empty() { "index".to_owned() } else { format!("{name}/index") };
        let stems = EXTENSIONS.iter().filter_map(|extension| name.strip_suffix(extension));
        for name in [name].into_iter().chain(stems).chain([as_folder.as_str()]).filter(|name| !name.is_empty()) {
            if index.get(Table::Scripts, name).is_some() {
                return Target::Script(name.to_owned());
            }
            match index.aliased(Table::Scripts, name) {
                [] => {}
                [only] => return Target::Script(only.id.clone()),
                several => {
                    let ids = first_two(several.iter().map(|script| &script.id));
                    let cause = format!("but the scripts {ids} are both called so");
                    return Target::Missing(Some(Obstacle { cause, remedy: "import one by its id" }));
                }
            }
        }
    }
    Target::Missing(None)
}

/// `path`, and then what is left of it without each of its folders, as far as those can matter.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    const MAX_FOLDERS: usize = 32;
    let starts: Vec<usize> = path.rmatch_indices('/').take(MAX_FOLDERS).map(|(slash, _)| slash + 1).collect();
    [path].into_iter().chain(starts.into_iter().rev().map(move |start| &path[start..]))
}

/// The id that a script would need for `path` to load it.
pub(super) fn wanted_id(importer: &str, path: &str) -> String {
    file_of(importer, path).trim_start_matches("../").to_owned()
}

/// A path in the style of `old` by which `importer` loads the script `id`.
pub(crate) fn path_to(index: &Index<'_>, importer: &str, old: &str, id: &str) -> String {
    let up = "../".repeat(importer.matches('/').count());
    let start = if !is_relative_import(old) {
        ""
    } else if up.is_empty() {
        "./"
    } else {
        &up
    };
    let path = format!("{start}{id}{}", &old[without_extension(old).len()..]);
    if loads(index, importer, &path, id) { path } else { id.to_owned() }
}

/// The script that an import of `path` leads to, seen from the script with the id `importer`.
pub fn imported_script(index: &Index<'_>, importer: &str, path: &str) -> Option<AssetId> {
    match resolve(index, importer, path) {
        Target::Script(id) => Some(AssetId::new(Table::Scripts, id)),
        _ => None,
    }
}

/// Whether `path`, seen from `importer`, leads to the script `id`.
pub(crate) fn loads(index: &Index<'_>, importer: &str, path: &str, id: &str) -> bool {
    matches!(resolve(index, importer, path), Target::Script(found) if found == id)
}

/// Whether the path of an import starts in the folder of its importer, as `./door` and `..` do.
pub fn is_relative_import(path: &str) -> bool {
    matches!(path.split('/').next(), Some("." | ".."))
}

fn without_extension(path: &str) -> &str {
    let stems = EXTENSIONS.iter().filter_map(|extension| path.strip_suffix(extension));
    stems.min_by_key(|stem| stem.len()).unwrap_or(path)
}

fn file_of(importer: &str, path: &str) -> String {
    without_extension(&join(importer, path)).to_owned()
}

/// A relative path starts in the folder of the importer's id. Each `..` that leaves the outermost folder stays.
fn join(importer: &str, path: &str) -> String {
    let folder = match importer.rsplit_once('/') {
        Some((folder, _)) if is_relative_import(path) => folder,
        _ => "",
    };
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(path.split('/')) {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => {
                segments.pop();
            }
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}

/// The folder that `path` names just before the part that `id` stands for.
fn ignored_folder<'a>(path: &'a str, id: &str) -> Option<&'a str> {
    let is_folder_index = id.ends_with("/index") && !without_extension(path).ends_with("/index");
    let length = id.split('/').count() - usize::from(is_folder_index);
    // `@/` and `~/` are what projects usually call their root.
    path.rsplit('/').nth(length).filter(|folder| !["", ".", "..", "@", "~"].contains(folder))
}
