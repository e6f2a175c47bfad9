use awaken_core::components::{Camera, Joint, Script, Transform};
use awaken_core::{Context, Entity, Hierarchy, Quat, Scene, SceneEntity, Vec3, World, codes, define_component};

use crate::{parse, places, scene};

const LEVEL: &str = r#"{"id":0,"name":"Rock","parent":null,"components":{"Transform":{"position":{"x":1.50}}}},
    {"id":1,"name":"\ud83d","parent":null,"tag":1e+21,"components":{"Odd":{"b":1,"10":"x"},"Camera":{"follow":2,"lens":"wide"}}},
    {"id":2,"name":"Hero","parent":1,"components":{"Script":{"scripts":[{"name":"s","refs":{"rock":0,"self":2}}]}}}"#;

define_component! { struct Door { lever: Option<Entity> } }

fn text_at(scene: &Scene, pointer: &str) -> String {
    scene.as_json().pointer(pointer).unwrap().to_string()
}

#[test]
fn an_update_that_changes_nothing_changes_no_byte() {
    let mut world = World::load(&scene(LEVEL)).unwrap();
    let [rock, camera, hero] = world.entities().collect::<Vec<_>>()[..] else { panic!() };
    world.update(rock, |_: &mut Transform| {}).unwrap();
    world.update(camera, |camera: &mut Camera| camera.near = 0.1).unwrap();
    world.update(hero, |_: &mut Script| {}).unwrap();
    assert_eq!(world.save().as_json().to_string(), scene(LEVEL).as_json().to_string());
}

#[test]
fn editing_one_entity_keeps_what_is_unknown_in_another() {
    let mut world = World::load(&scene(LEVEL)).unwrap();
    world.update(world.find("Rock").unwrap(), |transform: &mut Transform| transform.position.x = 2.0).unwrap();
    assert_eq!(world.save().as_json().to_string(), scene(&LEVEL.replace("1.50", "2")).as_json().to_string());
}

