//! The entities of one version that have no partner, in an inverted index by what they look like.

use foldhash::HashMap;

use crate::scene::fingerprint::Fingerprint;

/// A part of a [`Fingerprint`] by which one entity can resemble another.
///
/// A parent is always given as the old entity, or as `None` for the scene, so that both versions have the same keys.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Feature {
    Name(u64),
    NameAndContent(u64, u64),
    NameAndKind(u64, u64),
    Rest(u64),
    NameUnder(Option<usize>, u64),
    ContentUnder(Option<usize>, u64),
    TransformUnder(Option<usize>, u64),
    RestUnder(Option<usize>, u64),
}

#[derive(Default)]
pub(super) struct Unmatched {
    by_feature: HashMap<Feature, Vec<usize>>,
}

impl Unmatched {
    /// `old_parent` is `None` when the entity's parent is not in the old version.
    pub(super) fn add(&mut self, entity: usize, fingerprint: &Fingerprint, old_parent: Option<Option<usize>>) {
        let &Fingerprint { name, kind, content, transform, rest, .. } = fingerprint;
        let mut index = |feature| self.by_feature.entry(feature).or_default().push(entity);
        index(Feature::Name(name));
        index(Feature::NameAndContent(name, content));
        index(Feature::NameAndKind(name, kind));
        index(Feature::Rest(rest));
        if let Some(parent) = old_parent {
            index(Feature::NameUnder(parent, name));
            index(Feature::ContentUnder(parent, content));
            index(Feature::TransformUnder(parent, transform));
            index(Feature::RestUnder(parent, rest));
        }
    }

    pub(super) fn has(&self, feature: Feature) -> bool {
        self.by_feature.contains_key(&feature)
    }

    /// The entities that have `feature`, from the top down.
    pub(super) fn with(&self, feature: Feature) -> &[usize] {
        self.by_feature.get(&feature).map_or(&[], Vec::as_slice)
    }
}
