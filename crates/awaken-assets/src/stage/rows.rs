//! The entities of a scene or a world, in one form.

use std::borrow::Cow;

use awaken_core::components::{Animator, Camera, Joint, Light, MeshRenderer, Transform};
use awaken_core::json::Place;
use awaken_core::{Component, Diagnostic, Entity, Error, Hierarchy, JsonRef, Outcome, SceneEntity, Severity, World};

/// The components that a stage reads.
const NAMES: [&str; 6] = [Transform::NAME, MeshRenderer::NAME, Joint::NAME, Animator::NAME, Camera::NAME, Light::NAME];

pub(super) struct Row<'a> {
    /// Its id in a scene, or its handle in a world.
    pub entity: Entity,
    pub is_active: bool,
    /// What names it in a pointer: its position in a scene, or its handle in a world.
    place: usize,
    components: [Option<JsonRef<'a>>; NAMES.len()],
}

impl<'a> Row<'a> {
    fn new(
        entity: Entity,
        is_active: bool,
        place: usize,
        all: impl Iterator<Item = (Cow<'a, str>, JsonRef<'a>)>,
    ) -> Row<'a> {
        let mut components = [None; NAMES.len()];
        for (name, data) in all {
            if let Some(slot) = NAMES.iter().position(|known| *known == name) {
                components[slot] = Some(data);
            }
        }
        Row { entity, is_active, place, components }
    }

    pub(super) fn json<C: Component>(&self) -> Option<JsonRef<'a>> {
        self.components[NAMES.iter().position(|name| *name == C::NAME)?]
    }
}

pub(super) struct Rows<'a> {
    pub all: Vec<Row<'a>>,
    /// Where the scene stands in its document.
    pointer: &'a str,
}

impl<'a> Rows<'a> {
    /// The rows with their tree, which is a forest whatever the entities say.
    pub(super) fn of_scene(entities: &'a [SceneEntity], pointer: &'a str) -> Outcome<(Rows<'a>, Hierarchy)> {
        let row = |(index, entity): (usize, &'a SceneEntity)| {
            Row::new(entity.id().unwrap_or(Entity::from_id(-1)), entity.is_active(), index, entity.components())
        };
        let rows = Rows { all: entities.iter().enumerate().map(row).collect(), pointer };
        let mut tree = Hierarchy::of(entities).at(pointer);
        for repaired in &mut tree.diagnostics {
            repaired.severity = Severity::Warning;
        }
        tree.map(|tree| (rows, tree))
    }

    pub(super) fn of_world(world: &'a World) -> (Rows<'a>, Hierarchy) {
        let row = |entity: Entity| {
            let is_active = world.is_active(entity).unwrap_or(false);
            Row::new(entity, is_active, entity.id() as usize, world.components(entity))
        };
        let all: Vec<Row<'a>> = world.entities().map(row).collect();
        // A world lists its entities in the order of their handles.
        let position = |entity: Entity| all.binary_search_by_key(&entity, |row| row.entity).ok();
        let (tree, _) = Hierarchy::from_parents(all.iter().map(|row| position(world.parent(row.entity)?)).collect());
        (Rows { all, pointer: "" }, tree)
    }

    pub(super) fn pointer_to(&self, index: usize) -> String {
        format!("{}/entities/{}", self.pointer, self.all[index].place)
    }

    /// A component of an entity. One that cannot be read counts as absent, and is reported as an error.
    pub(super) fn get<C: Component>(&self, index: usize, found: &mut Vec<Diagnostic>) -> Option<C> {
        let located = |error: Error| error.at(Place::of("/components").key(C::NAME)).at(self.pointer_to(index));
        C::read(self.all[index].json::<C>()?).map_err(|error| found.push(located(error).into())).ok()
    }
}
