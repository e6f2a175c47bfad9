//! What `ship` refuses, and what it keeps from players.

use serde_json::{Value, json};

use crate::common::{AWAKEN, Run, Sandbox};

#[test]
fn a_missing_reference_stops_it_until_it_is_allowed() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["remove", "game.awaken", "meshes:coin", "--force"]).exits(0);
    sandbox.awaken(&["ship", "game.awaken"]).exits(2).complains("meshes:coin").complains("--allow-missing");
    assert!(!sandbox.path("scene.awaken.json").exists());
    sandbox.awaken(&["ship", "game.awaken", "--allow-missing"]).exits(0).complains("warning[missing-asset]");
}

#[test]
fn an_open_conflict_in_the_folder_or_the_file_stops_it() {
    for (project, path) in [("game", "game/scripts/Score.ts"), ("game.awaken", "game.awaken")] {
        let sandbox = Sandbox::with_demo();
        let git = |args: &[&str]| Run::of(sandbox.command("git").args(args)).exits(0).stdout;
        sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
        git(&["init", "--quiet"]);
        sandbox.awaken(&["ship", project]).exits(0);
        let blob = git(&["hash-object", "-w", path]);
        let make_conflict = |path: &str| {
            sandbox.write("stages", [2, 3].map(|stage| format!("100644 {} {stage}\t{path}\n", blob.trim())).concat());
            let stages = std::fs::File::open(sandbox.path("stages")).unwrap();
            Run::of(sandbox.command("git").args(["update-index", "--index-info"]).stdin(stages)).exits(0);
        };
        make_conflict("game/README.md");
        sandbox.awaken(&["ship", project]).exits(0);
        make_conflict(path);
        sandbox
            .awaken(&["ship", project])
            .exits(2)
            .complains("error[git]")
            .complains(&format!("`awaken resolve \"{project}\"`"));
    }
}

#[test]
fn a_stopped_merge_stops_it_even_where_git_cannot_be_asked() {
    let sandbox = Sandbox::with_demo();
    let without_git = || Run::of(sandbox.command(AWAKEN).args(["ship", "game.awaken"]).env("PATH", ""));
    sandbox.write(".git/HEAD", "ref: refs/heads/main");
    without_git().exits(0);
    sandbox.write(".git/MERGE_HEAD", "0");
    without_git().exits(2).complains("a merge has stopped");
}

#[test]
fn no_converter_leaves_its_own_data_in_the_game() {
    for name in ["level.glb", "level.vitscnj", "level.yugma.json", "level.rigscene"] {
        let sandbox = Sandbox::with_demo();
        sandbox.awaken(&["convert", "game.awaken", name]).exits(0);
        sandbox.awaken(&["convert", name, "back.awaken"]).exits(0);
        sandbox.awaken(&["ship", "back.awaken", "--allow-missing"]).exits(0);
        let has_key = |file: &str| {
            let text = String::from_utf8_lossy(&sandbox.read(file)).into_owned();
            ["gltf", "bg2", "yugma", "rig"].iter().any(|key| text.contains(&format!("\"{key}\":")))
        };
        assert!(has_key("back.awaken") || name == "level.glb", "{name}");
        assert!(!has_key("scene.awaken.json"), "{name}");
    }
}

#[test]
fn the_settings_of_optimize_need_it() {
    let sandbox = Sandbox::with_demo();
    for command in ["ship", "report"] {
        for (flag, good, bad) in
            [("--clip-error", "0.5%", "much"), ("--max-texture", "4", "0"), ("--texture-quality", "50", "101")]
        {
            sandbox.awaken(&[command, "game.awaken", flag, good]).exits(2).complains("--optimize");
            sandbox.awaken(&[command, "game.awaken", "--optimize", flag, bad]).exits(2).complains(flag);
        }
    }
    assert_eq!(sandbox.names(), ["game.awaken"]);
}

#[test]
fn the_settings_reach_their_steps() {
    let sandbox = Sandbox::with_demo();
    let shipped = |flags: &[&str]| {
        sandbox.awaken(&[&["ship", "game.awaken"], flags].concat()).exits(0);
        serde_json::from_slice::<Value>(&sandbox.read("scene.awaken.json")).unwrap()
    };
    let small = shipped(&["--optimize", "--max-texture", "2", "--textures", "png"]);
    for texture in small["textures"].as_object().unwrap().values() {
        assert_eq!((&texture["width"], &texture["mime"]), (&json!(2), &json!("image/png")));
    }
    let keys = |percent| shipped(&["--optimize", "--clip-error", percent])["clips"]["sway"].to_string().len();
    assert!(keys("50%") < keys("0.1"));
    assert_ne!(small["scripts"]["score"]["source"], "");
    assert_eq!(shipped(&["--strip-sources"])["scripts"]["score"]["source"], "");
}

