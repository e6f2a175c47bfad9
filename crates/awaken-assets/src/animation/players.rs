//! On which skeletons the graphs of a document play each clip.

use std::collections::{BTreeMap, BTreeSet};

use awaken_core::components::Animator;
use awaken_core::internal::RawText;
use awaken_core::{Component, Scene, SceneEntity};

use crate::info::ClipInfo;
use crate::records::AnimGraph;
use crate::{AssetId, Document, Table};

/// The entities of a scene that have a component, with their positions. The others are not decoded.
pub(crate) fn entities_with<C: Component>(scene: &Scene) -> impl Iterator<Item = (usize, SceneEntity)> {
    scene.entities().enumerate().filter(|(_, entity)| {
        // An escape could spell the key.
        let text = entity.as_json().view();
        (text.may_contain(C::NAME) || text.may_contain("\\u")) && entity.component(C::NAME).is_some()
    })
}

impl Document {
    /// The clip with this id, or else the rig clip.
    pub(crate) fn clip_id(&self, id: &str) -> Option<AssetId> {
        [Table::Clips, Table::RigClips].map(|table| AssetId::new(table, id)).into_iter().find(|it| self.contains(it))
    }

    /// The clips that were made for the skeleton with this id, and then the rig clips, which are for any.
    pub fn clips_of_skeleton(&self, id: &str) -> Vec<AssetId> {
        let own = self.records(Table::Clips).filter(|(_, clip)| ClipInfo::new(*clip).skeleton().as_deref() == Some(id));
        let for_any = self.records(Table::RigClips).map(|(clip, _)| AssetId::new(Table::RigClips, clip));
        own.map(|(clip, _)| AssetId::new(Table::Clips, clip)).chain(for_any).collect()
    }

    /// The clips that the graph with this id plays; none if it cannot be read.
    pub(crate) fn clips_of_graph(&self, id: &str) -> BTreeSet<AssetId> {
        let Ok(Some(graph)) = self.try_get::<AnimGraph>(id) else { return BTreeSet::new() };
        graph.states.iter().filter_map(|state| self.clip_id(&state.clip)).collect()
    }

    /// For each clip that the graph of an Animator plays, the skeletons of those Animators.
    pub(crate) fn skeletons_by_clip(&self) -> BTreeMap<AssetId, BTreeSet<String>> {
        let mut by_graph: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (_, scene) in self.all_scenes() {
            for (_, entity) in entities_with::<Animator>(&scene) {
                if let Ok(Some(Animator { graph, skeleton, .. })) = entity.get()
                    && !skeleton.is_empty()
                {
                    by_graph.entry(graph).or_default().insert(skeleton);
                }
            }
        }
        let mut by_clip: BTreeMap<AssetId, BTreeSet<String>> = BTreeMap::new();
        for (graph, skeletons) in by_graph {
            for clip in self.clips_of_graph(&graph) {
                by_clip.entry(clip).or_default().extend(skeletons.iter().cloned());
            }
        }
        by_clip
    }
}
