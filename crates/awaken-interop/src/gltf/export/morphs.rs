//! The morph targets that a mesh kept from its glTF file, and the animations of their weights.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use awaken_assets::core::{Field, Result};
use awaken_assets::{AssetId, Channel, Interpolation, MeshData, Table};
use gltf::json::Index;
use gltf::json::animation::{self, Animation, Property, Sampler, Target};
use gltf::json::buffer::Target::ArrayBuffer;
use gltf::json::mesh::MorphTarget;
use gltf::json::validation::Checked::Valid;

use super::{Exporter, narrow};
use crate::gltf::morph::{PreservedMorph, digest, displace, unpack_floats, unpack_offsets};
use crate::gltf::preserved::IN_PROJECT;

/// A mesh's targets, in the file.
pub(super) struct Morph {
    pub targets: Vec<MorphTarget>,
    pub weights: Vec<f32>,
    pub names: Vec<String>,
    /// By the name of their animation.
    samplers: Vec<(String, Sampler)>,
}

impl Morph {
    pub(super) fn is_animated(&self) -> bool {
        !self.samplers.is_empty()
    }
}

/// A [`PreservedMorph`], decoded and found to fit.
struct Unpacked {
    base: MeshData,
    /// The offsets of positions, and of normals if they move.
    targets: Vec<(Offsets, Option<Offsets>)>,
    channels: Vec<Channel>,
}

type Offsets = Vec<[f32; 3]>;

impl Exporter<'_> {
    /// Writes the targets of the mesh with this id, if it has any that still fit, and gives `mesh` its base shape.
    pub(super) fn morph(&mut self, id: &str, mesh: &mut MeshData) -> Result<Option<Rc<Morph>>> {
        let asset = AssetId::new(Table::Meshes, id);
        let Some(json) = self.source.project.record(&asset).and_then(|record| record.get(IN_PROJECT)) else {
            return Ok(None);
        };
        let here = format!("{}/{IN_PROJECT}", self.source.project.pointer_to(&asset));
        let preserved = PreservedMorph::read(json).map_err(|error| error.at(&here))?;
        if preserved.targets.is_empty() {
            return Ok(None);
        }
        let arrays: usize = preserved.targets.iter().map(|target| 1 + usize::from(!target.normals.is_empty())).sum();
        let bytes = arrays as u128 * size_of_val(&*mesh.positions) as u128;
        self.limits.spend(bytes, format_args!("the morph targets of {asset}"))?;
        let Some(Unpacked { base, targets, channels }) = unpack(&preserved, mesh) else {
            self.notes.leave_out("the morph targets, which no longer fit the vertices, of", id);
            return Ok(None);
        };
        *mesh = base;

        let count = targets.len();
        let weights = preserved.weights.into_iter().map(narrow).collect();
        let names = if preserved.names.len() == count { preserved.names } else { Vec::new() };
        let mut morph = Morph { targets: Vec::new(), weights, names, samplers: Vec::new() };
        for (positions, normals) in targets {
            morph.targets.push(MorphTarget {
                positions: Some(self.writer.bounded(&positions, Some(ArrayBuffer))),
                normals: normals.map(|normals| self.writer.accessor(&normals, Some(ArrayBuffer))),
                tangents: None,
            });
        }
        for (animation, channel) in preserved.animations.into_iter().zip(channels) {
            morph.samplers.push((animation.name, self.sampler(&channel, Property::MorphTargetWeights, &here)));
        }
        Ok(Some(Rc::new(morph)))
    }

    /// Adds each animation of weights to the animation of that name: its own rig's, else any, else a new one.
    ///
    /// `rigs` has the rig of each animation that is written so far.
    pub(super) fn animate_weights(&mut self, rigs: &[usize]) -> Result<()> {
        let animated = std::mem::take(&mut self.meshes.animated);
        let mut by_name = HashMap::new();
        for (index, (animation, &rig)) in self.writer.root.animations.iter().zip(rigs).enumerate() {
            for rig in [Some(rig), None] {
                by_name.entry((rig, animation.name.clone().unwrap_or_default())).or_insert(index);
            }
        }
        let rig_above = self.rigs_above();
        let animations = &mut self.writer.root.animations;
        let mut moved = HashSet::new();
        for (node, morph) in animated {
            for (name, sampler) in &morph.samplers {
                let bytes =
                    size_of::<Animation>() + size_of::<animation::Channel>() + size_of::<Sampler>() + name.len();
                self.limits.spend(bytes as u128, "a copy of an animation of morph targets")?;
                let known = [rig_above[node], None].into_iter().find_map(|rig| by_name.get(&(rig, name.clone())));
                let index = known.copied().filter(|&index| !moved.contains(&(index, node))).unwrap_or(animations.len());
                if index == animations.len() {
                    by_name.entry((None, name.clone())).or_insert(index);
                    let (channels, samplers) = (Vec::new(), Vec::new());
                    let name = Some(name.clone());
                    animations.push(Animation { name, channels, samplers, extensions: None, extras: None });
                }
                moved.insert((index, node));
                let animation = &mut animations[index];
                let path = Valid(Property::MorphTargetWeights);
                let target = Target { node: Index::new(node as u32), path, extensions: None, extras: None };
                let sampler = Index::push(&mut animation.samplers, sampler.clone());
                animation.channels.push(animation::Channel { sampler, target, extensions: None, extras: None });
            }
        }
        Ok(())
    }

    /// For each entity, the rig of the nearest Animator on or above it.
    fn rigs_above(&self) -> Vec<Option<usize>> {
        let hierarchy = self.source.hierarchy();
        let mut rigs = vec![None; self.entities.len()];
        for (entity, _) in hierarchy.depth_first() {
            rigs[entity] = self.source.layout.animator_rig(entity).or_else(|| rigs[hierarchy.parent(entity)?]);
        }
        rigs
    }
}

/// `None` if the mesh was changed since its import, or the data is damaged.
fn unpack(preserved: &PreservedMorph, mesh: &MeshData) -> Option<Unpacked> {
    let count = preserved.targets.len();
    if preserved.shape != digest(mesh) || preserved.weights.len() != count {
        return None;
    }
    let offsets = |text: &str| unpack_offsets(text, mesh.positions.len());
    let mut base = mesh.clone();
    displace(&mut base.positions, &offsets(&preserved.base.positions)?, 1.0);
    if !base.positions.as_flattened().iter().all(|part| part.is_finite()) {
        return None;
    }
    if preserved.flat {
        base.normals = None;
    }
    if let Some(normals) = &mut base.normals {
        displace(normals, &offsets(&preserved.base.normals)?, 1.0);
    }
    let mut unpacked = Unpacked { base, targets: Vec::new(), channels: Vec::new() };
    for target in &preserved.targets {
        let has_normals = unpacked.base.normals.is_some() && !target.normals.is_empty();
        let normals = if has_normals { Some(offsets(&target.normals)?) } else { None };
        unpacked.targets.push((offsets(&target.positions)?, normals));
    }
    for animation in &preserved.animations {
        let widened = |text| Some(Vec::from_iter(unpack_floats(text)?.into_iter().map(f64::from)));
        let (times, values) = (widened(&animation.times)?, widened(&animation.values)?);
        let per_key = if animation.interpolation == Interpolation::Cubic { 3 * count } else { count };
        if times.is_empty() || times.len().checked_mul(per_key) != Some(values.len()) {
            return None;
        }
        let interpolation = animation.interpolation.clone();
        unpacked.channels.push(Channel { interpolation, times, values, ..Default::default() });
    }
    Some(unpacked)
}
