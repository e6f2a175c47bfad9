//! Assignments to the entities of one scene.

use std::collections::{BTreeSet, HashMap};
use std::sync::{OnceLock, PoisonError, RwLock};

use awaken_core::components::{Script, Transform};
use awaken_core::internal::{is_valid_component, packed_list, parallel};
use awaken_core::json::Kind;
use awaken_core::{Component, Entity, Error, Field, FieldType, Json, JsonRef, Result, Scene, SceneEntity};
use awaken_core::{SCENE_MIGRATIONS, SCENE_VERSION, SceneTree, codes as core_codes};

use super::assignment::{Assignment, Operator};
use super::patch::Trail;
use super::slot::{Rules, Slot};
use super::value::Reader;
use crate::edit::codes;
use crate::edit::select::{Selected, find_entity};
use crate::graph::Index;

/// How many entities one job changes, and stores as one piece of text.
const BATCH: usize = 256;

/// The entity's own fields that can be set.
pub(super) const OWN_FIELDS: [&str; 4] = ["name", "parent", "active", "static"];

/// An assignment, with what is the same for every entity of the scene.
struct Prepared<'a> {
    assignment: &'a Assignment,
    component_type: FieldType,
    /// Why the component may not have today's shape.
    other_shape: Option<String>,
    /// What a typed field gets where an entity lacks it, once that is known.
    where_absent: OnceLock<Option<Json>>,
}

/// A scene in which assignments changed something.
pub(super) struct Edited {
    /// The entities that changed, in the scene as it is now.
    pub(super) changed: Selected,
    /// Whether its hierarchy is the same, and each component that changed is valid and names no missing asset.
    pub(super) is_surely_valid: bool,
}

/// Applies `assignments` to each selected entity. `None` if none changes.
pub(super) fn assign(
    mut selected: Selected,
    assignments: &[Assignment],
    assets: &Index<'_>,
    rules: Rules<'_>,
) -> Result<Option<Edited>> {
    let prepared: Vec<_> = assignments.iter().map(|it| Prepared::new(it, &selected.scene, rules)).collect();
    let heads: BTreeSet<&str> = assignments.iter().map(Assignment::head).collect();
    let targets = Targets { selected: &selected, found: RwLock::default() };
    let reader = Reader { rules, find_entity: &|path| targets.find(path) };
    let tree = &selected.tree;
    let has_asset = |table: &str, id: &str| !assets.lacks(table, id);
    // Each is checked while it is in the cache, which spares most edits the validation of their scene.
    let is_valid = |entity: &SceneEntity| {
        let mut set = entity.components().filter(|(name, _)| heads.contains(&**name));
        set.all(|(name, data)| is_valid_component(&name, data, tree.hierarchy(), rules.registry, has_asset))
    };
    let batches = parallel::map(&Vec::from_iter(selected.entities.chunks(BATCH)), |batch| {
        let mut positions = Vec::new();
        let mut changed = Vec::new();
        let mut are_valid = true;
        for &index in *batch {
            let result = apply_all(&tree.entities()[index], &prepared, reader);
            if let Some(entity) = result.map_err(|(assignment, error)| assignment.blame(error, selected.path(index)))? {
                are_valid = are_valid && is_valid(&entity);
                positions.push(index);
                changed.push(entity.into());
            }
        }
        Ok((positions, packed_list(changed), are_valid))
    });
    selected.entities.clear();
    let mut is_surely_valid = !heads.contains("parent");
    for (positions, changed, are_valid) in batches.into_iter().collect::<Result<Vec<_>>>()? {
        is_surely_valid &= are_valid;
        for (&index, entity) in positions.iter().zip(changed.items()) {
            selected.tree.replace(index, entity.to_json().into());
        }
        selected.entities.extend(positions);
    }
    if selected.entities.is_empty() {
        return Ok(None);
    }
    selected.scene = selected.scene.with_entities(selected.tree.entities().iter().cloned());
    if heads.contains("name") || heads.contains("parent") {
        selected.tree = SceneTree::of(&selected.scene).value;
    }
    Ok(Some(Edited { changed: selected, is_surely_valid }))
}

