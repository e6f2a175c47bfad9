//! What a file is and holds, and where its bytes go.

use awaken_assets::core::{
    Bounds, Context, Entity, Hierarchy, Json, Outcome, Registry, Result, Scene, SceneEntity, Vec3,
};
use awaken_assets::edit::MeasuredScene;
use awaken_assets::{AssetId, Document, ProjectBundle, SceneId, Table};
use indexmap::IndexMap;
use serde::Serialize;

use crate::formats::handler::Identified;
use crate::input::Input;

const LARGEST_LISTED: usize = 5;

/// The answer of [`Input::describe`]. It serializes to the keys of `awaken info --json`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    /// More exact than the format where that covers several kinds: `package`, `prefab`, `rig part`.
    pub kind: &'static str,
    /// As the file states it: a number, or for a bg2 model a text. Not every format has one.
    pub version: Option<Json>,
    /// The stored size under each top-level key, in the file's order.
    pub bytes: IndexMap<String, u64>,
    /// How many records each table has, and then how many `entities` all scenes and prefabs have.
    pub counts: IndexMap<&'static str, usize>,
    /// The five largest assets.
    pub largest: Vec<AssetSize>,
    /// What is kept without being understood: `key:name`, `component:Name` and `table:id`.
    pub unrecognised: Vec<String>,
    /// How large a model is; `None` for other files, and for a model that draws nothing.
    pub extent: Option<Extent>,
    /// The content that these figures are of.
    pub project: ProjectBundle,
}

/// The room that a scene takes with its skeletons at rest, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Extent {
    /// Its width, height and depth; `None` if it has unread meshes.
    pub size: Option<Vec3>,
    /// Where it lies, which tells where its origin is; `None` likewise.
    pub bounds: Option<Bounds>,
    /// How many of its active entities have a mesh that is missing or cannot be read, if any has.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    pub unread_meshes: Option<usize>,
}

/// How much of a file one asset takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AssetSize {
    /// It serializes as `table:id`.
    pub id: AssetId,
    /// Its JSON and its binary data, before any compression of the whole file.
    pub bytes: u64,
}

/// One entity of a scene's outline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TreeRow {
    /// The id that the file gives it, if that is a valid one.
    pub id: Option<Entity>,
    /// It need not be unique.
    pub name: String,
    /// How many ancestors it has.
    pub depth: usize,
    /// The names of its components, known or not.
    pub components: Vec<String>,
    /// Its own flag, whatever its ancestors say.
    #[serde(skip)]
    pub is_active: bool,
}

impl Input {
    /// Its kind, version, counts and sizes. No asset of a current project is decoded for this.
    pub fn describe(&self, context: &Context) -> Result<Outcome<Description>> {
        let (format, source) = self.source()?;
        let handler = format.handler();
        let identified = match handler.identify {
            Some(identify) => self.named(identify(&source, context))?,
            None => self.open(context)?.map(|project| Identified { kind: handler.name, version: None, project }),
        };
        let mut described = identified.map(|identified| Description::new(identified, &context.registry));
        let Outcome { value: description, diagnostics } = &mut described;
        if format.is_model()
            && let Some(scene) = description.project.scene_ids().first()
        {
            description.extent = self.named(Extent::of(&description.project, scene))?.report_to(diagnostics);
        }
        Ok(described)
    }
}

impl Description {
    fn new(Identified { kind, version, project }: Identified, registry: &Registry) -> Description {
        let mut counts: IndexMap<&str, usize> =
            Table::ALL.iter().map(|&table| (table.key(), project.records(table).count())).collect();
        counts.insert("entities", project.all_scenes().map(|(_, scene)| scene.entity_count()).sum());

        let mut unrecognised: Vec<String> = project.unknown_keys().map(|key| format!("key:{key}")).collect();
        unrecognised.extend(project.unknown_components(registry).iter().map(|name| format!("component:{name}")));
        unrecognised.extend(project.unrecognised().map(|asset| asset.to_string()));

        let bytes = project.as_stored().sizes_by_key().into_iter().collect();
        let mut largest = AssetSize::all(project.as_stored());
        largest.truncate(LARGEST_LISTED);
        Description { kind, version, bytes, counts, largest, unrecognised, extent: None, project }
    }

    /// How many entities all scenes and prefabs have.
    pub fn entity_count(&self) -> usize {
        self.counts.get("entities").copied().unwrap_or(0)
    }
}

impl Extent {
    /// That of a scene or prefab; `None` if it draws nothing. The diagnostics name what could not be measured.
    pub fn of(document: &Document, scene: &SceneId) -> Result<Outcome<Option<Extent>>> {
        Ok(document.measure_scene(scene)?.map(|MeasuredScene { bounds, unread_meshes, .. }| {
            let unread_meshes = (unread_meshes > 0).then_some(unread_meshes);
            let extent = Extent { size: bounds.map(|bounds| bounds.size()), bounds, unread_meshes };
            (bounds.is_some() || unread_meshes.is_some()).then_some(extent)
        }))
    }
}

impl AssetSize {
    /// Every asset of a project or ship file, the largest first.
    pub fn all(document: &Document) -> Vec<AssetSize> {
        document.sizes_by_asset().into_iter().map(|(id, bytes)| AssetSize { id, bytes }).collect()
    }
}

impl TreeRow {
    /// The entities of `scene`, each parent just before its children.
    pub fn all(scene: &Scene) -> Vec<TreeRow> {
        let entities: Vec<SceneEntity> = scene.entities().collect();
        let mut rows = Vec::with_capacity(entities.len());
        for (index, depth) in Hierarchy::of(&entities).value.depth_first() {
            let entity = &entities[index];
            rows.push(TreeRow {
                id: entity.id(),
                name: entity.name().into_owned(),
                depth,
                components: entity.components().map(|(name, _)| name.into_owned()).collect(),
                is_active: entity.is_active(),
            });
        }
        rows
    }
}
