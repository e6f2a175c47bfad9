//! Who names a skeleton's joints by index, and giving them other indices.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use awaken_core::components::Joint;
use awaken_core::internal::{list_some_with, one_line};
use awaken_core::json::Place;
use awaken_core::{Component, Diagnostic, Error, Field, Json, JsonRef, Result};

use super::codes;
use crate::animation::{JointMap, entities_with};
use crate::document::unrecognised;
use crate::info::{ClipInfo, SkinInfo};
use crate::validate::codes::WRONG_SKELETON;
use crate::{AssetId, Document, JointRef, ProjectBundle, SceneId, SkinData, Table};

/// What names a joint by its index.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointUser {
    /// An entity with a `Joint`.
    Entity {
        /// The scene or prefab that has it.
        scene: SceneId,
        /// Its position in the scene's list.
        index: usize,
        /// Its name.
        name: String,
    },
    /// A clip or rig clip with a channel for it.
    Clip(AssetId),
    /// A skin with a vertex that follows it.
    Skin(AssetId),
}

impl fmt::Display for JointUser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            JointUser::Entity { scene, name, .. } => write!(f, "{scene}, entity {name:?}"),
            JointUser::Clip(asset) | JointUser::Skin(asset) => asset.fmt(f),
        }
    }
}

/// The joints of one skeleton that one entity, clip or skin uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JointUse {
    /// The id of the skeleton.
    pub skeleton: String,
    /// Their indices. In a damaged project the skeleton may lack one.
    pub joints: BTreeSet<usize>,
    /// What uses them.
    pub user: JointUser,
    /// The JSON pointer of the component or record.
    pub pointer: String,
}

impl Document {
    /// Every use of a joint of these skeletons, in scenes, prefabs, clips and skins.
    ///
    /// A clip that names no skeleton counts for each that a graph plays it on. A channel that gives its joint's name
    /// does not count. A user that cannot be read is an error.
    pub fn joint_uses(&self, skeletons: &[&str]) -> Result<Vec<JointUse>> {
        let wanted: BTreeSet<&str> = skeletons.iter().copied().collect();
        let mut uses = Vec::new();
        if !wanted.is_empty() {
            self.add_entity_uses(&wanted, &mut uses)?;
            self.add_clip_uses(&wanted, &mut uses)?;
            self.add_skin_uses(&wanted, &mut uses)?;
        }
        Ok(uses)
    }

    fn add_entity_uses(&self, wanted: &BTreeSet<&str>, uses: &mut Vec<JointUse>) -> Result<()> {
        for scene in self.scene_ids() {
            let of_scene = self.pointer_to_scene(&scene);
            for (index, entity) in entities_with::<Joint>(&self.scene_by_id(&scene)?) {
                let Some(component) = entity.component(Joint::NAME) else { continue };
                if !component.get("skeleton").and_then(JsonRef::as_str).is_some_and(|id| wanted.contains(&*id)) {
                    continue;
                }
                let pointer = format!("{of_scene}/entities/{index}/components/{}", Joint::NAME);
                let Joint { skeleton, joint, .. } = Joint::read(component).map_err(|error| error.at(&pointer))?;
                let user = JointUser::Entity { scene: scene.clone(), index, name: entity.name().into() };
                uses.push(JointUse { skeleton, joints: [joint as usize].into(), user, pointer });
            }
        }
        Ok(())
    }

    fn add_clip_uses(&self, wanted: &BTreeSet<&str>, uses: &mut Vec<JointUse>) -> Result<()> {
        let mut played_on = self.skeletons_by_clip();
        for table in [Table::Clips, Table::RigClips] {
            for (id, record) in self.records(table) {
                let clip = AssetId::new(table, id);
                let mut skeletons = match own_skeleton(record) {
                    Some(own) => [own].into(),
                    None => played_on.remove(&clip).unwrap_or_default(),
                };
                skeletons.retain(|skeleton| wanted.contains(&**skeleton));
                if skeletons.is_empty() {
                    continue;
                }
                let pointer = self.pointer_to(&clip);
                let joints = indices_in(&clip, record).map_err(|error| error.at(&pointer))?;
                for skeleton in skeletons.into_iter().filter(|_| !joints.is_empty()) {
                    let user = JointUser::Clip(clip.clone());
                    uses.push(JointUse { skeleton, joints: joints.clone(), user, pointer: pointer.clone() });
                }
            }
        }
        Ok(())
    }

