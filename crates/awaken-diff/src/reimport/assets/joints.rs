//! Tidying each merged skeleton: the joints that the source dropped go, and each parent comes before its children.
//!
//! Invariant: whatever names a joint that stays still names that joint, and a joint in use goes only if a person says so.

use std::collections::{BTreeMap, BTreeSet};

use crate::assets::animation::JointMap;
use crate::assets::edit::{JointUse, JointUser};
use crate::assets::records::Skeleton;
use crate::assets::{AssetId, ProjectBundle, SceneId, Table};
use crate::conflict::{Conflict, ConflictKind};
use crate::core::components::{Joint, Transform};
use crate::core::{Component, Hierarchy, Matrix, Result, SceneEntity};
use crate::reimport::fields::{ask, locate_asset};
use crate::reimport::model::Model;
use crate::reimport::transform::{matrix_of, set_transform};
use crate::reimport::undecided::UndecidedJoint;
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};

/// One skeleton of the project that a model changed.
struct Changed {
    skeleton: Skeleton,
    tree: Hierarchy,
    /// The model, and the skeleton's id in that.
    owner: (usize, String),
    dropped: BTreeSet<usize>,
}

pub(in crate::reimport) fn tidy_skeletons(
    models: &mut [Model],
    project: &mut ProjectBundle,
    resolver: &mut ConflictResolver<'_>,
) -> Result<()> {
    let mut changed = BTreeMap::new();
    for (index, model) in models.iter().enumerate() {
        for (asset, dropped) in &model.dropped_joints {
            let Some(link) = model.links.get(asset) else { continue };
            let skeleton: Skeleton = project.get(&link.id)?;
            let (tree, owner) = (skeleton.tree(), (index, asset.id.clone()));
            changed.insert(link.id.clone(), Changed { skeleton, tree, owner, dropped: dropped.clone() });
        }
    }
    let with_dropped = changed.iter().filter(|(_, it)| !it.dropped.is_empty()).map(|(id, _)| id.as_str());
    let uses = project.joint_uses(&Vec::from_iter(with_dropped))?;
    let mut users: BTreeMap<(&str, usize), Vec<&JointUser>> = BTreeMap::new();
    for JointUse { skeleton, joints, user, .. } in &uses {
        for &joint in joints.intersection(&changed[skeleton].dropped) {
            users.entry((skeleton, joint)).or_default().push(user);
        }
    }

    let mut maps = BTreeMap::new();
    let mut orders = Vec::new();
    let mut moves: BTreeMap<&SceneId, Vec<(usize, &String)>> = BTreeMap::new();
    for (id, it) in &changed {
        let mut stays: Vec<bool> = (0..it.skeleton.joints.len()).map(|joint| !it.dropped.contains(&joint)).collect();
        let mut detached = Vec::new();
        for &joint in &it.dropped {
            let Some(users) = users.get(&(id.as_str(), joint)) else { continue };
            let entities: Option<Vec<_>> = users.iter().map(|user| as_entity(user)).collect();
            let side = ask(resolver, still_used(project, id, &it.skeleton, joint, users[0], entities.is_some()));
            match entities.filter(|_| side == Some(Side::Theirs)) {
                Some(entities) => detached.extend(entities),
                None => stays[joint] = true,
            }
            if side.is_none() {
                let (skeleton, name) = (it.owner.1.clone(), it.skeleton.joints[joint].name.clone());
                models[it.owner.0].undecided.joints.push(UndecidedJoint { skeleton, name, ..Default::default() });
            }
        }
        let top_down: Vec<usize> = it.tree.depth_first().map(|(joint, _)| joint).collect();
        for &joint in top_down.iter().rev() {
            if let Some(parent) = it.tree.parent(joint) {
                stays[parent] |= stays[joint];
            }
        }
        for (scene, entity) in detached {
            moves.entry(scene).or_default().push((entity, id));
        }
        let order = parents_first(&it.tree, &stays);
        let mut targets = vec![None; stays.len()];
        for (new, &old) in order.iter().enumerate() {
            targets[old] = Some(new);
        }
        maps.insert(id.clone(), JointMap::new(targets));
        orders.push(order);
    }
    for (id, moves) in moves {
        let scene = project.scene_by_id(id)?;
        let mut entities: Vec<SceneEntity> = scene.entities().collect();
        for (entity, skeleton) in moves {
            move_up(&mut entities[entity], &changed[skeleton], &maps[skeleton])?;
        }
        project.set_scene_by_id(id, scene.with_entities(entities))?;
    }
    resolver.warnings.extend(project.remap_joints(&maps)?);
    for (((id, map), it), order) in maps.iter().zip(changed.values()).zip(orders) {
        if !map.is_identity() {
            let mut joints: Vec<_> = order.into_iter().map(|joint| it.skeleton.joints[joint].clone()).collect();
            for joint in &mut joints {
                let parent = usize::try_from(joint.parent).ok().and_then(|parent| map.get(parent));
                joint.parent = parent.map_or(-1, |parent| parent as i32);
            }
            resolver.warnings.extend(project.update(id, |skeleton: &mut Skeleton| skeleton.joints = joints)?);
        }
    }
    Ok(())
}

