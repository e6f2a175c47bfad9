//! Everything that can be wrong inside one scene.

use std::collections::HashSet;

use super::entity::SceneEntity;
use super::hierarchy::Hierarchy;
use super::stored::Scene;
use super::values;
use crate::internal::parallel;
use crate::json::{Kind, Place};
use crate::reflect::{Found, check_fields};
use crate::{Diagnostic, Entity, JsonRef, Registry, codes, misspelt_field, typo_hint};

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
    let mut reported = HashSet::new();
    for checked in parallel::map(&numbered, check) {
        findings.extend(checked.problems);
        for (name, pointer) in checked.unknown_components {
            if !reported.contains(&name) {
                findings.push(unknown_component(&name, registry).at(pointer));
                reported.insert(name);
            }
        }
    }
    findings
}

#[derive(Default)]
struct EntityFindings {
    problems: Vec<Diagnostic>,
    /// The name and pointer of each. They are not diagnostics yet, because a scene reports each name once.
    unknown_components: Vec<(String, String)>,
}

fn check_entity(entity: &SceneEntity, place: &Place<'_>, hierarchy: &Hierarchy, registry: &Registry) -> EntityFindings {
    let mut findings = EntityFindings::default();
    let json = entity.as_json().view();
    if json.kind() != Kind::Object {
        findings.problems = check_fields(SceneEntity::fields(), json, place);
        return findings;
    }
    for spec in SceneEntity::fields() {
        if spec.required && json.get(&spec.name).is_none() {
            findings.problems.push(spec.absence().at(place).into());
        }
    }
    entity.walk(registry, place, &mut |found, place| match found {
        Found::Unknown { key, known: [], .. } if entity.component(key).is_some() && registry.fields(key).is_none() => {
            findings.unknown_components.push((key.to_owned(), place.to_string()));
        }
        _ => {
            if let Some(problem) = problem_of(found, hierarchy) {
                findings.problems.push(problem.at(place));
            }
        }
    });
    for (name, component) in entity.components() {
        for problem in values::check(&name, component) {
            findings.problems.push(problem.at("/components").at(place));
        }
    }
    findings
}

/// Whether [`validate_scene`] finds no error or warning in this component of an entity of `hierarchy`, and
/// `has_asset` is true of the table and id of each asset that it names.
pub fn is_valid_component(
    name: &str,
    data: JsonRef<'_>,
    hierarchy: &Hierarchy,
    registry: &Registry,
    has_asset: impl Fn(&str, &str) -> bool,
) -> bool {
    let mut is_valid = values::check(name, data).is_empty();
    registry.walk_component(name, data, &Place::ROOT, &mut |found, _| {
        is_valid &= match found {
            Found::Asset { table, id } => has_asset(table, id),
            _ => problem_of(found, hierarchy).is_none(),
        };
    });
    is_valid
}

fn problem_of(found: Found<'_>, hierarchy: &Hierarchy) -> Option<Diagnostic> {
    match found {
        Found::Entity(target) if hierarchy.index_of(target).is_none() => Some(dangling(target)),
        _ => found.problem().or_else(|| misspelt_field(found)),
    }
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
