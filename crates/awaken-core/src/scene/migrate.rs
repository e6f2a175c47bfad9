//! The chain of steps that brings a scene to the current version.
//!
//! Invariant: a scene is whole at one version. A step that fails on any entity is applied to none.

use std::borrow::Cow;

use foldhash::HashMap;

use super::entity::SceneEntity;
use super::stored::{SCENE_VERSION, Scene};
use crate::internal::parallel;
use crate::json::{Kind, Object};
use crate::{Diagnostic, Error, Field, FieldType, Json, JsonRef, Outcome, Result, Vec3, codes};

/// How many entities one job migrates.
const BATCH: usize = 4096;

/// One step of the chain.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SceneMigration {
    /// The version that it starts from; it leads to the next.
    pub from: u32,
    /// One line on what it changes, for a report.
    pub summary: &'static str,
    /// What it does to each component that it concerns. Data already in the newer shape is left alone.
    changes: &'static [(&'static str, Change)],
}

type Change = fn(&mut Object) -> Result<()>;

/// Every step, oldest first.
pub const SCENE_MIGRATIONS: &[SceneMigration] = &[
    SceneMigration {
        from: 1,
        summary: "a mesh collider holds a list of parts",
        changes: &[("Collider", mesh_to_parts)],
    },
    SceneMigration { from: 2, summary: "a collider states its size and center", changes: &[("Collider", fill_box)] },
    SceneMigration {
        from: 3,
        summary: "colliders and scripts become lists",
        changes: &[("Collider", wrap_in_shapes), ("Script", wrap_in_scripts)],
    },
];

impl SceneMigration {
    /// Whether it changes the component with this name.
    pub fn concerns(&self, component: &str) -> bool {
        self.changes.iter().any(|(name, _)| *name == component)
    }

    /// Applies this step alone, to show what it does. A scene that is not at version [`from`](Self::from) is an error.
    pub fn apply(&self, scene: &Scene) -> Result<Scene> {
        if scene.version() != Some(self.from) {
            let error = Error::new(codes::MIGRATION_STOPPED, format!("this step starts from version {}", self.from));
            return Err(error.with_remedy("apply the steps in order").at("/version"));
        }
        apply_all(scene, std::slice::from_ref(self)).map_err(|failure| failure.error)
    }
}

/// Brings a scene to [`SCENE_VERSION`]; every load passes through here.
///
/// It never fails. A newer scene comes back as it is, and one on which a step is missing or fails comes back at the
/// last version that it reached; both with a warning.
pub fn migrate_scene(scene: &Scene) -> Outcome<Scene> {
    let unchanged = |warning: Diagnostic| Outcome::new(scene.clone(), vec![warning.at("/version")]);
    match scene.version() {
        Some(SCENE_VERSION) => scene.clone().into(),
        Some(version) if version > SCENE_VERSION => {
            let message = format!("this scene is version {version}, but this build knows up to {SCENE_VERSION}");
            let remedy = "it is kept as it is, and a later build may understand more of it";
            unchanged(Diagnostic::warning(codes::NEWER_VERSION, message).with_remedy(remedy))
        }
        version => match SCENE_MIGRATIONS.iter().position(|step| Some(step.from) == version) {
            Some(first) => apply_as_far_as_possible(scene, &SCENE_MIGRATIONS[first..]),
            None => {
                let message = "no migration starts from this version, so the scene is kept as it is";
                unchanged(Diagnostic::warning(codes::MIGRATION_STOPPED, message).with_remedy("correct the version"))
            }
        },
    }
}

struct StepFailure {
    /// The position of the step among those that were tried.
    step: usize,
    error: Error,
}

fn apply_as_far_as_possible(scene: &Scene, mut steps: &[SceneMigration]) -> Outcome<Scene> {
    let mut warnings = Vec::new();
    loop {
        let failure = match apply_all(scene, steps) {
            Ok(reached) => return Outcome::new(reached, warnings),
            Err(failure) => failure,
        };
        // A later entity may fail at an earlier step, and then that is the one to report.
        let Diagnostic { pointer, message, remedy, .. } = failure.error.into();
        let message = format!("the scene stays at version {}: {message}", steps[failure.step].from);
        warnings = vec![Diagnostic { pointer, remedy, ..Diagnostic::warning(codes::MIGRATION_STOPPED, message) }];
        steps = &steps[..failure.step];
    }
}

/// Takes each entity through all of `steps` at once, so that it is opened and written only once.
fn apply_all(scene: &Scene, steps: &[SceneMigration]) -> Result<Scene, StepFailure> {
    let Some(last) = steps.last() else { return Ok(scene.clone()) };
    let entities: Vec<(usize, JsonRef<'_>)> = scene.entity_views().enumerate().collect();
    let batches = parallel::map(&entities.chunks(BATCH).collect::<Vec<_>>(), |batch| {
        let mut migrator = Migrator { steps, done: HashMap::default() };
        let mut migrated = Vec::with_capacity(batch.len());
        for &(index, entity) in *batch {
            let at_entity =
                |StepFailure { step, error }| StepFailure { step, error: error.at(format_args!("/entities/{index}")) };
            migrated.push(SceneEntity::from(migrator.entity(entity).map_err(at_entity)?));
        }
        Ok(migrated)
    });
    let mut migrated = Vec::with_capacity(entities.len());
    for batch in batches {
        migrated.append(&mut batch?);
    }
    Ok(scene.with_entities(migrated).with_version(last.from + 1))
}

struct ChangedComponent<'a> {
    name: Cow<'a, str>,
    old: JsonRef<'a>,
    new: Json,
}

