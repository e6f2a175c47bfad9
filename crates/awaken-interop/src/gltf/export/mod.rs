//! One scene of a project, as glTF.
//!
//! Invariant: what glTF forbids is repaired or left out, so the file is valid. Only a PNG is copied unchecked.

mod clips;
mod materials;
mod meshes;
mod nodes;
mod rigs;
mod skeletons;
mod writer;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use awaken_assets::core::json::Place;
use awaken_assets::core::reflect::Found;
use awaken_assets::core::{Context, Diagnostic, Error, Field, Limits, Outcome, Result, SceneEntity, codes};
use awaken_assets::{Asset, AssetId, ProjectBundle, Table, graph::is_built_in};
pub(super) use writer::Form;

use super::notes::{Notes, listed};
use super::preserved::{IN_PROJECT, PreservedFile};
use super::schema;
use crate::checks::{self, other_plugins};
use crate::{Export, ExportOptions, job};
use writer::Writer;

struct Exporter<'a> {
    project: &'a ProjectBundle,
    context: &'a Context,
    /// With the job's budget, which pays for each copy of a skeleton and of its clips.
    limits: Limits,
    /// What is left of each entity, as its node takes fields over.
    entities: Vec<SceneEntity>,
    scene_pointer: String,
    /// By node.
    parents: Vec<Option<usize>>,
    writer: Writer,
    notes: Notes,
    /// The assets that are in the file, or were warned of on their own.
    handled: HashSet<AssetId>,
    rigs: rigs::Rigs,
    meshes: meshes::MeshCache,
    materials: materials::MaterialCache,
    clips: clips::ClipCache,
}

pub(super) fn run(
    project: &ProjectBundle,
    options: &ExportOptions,
    form: Form,
    context: &Context,
) -> Result<Outcome<Export>> {
    let (name, scene) = options.scene_of(project)?;
    let stored = [Table::Scenes, Table::Prefabs].map(|table| AssetId::new(table, &name));
    let stored = stored.iter().find(|id| project.contains(id));
    let mut exporter = Exporter {
        project,
        context,
        limits: job::export(project, context),
        entities: scene.entities().collect(),
        scene_pointer: stored.map_or_else(|| "/scene".into(), |id| project.pointer_to(id)),
        parents: Vec::new(),
        writer: Writer::new(form, &options.name),
        notes: Notes::default(),
        handled: HashSet::new(),
        rigs: Default::default(),
        meshes: Default::default(),
        materials: Default::default(),
        clips: Default::default(),
    };
    let nodes = exporter.nodes()?;
    exporter.skins()?;
    exporter.animations()?;
    exporter.note_assets_left_out();

    let preserved = project.setting("plugins").and_then(|plugins| PreservedFile::read(plugins.get(IN_PROJECT)?).ok());
    let mut preserved = preserved.unwrap_or_default();
    let scene =
        schema::Scene { name, nodes, extras: preserved.scene_extras.take(), origin: schema::omitting_defaults() };
    Ok(Outcome::new(exporter.writer.finish(&scene, preserved)?, exporter.notes.all))
}

impl Exporter<'_> {
    /// An asset for the file. One that is missing or cannot be read is left out, with a warning.
    fn asset<T: Asset>(&mut self, id: &str) -> Option<T> {
        let asset = AssetId::new(T::TABLE, id);
        let missing = || Error::new(codes::NOT_FOUND, "the project has no such asset; add it, or change the reference");
        let read = checks::asset::<T>(self.project, id).and_then(|found| found.ok_or_else(missing));
        let read = read.map_err(|error| self.leave_out(&asset, error.into())).ok();
        self.handled.insert(asset);
        read
    }

    fn leave_out(&mut self, asset: &AssetId, why: Diagnostic) {
        self.notes.warn(why.code, why.pointer, format!("{asset} is left out: {}", why.message));
    }

    /// Warns, once for each table, of the assets that the components in `extras` name and the file does not hold.
    fn note_assets_left_out(&mut self) {
        let mut by_table: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for entity in &self.entities {
            entity.walk(&self.context.registry, &Place::ROOT, &mut |found, _| {
                let Found::Asset { table, id } = found else { return };
                let is_held = |table| self.handled.contains(&AssetId::new(table, id)) || is_built_in(table, id);
                if !Table::from_key(table).is_some_and(is_held) {
                    by_table.entry(table.to_owned()).or_default().insert(id.to_owned());
                }
            });
        }
        for (table, ids) in by_table {
            let ids = listed(&Vec::from_iter(ids));
            let message = format!("these {table} are left out, though the components that name them are kept: {ids}");
            self.notes.left_out(&self.scene_pointer, message);
        }
        let plugins = Vec::from_iter(other_plugins(self.project, IN_PROJECT).map(String::from));
        if !plugins.is_empty() {
            self.notes.left_out(
                "/plugins",
                format!("the data of these plugins and formats is left out: {}", listed(&plugins)),
            );
        }
    }
}

/// The nearest finite f32.
fn narrow(value: f64) -> f32 {
    (value as f32).clamp(f32::MIN, f32::MAX)
}
