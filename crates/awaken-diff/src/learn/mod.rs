//! Describing unknown components, unknown fields and script parameters from the values that they hold and have held.
//!
//! [`shape`] collects what each field holds. [`assets`] and the scenes' own rule for ids judge its strings and integers,
//! [`conclude`] makes a [`description`] of what is certain, and [`file`] adds that to a description file.
//!
//! Invariant: every value of the present versions fits what is described. The evidence is read with the built-in
//! components alone, so what one run describes gives the next nothing new.

mod assets;
mod conclude;
mod description;
mod file;
mod report;
mod scenes;
mod shape;
mod tuples;

use std::collections::BTreeMap;

use self::assets::AssetIds;
use self::conclude::Judge;
pub use self::report::{FieldPath, Learned, LearnedField, Meaning, Owner, UndecidedField};
use self::shape::{Shape, Sighting};
use crate::core::components::Script;
use crate::core::json::Place;
use crate::core::reflect::Found;
use crate::core::{Component, Error, Json, JsonRef, Registry, Result, SCENE_VERSION, Scene, SceneEntity, codes};
use crate::scene::{IdHistory, SceneLinks};
use crate::version::Version;

/// Finds the entity references, asset references and plain numbers among the fields that nothing describes.
///
/// Its memory grows with the fields, and not with the versions that it is shown.
///
/// ```
/// use awaken_diff::core::Registry;
/// use awaken_diff::{Learner, Meaning, Version};
///
/// let guard = r#"{"id":0,"components":{"Patrol":{"speed":1.5,"target":0}}}"#;
/// let scene = Version::Json(format!(r#"{{"version":4,"entities":[{guard}]}}"#).parse()?);
/// let registry = Registry::default();
/// let learned = Learner::new(&[scene], &registry)?.describe(None);
///
/// assert_eq!(learned.described[0].path.to_string(), "Patrol.speed");
/// assert_eq!(learned.described[0].meaning, Meaning::Number);
/// assert_eq!(learned.undecided[0].path.to_string(), "Patrol.target");
/// # Ok::<(), awaken_diff::core::Error>(())
/// ```
pub struct Learner {
    registry: Registry,
    shapes: BTreeMap<Owner, Shape>,
    assets: AssetIds,
    ids: IdHistory,
}

impl Learner {
    /// Starts from the projects and scenes as they are now. Only their fields are described, and none that `registry`
    /// has a type for. A scene's strings are compared with the assets of the projects beside it.
    pub fn new(versions: &[Version], registry: &Registry) -> Result<Learner> {
        versions.iter().try_for_each(Learner::check_accepts)?;
        let assets = AssetIds::of(versions);
        let (mut shapes, mut ids) = (BTreeMap::new(), IdHistory::default());
        for scene in versions.iter().flat_map(scenes::all) {
            let links = SceneLinks::of(&scene);
            ids.observe_version(&links);
            let names = scene.entities().map(|entity| entity.name().into_owned()).collect();
            for (position, entity) in scene.entities().enumerate() {
                let sighting = Sighting { links: &links, entity: position, entity_names: &names };
                for_each_owner(&scene, &entity, registry, &mut |owner, value, place| {
                    shapes.entry(owner).or_insert_with(Shape::default).add(value, place, &sighting);
                });
            }
        }
        Ok(Learner { registry: registry.clone(), shapes, assets, ids })
    }

    /// Refuses a version that is neither a project nor a scene or prefab.
    pub fn check_accepts(version: &Version) -> Result<()> {
        if matches!(version, Version::Project(_)) || !scenes::stored(version).is_empty() {
            return Ok(());
        }
        Err(Error::new(codes::WRONG_KIND, "it is no project, scene or prefab")
            .with_remedy("give one of those, as the editor saves it"))
    }

    /// Adds what one edit shows: `new` must have been made from `old` in the editor, and not by a merge.
    pub fn observe_change(&mut self, old: &Version, new: &Version) {
        let changed = scenes::changed(old, new);
        if changed.is_empty() {
            return;
        }
        let assets = [old, new].map(AssetIds::of_project);
        for pair in changed {
            let [before, after] = pair.each_ref().map(SceneLinks::of);
            self.ids.observe_change(&before, &after);
            for (scene, assets) in pair.iter().zip(&assets) {
                self.observe_past(scene, assets.as_ref());
            }
        }
    }

    fn observe_past(&mut self, scene: &Scene, assets_then: Option<&AssetIds>) {
        for entity in scene.entities() {
            for_each_owner(scene, &entity, &self.registry, &mut |owner, value, _| {
                if let Some(shape) = self.shapes.get_mut(&owner) {
                    shape.add_past(value, &self.assets, assets_then);
                }
            });
        }
    }

    /// What the evidence so far shows, added to the content of a description `file`, which the registry must have read.
    pub fn describe(&self, file: Option<Json>) -> Learned {
        let mut judge = Judge::new(&self.assets, &self.ids);
        let mut file = file.unwrap_or_else(file::empty);
        for (owner, shape) in &self.shapes {
            let known = match owner {
                Owner::Component(name) => self.registry.fields(name),
                Owner::Script(name) => Some(self.registry.script_params(name).unwrap_or_default()),
            };
            let fields = judge.owner(owner, shape, known);
            if !fields.is_empty() {
                file::add(&mut file, owner, &fields);
            }
        }
        Learned { file, described: judge.described, undecided: judge.undecided }
    }
}

/// Calls `visit` with the data of each component of `entity`, and with the `params` of each of its script entries.
fn for_each_owner(
    scene: &Scene,
    entity: &SceneEntity,
    registry: &Registry,
    visit: &mut dyn FnMut(Owner, JsonRef<'_>, &Place<'_>),
) {
    let built_in = Registry::default();
    for (name, data) in entity.components() {
        // In another version a built-in component has other fields, which are not the team's.
        if scene.version() == Some(SCENE_VERSION) || built_in.fields(&name).is_none() {
            visit(Owner::Component(name.to_string()), data, &Place::of("/components").key(&name));
        }
    }
    // A described component may have script entries too.
    if entity.components().all(|(name, _)| name != Script::NAME && built_in.fields(&name).is_some()) {
        return;
    }
    entity.walk(registry, &Place::ROOT, &mut |found, place| {
        if let Found::Asset { table: "scripts", id } = found
            && let Some(entry) = place.to_string().strip_suffix("/name")
            && let Some(params) = entity.as_json().pointer(entry).and_then(|entry| entry.get("params"))
        {
            visit(Owner::Script(id.to_owned()), params, &Place::of(entry).key("params"));
        }
    });
}
