//! Animation clips. Their keys are arrays in JSON before version 14 and in a ship file, and one span of f64 otherwise.

use awaken_core::json::Place;
use awaken_core::{Bytes, Error, Field, FieldType, Json, JsonRef, Limits, Outcome, Result};
use awaken_core::{define_enum, define_record};

use super::numeric::{check_count, to_span, view};
use crate::document::children_mut;
use crate::{Asset, Table, codes};

define_record! {
    /// An animation of a skeleton's joints.
    pub struct ClipData {
        /// The name that people see.
        pub name: String,
        /// In seconds.
        pub duration: f64,
        /// The skeleton that it was made for.
        pub skeleton: String => asset("skeletons"),
        /// What moves.
        pub channels: Vec<Channel> => required(),
    }
}

/// A clip that names its joints, so that it fits any skeleton with those names; the table `rigClips` holds these.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RigClipData(pub ClipData);

define_record! {
    /// The keys of one property of one joint.
    pub struct Channel {
        /// The joint.
        pub joint: JointRef,
        /// The property.
        pub path: ChannelPath,
        /// What happens between keys.
        pub interpolation: Interpolation,
        /// The time of each key, in seconds, ascending.
        pub times: Vec<f64> => required(),
        /// The values of each key in turn; see [`Channel::values_per_key`].
        pub values: Vec<f64> => required(),
    }
}

impl Channel {
    /// Four for a rotation and three otherwise, and three times that for cubic keys.
    pub fn values_per_key(&self) -> usize {
        values_per_key(&self.path, &self.interpolation)
    }
}

fn values_per_key(path: &ChannelPath, interpolation: &Interpolation) -> usize {
    (if *path == ChannelPath::Rotation { 4 } else { 3 }) * if *interpolation == Interpolation::Cubic { 3 } else { 1 }
}

define_enum! {
    /// The property that a [`Channel`] animates.
    pub enum ChannelPath {
        /// x, y, z.
        Position = "position",
        /// x, y, z, w.
        Rotation = "rotation",
        /// x, y, z.
        Scale = "scale",
    }
}

define_enum! {
    /// What happens between the keys of a [`Channel`].
    pub enum Interpolation {
        /// A straight blend.
        Linear = "linear",
        /// Each value holds until the next.
        Step = "step",
        /// A spline: each key is an in-tangent, a value and an out-tangent.
        Cubic = "cubic",
    }
}

/// How a [`Channel`] names its joint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JointRef {
    /// By position in the skeleton, in a clip.
    Index(u32),
    /// By name, in a rig clip.
    Name(String),
}

impl Default for JointRef {
    fn default() -> JointRef {
        JointRef::Index(0)
    }
}

impl Field for JointRef {
    fn field_type() -> FieldType {
        FieldType::Json
    }

    fn read(json: JsonRef<'_>) -> Result<JointRef> {
        json.as_str().map_or_else(|| u32::read(json).map(JointRef::Index), |name| Ok(JointRef::Name(name.into())))
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        match self {
            JointRef::Index(index) => index.write(previous),
            JointRef::Name(name) => name.write(previous),
        }
    }
}

define_record! {
    pub(crate) struct StoredClip {
        name: String,
        duration: f64,
        skeleton: String => asset("skeletons"),
        channels: Vec<StoredChannel> => required(),
        keys: Bytes => required(),
    }
}

define_record! {
    struct StoredChannel {
        joint: JointRef,
        path: ChannelPath,
        interpolation: Interpolation,
        count: u32 => required(),
    }
}

/// A clip whose channels have `times` and `values`, with those moved into `keys`.
pub(crate) fn with_key_span(record: JsonRef<'_>) -> Result<Json> {
    pack(record, &ClipData::read(record)?.channels)
}

