//! Merging a skeleton, joint by joint.
//!
//! Invariant: until [`joints`](super::joints) tidies it, each joint of the project keeps its number, and new ones come
//! after them. So nothing that names a joint is wrong in between.

use crate::assets::animation::JointMap;
use crate::assets::records::{Skeleton, SkeletonJoint};
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::core::{Field, Hierarchy, Json, JsonRef, Record, Result};
use crate::reimport::fields::{FieldMerge, locate_asset};
use crate::reimport::model::Model;
use crate::reimport::undecided::UndecidedJoint;
use crate::resolver::ConflictResolver;
use crate::sequence::unique_pairs;
use crate::three_way::{Side, Three};
use crate::value::hash;

/// How many steps of a joint's position, per unit, tell it from its siblings.
const POSITION_STEPS: f64 = 1e4;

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

    let base_to_ours = with_renames(&base, &ours);
    let theirs_to_base = with_renames(&theirs, &base);
    let mut taken = vec![false; ours.joints.len()];
    let positions: Vec<Option<usize>> = theirs_to_base.iter().map(|&old| base_to_ours[old?]).collect();
    for &position in positions.iter().flatten() {
        taken[position] = true;
    }
    let mut merged: Vec<Json> = joints.ours.iter().map(|joint| joint.to_json()).collect();
    let mut numbers = Vec::with_capacity(positions.len());
    for (joint, namesake) in by_name(&theirs, &ours).into_iter().enumerate() {
        match positions[joint].or(namesake.filter(|&it| !taken[it])) {
            Some(number) => {
                taken[number] = true;
                numbers.push(number);
            }
            None => {
                numbers.push(merged.len());
                merged.push(Json::NULL);
            }
        }
    }

    let [base_tree, our_tree, their_tree] = [&base, &ours, &theirs].map(Skeleton::tree);
    let mut parents: Vec<Option<usize>> = (0..ours.joints.len()).map(|joint| our_tree.parent(joint)).collect();
    parents.resize(merged.len(), None);
    let their_parent = |joint: usize| their_tree.parent(joint).map(|parent| numbers[parent]);
    let locate = || locate_asset(project, held);
    let undecided = &mut model.undecided.values;
    for (joint, &number) in numbers.iter().enumerate() {
        let Some((before, _)) = theirs_to_base[joint].zip(positions[joint]) else {
            merged[number] = joints.theirs[joint].to_json();
            parents[number] = their_parent(joint);
            continue;
        };
        let name = &ours.joints[number].name;
        let locate = || locate().member("joints").item(number, Some(name));
        let earlier = model.earlier.at(old, Some(before));
        let mut merge = FieldMerge { owner: (new, Some(joint)), locate: &locate, earlier, undecided, resolver };
        let values = Three { base: joints.base[before], ours: joints.ours[number], theirs: joints.theirs[joint] };
        merged[number] = merge.members(&[], values, SkeletonJoint::fields(), &["parent"]);
        if let Some(new_name) = merged[number].get("name").and_then(JsonRef::as_str).filter(|it| it != name) {
            model.renamed_joints.push((held.id.clone(), [name.clone(), new_name.into_owned()]));
        }
        let base_parent = base_tree.parent(before).and_then(|parent| base_to_ours[parent]);
        let values = Three { base: base_parent, ours: parents[number], theirs: their_parent(joint) };
        let values = values.map(|parent| parent.map_or(Json::NULL, Json::from));
        if merge.side(&[], "parent", values.as_ref().map(|it| Some(it.view()))) == Side::Theirs {
            parents[number] = their_parent(joint);
        }
    }
    // The source's tree has no cycle.
    if !Hierarchy::from_parents(parents.clone()).1.is_empty() {
        for (joint, &number) in numbers.iter().enumerate() {
            parents[number] = their_parent(joint);
        }
    }
    for (joint, parent) in merged.iter_mut().zip(parents) {
        let parent = parent.map_or(-1, |parent| parent as i32);
        if joint.get("parent").and_then(JsonRef::as_i64).unwrap_or(-1) != i64::from(parent) {
            joint.set("parent", parent);
        }
    }
    let earlier = model.earlier.at(old, None);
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

/// Gives the joints of the skeletons that the new export has dropped their numbers in the project.
pub(super) fn map_dropped_joints(model: &mut Model, project: &ProjectBundle) {
    for (asset, outline) in model.old.snapshot.assets.iter().filter(|(asset, _)| asset.table == Table::Skeletons) {
        if !model.pairs.keeps(asset)
            && let Some(ours) = model.old.ids.assets.get(asset).and_then(|id| project.get::<Skeleton>(id).ok())
            && let Ok(base) = Skeleton::read(outline.view())
        {
            model.old.ids.joints.insert(asset.id.clone(), with_renames(&base, &ours));
        }
    }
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
    let [new_tree, old_tree] = [new, old].map(Skeleton::tree);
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
