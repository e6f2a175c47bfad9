//! The ids of script sources.
//!
//! A source has its file's name as its id, and its folders too only where that is not enough. Invariant: a source gets
//! the id that an earlier import gave it, also when that started from another folder.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use awaken_assets::core::Diagnostic;
use awaken_assets::files::FileSystem;
use awaken_assets::{AssetId, ProjectBundle, Table};

use super::incoming::{FileKind, Incoming};
use super::options::ImportOptions;
use crate::{codes, media};

pub(super) struct SourceFile<'a> {
    pub(super) file: &'a Incoming,
    pub(super) location: PathBuf,
    /// The id that its file's name gives.
    pub(super) name: String,
    pub(super) id: String,
    is_settled: bool,
}

impl SourceFile<'_> {
    /// The id that it has when seen from each of its folders, from the outermost in.
    fn ids(&self) -> Vec<(&Path, String)> {
        let mut ids = Vec::new();
        let mut id = self.name.clone();
        for folder in self.location.ancestors().skip(1) {
            ids.push((folder, id.clone()));
            id = format!("{}/{id}", media::composed(&folder.file_name().unwrap_or_default().to_string_lossy()));
        }
        ids.reverse();
        ids
    }
}

/// The script sources of one import.
pub(super) struct SourceFiles<'a> {
    pub(super) all: Vec<SourceFile<'a>>,
    by_location: HashMap<PathBuf, usize>,
    /// The folder that new ids start from. It holds all the sources.
    root: PathBuf,
    /// The ids that are settled.
    taken: HashSet<String>,
    project: &'a ProjectBundle,
    prefix: &'a str,
    pub(super) system: &'a FileSystem,
}

impl<'a> SourceFiles<'a> {
    pub(super) fn new(
        files: &[&'a Incoming],
        project: &'a ProjectBundle,
        options: &'a ImportOptions,
    ) -> SourceFiles<'a> {
        let ImportOptions { prefix, file_system: system, .. } = options;
        let mut all = Vec::new();
        for &file in files.iter().filter(|file| matches!(file.kind, FileKind::Media(_))) {
            for (id, _) in file.bundle.records(Table::Scripts) {
                let id = id.into_owned();
                all.push(SourceFile {
                    file,
                    location: system.absolute(&file.path),
                    name: id.clone(),
                    id,
                    is_settled: false,
                });
            }
        }
        all.sort_by(|a, b| a.location.cmp(&b.location));
        all.dedup_by(|a, b| a.location == b.location);
        let mut root = all.first().and_then(|source| source.location.parent()).unwrap_or(Path::new(""));
        for source in &all {
            root = root.ancestors().find(|folder| source.location.starts_with(folder)).unwrap_or(Path::new(""));
        }
        let root = root.to_owned();
        let by_location = all.iter().map(|source| source.location.clone()).zip(0..).collect();
        let mut sources = SourceFiles { all, by_location, root, taken: HashSet::new(), project, prefix, system };
        sources.recall_ids();
        sources.tell_namesakes_apart();
        sources
    }

    /// The position in `all` of the source at `path`.
    pub(super) fn at(&self, path: &Path) -> Option<usize> {
        self.by_location.get(&self.system.absolute(path)).copied()
    }

    /// Gives a source its folders, unless the project knows it without them. Says whether its id changed.
    pub(super) fn add_folders_if_new(&mut self, source: usize) -> bool {
        let SourceFile { name, is_settled, .. } = &self.all[source];
        if *is_settled || self.project_has(name) {
            return false;
        }
        self.add_folders(source);
        true
    }

    fn add_folders(&mut self, source: usize) {
        let ids = self.all[source].ids().into_iter().rev().skip_while(|(folder, _)| !self.root.starts_with(folder));
        if let Some(id) = ids.map(|(_, id)| id).find(|id| !self.taken.contains(id)) {
            self.settle(source, id);
        }
    }

    fn settle(&mut self, source: usize, id: String) {
        self.taken.insert(id.clone());
        self.all[source].id = id;
        self.all[source].is_settled = true;
    }

    /// An earlier import started from a folder from which the project has some ids. The one with the most goes first.
    fn recall_ids(&mut self) {
        let mut known: BTreeMap<PathBuf, Vec<(usize, String)>> = BTreeMap::new();
        for (number, source) in self.all.iter().enumerate() {
            for (folder, id) in source.ids().into_iter().filter(|(_, id)| self.project_has(id)) {
                known.entry(folder.to_owned()).or_default().push((number, id));
            }
        }
        // A bare name may be that of any file.
        known.retain(|_, ids| ids.iter().any(|(_, id)| id.contains('/')));
        let mut starts: Vec<_> = known.into_iter().collect();
        starts.sort_by_key(|(_, ids)| std::cmp::Reverse(ids.len()));
        if let Some((start, _)) = starts.first().filter(|(start, _)| self.root.starts_with(start)) {
            self.root.clone_from(start);
        }
        for (source, id) in starts.into_iter().flat_map(|(_, ids)| ids) {
            if !self.all[source].is_settled && !self.taken.contains(&id) {
                self.settle(source, id);
            }
        }
    }

    fn tell_namesakes_apart(&mut self) {
        let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (number, source) in self.all.iter().enumerate() {
            by_name.entry(source.name.clone()).or_default().push(number);
        }
        for (name, group) in by_name {
            // Files that the user named one by one are versions of one asset, and are refused as such.
            let is_found = group.iter().any(|&source| !self.all[source].file.is_named);
            if name == "index" || (group.len() > 1 && is_found) {
                for source in group {
                    if !self.all[source].is_settled {
                        self.add_folders(source);
                    }
                }
            }
        }
    }

    fn project_has(&self, id: &str) -> bool {
        self.project.contains(&AssetId::new(Table::Scripts, format!("{}{id}", self.prefix)))
    }

    /// A warning for each source that gets its folders although the project has a script of its bare name.
    pub(super) fn superseded(&self) -> Vec<Diagnostic> {
        let ids: HashSet<&str> = self.all.iter().map(|source| source.id.as_str()).collect();
        let mut warnings = Vec::new();
        for SourceFile { file, name, id, .. } in &self.all {
            if !ids.contains(name.as_str()) && self.project_has(name) && !self.project_has(id) {
                let cause = format!("this file becomes scripts:{id}, and scripts:{name} stays as it is");
                let remedy = "if that is an older copy, move its users to this one and remove it";
                warnings.push(Diagnostic::warning(codes::SCRIPT_CLASH, cause).with_remedy(remedy).in_file(&file.path));
            }
        }
        warnings
    }
}
