//! One remembered model file, and its stored form.

use std::collections::BTreeMap;

use awaken_core::internal::omitting_defaults;
use awaken_core::{Error, Field, Json, JsonRef, Limits, Origin, Result, define_record};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::codec::deflate;
use crate::{AssetId, Table, codes};

/// A model file, how it was read, and what became of its assets.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ImportSource {
    /// From the folder that holds the project, with `/`.
    pub path: String,
    /// The model's name, from which its ids come.
    pub name: String,
    /// What was put before each id.
    pub prefix: String,
    /// Which scene of the file was read, if not its default one.
    pub scene: Option<String>,
    /// Whether it became a library scene, and not a prefab.
    pub as_scene: bool,
    /// The skeleton for which only its clips were taken.
    pub skeleton: Option<String>,
    /// For each joint of that skeleton which was renamed since, the name that it had.
    pub former_joint_names: BTreeMap<String, String>,
    /// The folder under which its textures were looked for, if not its own. It is written as `path` is.
    pub root: Option<String>,
    /// More folders for that.
    pub search: Vec<String>,
    /// By the ids that the assets have in the model. One that was removed from the project has no link.
    pub links: BTreeMap<AssetId, Link>,
    /// Compressed JSON, as one line of text: no other tool drops it, and a merge cannot mix two.
    snapshot: String,
    origin: Origin,
}

/// The asset of a project that stands for one of a model's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// Its id in the project, in the same table.
    pub id: String,
    /// What importing again may do to it.
    pub ownership: Ownership,
}

/// How far an asset of a project is a model's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    /// It came from the model, and changes with it.
    Own,
    /// It was equal to the model's, but has other users. When the model's changes, that becomes an asset of its own.
    Shared,
    /// A person chose it in place of the model's, whose changes no longer count.
    Replaced,
}

define_record! {
    struct Stored {
        path: String => required(),
        name: String => required(),
        prefix: String,
        scene: Option<String>,
        as_scene: bool,
        skeleton: Option<String>,
        former_joint_names: BTreeMap<String, String>,
        root: Option<String>,
        search: Vec<String>,
        assets: BTreeMap<String, String>,
        shared: BTreeMap<String, String>,
        replaced: BTreeMap<String, String>,
        snapshot: String => required(),
    }
}

impl ImportSource {
    pub(super) fn is_one(entry: JsonRef<'_>) -> bool {
        entry.get("path").is_some() && entry.get("snapshot").is_some()
    }

    pub(super) fn read(entry: JsonRef<'_>) -> Result<ImportSource> {
        let stored = Stored::read(entry)?;
        let mut links = BTreeMap::new();
        for (ids, ownership) in [
            (stored.assets, Ownership::Own),
            (stored.shared, Ownership::Shared),
            (stored.replaced, Ownership::Replaced),
        ] {
            for (asset, id) in ids {
                links.insert(ImportSource::parse_asset(&asset)?, Link { id, ownership });
            }
        }
        Ok(ImportSource {
            path: stored.path,
            name: stored.name,
            prefix: stored.prefix,
            scene: stored.scene,
            as_scene: stored.as_scene,
            skeleton: stored.skeleton,
            former_joint_names: stored.former_joint_names,
            root: stored.root,
            search: stored.search,
            snapshot: stored.snapshot,
            links,
            origin: stored.origin,
        })
    }

    pub(super) fn to_json(&self) -> Result<Json> {
        let ids = |ownership| {
            let owned = self.links.iter().filter(|(_, link)| link.ownership == ownership);
            owned.map(|(asset, link)| (asset.to_string(), link.id.clone())).collect()
        };
        let stored = Stored {
            path: self.path.clone(),
            name: self.name.clone(),
            prefix: self.prefix.clone(),
            scene: self.scene.clone(),
            as_scene: self.as_scene,
            skeleton: self.skeleton.clone(),
            former_joint_names: self.former_joint_names.clone(),
            root: self.root.clone(),
            search: self.search.clone(),
            snapshot: self.snapshot.clone(),
            assets: ids(Ownership::Own),
            shared: ids(Ownership::Shared),
            replaced: ids(Ownership::Replaced),
            origin: if self.origin.json().is_some() { self.origin.clone() } else { omitting_defaults() },
        };
        stored.to_json()
    }

    /// Reads an asset as it is written here and in a snapshot: `table:id`.
    pub fn parse_asset(text: &str) -> Result<AssetId> {
        let asset = text.split_once(':').and_then(|(table, id)| Some(AssetId::new(Table::from_key(table)?, id)));
        asset.ok_or_else(|| ImportSource::damaged(&format!("{text:?} names no asset")))
    }

    /// The error for an entry that cannot be read.
    pub fn damaged(cause: &str) -> Error {
        Error::new(codes::BAD_SOURCE, format!("what is remembered of this import is damaged: {cause}"))
            .with_remedy("restore this entry, or remove it and name the model's file to import it again")
    }

    /// Each linked asset as the project has it, with its link.
    pub fn linked(&self) -> impl Iterator<Item = (AssetId, &Link)> {
        self.links.iter().map(|(asset, link)| (AssetId::new(asset.table, &link.id), link))
    }

    /// Whether the last import is known.
    pub fn has_snapshot(&self) -> bool {
        !self.snapshot.is_empty()
    }

    /// What the last import gave, which is the base of the next one's merge. `None` if that is not known.
    pub fn snapshot(&self, limits: &Limits) -> Result<Option<Json>> {
        if !self.has_snapshot() {
            return Ok(None);
        }
        let stream = STANDARD.decode(&self.snapshot).map_err(|_| ImportSource::damaged("it is not base64"))?;
        limits.add_input(stream.len() as u64);
        let mut text = Vec::new();
        let mut paid = Ok(());
        let is_whole = deflate::stream([&stream[..]].into_iter(), |piece| {
            paid = limits.spend(piece.len() as u128, "the last import");
            text.extend_from_slice(piece);
            paid.is_ok()
        });
        paid?;
        let text = String::from_utf8(text).ok().filter(|_| is_whole);
        let json = text.and_then(|text| Json::parse_with(text, limits).ok());
        json.map(|json| Some(json.value)).ok_or_else(|| ImportSource::damaged("it is not compressed JSON"))
    }

    /// Sets the [`snapshot`](Self::snapshot), which must hold no binary data.
    pub fn set_snapshot(&mut self, snapshot: &Json) {
        self.snapshot = STANDARD.encode(deflate::deflate(snapshot.to_string().as_bytes()));
    }
}
