//! A glTF file's default scene, as a project.

mod clips;
mod entities;
mod extensions;
mod geometry;
mod materials;
mod meshes;
mod rigs;
mod skeletons;
mod textures;
mod tree;
mod unread;

use std::collections::HashMap;

use awaken_assets::core::{Context, Json, Outcome, Result, Scene};
use awaken_assets::{Asset, AssetId, ProjectBundle, Table, TexturePng};

use super::accessor::Accessors;
use super::document::Document;
use super::notes::Notes;
use super::preserved::{PreservedFile, foreign_extras, preserve};
use crate::Files;
use crate::ids::{Ids, readable};
use rigs::Rigs;
use tree::Tree;

struct Importer<'a> {
    document: &'a Document,
    tree: &'a Tree<'a>,
    rigs: &'a Rigs,
    accessors: Accessors<'a>,
    files: &'a dyn Files,
    context: &'a Context,
    name: &'a str,
    project: ProjectBundle,
    notes: Notes,
    ids: HashMap<Table, Ids>,
    /// By rig.
    skeleton_ids: Vec<String>,
    /// By the index of the file's skin.
    bindings: HashMap<usize, skeletons::Binding>,
    meshes: meshes::MeshCache,
    material_ids: HashMap<usize, String>,
    texture_ids: HashMap<(usize, &'static str), String>,
    /// `None` for a file that is missing.
    images: HashMap<textures::Source, Option<TexturePng>>,
}

pub(super) fn run(
    document: Outcome<Document>,
    name: &str,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    let mut notes = Notes::default();
    let document = &document.report_to(&mut notes.all);
    extensions::check(document, &mut notes)?;
    let shown = document.field("/scene")?.or(document.scenes.all().first().map(|_| 0));
    let tree = &Tree::of(document, shown, &mut notes)?;
    let mut importer = Importer {
        document,
        tree,
        rigs: &Rigs::of(document, tree)?,
        accessors: Accessors::new(document, files, &context.limits),
        files,
        context,
        name,
        project: ProjectBundle::with_scene(name, Scene::default()),
        notes,
        ids: HashMap::new(),
        skeleton_ids: Vec::new(),
        bindings: HashMap::new(),
        meshes: meshes::MeshCache::default(),
        material_ids: HashMap::new(),
        texture_ids: HashMap::new(),
        images: HashMap::new(),
    };
    // Buffers are input, so they add to the budget before anything is paid for.
    importer.accessors.load_buffers();
    importer.spend_on_nodes()?;
    importer.skeletons()?;
    importer.clips()?;
    let scene = importer.scene()?;
    importer.project.set_scene(name, scene)?;
    importer.preserve_file(shown)?;
    importer.note_unused_items(shown);
    importer.note_lost_extras();
    Ok(Outcome::new(importer.project, importer.notes.all))
}

impl Importer<'_> {
    /// The id of something that belongs to this model alone: the model's, followed by `part` if there is one.
    fn own_id(&self, part: Option<&str>) -> String {
        let model = readable(self.name, "model");
        // No readable name has a slash, so two models cannot arrive at one id.
        part.map_or_else(|| model.clone(), |part| format!("{model}/{}", readable(part, "part")))
    }

    /// The record of an asset that was read from the value at `pointer`.
    fn encode<T: Asset>(&mut self, asset: &T, pointer: &str) -> Result<Json> {
        let encoded = asset.encode(None, &self.context.limits).map_err(|error| error.at(pointer))?;
        encoded.diagnostics.into_iter().for_each(|found| self.notes.warn(found.code, pointer, found.message));
        Ok(encoded.value)
    }

    /// Stores a record under the id that it had in a project, or else under `derived`, and returns its id.
    fn store(&mut self, table: Table, preserved: &str, derived: &str, record: Json) -> Result<String> {
        let wanted = if preserved.is_empty() { derived } else { preserved };
        if self.project.record(&AssetId::new(table, wanted)).is_some_and(|stored| stored == record.view()) {
            return Ok(wanted.to_owned());
        }
        let id = self.ids.entry(table).or_default().unique(wanted);
        self.project.set_record(&AssetId::new(table, &id), record)?;
        Ok(id)
    }

    fn preserve_file(&mut self, shown: Option<usize>) -> Result<()> {
        let scene = shown.and_then(|index| self.document.scenes.all().get(index));
        let preserved = PreservedFile {
            copyright: self.document.field("/asset/copyright").unwrap_or_default(),
            extras: foreign_extras(self.document.field("/extras")?.as_ref()),
            scene_extras: foreign_extras(scene.and_then(|scene| scene.extras.as_ref())),
            ..Default::default()
        };
        let mut plugins = Json::NULL;
        preserve(&mut plugins, &preserved)?;
        if !plugins.view().is_null() {
            self.project.set_setting("plugins", plugins);
        }
        Ok(())
    }
}
