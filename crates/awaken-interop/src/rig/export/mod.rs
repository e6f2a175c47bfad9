//! From a project to a rig file. The preserved file, if any, is the start, and the project's edits win.

mod assets;
mod data;

use std::collections::BTreeMap;

use awaken_assets::core::components::{Animator, Transform};
use awaken_assets::core::{Context, Outcome, Result};
use awaken_assets::stage::{Attachment, Rig};
use awaken_assets::{ProjectBundle, Table};

use self::assets::Assets;
use self::data::DataDirectory;
use super::preserved::{KEY, PreservedFile, PreservedObject};
use super::skeleton::animated_skeletons;
use super::{Deformer, Object, RigFile, Scene, convert};
use crate::converter::ids::{file_stem, readable};
use crate::converter::{Drawing, Notes, Source};
use crate::{Export, ExportOptions, MemoryFiles};

const COMPONENTS: &[&str] = &["Transform", "MeshRenderer", "Joint", "Animator", KEY];
const TABLES: &[Table] =
    &[Table::Meshes, Table::Materials, Table::Textures, Table::Skeletons, Table::Skins, Table::Clips];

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
        let mut notes = Notes::default();
        let source = Source::new(project, KEY, options, context, &mut notes)?;
        let preserved = source.preserved::<PreservedFile>()?;
        let mut rig = match &preserved {
            Some(preserved) => RigFile::decode(&preserved.file).map_err(|error| error.at("/plugins/rig/file"))?.value,
            None => RigFile::default(),
        };
        let preserved = preserved.unwrap_or_default();
        // A part, which has no scene, stays one until something is put in its scene.
        if rig.scene().is_none() && (rig.chunks.is_empty() || !source.entities.is_empty()) {
            let data_directory = format!("{}-data", file_stem(&readable(&options.name, "scene")));
            rig.chunks.insert(0, Scene { name: source.name.clone(), data_directory, objects: Vec::new() }.into());
        }
        let old = rig.scene().cloned().unwrap_or_default();
        let mut exporter = Exporter {
            source: &source,
            assets: Assets::new(rig, &source, &preserved),
            data: DataDirectory::new(&old.data_directory, &source, &preserved),
            notes,
        };
        let (mut objects, moves) = exporter.objects(&old.objects, &preserved.scene)?;
        let Exporter { assets, data, mut notes, .. } = exporter;
        let mut rig = assets.finish(&mut objects, &mut notes)?;
        retarget(&mut rig, old.objects.len(), &moves, &mut notes);
        let beside = data.finish(&objects);
        if let Some(scene) = rig.iter_mut::<Scene>().next() {
            scene.objects = objects;
        }
        notes.leave_out_components(&source.entities, COMPONENTS);
        source.note_other_plugins(&mut notes);
        source.note_other_assets(TABLES, &mut notes);
        Ok(Outcome::new((rig, beside), notes.finish("the rig scene")))
    }
}

/// Points each deformer at where its object is now.
fn retarget(rig: &mut RigFile, old_count: usize, moves: &BTreeMap<usize, u32>, notes: &mut Notes) {
    for deformer in rig.iter_mut::<Deformer>() {
        let Some(old) = deformer.target.map(|old| old as usize).filter(|&old| old < old_count) else { continue };
        deformer.target = moves.get(&old).copied();
        if deformer.target.is_none() {
            notes.leave_out("the removed targets of the deformers", &deformer.kind);
        }
    }
}

struct Exporter<'a> {
    source: &'a Source<'a>,
    assets: Assets<'a>,
    data: DataDirectory<'a>,
    notes: Notes,
}

impl Exporter<'_> {
    /// An object for each entity, and the new index of each old object that is still there.
    fn objects(&mut self, old: &[Object], scene: &str) -> Result<(Vec<Object>, BTreeMap<usize, u32>)> {
        let mut objects = Vec::new();
        let mut moves = BTreeMap::new();
        let phase = self.source.context.phase("Converting entities", self.source.entities.len());
        for (index, entity) in self.source.entities.iter().enumerate() {
            let preserved = self.source.get::<PreservedObject>(index)?.filter(|preserved| preserved.scene == scene);
            let mut object =
                preserved.as_ref().and_then(|preserved| old.get(preserved.object)).cloned().unwrap_or_default();
            if let Some(preserved) = &preserved {
                moves.entry(preserved.object).or_insert(index as u32);
            }
            object.name = entity.name().into_owned();
            object.visible = entity.is_active();
            object.parent = self.source.hierarchy().parent(index).map(|parent| parent as u32);
            convert::set_transform(&mut object, &self.source.get::<Transform>(index)?.unwrap_or_default());
            self.bind(&mut object, index)?;
            match self.source.drawing(index, &mut self.notes)? {
                Some(drawing) => self.draw(&mut object, &drawing)?,
                None => object.mesh = None,
            }
            objects.push(object);
            phase.advance();
        }
        self.note_shared_rigs(&objects);
        Ok((objects, moves))
    }

    /// The format has one copy of a skeleton for all that is under an object, so a second one there follows the first.
    fn note_shared_rigs(&mut self, objects: &[Object]) {
        let animated = animated_skeletons(objects, self.source.hierarchy());
        for owner in self.source.layout.rigs().iter().filter_map(Rig::owner) {
            let object = &objects[owner];
            if object.skeleton.is_some() && object.joint.is_none() && animated[owner].is_none() {
                self.notes.leave_out("the second copies of a skeleton above them that place", &object.name);
            }
        }
    }

    /// Sets the skeleton that the entity moves or hangs from.
    fn bind(&mut self, object: &mut Object, index: usize) -> Result<()> {
        if let Some(animator) = self.source.get::<Animator>(index)?
            && let Some((skeleton, _)) = self.assets.skeleton(&animator.skeleton, &mut self.notes)?
        {
            object.skeleton = Some(skeleton);
        }
        object.joint = None;
        let layout = &self.source.layout;
        if let Some(Attachment { rig, joint }) = layout.attachment(index)
            && let Some((skeleton, order)) = self.assets.skeleton(layout.rigs()[rig].skeleton_id(), &mut self.notes)?
        {
            object.skeleton = Some(skeleton);
            object.joint = order.in_rig(joint as u32);
        }
        Ok(())
    }

    fn draw(&mut self, object: &mut Object, drawing: &Drawing) -> Result<()> {
        let renderer = &drawing.renderer;
        object.mesh = Some(self.assets.mesh(&renderer.mesh, &mut self.notes)?);
        match self.assets.skin(&renderer.skin, &mut self.notes)? {
            Some((weights, skeleton)) => {
                if object.skeleton != Some(skeleton) && object.joint.is_some() {
                    object.joint = None;
                    self.notes.leave_out("the joints of a second skeleton that hold", &object.name);
                }
                object.skeleton = Some(skeleton);
                object.weights.retain(|&other| other != weights);
                object.weights.insert(0, weights);
            }
            // The skin was taken off, unless the weights never fitted and so were never on.
            None if self.assets.were_in_use(object) => object.weights.clear(),
            None => {}
        }
        let mut material = self.source.material(drawing)?;
        convert::set_material(object, &material);
        for (role, id) in convert::texture_slots(&mut material) {
            self.data.set_texture(object, role, id, &mut self.notes)?;
        }
        Ok(())
    }
}
