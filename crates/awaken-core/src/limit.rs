//! Which limit an input went past.

use serde::Serialize;

/// The [limit](crate::Limits) that an input [went past](crate::Diagnostic::limit), so that an application can offer to
/// raise that one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::json_depth`](crate::Limits::json_depth).
    JsonDepth,
    /// [`Limits::texture_side`](crate::Limits::texture_side).
    TextureSide,
    /// [`Limits::asset_bytes`](crate::Limits::asset_bytes).
    AssetBytes,
    /// [`Limits::share_link_bytes`](crate::Limits::share_link_bytes).
    ShareLinkBytes,
    /// A job's budget, which [`Limits::budget_floor`](crate::Limits::budget_floor) raises.
    Budget,
}

impl Limit {
    /// The field of `Limits` that sets it.
    pub(crate) fn field(self) -> &'static str {
        match self {
            Limit::JsonDepth => "json_depth",
            Limit::TextureSide => "texture_side",
            Limit::AssetBytes => "asset_bytes",
            Limit::ShareLinkBytes => "share_link_bytes",
            Limit::Budget => "budget_floor",
        }
    }

    pub(crate) fn remedy(self) -> &'static str {
        match self {
            Limit::JsonDepth => "store the data with fewer levels",
            Limit::TextureSide => "scale the image down",
            Limit::AssetBytes => "make it smaller, or split it into parts",
            Limit::ShareLinkBytes => "save the scene as a file",
            Limit::Budget => "export the content with less detail or fewer copies",
        }
    }
}
