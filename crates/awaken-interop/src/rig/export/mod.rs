//! From a project to a rig file. The preserved file, if any, is the start, and the project's edits win.

mod assets;
mod data;

use std::collections::BTreeMap;

use awaken_assets::core::components::{Animator, Joint, MeshRenderer, Transform};
use awaken_assets::core::{Context, Outcome, Result};
use awaken_assets::{ProjectBundle, Table};

use self::assets::Assets;
use self::data::DataDirectory;
use super::preserved::{KEY, PreservedFile, PreservedObject};
use super::{Deformer, Object, RigFile, Scene, convert};
use crate::ids::readable;
use crate::stage::{LeftOut, Stage, read_plugin};
use crate::{Export, ExportOptions, MemoryFiles};

const COMPONENTS: &[&str] = &["Transform", "MeshRenderer", "Joint", "Animator", KEY];
const TABLES: &[Table] = &[
    Table::Meshes,
    Table::MeshMaterials,
    Table::Materials,
    Table::Textures,
    Table::Skeletons,
    Table::Skins,
    Table::Clips,
];

/// Writes a scene of the project as a `.rigscene` file, with its textures in a data directory beside it.
pub fn from_project(project: &ProjectBundle, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    let Outcome { value: (rig, beside), diagnostics } = RigFile::from_project(project, options, context)?;
    Ok(Outcome::new(Export { main: rig.encode()?, beside }, diagnostics))
}

impl RigFile {
    /// A scene of the project as a rig file, and the files of its data directory.
    pub fn from_project(
        project: &ProjectBundle,
        options: &ExportOptions,
        context: &Context,
    ) -> Result<Outcome<(RigFile, MemoryFiles)>> {
        let mut found = Vec::new();
        let stage = Stage::of(project, options, &mut found)?;
        let (mut rig, preserved) = match read_plugin::<PreservedFile>(project, KEY)? {
            Some(preserved) => {
                (RigFile::decode(&preserved.file).map_err(|error| error.at("/plugins/rig/file"))?.value, preserved)
            }
            None => (RigFile::default(), PreservedFile::default()),
        };
        // A part, which has no scene, stays one until something is put in its scene.
        if rig.scene().is_none() && (rig.chunks.is_empty() || !stage.entities.is_empty()) {
            let data_directory = format!("{}-data", readable(&options.name, "scene"));
            rig.chunks.insert(0, Scene { name: stage.name.clone(), data_directory, objects: Vec::new() }.into());
        }
        let old = rig.scene().cloned().unwrap_or_default();
        let mut exporter = Exporter {
            stage: &stage,
            assets: Assets::new(rig, &stage, &preserved),
            data: DataDirectory::new(&old.data_directory, project, &preserved),
            left_out: LeftOut::default(),
        };
        let (mut objects, moves) = exporter.objects(&old.objects, &preserved.scene, context)?;
        let Exporter { assets, data, mut left_out, .. } = exporter;
        let mut rig = assets.finish(&mut objects, &mut left_out)?;
        retarget(&mut rig, old.objects.len(), &moves, &mut left_out);
        let beside = data.finish(&objects);
        if let Some(scene) = rig.iter_mut::<Scene>().next() {
            scene.objects = objects;
        }
        left_out.add_components(&stage.entities, COMPONENTS);
        stage.note_other_assets(KEY, TABLES, context, &mut left_out);
        found.extend(left_out.warnings("the rig scene"));
        Ok(Outcome::new((rig, beside), found))
    }
}

/// Points each deformer at where its object is now.
fn retarget(rig: &mut RigFile, old_count: usize, moves: &BTreeMap<usize, u32>, left_out: &mut LeftOut) {
    for deformer in rig.iter_mut::<Deformer>() {
        let Some(old) = deformer.target.map(|old| old as usize).filter(|&old| old < old_count) else { continue };
        deformer.target = moves.get(&old).copied();
        if deformer.target.is_none() {
            left_out.add("the removed targets of the deformers", &deformer.kind);
        }
    }
}

struct Exporter<'a> {
    stage: &'a Stage<'a>,
    assets: Assets<'a>,
    data: DataDirectory<'a>,
    left_out: LeftOut,
}

impl Exporter<'_> {
    /// An object for each entity, and the new index of each old object that is still there.
    fn objects(
        &mut self,
        old: &[Object],
        scene: &str,
        context: &Context,
    ) -> Result<(Vec<Object>, BTreeMap<usize, u32>)> {
        let (mut objects, mut moves) = (Vec::new(), BTreeMap::new());
        let phase = context.phase("Converting entities", self.stage.entities.len());
        for (index, entity) in self.stage.entities.iter().enumerate() {
            let preserved = self.stage.get::<PreservedObject>(index)?.filter(|preserved| preserved.scene == scene);
            let mut object =
                preserved.as_ref().and_then(|preserved| old.get(preserved.object)).cloned().unwrap_or_default();
            preserved.iter().for_each(|preserved| _ = moves.entry(preserved.object).or_insert(index as u32));
            (object.name, object.visible) = (entity.name().into_owned(), entity.is_active());
            object.parent = self.stage.hierarchy.parent(index).map(|parent| parent as u32);
            convert::set_transform(&mut object, &self.stage.get::<Transform>(index)?.unwrap_or_default());
            self.bind(&mut object, index)?;
            self.draw(&mut object, self.stage.get(index)?.unwrap_or_default())?;
            objects.push(object);
            phase.advance();
        }
        Ok((objects, moves))
    }

    /// Sets the skeleton that the entity moves or hangs from.
    fn bind(&mut self, object: &mut Object, index: usize) -> Result<()> {
        if let Some(animator) = self.stage.get::<Animator>(index)? {
            object.skeleton = self.assets.skeleton(&animator.skeleton)?.map(|(index, _)| index).or(object.skeleton);
        }
        object.joint = None;
        if let Some(Joint { skeleton, joint, .. }) = self.stage.get(index)? {
            match self.assets.skeleton(&skeleton)?.and_then(|(index, order)| Some((index, order.in_rig(joint)?))) {
                Some((skeleton, joint)) => (object.skeleton, object.joint) = (Some(skeleton), Some(joint)),
                None => self.left_out.add("the missing joints that hold", &object.name),
            }
        }
        Ok(())
    }

    fn draw(&mut self, object: &mut Object, renderer: MeshRenderer) -> Result<()> {
        object.mesh = self.assets.mesh(&renderer.mesh, &mut self.left_out)?;
        if object.mesh.is_none() {
            return Ok(());
        }
        match self.assets.skin(&renderer.skin, &mut self.left_out)? {
            Some((weights, skeleton)) => {
                if object.skeleton.replace(skeleton) != Some(skeleton) && object.joint.take().is_some() {
                    self.left_out.add("the joints of a second skeleton that hold", &object.name);
                }
                object.weights.retain(|&other| other != weights);
                object.weights.insert(0, weights);
            }
            // The skin was taken off, unless the weights never fitted and so were never on.
            None if self.assets.were_in_use(object) => object.weights.clear(),
            None => {}
        }
        let mut material = self.stage.material(&renderer, &mut self.left_out)?.unwrap_or_default();
        convert::set_material(object, &material);
        for (role, id) in convert::texture_slots(&mut material) {
            self.data.set_texture(object, role, id, &mut self.left_out)?;
        }
        Ok(())
    }
}
