//! The budget of a command.

use crate::common::Sandbox;

/// A few bytes for a mesh of 14 MB.
const BALL: &str = r#"{"objects":{"a":{"id":"a","type":"sphere","geometry":{"widthSegments":500,"heightSegments":500}}},
"objectOrder":["a"]}"#;

#[test]
fn the_files_of_one_import_share_a_budget_that_a_flag_raises() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.read("game.awaken");
    let files = ["art/a.yugma.json", "art/b.yugma.json", "art/c.yugma.json"];
    for file in files {
        sandbox.write(file, BALL);
    }
    for paths in [&["art"][..], &files] {
        let run = sandbox.awaken(&[&["import", "game.awaken"], paths].concat()).exits(2);
        run.complains("c.yugma.json").complains("would take 14.0 MB on top of 28.1 MB").complains("--budget MB");
    }
    assert!(sandbox.read("game.awaken") == before);
    sandbox.awaken(&["import", "game.awaken", "art", "--budget", "50"]).exits(0).prints("added prefabs:c");
}
