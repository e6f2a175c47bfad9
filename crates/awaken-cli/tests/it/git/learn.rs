//! `learn`, alone and with the history of a real repository.

use serde_json::{Value, json};

use super::*;

const DESCRIPTION: &str = "awaken.components.json";

/// A level as an editor saves it: `clouds` come first, and the guard's `post` is the id of the well.
fn level(clouds: &[&str], laps: usize) -> Value {
    let components = |name: &str| match name {
        "Guard" => json!({"Patrol": {"post": clouds.len() + 1, "laps": laps}}),
        "Idler" => json!({"Patrol": {"post": -1}}),
        _ => json!({}),
    };
    let names = clouds.iter().copied().chain(["Gate", "Well", "Tower", "Guard", "Idler"]).enumerate();
    let entities =
        names.map(|(id, name)| json!({"id": id, "name": name, "parent": null, "components": components(name)}));
    json!({"version": 4, "entities": entities.collect::<Vec<_>>()})
}

/// Saves a loose scene, a project file or a folder, by the name.
fn save(sandbox: &Sandbox, name: &str, level: &Value) {
    if name.ends_with(".json") {
        return sandbox.write(name, format!("{level:#}"));
    }
    let scene = Scene::from_json(level.to_string().parse().unwrap()).unwrap();
    let (project, path) = (ProjectBundle::with_scene("Main", scene), sandbox.path(name));
    if name.ends_with(".awaken") {
        sandbox.write(name, awaken_assets::encode_project(&project).unwrap());
    } else {
        _ = awaken_assets::folder::save(&project, path, &Default::default(), &Context::default()).unwrap();
    }
}

fn commit_level(sandbox: &Sandbox, name: &str, clouds: &[&str]) {
    save(sandbox, name, &level(clouds, 2));
    commit(sandbox);
}

/// A repository whose one commit has the level without clouds.
fn start(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    git(&sandbox, &["init", "-qb", "main"]);
    commit_level(&sandbox, name, &[]);
    sandbox
}

fn learn(sandbox: &Sandbox, args: &[&str]) -> Run {
    run(sandbox, AWAKEN, &[&["learn"], args].concat())
}

#[track_caller]
fn assert_tells_apart(sandbox: &Sandbox, name: &str) -> Value {
    let learned = learn(sandbox, &[name, "--history", "--json"]).exits(0).json();
    let laps = json!({"component": "Patrol", "field": "laps", "type": "number"});
    let post = json!({"component": "Patrol", "field": "post", "type": "entityRef", "none": -1});
    assert_eq!(learned["described"], json!([laps, post]), "{learned:#}");
    learned
}

#[test]
fn a_merge_that_stops_is_clean_and_right_after_learning() {
    for (name, scene_file) in [("a [1].json", "a [1].json"), ("game.awaken", ""), ("game", "game/scenes/Main.json")] {
        let sandbox = start(name);
        run(&sandbox, AWAKEN, &["git-setup"]).exits(0);
        sandbox.write(".git/info/attributes", sandbox.read_text(".git/info/attributes") + "a*.json merge=awaken\n");
        commit_level(&sandbox, name, &["A"]);
        commit_level(&sandbox, name, &["B", "A"]);
        // Both sides write the same new id, and a count that could be one.
        let ours = || save(&sandbox, name, &level(&["C", "B", "A"], 2));
        diverge(&sandbox, ours, || save(&sandbox, name, &level(&["B", "A", "D"], 3)));
        run(&sandbox, "git", &["merge", "other"]).exits(1).prints("awaken learn");
        git(&sandbox, &["merge", "--abort"]);

        assert_eq!(assert_tells_apart(&sandbox, name)["warnings"], json!([]));
        commit(&sandbox);
        assert!(!git(&sandbox, &["merge", "other"]).stderr.contains("warning"));
        let merged = match scene_file {
            "" => open(&sandbox, name).scene("Main").unwrap().encode(),
            file => sandbox.read_text(file),
        };
        assert_eq!(serde_json::from_str::<Value>(&merged).unwrap(), level(&["C", "B", "A", "D"], 3));
        sandbox.awaken(&["validate", name]).exits(0);

        learn(&sandbox, &[name, "--history"]).exits(0).prints("found nothing more to describe");
        assert_eq!(git(&sandbox, &["status", "--porcelain"]).stdout, "");
    }
}

#[test]
fn renames_are_followed() {
    for [first, second, third] in [["one.json", "sub/two.json", "three.json"], ["one", "two", "three"]] {
        let sandbox = start(first);
        std::fs::create_dir(sandbox.path("sub")).unwrap();
        commit_level(&sandbox, first, &["A"]);
        git(&sandbox, &["mv", first, second]);
        commit_level(&sandbox, second, &["B", "A"]);
        git(&sandbox, &["mv", second, third]);
        commit(&sandbox);
        assert_eq!(assert_tells_apart(&sandbox, third)["warnings"], json!([]));
    }
}

