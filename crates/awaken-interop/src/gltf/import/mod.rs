//! One scene of a glTF file, as a project.

mod clips;
mod edits;
mod entities;
mod extensions;
mod flat;
mod geometry;
mod mapping;
mod materials;
mod meshes;
mod morphs;
mod numbering;
mod primitive;
mod rigs;
mod scenes;
mod skeletons;
mod skins;
mod textures;
mod tree;
mod unread;

use std::collections::HashMap;

use awaken_assets::core::{Context, Json, JsonRef, Outcome, Result};
use awaken_assets::{ProjectBundle, Table};
use rigs::Rigs;
use tree::Tree;

use super::accessor::Accessors;
use super::document::Document;
use super::preserved::{IN_PROJECT, PreservedFile, foreign_extras};
use crate::Files;
use crate::converter::Sink;
use crate::converter::ids::readable;

struct Importer<'a> {
    document: &'a Document,
    tree: &'a Tree<'a>,
    rigs: &'a Rigs,
    accessors: Accessors<'a>,
    sink: Sink<'a>,
    /// By rig.
    skeleton_ids: Vec<String>,
    /// By the index of the file's skin.
    bindings: HashMap<usize, skeletons::Binding>,
    meshes: meshes::MeshCache,
    /// The file's meshes as JSON, for what their records do not hold.
    raw_meshes: Vec<JsonRef<'a>>,
    weight_tracks: morphs::WeightTracks,
    /// By the index of the file's material, and what becomes of its textures.
    material_ids: HashMap<(usize, mapping::Fates), String>,
    default_material_id: Option<String>,
    texture_ids: HashMap<(usize, &'static str), String>,
}

pub(super) fn run(
    document: Outcome<Document>,
    name: &str,
    scene: Option<&str>,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    let mut sink = Sink::new(name, files, context);
    let document = &sink.notes.take(document);
    extensions::check(document, &mut sink.notes)?;
    let shown = scenes::choose(document, scene, name)?;
    let tree = &Tree::of(document, shown, &mut sink.notes)?;
    let mut importer = Importer {
        document,
        tree,
        rigs: &Rigs::of(document, tree)?,
        accessors: Accessors::new(document, files, &context.limits),
        sink,
        skeleton_ids: Vec::new(),
        bindings: HashMap::new(),
        meshes: meshes::MeshCache::default(),
        raw_meshes: document.json.get("meshes").into_iter().flat_map(JsonRef::items).collect(),
        weight_tracks: morphs::WeightTracks::of(document),
        material_ids: HashMap::new(),
        default_material_id: None,
        texture_ids: HashMap::new(),
    };
    // Buffers are input, so they add to the budget before anything is paid for.
    importer.accessors.load_buffers();
    importer.reserve_entities()?;
    importer.accessors.decode_meshes(tree.places.iter().filter_map(|placed| placed.node.mesh))?;
    importer.skeletons()?;
    importer.clips()?;
    importer.entities()?;
    let preserved = preserved_file(document, shown)?;
    importer.note_unused_items(shown);
    importer.note_lost_extras();
    importer.sink.finish(IN_PROJECT, preserved.as_ref())
}

/// What the file says of itself; `None` when that is nothing.
fn preserved_file(document: &Document, shown: Option<usize>) -> Result<Option<PreservedFile>> {
    let scene = shown.and_then(|index| document.scenes.all().get(index));
    let preserved = PreservedFile {
        // A copyright that is no text does not stop the import.
        copyright: document.field("/asset/copyright").unwrap_or(None),
        extras: foreign_extras(document.field("/extras")?.as_ref()),
        asset_extras: foreign_extras(document.field("/asset/extras")?.as_ref()),
        scene_extras: foreign_extras(scene.and_then(|scene| scene.extras.as_ref())),
        ..Default::default()
    };
    Ok(if preserved == PreservedFile::default() { None } else { Some(preserved) })
}

impl Importer<'_> {
    /// The id of something that belongs to this model alone: the model's, followed by `part` if there is one.
    fn own_id(&self, part: Option<&str>) -> String {
        let model = readable(self.sink.name, "model");
        // No readable name has a slash, so two models cannot arrive at one id.
        part.map_or_else(|| model.clone(), |part| format!("{model}/{}", readable(part, "part")))
    }

    /// Stores a record under the id that it had in a project, or else under `derived`, and returns its id.
    fn store(&mut self, table: Table, preserved: &str, derived: &str, record: Json) -> Result<String> {
        self.sink.share_record(table, if preserved.is_empty() { derived } else { preserved }, record)
    }
}
