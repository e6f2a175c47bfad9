//! What is left after entities are despawned: their siblings, and the components that named them.

use std::collections::BTreeMap;

use awaken_core::{
    Context, Entity, FieldSpec, FieldType, Json, World, define_component, define_record, validate_scene,
};

use crate::{parse, scene};

define_record! { struct Stop { at: Entity, wait: f64 } }

define_component! {
    struct Patrol {
        leader: Entity,
        backup: Option<Entity>,
        route: Vec<Entity>,
        seats: Vec<Option<Entity>>,
        ends: [Entity; 2],
        roles: BTreeMap<String, Entity>,
        stops: Vec<Stop>,
    }
}

fn patrol(gone: Entity, kept: Entity) -> Patrol {
    let if_there = Some(gone).filter(|&gone| gone != Entity::NONE);
    Patrol {
        leader: gone,
        backup: if_there,
        route: if_there.into_iter().chain([kept]).collect(),
        seats: vec![if_there, Some(kept)],
        ends: [gone, kept],
        roles: if_there.map(|gone| ("a".to_owned(), gone)).into_iter().chain([("b".to_owned(), kept)]).collect(),
        stops: vec![Stop { at: gone, wait: 2.0, ..Default::default() }],
        ..Default::default()
    }
}

fn knowing_patrols() -> Context {
    let mut context = Context::default();
    context.registry.register::<Patrol>();
    context
}

#[test]
fn every_kind_of_field_reads_the_same_before_and_after_a_save() {
    let mut world = World::new();
    let [guard, kept, gone] = ["Guard", "Kept", "Gone"].map(|name| world.spawn(name, None).unwrap());
    world.insert(guard, &patrol(gone, kept)).unwrap();
    assert_eq!(world.get(guard).unwrap(), Some(patrol(gone, kept)));
    let mut unaware = World::load(&world.save()).unwrap();
    for world in [&mut world, &mut unaware] {
        world.despawn(gone).unwrap();
        assert_eq!(world.get(guard).unwrap(), Some(patrol(Entity::NONE, kept)));
    }

    let context = knowing_patrols();
    let saved = world.save();
    assert_eq!(validate_scene(&saved, &context.registry), []);
    let mut loaded = World::load_with(&saved, &context).unwrap().value;
    assert_eq!(loaded.get(guard).unwrap(), Some(patrol(Entity::NONE, kept)));
    loaded.update(guard, |_: &mut Patrol| {}).unwrap();
    assert_eq!(loaded.save().as_json().to_string(), saved.as_json().to_string());
    loaded.update(guard, |patrol: &mut Patrol| patrol.route.push(guard)).unwrap();
    assert_eq!(loaded.component(guard, "Patrol").unwrap().unwrap().get("route").unwrap().to_string(), "[1,0]");
}

#[test]
fn a_reference_that_dangled_when_it_was_loaded_is_readable() {
    let stored = scene(r#"{"id":0,"components":{"Patrol":{"leader":7,"route":[7,0,null]}}}"#);
    let world = World::load_with(&stored, &knowing_patrols()).unwrap().value;
    let (guard, patrol) = world.query::<Patrol>().next().unwrap().unwrap();
    assert_eq!((patrol.leader, patrol.route), (Entity::NONE, vec![guard]));
}

#[test]
fn described_lists_and_maps_keep_their_places_and_get_their_own_none() {
    let field = |name, field_type| FieldSpec::new(name, field_type, Json::NULL);
    let fields = vec![
        field("list", FieldType::List(FieldType::EntityRefOr(-1).into())),
        field("map", FieldType::Map(FieldType::EntityRef.into())),
    ];
    let mut context = Context::default();
    context.registry.register_fields("Wire", fields);
    let stored = scene(r#"{"id":0},{"id":1,"components":{"Wire":{"list":[0,1,-1,0],"map":{"a":0,"b":1}}}}"#);
    let mut world = World::load_with(&stored, &context).unwrap().value;
    world.despawn(Entity::from_id(0)).unwrap();
    let saved = world.save();
    let wire = saved.as_json().pointer("/entities/0/components/Wire").unwrap();
    assert_eq!(wire.to_json(), parse(r#"{"list":[-1,0,-1,-1],"map":{"a":null,"b":0}}"#));
    assert_eq!(validate_scene(&saved, &context.registry), []);
}

#[test]
fn children_stay_in_order_through_any_edits_however_seldom_they_are_read() {
    for read_every in [1, 2, 7, 100] {
        let mut world = World::new();
        let parents = ["A", "B"].map(|name| world.spawn(name, None).unwrap());
        let mut state = 1_usize;
        let mut pick = |count: usize| {
            state = (state * 1_103 + 12_345) % 65_521;
            state % count
        };
        let mut live: Vec<Entity> = Vec::new();
        for step in 0..2_000 {
            let parent = parents[pick(2)];
            match pick(5) {
                0 if !live.is_empty() => world.despawn(live.remove(pick(live.len()))).unwrap(),
                1 | 2 if !live.is_empty() => world.reparent(live[pick(live.len())], Some(parent)).unwrap(),
                _ => live.push(world.spawn("Child", Some(parent)).unwrap()),
            }
            if step % read_every == 0 {
                let expected: Vec<_> = live.iter().copied().filter(|&it| world.parent(it) == Some(parent)).collect();
                assert_eq!(world.children(parent), expected);
            }
        }
        world.despawn(parents[0]).unwrap();
        assert_eq!(world.len(), 1 + world.children(parents[1]).len());
    }
}
