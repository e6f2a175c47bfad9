//! `awaken import`

use serde_json::{Value, json};

use crate::common::{Sandbox, testdata};

fn new_project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.awaken(&["new", "new.awaken"]).exits(0);
    sandbox
}

fn content(name: &str) -> String {
    testdata("content").join(name).display().to_string()
}

fn import(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.awaken(&[&["import", "--json"], args].concat()).exits(0).json()
}

#[test]
fn a_prefab_lands_and_lists_what_is_unresolved() {
    let run =
        new_project().awaken(&["import", "new.awaken", &content("torch.awakenprefab"), &content("glow.awakenmat")]);
    let run = run.exits(0).complains("entity \"Flame\", ParticleEmitter.effect needs particleEffects:embers");
    let expected = "added prefabs:Torch\nadded shaders:glow\nunresolved scripts:flicker\nunresolved animGraphs:sway\n\
                    unresolved particleEffects:embers\nwrote new.awaken\n";
    assert_eq!(run.stdout, expected);
}

#[test]
fn a_search_takes_only_what_is_needed() {
    let report = import(&new_project(), &["new.awaken", &content("lamp-v1.awakenprefab"), "--search", &content("")]);
    assert_eq!(report["added"], json!(["prefabs:Lamp", "scripts:flicker", "scripts:wobble"]));
    assert_eq!(report["unresolved"], json!([]));
}

#[test]
fn a_folder_is_read_recursively_and_strays_are_passed_over() {
    let sandbox = new_project();
    sandbox.copy("content/red.awakenfx", "pack/a/b/red.txt");
    sandbox.copy("content/embers.awakenfx", "pack/.git/embers.awakenfx");
    sandbox.copy("demo.awaken", "pack/demo.awaken");
    sandbox.write("pack/cave.json", r#"{"version":4,"entities":[]}"#);
    sandbox.write("pack/README.md", "Set \"awaken\": \"prefab\".");
    let report = import(&sandbox, &["new.awaken", "pack"]);
    assert_eq!(report["added"], json!(["prefabs:cave", "particleEffects:red"]));
    assert_eq!(report["warnings"][0]["message"], "passed over 2 files of no kind to import: README.md, demo.awaken");
}

#[test]
fn one_bad_file_stops_them_all() {
    let sandbox = new_project();
    let before = sandbox.read("new.awaken");
    sandbox.write("pack/bad.awakenfx", "{\n  \"awaken\": \"particleEffect\",\n}");
    sandbox.write("models/bad.glb", "not a model");
    sandbox.write("notes/a.txt", "hello");
    sandbox.copy("demo.awaken", "demo.awaken");
    for (bad, words) in [
        ("pack", "bad.awakenfx: line 2, column 29"),
        ("notes", "holds no file that can be imported"),
        ("notes/a.txt", "this is text that is not JSON, but a content file"),
        ("demo.awaken", "this is a project"),
        ("absent.awakenfx", "absent.awakenfx"),
        ("models", "models"),
    ] {
        sandbox.awaken(&["import", "new.awaken", &content("red.awakenfx"), bad]).exits(2).complains(words);
    }
    assert_eq!(sandbox.read("new.awaken"), before);
}

#[test]
fn each_clash_mode_does_what_it_says_and_only_a_replacement_keeps_a_backup() {
    let embers = json!(["particleEffects:embers"]);
    for (flags, key, expected, has_backup) in [
        (&[][..], "replaced", &embers, true),
        (&["--on-clash", "replace"], "replaced", &embers, true),
        (&["--on-clash", "keep"], "kept", &embers, false),
        (&["--on-clash", "rename"], "added", &json!(["particleEffects:embers-2"]), false),
        (&["--prefix", "my-"], "added", &json!(["particleEffects:my-embers"]), false),
        (&["--dry-run"], "replaced", &embers, false),
    ] {
        let sandbox = Sandbox::with_demo();
        let report = import(&sandbox, &[&["game.awaken", &content("embers.awakenfx")], flags].concat());
        assert_eq!(&report[key], expected, "{flags:?}");
        assert_eq!(sandbox.path("game.awaken.bak").exists(), has_backup, "{flags:?}");
    }
}

#[test]
fn an_image_is_a_texture_unless_asked_otherwise() {
    let sandbox = new_project();
    sandbox.write("dot.png", awaken_assets::image::encode_png(1, 1, &[1, 2, 3, 4]).unwrap());
    assert_eq!(import(&sandbox, &["new.awaken", "dot.png", "--role", "normal"])["added"], json!(["textures:dot"]));
    assert_eq!(import(&sandbox, &["new.awaken", "dot.png", "--ui-images"])["added"], json!(["uiImages:dot"]));
    let project = awaken_assets::ProjectBundle::open(sandbox.path("new.awaken")).unwrap();
    assert_eq!(project.get::<awaken_assets::TextureData>("dot").unwrap().role, "normal");
}

#[test]
fn a_model_becomes_a_prefab() {
    let sandbox = new_project();
    sandbox.copy("demo.awaken", "demo.awaken");
    sandbox.awaken(&["convert", "demo.awaken", "isle.glb"]).exits(0);
    let first = import(&sandbox, &["new.awaken", "isle.glb"]);
    assert_eq!(first["added"][0], "prefabs:isle");
    assert!(first["unresolved"].to_string().contains("scripts:pickup"));
    sandbox.awaken(&["export", "demo.awaken", "*", "-o", "all.awakenpkg"]).exits(0);
    let second = import(&sandbox, &["new.awaken", "isle.glb", "--search", "all.awakenpkg"]);
    assert_eq!((&second["identical"], &second["unresolved"]), (&first["added"], &json!([])));
}

#[test]
fn an_import_of_a_file_that_cannot_come_along_is_refused() {
    let sandbox = new_project();
    sandbox.write("src/main.ts", "import './helper.js';");
    sandbox.write("src/helper.js", "");
    sandbox
        .awaken(&["import", "new.awaken", "src"])
        .exits(2)
        .complains("helper.js, and such a file cannot be a script");
    sandbox.write("game/main.ts", "import '../shared/util';");
    sandbox.write("game/tools/util.ts", "// another");
    sandbox.write("shared/util.ts", "// the one");
    sandbox.awaken(&["import", "new.awaken", "game"]).exits(2).complains("import that file too");
}

#[test]
fn a_search_takes_the_source_that_a_path_names_and_never_guesses() {
    let sandbox = new_project();
    sandbox.write("src/main.ts", "import './player/config'; import './lib'; import 'util';");
    for name in ["enemy/config", "player/config", "lib/index", "a/util", "b/util"] {
        sandbox.write(&format!("src/{name}.ts"), format!("// {name}"));
    }
    let report = import(&sandbox, &["new.awaken", "src/main.ts", "--search", "src"]);
    assert_eq!(report["added"], json!(["scripts:main", "scripts:player/config", "scripts:lib"]));
    assert_eq!(report["unresolved"], json!(["scripts:util"]));
    let project = awaken_assets::ProjectBundle::open(sandbox.path("new.awaken")).unwrap();
    let script: awaken_assets::records::ScriptAsset = project.get("player/config").unwrap();
    assert_eq!(script.source, "// player/config");
}