    fn add_skin_uses(&self, wanted: &BTreeSet<&str>, uses: &mut Vec<JointUse>) -> Result<()> {
        for (id, record) in self.records(Table::Skins) {
            if SkinInfo::new(record).skeleton().is_some_and(|skeleton| wanted.contains(&*skeleton)) {
                let skin: SkinData = self.get(&id)?;
                let asset = AssetId::new(Table::Skins, id);
                let pointer = self.pointer_to(&asset);
                let joints = skin.followed_joints();
                uses.push(JointUse { skeleton: skin.skeleton, joints, user: JointUser::Skin(asset), pointer });
            }
        }
        Ok(())
    }
}

impl ProjectBundle {
    /// Changes the index in each of the [`joint_uses`](Document::joint_uses) of the skeletons with these ids. The
    /// skeletons themselves stay, for the caller to change afterwards.
    ///
    /// Refuses a map that drops a used joint, and one that a clip without a skeleton cannot follow because it is played
    /// on another skeleton too. Returns a warning for each clip that a graph shares between skeletons which now differ.
    pub fn remap_joints(&mut self, maps: &BTreeMap<String, JointMap>) -> Result<Vec<Diagnostic>> {
        let changing: Vec<&str> = maps.iter().filter(|(_, map)| !map.is_identity()).map(|(id, _)| &**id).collect();
        if changing.is_empty() {
            return Ok(Vec::new());
        }
        // A record that blocks saving would, once rewritten, pass for one that was mended.
        self.check_can_be_saved()?;
        let uses = self.joint_uses(&changing)?;
        self.check_keeps_joints(&uses, maps)?;
        let warnings = self.check_shared_clips(maps)?;

        let mut records = BTreeMap::new();
        let mut components = Vec::new();
        for JointUse { skeleton, joints, user, pointer } in &uses {
            let map = &maps[skeleton];
            match user {
                JointUser::Skin(asset) => {
                    records.insert(asset, self.remapped_skin(asset, map).map_err(|error| error.at(pointer))?);
                }
                JointUser::Clip(asset) => {
                    records.insert(asset, remapped_clip(self.require(asset)?, map));
                }
                JointUser::Entity { .. } => {
                    let moved = joints.iter().filter_map(|&joint| map.get(joint).filter(|&new| new != joint));
                    components.extend(moved.map(|joint| (pointer, joint)));
                }
            }
        }
        for (asset, record) in records {
            self.set_record(asset, record)?;
        }
        for (pointer, joint) in components {
            self.note_lost_data();
            if let Some(component) = self.document.root.pointer_mut(pointer) {
                component.set("joint", joint);
            }
        }
        Ok(warnings)
    }

    fn check_keeps_joints(&self, uses: &[JointUse], maps: &BTreeMap<String, JointMap>) -> Result<()> {
        const MAX_LISTED: usize = 5;
        let mut dropped = Vec::new();
        for usage in uses {
            let map = &maps[&usage.skeleton];
            dropped.extend(usage.joints.iter().filter(|&&joint| map.get(joint).is_none()).map(|&joint| (usage, joint)));
        }
        let Some((first, _)) = dropped.first() else { return Ok(()) };
        // Only the lines that are shown look their joints up.
        let lines =
            dropped.iter().map(|&(usage, joint)| fmt::from_fn(move |f| f.write_str(&self.describe(usage, joint))));
        let listed = list_some_with(lines, MAX_LISTED, "\n  ", "\n  ");
        let error = Error::new(codes::JOINT_DROPPED, "the new skeleton lacks a joint that is in use");
        Err(error.with_remedy(format!("add the joint, or change these first:\n  {listed}")).at(&first.pointer))
    }

