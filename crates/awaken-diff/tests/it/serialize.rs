//! The keys of changes and conflicts, which the command's `--json` promises.

use awaken_diff::{Conflict, Side};

use crate::level::{changes, level, merge};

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
        r#"{"op":"add","path":"Moon","pointer":"/entities/1","after":{"name":"Moon","components":{}},"detail":"no components"}"#,
        r#"{"op":"change","path":"Sun: Light.range","pointer":"/entities/0/components/Light/range","before":null,"after":2.5}"#,
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_conflict_has_only_the_values_that_exist() {
    let base = level(&[r#"Sun {"Light":{}}"#]);
    let merged = merge([&base, &base.set("Sun", "Light/range", "1.5"), &base.set("Sun", "Light/range", "2.5")]);
    let expected = r#"{"id":"ID","path":"Sun: Light.range","pointer":"/entities/0/components/Light/range","reason":"both sides added it, differently","ours":1.5,"theirs":2.5}"#;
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
