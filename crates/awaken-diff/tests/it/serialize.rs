//! The keys of changes and conflicts, which the command's `--json` promises.

use awaken_diff::{Conflict, Side};

use crate::level::{changes, level, merge, merge_with, preferring};

fn text(conflict: &Conflict) -> String {
    serde_json::to_string(conflict).unwrap().replace(&conflict.id, "ID")
}

#[test]
fn a_change_has_only_the_values_that_apply() {
    let old = level(&[r#"Sun {"Light":{"range":null}}"#]);
    let new = old.set("Sun", "Light/range", "2.5").add("Moon");
    let found: Vec<_> =
        changes(&old.scene(), &new.scene()).iter().map(|it| serde_json::to_string(it).unwrap()).collect();
    let expected = [
        r#"{"op":"add","kind":"entity","path":"Moon","pointer":"/entities/1","entity":1,"after":{"name":"Moon","components":{}},"detail":"no components"}"#,
        r#"{"op":"change","kind":"field","path":"Sun: Light.range","pointer":"/entities/0/components/Light/range","entity":0,"component":"Light","field":"range","before":null,"after":2.5}"#,
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_conflict_has_only_the_values_that_exist() {
    let base = level(&[r#"Sun {"Light":{}}"#]);
    let merged = merge([&base, &base.set("Sun", "Light/range", "1.5"), &base.set("Sun", "Light/range", "2.5")]);
    let expected = r#"{"id":"ID","kind":"both-added","path":"Sun: Light.range","pointer":"/entities/0/components/Light/range","entity":0,"component":"Light","field":"range","reason":"both sides added it, differently","ours":1.5,"theirs":2.5}"#;
    assert_eq!(text(&merged.conflicts[0]), expected);
    assert_eq!(serde_json::to_string(&[Side::Ours, Side::Theirs]).unwrap(), r#"["ours","theirs"]"#);
}

#[test]
fn an_applications_own_remedy_is_printed_and_serialized_with_the_reason() {
    let base = level(&["Gate", "Guard"]);
    let mut conflict = merge([&base, &base.insert(0, "Sky"), &base.set("Guard", "Patrol/to", "0")]).conflicts.remove(0);
    conflict.remedy = Some("ask us".to_owned());
    let reason = "theirs wrote 0, which may be the id that Gate had before the merge; ask us";
    assert!(text(&conflict).ends_with(&format!(r#""reason":"{reason}","theirs":0}}"#)), "{}", text(&conflict));
    assert!(conflict.to_string().contains(reason));
}

/// Its `kind`, `entity`, `component` and `field`.
fn parts(found: &impl serde::Serialize) -> String {
    let json = serde_json::to_value(found).unwrap();
    let parts = ["kind", "entity", "component", "field"].map(|key| json[key].to_string().replace('"', ""));
    parts.join(" ")
}

#[test]
fn a_conflicts_entity_is_its_id_in_the_result_if_that_has_it() {
    let script = |speed: f64| format!(r#"[{{"name":"Mover","params":{{"speed":{speed}}}}}]"#);
    let base = level(&[r#"Crab {"Light":{"range":0.5}}"#, "Rock", "Gull"]).set("Gull", "Script/scripts", &script(0.5));
    let ours = base.remove("Crab").set("Gull", "Script/scripts", &script(1.5));
    let theirs = base.insert(0, "Sky").insert(0, "Sea").set("Crab", "Light/range", "2.5").set(
        "Gull",
        "Script/scripts",
        &script(2.5),
    );

    let left: Vec<_> = merge([&base, &ours, &theirs]).conflicts.iter().map(parts).collect();
    assert_eq!(left, ["removed-changed null null null", "both-changed 3 Script scripts[Mover].params.speed"]);
    let settled = merge_with([&base, &ours, &theirs], &preferring(Side::Theirs)).settled;
    let settled: Vec<_> = settled.iter().map(|(conflict, _)| parts(conflict)).collect();
    assert_eq!(settled, ["removed-changed 2 null null", "both-changed 4 Script scripts[Mover].params.speed"]);
}

#[test]
fn a_changes_entity_is_its_id_in_the_newer_version_if_that_has_it() {
    let old = level(&[r#"Crab {"Shell":{}}"#, r#"Sun {"Light":{"range":0.5}}"#]);
    let new = old.remove("Crab").set("Sun", "Light/range", "2.5").set("Sun", "my.Glow/size", "1.5");
    let found: Vec<_> = changes(&old.scene(), &new.scene()).iter().map(parts).collect();
    assert_eq!(found, ["entity null null null", "field 0 Light range", "component 0 my.Glow null"]);
}
