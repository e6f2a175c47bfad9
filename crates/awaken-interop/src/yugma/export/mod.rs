//! From a project to a Yugma scene. An object that came from Yugma changes only where its entity was edited.

mod content;
mod references;

use std::collections::BTreeSet;

use awaken_assets::core::{Context, Diagnostic, Matrix, Outcome, Result};
use awaken_assets::{ProjectBundle, Table};

use self::content::Content;
use super::preserved::{KEY, PreservedDocument, PreservedObject};
use super::{Document, Object, codes, placement};
use crate::ids::{Ids, readable};
use crate::stage::{LeftOut, Stage, read_plugin};
use crate::{Export, ExportOptions, MemoryFiles};

/// Writes a scene of the project as a `.yugma.json` file, with a `.glb` beside it for each mesh that is no primitive.
pub fn from_project(project: &ProjectBundle, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    let Outcome { value: (document, beside), diagnostics } = Document::from_project(project, options, context)?;
    Ok(Outcome::new(Export { main: document.encode()?.into_bytes(), beside }, diagnostics))
}

/// [`from_project`] as a share link on one line: `#` and the compressed scene, to put after the address of a viewer.
pub fn from_project_as_link(
    project: &ProjectBundle,
    options: &ExportOptions,
    context: &Context,
) -> Result<Outcome<Export>> {
    let Outcome { value: (document, beside), diagnostics } = Document::from_project(project, options, context)?;
    Ok(Outcome::new(Export { main: format!("{}\n", document.share_link("")?).into_bytes(), beside }, diagnostics))
}

impl Document {
    /// A scene of the project as a document, and the models that it names.
    pub fn from_project(
        project: &ProjectBundle,
        options: &ExportOptions,
        context: &Context,
    ) -> Result<Outcome<(Document, MemoryFiles)>> {
        let mut found = Vec::new();
        let stage = Stage::of(project, options, &mut found)?;
        let preserved = (0..stage.entities.len()).map(|index| stage.get(index)).collect::<Result<Vec<_>>>()?;
        let shell =
            read_plugin::<PreservedDocument>(project, KEY)?.filter(|shell| shell.is_for(&stage.name, &preserved));
        let mut document = match &shell {
            Some(shell) => Document::from_json(&shell.document).map_err(|error| error.at("/plugins/yugma/document"))?,
            None => Document::default(),
        };
        let PreservedDocument { keys, files, .. } = shell.unwrap_or_default();
        let mut content = Content::new(&stage, files.into_iter().collect(), &options.name, context);
        let objects = objects(&stage, &preserved, &keys, &mut content)?.report_to(&mut found);
        references::fill(&mut document.scene, objects, &keys)?;
        let (beside, left_out) = content.finish(&mut found);
        found.extend(left_out.warnings("the Yugma scene"));
        Ok(Outcome::new((document, beside), found))
    }
}

/// An object, before its references to the others are settled.
struct Placed {
    key: String,
    object: Object,
    /// The key of the nearest object above its entity.
    parent: Option<String>,
    was_detached: bool,
}

/// The objects of the scene, in the order of their entities.
fn objects(
    stage: &Stage<'_>,
    preserved: &[Option<PreservedObject>],
    old_keys: &[String],
    content: &mut Content<'_>,
) -> Result<Outcome<Vec<Placed>>> {
    let (worlds, parts) = (stage.world_matrices()?, Parts::of(stage, preserved));
    let mut keys = Keys::new(preserved, old_keys);
    let (mut placed, mut found) = (Vec::new(), Vec::new());
    for (index, entity) in stage.entities.iter().enumerate() {
        let imported = preserved[index].as_ref().filter(|preserved| preserved.object.is_some());
        let mut object = imported.and_then(|preserved| preserved.object.clone()).unwrap_or_default();
        if parts.is_part[index] || !content.fill(&mut object, index, imported, &parts.by_owner[index])? {
            placed.push(None);
            continue;
        }
        let key = keys.take(imported, &entity.name());
        if imported.is_none_or(|preserved| preserved.key != key) {
            object.id.clone_from(&key);
        }
        if imported.is_none_or(|preserved| preserved.entity_name() != entity.name()) {
            object.name = entity.name().into_owned();
        }
        object.visible = entity.is_active();
        found.extend(place(&mut object, &worlds[index]));
        placed.push(Some(Placed { key, object, parent: None, was_detached: imported.is_some_and(|it| it.detached) }));
    }
    inherit(stage, &mut placed);
    note_rest(stage, &parts, content.context, &mut content.left_out);
    Ok(Outcome::new(placed.into_iter().flatten().collect(), found))
}

