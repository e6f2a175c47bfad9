//! A prefab that is ready to be copied many times.
//!
//! Invariant: it has one root, its ids are positions, and each of its references names one of its own entities.

use awaken_core::components::Transform;
use awaken_core::internal::{RawText, Template};
use awaken_core::{
    Component, Context, Entity, Error, Field, Hierarchy, Quat, Result, Scene, SceneEntity, Vec3, World, codes,
};

use super::placement::Placement;

/// An entity without a prefab or a name is called this.
const DEFAULT_NAME: &str = "Entity";
/// A rotation that was stored in single precision is this near to the right angle that was meant.
const MAX_SKEW: f64 = 1e-6;

pub(super) struct Prototype {
    /// Each entity's text, and the positions of the entities whose ids fill its holes.
    entities: Vec<(Template, Vec<usize>)>,
    pub(super) hierarchy: Hierarchy,
    pub(super) root: usize,
    /// `None` if the root's Transform cannot be read.
    transform: Option<Transform>,
    /// The length of one copy's JSON.
    pub(super) bytes: usize,
}

impl Prototype {
    /// An entity with only a Transform.
    pub(super) fn empty(context: &Context) -> Result<Prototype> {
        let mut entity = SceneEntity::new(Entity::from_index(0), DEFAULT_NAME);
        entity.insert(&Transform::default())?;
        Prototype::of_entities(&[entity], context)
    }

    /// The prefab `name` as it would stand in `scene`. If it has several roots, or `needs_holder`, it hangs from a new
    /// entity that is named after it.
    pub(super) fn of(
        prefab: &Scene,
        name: &str,
        needs_holder: bool,
        scene: &Scene,
        context: &Context,
    ) -> Result<Prototype> {
        let mut world = World::load_with(&scene.with_entities([]), context)?.value;
        if world.save().version() != scene.version() {
            let error =
                Error::new(codes::MIGRATION_STOPPED, "the scene stays at an older version than a copy would have");
            return Err(error.with_remedy("correct what keeps it there, or save it in the editor"));
        }
        let mut with_holder = world.clone();
        world.instantiate(prefab, None)?;
        if needs_holder || world.roots().nth(1).is_some() {
            let holder = with_holder.spawn(name, None)?;
            with_holder.insert(holder, &Transform::default())?;
            with_holder.instantiate(prefab, Some(holder))?;
            world = with_holder;
        }
        Prototype::of_entities(&Vec::from_iter(world.save().entities()), context)
    }

    fn of_entities(entities: &[SceneEntity], context: &Context) -> Result<Prototype> {
        let hierarchy = Hierarchy::of(entities).value;
        let root = hierarchy.roots().first().copied().unwrap_or_default();
        let mut templates = Vec::with_capacity(entities.len());
        for (index, entity) in entities.iter().enumerate() {
            let mut holes = vec![("/id".to_owned(), index)];
            holes.extend(hierarchy.parent(index).map(|parent| ("/parent".to_owned(), parent)));
            entity.visit_references(&context.registry, |target, place| {
                holes.extend(hierarchy.index_of(target).map(|target| (place.to_string(), target)));
            });
            let (pointers, targets): (Vec<String>, Vec<usize>) = holes.into_iter().unzip();
            templates.push((Template::new(entity.as_json(), &pointers)?, targets));
        }
        Ok(Prototype {
            entities: templates,
            transform: entities[root].get().ok().map(Option::unwrap_or_default),
            bytes: entities.iter().map(|entity| entity.as_json().view().text_len()).sum(),
            hierarchy,
            root,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.entities.len()
    }

    /// Whether one Transform can hold both the root's own and the placement's.
    pub(super) fn can_hold(&self, placement: &Placement) -> bool {
        self.transform.as_ref().is_some_and(|own| scale_along(own.rotation, placement.scale).is_some())
    }

    /// A copy with these ids, whose root has no parent yet.
    pub(super) fn copy(&self, placement: &Placement, ids: &[Entity]) -> Result<Vec<SceneEntity>> {
        let mut copy = Vec::with_capacity(self.len());
        for (template, targets) in &self.entities {
            copy.push(SceneEntity::from(template.fill(|hole| ids[targets[hole]])?));
        }
        let root = &mut copy[self.root];
        if let Some(name) = &placement.name {
            root.set_name(name);
        }
        if let Some(own) = &self.transform {
            let placed = compose(placement, own)?;
            if placed != *own {
                set_transform(root, &placed)?;
            }
        }
        Ok(copy)
    }
}

/// Keeps the entity as text: thousands of opened ones would take more memory, and more time to write, than all the rest.
fn set_transform(entity: &mut SceneEntity, transform: &Transform) -> Result<()> {
    let new = transform.to_json()?;
    match entity.component(Transform::NAME).and_then(|old| entity.as_json().view().with_part(old, new.view())) {
        Some(spliced) => *entity = spliced.into(),
        None => {
            entity.set_component(Transform::NAME, new);
            *entity = entity.as_json().compacted().into();
        }
    }
    Ok(())
}

/// The Transform that does what `own` does, and then what the placement asks for.
fn compose(placement: &Placement, own: &Transform) -> Result<Transform> {
    let turn = Quat::from_euler_degrees(placement.rotate);
    let mut placed = own.clone();
    placed.position = placement.at + turn.rotate(own.position * placement.scale);
    placed.rotation = turn * own.rotation;
    placed.scale = own.scale * scale_along(own.rotation, placement.scale).unwrap_or(placement.scale);
    if ![placement.rotate, placed.position, placed.scale].into_iter().all(Vec3::is_finite) {
        let error = Error::new(codes::NOT_FINITE, "the position, rotation or scale would not be finite");
        return Err(error.with_remedy("give smaller numbers"));
    }
    Ok(placed)
}

/// What `scale` does to each of the axes that `rotation` turns; `None` if it shears them.
fn scale_along(rotation: Quat, scale: Vec3) -> Option<Vec3> {
    let factor_along = |axis: Vec3| {
        let axis = rotation.rotate(axis);
        let keeps_direction = |&factor: &f64| (axis * scale).distance(axis * factor) <= MAX_SKEW * factor.abs();
        scale.to_array().into_iter().find(keeps_direction)
    };
    Some(Vec3::new(factor_along(Vec3::X)?, factor_along(Vec3::Y)?, factor_along(Vec3::Z)?))
}
