//! The JSON of the results that are not just their fields, with the keys of the command's `--json`.

use std::borrow::Cow;
use std::path::PathBuf;

use awaken_assets::AssetId;
use awaken_assets::core::Json;
use awaken_assets::core::internal::serialize_as;
use awaken_assets::edit::{AssetChanges, NewId};
use awaken_diff::{Conflict, Side};
use indexmap::IndexMap;
use serde::Serialize;

use crate::describe::{AssetSize, Description, Extent};
use crate::reimport::{ImportReport, ReimportReport};

serialize_as!(Description => DescriptionJson);
serialize_as!(ImportReport => ImportReportJson);
serialize_as!(ReimportReport => ReimportReportJson);

/// What a file is and holds. Only a model that draws something has the keys of an `Extent`.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "Description")]
struct DescriptionJson<'a> {
    /// More exact than the format where that covers several kinds: `package`, `prefab`, `rig part`.
    kind: &'a str,
    /// As the file states it: a number, or for a bg2 model a text. Not every format has one.
    version: Option<&'a Json>,
    /// The stored size under each top-level key, in the file's order.
    bytes: &'a IndexMap<String, u64>,
    /// How many records each table has, and then how many `entities` all scenes and prefabs have.
    counts: &'a IndexMap<&'static str, usize>,
    /// The five largest assets.
    largest: &'a [AssetSize],
    /// What is kept without being understood: `key:name`, `component:Name` and `table:id`.
    unrecognised: &'a [String],
    #[serde(flatten)]
    extent: MaybeExtent,
}

impl<'a> DescriptionJson<'a> {
    fn new(Description { kind, version, bytes, counts, largest, unrecognised, extent, .. }: &'a Description) -> Self {
        let (version, extent) = (version.as_ref(), MaybeExtent(*extent));
        DescriptionJson { kind, version, bytes, counts, largest, unrecognised, extent }
    }
}

/// `TS` cannot flatten an `Option`.
#[derive(Serialize)]
#[serde(transparent)]
struct MaybeExtent(Option<Extent>);

#[cfg(feature = "ts")]
impl ts_rs::TS for MaybeExtent {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(config: &ts_rs::Config) -> String {
        format!("Partial<{}>", Extent::name(config))
    }

    fn inline(config: &ts_rs::Config) -> String {
        Self::name(config)
    }

    fn inline_flattened(config: &ts_rs::Config) -> String {
        Self::name(config)
    }

    fn visit_dependencies(visitor: &mut impl ts_rs::TypeVisitor) {
        visitor.visit::<Extent>();
    }
}

/// What importing files did.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "ImportReport")]
struct ImportReportJson<'a> {
    #[serde(flatten)]
    assets: AssetChanges,
    /// The incoming assets that the project had already.
    identical: &'a [AssetId],
    /// The incoming assets that gave way in a clash.
    renamed: Vec<NewId>,
    #[serde(flatten)]
    models: ModelsJson<'a>,
}

impl<'a> ImportReportJson<'a> {
    fn new(ImportReport { imported, reimported, .. }: &'a ImportReport) -> Self {
        let mut assets = AssetChanges::default();
        assets.added.clone_from(&imported.added);
        assets.replaced.clone_from(&imported.replaced);
        assets.kept.clone_from(&imported.kept);
        assets.removed.clone_from(&reimported.removed);
        assets.unresolved.clone_from(&imported.unresolved);
        let renamed = imported.renamed.iter().map(|(from, to)| NewId::new(from, to)).collect();
        ImportReportJson { assets, identical: &imported.identical, renamed, models: ModelsJson::new(reimported) }
    }
}

/// What importing models again did.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "ReimportReport")]
struct ReimportReportJson<'a> {
    #[serde(flatten)]
    assets: AssetChanges,
    #[serde(flatten)]
    models: ModelsJson<'a>,
}

impl<'a> ReimportReportJson<'a> {
    fn new(report: &'a ReimportReport) -> Self {
        let mut assets = AssetChanges::default();
        assets.added.clone_from(&report.added);
        assets.replaced.clone_from(&report.replaced);
        assets.removed.clone_from(&report.removed);
        ReimportReportJson { assets, models: ModelsJson::new(report) }
    }
}

/// What became of the models that the project had.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
struct ModelsJson<'a> {
    /// The path of each placed copy that changed.
    copies: &'a [String],
    /// The models' files that were merged, since they had changed or had conflicts left.
    updated: Vec<Cow<'a, str>>,
    /// The models' files that gave what they gave before.
    unchanged: Vec<Cow<'a, str>>,
    /// The remembered files that are not there. Their models stay as they are.
    missing: Vec<Cow<'a, str>>,
    /// What is left for a person. The project's side stands there, and the next run lists it again.
    conflicts: &'a [Conflict],
    /// The conflicts that the options settled. Ours is the project.
    settled: Vec<SettledConflict<'a>>,
}

impl<'a> ModelsJson<'a> {
    fn new(report: &'a ReimportReport) -> Self {
        // A path's own `Serialize` fails unless it is UTF-8.
        let names = |files: &'a [PathBuf]| files.iter().map(|file| file.to_string_lossy()).collect();
        ModelsJson {
            copies: &report.copies,
            updated: names(&report.updated),
            unchanged: names(&report.unchanged),
            missing: names(&report.missing),
            conflicts: &report.conflicts,
            settled: report.settled.iter().map(|(conflict, side)| SettledConflict { conflict, side: *side }).collect(),
        }
    }
}

/// A conflict for which a side was chosen.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
struct SettledConflict<'a> {
    #[serde(flatten)]
    conflict: &'a Conflict,
    /// The side that was taken.
    side: Side,
}
