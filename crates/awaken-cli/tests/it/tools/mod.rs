//! `ship`, `validate`, `deps`, `prune`, `rename` and `remove`.

use awaken_assets::ProjectBundle;
use awaken_assets::records::ScriptAsset;
use serde_json::{Value, json};

use crate::common::{Run, Sandbox};

fn run(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.awaken(&line.split(' ').collect::<Vec<_>>())
}

/// The demo without the mesh of its spire.
fn with_missing_mesh() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    run(&sandbox, "remove game.awaken spire --force -o game.awaken").exits(0).complains("still-used");
    sandbox
}

#[test]
fn ship_writes_either_form_and_says_what_it_left_out() {
    let sandbox = Sandbox::with_demo();
    run(&sandbox, "ship game.awaken --dry-run").exits(0).prints("would write scene.awaken.json");
    assert_eq!(sandbox.names(), ["game.awaken"]);
    run(&sandbox, "ship game.awaken --strict").exits(0).prints("Lantern Isle starts with").prints("dice, align");
    run(&sandbox, "ship game.awaken").exits(0).prints("is unchanged");
    let file: Value = serde_json::from_slice(&sandbox.read("scene.awaken.json")).unwrap();
    assert!(file["compiled"]["score"].as_str().unwrap().starts_with("let total = 0;"));

    let reply = run(&sandbox, "ship game.awaken -o game.FG --textures webp --keep gong --json").exits(0).json();
    assert!(sandbox.read("game.FG").starts_with(&[0x1F, 0x8B]));
    assert_eq!(reply["bytes"], sandbox.read("game.FG").len());
    assert!(reply["assets"].as_array().unwrap().iter().any(|asset| asset["id"] == "sounds:gong"));
    assert_eq!(reply["leftOut"][0], "prefabs:Coin");
    run(&sandbox, "validate scene.awaken.json game.FG --strict").exits(0).prints("game.FG: no problems");
    assert_eq!(run(&sandbox, "info game.FG --json").exits(0).json()["kind"], "ship");
}

