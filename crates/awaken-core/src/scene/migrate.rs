//! The chain of steps that brings a scene to the current version.
//!
//! Invariant: a scene is whole at one version. A step that fails on any entity is applied to none.

use std::borrow::Cow;

use super::Scene;
use crate::internal::parallel;
use crate::json::{Kind, Object};
use crate::{Diagnostic, Error, Field, FieldType, Json, JsonRef, Outcome, Result, Vec3, codes};

/// The version of the scenes that this build writes.
pub const SCENE_VERSION: u32 = 4;

/// One step of the chain.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SceneMigration {
    /// The version that it starts from; it leads to the next.
    pub from: u32,
    /// What it changes.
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

fn apply_as_far_as_possible(scene: &Scene, steps: &[SceneMigration]) -> Outcome<Scene> {
    let Some(last) = steps.last() else { return scene.clone().into() };
    let entities: Vec<(usize, JsonRef<'_>)> = scene.entity_views().enumerate().collect();
    let migrate = |&(index, entity): &(usize, JsonRef<'_>)| {
        migrate_entity(entity, steps).map_err(|(step, error)| (step, error.at(format_args!("/entities/{index}"))))
    };
    match parallel::map(&entities, migrate).into_iter().collect::<Result<Vec<Json>, _>>() {
        Ok(entities) => {
            let mut object = scene.0.view().to_object().unwrap_or_default();
            object.insert_at(object.position("version").unwrap_or(0), "version", last.from + 1);
            object.insert("entities", entities);
            Scene(object.into()).into()
        }
        Err((failed, error)) => {
            let mut reached = apply_as_far_as_possible(scene, &steps[..failed]);
            if reached.diagnostics.is_empty() {
                let Diagnostic { pointer, message, remedy, .. } = error.into();
                let message = format!("the scene stays at version {}: {message}", steps[failed].from);
                reached.diagnostics.push(Diagnostic {
                    pointer,
                    remedy,
                    ..Diagnostic::warning(codes::MIGRATION_STOPPED, message)
                });
            }
            reached
        }
    }
}

/// On failure, gives the position in `steps` of the one that failed.
fn migrate_entity(entity: JsonRef<'_>, steps: &[SceneMigration]) -> Result<Json, (usize, Error)> {
    let mut migrated = Vec::new();
    for (name, data) in entity.get("components").into_iter().flat_map(JsonRef::members) {
        let mut opened: Option<Object> = None;
        for (position, step) in steps.iter().enumerate() {
            for (_, change) in step.changes.iter().filter(|(concerns, _)| *concerns == name && !data.is_null()) {
                opened = opened.or_else(|| data.to_object());
                let changed = opened.as_mut().map_or_else(|| Err(FieldType::Record([].into()).mismatch(data)), change);
                changed.map_err(|error| (position, error.at(format_args!("/components/{name}"))))?;
            }
        }
        migrated.extend(opened.map(|opened| (name, data, opened.into())));
    }
    Ok(with_components(entity, &migrated))
}

/// The entity with new data for some components, each given with its name and its old data.
fn with_components(entity: JsonRef<'_>, changes: &[(Cow<'_, str>, JsonRef<'_>, Json)]) -> Json {
    if changes.is_empty() {
        return entity.to_json();
    }
    entity.spliced(changes.iter().map(|(_, old, new)| (*old, new.view()))).unwrap_or_else(|| {
        let mut entity = entity.to_json();
        if let Some(components) = entity.get_mut("components") {
            changes.iter().for_each(|(name, _, new)| components.set(name, new.clone()));
        }
        entity.compacted()
    })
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
    let mesh = collider.remove("mesh").filter(|mesh| !is_blank(mesh));
    let part = mesh.map(|mesh| Json::object([("mesh", mesh), ("enabled", true.into()), ("trigger", trigger)]));
    collider.insert("parts", Json::array(part));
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
    script.insert("scripts", Json::array((!says_nothing).then_some(entry)));
    Ok(())
}
