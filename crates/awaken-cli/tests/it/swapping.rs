//! `replace`, `dedupe`, and clips on another skeleton.

use awaken_assets::{MeshData, ProjectBundle, SkinData};
use serde_json::{Value, json};

use crate::common::Sandbox;

fn with_art(folder: &str, files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in files {
        sandbox.copy(&format!("art/{folder}/{file}"), file);
    }
    sandbox
}

/// The nodes that the exported level's animation moves, and what the export said.
fn moved_nodes(sandbox: &Sandbox) -> (Vec<String>, String) {
    let run = sandbox.awaken(&["convert", "q.awaken", "out.gltf"]).exits(0);
    let gltf: Value = serde_json::from_slice(&sandbox.read("out.gltf")).unwrap();
    let name = |channel: &Value| {
        gltf["nodes"][channel["target"]["node"].as_u64().unwrap() as usize]["name"].as_str().unwrap().to_owned()
    };
    (gltf["animations"][0]["channels"].as_array().unwrap().iter().map(name).collect(), run.stderr)
}

#[test]
fn a_clip_on_the_wrong_skeleton_is_reported_and_each_remedy_works() {
    let remedies: [&[&str]; 2] = [
        &["replace q.awaken skeletons:wave hero"],
        &["import q.awaken wave.gltf --skeleton hero", "replace q.awaken wave/mixamo.com wave"],
    ];
    for remedy in remedies {
        let sandbox = with_art("clip-from-another-file", &["q.awaken", "wave.gltf"]);
        let cause = r#"is for skeletons:wave, and moves "Hand", but in skeletons:hero that index is "Hips""#;
        sandbox.awaken(&["validate", "q.awaken"]).exits(1).prints("error[wrong-skeleton]").prints(cause);
        sandbox.awaken(&["ship", "q.awaken"]).exits(2).complains(cause);
        let (moved, said) = moved_nodes(&sandbox);
        assert_eq!(moved, ["Hand"]);
        assert!(said.contains(cause), "{said}");

        for command in remedy {
            sandbox.awaken(&command.split(' ').collect::<Vec<_>>()).exits(0);
        }
        sandbox.awaken(&["validate", "q.awaken", "--strict"]).exits(0);
        let (moved, said) = moved_nodes(&sandbox);
        assert_eq!(moved, ["Hand"]);
        assert!(!said.contains("wrong-skeleton"), "{said}");
    }
}

#[test]
fn a_png_from_another_encoder_is_no_clash() {
    let sandbox = with_art("same-pixels-clash", &["p.awaken", "q.awaken", "crate.gltf"]);
    assert!(sandbox.read("p.awaken") != sandbox.read("q.awaken"));
    sandbox.awaken(&["diff", "p.awaken", "q.awaken"]).exits(0);
    let reply = sandbox.awaken(&["import", "q.awaken", "crate.gltf", "--json"]).exits(0).json();
    assert_eq!((&reply["kept"], &reply["replaced"], &reply["warnings"]), (&json!([]), &json!([]), &json!([])));
}

#[test]
fn a_model_that_was_imported_twice_becomes_one() {
    let sandbox = with_art("same-pixels-clash", &["q.awaken", "p.awaken"]);
    sandbox.awaken(&["export", "p.awaken", "prefabs:crate", "-o", "crate.awakenpkg"]).exits(0);
    let added = sandbox.awaken(&["import", "q.awaken", "crate.awakenpkg", "--prefix", "b-", "--json"]).exits(0).json();
    let before = sandbox.read("q.awaken");
    sandbox.awaken(&["dedupe", "q.awaken", "--dry-run"]).exits(0).prints("would merge 3 duplicates");
    sandbox.awaken(&["dedupe", "q.awaken", "--keep", "nothing*"]).exits(2);
    assert!(sandbox.read("q.awaken") == before);

    let reply = sandbox.awaken(&["dedupe", "q.awaken", "--json"]).exits(0).json();
    for merged in reply["merged"].as_array().unwrap() {
        assert!(added["added"].as_array().unwrap().contains(&merged["from"]), "{merged}");
    }
    assert!(sandbox.read(reply["backup"].as_str().unwrap()) == before);
    sandbox.awaken(&["validate", "q.awaken", "--strict"]).exits(0);
    let after = sandbox.read("q.awaken");
    sandbox.awaken(&["dedupe", "q.awaken"]).exits(0).prints("nothing to merge");
    assert!(sandbox.read("q.awaken") == after);
}

