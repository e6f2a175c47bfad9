//! What an import gave, as a project remembers it: the base of the next import's merge.
//!
//! Invariant: it is in the model's own ids and joint numbers, so nothing that happens to the project outdates it.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::outline::outline;
use super::undecided::Undecided;
use crate::assets::sources::ImportSource;
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::core::internal::{omitting_defaults, parallel};
use crate::core::{Context, Error, Field, Json, JsonRef, Result, Scene, codes, define_record};
use crate::value::fingerprint;

const SNAPSHOT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Snapshot {
    /// The [`outline`] of each asset.
    pub(super) assets: BTreeMap<AssetId, Json>,
    pub(super) undecided: Undecided,
}

define_record! {
    struct Stored {
        version: u32 => required(),
        assets: BTreeMap<String, Json> => required(),
        undecided: Undecided,
    }
}

impl Snapshot {
    /// `project` has the skeleton of a model that is only clips. An image that the models share is decoded once.
    pub(super) fn of_each(models: &[&ProjectBundle], project: &ProjectBundle, context: &Context) -> Vec<Snapshot> {
        let mut records = Vec::new();
        let mut textures = HashMap::default();
        let mut positions = Vec::new();
        for &model in models {
            let mut own = Vec::new();
            for (asset, record) in model.assets().filter_map(|asset| Some((asset.clone(), model.record(&asset)?))) {
                let mut position = records.len();
                if asset.table == Table::Textures {
                    position = *textures.entry(fingerprint(record)).or_insert(position);
                }
                if position == records.len() {
                    records.push((asset.table, record, model));
                }
                own.push((asset, position));
            }
            positions.push(own);
        }
        let outlines =
            parallel::map(&records, |&(table, record, model)| outline(table, record, &[model, project], context));
        let snapshot = |own: Vec<(AssetId, usize)>| Snapshot {
            assets: own.into_iter().map(|(asset, position)| (asset, outlines[position].clone())).collect(),
            undecided: Undecided::default(),
        };
        positions.into_iter().map(snapshot).collect()
    }

    pub(super) fn load(source: &ImportSource, context: &Context) -> Result<Option<Snapshot>> {
        let Some(json) = source.snapshot(&context.limits)? else { return Ok(None) };
        if json.get("version").and_then(JsonRef::as_i64).is_some_and(|version| version > SNAPSHOT_VERSION.into()) {
            let error = Error::new(codes::NEWER_VERSION, "this model was imported by a later release");
            return Err(error.with_remedy("import it again with that release"));
        }
        let stored = Stored::read(json.view()).map_err(|error| ImportSource::damaged(&error.diagnostic().message))?;
        let mut assets = BTreeMap::new();
        for (asset, outline) in stored.assets {
            let asset = ImportSource::parse_asset(&asset)?;
            if asset.table.holds_scenes() && Scene::from_json(outline.clone()).is_err() {
                return Err(ImportSource::damaged(&format!("{asset} is no scene")));
            }
            assets.insert(asset, outline);
        }
        Ok(Some(Snapshot { assets, undecided: stored.undecided }))
    }

    pub(super) fn store(&self, source: &mut ImportSource) -> Result<()> {
        let stored = Stored {
            version: SNAPSHOT_VERSION,
            assets: self.assets.iter().map(|(asset, outline)| (asset.to_string(), outline.clone())).collect(),
            undecided: self.undecided.clone(),
            origin: omitting_defaults(),
        };
        source.set_snapshot(&stored.to_json()?);
        Ok(())
    }

    /// The model's prefab, or its library scene.
    pub(super) fn scene(&self) -> Option<(&AssetId, Scene)> {
        let (asset, json) = self.assets.iter().find(|(asset, _)| asset.table.holds_scenes())?;
        Some((asset, Scene::from_json(json.clone()).ok()?))
    }
}
