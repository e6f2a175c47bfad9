//! What a step makes of one asset.

use awaken_core::{Diagnostic, Json};

use crate::AssetId;

/// What a step makes of one asset. The default changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Change {
    /// The record that ships in its place.
    pub record: Option<Json>,
    /// The records of other assets that change with it, as a skin does with its mesh, or that are new.
    pub others: Vec<(AssetId, Json)>,
    /// The id of another asset of its table that stands for it. It then does not ship, and the declared references to it
    /// lead there. A mention cannot be rewritten.
    pub same_as: Option<String>,
    /// For a script, the module that ships. Without it, a changed source is compiled again.
    pub compiled: Option<String>,
    /// How far the new record is from the old, if it is not as good.
    pub loss: Option<Loss>,
    /// What the user should hear of. An error stops the export.
    pub diagnostics: Vec<Diagnostic>,
}

impl Change {
    /// The asset ships as `record`.
    pub fn to(record: Json) -> Change {
        Change { record: Some(record), ..Change::default() }
    }

    /// The same change, with its [`loss`](Self::loss).
    #[must_use]
    pub fn with_loss(self, loss: Loss) -> Change {
        Change { loss: Some(loss), ..self }
    }
}

/// How far a shipped asset is from the project's, as measured.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Loss {
    /// The farthest that a point near a joint strays in a clip, as a share of the skeleton's size.
    Pose(f64),
    /// The peak signal-to-noise ratio of a texture at the size that ships, in decibels. Higher is better.
    Psnr(f64),
}
