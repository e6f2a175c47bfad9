//! Deleting entities.

use awaken_assets::core::{Context, FieldSpec, FieldType, Json, Outcome, World};
use awaken_assets::edit::{DeleteOptions, Deleted, Selector};
use awaken_assets::{ProjectBundle, Result};

use super::place::{entities, game};
use crate::common::{codes, demo, project};

fn delete_with(project: &mut ProjectBundle, path: &str, force: bool, context: &Context) -> Result<Outcome<Deleted>> {
    let mut options = DeleteOptions::default();
    options.force = force;
    project.delete_entities(&Selector::new(path), &options, context)
}

fn delete(project: &mut ProjectBundle, path: &str) -> Outcome<Deleted> {
    delete_with(project, path, false, &Context::default()).unwrap()
}

fn ids(project: &ProjectBundle) -> Vec<i64> {
    project.scene("L").unwrap().entities().map(|entity| entity.id().unwrap().id()).collect()
}

/// Entities A to D, of which A has these components.
fn four(components: &str) -> ProjectBundle {
    let rest = r#"{"id":1,"name":"B"},{"id":2,"name":"C"},{"id":3,"name":"D"}"#;
    game(&format!(r#"{{"id":0,"name":"A","components":{components}}},{rest}"#), "")
}

#[test]
fn a_subtree_goes_and_references_follow_the_rest() {
    let level = r#"{"id":0,"name":"Eye","parent":3,"components":{"Camera":{"follow":4,"near":0.10}}},
        {"id":1,"name":"Leaf","parent":2,"components":{"Camera":{"follow":2}}},{"id":2,"name":"Tree"},
        {"id":3,"name":"\ud83d"},{"id":4,"name":"Hero"}"#;
    let mut game = game(level, "");
    let deleted = delete(&mut game, "Tree");
    assert_eq!(Vec::from_iter(deleted.value.removed.iter().map(|it| &it.path)), ["L/Tree/Leaf", "L/Tree"]);
    let expected = [
        r#"{"id":0,"name":"Eye","parent":1,"components":{"Camera":{"follow":2,"near":0.10}}}"#,
        r#"{"id":1,"name":"\ud83d"}"#,
        r#"{"id":2,"name":"Hero"}"#,
    ];
    assert_eq!((entities(&game.scene("L").unwrap()), deleted.diagnostics), (expected.map(String::from).into(), vec![]));
}

#[test]
fn a_reference_refuses_and_force_clears_it_as_a_world_does() {
    let mut context = Context::default();
    let targets = FieldSpec::new("to", FieldType::List(FieldType::EntityRefOr(-1).into()), Json::NULL);
    context.registry.register_fields("Wire", vec![targets]);
    let mut game = four(r#"{"Wire":{"to":[3,1,-1]},"Camera":{"follow":1}}"#);
    let before = game.scene("L").unwrap();
    let refusal = delete_with(&mut game, "B", false, &context).unwrap_err().to_string();
    assert!(refusal.contains("L/A: Wire.to[2] names L/B\n  L/A: Camera.follow names L/B"), "{refusal}");
    assert_eq!(game.scene("L").unwrap(), before);

    assert_eq!(delete_with(&mut game, "B", true, &context).unwrap().value.cleared.len(), 2);
    let after = entities(&game.scene("L").unwrap());
    assert!(after[0].contains(r#"{"Wire":{"to":[2,-1,-1]},"Camera":{"follow":null}}"#));
    let mut world = World::load_with(&before, &context).unwrap().value;
    world.despawn(world.find("B").unwrap()).unwrap();
    assert_eq!(after, entities(&world.save()));
}

#[test]
fn a_refusal_in_one_scene_spares_the_others() {
    let scene = |follow| {
        format!(r#"{{"entities":[{{"id":0,"name":"A"}},{{"id":1,"components":{{"Camera":{{"follow":{follow}}}}}}}]}}"#)
    };
    let mut game = project(&format!(r#"{{"scenes":{{"K":{},"L":{}}}}}"#, scene(1), scene(0)));
    let before = game.as_json().to_string();
    assert_eq!(delete_with(&mut game, "A", false, &Context::default()).unwrap_err().kind().name(), "still-used");
    assert_eq!(game.as_json().to_string(), before);
}

#[test]
fn ids_stay_where_renumbering_could_change_what_a_number_means() {
    let cases: [(&str, [i64; 3], &[&str]); 14] = [
        (r#"{"Door":{"lever":2}}"#, [0, 2, 3], &["possible-entity-id"]),
        (r#"{"Door":{"lever":1}}"#, [0, 2, 3], &["possible-entity-id", "possible-entity-id"]),
        (r#"{"Door":{"levers":[-1,3]}}"#, [0, 2, 3], &["possible-entity-id"]),
        (r#"{"gltf":{"extras":{"lever":2}}}"#, [0, 2, 3], &["possible-entity-id"]),
        (r#"{"Camera":{"follow":9}}"#, [0, 2, 3], &["ids-kept"]),
        (r#"{"Door":{"lever":0}}"#, [0, 1, 2], &[]),
        (r#"{"Door":{"stops":[[2,0.5],[3,-1.5]]}}"#, [0, 2, 3], &["possible-entity-id"]),
        (r#"{"Door":{"stops":[{"to":2},{"to":26}]}}"#, [0, 2, 3], &["possible-entity-id"]),
        (r#"{"Door":{"says":{"2":"hi"}}}"#, [0, 2, 3], &["possible-entity-id"]),
        (r#"{"Light":{"2":0.5}}"#, [0, 2, 3], &["possible-entity-id"]),
        (r#"{"Door":{"stops":[{"wait":2},{"wait":0.5}]}}"#, [0, 1, 2], &[]),
        (r#"{"Door":{"stops":[90,0.5]}}"#, [0, 1, 2], &[]),
        (r#"{"Door":{"at":{"x":1,"y":2,"z":3}}}"#, [0, 1, 2], &[]),
        (r#"{"rig":{"object":2,"scene":"L"}}"#, [0, 1, 2], &[]),
    ];
    for (components, expected, notes) in cases {
        let mut game = four(components);
        let deleted = delete(&mut game, "B");
        assert_eq!((ids(&game), codes(&deleted.diagnostics)), (expected.into(), notes.into()), "{components}");
        assert!(entities(&game.scene("L").unwrap())[0].contains(components));
    }
}

#[test]
fn a_later_deletion_gives_nobody_the_deleted_id_until_the_field_is_described() {
    let mut game = four(r#"{"Door":{"lever":1}}"#);
    delete(&mut game, "B").report_to(&mut Vec::new());
    delete(&mut game, "C").report_to(&mut Vec::new());
    assert_eq!(ids(&game), [0, 3]);

    let mut game = four(r#"{"Door":{"lever":3}}"#);
    delete(&mut game, "B").report_to(&mut Vec::new());
    let mut context = Context::default();
    context.registry.register_fields("Door", vec![FieldSpec::new("lever", FieldType::EntityRef, Json::NULL)]);
    assert_eq!(delete_with(&mut game, "C", false, &context).unwrap().diagnostics, []);
    assert_eq!(ids(&game), [0, 1]);
    assert!(entities(&game.scene("L").unwrap())[0].contains(r#""lever":1"#));
}

#[test]
fn a_number_among_the_scenes_own_keys_may_be_an_id_too() {
    let mut game = project(r#"{"scenes":{"L":{"version":4,"camera":1,"entities":[{"id":0,"name":"A"},{"id":1}]}}}"#);
    assert_eq!(delete(&mut game, "A").diagnostics[0].pointer, "/scenes/L/camera");
    assert_eq!(ids(&game), [1]);
}

#[test]
fn what_hangs_from_an_animators_joints_goes_with_it() {
    let deleted = delete(&mut demo(), "Guide").value;
    assert_eq!(Vec::from_iter(deleted.removed.iter().map(|it| &it.path)), ["Level 1/Guide", "Level 1/Guide/Lantern"]);
}

#[test]
fn a_broken_hierarchy_is_neither_mended_nor_made_worse() {
    let mut cycle = game(r#"{"id":0,"name":"A","parent":1},{"id":1,"name":"B","parent":0},{"id":2}"#, "");
    assert_eq!(delete(&mut cycle, "B").value.removed.len(), 2);

    let mut orphan = game(r#"{"id":0,"name":"A"},{"id":2,"parent":1},{"id":2},{"id":3}"#, "");
    let before = entities(&orphan.scene("L").unwrap());
    assert_eq!(codes(&delete(&mut orphan, "A").diagnostics), ["ids-kept"]);
    assert_eq!(entities(&orphan.scene("L").unwrap()), before[1..]);

    let mut lettered = game(r#"{"id":0,"name":"A"},{"id":1,"parent":"0"}"#, "");
    let refusal = delete_with(&mut lettered, "A", false, &Context::default()).unwrap_err();
    assert_eq!(refusal.diagnostic().pointer, "/scenes/L/entities/1/parent");
}

#[test]
fn depth_has_no_limit() {
    let chain: Vec<String> = (1..30_000).map(|id| format!(r#"{{"id":{id},"parent":{}}}"#, id - 1)).collect();
    let mut game = game(&format!(r#"{{"id":0,"name":"Top"}},{}"#, chain.join(",")), "");
    assert_eq!(delete(&mut game, "Top").value.removed.len(), 30_000);
}

#[test]
fn an_absent_reference_names_what_its_default_does() {
    let mut context = Context::default();
    let lever = || vec![FieldSpec::new("lever", FieldType::EntityRef, 2.into())];
    context.registry.register_fields("Door", lever());
    context.registry.register_script("s", lever());
    for components in [r#"{"Door":{}}"#, r#"{"Script":{"scripts":[{"name":"s"}]}}"#] {
        let mut game = four(components);
        assert_eq!(codes(&delete_with(&mut game, "B", false, &context).unwrap().diagnostics), ["ids-kept"]);
        assert_eq!(ids(&game), [0, 2, 3]);
        assert!(entities(&game.scene("L").unwrap())[0].contains(components));

        let refusal = delete_with(&mut game, "C", false, &context).unwrap_err().to_string();
        assert!(refusal.contains(".lever names L/C"), "{refusal}");
        assert_eq!(delete_with(&mut game, "C", true, &context).unwrap().value.cleared.len(), 1);
        assert!(entities(&game.scene("L").unwrap())[0].contains(r#"{"lever":null}"#));
    }
}