#[test]
fn replace_keeps_a_backup_and_what_a_script_mentions() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.read("game.awaken");
    sandbox.awaken(&["replace", "game.awaken", "gold", "sounds:gong"]).exits(2).complains("another kind of asset");
    sandbox.awaken(&["replace", "game.awaken", "gold", "flutter", "--dry-run"]).exits(0).prints("would remove");
    assert!(sandbox.read("game.awaken") == before);

    sandbox.awaken(&["replace", "game.awaken", "gold", "flutter", "--keep-old"]).exits(0).prints("kept materials:gold");
    assert!(sandbox.read("game.awaken.bak") == before);
    sandbox.awaken(&["replace", "game.awaken", "gold", "flutter"]).exits(0).prints("removed materials:gold");
    let run = sandbox.awaken(&["replace", "game.awaken", "jump", "gong"]).exits(0).prints("kept sounds:jump");
    run.complains("scripts:controller, line");

    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    sandbox.awaken(&["replace", "game", "meshes:coin", "cube"]).exits(0).prints("removed meshes:coin");
    sandbox.awaken(&["validate", "game"]).exits(0);
}

/// `base.awaken`, whose graph has one state without a clip, and is played on the skeleton `hero`.
fn with_idle_graph() -> Sandbox {
    let sandbox = with_art("clip-from-another-file", &["q.awaken"]);
    set(&sandbox, "q", "base", &["--asset", "animGraphs:g", "states[w].clip="]).exits(0);
    sandbox
}

fn set(sandbox: &Sandbox, from: &str, to: &str, args: &[&str]) -> crate::common::Run {
    sandbox.awaken(&[&["set", &format!("{from}.awaken"), "-o", &format!("{to}.awaken")], args].concat())
}

const PLAY_WAVE: [&str; 3] = ["--asset", "animGraphs:g", "states[w].clip=wave/mixamo.com"];

#[test]
fn set_refuses_to_put_a_clip_on_the_wrong_skeleton() {
    let sandbox = with_idle_graph();
    set(&sandbox, "base", "out", &PLAY_WAVE).exits(2).complains("wrong-skeleton");
    set(&sandbox, "base", "out", &["Armature", "Animator.skeleton=wave"]).exits(0);
    set(&sandbox, "out", "fit", &PLAY_WAVE).exits(0);
    set(&sandbox, "fit", "out", &["Armature", "Animator.skeleton=hero"]).exits(2).complains("wrong-skeleton");
    set(&sandbox, "fit", "out", &["--asset", "clips:wave/*", "skeleton=hero"]).exits(2).complains("wrong-skeleton");
    // A project that has the problem can still be edited.
    set(&sandbox, "q", "out", &["--asset", "skeletons:hero", "joints[Hips].name=Pelvis"]).exits(0);
}

#[test]
fn a_merge_that_puts_a_clip_on_the_wrong_skeleton_is_a_conflict() {
    let sandbox = with_idle_graph();
    set(&sandbox, "base", "start", &["Armature", "Animator.skeleton=wave"]).exits(0);
    set(&sandbox, "start", "clip", &[&PLAY_WAVE[..], &["states[w].speed=2"]].concat()).exits(0);
    set(&sandbox, "start", "rig", &["Armature", "Animator.skeleton=hero"]).exits(0);
    for (ours, theirs) in [("clip.awaken", "rig.awaken"), ("rig.awaken", "clip.awaken")] {
        let merge = ["merge", "start.awaken", ours, theirs, "-o", "out.awaken"];
        let run = sandbox.awaken(&[&merge[..], &["--json"]].concat()).exits(1);
        assert!(run.stdout.contains("does not fit"), "{}", run.stdout);
        for (side, winner) in [("ours", ours), ("theirs", theirs)] {
            sandbox.awaken(&[&merge[..], &["--prefer", side]].concat()).exits(0);
            sandbox.awaken(&["validate", "out.awaken", "--strict"]).exits(0);
            let outline = sandbox.awaken(&["diff", "--outline", "out.awaken"]).stdout;
            let has_clip = outline.contains(r#"clip = "wave/mixamo.com""#);
            let has_rig = outline.contains(r#"L/Armature: Animator.skeleton = "hero""#);
            assert_eq!((has_clip, has_rig), (winner == "clip.awaken", winner == "rig.awaken"), "{outline}");
            assert!(outline.contains("speed = 2"), "{outline}");
        }
    }
}

#[test]
fn a_skinned_model_that_the_project_has_without_normals_is_no_clash() {
    let sandbox = with_art("clip-from-another-file", &["q.awaken", "hero.gltf"]);
    let clashes = || {
        let reply = sandbox.awaken(&["import", "q.awaken", "hero.gltf", "--dry-run", "--json"]).exits(0).json();
        ["meshes:hero", "skins:hero"].map(|asset| reply["kept"].as_array().unwrap().contains(&asset.into()))
    };
    let mut project = ProjectBundle::open(sandbox.path("q.awaken")).unwrap();
    assert!(project.get::<MeshData>("hero").unwrap().normals.is_none());
    assert_eq!(clashes(), [false, false]);

    project.update("hero", |skin: &mut SkinData| skin.weights[0] = [0.5, 0.5, 0.0, 0.0]).unwrap();
    sandbox.write("q.awaken", awaken_assets::encode_project(&project).unwrap());
    assert_eq!(clashes(), [true, true]);
}
