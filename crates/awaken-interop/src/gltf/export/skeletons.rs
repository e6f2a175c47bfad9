//! Skeletons and weights, as glTF's skins.

use std::cell::Cell;
use std::rc::Rc;

use awaken_assets::core::{Diagnostic, Result};
use awaken_assets::records::Skeleton;
use awaken_assets::{AssetId, SkinData, Table};
use gltf::json::buffer::Target::ArrayBuffer;
use gltf::json::{Accessor, Index, Skin};

use super::writer::extras;
use super::{Exporter, narrow};
use crate::codes::NOT_CONVERTED;
use crate::gltf::preserved::{PreservedAsset, PreservedJoint, preserved_in};
use crate::gltf::problems::repaired;
use crate::gltf::weights::summing_to_one;

/// A skeleton, ready to be written.
pub(super) struct Bones {
    pub id: String,
    pub skeleton: Skeleton,
    /// A forest, whatever the skeleton says.
    pub parents: Vec<Option<usize>>,
    /// The joints in the order of a skin's list: those that came from a skin first.
    listed: Vec<usize>,
    /// How many of those a skin needs. It grows when weights name a later one.
    needed: Cell<usize>,
}

/// A skin asset, and its accessors once it is in the file.
pub(super) struct Weights {
    data: SkinData,
    accessors: Option<[Index<Accessor>; 2]>,
}

impl Exporter<'_> {
    pub(super) fn bones(&mut self, id: &str, skeleton: &Skeleton) -> Result<Rc<Bones>> {
        if let Some(known) = self.rigs.bones.get(id) {
            return Ok(Rc::clone(known));
        }
        let bones = Rc::new(self.prepare(id, skeleton.clone())?);
        self.written.insert(AssetId::new(Table::Skeletons, id));
        self.rigs.bones.insert(id.to_owned(), Rc::clone(&bones));
        Ok(bones)
    }

    fn prepare(&mut self, id: &str, skeleton: Skeleton) -> Result<Bones> {
        let here = self.source.project.pointer_to(&AssetId::new(Table::Skeletons, id));
        let joints = &skeleton.joints;
        let tree = skeleton.tree();
        if tree.roots().iter().any(|&root| joints[root].parent >= 0) {
            let message = format!("a joint of skeletons:{id} has a missing parent or is in a cycle, and became a root");
            self.notes.push_once(repaired(&here, message));
        }
        let parents = (0..joints.len()).map(|joint| tree.parent(joint)).collect();
        let mut listed = Vec::new();
        let mut rigid = Vec::new();
        for (index, joint) in joints.iter().enumerate() {
            let preserved: PreservedJoint =
                preserved_in(&joint.origin).map_err(|error| error.at(format_args!("{here}/joints/{index}")))?;
            if preserved.rigid {
                rigid.push(index);
            } else {
                listed.push(index);
            }
        }
        let needed = Cell::new(listed.len());
        listed.extend(rigid);
        Ok(Bones { id: id.to_owned(), skeleton, parents, listed, needed })
    }

    pub(super) fn read_skin(&mut self, id: &str) -> Result<()> {
        if !self.rigs.weights.contains_key(id) {
            let weights = self.asset::<SkinData>(id)?.map(|data| Weights { data, accessors: None });
            self.rigs.weights.insert(id.to_owned(), weights);
        }
        Ok(())
    }

    /// Binds an entity's mesh to its rig, and returns the accessors of the joints and the weights.
    pub(super) fn bind_skin(&mut self, entity: usize, id: &str, vertices: usize) -> Option<[Index<Accessor>; 2]> {
        let weights = self.rigs.weights.get_mut(id)?.as_mut()?;
        if let Some(rig) = self.source.layout.skin_rig(entity)
            && weights.data.joints.len() == vertices
        {
            let rig = &mut self.rigs.all[rig];
            if weights.accessors.is_none()
                && let Some(influences) = rig.bones.influences(&weights.data)
            {
                let (joints, shares): (Vec<_>, Vec<_>) = influences.into_iter().unzip();
                let joints = self.writer.accessor(&joints, Some(ArrayBuffer));
                let shares = self.writer.accessor(&shares, Some(ArrayBuffer));
                weights.accessors = Some([joints, shares]);
            }
            if weights.accessors.is_some() {
                rig.skinned.push(entity);
                return weights.accessors;
            }
        }
        let why = Diagnostic::warning(NOT_CONVERTED, "it does not fit its mesh or its skeleton")
            .with_remedy("import the model again");
        self.notes.leave_out_asset(AssetId::new(Table::Skins, id), why.at(self.source.entity_pointer(entity)));
        None
    }

    /// Writes a skin for each rig that has bones, used or not, since that is how glTF says that nodes are joints.
    pub(super) fn skins(&mut self) -> Result<()> {
        for rig in self.rigs.all.iter().filter(|rig| rig.owner.is_some() && rig.bones.needed.get() > 0) {
            let Bones { id, skeleton, listed, needed, .. } = &*rig.bones;
            let listed = &listed[..needed.get()];
            let matrices: Vec<_> = listed.iter().map(|&joint| affine(skeleton.joints[joint].inverse_bind)).collect();
            let skin = Skin {
                name: Some(skeleton.name.clone()),
                joints: listed.iter().map(|&joint| Index::new(rig.nodes[joint] as u32)).collect(),
                inverse_bind_matrices: Some(self.writer.accessor(&matrices, None)),
                skeleton: None,
                extensions: None,
                extras: extras(&PreservedAsset::new(id))?,
            };
            let skin = self.writer.root.push(skin).value();
            for &node in &rig.skinned {
                self.writer.nodes[node].skin = Some(skin);
            }
        }
        Ok(())
    }
}

impl Bones {
    /// Each vertex's places in the skin's list, none twice, and their weights. `None` when a joint is absent.
    fn influences(&self, skin: &SkinData) -> Option<Vec<([u16; 4], [f32; 4])>> {
        let mut places = vec![0; self.listed.len()];
        for (place, &joint) in self.listed.iter().enumerate() {
            places[joint] = place;
        }
        let vertex = |(joints, weights): (&[u16; 4], &[f32; 4])| {
            let mut listed = [0; 4];
            let mut shares = [0.0_f32; 4];
            for slot in (0..4).filter(|&slot| weights[slot] > 0.0) {
                let place = u16::try_from(*places.get(usize::from(joints[slot]))?).ok()?;
                let slot_used = (0..slot).find(|&other| listed[other] == place && shares[other] > 0.0).unwrap_or(slot);
                listed[slot_used] = place;
                shares[slot_used] = (shares[slot_used] + weights[slot]).min(f32::MAX);
            }
            Some((listed, summing_to_one(shares)))
        };
        let all: Vec<_> = skin.joints.iter().zip(&skin.weights).map(vertex).collect::<Option<_>>()?;
        let last = all.iter().flat_map(|(listed, _)| listed).map(|&place| usize::from(place)).max()?;
        if last >= self.listed.len() {
            return None;
        }
        self.needed.set(self.needed.get().max(last + 1));
        Some(all)
    }
}

/// glTF wants the last row exact.
fn affine(matrix: [f64; 16]) -> [f32; 16] {
    let mut matrix = matrix.map(narrow);
    for (column, exact) in matrix.as_chunks_mut::<4>().0.iter_mut().zip([0.0, 0.0, 0.0, 1.0]) {
        column[3] = exact;
    }
    matrix
}
