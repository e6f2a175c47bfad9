//! One scene of a project, as glTF.
//!
//! Invariant: what glTF forbids is repaired or left out, so the file is valid. Only a PNG is copied unchecked.

mod clips;
mod credits;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod rigs;
mod skeletons;
mod writer;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use awaken_assets::core::internal::omitting_defaults;
use awaken_assets::core::json::Place;
use awaken_assets::core::reflect::Found;
use awaken_assets::core::{Context, Limits, Outcome, Result, SceneEntity};
use awaken_assets::graph::is_built_in;
use awaken_assets::stage::Resolver;
use awaken_assets::{Asset, AssetId, ProjectBundle, Table};
pub(super) use writer::Form;
use writer::Writer;

use super::preserved::IN_PROJECT;
use super::schema;
use crate::converter::{Notes, Source, job};
use crate::gltf::problems::listed;
use crate::{Export, ExportOptions};

struct Exporter<'a> {
    source: &'a Source<'a>,
    /// With the job's budget, which pays for each copy of a skeleton and of its clips.
    limits: Limits,
    /// What is left of each entity, as its node takes fields over.
    entities: Vec<SceneEntity>,
    /// By node.
    parents: Vec<Option<usize>>,
    writer: Writer,
    notes: Notes,
    /// The assets that the file holds.
    written: HashSet<AssetId>,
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
    let mut notes = Notes::default();
    let source = &Source::new(project, IN_PROJECT, options, context, &mut notes)?;
    let mut exporter = Exporter {
        source,
        limits: job::export(project, context),
        entities: source.entities.clone(),
        parents: Vec::new(),
        writer: Writer::new(form, &options.name),
        notes,
        written: HashSet::new(),
        rigs: Default::default(),
        meshes: Default::default(),
        materials: Default::default(),
        clips: Default::default(),
    };
    let nodes = exporter.nodes()?;
    exporter.skins()?;
    exporter.animations()?;
    exporter.note_assets_left_out();
    source.note_other_plugins(&mut exporter.notes);

    let mut preserved = exporter.about_file()?;
    let extras = preserved.scene_extras.take();
    let scene = schema::Scene { name: source.name.clone(), nodes, extras, origin: omitting_defaults() };
    Ok(Outcome::new(exporter.writer.finish(&scene, preserved)?, exporter.notes.finish("glTF")))
}

impl Exporter<'_> {
    /// An asset for the file; `None` for an empty id, or one that is left out with a warning.
    fn asset<T: Asset>(&mut self, id: &str) -> Result<Option<T>> {
        self.written.insert(AssetId::new(T::TABLE, id));
        self.source.asset(id, &mut self.notes)
    }

    /// Warns, once for each table, of the assets that the components in `extras` name and the file does not hold.
    fn note_assets_left_out(&mut self) {
        let mut by_table: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for entity in &self.entities {
            entity.walk(&self.source.context.registry, &Place::ROOT, &mut |found, _| {
                let Found::Asset { table, id } = found else { return };
                let is_accounted_for = |table| {
                    let asset = AssetId::new(table, id);
                    // The layout has warned of each skeleton that it could not have.
                    let is_lost = table == Table::Skeletons && !Resolver::new(self.source.project).has(table, id);
                    is_lost
                        || self.written.contains(&asset)
                        || self.notes.has_left_out(&asset)
                        || is_built_in(table, id)
                };
                if !Table::from_key(table).is_some_and(is_accounted_for) {
                    by_table.entry(table.to_owned()).or_default().insert(id.to_owned());
                }
            });
        }
        for (table, ids) in by_table {
            let ids = listed(ids);
            let message = format!("these {table} are left out, though the components that name them are kept: {ids}");
            self.notes.not_converted(&self.source.pointer, message);
        }
    }
}

/// The nearest finite f32.
fn narrow(value: f64) -> f32 {
    (value as f32).clamp(f32::MIN, f32::MAX)
}
