//! From a project to a Yugma scene. An object that came from Yugma changes only where its entity was edited.

mod content;
mod references;

use std::collections::BTreeSet;

use awaken_assets::core::{Context, Diagnostic, Matrix, Outcome, Result};
use awaken_assets::{ProjectBundle, Table};

use self::content::Content;
use self::references::Placed;
use super::preserved::{KEY, PreservedDocument, PreservedObject};
use super::{Document, Object, codes, placement};
use crate::converter::ids::{Ids, readable};
use crate::converter::{Notes, Source};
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
        let mut notes = Notes::default();
        let source = Source::new(project, KEY, options, context, &mut notes)?;
        let preserved = (0..source.entities.len()).map(|index| source.get(index)).collect::<Result<Vec<_>>>()?;
        let shell = source.preserved::<PreservedDocument>()?.filter(|shell| shell.is_for(&source.name, &preserved));
        let mut document = match &shell {
            Some(shell) => Document::from_json(&shell.document).map_err(|error| error.at("/plugins/yugma/document"))?,
            None => Document::default(),
        };
        let PreservedDocument { keys, files, .. } = shell.unwrap_or_default();
        let mut content = Content::new(&source, files.into_iter().collect(), &options.name, notes);
        let objects = objects(&source, &preserved, &keys, &mut content)?;
        references::fill(&mut document.scene, objects, &keys)?;
        Ok(Outcome::new((document, content.beside), content.notes.finish("the Yugma scene")))
    }
}

/// The objects of the scene, in the order of their entities.
fn objects(
    source: &Source<'_>,
    preserved: &[Option<PreservedObject>],
    old_keys: &[String],
    content: &mut Content<'_>,
) -> Result<Vec<Placed>> {
    let parts = Parts::of(source, preserved);
    let mut keys = Keys::new(preserved, old_keys);
    let mut placed: Vec<Option<Placed>> = source.entities.iter().map(|_| None).collect();
    for (index, entity) in source.entities.iter().enumerate() {
        if parts.is_part[index] {
            continue;
        }
        let imported = preserved[index].as_ref().filter(|preserved| preserved.object.is_some());
        let mut object = imported.and_then(|preserved| preserved.object.clone()).unwrap_or_default();
        let Some(world) = content.fill(&mut object, index, imported, &parts.by_owner[index])? else { continue };
        let key = keys.take(imported, &entity.name());
        if imported.is_none_or(|preserved| preserved.key != key) {
            object.id.clone_from(&key);
        }
        if imported.is_none_or(|preserved| preserved.entity_name() != entity.name()) {
            object.name = entity.name().into_owned();
        }
        object.visible = entity.is_active();
        place(&mut object, &world, &mut content.notes);
        let was_detached = imported.is_some_and(|preserved| preserved.detached);
        placed[index] = Some(Placed { key, object, parent: None, was_detached });
    }
    inherit(source, &mut placed);
    note_rest(source, &parts, &mut content.notes);
    Ok(placed.into_iter().flatten().collect())
}

fn place(object: &mut Object, world: &Matrix, notes: &mut Notes) {
    let is_exact = placement::update(&mut object.transform, world);
    if !is_exact {
        let message =
            format!("{:?} is sheared by a parent's uneven scale, and is written without the shear", object.name);
        notes.push(Diagnostic::warning(codes::SHEARED, message).with_remedy("scale that parent evenly"));
    }
}

/// Gives each object the nearest one above it as parent, and hides one that no Yugma scene has set `visible` for when
/// something above it is inactive.
fn inherit(source: &Source<'_>, placed: &mut [Option<Placed>]) {
    // For each entity, what it hands to its children.
    let mut handed: Vec<(Option<usize>, bool)> = vec![(None, true); placed.len()];
    for (index, _) in source.hierarchy().depth_first() {
        let (above, is_shown) = source.hierarchy().parent(index).map_or((None, true), |parent| handed[parent]);
        let parent = above.and_then(|above| placed[above].as_ref()).map(|parent| parent.key.clone());
        handed[index] = (above, is_shown && source.entities[index].is_active());
        if let Some(placed) = &mut placed[index] {
            placed.parent = parent;
            placed.object.visible &= is_shown || placed.object.origin.json().is_some();
            handed[index].0 = Some(index);
        }
    }
}

/// What parts hold travels in their model, so only the rest of the scene can leave anything out.
fn note_rest(source: &Source<'_>, parts: &Parts, notes: &mut Notes) {
    let others = source.entities.iter().zip(&parts.is_part).filter(|&(_, is_part)| !is_part);
    let mut tables = vec![Table::Meshes, Table::Materials, Table::Textures];
    if parts.is_part.contains(&true) {
        tables.extend([Table::Skeletons, Table::Skins, Table::Clips]);
    }
    notes.leave_out_components(others.map(|(entity, _)| entity), &["Transform", "MeshRenderer", KEY]);
    source.note_other_plugins(notes);
    source.note_other_assets(&tables, notes);
}

/// The entities that came from the model of an object, and still hang under it.
struct Parts {
    is_part: Vec<bool>,
    /// For each entity, its parts in list order.
    by_owner: Vec<Vec<usize>>,
}

impl Parts {
    fn of(source: &Source<'_>, preserved: &[Option<PreservedObject>]) -> Parts {
        let mut owners: Vec<Option<usize>> = vec![None; preserved.len()];
        for (index, _) in source.hierarchy().depth_first() {
            let came_from_a_model = preserved[index].as_ref().is_some_and(|own| own.object.is_none());
            if came_from_a_model && let Some(parent) = source.hierarchy().parent(index) {
                let has_model = preserved[parent].as_ref().is_some_and(|above| above.model.is_some());
                owners[index] = if has_model { Some(parent) } else { owners[parent] };
            }
        }
        let mut by_owner = vec![Vec::new(); preserved.len()];
        for (part, owner) in owners.iter().enumerate() {
            if let Some(owner) = *owner {
                by_owner[owner].push(part);
            }
        }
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
        if let Some(preserved) = preserved
            && !self.taken.contains(preserved.key.as_str())
        {
            self.taken.insert(&preserved.key);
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