struct Migrator<'a> {
    steps: &'a [SceneMigration],
    /// By a component's name and text, what it became. Copies of one prefab have the same.
    done: HashMap<(Cow<'a, str>, &'a str), Json>,
}

impl<'a> Migrator<'a> {
    fn entity(&mut self, entity: JsonRef<'a>) -> Result<Json, StepFailure> {
        let Some(components) = entity.get("components") else { return Ok(entity.to_json()) };
        let mut changed = Vec::new();
        for (name, old) in components.members() {
            if !old.is_null() && self.steps.iter().any(|step| step.concerns(&name)) {
                changed.push(ChangedComponent { new: self.component(name.clone(), old)?, name, old });
            }
        }
        Ok(with_components(entity, changed))
    }

    fn component(&mut self, name: Cow<'a, str>, old: JsonRef<'a>) -> Result<Json, StepFailure> {
        let Some(text) = old.text() else { return migrate_component(&name, old, self.steps) };
        let key = (name, text);
        if let Some(new) = self.done.get(&key) {
            return Ok(new.clone());
        }
        let new = migrate_component(&key.0, old, self.steps)?.compacted();
        self.done.insert(key, new.clone());
        Ok(new)
    }
}

fn migrate_component(name: &str, data: JsonRef<'_>, steps: &[SceneMigration]) -> Result<Json, StepFailure> {
    let mut opened = data.to_object();
    for (step, migration) in steps.iter().enumerate() {
        for (_, change) in migration.changes.iter().filter(|(component, _)| *component == name) {
            let result = match &mut opened {
                Some(object) => change(object),
                None => Err(FieldType::Record([].into()).mismatch(data)),
            };
            if let Err(error) = result {
                return Err(StepFailure { step, error: error.at(format_args!("/components/{name}")) });
            }
        }
    }
    Ok(opened.map_or_else(|| data.to_json(), Json::from))
}

fn with_components(entity: JsonRef<'_>, changed: Vec<ChangedComponent<'_>>) -> Json {
    if changed.is_empty() {
        return entity.to_json();
    }
    if let Some(spliced) = entity.spliced(changed.iter().map(|component| (component.old, component.new.view()))) {
        return spliced;
    }
    let mut entity = entity.to_json();
    if let Some(components) = entity.get_mut("components") {
        for component in changed {
            components.set(&component.name, component.new);
        }
    }
    entity.compacted()
}

fn present<'a>(component: &'a Object, key: &str) -> Option<&'a Json> {
    component.get(key).filter(|value| value.kind() != Kind::Null)
}

fn fill(component: &mut Object, key: &str, default: impl FnOnce() -> Result<Json>) -> Result<()> {
    if present(component, key).is_none() {
        component.insert(key, default()?);
    }
    Ok(())
}

fn is_blank(value: &Json) -> bool {
    value.kind() == Kind::Null || value.as_str().is_some_and(|text| text.is_empty())
}

fn mesh_to_parts(collider: &mut Object) -> Result<()> {
    let is_mesh = collider.get("shape").and_then(Json::as_str).is_some_and(|shape| shape == "mesh");
    if !is_mesh || collider.contains_key("parts") {
        return Ok(());
    }
    let trigger = present(collider, "trigger").cloned().unwrap_or(false.into());
    let mut parts = Vec::new();
    if let Some(mesh) = collider.remove("mesh")
        && !is_blank(&mesh)
    {
        parts.push(Json::object([("mesh", mesh), ("enabled", true.into()), ("trigger", trigger)]));
    }
    collider.insert("parts", parts);
    Ok(())
}

fn fill_box(collider: &mut Object) -> Result<()> {
    if collider.contains_key("shapes") {
        return Ok(());
    }
    fill(collider, "size", || Vec3::splat(0.5).to_json())?;
    fill(collider, "center", || Vec3::splat(0.0).to_json())
}

fn wrap_in_shapes(collider: &mut Object) -> Result<()> {
    if !collider.contains_key("shapes") {
        let shape = std::mem::take(collider);
        collider.insert("shapes", Json::array([shape]));
    }
    Ok(())
}

fn wrap_in_scripts(script: &mut Object) -> Result<()> {
    if script.contains_key("scripts") {
        return Ok(());
    }
    let mut entry = std::mem::take(script);
    fill(&mut entry, "params", || Ok(Object::new().into()))?;
    fill(&mut entry, "enabled", || Ok(true.into()))?;
    let says_nothing = entry.iter().all(|(key, value)| match key {
        "name" => is_blank(value),
        "params" => value.kind() == Kind::Object && value.members().next().is_none(),
        _ => key == "enabled",
    });
    let scripts = if says_nothing { Vec::new() } else { vec![entry.into()] };
    script.insert("scripts", scripts);
    Ok(())
}
