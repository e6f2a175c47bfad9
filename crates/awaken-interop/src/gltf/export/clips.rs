//! Clips as animations: one for each clip of each rig.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use awaken_assets::animation::ClipFitter;
use awaken_assets::core::Result;
use awaken_assets::info::ClipInfo;
use awaken_assets::records::AnimGraph;
use awaken_assets::{AssetId, Channel, ClipData, Interpolation, RigClipData, Table};
use gltf::json::animation::{self, Animation, Property, Sampler, Target};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::nodes::unit;
use super::skeletons::Bones;
use super::writer::extras;
use super::{Exporter, narrow};
use crate::gltf::keys::{INTERPOLATIONS, PATHS, TIMES_MOVED, make_ascending};
use crate::gltf::preserved::PreservedAsset;
use crate::gltf::problems::repaired;

#[derive(Default)]
pub(super) struct ClipCache {
    /// By skeleton and clip. The channels' nodes are still joints.
    animations: HashMap<(String, AssetId), Option<Animation>>,
    /// By width and bits. Most channels share their times, and many their values.
    accessors: HashMap<(usize, Vec<u32>), Index<Accessor>>,
    fitter: ClipFitter,
}

impl Exporter<'_> {
    pub(super) fn animations(&mut self) -> Result<()> {
        let phase = self.source.context.phase("Writing animations", self.rigs.all.len());
        let mut rigs = Vec::new();
        for rig in 0..self.rigs.all.len() {
            let bones = Rc::clone(&self.rigs.all[rig].bones);
            let graph = self.rigs.all[rig].graph.clone();
            for clip in self.clips_of(&bones.id, &graph)? {
                let Some(mut animation) = self.animation(&bones, clip)? else { continue };
                let bytes = animation.channels.len() * (size_of::<animation::Channel>() + size_of::<Sampler>());
                self.limits.spend(bytes as u128, "a copy of a clip for one more Animator")?;
                for Target { node, .. } in animation.channels.iter_mut().map(|channel| &mut channel.target) {
                    *node = Index::new(self.rigs.all[rig].nodes[node.value()] as u32);
                }
                self.writer.root.push(animation);
                rigs.push(rig);
            }
            phase.advance();
        }
        self.animate_weights(&rigs)
    }

    /// The clips that name the skeleton, and those that the graph plays. With one skeleton, those that name none too.
    fn clips_of(&mut self, skeleton: &str, graph: &str) -> Result<Vec<AssetId>> {
        let mut states = Vec::new();
        // The Animator keeps the id of a graph that is missing or built in.
        if self.source.project.contains(&AssetId::new(Table::AnimGraphs, graph))
            && let Some(graph) = self.source.optional_asset::<AnimGraph>(graph, &mut self.notes)?
        {
            states = graph.states;
        }
        let is_only_skeleton = self.source.project.records(Table::Skeletons).nth(1).is_none();
        let mut clips = Vec::new();
        for table in [Table::Clips, Table::RigClips] {
            for (id, record) in self.source.project.records(table) {
                let made_for = ClipInfo::new(record).skeleton().unwrap_or_default();
                let fits = table == Table::Clips && (made_for == skeleton || made_for.is_empty() && is_only_skeleton);
                if fits || states.iter().any(|state| state.clip == id) {
                    clips.push(AssetId::new(table, id));
                }
            }
        }
        Ok(clips)
    }

    fn animation(&mut self, bones: &Bones, id: AssetId) -> Result<Option<Animation>> {
        let key = (bones.id.clone(), id);
        if let Some(animation) = self.clips.animations.get(&key) {
            return Ok(animation.clone());
        }
        let clip = match key.1.table {
            Table::Clips => self.asset::<ClipData>(&key.1.id)?,
            _ => self.asset::<RigClipData>(&key.1.id)?.map(|clip| clip.0),
        };
        let Some(mut clip) = clip else { return Ok(None) };
        if let Some((fitted, warning)) = self.clips.fitter.fit(self.source.project, (&key.1, &clip), &bones.id) {
            self.notes.push_once(warning);
            clip = fitted;
        }
        let animation = self.write_clip(bones, &key.1, &clip)?;
        let animation = if animation.channels.is_empty() { None } else { Some(animation) };
        self.clips.animations.insert(key, animation.clone());
        Ok(animation)
    }

    fn write_clip(&mut self, bones: &Bones, id: &AssetId, clip: &ClipData) -> Result<Animation> {
        let duration = Some(clip.duration).filter(|&duration| duration > clip.last_key_time());
        let last_key = duration.map(|_| clip.last_key_time());
        let mut animation = Animation {
            name: Some(if clip.name.is_empty() { id.id.clone() } else { clip.name.clone() }),
            channels: Vec::new(),
            samplers: Vec::new(),
            extensions: None,
            extras: extras(&PreservedAsset { duration, last_key, ..PreservedAsset::new(&id.id) })?,
        };
        let here = self.source.project.pointer_to(id);
        let find_joint = bones.skeleton.joint_finder();
        let mut moved = HashSet::new();
        for channel in clip.channels.iter().filter(|channel| !channel.times.is_empty()) {
            let path = PATHS.into_iter().find(|(_, ours)| *ours == channel.path).map(|(theirs, _)| theirs);
            let target =
                find_joint(&channel.joint).zip(path).filter(|&(joint, _)| !moved.contains(&(joint, &channel.path)));
            let Some((joint, path)) = target else {
                let message =
                    format!("a channel of {id} is left out: its joint or path is unknown, or another moves it");
                self.notes.not_converted(&here, message);
                continue;
            };
            moved.insert((joint, &channel.path));
            let target = Target { node: Index::new(joint as u32), path: Valid(path), extensions: None, extras: None };
            let sampler = Index::push(&mut animation.samplers, self.sampler(channel, path, &here));
            animation.channels.push(animation::Channel { sampler, target, extensions: None, extras: None });
        }
        Ok(animation)
    }

    pub(super) fn sampler(&mut self, channel: &Channel, path: Property, here: &str) -> Sampler {
        let mut times: Vec<f32> = channel.times.iter().copied().map(narrow).collect();
        if make_ascending(&mut times) {
            self.notes.push_once(repaired(here, TIMES_MOVED));
        }
        let mut values = channel.values.clone();
        let mut kind = channel.interpolation.clone();
        if kind == Interpolation::Cubic && times.len() == 1 {
            // A spline needs two keys, and one is just its value.
            values = values[values.len() / 3..values.len() / 3 * 2].to_vec();
            kind = Interpolation::Step;
        }
        if path == Property::Rotation {
            let (first, step) = if kind == Interpolation::Cubic { (1, 3) } else { (0, 1) };
            for key in values.as_chunks_mut().0.iter_mut().skip(first).step_by(step) {
                *key = unit(*key);
            }
        }
        let values: Vec<f32> = values.into_iter().map(narrow).collect();
        let output = match path {
            Property::Rotation => self.shared::<4>(&values),
            Property::MorphTargetWeights => self.shared::<1>(&values),
            Property::Translation | Property::Scale => self.shared::<3>(&values),
        };
        let known = INTERPOLATIONS.into_iter().find(|(_, ours)| *ours == kind);
        let interpolation = Valid(known.map(|(theirs, _)| theirs).unwrap_or_default());
        Sampler { input: self.shared::<1>(&times), output, interpolation, extensions: None, extras: None }
    }

    fn shared<const N: usize>(&mut self, numbers: &[f32]) -> Index<Accessor> {
        let key = (N, numbers.iter().map(|number| number.to_bits()).collect());
        let elements = numbers.as_chunks::<N>().0;
        let write = || if N == 1 { self.writer.bounded(elements, None) } else { self.writer.accessor(elements, None) };
        *self.clips.accessors.entry(key).or_insert_with(write)
    }
}
