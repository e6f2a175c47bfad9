//! Why one asset cannot take the place of another.

use awaken_core::Error;

use crate::AssetId;
use crate::edit::codes;

pub(super) fn refusal(old: &AssetId, new: &AssetId, cause: &str, remedy: &str) -> Error {
    Error::new(codes::BAD_REPLACEMENT, format!("{new} cannot replace {old}: {cause}")).with_remedy(remedy)
}
