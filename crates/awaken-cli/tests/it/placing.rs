//! `place` and `delete`, as `diff` and `merge` see them.

use std::fs::File;

use crate::common::{AWAKEN, Run, Sandbox};

/// Arguments are separated by `|`.
fn run(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.awaken(&Vec::from_iter(line.split('|')))
}

fn changes(sandbox: &Sandbox, before: &str, after: &str) -> Vec<String> {
    let report = sandbox.awaken(&["diff", before, after, "--json"]).json();
    let line = |change: &serde_json::Value| format!("{} {}", change["op"], change["path"]).replace('"', "");
    report["changes"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_diff_shows_exactly_what_was_placed_and_deleting_it_restores_every_byte() {
    for project in ["game.awaken", "game"] {
        let sandbox = Sandbox::with_demo();
        sandbox.copy("demo.awaken", "old.awaken");
        if project == "game" {
            run(&sandbox, "unpack|game.awaken").exits(0);
        }
        let place =
            format!("place|{project}|Coin|--scene|Level 1|--parent|Island|--at|-1,2,0|--rotate|-90,0,0|--scale|-2");
        run(&sandbox, &format!("{place}|--dry-run")).exits(0).prints("would add 2 entities");
        run(&sandbox, &place).exits(0).prints("Level 1/Island/Coin\n");
        let placed = run(&sandbox, &format!("{place}|--json")).exits(0).json();
        assert_eq!(
            placed["placed"],
            serde_json::json!([{"scene": "Level 1", "id": 12, "path": "Level 1/Island/Coin[2]"}])
        );
        assert_eq!(
            changes(&sandbox, "old.awaken", project),
            ["add Level 1/Island/Coin[1]", "add Level 1/Island/Coin[2]"]
        );
        run(&sandbox, &format!("validate|{project}")).exits(0);

        run(&sandbox, &format!("delete|{project}|Island/Coin")).exits(0).prints("removed 4 entities");
        if project == "game" {
            run(&sandbox, "pack|game").exits(0);
        }
        assert!(sandbox.read("game.awaken") == sandbox.read("old.awaken"));
    }
}

#[test]
fn a_reference_refuses_a_deletion_until_it_is_forced() {
    let sandbox = Sandbox::with_demo();
    let refusal = run(&sandbox, "delete|game.awaken|Flag").exits(2).complains("with --force");
    refusal.complains("Level 1/Player: Script.scripts[1].refs.goal names Level 1/Flag");
    assert_eq!(sandbox.names(), ["game.awaken"]);
    run(&sandbox, "delete|game.awaken|Flag|--force").exits(0).prints("cleared 1 reference");
    let expected = ["change Level 1/Player: Script.scripts[controller].refs.goal", "remove Level 1/Flag"];
    let mut found = changes(&sandbox, "game.awaken.bak", "game.awaken");
    found.sort();
    assert_eq!(found, expected);
    run(&sandbox, "delete|game.awaken|Flag").exits(2).complains("no entity");
}

#[test]
fn following_the_advice_about_kept_ids_closes_the_gaps() {
    let sandbox = Sandbox::with_demo();
    run(&sandbox, "delete|game.awaken|Level 1/Sun")
        .exits(0)
        .complains("keep their ids")
        .complains("awaken.components.json");
    assert_eq!(changes(&sandbox, "game.awaken.bak", "game.awaken"), ["remove Level 1/Sun"]);
    sandbox.write(
        "awaken.components.json",
        r#"{"scripts":[{"name":"pickup","params":[{"name":"value","type":"number"}]}]}"#,
    );
    assert_eq!(run(&sandbox, "delete|game.awaken|Score label").exits(0).stderr, "");
    assert_eq!(run(&sandbox, "place|game.awaken|--scene|Level 1|--json").json()["placed"][0]["id"], 8);
}

#[test]
fn a_list_takes_its_defaults_from_the_flags_in_any_encoding() {
    let sandbox = Sandbox::with_demo();
    let list = "\u{feff}[{\"prefab\":null,\"name\":\"Row\"},\r\n{\"parent\":\"Row\",\"at\":[1,0,0]}]";
    sandbox.write("list.json", Vec::from_iter(list.encode_utf16().flat_map(u16::to_le_bytes)));
    let mut command = sandbox.command(AWAKEN);
    command.args(["place", "game.awaken", "Coin", "--scene", "Cave", "--new-scene", "--from", "-"]);
    Run::of(command.stdin(File::open(sandbox.path("list.json")).unwrap()))
        .exits(0)
        .prints("Cave/Row\n  Cave/Row/Coin\n");
    let again = run(&sandbox, "place|game.awaken|Coin|--scene|Cave|--new-scene|--from|list.json").exits(2);
    again.complains("list.json").complains("/1/parent").complains("\"Cave/Row[2]\"");
    run(&sandbox, "place|game.awaken|Coin|--scene|Cove").exits(2).complains("\"Cave\"").complains("--new-scene");
    run(&sandbox, "place|game.awaken|Coin").exits(2).complains("--scene");
    run(&sandbox, "place|game.awaken|Coin|--parent|Spire|--at|[1, 2, 3]").exits(0).prints("  Level 2/");
    run(&sandbox, "place|game.awaken|Coin|--parent|Sun").exits(2).complains("--scene");
    sandbox.write("list.json", r#"[{"scene": "Cave", "name": "Spire"}, {"parent": "Spire"}]"#);
    run(&sandbox, "place|game.awaken|--from|list.json").exits(2).complains("several scenes");
    run(&sandbox, "place|game.awaken|--prefab|Coin").exits(2);
    run(&sandbox, "place|game.awaken|Coin|--into-prefab|Coin|--parent|Shine")
        .exits(0)
        .prints("prefabs:Coin/Coin/Shine/Coin");
}

#[test]
fn two_peoples_edits_among_namesakes_merge() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("row.json", r#"[{"at":[0,0,0]},{"at":[1,0,0]},{"at":[2,0,0]},{"at":[3,0,0]}]"#);
    run(&sandbox, "place|game.awaken|Coin|--parent|Level 1/Island|--from|row.json").exits(0);
    let ours = ["delete|@|Island/Coin[2]", "place|@|Coin|--scene|Level 1|--at|9,0,0|--name|Ours"];
    let theirs = ["delete|@|Level 1/Sun", "delete|@|Island/Coin[4]", "place|@|Coin|--parent|Level 1/Flag"];
    for (file, lines) in [("ours.awaken", &ours[..]), ("theirs.awaken", &theirs[..])] {
        sandbox.write(file, sandbox.read("game.awaken"));
        for line in lines {
            run(&sandbox, &line.replace('@', file)).exits(0);
        }
    }
    run(&sandbox, "merge|game.awaken|ours.awaken|theirs.awaken|-o|merged.awaken").exits(0);
    let mut found = changes(&sandbox, "game.awaken", "merged.awaken");
    found.sort();
    let expected = [
        "add Level 1/Flag/Coin",
        "add Level 1/Ours",
        "remove Level 1/Island/Coin[2]",
        "remove Level 1/Island/Coin[4]",
        "remove Level 1/Sun",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_merge_keeps_the_gaps_that_a_deletion_needed() {
    let sandbox = Sandbox::with_demo();
    run(&sandbox, "delete|game.awaken|Level 1/Sun|-o|ours.awaken").exits(0).complains("keep their ids");
    run(&sandbox, "place|ours.awaken|--scene|Level 1|--name|Ours").exits(0);
    run(&sandbox, "place|game.awaken|Coin|--parent|Level 1/Flag|-o|theirs.awaken").exits(0);
    run(&sandbox, "merge|game.awaken|ours.awaken|theirs.awaken|-o|merged.awaken").exits(0);
    run(&sandbox, "validate|merged.awaken").exits(0);
    let mut found = changes(&sandbox, "game.awaken", "merged.awaken");
    found.sort();
    assert_eq!(found, ["add Level 1/Flag/Coin", "add Level 1/Ours", "remove Level 1/Sun"]);
    assert_eq!(run(&sandbox, "find|merged.awaken|Flag|--json").json()["entities"][0]["id"], 6);
}
