//! `diff --format markdown` and `validate --format github`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::common::{AWAKEN, Run, Sandbox};

const LEVEL: &str = "game/scenes/Level 1.json";

fn unpacked() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    sandbox.write(".git/HEAD", "");
    sandbox
}

fn edit(sandbox: &Sandbox, file: &str, from: &str, to: &str) {
    let text = sandbox.read_text(file);
    assert!(text.contains(from), "{from} is not in {file}");
    sandbox.write(file, text.replacen(from, to, 1));
}

#[test]
fn a_comment_has_the_changes_by_scene_and_the_size_that_ship_gives() {
    let sandbox = unpacked();
    sandbox.copy("demo.awaken", "old.awaken");
    let diff = ["diff", "old.awaken", "game", "--format", "markdown"];
    assert_eq!(sandbox.awaken(&diff).exits(0).stdout, "**No changes.**\n");

    edit(&sandbox, LEVEL, "\"Player\"", "\"Hero\"");
    edit(&sandbox, "game/scripts/Score.ts", "= 0", "= 100");
    edit(&sandbox, "game/materials/gold.json", "0.25", "0.5");
    edit(&sandbox, "game/project.json", "1.25", "1.5");
    sandbox.awaken(&["place", "game", "Coin", "--scene", "Level 2", "--name", "Prize"]).exits(0);
    sandbox.awaken(&["set", "game", "Coin", "--prefab", "Coin", "active=false"]).exits(0);
    let text = sandbox.awaken(&diff).exits(1).stdout;
    insta::assert_snapshot!(text);

    let json = sandbox.awaken(&[&diff[..], &["--json"]].concat()).exits(1).json();
    assert_eq!(json["markdown"], text);
    for (key, project) in [("transferBytesBefore", "old.awaken"), ("transferBytesAfter", "game")] {
        let shipped = sandbox.awaken(&["ship", project, "--precompress", "--dry-run", "--json"]).exits(0).json();
        assert_eq!(json[key].as_u64().unwrap(), shipped["transferBytes"]);
    }
}

#[test]
fn a_comment_does_without_a_size() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["remove", "game.awaken", "materials:gold", "--force", "-o", "broken.awaken"]).exits(0);
    let run = sandbox.awaken(&["diff", "game.awaken", "broken.awaken", "--format", "markdown"]).exits(1);
    run.prints("kB → cannot ship (`missing-asset`).\n");

    sandbox.copy("scenes/level-v4.json", "a.json");
    sandbox.write("b.json", r#"{"version": 4, "entities": []}"#);
    let run = sandbox.awaken(&["diff", "a.json", "b.json", "--format", "markdown"]).exits(1).prints("- Removed `");
    assert!(!run.stdout.contains("size"));
    assert_eq!(sandbox.awaken(&["diff", "a.json", "game.awaken", "--format", "markdown"]).exits(2).stdout, "");
}

#[test]
fn a_diff_names_an_import_and_does_not_print_its_snapshot() {
    let sandbox = Sandbox::with_demo();
    sandbox.copy("reimport/first/crate.gltf", "crate.gltf");
    sandbox.awaken(&["import", "game.awaken", "crate.gltf", "-o", "a.awaken"]).exits(0);
    sandbox.copy("reimport/second-part/crate.gltf", "crate.gltf");
    sandbox.awaken(&["reimport", "a.awaken", "-o", "b.awaken"]).exits(0);
    let snapshot = "importSources: crate.snapshot";
    sandbox.awaken(&["diff", "game.awaken", "a.awaken"]).prints("importSources: crate added (\"crate.gltf\")\n");
    sandbox.awaken(&["diff", "a.awaken", "b.awaken"]).prints(&format!("{snapshot} changed (the model as it was"));
    sandbox.awaken(&["diff", "--outline", "a.awaken"]).prints(&format!("{snapshot} = the model as it was"));
}

/// A workflow command, read as the runner reads it.
#[derive(Debug)]
struct Command {
    name: String,
    properties: BTreeMap<String, String>,
    message: String,
}