#[test]
fn a_version_that_does_not_open_is_stepped_over_and_an_old_format_is_read() {
    let sandbox = start("game.awaken");
    sandbox.write("game.awaken", "AWKN and no more");
    commit(&sandbox);
    save(&sandbox, "game.awaken", &level(&["A"], 2));
    sandbox.awaken(&["migrate", "game.awaken", "--to", "3"]).exits(0);
    commit(&sandbox);
    commit_level(&sandbox, "game.awaken", &["B", "A"]);
    let learned = assert_tells_apart(&sandbox, "game.awaken");
    assert!(learned["warnings"][0]["message"].as_str().unwrap().starts_with("1 past version does not open"));
}

#[test]
fn a_merge_that_left_an_id_stale_is_no_evidence() {
    let sandbox = start("a.json");
    let ours = || save(&sandbox, "a.json", &level(&["A"], 2));
    diverge(&sandbox, ours, || save(&sandbox, "a.json", &level(&["B", "C"], 2)));
    git(&sandbox, &["merge", "-s", "ours", "--no-commit", "other"]);
    let mut stale = level(&["A", "B", "C"], 2);
    stale["entities"][6]["components"]["Patrol"]["post"] = json!(2);
    save(&sandbox, "a.json", &stale);
    commit(&sandbox);
    git(&sandbox, &["branch", "-d", "other"]);
    assert_tells_apart(&sandbox, "a.json");
}

#[cfg(unix)]
#[test]
fn versions_in_lfs_are_read_and_one_that_is_not_there_is_stepped_over() {
    if !lfs::has_lfs() {
        return;
    }
    let sandbox = Sandbox::new();
    git(&sandbox, &["init", "-qb", "main"]);
    git(&sandbox, &["lfs", "install", "--local"]);
    git(&sandbox, &["lfs", "track", "*.awaken"]);
    for clouds in [&[][..], &["A"], &["B", "A"], &["C", "B", "A"]] {
        commit_level(&sandbox, "sub/game.awaken", clouds);
    }
    let pointer = git(&sandbox, &["show", "HEAD~:sub/game.awaken"]).stdout;
    let id = pointer.lines().find_map(|line| line.strip_prefix("oid sha256:")).unwrap();
    std::fs::remove_file(sandbox.path(&format!(".git/lfs/objects/{}/{}/{id}", &id[..2], &id[2..4]))).unwrap();
    let learned = assert_tells_apart(&sandbox, "sub/game.awaken");
    assert!(learned["warnings"][0]["message"].as_str().unwrap().contains("only in Git LFS"), "{learned:#}");
}

#[test]
fn without_history_it_says_what_is_undecided_and_how_to_settle_it() {
    let sandbox = Sandbox::new();
    save(&sandbox, "a.json", &level(&[], 500));
    learn(&sandbox, &["a.json", "--history"]).exits(2).complains("run this in a git work tree");
    learn(&sandbox, &["a.json", "--dry-run"]).exits(0).prints("would write awaken.components.json");
    assert_eq!(sandbox.names(), ["a.json"]);
    learn(&sandbox, &["a.json"])
        .exits(0)
        .prints("Patrol.laps: a number")
        .prints("Patrol.post: it could hold entity ids")
        .prints(r#"{"name":"Patrol","fields":[{"name":"post","type":"entityRef","none":-1}]}"#);
    assert_eq!(sandbox.names(), ["a.json", DESCRIPTION]);
}

#[test]
fn only_a_description_is_added_to() {
    let sandbox = Sandbox::new();
    for name in ["a.json", "sub/b.json"] {
        save(&sandbox, name, &level(&[], 500));
    }
    let by_hand = r#"{"components": [{"name": "Door"}]}"#;
    sandbox.write(DESCRIPTION, by_hand);
    learn(&sandbox, &["a.json", "-o", "sub/b.json"]).exits(2).complains("sub/b.json");
    learn(&sandbox, &[DESCRIPTION]).exits(2).complains("no project, scene or prefab");
    learn(&sandbox, &["a.json", "sub/b.json"]).exits(2).complains("-o");
    assert!(!learn(&sandbox, &["gone.json"]).exits(2).complains("gone.json").stderr.contains("-o"));

    learn(&sandbox, &["a.json", "-o", "copy.json"]).exits(0);
    let copy: Value = serde_json::from_slice(&sandbox.read("copy.json")).unwrap();
    assert_eq!([&copy["components"][0]["name"], &copy["components"][1]["name"]], ["Door", "Patrol"]);
    assert_eq!(sandbox.read_text(DESCRIPTION), by_hand);
}
