//! Animations as clips.

use awaken_assets::core::Result;
use awaken_assets::core::internal::float;
use awaken_assets::{Channel, ChannelPath, ClipData, JointRef, Table};
use gltf::json::animation::{self, Animation, Property};
use gltf::json::validation::Checked::Valid;

use super::Importer;
use super::rigs::moves_node;
use crate::gltf::keys::{INTERPOLATIONS, PATHS, TIMES_MOVED, make_ascending};
use crate::gltf::preserved::PreservedAsset;
use crate::gltf::problems::{damaged, repaired};

pub(super) fn name_of(animation: &Animation, index: usize) -> String {
    animation.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("Animation {index}"))
}

impl Importer<'_> {
    pub(super) fn clips(&mut self) -> Result<()> {
        let animations = self.document.animations.all();
        let phase = self.sink.context.phase("Reading animations", animations.len());
        for (index, animation) in animations.iter().enumerate() {
            self.clip(index, animation)?;
            phase.advance();
        }
        Ok(())
    }

    fn clip(&mut self, index: usize, animation: &Animation) -> Result<()> {
        let here = self.document.animations.pointer(index);
        let preserved = PreservedAsset::in_raw_extras(&animation.extras);
        let mut clip = ClipData { name: name_of(animation, index), ..Default::default() };
        for (number, source) in animation.channels.iter().enumerate().filter(|(_, source)| moves_node(source)) {
            let here = format!("{here}/channels/{number}");
            let Some(at) = self.tree.place_of(source.target.node.value()).and_then(|place| self.rigs.joint_at(place))
            else {
                self.sink.notes.not_converted(here, "the animation of nodes outside the scene is left out");
                continue;
            };
            clip.skeleton.clone_from(&self.skeleton_ids[at.rig]);
            let channel = Channel { joint: JointRef::Index(at.joint as u32), ..self.keys(animation, source, &here)? };
            if !channel.times.is_empty() {
                clip.channels.push(channel);
            }
        }
        if clip.channels.is_empty() {
            return Ok(());
        }
        let last_key = clip.last_key_time();
        let has_same_end = preserved.last_key.is_none_or(|then| then as f32 == last_key as f32);
        let stated = preserved.duration.filter(|_| has_same_end).unwrap_or(0.0);
        clip.duration = float::max(float::max(stated, last_key), self.end_of_weights(animation)?);
        let record = self.sink.encode(&clip, &here)?;
        self.store(Table::Clips, &preserved.id, &self.own_id(Some(&clip.name)), record)?;
        Ok(())
    }

    /// When the last key of any morph weight is. An animation lasts as long as its longest channel.
    fn end_of_weights(&self, animation: &Animation) -> Result<f64> {
        let mut end = 0.0_f32;
        for channel in &animation.channels {
            if channel.target.path == Valid(Property::MorphTargetWeights)
                && let Some(sampler) = animation.samplers.get(channel.sampler.value())
            {
                end = self
                    .accessors
                    .finite::<1>(sampler.input.value())?
                    .into_flattened()
                    .into_iter()
                    .fold(end, float::max);
            }
        }
        Ok(end.into())
    }

    /// A channel, but for its joint.
    fn keys(&mut self, animation: &Animation, source: &animation::Channel, here: &str) -> Result<Channel> {
        let sampler = animation.samplers.get(source.sampler.value());
        let sampler = sampler.ok_or_else(|| damaged("its animation has no such sampler").at(here))?;
        let path = PATHS.into_iter().find(|(theirs, _)| source.target.path == Valid(*theirs));
        let interpolation = INTERPOLATIONS.into_iter().find(|(theirs, _)| sampler.interpolation == Valid(*theirs));
        let Some(((_, path), (_, interpolation))) = path.zip(interpolation) else {
            return Err(damaged("glTF has no such interpolation as its sampler's").at(here));
        };
        let mut times = self.accessors.finite::<1>(sampler.input.value())?.into_flattened();
        if make_ascending(&mut times) {
            self.sink.notes.push_once(repaired(here, TIMES_MOVED));
        }
        let values = match path {
            ChannelPath::Rotation => self.accessors.finite::<4>(sampler.output.value())?.into_flattened(),
            _ => self.accessors.finite::<3>(sampler.output.value())?.into_flattened(),
        };
        let widened_bytes = (times.len() + values.len()) as u128 * size_of::<f64>() as u128;
        self.sink
            .context
            .limits
            .spend(widened_bytes, format_args!("its {} keys", times.len()))
            .map_err(|error| error.at(here))?;
        let widened = |numbers: Vec<f32>| numbers.into_iter().map(f64::from).collect();
        let channel =
            Channel { path, interpolation, times: widened(times), values: widened(values), ..Default::default() };
        if channel.values.len() != channel.times.len() * channel.values_per_key() {
            return Err(
                damaged(format!("it has {} numbers for {} keys", channel.values.len(), channel.times.len())).at(here)
            );
        }
        Ok(channel)
    }
}
