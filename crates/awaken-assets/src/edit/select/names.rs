//! The entities that match each step of some paths, so that following one of those paths scans nothing.

use std::collections::{HashMap, HashSet};

use awaken_core::SceneTree;
use awaken_core::internal::{PathStep, split_path};

use crate::pattern::matches_parts;

#[derive(Default)]
pub(super) struct NameIndex {
    by_name: HashMap<String, Matches>,
    /// By the text around each `*`.
    by_pattern: HashMap<Vec<String>, Matches>,
    /// How many of the scene's entities it has seen.
    indexed: usize,
}

/// The entities that one step matches, in list order.
#[derive(Default)]
struct Matches {
    all: Vec<usize>,
    by_parent: HashMap<Option<usize>, Vec<usize>>,
    /// Those that come first under their parent, those that come second, and so on.
    by_ordinal: Vec<Vec<usize>>,
}

impl Matches {
    fn push(&mut self, entity: usize, parent: Option<usize>) {
        self.all.push(entity);
        let siblings = self.by_parent.entry(parent).or_default();
        match self.by_ordinal.get_mut(siblings.len()) {
            Some(entities) => entities.push(entity),
            None => self.by_ordinal.push(vec![entity]),
        }
        siblings.push(entity);
    }
}

impl NameIndex {
    pub(super) fn for_paths<'a>(paths: impl Iterator<Item = &'a str>) -> NameIndex {
        let mut index = NameIndex::default();
        for path in paths.collect::<HashSet<_>>() {
            for step in split_path(path) {
                let PathStep::Name { parts, .. } = step else { continue };
                match &parts[..] {
                    [name] => index.by_name.insert(name.clone(), Matches::default()),
                    _ => index.by_pattern.insert(parts, Matches::default()),
                };
            }
            // The whole text is also tried as a name.
            index.by_name.insert(path.to_owned(), Matches::default());
        }
        index
    }

    /// Takes in the entities that `tree` has gained.
    pub(super) fn update(&mut self, tree: &SceneTree) {
        if self.by_name.is_empty() {
            return;
        }
        for (index, entity) in tree.entities().iter().enumerate().skip(self.indexed) {
            let name = entity.name();
            let parent = tree.hierarchy().parent(index);
            if let Some(matches) = self.by_name.get_mut(&*name) {
                matches.push(index, parent);
            }
            for (parts, matches) in &mut self.by_pattern {
                if matches_parts(parts, &name) {
                    matches.push(index, parent);
                }
            }
        }
        self.indexed = tree.entities().len();
    }

    /// What a step matches at any depth; `None` if that is not indexed.
    pub(super) fn anywhere(&self, parts: &[String], ordinal: Option<usize>) -> Option<Vec<usize>> {
        let matches = self.matches(parts, ordinal)?;
        Some(match ordinal {
            Some(ordinal) => matches.by_ordinal.get(ordinal - 1).cloned().unwrap_or_default(),
            None => matches.all.clone(),
        })
    }

    /// What a step matches among the children of `parents`; `None` if that is not indexed.
    pub(super) fn under(
        &self,
        parents: &[Option<usize>],
        parts: &[String],
        ordinal: Option<usize>,
    ) -> Option<Vec<usize>> {
        let matches = self.matches(parts, ordinal)?;
        let families = parents.iter().filter_map(|parent| matches.by_parent.get(parent));
        Some(match ordinal {
            Some(ordinal) => families.filter_map(|siblings| siblings.get(ordinal - 1)).copied().collect(),
            None => families.flatten().copied().collect(),
        })
    }

    fn matches(&self, parts: &[String], ordinal: Option<usize>) -> Option<&Matches> {
        match (parts, ordinal) {
            ([name], _) => self.by_name.get(name),
            (_, None) => self.by_pattern.get(parts),
            // An ordinal counts the siblings of one name, and a pattern matches several names.
            (_, Some(_)) => None,
        }
    }
}
