use serde_json::{Value, json};

use crate::common::{Run, Sandbox};

const ASSETS: usize = 200;

/// A project with many scripts that nothing uses, and the run that imported them.
fn with_many_scripts() -> (Sandbox, Run) {
    let sandbox = Sandbox::new();
    sandbox.awaken(&["new", "game.awaken"]).exits(0);
    for number in 0..ASSETS {
        sandbox.write(&format!("pack/script-{number:03}.ts"), format!("export const n = {number};"));
    }
    let imported = sandbox.awaken(&["import", "game.awaken", "pack"]).exits(0);
    (sandbox, imported)
}

#[track_caller]
fn assert_fits_a_screen(text: &str) {
    assert!(text.lines().count() <= 40 && text.len() < 2000 && text.contains("--verbose"), "{text}");
}

#[test]
fn many_assets_become_a_count_and_the_first_few() {
    let (sandbox, imported) = with_many_scripts();
    assert_fits_a_screen(&imported.prints("added 200 assets").prints("script-000").prints("and 195 more").stdout);
    for words in [
        &["ship", "game.awaken"][..],
        &["deps", "game.awaken"],
        &["export", "game.awaken", "script-*", "-o", "all.awakenpkg"],
        &["remove", "game.awaken", "script-*", "--dry-run"],
        &["unpack", "game.awaken", "--dry-run"],
    ] {
        assert_fits_a_screen(&sandbox.awaken(words).exits(0).stdout);
        let whole = sandbox.awaken(&[words, &["--verbose"]].concat()).exits(0).stdout;
        assert_eq!(whole.matches("script-").count(), ASSETS, "{words:?}");
        assert!(!whole.contains("--verbose"));
    }
}

#[test]
fn a_list_that_is_for_scripts_stays_whole() {
    let (sandbox, _) = with_many_scripts();
    assert_eq!(sandbox.awaken(&["deps", "game.awaken", "--unused"]).exits(0).stdout.lines().count(), ASSETS);
    let shipped = sandbox.awaken(&["ship", "game.awaken", "--json"]).exits(0).json();
    assert_eq!(shipped["leftOut"].as_array().unwrap().len(), ASSETS);
}

#[test]
fn a_flood_of_one_finding_hides_no_other() {
    let mut entities: Vec<Value> = (0..100).map(|id| json!({"id": id, "parent": 1000 + id})).collect();
    entities.push(json!({"id": 100, "components": {"Camera": {"fovDeg": "wide"}}}));
    let sandbox = Sandbox::new();
    sandbox.write("level.json", json!({"version": 4, "entities": entities}).to_string());

    let run = sandbox.awaken(&["validate", "level.json"]).exits(1);
    assert_fits_a_screen(
        &run.prints("wrong-type").prints("and 95 more of error[missing-parent]").prints("101 errors").stdout,
    );
    assert_eq!(sandbox.awaken(&["validate", "level.json", "-v"]).stdout.matches("missing-parent").count(), 100);
}
