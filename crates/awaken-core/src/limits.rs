//! Bounds on what an input may ask of us, each checked before memory is reserved.

use std::fmt::Display;

use crate::budget::Budget;
use crate::{Error, Result, codes};

/// How much a file may demand. Start from [`Limits::default`] and change a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How deep JSON may nest: 256. Walks recurse, so a far higher value needs a larger stack.
    pub json_depth: usize,
    /// The width or height of a texture: 16,384.
    pub texture_side: u32,
    /// The decoded size of one asset: 2 GiB.
    pub asset_bytes: u64,
    /// The text of a share link once expanded: 64 MiB.
    pub share_link_bytes: u64,
    /// What any [job](Self::job) may make of its input, however small that is: 32 MB.
    pub budget_floor: u64,
    /// What a job may make on top of that, for each byte of its input: 64.
    pub budget_ratio: u64,
    pub(crate) budget: Budget,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            json_depth: 256,
            texture_side: 16_384,
            asset_bytes: 2 << 30,
            share_link_bytes: 64 << 20,
            budget_floor: 32_000_000,
            budget_ratio: 64,
            budget: Budget::default(),
        }
    }
}

impl Limits {
    /// The error for `what` being past the limit whose field is called `name`.
    pub fn exceeded(what: impl Display, name: &str, limit: impl Display) -> Error {
        let remedy = match name {
            "json_depth" => "store the data with fewer levels",
            "texture_side" => "scale the image down",
            "share_link_bytes" => "save the scene as a file",
            _ => "make it smaller, or split it into parts",
        };
        Error::new(codes::LIMIT, format!("{what}, past the limit {name} of {limit}; {remedy}"))
    }

    /// Refuses an asset that decodes to more than [`asset_bytes`](Self::asset_bytes).
    pub fn check_asset_bytes(&self, bytes: u64) -> Result<()> {
        if bytes > self.asset_bytes {
            let what = format!("the data decodes to {bytes} bytes");
            return Err(Limits::exceeded(what, "asset_bytes", self.asset_bytes));
        }
        Ok(())
    }

    /// Refuses an RGBA image that is too wide, too high or too large.
    pub fn check_image(&self, width: u32, height: u32) -> Result<()> {
        if width.max(height) > self.texture_side {
            let what = format!("the image is {width} x {height}");
            return Err(Limits::exceeded(what, "texture_side", self.texture_side));
        }
        self.check_asset_bytes((u64::from(width) * u64::from(height)).saturating_mul(4))
    }
}
