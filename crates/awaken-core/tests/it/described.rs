//! What a description of script parameters, maps and `none` makes of a scene.

use awaken_core::{Context, Entity, Registry, Scene, World, validate_scene};

use crate::parse;

fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.register_described(include_bytes!("../../../../testdata/components/scripts-and-maps.json")).unwrap();
    registry
}

/// The entities 0 and 1, and then one with `components`.
fn scene(components: &str) -> Scene {
    let entities = format!(r#"{{"id":0}},{{"id":1}},{{"id":2,"components":{{{components}}}}}"#);
    Scene::from_json(parse(&format!(r#"{{"version":4,"entities":[{entities}]}}"#))).unwrap()
}

fn script(name: &str, params: &str) -> String {
    format!(r#""Script":{{"scripts":[{{"params":{params},"name":"{name}"}}]}}"#)
}

#[test]
fn each_value_is_checked_by_its_description() {
    for (components, wanted) in [
        (script("chase", r#"{"target":1,"route":[0,-1,null],"lives":9,"other":[]}"#), None),
        (script("chase", r#"{"target":9}"#), Some("dangling-entity /Script/scripts/0/params/target")),
        (script("chase", r#"{"lives":"many"}"#), Some("wrong-type /Script/scripts/0/params/lives")),
        (script("flee", r#"{"target":9,"lives":"many"}"#), None),
        (r#""Door":{"lever":-1,"lever2":"any","delay":null,"sounds":{"open":"a"}}"#.into(), None),
        (r#""Door":{"lever":-2}"#.into(), Some("dangling-entity /Door/lever")),
        (r#""Door":{"sounds":{"open":1}}"#.into(), Some("wrong-type /Door/sounds/open")),
        (r#""Collider":{"shapes":[{"ignores":9}]}"#.into(), Some("dangling-entity /Collider/shapes/0/ignores")),
        (r#""Collider":{"shapes":[{"radius":"x"}]}"#.into(), Some("wrong-type /Collider/shapes/0/radius")),
    ] {
        let findings = validate_scene(&scene(&components), &registry());
        let found: Vec<String> = findings
            .iter()
            .map(|it| format!("{} {}", it.code, it.pointer.trim_start_matches("/entities/2/components")))
            .collect();
        assert_eq!(found, Vec::from_iter(wanted), "{components}");
    }
}

#[test]
fn a_world_renumbers_parameters_and_clears_each_reference_in_its_own_way() {
    let mut context = Context::default();
    context.registry = registry();
    let before = scene(&script("chase", r#"{"target":0,"route":[1,0,-1],"lives":1}"#));
    let mut world = World::load_with(&before, &context).unwrap().value;
    world.despawn(Entity::from_id(0)).unwrap();
    let saved = world.save().entities().last().unwrap();
    let params = saved.component("Script").unwrap().pointer("/scripts/0/params").unwrap();
    assert_eq!(params.to_json().to_string(), r#"{"target":null,"route":[0,-1,-1],"lives":1}"#);
    assert_eq!(world.warnings(), []);
}

#[test]
fn a_second_description_adds_to_the_first_and_cannot_change_it() {
    let door = |field: &str| format!(r#"{{"components":[{{"name":"Door","fields":[{field}]}}]}}"#);
    let chase = |param: &str| format!(r#"{{"scripts":[{{"name":"chase","params":[{param}]}}]}}"#);
    let shapes = |of: &str| {
        format!(r#"{{"components":[{{"name":"Collider","fields":[{{"name":"shapes","type":"list","of":{of}}}]}}]}}"#)
    };
    for (file, refusal) in [
        (door(r#"{"name":"lever2","type":"entityRef"}"#), None),
        (door(r#"{"name":"lever"},{"name":"delay","type":"number"}"#), None),
        (chase(r#"{"name":"speed","type":"number"}"#), None),
        (chase(r#"{"name":"target","type":"number"}"#), Some("/scripts/0/params/0: \"target\" is a field already")),
        (door(r#"{"name":"sounds","type":"map","of":{"type":"string"}}"#), Some("/of: \"sounds\" is a field already")),
        (door(r#"{"name":"sounds","type":"entityRefMap"}"#), Some("\"sounds\" is a field already")),
        (shapes(r#"{"type":"record","fields":[{"name":"radius","type":"bool"}]}"#), Some("\"radius\" is a field")),
        (door(r#"{"name":"key","type":"entityRef","none":0}"#), Some("/none: 0 can be an entity's id")),
        (door(r#"{"name":"key","kind":"sounds"}"#), Some("\"kind\" is only for the type asset")),
    ] {
        match (registry().register_described(file.as_bytes()), refusal) {
            (Ok(()), None) => {}
            (Err(error), Some(words)) if error.to_string().contains(words) => {}
            (result, _) => panic!("{file}: {result:?}"),
        }
    }
}