/// `None` if the entity ends up as it was.
fn apply_all<'a>(
    entity: &SceneEntity,
    prepared: &[Prepared<'a>],
    reader: Reader<'_>,
) -> Result<Option<SceneEntity>, (&'a Assignment, Error)> {
    let mut changed = None;
    for each in prepared {
        let result = each.apply(changed.as_ref().unwrap_or(entity), reader);
        changed = result.map_err(|error| (each.assignment, error))?.or(changed);
    }
    // Two assignments may undo each other.
    Ok(changed.filter(|changed| prepared.len() == 1 || changed != entity))
}

/// The entities that values name by their paths, as the scene was before the edit. Each is searched for once.
struct Targets<'a> {
    selected: &'a Selected,
    found: RwLock<HashMap<String, Result<Entity>>>,
}

impl Targets<'_> {
    fn find(&self, path: &str) -> Result<Entity> {
        if let Some(known) = self.found.read().unwrap_or_else(PoisonError::into_inner).get(path) {
            return known.clone();
        }
        let found = self.search(path);
        self.found.write().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), found.clone());
        found
    }

    fn search(&self, path: &str) -> Result<Entity> {
        let Selected { id, tree, .. } = self.selected;
        let index = find_entity(id, tree, path)?;
        tree.entities()[index].id().filter(|&id| tree.hierarchy().index_of(id) == Some(index)).ok_or_else(|| {
            let cause = format!("\"{path}\" has no id of its own, so nothing can refer to it");
            Error::new(core_codes::DUPLICATE_ID, cause).with_remedy("save the scene once in the editor")
        })
    }
}

