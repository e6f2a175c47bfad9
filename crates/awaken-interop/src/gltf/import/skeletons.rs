//! Rigs as skeletons.

use std::collections::HashMap;

use awaken_assets::Table;
use awaken_assets::core::components::Transform;
use awaken_assets::core::{Error, Field, Json, Matrix, Result, codes};
use awaken_assets::records::{Skeleton, SkeletonJoint};

use super::Importer;
use super::rigs::Rig;
use crate::gltf::preserved::{PreservedAsset, PreservedJoint, preserve};
use crate::gltf::problems::damaged;

/// How one of the file's skins maps to a skeleton.
pub(super) struct Binding {
    pub rig: usize,
    /// The skeleton's joint for each of the skin's.
    pub joints: Vec<u16>,
}

/// A skeleton in the making.
struct Draft {
    skeleton: Skeleton,
    preserved: PreservedAsset,
    /// Whether a skin has given each joint its inverse bind matrix.
    bound: Vec<bool>,
    /// By joint and the bits of a matrix, the child that stands in for a joint that a skin bound differently.
    copies: HashMap<(usize, [u64; 16]), usize>,
    /// How many such children each joint has.
    copy_counts: HashMap<usize, usize>,
}

impl Importer<'_> {
    pub(super) fn skeletons(&mut self) -> Result<()> {
        let rigs = self.rigs;
        let mut drafts = rigs.all.iter().map(|rig| self.draft(rig)).collect::<Result<Vec<_>>>()?;
        for (skin, places) in &rigs.skins {
            let Some(rig) = places.first().and_then(|&place| rigs.joint_at(place)).map(|at| at.rig) else { continue };
            let joints = self.bind(*skin, places, &mut drafts[rig])?;
            self.bindings.insert(*skin, Binding { rig, joints });
        }
        for Draft { mut skeleton, preserved, .. } in drafts {
            let id = self.own_id(if rigs.all.len() > 1 { Some(&skeleton.name) } else { None });
            if skeleton.name.is_empty() {
                skeleton.name = self.sink.name.to_owned();
            }
            let id = self.store(Table::Skeletons, &preserved.id, &id, skeleton.to_json()?)?;
            self.skeleton_ids.push(id);
        }
        Ok(())
    }

    fn draft(&mut self, rig: &Rig) -> Result<Draft> {
        let joints = rig.joints.iter().map(|&place| self.joint(place)).collect::<Result<Vec<_>>>()?;
        let name = rig.owner.map(|owner| self.name_at(owner)).unwrap_or_default();
        let bound = vec![false; joints.len()];
        Ok(Draft {
            skeleton: Skeleton { name, joints, ..Default::default() },
            preserved: PreservedAsset::default(),
            bound,
            copies: HashMap::new(),
            copy_counts: HashMap::new(),
        })
    }

    fn joint(&mut self, place: usize) -> Result<SkeletonJoint> {
        let Transform { position, rotation, scale, .. } = self.transform_at(place);
        let parent = self.tree.places[place].parent.and_then(|parent| self.rigs.joint_at(parent));
        let parent = parent.map_or(-1, |at| at.joint as i32);
        let name = self.name_at(place);
        self.sink.context.limits.spend(name.len() as u128, "a joint's name")?;
        let joint = SkeletonJoint { name, parent, position, rotation, scale, ..Default::default() };
        let mut json: Json = joint.to_json()?;
        preserve(&mut json, &PreservedJoint { rigid: !self.rigs.is_bone(place), ..Default::default() })?;
        SkeletonJoint::read(json.view())
    }

    /// Gives a skeleton the inverse bind matrices of a skin, and returns the joints that have them.
    fn bind(&self, index: usize, places: &[usize], draft: &mut Draft) -> Result<Vec<u16>> {
        let skin = self.document.skins.get(index)?;
        let here = self.document.skins.pointer(index);
        let matrices = match skin.inverse_bind_matrices {
            Some(accessor) => self.accessors.finite(accessor.value())?.into_iter().map(|m| m.map(f64::from)).collect(),
            None => vec![Matrix::IDENTITY.0; places.len()],
        };
        if matrices.len() < places.len() {
            return Err(damaged("this skin has fewer inverse bind matrices than joints").at(here));
        }
        if !draft.bound.contains(&true) {
            draft.preserved = PreservedAsset::in_raw_extras(&skin.extras);
            draft.skeleton.name = skin.name.clone().unwrap_or_else(|| draft.skeleton.name.clone());
        }
        let too_many = || {
            Error::new(codes::LIMIT, "a skin can name at most 65,536 joints").with_remedy("split the model").at(&here)
        };
        let mut joints = Vec::with_capacity(places.len());
        for (at, matrix) in places.iter().filter_map(|&place| self.rigs.joint_at(place)).zip(matrices) {
            let joint = draft.joint_with(at.joint, matrix);
            if joint != at.joint {
                let bytes = size_of::<SkeletonJoint>() + draft.skeleton.joints[joint].name.len();
                self.sink.context.limits.spend(bytes as u128, "a copy of a joint").map_err(|error| error.at(&here))?;
            }
            joints.push(u16::try_from(joint).map_err(|_| too_many())?);
        }
        Ok(joints)
    }
}

impl Draft {
    /// `joint`, or where another skin bound it differently, a child in the same place that has this matrix.
    fn joint_with(&mut self, joint: usize, inverse_bind: [f64; 16]) -> usize {
        let joints = &mut self.skeleton.joints;
        if !self.bound[joint] || joints[joint].inverse_bind == inverse_bind {
            self.bound[joint] = true;
            joints[joint].inverse_bind = inverse_bind;
            return joint;
        }
        *self.copies.entry((joint, inverse_bind.map(f64::to_bits))).or_insert_with(|| {
            // Numbered for each joint, so that the name outlives a new bone elsewhere.
            let count = self.copy_counts.entry(joint).or_default();
            *count += 1;
            let name = format!("{} bind {}", joints[joint].name, *count + 1);
            joints.push(SkeletonJoint { name, parent: joint as i32, inverse_bind, ..Default::default() });
            joints.len() - 1
        })
    }
}
