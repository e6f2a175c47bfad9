//! Which equal skeletons can become one. A skeleton's id also says which clips ship, and which Animator moves an entity.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use awaken_core::components::{Animator, Joint, MeshRenderer};
use awaken_core::{Component, Hierarchy, Json, SceneEntity};

use crate::equality::{first_equal, without_own_id};
use crate::info::{ClipInfo, SkinInfo};
use crate::{AssetId, Document, Table};

/// Splits groups of equal skeletons into those that nothing tells apart.
pub(super) fn interchangeable<'a>(document: &Document, groups: &[Vec<&'a AssetId>]) -> Vec<Vec<&'a AssetId>> {
    let numbered = groups.iter().enumerate().flat_map(|(group, all)| all.iter().map(move |it| (&*it.id, group)));
    let mut uses = Uses { document, groups: numbered.collect(), graphless: HashSet::new(), nested: HashSet::new() };
    for (_, scene) in document.all_scenes() {
        uses.add_scene(&scene.entities().collect::<Vec<_>>());
    }
    let mut clips = clips_by_skeleton(document);
    let mut split: BTreeMap<_, Vec<&AssetId>> = BTreeMap::new();
    for (group, skeletons) in groups.iter().enumerate() {
        for &skeleton in skeletons.iter().filter(|skeleton| !uses.nested.contains(&skeleton.id)) {
            let shipped_with_it = clips.remove(&skeleton.id).filter(|_| uses.graphless.contains(&group));
            split.entry((group, shipped_with_it)).or_default().push(skeleton);
        }
    }
    split.into_values().collect()
}

/// For each skeleton, its clips as numbers. Those that become one if their skeletons do have the same.
fn clips_by_skeleton(document: &Document) -> HashMap<String, BTreeSet<usize>> {
    let mut skeletons = Vec::new();
    let mut contents = Vec::new();
    for table in [Table::Clips, Table::RigClips] {
        for (id, record) in document.records(table) {
            let mut content = without_own_id(record, &id);
            content.remove("name");
            content.remove("skeleton");
            contents.push(if table == Table::Clips { content } else { Json::from(&*id) });
            skeletons.push(ClipInfo::new(record).skeleton().unwrap_or_default().into_owned());
        }
    }
    let mut clips: HashMap<String, BTreeSet<usize>> = HashMap::new();
    for (skeleton, number) in skeletons.into_iter().zip(first_equal(Table::Clips, &contents, document.limits())) {
        clips.entry(skeleton).or_default().insert(number);
    }
    clips
}

struct Uses<'a> {
    document: &'a Document,
    /// The group of each skeleton that has an equal.
    groups: HashMap<&'a str, usize>,
    /// The groups with a skeleton whose Animator has no graph, and so may play any of its clips.
    graphless: HashSet<usize>,
    /// The skeletons that only their ids keep apart: an entity follows one, under an Animator of the other.
    nested: HashSet<String>,
}

impl Uses<'_> {
    fn add_scene(&mut self, entities: &[SceneEntity]) {
        // For each group, the skeletons of the Animators on the way down, and the depth and group of each of those.
        let mut above: HashMap<usize, Vec<String>> = HashMap::new();
        let mut entered: Vec<(usize, usize)> = Vec::new();
        for (index, depth) in Hierarchy::of(entities).value.depth_first() {
            while let Some((_, group)) = entered.pop_if(|(entered, _)| *entered >= depth) {
                above.get_mut(&group).and_then(Vec::pop);
            }
            let entity = &entities[index];
            self.add_follower(text::<Joint>(entity, "skeleton"), &above);
            if let Some(skeleton) = text::<Animator>(entity, "skeleton")
                && let Some(&group) = self.groups.get(&*skeleton)
            {
                if text::<Animator>(entity, "graph").is_none() {
                    self.graphless.insert(group);
                }
                above.entry(group).or_default().push(skeleton);
                entered.push((depth, group));
            }
            let skin = text::<MeshRenderer>(entity, "skin");
            let skin = skin.and_then(|skin| self.document.record(&AssetId::new(Table::Skins, skin)));
            self.add_follower(skin.and_then(|skin| SkinInfo::new(skin).skeleton()).map(String::from), &above);
        }
    }

    fn add_follower(&mut self, skeleton: Option<String>, above: &HashMap<usize, Vec<String>>) {
        if let Some(skeleton) = skeleton
            && let Some(nearest) = self.groups.get(&*skeleton).and_then(|group| above.get(group)?.last())
            && *nearest != skeleton
        {
            self.nested.extend([skeleton, nearest.clone()]);
        }
    }
}

fn text<C: Component>(entity: &SceneEntity, field: &str) -> Option<String> {
    entity.component(C::NAME)?.get(field)?.as_str().filter(|text| !text.is_empty()).map(String::from)
}