#[test]
fn a_failed_export_leaves_the_old_file() {
    let sandbox = with_missing_mesh();
    sandbox.write("scene.awaken.json", "old");
    run(&sandbox, "ship game.awaken").exits(2).complains("meshes:spire");
    run(&sandbox, "ship game.awaken --allow-missing --strict --keep nothing").exits(2).complains("error[strict]");
    run(&sandbox, "ship game.awaken --allow-missing --max-size 1kB")
        .exits(2)
        .complains("error[too-large]: scene.awaken.json");
    run(&sandbox, "ship game.awaken --entry Level").exits(2).complains(r#""Level 1", "Level 2""#);

    let mut project = ProjectBundle::open(sandbox.path("game.awaken")).unwrap();
    project.update("score", |script: &mut ScriptAsset| script.source = "\nlet = ;".into()).unwrap();
    project.save(sandbox.path("typo.awaken")).unwrap();
    run(&sandbox, "ship typo.awaken --allow-missing").exits(2).complains(r#"script "score", line 2, column"#);
    run(&sandbox, "validate typo.awaken").exits(1).prints("error[script-syntax]: typo.awaken: /scripts/score/source");

    assert_eq!(sandbox.read_text("scene.awaken.json"), "old");
    run(&sandbox, "ship game.awaken --allow-missing").exits(0).complains("warning[missing-asset]");
}

#[test]
fn ship_never_writes_over_a_project() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.read("game.awaken");
    run(&sandbox, "ship game.awaken -o ./game.awaken").exits(2).complains("must not replace");
    assert_eq!(sandbox.read("game.awaken"), before);
    run(&sandbox, "unpack game.awaken").exits(0);
    run(&sandbox, "ship game -o game/project.json").exits(2).complains("must not replace");
    run(&sandbox, "ship game.awaken -o game/project.json").exits(2).complains("must not replace");
    run(&sandbox, "ship game -o game/out.json").exits(0);
    run(&sandbox, "ship game.awaken -o game/out.json").exits(0).prints("is unchanged");
}

#[test]
fn validate_exits_by_what_it_finds() {
    let sandbox = with_missing_mesh();
    let findings = &run(&sandbox, "validate game.awaken --ignore unknown-component --json").exits(1).json()["findings"];
    assert_eq!(findings.as_array().unwrap().len(), 1);
    assert_eq!(
        ["severity", "code", "file", "pointer"].map(|key| findings[0][key].as_str().unwrap()),
        ["error", "missing-asset", "game.awaken", "/scenes/Level 2/entities/4/components/MeshRenderer/mesh"]
    );
    run(&sandbox, "validate game.awaken --strict --ignore missing-asset").exits(0);

    sandbox.copy("projects/unfamiliar-v15.awaken", "odd.awaken");
    run(&sandbox, "validate odd.awaken").exits(0).prints("warning[unrecognised-record]");
    run(&sandbox, "validate odd.awaken --strict").exits(1);

    sandbox.write("broken.json", "{\"entities\": [1,]}");
    run(&sandbox, "validate broken.json").exits(1).prints("line 1, column");
    run(&sandbox, "validate absent.awaken game.awaken").exits(2).complains("absent.awaken").prints("1 error");
}

#[test]
fn deps_explains_and_lists() {
    let sandbox = with_missing_mesh();
    run(&sandbox, "deps game.awaken jump --why").exits(0).prints(r#"entity "Player""#).prints("controller, line 9");
    run(&sandbox, "deps game.awaken chalk --why").exits(0).prints("does not ship").prints("meshMaterials:pebble");
    run(&sandbox, "deps game.awaken sparks --why").exits(0).prints("as all particleEffects do");
    run(&sandbox, "deps game.awaken --missing")
        .exits(1)
        .prints(r#"entity "Spire", MeshRenderer.mesh needs meshes:spire"#);
    run(&sandbox, "deps game.awaken --unused --entry-only").exits(0).prints("sounds:gong\n").prints("terrains:dunes\n");
    run(&sandbox, "deps game.awaken jmup").exits(2).complains(r#"did you mean "jump""#);

    let reply = run(&sandbox, "deps game.awaken pebble --json").exits(0).json();
    assert_eq!([&reply["used"], &reply["missing"]], [&json!(["textures:sketch", "materials:chalk"]), &json!([])]);
    let reply = run(&sandbox, "deps game.awaken step1 --why --json").exits(0).json();
    assert_eq!([&reply["chain"][1]["from"], &reply["chain"][1]["line"]], [&json!("scripts:controller"), &json!(10)]);
}

#[test]
fn prune_keeps_a_backup_and_then_has_nothing_to_do() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.read("game.awaken");
    run(&sandbox, "prune game.awaken --dry-run").exits(0).prints("would remove sounds:gong");
    assert_eq!(sandbox.read("game.awaken"), before);
    let reply = run(&sandbox, "prune game.awaken --keep meshes:* --json").exits(0).json();
    assert_eq!(reply["removed"], json!(["clips:crouch", "sounds:gong"]));
    assert_eq!(sandbox.read("game.awaken.bak"), before);
    run(&sandbox, "prune game.awaken --keep pebble").exits(0).prints("nothing to remove");
    assert_eq!(sandbox.names(), ["game.awaken", "game.awaken.bak"]);
    run(&sandbox, "validate game.awaken --strict").exits(0);
}

#[test]
fn rename_and_remove_work_on_a_file_and_on_a_folder() {
    let sandbox = Sandbox::with_demo();
    run(&sandbox, "unpack game.awaken").exits(0);
    for project in ["game.awaken", "game"] {
        let on = |line: &str| run(&sandbox, &line.replace("P", project));
        on("rename P coin meshes:doubloon")
            .exits(0)
            .prints("renamed meshes:coin to meshes:doubloon, with 4 references");
        on("rename P jump hop").exits(0).complains("scripts:controller, line 9");
        on("rename P gold stone").exits(2).complains("materials:stone");
        on("remove P doubloon").exits(2).complains(r#"entity "Coin A""#);
        assert_eq!(
            on("remove P sounds:g* hop --json").exits(0).json()["removed"],
            json!(["sounds:gong", "sounds:hop"])
        );
        on("validate P --strict").exits(0);
    }
    run(&sandbox, "check game.awaken").exits(0);
}
