//! Two edits of one curve that would leave its keys unsorted.

use crate::common::Sandbox;

fn effect([one, two]: [f64; 2]) -> String {
    let keys = format!(r#"[{{"t":0,"v":1}},{{"t":{one},"v":2}},{{"t":{two},"v":3}}]"#);
    format!(r#"{{"awaken":"particleEffect","version":1,"id":"puff","effect":{{"sizeCurve":{{"keys":{keys}}}}}}}"#)
}

#[test]
fn they_conflict_in_a_project_and_in_an_effect_file() {
    let sandbox = Sandbox::new();
    for (name, times) in [("base", [0.3, 0.7]), ("ours", [0.6, 0.7]), ("theirs", [0.3, 0.4])] {
        let (project, file) = (format!("{name}.awaken"), format!("{name}.awakenfx"));
        sandbox.write(&file, effect(times));
        sandbox.awaken(&["new", &project]).exits(0);
        sandbox.awaken(&["import", &project, &file]).exits(0);
    }
    for extension in ["awaken", "awakenfx"] {
        let [base, ours, theirs, out] = ["base", "ours", "theirs", "out"].map(|name| format!("{name}.{extension}"));
        let json = sandbox.awaken(&["merge", &base, &ours, &theirs, "-o", &out, "--json"]).exits(1).json();
        assert_eq!([&json["conflicts"][0]["kind"], &json["conflicts"][0]["code"]], ["invalid", "bad-keys"]);
        sandbox.awaken(&["diff", &ours, &out]).exits(0);
    }
}

#[test]
fn unsorted_keys_are_neither_shipped_nor_imported_from_a_package() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    let record = r#"{"id":"embers","sizeCurve":{"keys":[{"t":0.6,"v":1},{"t":0.4,"v":2}]}}"#;
    sandbox.write("game/particles/embers.json", record);
    sandbox.awaken(&["ship", "game", "-o", "game.json"]).exits(2).complains("bad-keys");
    sandbox.awaken(&["export", "game", "particleEffects:embers", "-o", "it.awakenpkg"]).exits(0).complains("bad-keys");
    sandbox.awaken(&["new", "new.awaken"]).exits(0);
    sandbox.awaken(&["import", "new.awaken", "it.awakenpkg"]).exits(2).complains("/particleEffects/embers/sizeCurve");
}
