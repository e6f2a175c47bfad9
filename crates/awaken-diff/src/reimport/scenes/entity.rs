//! The three-way merge of one entity of a copy.

use crate::core::components::{MeshRenderer, Transform};
use crate::core::json::Object;
use crate::core::{Component, Field, Json, JsonRef, Record, Registry, SceneEntity};
use crate::reimport::fields::{FieldMerge, default_of, has_same_fields};
use crate::three_way::{Side, Three};
use crate::value::union_of_keys;

/// The members of an entity that are not merged as plain values.
const STRUCTURE: [&str; 4] = ["id", "parent", "name", "components"];

/// Our entity with the source's changes. A name that the project gave it stays, and so does the removal of a component.
pub(super) fn merge_entity(
    entities: Three<&SceneEntity>,
    merge: &mut FieldMerge<'_, '_>,
    registry: &Registry,
) -> SceneEntity {
    let all = entities.map(|entity| entity.as_json().view());
    let mut merged = SceneEntity::from(merge.members(&[], all, SceneEntity::fields(), &STRUCTURE));
    if entities.map(SceneEntity::name).trivial_merge() == Some(Side::Theirs) {
        merged.set_name(&entities.theirs.name());
    }
    let empty = Json::from(Object::new());
    for name in union_of_keys(all.theirs.get("components"), all.base.get("components")) {
        let specs = registry.fields(&name).unwrap_or_default();
        let Three { base, ours, theirs } = entities.map(|entity| entity.component(&name));
        // An entity without a Transform is at the origin.
        let ours = ours.or((name == Transform::NAME).then_some(empty.view()));
        match (base, ours, theirs) {
            (None, None, Some(theirs)) => merged.set_component(&name, theirs.to_json()),
            (_, Some(ours), Some(theirs)) if [ours, theirs].iter().all(|it| it.to_object().is_some()) => {
                let values = Three { base: base.unwrap_or(empty.view()), ours, theirs };
                let component = merge.members(&["components", &name], values, specs, &[]);
                if component.view() != ours {
                    merged.set_component(&name, component);
                }
            }
            (Some(base), Some(ours), None) if has_same_fields(base, ours, specs, &[]) => {
                merged.remove_component(&name);
            }
            (_, Some(_), _) => match (merge.side(&["components"], &name, Three { base, ours, theirs }), theirs) {
                (Side::Theirs, Some(theirs)) => merged.set_component(&name, theirs.to_json()),
                (Side::Theirs, None) => _ = merged.remove_component(&name),
                (Side::Ours, _) => {}
            },
            _ => {}
        }
    }
    // The base no longer has a component whose removal was left undecided.
    for name in merge.undecided_members(&["components"]) {
        let Three { base, ours, theirs } = entities.map(|entity| entity.component(&name));
        if base.is_none()
            && theirs.is_none()
            && merge.side(&["components"], &name, Three { base, ours, theirs }) == Side::Theirs
        {
            merged.remove_component(&name);
        }
    }
    merged
}

/// Whether the project's entity holds anything that its part did not give it.
pub(super) fn is_tuned(part: &SceneEntity, entity: &SceneEntity, registry: &Registry) -> bool {
    let differs = |(name, ours): (std::borrow::Cow<'_, str>, JsonRef<'_>)| match part.component(&name) {
        Some(base) => !has_same_fields(base, ours, registry.fields(&name).unwrap_or_default(), &[]),
        None => name != Transform::NAME || Transform::read(ours).ok() != Some(Transform::default()),
    };
    !has_same_fields(
        part.as_json().view(),
        entity.as_json().view(),
        SceneEntity::fields(),
        &["id", "parent", "components"],
    ) || entity.components().any(differs)
}

/// A part with only its name and its Transform.
pub(super) fn emptied(part: &SceneEntity) -> SceneEntity {
    let mut emptied = part.clone();
    for (name, _) in part.components().filter(|(name, _)| name != Transform::NAME) {
        emptied.remove_component(&name);
    }
    emptied
}

/// Gives one of the parts that a mesh was split into what the project changed in that mesh's renderer, where the part
/// has what the whole had.
pub(super) fn inherit_tuning(part: &mut SceneEntity, base: &SceneEntity, ours: &SceneEntity) {
    if ours.component(MeshRenderer::NAME).is_none() {
        part.remove_component(MeshRenderer::NAME);
    }
    let [Some(own), Some(base), Some(ours)] = [&*part, base, ours].map(|it| it.component(MeshRenderer::NAME)) else {
        return;
    };
    let mut renderer = own.to_json();
    for (key, value) in ours.members() {
        let of = |renderer| JsonRef::get(renderer, &key).or(default_of(MeshRenderer::fields(), &key));
        if of(base) != Some(value) && of(base) == of(own) {
            renderer.set(&key, value);
        }
    }
    part.set_component(MeshRenderer::NAME, renderer);
}
