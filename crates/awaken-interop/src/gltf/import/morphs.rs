//! Morph targets: applied at their default weights, and kept for the round trip.

use std::collections::HashMap;

use awaken_assets::core::internal::omitting_defaults;
use awaken_assets::core::{JsonRef, Result};
use awaken_assets::{Interpolation, MeshData};
use glam::Vec3;
use gltf::json::animation::Property;
use gltf::json::mesh::{Mesh, Primitive};
use gltf::json::validation::Checked::Valid;

use super::Importer;
use super::clips::name_of;
use super::flat::VertexOrder;
use super::geometry::zeroed;
use crate::gltf::document::Document;
use crate::gltf::keys::{INTERPOLATIONS, TIMES_MOVED, make_ascending};
use crate::gltf::morph::{
    PreservedMorph, PreservedTarget, PreservedWeights, TARGET_NAMES, displace, pack_floats, pack_offsets,
};
use crate::gltf::problems::{damaged, repaired};
use crate::gltf::schema::Node;

/// A channel that animates a node's weights. The numbers are accessors.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Track {
    /// A position in [`WeightTracks::names`].
    name: usize,
    interpolation: Interpolation,
    times: usize,
    values: usize,
}

/// The animations of each node's weights. Nodes that are animated alike have one list, and so can share a mesh.
#[derive(Default)]
pub(super) struct WeightTracks {
    names: Vec<String>,
    lists: Vec<Vec<Track>>,
    list_by_node: HashMap<usize, usize>,
}

impl WeightTracks {
    pub(super) fn of(document: &Document) -> WeightTracks {
        let mut all = WeightTracks::default();
        let mut by_name = HashMap::new();
        let mut by_node: HashMap<usize, Vec<Track>> = HashMap::new();
        for (index, animation) in document.animations.all().iter().enumerate() {
            let name = *by_name.entry(name_of(animation, index)).or_insert(index);
            all.names.push(name_of(animation, index));
            for channel in &animation.channels {
                if channel.target.path == Valid(Property::MorphTargetWeights)
                    && let Some(sampler) = animation.samplers.get(channel.sampler.value())
                    && let Some((_, interpolation)) =
                        INTERPOLATIONS.into_iter().find(|(theirs, _)| sampler.interpolation == Valid(*theirs))
                {
                    let track =
                        Track { name, interpolation, times: sampler.input.value(), values: sampler.output.value() };
                    by_node.entry(channel.target.node.value()).or_default().push(track);
                }
            }
        }
        let mut by_list = HashMap::new();
        for (node, list) in by_node {
            let number = *by_list.entry(list).or_insert_with_key(|list: &Vec<Track>| {
                all.lists.push(list.clone());
                all.lists.len() - 1
            });
            all.list_by_node.insert(node, number);
        }
        all
    }

    /// Equal for nodes that are animated alike.
    pub(super) fn of_node(&self, index: usize) -> Option<usize> {
        self.list_by_node.get(&index).copied()
    }
}

/// All that morphing adds to a primitive's geometry, so that equal ones share a mesh.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Morph {
    targets: Vec<Target>,
    tracks: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Target {
    positions: Option<usize>,
    normals: Option<usize>,
    weight_bits: u32,
}

impl Morph {
    /// `None` for a primitive without targets. A weight that is not given is 0.
    pub(super) fn of(primitive: &Primitive, mesh: &Mesh, node: &Node, tracks: Option<usize>) -> Option<Morph> {
        let mut targets = Vec::new();
        for (number, target) in primitive.targets.iter().flatten().enumerate() {
            let weight = match &node.weights {
                Some(weights) => weights.get(number).map(|&weight| weight as f32),
                None => mesh.weights.as_ref().and_then(|weights| weights.get(number).copied()),
            };
            targets.push(Target {
                positions: target.positions.map(|accessor| accessor.value()),
                normals: target.normals.map(|accessor| accessor.value()),
                weight_bits: weight.unwrap_or(0.0).to_bits(),
            });
        }
        if targets.is_empty() { None } else { Some(Morph { targets, tracks }) }
    }
}

