//! The ids that new entities get.

use std::collections::HashSet;

use awaken_core::internal::parallel;
use awaken_core::{Context, Entity, Error, Result, SceneTree, codes};

/// `count` ids after the scene's largest, so that they are positions wherever the old ones are. An id that a broken
/// reference or parent names is passed over, or that would come to mean a new entity.
pub fn free_ids(tree: &SceneTree, count: usize, context: &Context) -> Result<Vec<Entity>> {
    const CHUNK: usize = 1024;
    let chunks: Vec<_> = tree.entities().chunks(CHUNK).collect();
    let scanned = parallel::map(&chunks, |entities| {
        let mut largest = None;
        let mut dangling = Vec::new();
        for entity in *entities {
            largest = largest.max(entity.id().filter(|id| !id.is_sentinel()));
            let mut note = |target: Entity| {
                if tree.hierarchy().index_of(target).is_none() {
                    dangling.push(target);
                }
            };
            entity.visit_references(&context.registry, |target, _| note(target));
            if let Some(parent) = entity.parent() {
                note(parent);
            }
        }
        (largest, dangling)
    });
    let first = scanned.iter().filter_map(|(largest, _)| *largest).max().map_or(0, |largest| largest.id() + 1);
    let dangling: HashSet<Entity> = scanned.into_iter().flat_map(|(_, dangling)| dangling).collect();
    let ids: Vec<Entity> = (first..).map(Entity::from_id).filter(|id| !dangling.contains(id)).take(count).collect();
    if ids.last().is_some_and(|last| last.is_sentinel()) {
        let error = Error::new(codes::LIMIT, format!("the scene has no ids left after {}", first - 1));
        return Err(error.with_remedy("save it in the editor, which numbers its entities from 0"));
    }
    Ok(ids)
}
