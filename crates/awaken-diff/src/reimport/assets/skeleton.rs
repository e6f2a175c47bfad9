//! Merging a skeleton, joint by joint.
//!
//! Invariant: until [`joints`](super::joints) tidies it, each joint of the project keeps its number, and new ones come
//! after them. So nothing that names a joint is wrong in between.

use crate::assets::animation::JointMap;
use crate::assets::records::{Skeleton, SkeletonJoint};
use crate::assets::{AssetId, ProjectBundle};
use crate::core::{Field, Hierarchy, Json, JsonRef, Record, Result};
use crate::reimport::fields::{FieldMerge, locate_asset};
use crate::reimport::model::{Earlier, Model};
use crate::reimport::snapshot::UndecidedJoint;
use crate::resolver::ConflictResolver;
use crate::sequence::unique_pairs;
use crate::three_way::Three;
use crate::value::hash;

/// How many steps of a joint's position, per unit, tell it from its siblings.
const POSITION_STEPS: f64 = 1e4;

pub(super) fn hierarchy_of(skeleton: &Skeleton) -> Hierarchy {
    let parent = |joint: &SkeletonJoint| usize::try_from(joint.parent).ok().filter(|&it| it < skeleton.joints.len());
    Hierarchy::from_parents(skeleton.joints.iter().map(parent).collect()).0
}

fn by_name(from: &Skeleton, to: &Skeleton) -> Vec<Option<usize>> {
    JointMap::by_name(from, to).targets().to_vec()
}

/// What the project's skeleton `held` becomes. The model's joints get their numbers in that.
pub(super) fn merge_skeleton(
    model: &mut Model,
    new: &AssetId,
    old: &AssetId,
    held: &AssetId,
    project: &ProjectBundle,
    resolver: &mut ConflictResolver<'_>,
) -> Result<Json> {
    let records = Three {
        base: model.old.snapshot.assets[old].view(),
        ours: project.require(held)?,
        theirs: model.new.snapshot.assets[new].view(),
    };
    let base = Skeleton::read(records.base)?;
    let ours = Skeleton::read(records.ours).map_err(|error| error.at(project.pointer_to(held)))?;
    let theirs = Skeleton::read(records.theirs)?;
    let joints = records.map(|record| Vec::from_iter(record.get("joints").into_iter().flat_map(JsonRef::items)));

    let base_to_ours = by_name(&base, &ours);
    let theirs_to_base = with_renames(&theirs, &base);
    let mut taken = vec![false; ours.joints.len()];
    let mut positions: Vec<Option<usize>> = theirs_to_base.iter().map(|&old| base_to_ours[old?]).collect();
    for &position in positions.iter().flatten() {
        taken[position] = true;
    }
    let mut merged: Vec<Json> = joints.ours.iter().map(|joint| joint.to_json()).collect();
    let namesakes = by_name(&theirs, &ours);
    let mut numbers = Vec::with_capacity(positions.len());
    for (joint, position) in positions.iter_mut().enumerate() {
        let namesake = || namesakes[joint].filter(|&it| !std::mem::replace(&mut taken[it], true));
        numbers.push(position.or_else(namesake).unwrap_or_else(|| {
            merged.push(joints.theirs[joint].to_json());
            merged.len() - 1
        }));
    }

    let earlier = Earlier::of(&model.old.snapshot);
    let locate = || locate_asset(project, held);
    let undecided = &mut model.undecided.values;
    for (joint, &number) in numbers.iter().enumerate() {
        if let Some((before, _)) = theirs_to_base[joint].zip(positions[joint]) {
            let locate = || locate().member("joints").item(number, Some(&ours.joints[number].name));
            let earlier = &earlier.at(old, Some(before));
            let mut merge = FieldMerge { owner: (new, Some(joint)), locate: &locate, earlier, undecided, resolver };
            let values = Three { base: joints.base[before], ours: joints.ours[number], theirs: joints.theirs[joint] };
            merged[number] = merge.members(&[], values, SkeletonJoint::fields(), &["parent"]);
        } else {
            merged[number] = joints.theirs[joint].to_json();
        }
        let parent = usize::try_from(theirs.joints[joint].parent).ok().and_then(|parent| numbers.get(parent));
        let parent = parent.map_or(-1, |&parent| parent as i32);
        if merged[number].get("parent").and_then(JsonRef::as_i64).unwrap_or(-1) != i64::from(parent) {
            merged[number].set("parent", parent);
        }
    }
    let earlier = &earlier.at(old, None);
    let mut merge = FieldMerge { owner: (new, None), locate: &locate, earlier, undecided, resolver };
    let mut record = merge.members(&[], records, Skeleton::fields(), &["joints", "id"]);
    record.set("joints", Json::array(merged));

    let was_undecided = |name: &str| {
        let is_it = |it: &UndecidedJoint| it.skeleton == new.id && it.name == name;
        model.old.snapshot.undecided.joints.iter().any(is_it)
    };
    let mut dropped: Vec<usize> = base_to_ours.iter().flatten().copied().collect();
    dropped.extend((0..ours.joints.len()).filter(|&joint| was_undecided(&ours.joints[joint].name)));
    dropped.retain(|&joint| !taken[joint]);
    model.dropped_joints.insert(new.clone(), dropped.into_iter().collect());
    model.old.ids.joints.insert(old.id.clone(), base_to_ours);
    renumber(model, new, numbers.into_iter().map(Some).collect())?;
    Ok(record)
}

