//! A primitive's joints and weights, as a skin.

use awaken_assets::core::Result;
use awaken_assets::{SkinData, Table};
use gltf::json::mesh::Semantic;

use super::Importer;
use super::flat::VertexOrder;
use super::geometry::attribute;
use super::primitive::PrimitiveInput;
use crate::gltf::problems::damaged;
use crate::gltf::weights::summing_to_one;

impl Importer<'_> {
    /// The id of the primitive's skin; empty when it has no weights.
    pub(super) fn skin(&mut self, input: &PrimitiveInput, index: usize, order: &VertexOrder) -> Result<String> {
        let vertices = order.in_file;
        let influences = self.influences(input, vertices)?;
        if influences.is_empty() {
            return Ok(String::new());
        }
        let Some(binding) = self.bindings.get(&index) else { return Ok(String::new()) };
        let mut skin = SkinData { skeleton: self.skeleton_ids[binding.rig].clone(), ..Default::default() };
        let mut all = Vec::new();
        for vertex in 0..vertices {
            all.clear();
            all.extend(influences.iter().flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex])));
            if all.len() > 4 {
                all.sort_by(|a, b| b.1.total_cmp(&a.1));
            }
            let mut joints = [0; 4];
            let mut weights = [0.0; 4];
            for (slot, &(joint, weight)) in all.iter().take(4).enumerate().filter(|(_, (_, weight))| *weight > 0.0) {
                let absent = || damaged(format!("vertex {vertex} follows joint {joint}, which its skin lacks"));
                joints[slot] = *binding.joints.get(joint as usize).ok_or_else(|| absent().at(&input.pointer))?;
                weights[slot] = weight;
            }
            if weights == [0.0; 4] {
                // It follows the first joint that it names, as in viewers.
                joints[0] = all.first().and_then(|&(joint, _)| binding.joints.get(joint as usize)).map_or(0, |&it| it);
            }
            skin.joints.push(joints);
            skin.weights.push(summing_to_one(weights));
        }
        order.spend(&self.sink.context.limits).map_err(|error| error.at(&input.pointer))?;
        order.arrange(&mut skin.joints);
        order.arrange(&mut skin.weights);
        let record = self.sink.encode(&skin, &input.pointer)?;
        self.store(Table::Skins, &input.preserved.skin, &input.id, record)
    }

    /// Each set of joints and weights, with one element for each vertex.
    fn influences(&self, input: &PrimitiveInput, vertices: usize) -> Result<Vec<Influences>> {
        let find = |semantic| attribute(input.primitive, semantic);
        let sets = (0..).map_while(|set| find(Semantic::Joints(set)).zip(find(Semantic::Weights(set))));
        let read = |(joints, weights)| {
            let joints = self.accessors.integers(joints)?;
            let weights = self.accessors.finite(weights)?;
            if [joints.len(), weights.len()] != [vertices; 2] {
                return Err(damaged("its joints and weights are not one for each vertex").at(&input.pointer));
            }
            Ok((joints, weights))
        };
        sets.map(read).collect()
    }
}

type Influences = (Vec<[u32; 4]>, Vec<[f32; 4]>);