fn place(object: &mut Object, world: &Matrix) -> Option<Diagnostic> {
    (!placement::follow(&mut object.transform, world)).then(|| {
        let cause =
            format!("{:?} is sheared by a parent's uneven scale, and is written without the shear", object.name);
        Diagnostic::warning(codes::SHEARED, format!("{cause}; scale that parent evenly"))
    })
}

/// Gives each object the nearest one above it as parent, and hides one that no Yugma scene has set `visible` for when
/// something above it is inactive.
fn inherit(stage: &Stage<'_>, placed: &mut [Option<Placed>]) {
    // For each entity, what it hands to its children.
    let mut handed: Vec<(Option<usize>, bool)> = vec![(None, true); placed.len()];
    for (index, _) in stage.hierarchy.depth_first() {
        let (above, is_shown) = stage.hierarchy.parent(index).map_or((None, true), |parent| handed[parent]);
        let parent = above.and_then(|above| placed[above].as_ref()).map(|parent| parent.key.clone());
        handed[index] = (above, is_shown && stage.entities[index].is_active());
        if let Some(placed) = &mut placed[index] {
            placed.parent = parent;
            placed.object.visible &= is_shown || placed.object.origin.json().is_some();
            handed[index].0 = Some(index);
        }
    }
}

/// What parts hold travels in their model, so only the rest of the scene can leave anything out.
fn note_rest(stage: &Stage<'_>, parts: &Parts, context: &Context, left_out: &mut LeftOut) {
    let others = stage.entities.iter().zip(&parts.is_part).filter(|&(_, is_part)| !is_part);
    let mut tables = vec![Table::Meshes, Table::Materials, Table::MeshMaterials, Table::Textures];
    if parts.is_part.contains(&true) {
        tables.extend([Table::Skeletons, Table::Skins, Table::Clips]);
    }
    left_out.add_components(others.map(|(entity, _)| entity), &["Transform", "MeshRenderer", KEY]);
    stage.note_other_assets(KEY, &tables, context, left_out);
}

/// The entities that came from the model of an object, and still hang under it.
struct Parts {
    is_part: Vec<bool>,
    /// For each entity, its parts in list order.
    by_owner: Vec<Vec<usize>>,
}

impl Parts {
    fn of(stage: &Stage<'_>, preserved: &[Option<PreservedObject>]) -> Parts {
        let mut owners: Vec<Option<usize>> = vec![None; preserved.len()];
        for (index, _) in stage.hierarchy.depth_first() {
            let has_model = |parent: &usize| preserved[*parent].as_ref().is_some_and(|it| it.model.is_some());
            if preserved[index].as_ref().is_some_and(|it| it.object.is_none()) {
                owners[index] = stage.hierarchy.parent(index).and_then(|up| Some(up).filter(has_model).or(owners[up]));
            }
        }
        let mut by_owner = vec![Vec::new(); preserved.len()];
        owners.iter().enumerate().for_each(|(part, owner)| owner.iter().for_each(|&owner| by_owner[owner].push(part)));
        Parts { is_part: owners.iter().map(Option::is_some).collect(), by_owner }
    }
}

/// Hands out keys: an object's own the first time, and otherwise one that no object has or had.
struct Keys<'a> {
    reserved: BTreeSet<&'a str>,
    taken: BTreeSet<&'a str>,
    fresh: Ids,
}

impl<'a> Keys<'a> {
    fn new(preserved: &'a [Option<PreservedObject>], old: &'a [String]) -> Keys<'a> {
        let reserved = preserved.iter().flatten().map(|it| &it.key).chain(old).map(String::as_str).collect();
        Keys { reserved, taken: BTreeSet::new(), fresh: Ids::default() }
    }

    fn take(&mut self, preserved: Option<&'a PreservedObject>, name: &str) -> String {
        if let Some(preserved) = preserved.filter(|preserved| self.taken.insert(&preserved.key)) {
            return preserved.key.clone();
        }
        loop {
            let key = self.fresh.unique(&readable(name, "object"));
            if !self.reserved.contains(key.as_str()) {
                return key;
            }
        }
    }
}