/// For a skeleton that a person put in the place of the model's, and which therefore stays as it is.
pub(super) fn map_joints_onto(
    model: &mut Model,
    new: &AssetId,
    old: &AssetId,
    held: &AssetId,
    project: &ProjectBundle,
) -> Result<()> {
    let ours = project.get::<Skeleton>(&held.id)?;
    let base = Skeleton::read(model.old.snapshot.assets[old].view())?;
    model.old.ids.joints.insert(old.id.clone(), by_name(&base, &ours));
    let theirs = Skeleton::read(model.new.snapshot.assets[new].view())?;
    renumber(model, new, by_name(&theirs, &ours))
}

fn renumber(model: &mut Model, skeleton: &AssetId, numbers: Vec<Option<usize>>) -> Result<()> {
    model.bundle.remap_joints(&[(skeleton.id.clone(), JointMap::new(numbers.clone()))].into())?;
    model.new.ids.joints.insert(skeleton.id.clone(), numbers);
    Ok(())
}

/// For each joint of `new`, the one of `old` that has its name, or else that alone stood where it stands.
fn with_renames(new: &Skeleton, old: &Skeleton) -> Vec<Option<usize>> {
    let mut partners = by_name(new, old);
    let mut is_paired = vec![false; old.joints.len()];
    for &joint in partners.iter().flatten() {
        is_paired[joint] = true;
    }
    let [new_tree, old_tree] = [new, old].map(hierarchy_of);
    let spot = |skeleton: &Skeleton, joint: usize| {
        (joint, hash(skeleton.joints[joint].position.to_array().map(|it| (it * POSITION_STEPS).round() as i64)))
    };
    for parent in [None].into_iter().chain(new_tree.depth_first().map(|(joint, _)| Some(joint))) {
        let (added, removed) = match parent.map(|parent| (parent, partners[parent])) {
            None => (new_tree.roots(), old_tree.roots()),
            Some((parent, Some(partner))) => (new_tree.children(parent), old_tree.children(partner)),
            Some((_, None)) => continue,
        };
        let added = added.iter().filter(|&&joint| partners[joint].is_none()).map(|&joint| spot(new, joint));
        let removed = removed.iter().filter(|&&joint| !is_paired[joint]).map(|&joint| spot(old, joint));
        for (before, after) in unique_pairs(removed, added) {
            partners[after] = Some(before);
            is_paired[before] = true;
        }
    }
    partners
}
