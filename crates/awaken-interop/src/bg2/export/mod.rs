//! From a project to a scene with its models, or to one model.

mod exposure;
mod geometry;
mod materials;
mod nodes;
mod placed;

use std::collections::HashMap;

use awaken_assets::core::{self, Context, Error, Limits, Matrix, Outcome, Result};
use awaken_assets::{ProjectBundle, Table};

use super::preserved::{self, PreservedScene};
use super::{Material, Scene, block_on};
use crate::converter::ids::{Ids, stem};
use crate::converter::{Notes, Source, job};
use crate::{Export, ExportOptions, MemoryFiles};

const CONVERTED_TABLES: &[Table] = &[Table::Meshes, Table::Materials, Table::Textures];

/// Converts one scene of a project to a `.vitscnj` file, with `.vwglb` models and textures beside it.
pub fn from_project(project: &ProjectBundle, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    let mut exporter = Exporter::new(project, options, context)?;
    let placed = exporter.place()?;
    let mut scene = Scene::new(exporter.nodes(&placed)?);
    scene.header = exporter.preserved.header.take().unwrap_or(scene.header);
    let text = block_on(scene.save(&mut exporter.beside))?;
    Ok(exporter.finish(text.into_bytes()))
}

/// Converts all that one scene of a project draws to one model, in world space, with its textures beside it.
pub fn model_from_project(
    project: &ProjectBundle,
    options: &ExportOptions,
    context: &Context,
) -> Result<Outcome<Export>> {
    let mut exporter = Exporter::new(project, options, context)?;
    let placed = exporter.place()?;
    let phase = context.phase("Joining meshes", placed.len());
    let mut ancestors: Vec<(Matrix, bool)> = Vec::new();
    let mut lists = Vec::new();
    for each in &placed {
        ancestors.truncate(each.depth);
        let (outer, is_active) = ancestors.last().copied().unwrap_or((Matrix::IDENTITY, true));
        let world = outer * each.local;
        let is_active = is_active && each.entity.is_active();
        ancestors.push((world, is_active));
        lists.extend(each.draws.iter().map(|draw| (draw.shown_if(is_active), world)));
        exporter.leave_out_node_components(each);
        phase.advance();
    }
    let from_models: Vec<_> = placed.iter().filter(|each| each.preserved.model.is_some()).collect();
    let mut preserved = None;
    if let [only] = from_models[..] {
        preserved = only.preserved.model.as_ref();
    } else {
        for each in from_models {
            exporter.notes.leave_out("the joints and components of the joined models", &each.entity.name());
        }
    }
    let model = exporter.model(&lists, preserved)?;
    if model.poly_lists.is_empty() {
        return Err(Error::new(core::codes::NOT_FOUND, "the scene draws no mesh, and a bg2 model needs one")
            .with_remedy("convert it to .vitscnj, or name another scene"));
    }
    Ok(exporter.finish(model.encode()?))
}

struct Exporter<'a> {
    source: Source<'a>,
    /// With the job's budget, which pays for each copy of a mesh.
    limits: Limits,
    preserved: PreservedScene,
    beside: MemoryFiles,
    notes: Notes,
    model_names: Ids,
    image_names: Ids,
    /// The name of each model written so far, by all that it is made from.
    models: HashMap<String, String>,
    /// By id, and whether each came from bg2.
    materials: HashMap<String, (Material, bool)>,
    /// The file of each texture written so far, by id.
    textures: HashMap<String, String>,
}

impl<'a> Exporter<'a> {
    fn new(project: &'a ProjectBundle, options: &ExportOptions, context: &'a Context) -> Result<Exporter<'a>> {
        let mut notes = Notes::default();
        let source = Source::new(project, preserved::KEY, options, context, &mut notes)?;
        source.note_other_plugins(&mut notes);
        source.note_other_assets(CONVERTED_TABLES, &mut notes);
        let preserved: PreservedScene = source.preserved()?.unwrap_or_default();
        // A new texture must not take the name of a preserved file.
        let mut image_names = Ids::default();
        for path in preserved.files.keys().filter(|path| path.to_lowercase().ends_with(".png")) {
            image_names.unique(stem(path));
        }
        Ok(Exporter {
            source,
            limits: job::export(project, context),
            preserved,
            beside: MemoryFiles::default(),
            notes,
            model_names: Ids::default(),
            image_names,
            models: HashMap::new(),
            materials: HashMap::new(),
            textures: HashMap::new(),
        })
    }

    /// Writes those of these files that were preserved.
    fn write_preserved(&mut self, paths: impl IntoIterator<Item = String>) -> Result<()> {
        for path in paths.into_iter().filter(|path| preserved::is_image(path)) {
            // Emptied, so that each is written once.
            let Some(text) = self.preserved.files.get_mut(&path).map(std::mem::take) else { continue };
            if text.is_empty() {
                continue;
            }
            match preserved::from_base64(&text) {
                Some(file) => block_on(super::Writer::write(&mut self.beside, &path, file.into()))?,
                None => self.notes.leave_out("the damaged copies of", &path),
            }
        }
        Ok(())
    }

    fn finish(self, main: Vec<u8>) -> Outcome<Export> {
        Outcome::new(Export { main, beside: self.beside }, self.notes.finish("bg2"))
    }
}

/// `name` without the characters that bg2 1.4 takes out of the names of the files that it saves.
fn as_bg2_saves(name: &str) -> String {
    let is_replaced = |character: char| character.is_control() || r#"/?<>\:*|"[](){}"#.contains(character);
    name.replace(is_replaced, "-").trim_start_matches('.').to_owned()
}
