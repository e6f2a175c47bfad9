//! Spans that are plain arrays of little-endian numbers, and the assets made of nothing else.

use std::borrow::Cow;

use awaken_core::{Bytes, Error, Field, Json, JsonRef, Limits, Outcome, Result, define_record};
use serde::{Deserialize, Serialize};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::serde_fields::serialize_floats;
use super::traits::Codec;
use crate::codes;

#[cfg(target_endian = "big")]
compile_error!("spans are viewed in place, which needs a little-endian target");

pub(crate) trait Plain: FromBytes + IntoBytes + Immutable + KnownLayout + Copy {}

impl<T: FromBytes + IntoBytes + Immutable + KnownLayout + Copy> Plain for T {}

/// The span under `field` as values of `T`, of which there must be `count` if that is given. Copies only when the
/// bytes are not aligned.
pub(crate) fn view<'a, T: Plain>(bytes: &'a [u8], count: Option<u64>, field: &str) -> Result<Cow<'a, [T]>> {
    let size = size_of::<T>();
    let count = count.unwrap_or((bytes.len() / size) as u64);
    if count.checked_mul(size as u64) != Some(bytes.len() as u64) {
        let cause = format!("found {} bytes for {count} values of {size} bytes", bytes.len());
        let error = Error::new(codes::ATTRIBUTE_LENGTH, cause).with_remedy("import the asset again");
        return Err(error.at(format_args!("/{field}")));
    }
    match <[T]>::ref_from_bytes(bytes) {
        Ok(aligned) => Ok(Cow::Borrowed(aligned)),
        Err(_) => Ok(bytes.chunks_exact(size).filter_map(|value| T::read_from_bytes(value).ok()).collect()),
    }
}

pub(crate) fn to_span<T: Plain>(values: &[T]) -> Bytes {
    values.as_bytes().into()
}

/// Refuses an array that has not one value for each of `expected` things.
pub(crate) fn check_count(field: &str, found: usize, expected: u64, things: &str) -> Result<()> {
    if found as u64 != expected {
        let error = Error::new(codes::ATTRIBUTE_LENGTH, format!("found {found} values for {expected} {things}"));
        return Err(error.with_remedy("give one for each").at(format_args!("/{field}")));
    }
    Ok(())
}

pub(crate) fn check_finite(values: &[f32], field: &str) -> Result<()> {
    // Not stopping at the first lets the loop run on vectors.
    if values.iter().fold(true, |all, value| all & value.is_finite()) {
        return Ok(());
    }
    let error = Error::new(awaken_core::codes::NOT_FINITE, format!("the {field} hold NaN or infinity"));
    Err(error.with_remedy("import the asset again").at(format_args!("/{field}")))
}

/// The record to patch: `previous` with its unknown fields, or a new one.
pub(crate) fn previous_or_new<T: Field + Default>(previous: Option<JsonRef<'_>>) -> T {
    previous.and_then(|record| T::read(record).ok()).unwrap_or_default()
}

define_record! {
    pub(crate) struct StoredSkin {
        skeleton: String => asset("skeletons"),
        pub joints: Bytes => required(),
        pub weights: Bytes => required(),
    }
}

/// How each vertex of a mesh follows a skeleton.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkinData {
    /// The id of the skeleton whose joints it names.
    pub skeleton: String,
    /// For each vertex, four indices into the skeleton's joints.
    pub joints: Vec<[u16; 4]>,
    /// For each vertex, how much each of those joints counts.
    #[serde(serialize_with = "serialize_floats")]
    pub weights: Vec<[f32; 4]>,
}

impl Codec for SkinData {
    type Stored = StoredSkin;

    fn from_record(record: JsonRef<'_>, limits: &Limits) -> Result<SkinData> {
        let stored = StoredSkin::read(record)?;
        limits.check_asset_bytes(stored.joints.len() as u64 + stored.weights.len() as u64)?;
        let joints = view(&stored.joints, None, "joints")?.into_owned();
        let weights = view(&stored.weights, Some(joints.len() as u64), "weights")?.into_owned();
        Ok(SkinData { skeleton: stored.skeleton, joints, weights })
    }

    fn to_record(&self, previous: Option<JsonRef<'_>>, _: &Limits) -> Result<Outcome<Json>> {
        check_count("weights", self.weights.len(), self.joints.len() as u64, "vertices")?;
        let stored = StoredSkin {
            skeleton: self.skeleton.clone(),
            joints: to_span(&self.joints),
            weights: to_span(&self.weights),
            ..previous_or_new(previous)
        };
        stored.to_json().map(Into::into)
    }
}

define_record! {
    pub(crate) struct StoredTerrain {
        name: String,
        resolution: u32 => required(),
        size: f64,
        heights: Bytes => required(),
        splat: Option<Bytes>,
    }
}

/// A square height field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainData {
    /// The display name, which need not be unique.
    pub name: String,
    /// How many heights lie along one side.
    pub resolution: u32,
    /// The length of one side, in metres.
    #[serde(with = "awaken_core::as_json")]
    pub size: f64,
    /// The heights, row by row.
    #[serde(serialize_with = "serialize_floats")]
    pub heights: Vec<f32>,
    /// The weights of its layers, as the editor stores them.
    #[serde(default, with = "awaken_core::as_json")]
    pub splat: Option<Bytes>,
}

fn samples(resolution: u32) -> u64 {
    u64::from(resolution).pow(2)
}

impl Codec for TerrainData {
    type Stored = StoredTerrain;

    fn from_record(record: JsonRef<'_>, limits: &Limits) -> Result<TerrainData> {
        let StoredTerrain { name, resolution, size, heights, splat, .. } = StoredTerrain::read(record)?;
        limits.check_asset_bytes(heights.len() as u64)?;
        let heights = view(&heights, Some(samples(resolution)), "heights")?.into_owned();
        Ok(TerrainData { name, resolution, size, heights, splat })
    }

    fn to_record(&self, previous: Option<JsonRef<'_>>, _: &Limits) -> Result<Outcome<Json>> {
        check_count("heights", self.heights.len(), samples(self.resolution), "grid points")?;
        let stored = StoredTerrain {
            name: self.name.clone(),
            resolution: self.resolution,
            size: self.size,
            heights: to_span(&self.heights),
            splat: self.splat.clone(),
            ..previous_or_new(previous)
        };
        stored.to_json().map(Into::into)
    }
}
