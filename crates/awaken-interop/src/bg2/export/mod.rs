//! From a project to a scene with its models, or to one model.

mod exposure;
mod geometry;
mod materials;
mod nodes;
mod placed;

use std::collections::HashMap;

use awaken_assets::core::{self, Context, Diagnostic, Error, Limits, Matrix, Outcome, Result};
use awaken_assets::{ProjectBundle, Table};

use super::preserved::{self, PreservedScene};
use super::{Material, Scene, block_on};
use crate::ids::{Ids, stem};
use crate::stage::{LeftOut, Stage, read_plugin};
use crate::{Export, ExportOptions, MemoryFiles, job};
use placed::Placed;

const CONVERTED_TABLES: &[Table] = &[Table::Meshes, Table::Materials, Table::MeshMaterials, Table::Textures];

/// Converts one scene of a project to a `.vitscnj` file, with `.vwglb` models and textures beside it.
pub fn from_project(project: &ProjectBundle, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    let (mut exporter, placed) = Exporter::new(project, options, context)?;
    let mut scene = Scene::new(exporter.nodes(&placed, context)?);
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
    let (mut exporter, placed) = Exporter::new(project, options, context)?;
    let phase = context.phase("Joining meshes", placed.len());
    let mut ancestors: Vec<(Matrix, bool)> = Vec::new();
    let mut lists = Vec::new();
    for each in &placed {
        ancestors.truncate(each.depth);
        let (outer, is_active) = ancestors.last().copied().unwrap_or((Matrix::IDENTITY, true));
        let (world, is_active) = (outer * each.local, is_active && each.entity.is_active());
        ancestors.push((world, is_active));
        lists.extend(each.draws.iter().map(|draw| (draw.shown_if(is_active), world)));
        exporter.leave_out_node_components(each);
        phase.advance();
    }
    let mut sources = placed.iter().filter_map(|each| each.preserved.model.as_ref());
    let source = sources.next().filter(|_| sources.next().is_none());
    for each in placed.iter().filter(|each| source.is_none() && each.preserved.model.is_some()) {
        exporter.left_out.add("the joints and components of the joined models", &each.entity.name());
    }
    let model = exporter.model(&lists, source)?;
    if model.poly_lists.is_empty() {
        let message =
            "the scene draws no mesh, and a bg2 model needs one; convert it to .vitscnj, or name another scene";
        return Err(Error::new(core::codes::NOT_FOUND, message));
    }
    Ok(exporter.finish(model.encode()?))
}

struct Exporter<'a> {
    project: &'a ProjectBundle,
    /// With the job's budget, which pays for each copy of a mesh.
    limits: Limits,
    preserved: PreservedScene,
    beside: MemoryFiles,
    left_out: LeftOut,
    diagnostics: Vec<Diagnostic>,
    model_names: Ids,
    image_names: Ids,
    /// The name of each model written so far, by all that it is made from.
    models: HashMap<String, Option<String>>,
    /// By id, and whether each came from bg2.
    materials: HashMap<String, (Material, bool)>,
    /// The file of each texture written so far, by id.
    textures: HashMap<String, String>,
}

impl<'a> Exporter<'a> {
    fn new(project: &'a ProjectBundle, options: &ExportOptions, context: &Context) -> Result<(Self, Vec<Placed>)> {
        let mut exporter = Exporter {
            project,
            limits: job::export(project, context),
            preserved: read_plugin(project, preserved::KEY)?.unwrap_or_default(),
            beside: MemoryFiles::default(),
            left_out: LeftOut::default(),
            diagnostics: Vec::new(),
            model_names: Ids::default(),
            image_names: Ids::default(),
            models: HashMap::new(),
            materials: HashMap::new(),
            textures: HashMap::new(),
        };
        for path in exporter.preserved.files.keys().filter(|path| path.to_lowercase().ends_with(".png")) {
            exporter.image_names.unique(stem(path));
        }
        let stage = Stage::of(project, options, &mut exporter.diagnostics)?;
        stage.note_other_assets(preserved::KEY, CONVERTED_TABLES, context, &mut exporter.left_out);
        let placed = exporter.place(&stage)?;
        Ok((exporter, placed))
    }

    /// Writes those of these files that were preserved.
    fn write_preserved(&mut self, paths: impl IntoIterator<Item = String>) -> Result<()> {
        for path in paths.into_iter().filter(|path| preserved::is_image(path)) {
            if let Some(file) = self.preserved.files.get_mut(&path).filter(|text| !text.is_empty()).map(std::mem::take)
            {
                match preserved::from_base64(&file) {
                    Some(file) => block_on(super::Writer::write(&mut self.beside, &path, file.into()))?,
                    None => self.left_out.add("the damaged copies of", &path),
                }
            }
        }
        Ok(())
    }

    fn finish(mut self, main: Vec<u8>) -> Outcome<Export> {
        self.diagnostics.extend(self.left_out.warnings(preserved::KEY));
        Outcome::new(Export { main, beside: self.beside }, self.diagnostics)
    }
}
