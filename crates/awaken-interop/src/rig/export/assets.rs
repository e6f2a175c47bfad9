//! The records of an exported file.
//!
//! Invariant: a preserved record keeps its index, since a chunk that we do not know may name it. One whose
//! asset was removed stays, empty.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use awaken_assets::core::Result;
use awaken_assets::{AssetId, ClipData, SkinData, Table, records};

use crate::converter::{Notes, Source};
use crate::rig::preserved::PreservedFile;
use crate::rig::skeleton::{self, JointOrder};
use crate::rig::{Animation, Mesh, Object, Record, RecordKind, RigFile, Skeleton, SkeletonInfo, SkinWeights, convert};

pub(super) struct Assets<'a> {
    slots: Slots,
    source: &'a Source<'a>,
    preserved: &'a PreservedFile,
    /// The index that each id has become.
    meshes: HashMap<String, u32>,
    /// Likewise; `None` for one that could not be converted.
    skeletons: HashMap<String, Option<(u32, JointOrder)>>,
    skins: HashMap<String, Option<(u32, u32)>>,
}

impl<'a> Assets<'a> {
    pub(super) fn new(rig: RigFile, source: &'a Source<'a>, preserved: &'a PreservedFile) -> Assets<'a> {
        Assets {
            slots: Slots::of(rig),
            source,
            preserved,
            meshes: HashMap::new(),
            skeletons: HashMap::new(),
            skins: HashMap::new(),
        }
    }

    /// The index of a mesh that exists.
    pub(super) fn mesh(&mut self, id: &str, notes: &mut Notes) -> Result<u32> {
        if let Some(&index) = self.meshes.get(id) {
            return Ok(index);
        }
        let mesh = self.source.mesh(id)?;
        if mesh.colors.is_some() {
            notes.leave_out("the vertex colours of", id);
        }
        let index = self.slots.put(self.preserved.meshes.get(id), convert::mesh_from_project(&mesh));
        self.meshes.insert(id.to_owned(), index);
        Ok(index)
    }

    pub(super) fn skeleton(&mut self, id: &str, notes: &mut Notes) -> Result<Option<(u32, &JointOrder)>> {
        if !self.skeletons.contains_key(id) {
            let mut converted = None;
            if let Some(skeleton) = self.source.asset(id, notes)? {
                converted = Some(self.put_skeleton(id, &skeleton));
            }
            self.skeletons.insert(id.to_owned(), converted);
        }
        Ok(self.skeletons[id].as_ref().map(|(index, order)| (*index, order)))
    }

    fn put_skeleton(&mut self, id: &str, wanted: &records::Skeleton) -> (u32, JointOrder) {
        let slot = self.preserved.skeletons.get(id);
        let infos = (0..).zip(self.slots.rig.iter::<SkeletonInfo>());
        let old_info = infos.filter(|(_, info)| slot.is_some() && info.skeleton.as_ref() == slot).last();
        let (info_slot, old_info) = old_info.map(|(at, info)| (at, info.clone())).unzip();
        let old = self.slots.get::<Skeleton>(slot).cloned().unwrap_or_default();
        let (unedited, order) = skeleton::to_project(&old, &old_info.unwrap_or_default());
        if let Some(&index) = slot
            && unedited == *wanted
        {
            return (index, order);
        }
        let (skeleton, info, order) = skeleton::from_project(wanted, &old);
        let index = self.slots.put(slot, skeleton);
        if info_slot.is_some() || info != SkeletonInfo::default() {
            self.slots.put(info_slot.as_ref(), SkeletonInfo { skeleton: Some(index), ..info });
        }
        (index, order)
    }

    /// The indices of a skin's weights and of its skeleton.
    pub(super) fn skin(&mut self, id: &str, notes: &mut Notes) -> Result<Option<(u32, u32)>> {
        if !self.skins.contains_key(id) {
            let indices = match self.source.asset::<SkinData>(id, notes)? {
                Some(skin) => self.put_skin(id, &skin, notes)?,
                None => None,
            };
            self.skins.insert(id.to_owned(), indices);
        }
        Ok(self.skins[id])
    }

    fn put_skin(&mut self, id: &str, skin: &SkinData, notes: &mut Notes) -> Result<Option<(u32, u32)>> {
        const WITHOUT_JOINTS: &str = "skins that lack their joints";
        let slot = self.preserved.skins.get(id);
        let old = self.slots.get::<SkinWeights>(slot).cloned();
        let Some((skeleton, order)) = self.skeleton(&skin.skeleton, notes)? else {
            notes.leave_out(WITHOUT_JOINTS, id);
            return Ok(None);
        };
        let weights = match old {
            Some(old) if convert::skin_to_project(&old, &skin.skeleton, order).as_ref() == Some(skin) => Some(old),
            _ => convert::skin_from_project(skin, old.as_ref().map_or(id, |old| &old.name), order),
        };
        let Some(weights) = weights else {
            notes.leave_out(WITHOUT_JOINTS, id);
            return Ok(None);
        };
        Ok(Some((self.slots.put(slot, weights), skeleton)))
    }

    /// Whether the object's first weights had become its skin.
    pub(super) fn were_in_use(&self, object: &Object) -> bool {
        let weights = self.slots.get::<SkinWeights>(object.weights.first());
        let mesh = self.slots.get::<Mesh>(object.mesh.as_ref());
        let became_a_skin = self.preserved.skins.values().any(|index| object.weights.first() == Some(index));
        became_a_skin && weights.zip(mesh).is_some_and(|(weights, mesh)| weights.vertices.len() == mesh.vertices.len())
    }

    /// Brings in line the records that no entity names, and gives each skeleton's first object its new animations.
    pub(super) fn finish(mut self, objects: &mut [Object], notes: &mut Notes) -> Result<RigFile> {
        let project = self.source.project;
        let preserved = self.preserved;
        let remains = |table, id: &str| project.contains(&AssetId::new(table, id));
        for id in preserved.meshes.keys().filter(|id| remains(Table::Meshes, id)) {
            self.mesh(id, notes)?;
        }
        for id in preserved.skeletons.keys().filter(|id| remains(Table::Skeletons, id)) {
            self.skeleton(id, notes)?;
        }
        for id in preserved.skins.keys().filter(|id| remains(Table::Skins, id)) {
            self.skin(id, notes)?;
        }
        for (id, _) in project.records(Table::Clips) {
            let Some(clip) = self.source.asset::<ClipData>(&id, notes)? else { continue };
            if !self.put_clip(&id, &clip, objects) {
                notes.leave_out("clips that fit no skeleton in the scene", &id);
            }
        }
        let skeletons = self.empty_removed::<Skeleton>(Table::Skeletons, &preserved.skeletons);
        let weights = self.empty_removed::<SkinWeights>(Table::Skins, &preserved.skins);
        let animations = self.empty_removed::<Animation>(Table::Clips, &preserved.clips);
        for object in objects {
            object.skeleton.take_if(|index| skeletons.contains(index));
            object.weights.retain(|index| !weights.contains(index));
            object.animations.retain(|index| !animations.contains(index));
        }
        Ok(self.slots.rig)
    }

    fn put_clip(&mut self, id: &str, clip: &ClipData, objects: &mut [Object]) -> bool {
        let Some(Some((skeleton, order))) = self.skeletons.get(&clip.skeleton) else { return false };
        let Some(animation) = convert::clip_from_project(clip, order) else { return false };
        let slot = self.preserved.clips.get(id);
        let owner = objects.iter_mut().find(|object| object.skeleton == Some(*skeleton));
        let index = self.slots.put(slot, animation);
        if let Some(owner) = owner
            && slot.is_none()
        {
            owner.animations.push(index);
        }
        true
    }

    /// Empties each record of which no asset is left, and returns their indices.
    fn empty_removed<R: RecordKind + Default>(&mut self, table: Table, links: &BTreeMap<String, u32>) -> BTreeSet<u32> {
        let mut removed: BTreeSet<u32> = links.values().copied().collect();
        for (_, index) in links.iter().filter(|(id, _)| self.source.project.contains(&AssetId::new(table, *id))) {
            removed.remove(index);
        }
        for index in &removed {
            self.slots.put(Some(index), R::default());
        }
        removed
    }
}

/// A file whose records are found by kind and index at once.
struct Slots {
    rig: RigFile,
    /// For each tag, the positions of its chunks.
    positions: HashMap<[u8; 4], Vec<usize>>,
}

impl Slots {
    fn of(rig: RigFile) -> Slots {
        let mut positions: HashMap<_, Vec<_>> = HashMap::new();
        for (at, chunk) in rig.chunks.iter().enumerate() {
            positions.entry(chunk.record.tag()).or_default().push(at);
        }
        Slots { rig, positions }
    }

    fn get<R: RecordKind + Default>(&self, slot: Option<&u32>) -> Option<&R> {
        let position = self.positions.get(&R::default().into().tag())?.get(*slot? as usize)?;
        R::of(&self.rig.chunks[*position].record)
    }

    /// Puts a record in place of the one at `slot`, or else last, and returns its index.
    fn put(&mut self, slot: Option<&u32>, record: impl Into<Record>) -> u32 {
        let record = record.into();
        let positions = self.positions.entry(record.tag()).or_default();
        if let Some(&index) = slot
            && let Some(&position) = positions.get(index as usize)
        {
            self.rig.chunks[position].record = record;
            return index;
        }
        positions.push(self.rig.chunks.len());
        self.rig.chunks.push(record.into());
        positions.len() as u32 - 1
    }
}
