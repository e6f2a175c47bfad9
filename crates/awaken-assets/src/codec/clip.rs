//! Animation clips. Their keys are arrays in JSON before version 14 and in a ship file, and one span of f64 otherwise.

use awaken_core::internal::serde_as_json;
use awaken_core::json::Place;
use awaken_core::{Bytes, Error, Field, FieldType, Json, JsonRef, Limits, Outcome, Result};
use awaken_core::{define_enum, define_record};

use super::numeric::{check_count, to_span, view};
use super::traits::Codec;
use crate::codes;
use crate::collection::children_mut;

// As a ship file has a clip, with its keys as lists.
serde_as_json!(ClipData, RigClipData, Channel, ChannelPath, Interpolation, JointRef);

define_record! {
    /// An animation of a skeleton's joints.
    pub struct ClipData {
        /// The display name, which need not be unique.
        pub name: String,
        /// In seconds.
        pub duration: f64,
        /// The skeleton that it was made for.
        pub skeleton: String => asset("skeletons"),
        /// One for each property of each joint that moves.
        pub channels: Vec<Channel> => required(),
    }
}

/// A clip that names its joints, so that it fits any skeleton with those names; the table `rigClips` holds these.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RigClipData(pub ClipData);

impl Field for RigClipData {
    fn field_type() -> FieldType {
        ClipData::field_type()
    }

    fn read(json: JsonRef<'_>) -> Result<RigClipData> {
        ClipData::read(json).map(RigClipData)
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        self.0.write(previous)
    }
}

define_record! {
    /// The keys of one property of one joint.
    pub struct Channel {
        /// By index in a clip, and by name in a rig clip.
        pub joint: JointRef,
        /// Which part of the joint's transform it sets.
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
    let per_value = if *path == ChannelPath::Rotation { 4 } else { 3 };
    if *interpolation == Interpolation::Cubic { 3 * per_value } else { per_value }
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
        match json.as_str() {
            Some(name) => Ok(JointRef::Name(name.into())),
            None => u32::read(json).map(JointRef::Index),
        }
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

impl StoredChannel {
    fn time_count(&self) -> u64 {
        self.count.into()
    }

    fn value_count(&self) -> u64 {
        self.time_count() * values_per_key(&self.path, &self.interpolation) as u64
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
        check_count("values", channel.values.len(), expected as u64, "parts of keys")
            .map_err(|error| error.at(Place::of("/channels").index(index)))?;
        let mut fields = stated.to_object().ok_or_else(|| Channel::field_type().mismatch(stated))?;
        if fields.get("count").is_some_and(|count| *count != channel.times.len().into()) {
            let error = Error::new(codes::UNRECOGNISED_RECORD, "a channel has a count that is not its number of keys");
            return Err(error.with_remedy("remove that field").at(Place::of("/channels").index(index)));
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
    unpack(record, |times, values| {
        let array = |numbers: &[f64]| numbers.iter().copied().map(Json::number).collect::<Result<Vec<Json>>>();
        Ok([array(times)?, array(values)?].map(Json::from))
    })
}

/// A stored clip without `keys`, and with what `arrays` makes of each channel's as its `times` and `values`.
fn unpack(record: JsonRef<'_>, mut arrays: impl FnMut(&[f64], &[f64]) -> Result<[Json; 2]>) -> Result<Json> {
    let stored = StoredClip::read(record)?;
    let mut total = 0_u64;
    for channel in &stored.channels {
        total = total.saturating_add(channel.time_count()).saturating_add(channel.value_count());
    }
    let keys = view::<f64>(&stored.keys, Some(total), "keys")?;

    let mut clip = record.to_json();
    clip.remove("keys");
    let mut start = 0;
    let channels = clip.get_mut("channels").into_iter().flat_map(children_mut);
    for (channel, json) in stored.channels.iter().zip(channels) {
        let Some(fields) = json.as_object_mut() else { continue };
        if fields.contains_key("times") || fields.contains_key("values") {
            let cause = "a channel has its own times or values beside the clip's keys";
            let error = Error::new(codes::UNRECOGNISED_RECORD, cause).with_remedy("save it once in the editor");
            return Err(error.at("/channels"));
        }
        let end = start + (channel.time_count() + channel.value_count()) as usize;
        let (times, values) = keys[start..end].split_at(channel.time_count() as usize);
        start = end;
        let [times, values] = arrays(times, values).map_err(|error| error.at("/keys"))?;
        fields.rename("count", "times");
        fields.insert("times", times);
        fields.insert("values", values);
    }
    Ok(clip)
}

/// Keys as JSON would take five times their size, so only those that writing must refuse are left in.
fn without_finite_keys(channel: &Channel) -> Channel {
    if !channel.times.iter().chain(&channel.values).all(|number| number.is_finite()) {
        return channel.clone();
    }
    Channel {
        joint: channel.joint.clone(),
        path: channel.path.clone(),
        interpolation: channel.interpolation.clone(),
        times: Vec::new(),
        values: Vec::new(),
        origin: channel.origin.clone(),
    }
}

impl Codec for ClipData {
    type Stored = StoredClip;

    fn from_record(record: JsonRef<'_>, limits: &Limits) -> Result<ClipData> {
        limits.check_asset_bytes(record.get("keys").and_then(JsonRef::as_bytes).map_or(0, |keys| keys.len() as u64))?;
        let mut keys = Vec::new();
        let without_keys = unpack(record, |times, values| {
            // Refused as in a ship file, where the keys are JSON.
            if let Some(&number) = times.iter().chain(values).find(|number| !number.is_finite()) {
                Json::number(number)?;
            }
            keys.push((times.to_vec(), values.to_vec()));
            Ok([Json::array([0; 0]), Json::array([0; 0])])
        })?;
        let mut clip = ClipData::read(without_keys.view())?;
        for (channel, (times, values)) in clip.channels.iter_mut().zip(keys) {
            channel.times = times;
            channel.values = values;
        }
        Ok(clip)
    }

    fn to_record(&self, previous: Option<JsonRef<'_>>, _: &Limits) -> Result<Outcome<Json>> {
        let without_keys = ClipData {
            name: self.name.clone(),
            duration: self.duration,
            skeleton: self.skeleton.clone(),
            channels: self.channels.iter().map(without_finite_keys).collect(),
            origin: self.origin.clone(),
        };
        let stored = pack(without_keys.to_json()?.view(), &self.channels)?;
        match previous {
            Some(previous) if previous == stored.view() => Ok(previous.to_json().into()),
            _ => Ok(stored.into()),
        }
    }
}

impl Codec for RigClipData {
    type Stored = StoredClip;

    fn from_record(record: JsonRef<'_>, limits: &Limits) -> Result<RigClipData> {
        ClipData::from_record(record, limits).map(RigClipData)
    }

    fn to_record(&self, previous: Option<JsonRef<'_>>, limits: &Limits) -> Result<Outcome<Json>> {
        self.0.to_record(previous, limits)
    }
}
