//! A clip on another skeleton than the one that it names.
//!
//! Its channels hold indices, so it fits where each joint that it moves has the same index in both.

use std::collections::HashMap;

use awaken_core::Diagnostic;

use super::joint_map::JointMap;
use crate::info::ClipInfo;
use crate::records::Skeleton;
use crate::validate::codes::WRONG_SKELETON;
use crate::{AssetId, Channel, ClipData, Document, JointRef};

/// Judges and adapts the clips of one document. It compares each two skeletons once.
#[derive(Debug, Default)]
pub struct ClipFitter {
    /// By the id of the clip's skeleton and of the other; `None` if one cannot be read.
    pairs: HashMap<[String; 2], Option<Pair>>,
}

#[derive(Debug)]
struct Pair {
    skeletons: [Skeleton; 2],
    map: JointMap,
}

impl ClipFitter {
    /// Why a clip does not fit the skeleton with this id, if it does not.
    ///
    /// It is an error if the skeleton has one of the clip's joints at another index. If it only lacks their names, it
    /// may be the same rig, so that is a warning.
    pub fn check(&mut self, document: &Document, clip: &AssetId, skeleton: &str) -> Option<Diagnostic> {
        let info = ClipInfo::new(document.record(clip)?);
        let own = info.skeleton()?;
        let Pair { skeletons: [from, to], map } = self.pair(document, [&own, skeleton])?;
        let indices = info.joints().filter_map(|joint| match joint {
            Ok(JointRef::Index(index)) => Some(index as usize),
            _ => None,
        });
        let unfit = indices.filter(|&index| index < from.joints.len() && map.get(index) != Some(index));
        let index = unfit.min_by_key(|&index| map.get(index).is_none())?;

        let there = to.joints.get(index).map_or("no joint".to_owned(), |joint| format!("{:?}", joint.name));
        let cause = format!(
            "{clip} is for skeletons:{own}, and moves {:?}, but in skeletons:{skeleton} that index is {there}",
            from.joints[index].name
        );
        let remedy = format!(
            "import the clip's file for the skeleton {skeleton:?} and play that clip, or replace skeletons:{own} with \
             skeletons:{skeleton}"
        );
        let finding = if map.get(index).is_some() { Diagnostic::error } else { Diagnostic::warning };
        Some(finding(WRONG_SKELETON, cause).with_remedy(remedy))
    }

    /// If `data`, which is `clip`, fails the [`check`](Self::check): its channels on the joints of the same names,
    /// without those that find none, and a warning that says so.
    pub fn fit(
        &mut self,
        document: &Document,
        (clip, data): (&AssetId, &ClipData),
        skeleton: &str,
    ) -> Option<(ClipData, Diagnostic)> {
        let problem = self.check(document, clip, skeleton)?;
        let Pair { map, .. } = self.pair(document, [&data.skeleton, skeleton])?;
        let mut fitted = ClipData { duration: data.play_time(), skeleton: skeleton.to_owned(), ..data.clone() };
        fitted.channels.retain_mut(|Channel { joint, .. }| match joint {
            JointRef::Index(index) => map.get(*index as usize).map(|new| *index = new as u32).is_some(),
            JointRef::Name(_) => true,
        });
        let cause = format!("{}, so here it goes by the joints' names, as the engine may not", problem.message);
        let warning = Diagnostic::warning(WRONG_SKELETON, cause).with_remedy(problem.remedy.unwrap_or_default());
        Some((fitted, warning.at(document.pointer_to(clip))))
    }

    fn pair(&mut self, document: &Document, ids: [&str; 2]) -> Option<&Pair> {
        if ids[0] == ids[1] || ids.contains(&"") {
            return None;
        }
        let compare = || {
            let skeletons: [Skeleton; 2] = [document.try_get(ids[0]).ok()??, document.try_get(ids[1]).ok()??];
            Some(Pair { map: JointMap::by_name(&skeletons[0], &skeletons[1]), skeletons })
        };
        self.pairs.entry(ids.map(String::from)).or_insert_with(compare).as_ref()
    }
}
