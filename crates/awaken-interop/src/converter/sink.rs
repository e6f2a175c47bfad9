//! The project that an import fills.
//!
//! Invariant: adding an asset never replaces another, and each entity is paid for from the job's budget.

use std::collections::HashMap;
use std::fmt::Display;

use awaken_assets::core::{Bytes, Context, Json, Outcome, Record, Result, Scene, SceneEntity};
use awaken_assets::{Asset, AssetId, ProjectBundle, Table, TexturePng};

use super::ids::Ids;
use super::job;
use super::notes::Notes;
use crate::Files;

/// How much of an entity's text [`Sink::reserve_entities`] has paid for.
const PREPAID_ENTITY_TEXT_BYTES: usize = 384;

/// A project of one scene, in the making. Use it within [`job::import`].
pub struct Sink<'a> {
    /// What the scene will be called.
    pub name: &'a str,
    /// Where the files that the input names come from.
    pub files: &'a dyn Files,
    /// Holds the job's budget.
    pub context: &'a Context,
    /// The assets so far. The scene stays empty until [`finish`](Self::finish).
    pub project: ProjectBundle,
    /// What [`push_entity`](Self::push_entity) has added. They become the scene.
    pub entities: Vec<SceneEntity>,
    /// What the import has found and lost.
    pub notes: Notes,
    ids: HashMap<Table, Ids>,
    /// By path; `None` for one that could not be read.
    files_read: HashMap<String, Option<Bytes>>,
    /// By the caller's key; `None` for an image that could not be used.
    textures: HashMap<String, Option<TexturePng>>,
}

impl<'a> Sink<'a> {
    /// Starts a project whose one scene is called `name`.
    pub fn new(name: &'a str, files: &'a dyn Files, context: &'a Context) -> Sink<'a> {
        Sink {
            name,
            files,
            context,
            project: ProjectBundle::with_scene(name, Scene::default()),
            entities: Vec::new(),
            notes: Notes::default(),
            ids: HashMap::new(),
            files_read: HashMap::new(),
            textures: HashMap::new(),
        }
    }

    /// Adds an asset as `wanted`, or where that is taken as `wanted-2` and so on. Returns its id.
    pub fn add_asset<T: Asset>(&mut self, wanted: &str, asset: &T) -> Result<Outcome<String>> {
        let id = self.free_id(T::TABLE, wanted).id;
        let diagnostics = self.project.insert(&id, asset)?;
        Ok(Outcome::new(id, diagnostics))
    }

    /// [`add_asset`](Self::add_asset) for one that is encoded already.
    pub fn add_record(&mut self, table: Table, wanted: &str, record: Json) -> Result<String> {
        let asset = self.free_id(table, wanted);
        self.project.set_record(&asset, record)?;
        Ok(asset.id)
    }

    /// [`add_record`](Self::add_record), unless an equal record is there as `wanted`.
    pub fn share_record(&mut self, table: Table, wanted: &str, record: Json) -> Result<String> {
        if self.project.record(&AssetId::new(table, wanted)) == Some(record.view()) {
            return Ok(wanted.to_owned());
        }
        self.add_record(table, wanted, record)
    }

    /// The record of an asset that was made from the input's value at `pointer`, where any finding is placed.
    pub fn encode<T: Asset>(&mut self, asset: &T, pointer: impl Display) -> Result<Json> {
        let encoded = asset.encode(None, &self.context.limits).map_err(|error| error.at(&pointer))?;
        for mut found in encoded.diagnostics {
            // Its pointer is into the record, which the input does not have.
            found.pointer.clear();
            self.notes.push_once(found.at(&pointer));
        }
        Ok(encoded.value)
    }

    fn free_id(&mut self, table: Table, wanted: &str) -> AssetId {
        let ids = self.ids.entry(table).or_default();
        loop {
            let asset = AssetId::new(table, ids.unique(wanted));
            if !self.project.contains(&asset) {
                return asset;
            }
        }
    }

    /// A file that the input names at `pointer`, read once. One that is absent gets a warning.
    ///
    /// Any other failure is an error the first time, and `None` after that.
    pub fn read_file(&mut self, path: &str, pointer: impl Display) -> Result<Option<Bytes>> {
        if let Some(known) = self.files_read.get(path) {
            return Ok(known.clone());
        }
        let read = self.notes.unless_absent(self.files.read(path), pointer);
        self.files_read.insert(path.to_owned(), read.clone().ok().flatten());
        read
    }

    /// The image file that `load` gives, as a texture with this role. It is loaded and decoded once for each `key`.
    ///
    /// An image that does not decode is an error at `pointer` the first time, and `None` after that.
    pub fn decode_texture(
        &mut self,
        key: &str,
        role: &str,
        pointer: impl Display,
        load: impl FnOnce(&mut Self) -> Result<Option<Bytes>>,
    ) -> Result<Option<TexturePng>> {
        if let Some(known) = self.textures.get(key) {
            let mut texture = known.clone();
            if let Some(texture) = &mut texture {
                texture.role = role.to_owned();
            }
            return Ok(texture);
        }
        self.textures.insert(key.to_owned(), None);
        let Some(file) = load(self)? else { return Ok(None) };
        let texture = TexturePng::from_image(file, role, &self.context.limits).map_err(|error| error.at(pointer))?;
        self.textures.insert(key.to_owned(), Some(texture.clone()));
        Ok(Some(texture))
    }

    /// Pays for entities before they are made. A model that is drawn many times multiplies them.
    pub fn reserve_entities(&self, count: u128) -> Result<()> {
        job::spend_on_entities(count, &self.context.limits)
    }

    /// Adds a reserved entity in its smallest form. A long name, or anything else that copies repeat, is paid for here.
    pub fn push_entity(&mut self, entity: &SceneEntity) -> Result<()> {
        let json = entity.as_json().compacted();
        let unpaid_bytes = json.view().text_len().saturating_sub(PREPAID_ENTITY_TEXT_BYTES);
        self.context.limits.spend(unpaid_bytes as u128, "an entity's data")?;
        self.entities.push(json.into());
        Ok(())
    }

    /// The project, with `preserved` in `plugins` under the format's `key`, and the findings.
    pub fn finish(mut self, key: &str, preserved: Option<&impl Record>) -> Result<Outcome<ProjectBundle>> {
        self.project.set_scene(self.name, Scene::new(self.entities))?;
        if let Some(preserved) = preserved {
            self.project.set_plugin(key, preserved.to_json()?);
        }
        Ok(Outcome::new(self.project, self.notes.finish("the project")))
    }
}
