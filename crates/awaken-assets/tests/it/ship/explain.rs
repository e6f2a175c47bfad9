//! Why assets ship or do not, and the file that results.

use awaken_assets::core::{Bytes, Json};
use awaken_assets::records::Sound;
use awaken_assets::ship::{self, ShipFormat};
use awaken_assets::{Channel, ClipData, Document};
use base64::Engine;

use super::*;
use crate::graph::graph;

/// One texel. It is not made by our encoder, so that the snapshot does not change with that.
const PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

fn small_game() -> ProjectBundle {
    let mut game = with_door(
        r#""MeshRenderer":{"mesh":"door"},"Script":{"scripts":[{"name":"Opener"}]}"#,
        r#""entry":"Main","sceneRef":"Main","dock":{"left":"spare"},"importSources":{"door":"/art/door.glb"},
           "appSettings":{"title":"Doors"},"render":{"fog":0.50},"quests":["find the key"],
           "scripts":{
               "opener":{"name":"Opener","source":"play('swing'); sound('creak');","language":"typescript"},
               "align":{"name":"Align","source":"","kind":"editor"}},
           "materials":{"oak":{"albedo":"wood"},"spare":{"albedo":"sketch"}},"meshMaterials":{"door":"oak"},
           "shaderGraphs":{"foil":{}}"#,
    );
    let positions = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
    game.insert("door", &MeshData { positions, indices: vec![0, 1, 2], ..Default::default() }).unwrap();
    let channel = Channel { times: vec![0.0], values: vec![0.0, 0.5, 0.0], ..Default::default() };
    game.insert("swing", &ClipData { duration: 1.0, channels: vec![channel], ..Default::default() }).unwrap();
    game.insert("creak", &Sound { mime: "audio/wav".into(), data: b"RIFF"[..].into(), ..Default::default() }).unwrap();
    for id in ["wood", "sketch"] {
        let mut texture: Json = r#"{"width":1,"height":1,"role":"albedo","png":true}"#.parse().unwrap();
        texture.set("data", Bytes::from(base64::engine::general_purpose::STANDARD.decode(PNG).unwrap()));
        game.set_record(&AssetId::new(Table::Textures, id), texture).unwrap();
    }
    game
}

/// A line for each asset, once it is checked that the verdict is what an export does.
fn verdicts(project: &ProjectBundle, change: impl Fn(&mut ShipOptions)) -> Vec<String> {
    let file = ship(project, &change).unwrap().value.file;
    let mut options = ShipOptions::default();
    change(&mut options);
    let graph = graph(project);
    let reach = ship::reach(project, &graph, &options);
    let mut lines = Vec::new();
    for asset in project.assets() {
        let verdict = ship::explain(project, &reach, &options, &asset);
        assert_eq!(verdict.ships(), file.contains(&asset), "{asset}");
        lines.push(format!("{asset}: {verdict}"));
    }
    lines
}

#[test]
fn a_small_game_as_it_ships() {
    let game = small_game();
    let shipped = ship(&game, |_| {}).unwrap();
    let text = String::from_utf8(shipped.value.file.encode(ShipFormat::Json).unwrap()).unwrap();
    let snapshot = format!(
        "# Assets\n{}\n\n# Findings\n{}\n\n# scene.awaken.json, indented\n{}",
        verdicts(&game, |_| {}).join("\n"),
        texts(&shipped.diagnostics).join("\n"),
        text.parse::<Json>().unwrap().view().to_pretty(),
    );
    insta::assert_snapshot!("small_game", snapshot);
}

#[test]
fn an_option_that_decides_is_the_reason() {
    let lines = verdicts(&demo(), |options| {
        options.entry_only = true;
        options.keep = vec!["meshes:pebble".into(), "scripts:align".into()];
        options.exclude = vec!["sounds:jump".into()];
        options.allow_missing = true;
    });
    for expected in [
        "scenes:Level 1: always ships",
        "scenes:Level 2: does not ship: only the entry scene is asked for",
        "meshes:pebble: ships as asked",
        "scripts:align: does not ship: it is for the editor",
        "sounds:jump: does not ship: it is left out as asked",
    ] {
        assert!(lines.iter().any(|line| line == expected), "{expected} is not in {lines:#?}");
    }
}

#[test]
fn a_ship_files_own_keys_are_known_however_it_is_asked() {
    let file = ship(&small_game(), |_| {}).unwrap().value.file;
    let read = SceneFile::decode(file.encode(ShipFormat::Gzip).unwrap(), &Default::default()).unwrap().value;
    for document in [&file as &Document, &read] {
        assert_eq!(texts(document.unknown_keys()), ["quests"]);
    }
}

#[test]
fn parsed_json_is_read_and_validated_as_its_bytes_are() {
    use awaken_assets::validate::{validate_ship_file, validate_ship_json};

    let bytes = ship(&small_game(), |_| {}).unwrap().value.file.encode(ShipFormat::Json).unwrap();
    let json: Json = str::from_utf8(&bytes).unwrap().parse().unwrap();
    let context = Default::default();
    assert!(SceneFile::has_magic(&bytes) && SceneFile::has_keys(json.view()));
    let parsed = SceneFile::from_json(json.clone(), &context).unwrap().value;
    assert_eq!(parsed.get::<MeshData>("door").unwrap(), small_game().get("door").unwrap());

    let findings = validate_ship_json(json, &Default::default(), &context).unwrap();
    assert_eq!(codes_of(&findings), ["unknown-key"]);
    assert_eq!(findings, validate_ship_file(bytes, &Default::default(), &context).unwrap());
}
