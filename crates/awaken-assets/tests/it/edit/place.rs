//! Placing prefabs and empty entities.

use std::path::Path;

use awaken_assets::core::{Context, Matrix, Outcome, Quat, Scene, SceneTree, Vec3, World};
use awaken_assets::edit::{PlaceOptions, Placed, Placement, find_entity};
use awaken_assets::{ProjectBundle, Result, SceneId};

use crate::common::{codes, project};

/// Its ids are no positions, and a child comes before its parent.
const TOWER: &str = r#"{"id":7,"name":"Eye","parent":3,"components":{"Camera":{"follow":3,"near":0.10}}},
    {"id":3,"name":"Tower","components":{"Script":{"scripts":[{"name":"s","refs":{"eye":7,"none":null}}]}}}"#;

pub(super) fn game(level: &str, prefab: &str) -> ProjectBundle {
    project(&format!(
        r#"{{"scenes":{{"L":{{"version":4,"entities":[{level}]}}}},"prefabs":{{"P":{{"version":4,"entities":[{prefab}]}}}},
            "scripts":{{"s":{{"name":"s","source":""}}}}}}"#
    ))
}

pub(super) fn entities(scene: &Scene) -> Vec<String> {
    scene.entities().map(|entity| entity.as_json().to_string()).collect()
}

fn place(project: &mut ProjectBundle, list: &str) -> Result<Outcome<Placed>> {
    let context = Context::default();
    let list = Placement::read_list(list.as_bytes(), Path::new("list.json"), &Placement::default(), &context)?;
    let mut options = PlaceOptions::default();
    options.new_scene = true;
    project.place(&list.value, &options, &context)
}

fn paths(placed: &Placed) -> Vec<&str> {
    placed.roots.iter().map(|root| root.path.as_str()).collect()
}

