//! `diff` and `merge` of ship files.

use crate::common::Sandbox;

fn with_two_builds(ending: &str) -> (Sandbox, [String; 2]) {
    let (sandbox, builds) = (Sandbox::with_demo(), ["a", "b"].map(|name| format!("{name}.{ending}")));
    sandbox.awaken(&["ship", "game.awaken", "-o", &builds[0]]).exits(0);
    sandbox.awaken(&["rename", "game.awaken", "sounds:wind", "breeze"]).exits(0);
    sandbox.awaken(&["ship", "game.awaken", "-o", &builds[1]]).exits(0);
    (sandbox, builds)
}

#[test]
fn ship_files_are_compared_by_asset_in_any_form() {
    for ending in ["fg", "awaken.json"] {
        let (sandbox, [a, b]) = with_two_builds(ending);
        sandbox.awaken(&["diff", &a, &b]).exits(1).prints("sounds:breeze renamed from \"wind\"");
        sandbox.awaken(&["ship", "game.awaken", "-o", "c.fg"]).exits(0);
        assert_eq!(sandbox.awaken(&["diff", &b, "c.fg"]).exits(0).stdout, "");
        sandbox.awaken(&["diff", "--outline", &a]).exits(0).prints("sounds:wind");
        sandbox.awaken(&["diff", &a, "game.awaken"]).exits(2).complains("not of one kind");
    }
}

#[test]
fn ship_files_are_not_merged() {
    for ending in ["fg", "awaken.json"] {
        let (sandbox, [a, b]) = with_two_builds(ending);
        let before = sandbox.read(&a);
        sandbox.awaken(&["merge", &a, &a, &b]).exits(2).complains("merge the projects");
        assert!(sandbox.read(&a) == before);
    }
}