impl Importer<'_> {
    /// Gives `mesh` its default shape, and returns what undoes that, but for the digest of the stored mesh.
    pub(super) fn morph(
        &mut self,
        morph: &Morph,
        mesh: &mut MeshData,
        order: &VertexOrder,
        pointer: &str,
    ) -> Result<PreservedMorph> {
        let mut preserved = PreservedMorph { origin: omitting_defaults(), ..Default::default() };
        let (mut base_positions, mut base_normals) = (mesh.positions.clone(), mesh.normals.clone());
        for target in &morph.targets {
            let weight = f32::from_bits(target.weight_bits);
            if !weight.is_finite() {
                return Err(damaged("the weight of a morph target is too large").at(pointer));
            }
            let mut kept = PreservedTarget { origin: omitting_defaults(), ..Default::default() };
            if let Some(accessor) = target.positions {
                kept.positions = self.apply(accessor, weight, &mut mesh.positions, order, pointer)?;
            }
            if let Some((accessor, normals)) = target.normals.zip(mesh.normals.as_mut()) {
                kept.normals = self.apply(accessor, weight, normals, order, pointer)?;
            }
            preserved.weights.push(weight.into());
            preserved.targets.push(kept);
        }

        displace(&mut base_positions, &mesh.positions, -1.0);
        preserved.base.origin = omitting_defaults();
        preserved.base.positions = pack_offsets(&base_positions);
        if let Some((base, normals)) = base_normals.as_mut().zip(mesh.normals.as_mut()) {
            for (normal, base) in normals.iter_mut().zip(&*base) {
                if normal != base {
                    *normal = Vec3::from(*normal).normalize_or(Vec3::from(*base)).to_array();
                }
            }
            displace(base, normals, -1.0);
            preserved.base.normals = pack_offsets(base);
        }
        preserved.animations = self.weight_animations(morph, pointer)?;
        Ok(preserved)
    }

    /// Moves `points` by one attribute of a target, and returns that packed.
    fn apply(
        &self,
        accessor: usize,
        weight: f32,
        points: &mut [[f32; 3]],
        order: &VertexOrder,
        pointer: &str,
    ) -> Result<String> {
        let mut offsets = zeroed(&self.accessors, accessor)?;
        if offsets.len() != order.in_file {
            return Err(damaged("a morph target does not have one element for each vertex").at(pointer));
        }
        order.spend(&self.sink.context.limits).map_err(|error| error.at(pointer))?;
        order.arrange(&mut offsets);
        displace(points, &offsets, weight);
        Ok(pack_offsets(&offsets))
    }

    fn weight_animations(&mut self, morph: &Morph, pointer: &str) -> Result<Vec<PreservedWeights>> {
        let mut animations = Vec::new();
        for track in morph.tracks.iter().flat_map(|&list| &self.weight_tracks.lists[list]) {
            let name = &self.weight_tracks.names[track.name];
            let bytes = size_of::<PreservedWeights>() + name.len();
            self.sink.context.limits.spend(bytes as u128, "an animation of morph targets")?;
            let mut times = self.accessors.finite::<1>(track.times)?.into_flattened();
            let values = self.accessors.finite::<1>(track.values)?.into_flattened();
            let per_key = morph.targets.len() * if track.interpolation == Interpolation::Cubic { 3 } else { 1 };
            if times.is_empty() || times.len().checked_mul(per_key) != Some(values.len()) {
                let message = "an animation that does not give each morph target a weight is left out";
                self.sink.notes.push_once(repaired(pointer, message));
                continue;
            }
            if make_ascending(&mut times) {
                self.sink.notes.push_once(repaired(pointer, TIMES_MOVED));
            }
            animations.push(PreservedWeights {
                name: name.clone(),
                interpolation: track.interpolation.clone(),
                times: pack_floats(&times),
                values: pack_floats(&values),
                ..Default::default()
            });
        }
        Ok(animations)
    }

    /// Warns of what the targets of a mesh lose, and returns their names.
    pub(super) fn target_names(&mut self, mesh: usize) -> Vec<String> {
        let Some(json) = self.raw_meshes.get(mesh).copied() else { return Vec::new() };
        let pointer = self.document.meshes.pointer(mesh);
        let primitives = json.get("primitives").into_iter().flat_map(JsonRef::items);
        for target in primitives.filter_map(|primitive| primitive.get("targets")).flat_map(JsonRef::items) {
            for (name, _) in target.members() {
                if !["POSITION", "NORMAL", "TANGENT"].contains(&&*name) {
                    self.sink.notes.not_converted(&pointer, format!("what morph targets do to {name} is left out"));
                }
            }
        }
        let names = json.get("extras").and_then(|extras| extras.get(TARGET_NAMES)).into_iter().flat_map(JsonRef::items);
        names.map(|name| name.as_str().unwrap_or_default().into_owned()).collect()
    }
}
