//! The JSON of what an import did, with the keys of the command's `--json`.

use awaken_assets::AssetId;
use awaken_assets::core::internal::serialize_as;
use awaken_assets::edit::NewId;
use serde::Serialize;

use super::options::Imported;

serialize_as!(Imported => ImportedJson);

/// What became of each incoming asset.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "Imported")]
struct ImportedJson<'a> {
    /// The assets that are new to the project.
    added: &'a [AssetId],
    /// The project's assets that incoming ones replaced.
    replaced: &'a [AssetId],
    /// The project's assets that stayed, though incoming ones with their ids differ.
    kept: &'a [AssetId],
    /// What the imported assets refer to, and the project still lacks.
    unresolved: &'a [AssetId],
    /// The incoming assets that the project had already.
    identical: &'a [AssetId],
    /// The incoming assets that gave way in a clash.
    renamed: Vec<NewId>,
}

impl<'a> ImportedJson<'a> {
    fn new(Imported { added, replaced, kept, unresolved, identical, renamed, .. }: &'a Imported) -> Self {
        let renamed = renamed.iter().map(|(from, to)| NewId::new(from, to)).collect();
        ImportedJson { added, replaced, kept, unresolved, identical, renamed }
    }
}
