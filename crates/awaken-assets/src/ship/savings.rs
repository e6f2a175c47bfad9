//! What the steps of an export saved, and what that cost.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::encoded::is_header_key;
use super::{SceneFile, ShipFormat, Shipped};
use crate::AssetId;
use crate::inventory::stored_size;

/// A summary of [what the steps did](Shipped::effects) to make a game small.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Savings {
    /// The [sizes](SceneFile::sizes_by_kind) without the steps and with them, the largest first.
    pub kinds: Vec<SizeChange>,
    /// `None` if no clip lost anything.
    pub worst_clip: Option<WorstClip>,
    /// `None` if no texture lost anything at the size that ships.
    pub worst_texture: Option<WorstTexture>,
    /// How many assets are gone because an equal one ships.
    pub merged: usize,
}

/// The bytes of one kind of data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SizeChange {
    /// A top-level key of the ship file.
    pub kind: String,
    /// Without the steps.
    pub before: u64,
    /// With them.
    pub after: u64,
}

/// The clip that strays most.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct WorstClip {
    /// It serializes as `table:id`.
    pub asset: AssetId,
    /// As a share of the skeleton's size: 0.001 is 0.1%.
    pub error: f64,
}

/// The texture that differs most.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct WorstTexture {
    /// It serializes as `table:id`.
    pub asset: AssetId,
    /// Its peak signal-to-noise ratio, in decibels.
    pub psnr: f64,
}

impl SizeChange {
    /// Each kind that either list has, the largest `after` first.
    pub fn between(before: &[(String, u64)], after: &[(String, u64)]) -> Vec<SizeChange> {
        let mut sizes = BTreeMap::<&String, (u64, u64)>::new();
        for (kind, bytes) in before {
            sizes.entry(kind).or_default().0 += bytes;
        }
        for (kind, bytes) in after {
            sizes.entry(kind).or_default().1 += bytes;
        }
        let mut changes = Vec::new();
        for (kind, (before, after)) in sizes {
            changes.push(SizeChange { kind: kind.clone(), before, after });
        }
        changes.sort_by_key(|change| Reverse(change.after));
        changes
    }
}

impl SceneFile {
    /// The bytes under each top-level key that holds a part of the game in `format`, before base64 or gzip, the
    /// largest first.
    pub fn sizes_by_kind(&self, format: ShipFormat) -> Vec<(String, u64)> {
        let (_, in_container) = self.to_container_form();
        let mut sizes = Vec::new();
        for ((key, value), whole) in in_container.members().zip(self.root.view().children()) {
            let is_left_out = value.is_null() && !whole.is_null();
            if is_header_key(&key) || (is_left_out && format != ShipFormat::Json) {
                continue;
            }
            sizes.push((key.into_owned(), stored_size(if is_left_out { whole } else { value })));
        }
        sizes.sort_by_key(|(_, bytes)| Reverse(*bytes));
        sizes
    }
}

impl Shipped {
    /// `None` if the export had no steps.
    pub fn savings(&self, format: ShipFormat) -> Option<Savings> {
        let effects = self.effects.as_ref()?;
        let worst_texture = effects.worst_texture().filter(|(_, psnr)| psnr.is_finite());
        Some(Savings {
            kinds: SizeChange::between(&effects.before.sizes_by_kind(format), &self.file.sizes_by_kind(format)),
            worst_clip: effects.worst_clip().map(|(asset, error)| WorstClip { asset: asset.clone(), error }),
            worst_texture: worst_texture.map(|(asset, psnr)| WorstTexture { asset: asset.clone(), psnr }),
            merged: effects.merged.len(),
        })
    }
}
