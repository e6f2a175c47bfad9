//! Poly lists as meshes, and their materials.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use awaken_assets::MeshData;
use awaken_assets::core::{Bytes, Diagnostic, Field, Result, Severity};
use awaken_assets::records::{self, AlphaMode};

use super::Importer;
use crate::bg2::components::MODEL_EXTENSIONS;
use crate::bg2::mapping::Tiling;
use crate::bg2::model::beside;
use crate::bg2::preserved::{PreservedMaterial, PreservedMesh, PreservedModel, image_names, pack_uvs, to_base64};
use crate::bg2::{Material, Model, PolyList, Surface, codes};
use crate::codes::{MISSING_FILE, NOT_CONVERTED};
use crate::converter::ids::stem;
use crate::files::is_absent;

/// A model whose assets are in the project.
pub(super) struct Drawn {
    pub(super) parts: Vec<Part>,
    pub(super) preserved: PreservedModel,
}

/// One of its poly lists.
pub(super) struct Part {
    pub(super) name: String,
    pub(super) mesh: String,
    pub(super) material: String,
    pub(super) visible: bool,
}

impl Importer<'_> {
    /// The model that a Drawable names, converted once however often it is drawn.
    pub(super) fn named_model(&mut self, name: String) -> Option<Rc<Drawn>> {
        if !self.models.contains_key(&name) {
            let drawn = self.find_model(&name).map(Rc::new);
            self.models.insert(name.clone(), drawn);
        }
        self.models.get(&name)?.clone()
    }

    fn find_model(&mut self, name: &str) -> Option<Drawn> {
        let mut absence = Diagnostic::warning(
            MISSING_FILE,
            format!("there is no model \"{name}.bg2\" or \"{name}.vwglb\" in this file's folder"),
        )
        .with_remedy("put it there");
        for path in MODEL_EXTENSIONS.map(|extension| format!("{name}.{extension}")) {
            match self.sink.files.read(&path) {
                Err(error) if error.kind() == MISSING_FILE => {}
                Err(error) if is_absent(&error) => absence = Diagnostic::from(error).with_severity(Severity::Warning),
                read => return self.model_in_file(read, name, &path),
            }
        }
        self.sink.notes.push(absence);
        None
    }

    /// Converts the model that was read from `path`, and names that file in what is found.
    fn model_in_file(&mut self, read: Result<Bytes>, name: &str, path: &str) -> Option<Drawn> {
        let mark = self.sink.notes.mark();
        let converted = read.and_then(|file| self.model(&file, name));
        let mut drawn = self.recorded(converted);
        if let Some(drawn) = &mut drawn
            && path.ends_with(".bg2")
        {
            drawn.preserved.is_bg2 = Some(true);
        }
        if self.sink.files.read(&format!("{name}.bg2mat")).is_ok() {
            let warning =
                Diagnostic::warning(NOT_CONVERTED, format!("the materials in \"{name}.bg2mat\" are not read"));
            self.sink.notes.push(warning.with_remedy("save them in the model"));
        }
        for found in self.sink.notes.since(mark) {
            found.file.get_or_insert_with(|| path.into());
        }
        drawn
    }

    /// `name` is the model's path from the scene, without its extension.
    pub(super) fn model(&mut self, file: &[u8], name: &str) -> Result<Drawn> {
        let mut model = self.sink.notes.take(Model::decode(file, self.sink.context)?);
        for material in &mut model.materials {
            material.rename_textures(|file| beside(name, file));
        }
        let by_name: HashMap<String, &Material> =
            model.materials.iter().rev().map(|each| (each.name(), each)).collect();
        let file_name = format!("{name}.vwglb");
        let mut parts = Vec::with_capacity(model.poly_lists.len());
        for list in &model.poly_lists {
            // Named after the model, so that two models do not clash in one project.
            let asset_name = match model.poly_lists.len() {
                1 => stem(&file_name).to_owned(),
                _ => format!("{} {}", stem(&file_name), list.name),
            };
            parts.push(self.part(list, by_name.get(&list.material).copied(), &asset_name)?);
        }
        // Of materials with one name, only the first is used.
        let mut used: HashSet<&String> = model.poly_lists.iter().map(|list| &list.material).collect();
        let mut spare_materials = Vec::new();
        for material in model.materials {
            let is_used = used.remove(&material.name());
            if !is_used {
                spare_materials.push(material);
            }
        }
        self.preserve_files(spare_materials.iter().flat_map(Material::textures));
        self.preserve_files(model.components.iter().flatten().flat_map(image_names));
        let preserved = PreservedModel {
            version: model.version,
            joints: model.joints,
            components: model.components,
            projector: model.projector.as_deref().map(to_base64),
            spare_materials,
            ..Default::default()
        };
        Ok(Drawn { parts, preserved })
    }

    fn part(&mut self, list: &PolyList, material: Option<&Material>, asset_name: &str) -> Result<Part> {
        if material.is_none() {
            let cause =
                format!("poly list {:?} names the material {:?}, which the model lacks", list.name, list.material);
            self.sink.notes.push(Diagnostic::warning(codes::MISSING_MATERIAL, cause).with_remedy("add it"));
        }
        let [uvs, second, third, reserved @ ..] = &list.uv_sets;
        if reserved.iter().any(|uvs| !uvs.is_empty()) {
            let message = format!("UV sets 3 and 4 of poly list {:?} are left out", list.name);
            self.sink.notes.push(Diagnostic::warning(NOT_CONVERTED, message));
        }
        let surface = material.map(Material::surface).unwrap_or_default();
        let tiling = Tiling::of(&surface);
        let mesh = MeshData {
            positions: list.positions.clone(),
            normals: (!list.normals.is_empty()).then(|| list.normals.clone()),
            uvs: (!uvs.is_empty()).then(|| uvs.iter().map(|&uv| tiling.apply(uv)).collect()),
            indices: list.indices.clone(),
            colors: None,
        };
        let uv_sets = [pack_uvs(second), pack_uvs(third)];
        let preserved = PreservedMesh { name: list.name.clone(), uv_sets, ..Default::default() };
        let added = self.add(asset_name, &mesh, Some(preserved.to_json()?))?;
        let mesh = self.sink.notes.take_mesh(added);
        if material.is_some_and(|material| !material.textures().is_empty()) {
            self.sink.notes.mesh_is_textured(&mesh);
        }
        let material = match material {
            Some(source) => self.material(source, &surface, asset_name)?,
            None => String::new(),
        };
        Ok(Part { name: list.name.clone(), mesh, material, visible: surface.visible })
    }

    fn material(&mut self, source: &Material, surface: &Surface, name: &str) -> Result<String> {
        let text = source.data().as_json().to_string();
        if let Some(id) = self.materials.get(&text) {
            return Ok(id.clone());
        }
        let mut material = records::Material {
            name: source.name(),
            color: surface.color,
            roughness: surface.roughness,
            metalness: surface.metalness,
            emissive: surface.emission,
            alpha_cutoff: surface.alpha_cutoff,
            double_sided: surface.double_sided,
            ..Default::default()
        };
        let mut preserved = PreservedMaterial { source: Some(source.clone()), ..Default::default() };
        let has_holes = self.fill_textures(source, surface, &mut material, &mut preserved);
        material.alpha_mode = if surface.transparent {
            AlphaMode::Blend
        } else if has_holes && surface.alpha_cutoff > 0.0 {
            AlphaMode::Mask
        } else {
            AlphaMode::Opaque
        };
        preserved.alpha_mode = material.alpha_mode.clone();
        let added = self.add(name, &material, Some(preserved.to_json()?))?;
        let id = self.sink.notes.take(added);
        self.materials.insert(text, id.clone());
        Ok(id)
    }
}
