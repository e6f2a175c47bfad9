//! What Git for Windows does differently, as far as any git can be made to do it.

use super::{GAME, assert_all_is_committed, commit, diverge, follow, git, repository, resolve, run};
use crate::common::Sandbox;

#[test]
fn a_missing_version_is_known_by_its_mode_whatever_its_file_is_called() {
    let sandbox = Sandbox::with_demo();
    let added = |null| sandbox.awaken(&["diff", "--git", "g.awaken", null, ".", ".", "game.awaken", "0", "100644"]);
    let expected = added("/dev/null").exits(0).prints("added").stdout;
    for null in ["nul", r"\\.\nul"] {
        assert_eq!(added(null).exits(0).stdout, expected);
    }
}

#[test]
fn a_content_file_that_is_checked_out_with_crlf_is_merged_and_resolved() {
    let sandbox = repository(GAME);
    git(&sandbox, &["config", "core.autocrlf", "true"]);
    let write = |rate: u32, lifetime: u32| {
        let effect = format!(r#""effect": {{ "rate": {rate}, "lifetime": {lifetime} }}"#);
        sandbox.write(
            "e.awakenfx",
            format!("{{\r\n\"awaken\": \"particleEffect\",\r\n\"id\": \"e\",\r\n{effect}\r\n}}\r\n"),
        );
    };
    write(1, 1);
    commit(&sandbox);
    diverge(&sandbox, || write(2, 5), || write(3, 1));
    run(&sandbox, "git", &["merge", "other"]).exits(1);
    assert!(sandbox.read_text("e.awakenfx").contains("\r\n"));

    let resolved = resolve(&sandbox, &["e.awakenfx", "--prefer", "theirs"]).exits(0);
    follow(&sandbox, &resolved.stdout).exits(0);
    assert_all_is_committed(&sandbox);
    let merged: serde_json::Value = serde_json::from_slice(&sandbox.read("e.awakenfx")).unwrap();
    assert_eq!(merged["effect"], serde_json::json!({ "rate": 3, "lifetime": 5 }));
}
