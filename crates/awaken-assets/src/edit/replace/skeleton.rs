//! Moving the users of one skeleton to another, by the names of their joints.

use awaken_core::{Matrix, Result};

use super::refusal::refusal;
use crate::animation::{JointMap, Pose, Spaces};
use crate::edit::joints::{JointUse, JointUser};
use crate::info::ClipInfo;
use crate::records::Skeleton;
use crate::{AssetId, Document, JointRef, ProjectBundle, Table};

/// Gives every user of `old` the indices that its joints have in `new`.
pub(super) fn follow_joints(project: &mut ProjectBundle, old: &AssetId, new: &AssetId) -> Result<()> {
    let skeletons: [Skeleton; 2] = [project.get(&old.id)?, project.get(&new.id)?];
    let map = JointMap::by_name(&skeletons[0], &skeletons[1]);
    let uses = project.joint_uses(&[&old.id])?;
    let misfit = misfit(&uses, &skeletons, &map).or_else(|| lost_name(project, &old.id, &skeletons));
    // Its warnings are about the two as they were. Whether each clip fits afterwards is checked with the result.
    project.remap_joints(&[(old.id.clone(), map)].into())?;
    match misfit {
        Some((cause, remedy)) => Err(refusal(old, new, &cause, remedy)),
        None => Ok(()),
    }
}

/// The cause and remedy for the first user that needs more than other indices.
fn misfit(uses: &[JointUse], [old, new]: &[Skeleton; 2], map: &JointMap) -> Option<(String, &'static str)> {
    let spaces = Spaces::new(old.clone(), new);
    let has_same_origin = has_same_origin(&spaces, [old, new], map);
    let [was, would_be] = [old, new].map(|skeleton| Pose::rest(skeleton).skin_matrices(skeleton));
    let is_bound_alike = |from: usize, to: usize| {
        let inverse_binds = [&old.joints[from], &new.joints[to]].map(|joint| Matrix(joint.inverse_bind));
        (has_same_origin && are_near(&inverse_binds[0], &inverse_binds[1])) || are_near(&was[from], &would_be[to])
    };
    for JointUse { user, joints, .. } in uses {
        for (from, to) in joints.iter().filter_map(|&joint| Some((joint, map.get(joint)?))) {
            let (how, remedy) = match user {
                JointUser::Skin(_) if !is_bound_alike(from, to) => {
                    ("is bound in another pose", "export the mesh with the new skeleton, and import that")
                }
                JointUser::Clip(_) if !spaces.is_plain(from, to) => (
                    "has other units or another parent",
                    "import the clip's file for the new skeleton, and replace the clip first",
                ),
                JointUser::Entity { .. } if !spaces.has_like_units() || !has_same_origin => (
                    "has other units or another origin",
                    "first attach the entity to the new skeleton yourself, or remove it",
                ),
                _ => continue,
            };
            return Some((format!("the joint {:?}, which {user} uses, {how} there", old.joints[from].name), remedy));
        }
    }
    None
}

/// Whether the topmost joints that both have hang in one place. They do not if only one has the armature as a joint.
fn has_same_origin(spaces: &Spaces<'_>, skeletons: [&Skeleton; 2], map: &JointMap) -> bool {
    let matrices = skeletons.map(|skeleton| Pose::rest(skeleton).joint_matrices(skeleton));
    let trees = skeletons.map(Skeleton::tree);
    let above = |side: usize, joint| trees[side].parent(joint).map_or(Matrix::IDENTITY, |it| matrices[side][it]);
    let topmost = (0..map.targets().len()).filter(|&joint| spaces.anchor(joint).is_none());
    topmost
        .filter_map(|joint| Some((joint, map.get(joint)?)))
        .all(|(from, to)| are_near(&above(0, from), &above(1, to)) || are_near(&matrices[0][from], &matrices[1][to]))
}

fn are_near(one: &Matrix, two: &Matrix) -> bool {
    const MAX_ROUNDING: f64 = 1e-3;
    let size = one.0.iter().fold(0.0, |size: f64, part| size.max(part.abs()));
    one.0.iter().zip(two.0).all(|(one, two)| (one - two).abs() <= MAX_ROUNDING * size)
}

/// A channel that gives its joint's name finds only that exact name.
fn lost_name(document: &Document, id: &str, [old, new]: &[Skeleton; 2]) -> Option<(String, &'static str)> {
    let played_on = document.skeletons_by_clip();
    let (in_old, in_new) = (old.joint_finder(), new.joint_finder());
    for table in [Table::Clips, Table::RigClips] {
        for (clip, record) in document.records(table) {
            let (clip, info) = (AssetId::new(table, clip), ClipInfo::new(record));
            if info.skeleton().is_none_or(|own| own != id) && !played_on.get(&clip).is_some_and(|on| on.contains(id)) {
                continue;
            }
            for joint in info.joints().flatten().filter(|joint| in_old(joint).is_some() && in_new(joint).is_none()) {
                if let JointRef::Name(name) = joint {
                    let cause = format!("it has no joint called {name:?}, which {clip} moves by that name");
                    return Some((cause, "give the joint that name first, or change the clip"));
                }
            }
        }
    }
    None
}