fn as_entity(user: &JointUser) -> Option<(&SceneId, usize)> {
    if let JointUser::Entity { scene, index, .. } = user { Some((scene, *index)) } else { None }
}

fn still_used(
    project: &ProjectBundle,
    id: &str,
    skeleton: &Skeleton,
    joint: usize,
    user: &JointUser,
    can_go: bool,
) -> Conflict {
    let name = skeleton.joints[joint].name.as_str();
    let location = locate_asset(project, &AssetId::new(Table::Skeletons, id)).member("joints").item(joint, Some(name));
    let reason = format!("the source no longer has this joint, but {user} uses it");
    let values = Three { base: Some(name.into()), ours: Some(name.into()), theirs: None };
    let remedy = match can_go {
        true => "the source's side hangs what is attached from the joint above",
        false => "a clip or skin cannot do without it, so either side keeps it",
    };
    Conflict { remedy: Some(remedy.to_owned()), ..Conflict::new(ConflictKind::RemovedUsed, &location, &reason, values) }
}

/// The joints that stay, in their old order except that an ancestor comes forward to stand before its descendant.
fn parents_first(tree: &Hierarchy, stays: &[bool]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_listed = vec![false; stays.len()];
    for joint in (0..stays.len()).filter(|&joint| stays[joint]) {
        let start = order.len();
        let mut next = Some(joint);
        while let Some(joint) = next.filter(|&joint| !is_listed[joint]) {
            is_listed[joint] = true;
            order.push(joint);
            next = tree.parent(joint);
        }
        order[start..].reverse();
    }
    order
}

/// Hangs an entity from the nearest joint that stays, or from none, so that at rest it is where it was.
fn move_up(entity: &mut SceneEntity, changed: &Changed, map: &JointMap) -> Result<()> {
    let Some(mut component) = entity.get::<Joint>()? else { return Ok(()) };
    let mut matrix = matrix_of(entity);
    let mut joint = Some(component.joint as usize);
    while let Some(gone) = joint.filter(|&joint| map.get(joint).is_none()) {
        let rest = &changed.skeleton.joints[gone];
        matrix = Matrix::compose(rest.scale, rest.rotation, rest.position) * matrix;
        joint = changed.tree.parent(gone);
    }
    let old = entity.clone();
    set_transform(entity, &Transform::nearest(&matrix), old.component(Transform::NAME))?;
    match joint {
        Some(joint) => {
            component.joint = joint as u32;
            entity.insert(&component)?;
        }
        None => _ = entity.remove_component(Joint::NAME),
    }
    Ok(())
}
