//! The ways in which a selector's text can be read, of which the first that matches something counts.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use awaken_core::internal::{escape_name, list_some};
use awaken_core::{Error, Result, Scene, SceneTree, nearest_names};

use super::names::NameIndex;
use super::path::{PathPattern, Spelling};
use crate::SceneId;
use crate::edit::codes;
use crate::hint::not_found;

const MAX_SUGGESTIONS: usize = 3;

/// A scene in which entities may be found.
pub(super) struct Candidate<'a> {
    id: &'a SceneId,
    /// Whether it is searched even for a path that does not start with it.
    is_searched: bool,
    tree: Box<dyn Fn() -> &'a SceneTree + 'a>,
    names: Option<&'a NameIndex>,
}

/// For each candidate, the positions of the entities that match.
pub(super) type Matches = Vec<Vec<usize>>;

/// The scenes of a project, each of which is indexed only if it is looked into.
#[derive(Default)]
pub(super) struct Search(Vec<(SceneId, Scene, OnceCell<SceneTree>, bool)>);

impl Search {
    pub(super) fn add_scene(&mut self, scene: Scene, id: SceneId, is_searched: bool) {
        self.0.push((id, scene, OnceCell::new(), is_searched));
    }

    /// What any of the paths matches.
    pub(super) fn run(&self, text: &str, more: &[String]) -> Result<Matches> {
        // With an index of the names, many paths take little longer than one.
        let mut indices = Vec::new();
        if !more.is_empty() {
            for (_, scene, tree, _) in &self.0 {
                let mut names = NameIndex::for_paths(more.iter().map(String::as_str).chain([text]));
                names.update(tree.get_or_init(|| SceneTree::of(scene).value));
                indices.push(names);
            }
        }
        let mut candidates = Vec::new();
        for (index, (id, scene, tree, is_searched)) in self.0.iter().enumerate() {
            let tree = Box::new(move || tree.get_or_init(|| SceneTree::of(scene).value));
            candidates.push(Candidate { id, is_searched: *is_searched, tree, names: indices.get(index) });
        }
        let mut found = search(&candidates, text)?;
        for text in more {
            for (all, entities) in found.iter_mut().zip(search(&candidates, text)?) {
                all.extend(entities);
            }
        }
        if !more.is_empty() {
            for entities in &mut found {
                entities.sort_unstable();
                entities.dedup();
            }
        }
        Ok(found)
    }

    pub(super) fn into_scenes(self, found: Matches) -> impl Iterator<Item = ((SceneId, Scene, SceneTree), Vec<usize>)> {
        let with_matches = self.0.into_iter().zip(found).filter(|(_, entities)| !entities.is_empty());
        with_matches.filter_map(|((id, scene, tree, _), entities)| Some(((id, scene, tree.into_inner()?), entities)))
    }
}

pub(super) fn find_one(id: &SceneId, tree: &SceneTree, names: Option<&NameIndex>, path: &str) -> Result<usize> {
    let entities = search(&[Candidate { id, is_searched: true, tree: Box::new(|| tree), names }], path)?.concat();
    if let [only] = entities[..] {
        return Ok(only);
    }
    let paths = entities.iter().map(|&entity| format!("\"{id}/{}\"", tree.path(entity)));
    let cause = format!("\"{path}\" names {} entities, and one is needed", entities.len());
    let remedy = format!("say which: {}", list_some(paths, MAX_SUGGESTIONS));
    Err(Error::new(codes::AMBIGUOUS_ENTITY, cause).with_remedy(remedy))
}

fn search(candidates: &[Candidate<'_>], text: &str) -> Result<Matches> {
    for spelling in [Spelling::Exact, Spelling::Normalized] {
        let found = after_scene(candidates, text, spelling)
            .or_else(|| in_searched(candidates, &PathPattern::new(text, spelling)))
            .or_else(|| in_searched(candidates, &PathPattern::named(text, spelling)));
        if let Some(found) = found {
            return Ok(found);
        }
    }
    Err(nothing_matches(candidates, text))
}

/// Reads the first step as a scene.
fn after_scene(candidates: &[Candidate<'_>], text: &str, spelling: Spelling) -> Option<Matches> {
    let text = spelling.apply(text);
    any_matches(candidates, |candidate| {
        let path = text.strip_prefix(&*spelling.apply(&candidate.id.to_string()))?.strip_prefix('/')?;
        Some(PathPattern::from_top(path, spelling).matches((candidate.tree)(), candidate.names))
    })
}

fn in_searched(candidates: &[Candidate<'_>], pattern: &PathPattern) -> Option<Matches> {
    any_matches(candidates, |candidate| {
        candidate.is_searched.then(|| pattern.matches((candidate.tree)(), candidate.names))
    })
}

fn any_matches(candidates: &[Candidate<'_>], find: impl Fn(&Candidate<'_>) -> Option<Vec<usize>>) -> Option<Matches> {
    let found: Matches = candidates.iter().map(|candidate| find(candidate).unwrap_or_default()).collect();
    found.iter().any(|entities| !entities.is_empty()).then_some(found)
}

fn nothing_matches(candidates: &[Candidate<'_>], text: &str) -> Error {
    let searched = candidates.iter().filter(|candidate| candidate.is_searched).map(|candidate| candidate.id);
    let scenes = list_some(searched, MAX_SUGGESTIONS);
    let place = if scenes.is_empty() { String::new() } else { format!(" in {scenes}") };
    let near: Vec<String> = suggestions(candidates, text).iter().map(|path| format!("\"{path}\"")).collect();
    let hint = (!near.is_empty()).then(|| format!("did you mean {}?", near.join(" or ")));
    not_found(format!("no entity{place} matches \"{text}\""), hint)
}

/// The paths of entities with the last name of `text`, wherever they are, or else with a name like it.
fn suggestions(candidates: &[Candidate<'_>], text: &str) -> Vec<String> {
    let last = text.rsplit('/').find(|step| !step.trim_matches('*').is_empty()).unwrap_or(text);
    let mut paths = paths_of(candidates, last);
    if paths.is_empty() {
        let entities = candidates.iter().flat_map(|candidate| (candidate.tree)().entities());
        let names: BTreeSet<_> = entities.map(|entity| entity.name()).collect();
        for name in nearest_names(last, names) {
            paths.extend(paths_of(candidates, &escape_name(&name)));
        }
    }
    if paths.is_empty() {
        let scenes = candidates.iter().map(|candidate| candidate.id.to_string());
        paths.extend(nearest_names(last, scenes).iter().map(|scene| format!("{scene}/**")));
    }
    paths.truncate(MAX_SUGGESTIONS);
    paths
}

fn paths_of(candidates: &[Candidate<'_>], step: &str) -> Vec<String> {
    let pattern = PathPattern::new(step, Spelling::Normalized);
    let paths = candidates.iter().flat_map(|candidate| {
        let tree = (candidate.tree)();
        pattern.matches(tree, None).into_iter().map(|entity| format!("{}/{}", candidate.id, tree.path(entity)))
    });
    paths.take(MAX_SUGGESTIONS).collect()
}
