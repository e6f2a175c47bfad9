//! `diff` and `merge` on files and folders.

use serde_json::json;

use super::*;

/// The demo as `base.awaken`, `ours.awaken` and `theirs.awaken`.
fn three_copies() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["base.awaken", "ours.awaken", "theirs.awaken"] {
        sandbox.copy("demo.awaken", name);
    }
    sandbox
}

fn merge(sandbox: &Sandbox, more: &[&str]) -> crate::common::Run {
    sandbox.awaken(&[&["merge", "base.awaken", "ours.awaken", "theirs.awaken"], more].concat())
}

#[test]
fn diff_exits_with_1_for_a_change_and_gives_it_as_json() {
    let sandbox = three_copies();
    sandbox.copy("projects/demo-v13.awaken", "old.awaken");
    sandbox.awaken(&["unpack", "base.awaken"]).exits(0);
    assert_eq!(sandbox.awaken(&["diff", "old.awaken", "base"]).exits(0).stdout, "");

    set(&sandbox, "ours.awaken", SUN, 4);
    let (path, pointer) = ("Level 1/Sun: Light.intensity", "/scenes/Level 1/entities/2/components/Light/intensity");
    let listed = sandbox.awaken(&["diff", "base", "ours.awaken", "--json"]).exits(1).json();
    let change = json!({
        "op": "change", "kind": "field", "path": path, "pointer": pointer, "before": 3, "after": 4,
        "asset": "scenes:Level 1", "scene": "Level 1", "entity": 2, "component": "Light", "field": "intensity",
    });
    assert_eq!(listed["changes"], json!([change]));
    sandbox.awaken(&["diff", "base", "ours.awaken", "--tolerance", "1"]).exits(0);
}

#[test]
fn diff_compares_loose_scenes_after_migration_and_refuses_what_it_cannot_compare() {
    let sandbox = Sandbox::with_demo();
    sandbox.copy("scenes/level-v3.json", "old.json");
    sandbox.awaken(&["migrate", "old.json", "-o", "new.json"]).exits(0);
    sandbox.awaken(&["diff", "old.json", "new.json"]).exits(0);

    sandbox.write("empty.json", "");
    sandbox.awaken(&["diff", "old.json", "game.awaken"]).exits(2).complains("not of one kind");
    sandbox.awaken(&["diff", "empty.json", "old.json"]).exits(2).complains("error[empty-file]: empty.json");
    sandbox.awaken(&["diff", "old.json", "new.json", "--tolerance", "NaN"]).exits(2).complains("error[usage]");
}

#[test]
fn merge_writes_over_ours_and_keeps_a_backup_unless_told_otherwise() {
    let sandbox = three_copies();
    add(&sandbox, "ours.awaken", "Crab", "Island");
    set(&sandbox, "theirs.awaken", SUN, 4);
    let (before, names) = (sandbox.read("ours.awaken"), sandbox.names());
    merge(&sandbox, &["--dry-run"]).exits(0).prints("would write ours.awaken");
    assert_eq!(sandbox.names(), names);
    merge(&sandbox, &["-o", "out.awaken"]).exits(0);
    assert!(sandbox.read("ours.awaken") == before);

    merge(&sandbox, &[]).exits(0);
    assert!(sandbox.read("ours.awaken.bak") == before && sandbox.read("ours.awaken") == sandbox.read("out.awaken"));
    let expected = ["Level 1/Island/Crab added (no components)", "Level 1/Sun: Light.intensity 3 → 4"];
    assert_eq!(changes_from_demo(&sandbox, "out.awaken"), expected);

    sandbox.awaken(&["unpack", "ours.awaken.bak", "ours"]).exits(0);
    sandbox.awaken(&["merge", "base.awaken", "ours", "theirs.awaken", "-o", "out"]).exits(0);
    assert!(sandbox.path("out/project.json").is_file());
    assert_eq!(changes_from_demo(&sandbox, "out"), expected);
}

#[test]
fn merge_lists_a_conflict_with_its_three_values_and_settles_it_on_request() {
    let sandbox = three_copies();
    set(&sandbox, "ours.awaken", SUN, 4);
    set(&sandbox, "theirs.awaken", SUN, 5);
    let listed = merge(&sandbox, &["-o", "out.awaken", "--json"]).exits(1).json();
    assert_eq!(["base", "ours", "theirs"].map(|key| &listed["conflicts"][0][key]), [3, 4, 5]);
    assert_eq!(changes_from_demo(&sandbox, "out.awaken"), ["Level 1/Sun: Light.intensity 3 → 4"]);

    for choice in [take(&listed, "Sun", "theirs"), "--prefer=theirs".to_owned()] {
        merge(&sandbox, &["-o", "taken.awaken", &choice]).exits(0).prints("Light.intensity: took theirs");
        assert_eq!(changes_from_demo(&sandbox, "taken.awaken"), ["Level 1/Sun: Light.intensity 3 → 5"]);
    }
    merge(&sandbox, &["-o", "none.awaken", "--take", "nothing=ours"]).exits(2).complains("error[unknown-conflict]");
    merge(&sandbox, &["-o", "none.awaken", "--take", "theirs"]).exits(2).complains("3fa9c1=theirs");
    assert!(!sandbox.path("none.awaken").exists());
}