#[test]
fn it_says_what_is_downloaded_and_keeps_to_a_budget() {
    let sandbox = Sandbox::with_demo();
    let ship = |flags: &[&str]| sandbox.awaken(&[&["ship", "game.awaken", "-o", "a.awks"], flags].concat());
    ship(&["--precompress", "--dry-run"]).exits(0).prints("would write a.awks.gz\nwould write a.awks.br");
    ship(&["--precompress", "--max-transfer", "1kB"]).exits(2).complains("too-large").complains("--optimize");
    assert_eq!(sandbox.names(), ["game.awaken"]);

    let reply = ship(&["--optimize", "--precompress", "--json"]).exits(0).json();
    assert_eq!(reply["transferBytes"], sandbox.read("a.awks.gz").len());
    assert_eq!(reply["brotliBytes"], sandbox.read("a.awks.br").len());
    let kinds = reply["savings"]["kinds"].as_array().unwrap();
    let compiled = kinds.iter().find(|row| row["kind"] == "compiled").unwrap();
    assert!(compiled["after"].as_u64() < compiled["before"].as_u64());
    ship(&["--optimize", "--precompress"]).exits(0).prints("with brotli").prints("a.awks.br is unchanged");

    ship(&["--dry-run"]).exits(0).prints("would remove a.awks.gz");
    assert_eq!(sandbox.names(), ["a.awks", "a.awks.br", "a.awks.gz", "game.awaken"]);
    assert_eq!(ship(&["--json"]).exits(0).json()["removed"], json!(["a.awks.gz", "a.awks.br"]));
    assert_eq!(sandbox.names(), ["a.awks", "game.awaken"]);
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_gets_no_copies_even_when_it_is_a_file() {
    let sandbox = Sandbox::with_demo();
    let args = ["ship", "game.awaken", "-o", "/dev/stdout", "--precompress", "--dry-run"];
    sandbox.awaken(&args).exits(2).complains("not-precompressed");
    let file = std::fs::File::create(sandbox.path("out")).unwrap();
    Run::of(sandbox.command(AWAKEN).args(args).stdout(file)).exits(2).complains("not-precompressed");
}

#[test]
fn the_container_is_read_as_the_other_forms_are() {
    let sandbox = Sandbox::with_demo();
    for name in ["a.awks", "a.json"] {
        sandbox.awaken(&["ship", "game.awaken", "-o", name]).exits(0);
    }
    assert!(sandbox.read("a.awks").starts_with(b"AWKS"));
    assert_eq!(sandbox.awaken(&["info", "a.awks", "--json"]).exits(0).json()["kind"], "ship");
    sandbox.awaken(&["validate", "a.awks"]).exits(0);
    sandbox.awaken(&["convert", "a.awks", "back.awaken"]).exits(0);
    assert_eq!(sandbox.awaken(&["diff", "a.awks", "a.json"]).exits(0).stdout, "");
}

#[test]
fn validate_catches_hand_edits() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Main.json",
        r#"{"version":4,"entities":[
            {"id":0,"components":{"Transform":{"rotation":{"x":0,"y":90,"z":0},"postion":{"x":3}}}},
            {"id":1,"parnet":0,"components":{"Transform":{"rotation":{"y":0.7,"w":0.7},"pivot":1},"Light":{"intensity":-3}}},
            {"id":2,"components":{"Camera":{"fovDeg":0,"near":10,"far":1},"UINode":{"next":1}}}]}"#,
    );
    let findings = sandbox.awaken(&["validate", "Main.json", "--json"]).exits(1).json()["findings"].clone();
    let line = |found: &Value| ["severity", "code", "pointer"].map(|key| found[key].as_str().unwrap()).join(" ");
    assert_eq!(
        findings.as_array().unwrap().iter().map(line).collect::<Vec<_>>(),
        [
            "warning misspelt-field /entities/0/components/Transform/postion",
            "error bad-value /entities/0/components/Transform/rotation",
            "warning misspelt-field /entities/1/parnet",
            "warning bad-value /entities/1/components/Light/intensity",
            "error bad-value /entities/2/components/Camera/near",
            "error bad-value /entities/2/components/Camera/fovDeg",
        ]
    );
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox.awaken(&["validate", "empty"]).exits(2).complains("not-a-project-folder");
}

#[test]
fn a_model_with_a_jpeg_texture_ships_smaller_than_it_came() {
    let sandbox = Sandbox::new();
    sandbox.copy("art/jpeg-growth/m.glb", "m.glb");
    sandbox.awaken(&["convert", "m.glb", "m.awaken"]).exits(0);
    sandbox.awaken(&["ship", "m.awaken", "--optimize", "-o", "m.fg"]).exits(0);
    let [model, shipped] = ["m.glb", "m.fg"].map(|name| sandbox.read(name).len());
    assert!(shipped < model, "{shipped} bytes from {model}");
    sandbox.awaken(&["validate", "m.fg"]).exits(0);
    sandbox.awaken(&["convert", "m.fg", "back.awaken"]).exits(0);
}
