//! Everything that can be wrong inside one scene.

use std::collections::HashSet;

use super::{Entity, Hierarchy, Scene, SceneEntity, values};
use crate::internal::parallel;
use crate::json::{Kind, Place};
use crate::reflect::{Found, check_fields};
use crate::{Diagnostic, Registry, codes, misspelt_field, typo_hint};

/// Reports ids, parents, entity references and field values that are wrong, and each unknown component once.
///
/// Assets are not looked at: a scene does not hold them.
pub fn validate_scene(scene: &Scene, registry: &Registry) -> Vec<Diagnostic> {
    let entities: Vec<SceneEntity> = scene.entities().collect();
    let mut findings = Vec::new();
    let hierarchy = Hierarchy::of(&entities).report_to(&mut findings);
    let numbered: Vec<(usize, &SceneEntity)> = entities.iter().enumerate().collect();
    let check = |&(index, entity): &(usize, &SceneEntity)| {
        check_entity(entity, &Place::of("/entities").index(index), &hierarchy, registry)
    };
    let mut unknown = HashSet::new();
    for (mut problems, unknown_here) in parallel::map(&numbered, check) {
        findings.append(&mut problems);
        for (name, pointer) in unknown_here.into_iter().filter(|(name, _)| unknown.insert(name.clone())) {
            findings.push(unknown_component(&name, registry).at(pointer));
        }
    }
    findings
}

/// The entity's problems, and the name and pointer of each unknown component.
fn check_entity(
    entity: &SceneEntity,
    place: &Place<'_>,
    hierarchy: &Hierarchy,
    registry: &Registry,
) -> (Vec<Diagnostic>, Vec<(String, String)>) {
    let json = entity.as_json().view();
    if json.kind() != Kind::Object {
        return (check_fields(SceneEntity::fields(), json, place), Vec::new());
    }
    let absent = SceneEntity::fields().iter().filter(|spec| spec.required && json.get(&spec.name).is_none());
    let mut problems: Vec<Diagnostic> = absent.map(|spec| spec.absence().at(place).into()).collect();
    let mut unknown = Vec::new();
    entity.walk(registry, place, &mut |found, place| match found {
        Found::Entity(target) if hierarchy.index_of(target).is_none() => problems.push(dangling(target).at(place)),
        Found::Unknown { key, known: [], .. } if entity.component(key).is_some() && registry.fields(key).is_none() => {
            unknown.push((key.to_owned(), place.to_string()));
        }
        _ => problems.extend(found.problem().or_else(|| misspelt_field(found)).map(|problem| problem.at(place))),
    });
    problems.extend(values::check(json).into_iter().map(|problem| problem.at("/components").at(place)));
    (problems, unknown)
}

pub(crate) fn dangling(target: Entity) -> Diagnostic {
    Diagnostic::error(codes::DANGLING_ENTITY, format!("no entity has id {target}"))
        .with_remedy("point this reference at one that exists, or set it to null")
}

fn unknown_component(name: &str, registry: &Registry) -> Diagnostic {
    let mut remedy = "register it to have it checked".to_owned();
    if let Some(hint) = typo_hint(name, registry.iter().map(|(known, _)| known)) {
        remedy = format!("{remedy}; {hint}");
    }
    Diagnostic::info(codes::UNKNOWN_COMPONENT, format!("the component {name:?} is not known, and is kept as it is"))
        .with_remedy(remedy)
}