/// Those of both streams. None may be of the older form, which starts anywhere in a line.
fn commands(run: &Run) -> Vec<Command> {
    let unescape = |text: &str| text.replace("%0D", "\r").replace("%0A", "\n").replace("%25", "%");
    let mut commands = Vec::new();
    for line in run.stdout.split(['\n', '\r']).chain(run.stderr.split(['\n', '\r'])) {
        let Some((head, message)) = line.trim_start().strip_prefix("::").and_then(|rest| rest.split_once("::")) else {
            assert!(!line.contains("##["), "{line}");
            continue;
        };
        let (name, properties) = head.split_once(' ').unwrap();
        assert!(["error", "warning", "notice"].contains(&name), "{line}");
        let properties = properties.split(',').map(|property| property.split_once('=').unwrap());
        let properties =
            properties.map(|(key, it)| (key.into(), unescape(&it.replace("%3A", ":").replace("%2C", ","))));
        commands.push(Command { name: name.into(), properties: properties.collect(), message: unescape(message) });
    }
    commands
}

fn annotate(sandbox: &Sandbox, files: &[&str], status: i32) -> Vec<Command> {
    commands(&sandbox.awaken(&[&["validate", "--format", "github"], files].concat()).exits(status))
}

/// Requires an error on the line of `file` that holds `text`.
#[track_caller]
fn assert_error_at(sandbox: &Sandbox, commands: &[Command], file: &str, text: &str) {
    let line = sandbox.read_text(file).lines().position(|line| line.contains(text)).unwrap() + 1;
    let place = [Some(&file.to_owned()), Some(&line.to_string())].map(|it| it.cloned());
    let is_there = |it: &Command| ["file", "line"].map(|key| it.properties.get(key).cloned()) == place;
    assert!(commands.iter().any(|it| it.name == "error" && is_there(it)), "{file}:{line} is not in {commands:#?}");
}

#[test]
fn an_annotation_is_on_the_line_of_its_value_however_the_file_is_laid_out() {
    let layouts: [fn(&str) -> String; 4] = [
        str::to_owned,
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{FEFF}{text}"),
        |text| format!("\n\n{}", text.replace("{\n", "{").replace(",\n", "\n\n\t,")),
    ];
    let level = "game/scenes/Été, 100% 門.json";
    for (nth, layout) in layouts.into_iter().enumerate() {
        let sandbox = unpacked();
        std::fs::rename(sandbox.path(LEVEL), sandbox.path(level)).unwrap();
        edit(&sandbox, "game/scenes/index.json", "scenes/Level 1.json", &level["game/".len()..]);
        edit(&sandbox, level, "Player", "Joueur é 🎮");
        let faults = [
            (level, "\"capsule\"", "\"gone\""),
            ("game/materials/turf.json", "\"checker\"", "\"gone\""),
            ("game/meshMaterials.json", "\"chalk\"", "\"gone\""),
            ("game/scripts/index.json", "\"score\"\n", "\"gone\"\n"),
            ("game/project.json", "\"entry\": \"Level 1\"", "\"entry\": \"gone\""),
            ("game/scripts/Controller.ts", "api.tapped()", "gone gone"),
            ("game/scripts/Score.ts", "export const", "import \"./gone\";\nexport const"),
        ];
        for (file, from, to) in faults {
            edit(&sandbox, file, from, to);
            if nth < 3 || file.ends_with(".json") {
                sandbox.write(file, layout(&sandbox.read_text(file)));
            }
        }
        let mut in_subfolder = sandbox.command(AWAKEN);
        in_subfolder.current_dir(sandbox.path("game/scenes")).args(["validate", "..", "--format", "github"]);
        for found in [annotate(&sandbox, &["./game/"], 1), commands(&Run::of(&mut in_subfolder).exits(1))] {
            for (file, _, _) in faults {
                assert_error_at(&sandbox, &found, file, "gone");
            }
        }
    }
}

#[test]
fn a_table_that_is_a_list_is_followed_to_its_files() {
    let sandbox = unpacked();
    let mut index = Vec::new();
    for (id, file) in
        serde_json::from_slice::<BTreeMap<String, Value>>(&sandbox.read("game/materials/index.json")).unwrap()
    {
        edit(&sandbox, &format!("game/materials/{id}.json"), "{", &format!("{{\"id\": \"{id}\","));
        index.push(file);
    }
    sandbox.write("game/materials/index.json", json!(index).to_string());
    edit(&sandbox, "game/materials/turf.json", "\"checker\"", "\"gone\"");
    assert_error_at(&sandbox, &annotate(&sandbox, &["game"], 1), "game/materials/turf.json", "gone");
}

