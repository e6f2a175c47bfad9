//! One change for each thing that a person did to a scene.

use awaken_diff::core::{Context, Scene, codes};
use awaken_diff::{DiffOptions, Op, diff_scenes};

use crate::level::{Level, at, changes, diff, level};

fn meadow() -> Level {
    level(&[
        "Meadow",
        &format!("Meadow/Platform#1 {}", at(1.0)),
        &format!("Meadow/Platform#2 {}", at(2.0)),
        &format!("Meadow/Tree {}", at(3.0)),
        "Cave",
        r#"Camera {"Camera":{"follow":"@Tree"},"Script":{"scripts":[{"name":"pan","params":{"speed":1.5}}]}}"#,
    ])
}

fn scene(text: &str) -> Scene {
    Scene::from_json(text.parse().unwrap()).unwrap()
}

#[test]
fn each_kind_of_edit_is_one_change() {
    let base = meadow();
    let cases = [
        (base.set("Platform#2", "Transform/position/y", "1.4"), "Meadow/Platform[2]: Transform.position.y 0 → 1.4"),
        (
            base.set("Tree", "Transform/position", r#"{"x":4,"y":5,"z":0}"#),
            r#"Meadow/Tree: Transform.position {"x":3,"y":0,"z":0} → {"x":4,"y":5,"z":0}"#,
        ),
        (base.insert(0, "Sky").insert(1, "Sky/Sun"), "Sky added (1 below it)"),
        (base.remove("Platform#1"), "Meadow/Platform[1] removed (Transform, MeshRenderer)"),
        (base.reparent("Tree", Some("Cave")), r#"Cave/Tree moved from "Meadow/Tree""#),
        (base.rename("Tree", "Oak"), r#"Meadow/Oak renamed from "Tree""#),
        (base.rename("Meadow", "Field"), r#"Field renamed from "Meadow""#),
        (base.reorder("Tree", 1), "Meadow/Tree reordered from place 3 to 1"),
        (base.set("Camera", "Camera/follow", r#""@Cave""#), r#"Camera: Camera.follow "Meadow/Tree" → "Cave""#),
        (base.set("Camera", "Script/scripts/0/params/speed", "2"), "Camera: Script.scripts[pan].params.speed 1.5 → 2"),
        (base.set("Cave", "Echo", r#"{"on":true}"#), r#"Cave: Echo added ({"on":true})"#),
    ];
    for (edited, expected) in cases {
        assert_eq!(diff(&base, &edited), [expected]);
    }
}

#[test]
fn a_change_points_into_the_version_that_has_it() {
    let (old, new) = (meadow(), meadow().remove("Platform#1").set("Tree", "MeshRenderer/mesh", r#""oak""#));
    let found: Vec<_> = changes(&old.scene(), &new.scene()).into_iter().map(|it| (it.op, it.pointer)).collect();
    let expected = [(Op::Remove, "/entities/1"), (Op::Change, "/entities/2/components/MeshRenderer/mesh")];
    assert_eq!(found, expected.map(|(op, pointer)| (op, pointer.to_owned())));
}

#[test]
fn ids_key_order_spelling_and_migration_are_no_change() {
    let old = scene(
        r#"{"version":3,"entities":[{"id":0,"name":"A","parent":null,"components":{"Light":{"intensity":2,"range":10}}},
        {"id":1,"name":"B","parent":0,"components":{"Camera":{"follow":0},"Script":{"name":"spin"}}}]}"#,
    );
    let new = scene(
        r#"{"entities":[{"name":"B","id":7,"parent":9,"components":{"Camera":{"follow":9},
        "Script":{"scripts":[{"name":"spin","params":{},"enabled":true}]}}},
        {"id":9,"name":"A","parent":null,"components":{"Light":{"range":1e1,"intensity":2.0}}}],"version":4}"#,
    );
    assert_eq!(changes(&old, &new), []);
}

#[test]
fn a_tolerance_hides_noise_and_nothing_larger() {
    let base = meadow().set("Cave", "Light/color", "[1,0.5,0]");
    let noisy = base.set("Tree", "Transform/position/x", "3.0000001").set("Cave", "Light/color", "[1,0.5000001,0]");
    let mut options = DiffOptions::default();
    options.tolerance = 1e-5;
    let count = |new: &Level| diff_scenes(&base.scene(), &new.scene(), &options, &Context::default()).value.len();
    assert_eq!(diff(&base, &noisy).len(), 2);
    assert_eq!((count(&noisy), count(&noisy.set("Tree", "Transform/position/y", "0.001"))), (0, 1));
}

#[test]
fn integers_past_the_precision_of_a_float_still_differ() {
    let base = meadow().set("Cave", "Save/seed", "9007199254740993");
    let changed = base.set("Cave", "Save/seed", "9007199254740992");
    assert_eq!(diff(&base, &changed), ["Cave: Save.seed 9007199254740993 → 9007199254740992"]);
}

#[test]
fn a_broken_hierarchy_is_compared_with_a_warning() {
    let old = scene(r#"{"version":4,"entities":[{"id":0,"name":"A","parent":5}]}"#);
    let new = scene(r#"{"version":4,"entities":[{"id":0,"name":"A","parent":5,"active":false}]}"#);
    let found = diff_scenes(&old, &new, &DiffOptions::default(), &Context::default());
    assert_eq!(found.value[0].to_string(), "A: active added (false)");
    assert_eq!(found.diagnostics.iter().map(|it| it.code).collect::<Vec<_>>(), [codes::MISSING_PARENT]);
}

#[test]
fn entities_whose_ids_are_not_numbers_are_compared_as_plain_data() {
    let old = scene(r#"{"version":4,"entities":[{"id":"a","parent":null},{"id":"b","parent":null}]}"#);
    let new = scene(r#"{"version":4,"entities":[{"id":"a","parent":null},{"id":"b","parent":"a"}]}"#);
    assert_eq!(
        changes(&old, &new).iter().map(ToString::to_string).collect::<Vec<_>>(),
        [r#"entities[b].parent null → "a""#]
    );
}

#[test]
fn a_long_value_is_shown_where_it_differs() {
    let saying = |end: &str| meadow().set("Cave", "Sign", &format!(r#"{{"text":"{}{end}"}}"#, "é".repeat(200)));
    let lead = "é".repeat(20);
    assert_eq!(diff(&saying("A"), &saying("B")), [format!(r#"Cave: Sign.text …{lead}A" → …{lead}B""#)]);
}
