//! From a place in a project to the file and line of its folder.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use awaken_core::json::{self, Kind, Place};
use awaken_core::{Context, Diagnostic, JsonRef, Position};

use super::assemble::Assembly;
use super::disk::{self, Disk};
use super::file_tree::FileTree;
use super::names::PathsByPointer;
use super::{content, tree};
use crate::files::unpacked::has_extension;

/// Moves each finding about the project in `folder` to the file that holds its value, with a pointer into that file
/// and, in JSON or source code, its line. What cannot be placed more exactly stays as it is.
pub fn locate(folder: impl AsRef<Path>, findings: &mut [Diagnostic], context: &Context) {
    let folder = folder.as_ref();
    let _lock = disk::lock(folder);
    let Ok(files) = Disk::scan(folder) else { return };
    let Assembly { document, paths, .. } = Assembly::of(&files, &context.limits);
    let mut holders = Holders { document: document.view(), paths: &paths, children: HashMap::new() };

    let mut by_file: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, found) in findings.iter_mut().enumerate().filter(|(_, found)| found.position.is_none()) {
        let path = match found.file.as_deref().filter(|&file| file != folder) {
            Some(_) if found.pointer.is_empty() => None,
            Some(file) => paths.values().find(|path| folder.join(path) == file).cloned(),
            None => holders.of(&found.pointer).map(|(path, depth)| {
                found.file = Some(folder.join(path));
                found.pointer = Place::split_at(&found.pointer, depth).1.to_owned();
                path.to_owned()
            }),
        };
        if let Some(path) = path {
            by_file.entry(path).or_default().push(index);
        }
    }

    for (path, indices) in by_file {
        let mut in_file: Vec<Diagnostic> = indices.iter().map(|&index| findings[index].clone()).collect();
        if content::is_text_file(&path) {
            for found in &mut in_file {
                found.position = found.line_in_source.map(|line| Position::Text { line, column: 1 });
            }
        } else if has_extension(&path, "json")
            && let Ok(Some(bytes)) = files.read(&path)
        {
            json::locate(&bytes, &mut in_file);
        }
        for (index, found) in indices.into_iter().zip(in_file) {
            findings[index] = found;
        }
    }
}

/// Finds the file that holds a value. A finding counts the items of a list, and `paths` has them by their labels.
struct Holders<'a> {
    document: JsonRef<'a>,
    paths: &'a PathsByPointer,
    /// Of each value that has files below it, the label and value of each child by its key or index.
    children: HashMap<String, HashMap<String, (String, JsonRef<'a>)>>,
}

impl<'a> Holders<'a> {
    /// The innermost file on the way to `pointer`, and how many of its segments lead to that.
    fn of(&mut self, pointer: &str) -> Option<(&'a str, usize)> {
        let mut holder = (self.paths.get("")?.as_str(), 0);
        let mut value = self.document;
        let mut labels = String::new();
        for (depth, segment) in Place::segments(pointer).enumerate() {
            if !self.has_files_below(&labels) {
                break;
            }
            let children = self.children.entry(labels.clone()).or_insert_with(|| children_of(value));
            let Some((label, child)) = children.get(&*segment) else { break };
            value = *child;
            labels = Place::of(&labels).key(label).to_string();
            if let Some(path) = self.paths.get(&labels) {
                holder = (path, depth + 1);
            }
        }
        Some(holder)
    }

    fn has_files_below(&self, labels: &str) -> bool {
        let prefix = format!("{labels}/");
        self.paths.range(prefix.clone()..).next().is_some_and(|(pointer, _)| pointer.starts_with(&prefix))
    }
}

fn children_of(value: JsonRef<'_>) -> HashMap<String, (String, JsonRef<'_>)> {
    let is_list = value.kind() == Kind::Array;
    let mut children = HashMap::new();
    for (index, (label, child)) in tree::labelled(value).enumerate() {
        let segment = if is_list { index.to_string() } else { label.to_string() };
        children.insert(segment, (label.into_owned(), child));
    }
    children
}
