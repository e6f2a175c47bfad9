//! `awaken report`. How the page behaves in a browser is checked by `cargo xtask conformance`.

use awaken_assets::ProjectBundle;
use awaken_assets::core::components::MeshRenderer;
use awaken_assets::core::{Entity, Scene, SceneEntity};
use serde_json::{Value, json};

use crate::common::Sandbox;

/// The page's data, cut out where a browser would end the element.
fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(&rest[..rest.find('<').unwrap()]).unwrap()
}

fn report(sandbox: &Sandbox, project: &str) -> Value {
    sandbox.awaken(&["report", project, "-o", "page.html"]).exits(0).prints("page.html");
    data_of(&sandbox.read_text("page.html"))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

#[test]
fn it_agrees_with_deps_and_info_and_says_why_an_asset_ships() {
    let sandbox = Sandbox::with_demo();
    let data = report(&sandbox, "game.awaken");
    let sorted = |ids: Vec<&Value>| ids.iter().map(ToString::to_string).collect::<std::collections::BTreeSet<_>>();
    let unused = items(&data["assets"]).filter(|asset| asset["unused"] == true).map(|asset| &asset["id"]);
    let deps = sandbox.awaken(&["deps", "game.awaken", "--json"]).json();
    assert_eq!(sorted(unused.collect()), sorted(items(&deps["unused"]).collect()));

    let counts = &sandbox.awaken(&["info", "game.awaken", "--json"]).json()["counts"];
    assert_eq!(items(&data["scenes"]).map(|scene| items(&scene["names"]).count()).sum::<usize>(), counts["entities"]);
    assert_eq!(items(&data["textures"]).filter(|texture| texture["thumbnail"].is_string()).count(), counts["textures"]);

    let reason = |id| &items(&data["assets"]).find(|asset| asset["id"] == id).unwrap()["reason"];
    assert_eq!(reason("sounds:gong"), "does not ship: nothing refers to it");
    assert_eq!(reason("scripts:align"), "does not ship: it is for the editor");
    assert!(reason("textures:sketch").as_str().unwrap().ends_with("such as materials:chalk"));
    let step = items(&data["assets"]).find(|asset| asset["id"] == "sounds:step1").unwrap();
    let script = data["assets"][step["via"].as_u64().unwrap() as usize]["id"].as_str().unwrap();
    assert!(step["reason"].as_str().unwrap().starts_with(&format!("its name may be built by {script}, line ")));
}

#[test]
fn names_stay_text_and_a_missing_asset_is_listed() {
    let name = "</script><!--{{script}}";
    let mut entity = SceneEntity::new(Entity::from_index(0), name);
    entity.insert(&MeshRenderer { mesh: name.into(), ..Default::default() }).unwrap();
    let sandbox = Sandbox::new();
    ProjectBundle::with_scene(name, Scene::new([entity])).save(sandbox.path("odd.awaken")).unwrap();

    let data = report(&sandbox, "odd.awaken");
    assert_eq!(data["scenes"][0]["names"], json!([name]));
    assert_eq!(data["missing"][0]["id"], format!("meshes:{name}"));
    assert_eq!(data["findings"][0]["severity"], "error");
    assert_eq!((&data["download"], &data["shipError"]["code"]), (&Value::Null, &json!("missing-asset")));
    let page = sandbox.read_text("page.html");
    assert_eq!((page.matches("</script").count(), page.matches("<!--").count()), (2, 0));
}

#[test]
fn the_page_lies_beside_its_project_and_is_the_same_each_time() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["report", "game.awaken", "--dry-run"]).exits(0).prints("would write game.report.html");
    assert_eq!(sandbox.names(), ["game.awaken"]);
    sandbox.awaken(&["report", "game.awaken"]).exits(0).prints("wrote game.report.html");
    sandbox.awaken(&["report", "game.awaken"]).exits(0).prints("game.report.html is unchanged");
}

#[test]
fn a_folder_reports_as_its_file_does() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken", "folder"]).exits(0);
    let (of_file, of_folder) = (report(&sandbox, "game.awaken"), report(&sandbox, "folder/"));
    assert_eq!((&of_folder["assets"], &of_folder["scenes"]), (&of_file["assets"], &of_file["scenes"]));
}

#[test]
fn it_never_writes_over_a_project() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.read("game.awaken");
    sandbox.awaken(&["report", "game.awaken", "-o", "game.awaken"]).exits(2).complains("ends in .html");
    assert_eq!(sandbox.read("game.awaken"), before);
}

#[test]
fn its_download_is_that_of_ship() {
    let sandbox = Sandbox::with_demo();
    let ship = |flags: &[&str]| sandbox.awaken(&[&["ship", "game.awaken", "--json"], flags].concat()).exits(0).json();
    let (plain, small) = (ship(&["--max-transfer", "1MB"]), ship(&["--optimize", "--max-texture", "2"]));
    let download = &report(&sandbox, "game.awaken")["download"];
    assert_eq!((&download["bytes"], &download["savings"]), (&plain["transferBytes"], &Value::Null));
    assert_eq!(download["fileBytes"], plain["bytes"]);

    sandbox.awaken(&["report", "game.awaken", "--optimize", "--max-texture", "2"]).exits(0);
    let download = &data_of(&sandbox.read_text("game.report.html"))["download"];
    assert_eq!((&download["bytes"], &download["savings"]), (&small["transferBytes"], &small["savings"]));
    for (side, shipped) in [("before", plain), ("after", small)] {
        let sizes = items(&download["kinds"]).map(|row| (row["kind"].as_str().unwrap(), row[side].clone()));
        assert_eq!(sizes.collect::<Value>(), shipped["transferByKind"]);
    }
}