#[test]
fn references_point_into_each_copy_and_nothing_else_changes() {
    let old = r#"{"id":0,"name":"\ud83d","n":1.50,"components":{"Camera":{"follow":0}}}"#;
    let mut game = game(old, TOWER);
    let placed =
        place(&mut game, r#"[{"prefab":"P"},{"prefab":"P","parent":"Eye","name":"Top","at":[0,2,0]}]"#).unwrap();
    assert_eq!((paths(&placed.value), placed.diagnostics), (vec!["L/Tower", "L/Tower/Eye/Top"], vec![]));
    let script = |eye| format!(r#""Script":{{"scripts":[{{"name":"s","refs":{{"eye":{eye},"none":null}}}}]}}"#);
    let expected = [
        old.to_owned(),
        r#"{"id":1,"name":"Eye","parent":2,"components":{"Camera":{"follow":2,"near":0.10}}}"#.to_owned(),
        format!(r#"{{"id":2,"name":"Tower","components":{{{}}}}}"#, script(1)),
        r#"{"id":3,"name":"Eye","parent":4,"components":{"Camera":{"follow":4,"near":0.10}}}"#.to_owned(),
    ];
    let found = entities(&game.scene("L").unwrap());
    assert_eq!(found[..4], expected);
    assert!(found[4].starts_with(&format!(r#"{{"id":4,"name":"Top","parent":1,"components":{{{},"#, script(3))));
}

#[test]
fn a_copy_stands_where_the_whole_prefab_would_under_the_placement() {
    let lying = r#"{"x":-0.70710677,"y":0,"z":0,"w":0.70710677}"#;
    let askew = r#"{"x":0,"y":0.3826834323650898,"z":0,"w":0.9238795325112867}"#;
    let root = |id, rotation| {
        let transform =
            format!(r#"{{"position":{{"x":1,"y":2}},"rotation":{rotation},"scale":{{"x":0.01,"y":0.02,"z":0.03}}}}"#);
        format!(r#"{{"id":{id},"name":"R{id}","components":{{"Transform":{transform}}}}}"#)
    };
    let cases = [
        (root(0, askew), [2.0, 2.0, 2.0], "L/R0"),
        (root(0, lying), [-2.0, 3.0, 4.0], "L/R0"),
        (root(0, askew), [2.0, 3.0, 4.0], "L/P"),
        (format!("{},{}", root(0, lying), root(1, askew)), [2.0, 2.0, 2.0], "L/P"),
    ];
    for (prefab, scale, path) in cases {
        let mut game = game("", &prefab);
        let list = format!(r#"[{{"prefab":"P","at":"-1,0,2","rotate":{{"x":10,"y":90}},"scale":{scale:?}}}]"#);
        assert_eq!(paths(&place(&mut game, &list).unwrap().value), [path]);
        let turn = Quat::from_euler_degrees(Vec3::new(10.0, 90.0, 0.0));
        let placement = Matrix::compose(scale.into(), turn, Vec3::new(-1.0, 0.0, 2.0));
        let [prefab, level] = [game.prefab("P"), game.scene("L")].map(|scene| World::load(&scene.unwrap()).unwrap());
        for root in prefab.roots() {
            let expected = placement * prefab.world_transform(root).unwrap();
            let found = level.world_transform(level.find(&prefab.name(root).unwrap()).unwrap()).unwrap();
            for point in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z] {
                assert!(found.transform_point(point).distance(expected.transform_point(point)) < 1e-6, "{list}");
            }
        }
    }
}

#[test]
fn a_broken_reference_does_not_come_to_name_a_new_entity() {
    let mut game = game(r#"{"id":0,"components":{"Camera":{"follow":2}}},{"id":1,"parent":4}"#, TOWER);
    place(&mut game, r#"[{"prefab":"P"}]"#).unwrap().report_to(&mut Vec::new());
    let ids: Vec<i64> = game.scene("L").unwrap().entities().map(|entity| entity.id().unwrap().id()).collect();
    assert_eq!(ids, [0, 1, 3, 5]);
}

#[test]
fn what_is_wrong_or_unknown_in_a_prefab_is_said_once() {
    let components =
        r#"{"Camera":{"follow":9},"MeshRenderer":{"mesh":"gone"},"Door":{"lever":0,"hp":100},"rig":{"object":0}}"#;
    let mut game = game(r#"{"id":9}"#, &format!(r#"{{"id":0,"components":{components}}}"#));
    let placed = place(&mut game, r#"[{"prefab":"P","scene":"L"},{"prefab":"P","scene":"New"}]"#).unwrap();
    assert_eq!(codes(&placed.diagnostics)[2..], ["dangling-entity", "missing-asset", "possible-entity-id"]);
    assert_eq!(placed.diagnostics[4].pointer, "/prefabs/P/entities/0/components/Door/lever");
    assert!(entities(&game.scene("L").unwrap())[1].contains(r#""follow":null"#));
}

#[test]
fn a_parent_is_found_as_a_selector_would_find_it_in_the_scene_so_far() {
    let level = r#"{"id":0,"name":"A"},{"id":1,"name":"B","parent":0},{"id":2,"name":"B","parent":0},{"id":3,"name":"é"},
        {"id":4,"name":"a/b","parent":3},{"id":5,"name":"B","parent":4}"#;
    let earlier = r#"{"name":"B","parent":"A"},{"name":"A"},{"name":"C","parent":"A[2]"}"#;
    let mut so_far = game(level, TOWER);
    place(&mut so_far, &format!("[{earlier}]")).unwrap().report_to(&mut Vec::new());
    let tree = SceneTree::of(&so_far.scene("L").unwrap()).value;
    let paths = [
        "A",
        "A[1]",
        "A[3]",
        "B",
        "B[1]",
        "B[3]",
        "C",
        "/C",
        "A/B",
        "A/B[2]",
        "L/A[1]/B[3]",
        "A/C",
        "*/C",
        "**/C",
        "C*",
        "*[3]",
        "e\u{301}",
        "a/b",
        "é/**/B",
        "A[2]/**",
        "Z",
    ];
    let mut found_count = 0;
    for path in paths {
        let mut game = game(level, TOWER);
        let placed = place(&mut game, &format!(r#"[{earlier},{{"parent":"{path}"}}]"#));
        let found = placed.map(|_| game.scene("L").unwrap().entities().last().unwrap().parent().unwrap().id() as usize);
        let expected = find_entity(&SceneId::Library("L".into()), &tree, path);
        found_count += usize::from(found.is_ok());
        assert_eq!(found.map_err(|error| error.kind()), expected.map_err(|error| error.kind()), "{path}");
    }
    assert_eq!(found_count, 14);
}

#[test]
fn a_bad_item_is_named_and_nothing_is_placed() {
    let cases = [
        (r#"{"rotat":[0,0,0]}"#, "misspelt-field /1/rotat", "rotate"),
        (r#"{"at":{"X":1}}"#, "misspelt-field /1/at/X", "\"x\""),
        (r#"{"at":[1,2]}"#, "wrong-type /1/at", "3 values"),
        (r#"{"at":"1,NaN,2"}"#, "wrong-type /1/at", "three numbers"),
        (r#"{"scale":1e999}"#, "wrong-type /1/scale", "finite"),
        (r#"{"prefab":"p"}"#, "not-found /1/prefab", "\"P\""),
        (r#"{"prefab":"P","scene":"L","scale":1e308}"#, "not-finite /1/scale", "smaller"),
        (r#"{"scene":"L","parent":"Twin"}"#, "ambiguous-entity /1/parent", "L/Twin[2]"),
        (r#"{"scene":"L","parent":"Twin[2]"}"#, "duplicate-id /1/parent", "no id of its own"),
        (r#"{"scene":""}"#, "bad-new-id /1/scene", "empty"),
        ("3", "wrong-type /1", "a placement"),
    ];
    for (item, place_of_error, text) in cases {
        let prefab = r#"{"id":0,"components":{"Transform":{"scale":{"x":10,"y":1,"z":1}}}}"#;
        let mut game = game(r#"{"id":0,"name":"Twin"},{"id":0,"name":"Twin"}"#, prefab);
        let before = game.as_json().to_string();
        let error = place(&mut game, &format!(r#"[{{"prefab":"P","scene":"L"}},{item}]"#)).unwrap_err();
        assert_eq!(format!("{} {}", error.kind(), error.diagnostic().pointer), place_of_error);
        assert!(error.to_string().contains(text) && error.to_string().contains("list.json"), "{error}");
        assert_eq!(game.as_json().to_string(), before);
    }
}

#[test]
fn a_new_scene_leaves_the_game_a_start() {
    let mut empty = ProjectBundle::new();
    assert_eq!(place(&mut empty, "[{}]").unwrap_err().kind().name(), "no-target-scene");
    assert_eq!(codes(&place(&mut empty, r#"[{"scene":"A"},{"scene":"B"}]"#).unwrap().diagnostics), ["entry-set"]);
    assert_eq!(codes(&place(&mut empty, r#"[{"scene":"A"}]"#).unwrap().diagnostics), ["scene-exists"]);
    assert_eq!((empty.entry().unwrap().as_ref(), empty.scene("A").unwrap().entity_count()), ("A", 2));

    let mut one = game("", TOWER);
    assert_eq!(paths(&place(&mut one, r#"[{"scene":"New"}]"#).unwrap().value), ["New/Entity"]);
    assert_eq!(one.entry().unwrap(), "L");
}

#[test]
fn an_open_scene_outside_the_library_takes_copies_and_one_of_another_version_does_not() {
    let with_open = |scene| project(&format!(r#"{{"scene":{scene},"prefabs":{{"P":{{"entities":[{{"id":0}}]}}}}}}"#));
    let mut open = with_open(r#"{"entities":[]}"#);
    assert_eq!(paths(&place(&mut open, r#"[{"prefab":"P"}]"#).unwrap().value), ["(open scene)/(unnamed)"]);
    assert_eq!(open.open_scene().unwrap().entity_count(), 1);
    for scene in [r#"{"version":5,"entities":[]}"#, r#"{"entities":[{"id":0,"components":{"Collider":"box"}}]}"#] {
        assert_eq!(place(&mut with_open(scene), r#"[{"prefab":"P"}]"#).unwrap_err().kind().name(), "migration-stopped");
    }
}