#[test]
fn loose_json_has_a_line_and_a_project_file_has_the_entity() {
    let sandbox = unpacked();
    sandbox.awaken(&["ship", "game", "-o", "ship.json"]).exits(0);
    sandbox.write("ship.json", sandbox.read_text("ship.json").replace(",\"", ",\r\n\""));
    edit(&sandbox, "ship.json", "\"albedo\":\"checker\"", "\"albedo\":\"gone\"");
    sandbox.write("scene.json", sandbox.read_text(LEVEL).replacen("\"capsule\"", "[\"gone\"]", 1));
    let found = annotate(&sandbox, &["ship.json", "scene.json"], 1);
    assert_error_at(&sandbox, &found, "ship.json", "\"gone\"");
    assert_error_at(&sandbox, &found, "scene.json", "gone");
    sandbox.copy("gltf/second-uv.gltf", "model.gltf");
    assert!(annotate(&sandbox, &["model.gltf"], 0)[0].properties.contains_key("line"));

    edit(&sandbox, LEVEL, "\"capsule\"", "\"gone\"");
    sandbox.awaken(&["pack", "game"]).exits(0);
    let found = annotate(&sandbox, &["game.awaken"], 1);
    assert_eq!(json!(found[0].properties), json!({"file": "game.awaken", "title": "missing-asset"}));
    assert!(found[0].message.contains("entity Level 1/Player, /scenes/Level 1/entities/0/"), "{found:?}");
}

#[test]
fn errors_come_first_and_a_flood_of_one_code_hides_no_other() {
    let sandbox = unpacked();
    let entity = |id: usize| json!({"id": id, "name": "E", "parent": 999, "components": {}});
    sandbox.write("flood.json", json!({"version": 4, "entities": Vec::from_iter((0..30).map(entity))}).to_string());
    sandbox.copy("bad/comment.json", "comment.json");
    let found = annotate(&sandbox, &["game", "flood.json", "comment.json"], 1);
    assert_eq!(found.len(), 32);
    assert!(found[..10].iter().any(|it| it.properties["title"] == "json-syntax"), "{found:#?}");
    assert_eq!(found[31].name, "notice");
}

#[test]
fn what_cannot_be_read_is_annotated() {
    let sandbox = unpacked();
    edit(&sandbox, "game/materials/gold.json", "0.25", "gone");
    sandbox.write("empty/notes.txt", "");
    let found = annotate(&sandbox, &["absent.awaken", "game", "empty"], 2);
    assert_error_at(&sandbox, &found, "game/materials/gold.json", "gone");
    let files = Vec::from_iter(found.iter().map(|it| &it.properties["file"]));
    assert_eq!(files, ["absent.awaken", "empty/project.json", "game/materials/gold.json"]);
    sandbox.awaken(&["validate", "game", "--format", "github", "--json"]).exits(2).prints("not JSON");
}

#[test]
fn no_text_of_a_project_starts_a_command() {
    let sandbox = unpacked();
    let text = "a\n::debug::b\r::debug::c ##[debug]d %0A #\u{1b}[m#[debug]";
    edit(&sandbox, LEVEL, "\"Player\"", &json!(text).to_string());
    edit(&sandbox, LEVEL, "\"capsule\"", &json!(text).to_string());
    edit(&sandbox, LEVEL, "\"Checkpoint\"", &json!(text).to_string());
    let found = annotate(&sandbox, &["game"], 1);
    assert_eq!(found.len(), 2);
    assert!(found.iter().all(|it| it.message.contains("%0A") && !it.message.contains("##[")), "{found:#?}");

    // A file that stops the check is quoted too.
    sandbox.write("game/awaken.components.json", json!({text: text}).to_string());
    assert_eq!(annotate(&sandbox, &["game"], 2).len(), 1);
    if cfg!(unix) {
        let name = "::debug::a\n::debug::b,line=9 ##[debug].json";
        assert_eq!(annotate(&sandbox, &[name], 2)[0].properties["file"], name);
        sandbox.copy("bad/comment.json", name);
        assert_error_at(&sandbox, &annotate(&sandbox, &[name], 1), name, "//");
    }
}
