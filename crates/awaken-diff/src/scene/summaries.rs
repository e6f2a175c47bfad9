//! The summaries of many entities, made once for each distinct text. Most entities of two versions are the same.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::summary::{STRUCTURE_KEYS, Summarizer, Summary};
use crate::core::internal::parallel;
use crate::core::{Registry, SceneEntity};
use crate::value::hash;

/// How many entities one job reads.
const BATCH: usize = 2048;

/// One for each entity of each version in turn. `None` if an id or a parent is not a number.
pub(super) fn summarize(versions: &[&[SceneEntity]], registry: &Registry) -> Option<Vec<Arc<Summary>>> {
    let entities: Vec<&SceneEntity> = versions.iter().copied().flatten().collect();
    let positions: Vec<(usize, usize)> = versions.iter().flat_map(|version| 0..version.len()).enumerate().collect();
    let likenesses = parallel::map(&positions, |&(index, position)| {
        let entity = entities[index];
        let is_unchanged = |first: &SceneEntity| first.as_json().view().is_identical(entity.as_json().view());
        if index != position && versions[0].get(position).is_some_and(is_unchanged) {
            return Some(Likeness::Same(position));
        }
        entity.check_numbering().ok().map(|()| Likeness::Hash(hash_of_body(entity)))
    });
    let mut first_with_hash = HashMap::with_capacity(versions.first()?.len());
    let mut candidates = Vec::with_capacity(entities.len());
    for (index, likeness) in likenesses.into_iter().enumerate() {
        candidates.push(match likeness? {
            Likeness::Same(first) => Candidate { index, first, is_certain: true },
            Likeness::Hash(hash) => {
                Candidate { index, first: *first_with_hash.entry(hash).or_insert(index), is_certain: false }
            }
        });
    }
    let own = parallel::map(&candidates.chunks(BATCH).collect::<Vec<_>>(), |batch| {
        let mut summarizer = Summarizer::new(registry);
        let mut own = Vec::with_capacity(batch.len());
        for &Candidate { index, first, is_certain } in *batch {
            let is_copy = is_certain || (index != first && body(entities[index]).eq(body(entities[first])));
            own.push((!is_copy).then(|| Arc::new(summarizer.summary_of(entities[index]))));
        }
        own
    });
    let mut summaries: Vec<Arc<Summary>> = Vec::with_capacity(entities.len());
    for (own, candidate) in own.into_iter().flatten().zip(candidates) {
        summaries.push(own.unwrap_or_else(|| Arc::clone(&summaries[candidate.first])));
    }
    Some(summaries)
}

enum Likeness {
    /// It is written just as this entity of the first version is.
    Same(usize),
    /// Of its body.
    Hash(u64),
}

/// An entity, and the first that may have the same body.
struct Candidate {
    index: usize,
    first: usize,
    is_certain: bool,
}

/// The key and text of each member but the id and the parent.
fn body(entity: &SceneEntity) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
    let members = entity.as_json().members().filter(|(key, _)| !STRUCTURE_KEYS.contains(&&**key));
    members.map(|(key, value)| (key, value.to_text()))
}

fn hash_of_body(entity: &SceneEntity) -> u64 {
    body(entity).fold(0, |before, member| hash((before, member)))
}