/// `record` with the keys of `sources` as its span, in place of any in its channels.
fn pack(record: JsonRef<'_>, sources: &[Channel]) -> Result<Json> {
    let mut keys = Vec::with_capacity(sources.iter().map(|channel| channel.times.len() + channel.values.len()).sum());
    let mut channels = Vec::new();
    let stated = record.get("channels").into_iter().flat_map(JsonRef::items);
    for (index, (channel, stated)) in sources.iter().zip(stated).enumerate() {
        let expected = channel.times.len() * channel.values_per_key();
        check_count("values", channel.values.len(), expected, "parts of keys")
            .map_err(|error| error.at(Place::of("/channels").index(index)))?;
        let mut fields = stated.to_object().unwrap_or_default();
        if fields.get("count").is_some_and(|count| *count != channel.times.len().into()) {
            let message = "a channel has a count that is not its number of keys; remove that field";
            return Err(Error::new(codes::UNRECOGNISED_RECORD, message).at(Place::of("/channels").index(index)));
        }
        fields.remove("values");
        fields.rename("times", "count");
        fields.insert("count", channel.times.len());
        fields.remove("times");
        channels.push(Json::from(fields));
        keys.extend_from_slice(&channel.times);
        keys.extend_from_slice(&channel.values);
    }
    let mut clip = record.to_json();
    let channels = Json::from(channels);
    clip.set("channels", if channels.view().holds_bytes() { channels } else { channels.compacted() });
    clip.set("keys", to_span(&keys));
    Ok(clip)
}

/// A stored clip with `keys` moved into each channel's `times` and `values`.
pub(crate) fn with_key_arrays(record: JsonRef<'_>) -> Result<Json> {
    let stored = StoredClip::read(record)?;
    let lengths = |channel: &StoredChannel| {
        let count = channel.count as usize;
        (count, count.saturating_mul(values_per_key(&channel.path, &channel.interpolation)))
    };
    let total =
        stored.channels.iter().map(lengths).fold(0_usize, |sum, (a, b)| sum.saturating_add(a).saturating_add(b));
    let keys = view::<f64>(&stored.keys, Some(total), "keys")?;

    let mut clip = record.to_json();
    clip.remove("keys");
    let mut rest = &*keys;
    let mut take = |length: usize| {
        let numbers = rest.split_off(..length).unwrap_or_default().iter().copied().map(Json::number);
        numbers.collect::<Result<Vec<Json>>>().map_err(|error| error.at("/keys"))
    };
    for (channel, json) in stored.channels.iter().zip(clip.get_mut("channels").map(children_mut).unwrap_or_default()) {
        let (times, values) = lengths(channel);
        let Some(fields) = json.as_object_mut() else { continue };
        if fields.contains_key("values") || !fields.rename("count", "times") {
            let message = "a channel has its own times or values beside the clip's keys; save it once in the editor";
            return Err(Error::new(codes::UNRECOGNISED_RECORD, message).at("/channels"));
        }
        fields.insert("times", take(times)?);
        fields.insert("values", take(values)?);
    }
    Ok(clip)
}

impl Asset for ClipData {
    const TABLE: Table = Table::Clips;

    fn decode(record: JsonRef<'_>, limits: &Limits) -> Result<ClipData> {
        limits.check_asset_bytes(record.get("keys").and_then(JsonRef::as_bytes).map_or(0, |keys| keys.len() as u64))?;
        ClipData::read(with_key_arrays(record)?.view())
    }

    fn encode(&self, previous: Option<JsonRef<'_>>, _: &Limits) -> Result<Outcome<Json>> {
        // Keys as JSON would take five times their size, so only a channel that must be refused goes that way.
        let mut channels = Vec::new();
        for channel in &self.channels {
            let Channel { joint, path, interpolation, times, values, origin } = channel;
            if !times.iter().chain(values).all(|number| number.is_finite()) {
                channels.push(channel.clone());
                continue;
            }
            let (joint, path, interpolation) = (joint.clone(), path.clone(), interpolation.clone());
            channels.push(Channel { joint, path, interpolation, origin: origin.clone(), ..Default::default() });
        }
        let (name, skeleton, origin) = (self.name.clone(), self.skeleton.clone(), self.origin.clone());
        let without_keys = ClipData { name, duration: self.duration, skeleton, channels, origin };
        let stored = pack(without_keys.to_json()?.view(), &self.channels)?;
        Ok(previous.filter(|&previous| previous == stored.view()).map_or(stored, JsonRef::to_json).into())
    }
}

impl Asset for RigClipData {
    const TABLE: Table = Table::RigClips;

    fn decode(record: JsonRef<'_>, limits: &Limits) -> Result<RigClipData> {
        ClipData::decode(record, limits).map(RigClipData)
    }

    fn encode(&self, previous: Option<JsonRef<'_>>, limits: &Limits) -> Result<Outcome<Json>> {
        self.0.encode(previous, limits)
    }
}