impl<'a> Prepared<'a> {
    fn new(assignment: &'a Assignment, scene: &Scene, rules: Rules<'_>) -> Prepared<'a> {
        let other_shape = other_shape(scene, assignment.head());
        let fields = rules.registry.fields(assignment.head()).filter(|_| other_shape.is_none());
        let component_type = fields.map_or(FieldType::Unknown, |fields| FieldType::Record(fields.into()));
        Prepared { assignment, component_type, other_shape, where_absent: OnceLock::new() }
    }

    /// `None` if nothing changes.
    fn apply(&self, entity: &SceneEntity, reader: Reader<'_>) -> Result<Option<SceneEntity>> {
        let json = entity.as_json();
        let components = json.get("components").filter(|components| !components.is_null());
        if let Some(strange) =
            [Some(json.view()), components].into_iter().flatten().find(|it| it.kind() != Kind::Object)
        {
            return Err(FieldType::Record([].into()).mismatch(strange));
        }
        let head = self.assignment.head();
        let changed = if OWN_FIELDS.contains(&head) {
            self.set_own(entity, reader)?
        } else {
            let component = components.and_then(|components| components.get(head));
            let undescribed =
                if component.is_none() && self.component_type == FieldType::Unknown { json.get(head) } else { None };
            let trail = match undescribed {
                Some(value) => Trail::new(&[head], Slot::new(Some(value), &FieldType::Unknown)),
                None => Trail::new(&["components", head], Slot::new(component, &self.component_type)),
            };
            self.set_inside(json, trail, undescribed.is_none(), reader)?
        };
        Ok(changed.map(|json| if json.view().holds_bytes() { json } else { json.compacted() }.into()))
    }

    fn set_own(&self, entity: &SceneEntity, reader: Reader<'_>) -> Result<Option<Json>> {
        let Assignment { steps, operator, value, .. } = self.assignment;
        let head = self.assignment.head();
        let field_type = match head {
            "name" => &FieldType::String,
            "parent" => &FieldType::EntityRef,
            _ => &FieldType::Bool,
        };
        let trail = Trail::new(&[head], Slot::new(entity.as_json().get(head), field_type));
        let trail = trail.follow(&steps[1..], reader.rules)?;
        let new = reader.evaluate(trail.end, *operator, value)?.unwrap_or(Json::NULL);
        let mut changed = entity.clone();
        match head {
            "name" => changed.set_name(&String::read(new.view())?),
            "parent" => changed.set_parent(Field::read(new.view())?),
            "active" => changed.set_active(bool::read(new.view())?),
            _ => changed.set_static(bool::read(new.view())?),
        }
        if changed != *entity {
            return Ok(Some(changed.into()));
        }
        // The setters take a value of the wrong type for the default, and would leave it.
        Ok(trail.end.value.and_then(|_| trail.write(entity.as_json(), Some(new))))
    }

    fn set_inside<'b>(
        &'b self,
        entity: &Json,
        start: Trail<'b>,
        is_component: bool,
        reader: Reader<'b>,
    ) -> Result<Option<Json>> {
        let Assignment { steps, operator, value, .. } = self.assignment;
        let head = self.assignment.head();
        // In another shape a new key is refused in any case, and not as a misspelling.
        let allow_unknown = reader.rules.allow_unknown || self.other_shape.is_some();
        let reader = Reader { rules: Rules { allow_unknown, ..reader.rules }, ..reader };
        // Without a Transform an entity is at the origin, so there is one to start from.
        if steps.len() > 1 && start.end.value.is_none() && head != Transform::NAME {
            let remedy = format!("add it first with {head}={{}}, or select only the entities that have it");
            return Err(Error::new(codes::MISSING_COMPONENT, format!("the entity has no {head}")).with_remedy(remedy));
        }
        let trail = start.follow(&steps[1..], reader.rules)?;
        // Only the type of a script's parameter depends on the entity.
        let is_same_for_all =
            trail.end.value.is_none() && *operator == Operator::Set && !trail.end.is_untyped() && head != Script::NAME;
        let new = match self.where_absent.get() {
            Some(known) if is_same_for_all => known.clone(),
            _ if is_component && steps.len() == 1 && !self.assignment.is_removal() => {
                let old = trail.end.value.and_then(JsonRef::to_object).unwrap_or_default();
                Some(reader.merge(trail.end, old, self.fields_to_merge()?)?)
            }
            _ => reader.evaluate(trail.end, *operator, value)?,
        };
        if is_same_for_all {
            self.where_absent.get_or_init(|| new.as_ref().map(Json::compacted));
        }
        if let Some(reason) = &self.other_shape {
            trail.check_keeps_shape(new.as_ref(), reason)?;
        }
        Ok(trail.write(entity, new))
    }

    fn fields_to_merge(&self) -> Result<JsonRef<'_>> {
        let Assignment { operator, value, .. } = self.assignment;
        let cause = match &value.json {
            Ok(json) if json.kind() == Kind::Object && *operator == Operator::Set => return Ok(json.view()),
            Err(error) if value.text.starts_with('{') => error.diagnostic().message.clone(),
            _ => "a component is set to a JSON object, or to null".to_owned(),
        };
        let remedy = format!("write it as in '{}={{\"field\": 1}}'", self.assignment.head());
        Err(Error::new(codes::BAD_ASSIGNMENT, cause).with_remedy(remedy))
    }
}

/// `None` if the component has the same shape in this scene as in one of the current version.
fn other_shape(scene: &Scene, component: &str) -> Option<String> {
    match scene.version() {
        Some(version @ 1..=SCENE_VERSION) => {
            let mut pending = SCENE_MIGRATIONS.iter().filter(|step| step.from >= version);
            let differs = pending.any(|step| step.concerns(component));
            differs.then(|| format!("the scene stayed at version {version}, where a {component} has another shape"))
        }
        _ => Some("the scene is of a version that this build does not know".to_owned()),
    }
}