    fn describe(&self, JointUse { skeleton, user, .. }: &JointUse, joint: usize) -> String {
        let skeleton = AssetId::new(Table::Skeletons, skeleton);
        let name = self.record(&skeleton).and_then(|it| it.pointer(&format!("/joints/{joint}/name"))?.as_str());
        let joint = name.map_or(joint.to_string(), |name| format!("{name:?}"));
        one_line(format_args!("{user} uses joint {joint} of {skeleton}"))
    }

    fn check_shared_clips(&self, maps: &BTreeMap<String, JointMap>) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        for (clip, skeletons) in self.skeletons_by_clip() {
            let record = self.require(&clip)?;
            let own = own_skeleton(record);
            let Some(first) = own.as_ref().or(skeletons.first()) else { continue };
            let Ok(joints) = indices_in(&clip, record) else { continue };
            let moved = |skeleton: &String, joint| maps.get(skeleton).map_or(Some(joint), |map| map.get(joint));
            let differs = |other: &&String| joints.iter().any(|&joint| moved(first, joint) != moved(other, joint));
            let Some(other) = skeletons.iter().find(differs) else { continue };
            let pointer = self.pointer_to(&clip);
            if own.is_none() {
                let cause = format!(
                    "{clip} names no skeleton, and cannot fit both skeletons:{first} and skeletons:{other} any more"
                );
                return Err(Error::new(WRONG_SKELETON, cause).with_remedy("set its skeleton first").at(pointer));
            }
            let cause =
                format!("{clip} is for skeletons:{first}, and no longer fits skeletons:{other}, which plays it");
            let remedy = format!("import the clip again for the skeleton {other:?}, and play that");
            warnings.push(Diagnostic::warning(WRONG_SKELETON, cause).with_remedy(remedy).at(pointer));
        }
        Ok(warnings)
    }

    fn remapped_skin(&self, asset: &AssetId, map: &JointMap) -> Result<Json> {
        let record = self.require(asset)?;
        let mut skin: SkinData = crate::Asset::decode(record, self.limits())?;
        for joint in skin.joints.as_flattened_mut() {
            // Only a place without weight can hold a joint that is dropped.
            *joint = u16::try_from(map.get(usize::from(*joint)).unwrap_or(0)).map_err(|_| {
                Error::new(awaken_core::codes::LIMIT, "a skin can name at most 65,536 joints")
                    .with_remedy("use a smaller skeleton")
            })?;
        }
        Ok(crate::Asset::encode(&skin, Some(record), self.limits())?.value)
    }
}

fn own_skeleton(clip: JsonRef<'_>) -> Option<String> {
    ClipInfo::new(clip).skeleton().filter(|id| !id.is_empty()).map(String::from)
}

fn indices_in(clip: &AssetId, record: JsonRef<'_>) -> Result<BTreeSet<usize>> {
    if !clip.table.recognises(record) {
        return Err(unrecognised(clip));
    }
    let mut indices = BTreeSet::new();
    for (position, joint) in ClipInfo::new(record).joints().enumerate() {
        if let JointRef::Index(index) = joint.map_err(|error| error.at(Place::of("/channels").index(position)))? {
            indices.insert(index as usize);
        }
    }
    Ok(indices)
}

fn remapped_clip(record: JsonRef<'_>, map: &JointMap) -> Json {
    let mut clip = record.to_json();
    for (position, joint) in ClipInfo::new(record).joints().enumerate() {
        if let Ok(JointRef::Index(old)) = joint
            && let Some(new) = map.get(old as usize).filter(|&new| new != old as usize)
            && let Some(channel) = clip.pointer_mut(&format!("/channels/{position}"))
        {
            channel.set("joint", new);
        }
    }
    clip
}