#[test]
fn a_save_renumbers_references_and_warns_of_those_it_cannot_see() {
    let mut world = World::load(&scene(LEVEL)).unwrap();
    let (rock, hero) = (world.find("Rock").unwrap(), world.find("Hero").unwrap());
    world.despawn(rock).unwrap();
    assert_ne!(world.spawn("New", None).unwrap(), rock);
    assert_eq!(world.name(hero).unwrap(), "Hero");
    assert_eq!(world.get::<Transform>(rock).unwrap_err().kind(), codes::NOT_FOUND);

    let saved = awaken_core::Outcome::new(world.save(), world.warnings());
    assert_eq!(text_at(&saved.value, "/entities/0/components/Camera"), r#"{"follow":1,"lens":"wide"}"#);
    assert_eq!(text_at(&saved.value, "/entities/1/parent"), "0");
    assert_eq!(text_at(&saved.value, "/entities/1/components/Script/scripts/0/refs"), r#"{"rock":null,"self":1}"#);
    assert_eq!(places(&saved.diagnostics), ["possible-entity-id /entities/0/components/Odd/b"]);
}

#[test]
fn ids_are_only_labels_and_a_broken_hierarchy_loads() {
    let odd = scene(
        r#"{"id":70,"name":"Child","parent":5,"components":{"Camera":{"follow":5},"Door":{"lever":5}}},
           {"id":5,"name":"Parent","parent":99,"components":{"Camera":{"follow":98}}}, {"id":6,"parent":6}"#,
    );
    let mut context = Context::default();
    context.registry.register::<Door>();
    let loaded = World::load_with(&odd, &context).unwrap();
    let expected = [
        "missing-parent /entities/1/parent",
        "parent-cycle /entities/2/parent",
        "dangling-entity /entities/1/components/Camera/follow",
    ];
    assert_eq!(places(&loaded.diagnostics), expected);
    assert_eq!(loaded.value.roots().count(), 2);
    let saved = text_at(&loaded.value.save(), "/entities/0");
    assert_eq!(saved, r#"{"id":0,"name":"Child","parent":1,"components":{"Camera":{"follow":1},"Door":{"lever":1}}}"#);

    let mut unaware = World::load(&odd).unwrap();
    let refusal = unaware.update(unaware.find("Child").unwrap(), |_: &mut Door| {}).unwrap_err();
    assert_eq!(refusal.kind(), codes::UNKNOWN_COMPONENT);
    assert_eq!(unaware.get::<Door>(unaware.find("Child").unwrap()).unwrap_err().kind(), codes::UNKNOWN_COMPONENT);
}

#[test]
fn an_inserted_component_is_renumbered_without_registering_it() {
    let mut world = World::new();
    let [gone, lever, door] = ["Gone", "Lever", "Door"].map(|name| world.spawn(name, None).unwrap());
    world.insert(door, &Door { lever: Some(lever), ..Default::default() }).unwrap();
    world.despawn(gone).unwrap();
    assert_eq!(text_at(&world.save(), "/entities/1/components/Door/lever"), "0");
}

#[test]
fn a_prefabs_references_point_at_its_copy() {
    let mut world = World::load(&scene(LEVEL)).unwrap();
    let hero = world.find("Hero");
    let copy = world.instantiate_all(&scene(LEVEL), hero).unwrap();
    assert_eq!(places(&copy.diagnostics), ["possible-entity-id /entities/1/components/Odd/b"]);
    assert_eq!(world.children(hero.unwrap()), copy.value);
    let follows: Vec<_> = world.query::<Camera>().map(|found| found.unwrap().1.follow.unwrap().id()).collect();
    assert_eq!(follows, [2, 5]);
    assert_eq!(text_at(&world.save(), "/entities/5/parent"), "4");
}

#[test]
fn world_transforms_follow_the_parents() {
    let mut world = World::new();
    let [parent, child] = ["Parent", "Child"].map(|name| world.spawn(name, None).unwrap());
    let half_turn = Quat::new(0.0, 1.0, 0.0, 0.0);
    let outer = Transform {
        position: Vec3::new(10.0, 0.0, 0.0),
        rotation: half_turn,
        scale: Vec3::splat(2.0),
        ..Default::default()
    };
    world.insert(parent, &outer).unwrap();
    world.insert(child, &Transform { position: Vec3::new(1.0, 1.0, 0.0), ..Default::default() }).unwrap();
    world.reparent(child, Some(parent)).unwrap();
    assert_eq!(world.world_transform(child).unwrap().translation(), Vec3::new(8.0, 2.0, 0.0));
    assert_eq!(world.world_transforms().unwrap()[&child], world.world_transform(child).unwrap());
    assert_eq!(world.reparent(parent, Some(child)).unwrap_err().kind(), codes::PARENT_CYCLE);
    world.despawn(parent).unwrap();
    assert!(world.is_empty());
}

#[test]
fn a_world_does_not_guess_where_a_joint_is() {
    let mut world = World::new();
    let knight = world.spawn("Knight", None).unwrap();
    let helmet = world.spawn("Helmet", Some(knight)).unwrap();
    let plume = world.spawn("Plume", Some(helmet)).unwrap();
    world.insert(helmet, &Joint::default()).unwrap();
    assert_eq!(world.world_transform(knight).unwrap().translation(), Vec3::default());
    for refusal in
        [world.world_transform(helmet).err(), world.world_transform(plume).err(), world.world_transforms().err()]
    {
        assert_eq!(places(&[refusal.unwrap().into()]), ["needs-skeleton /entities/1/components/Joint"]);
    }
}

#[test]
fn a_newer_scene_keeps_its_number_and_its_keys() {
    let text = r#"{"sky":"red","version":5,"entities":[{"id":0,"components":{}}]}"#;
    let loaded = World::load_with(&Scene::from_json(parse(text)).unwrap(), &Context::default()).unwrap();
    assert_eq!(places(&loaded.diagnostics), ["newer-version /version"]);
    assert_eq!(loaded.value.save().as_json().to_string(), text);
}

#[test]
fn a_world_keeps_the_warnings_of_loading_and_instantiating() {
    let mut world = World::load(&scene(r#"{"id":0,"components":{"Camera":{"follow":9}}}"#)).unwrap();
    world.instantiate(&scene(r#"{"id":0,"parent":5}"#), None).unwrap();
    assert_eq!(
        places(&world.warnings()),
        ["dangling-entity /entities/0/components/Camera/follow", "missing-parent /entities/0/parent"]
    );
}

#[test]
fn depth_has_no_limit() {
    let chain: Vec<String> = (0..30_000).map(|id| format!(r#"{{"id":{id},"parent":{}}}"#, id + 1)).collect();
    let mut world = World::load(&scene(&chain.join(","))).unwrap();
    assert_eq!(world.ancestors(Entity::from_index(0)).count(), 29_999);
    assert_eq!(world.world_transforms().unwrap().len(), 30_000);
    world.despawn(Entity::from_index(29_999)).unwrap();
    assert_eq!(world.save().entity_count(), 0);
}

#[test]
fn a_duplicate_goes_to_the_root_and_an_id_that_is_no_integer_is_refused() {
    let world = World::load(&scene(r#"{"id":0},{"id":1,"parent":0},{"id":1,"parent":0}"#)).unwrap();
    assert_eq!(world.roots().map(Entity::id).collect::<Vec<_>>(), [0, 2]);
    let error = World::load(&scene(r#"{"id":0,"parent":"a"}"#)).unwrap_err();
    assert_eq!((error.kind(), error.diagnostic().pointer.as_str()), (codes::WRONG_TYPE, "/entities/0/parent"));
}

#[test]
fn a_handle_in_unknown_data_is_warned_of_when_a_save_moves_it() {
    let mut world = World::new();
    let [gone, _, door] = ["Gone", "Lever", "Door"].map(|name| world.spawn(name, None).unwrap());
    world.set_component(door, "Odd", parse(r#"{"lever":1}"#)).unwrap();
    world.spawn("Child", Some(gone)).unwrap();
    assert_eq!((world.len(), world.warnings()), (4, vec![]));
    world.despawn(gone).unwrap();
    assert_eq!(world.len(), 2);
    assert_eq!(places(&world.warnings()), ["possible-entity-id /entities/1/components/Odd/lever"]);
}

#[test]
fn a_prefab_that_stays_at_another_version_is_refused() {
    for prefab in
        [r#"{"version":5,"entities":[{"id":0}]}"#, r#"{"entities":[{"id":0,"components":{"Collider":"box"}}]}"#]
    {
        let mut world = World::new();
        let refusal = world.instantiate(&Scene::from_json(parse(prefab)).unwrap(), None).unwrap_err();
        assert_eq!((refusal.kind(), world.len()), (codes::MIGRATION_STOPPED, 0));
    }
}

#[test]
fn renumbering_changes_only_the_id_and_parent() {
    let cases = [
        (r#"{"id":1,"n":1.50,"parent":null}"#, r#"{"id":20,"n":1.50,"parent":3}"#),
        (r#"{"parent":1,"\u0069d":1}"#, r#"{"parent":3,"\u0069d":20}"#),
        (r#"{"id":20.0,"parent":1}"#, r#"{"id":20.0,"parent":3}"#),
        (r#"{"id":1,"components":{}}"#, r#"{"id":20,"parent":3,"components":{}}"#),
        (r#"{"id":0,"id":1,"parent":1}"#, r#"{"id":20,"parent":3}"#),
    ];
    for (before, after) in cases {
        let entity = SceneEntity::from(parse(before)).renumbered(Entity::from_id(20), Some(Entity::from_id(3)));
        assert_eq!(entity.as_json().to_string(), after);
    }
}

#[test]
fn an_id_names_its_first_holder_wherever_the_numbering_breaks_off() {
    let entities: Vec<_> = scene(r#"{"id":0},{"id":1},{"id":7},{"id":1},{"id":2},{"id":7}"#).entities().collect();
    let hierarchy = Hierarchy::of(&entities);
    let found = [0, 1, 2, 3, 7, -1].map(|id| hierarchy.value.index_of(Entity::from_id(id)));
    assert_eq!(found, [Some(0), Some(1), Some(4), None, Some(2), None]);
    assert_eq!(places(&hierarchy.diagnostics), ["duplicate-id /entities/3/id", "duplicate-id /entities/5/id"]);
}
