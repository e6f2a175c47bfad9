//! What ships, and the ship file's three forms.

mod clips;
mod container;
mod damage;
mod equal;
mod explain;
mod forms;
mod gate;
#[cfg(feature = "meshopt")]
mod meshes;
mod private;
mod random;
#[cfg(feature = "meshopt")]
mod random_meshes;
#[cfg(feature = "minify")]
mod scripts;
mod steps;
#[cfg(feature = "lossy-webp")]
mod textures;
#[cfg(feature = "brotli")]
mod transfer;
#[cfg(feature = "typescript")]
mod typescript;

use std::sync::Arc;

use awaken_assets::core::{Diagnostic, Outcome, Severity};
use awaken_assets::ship::{Shipped, codes};
use awaken_assets::{AssetId, MeshData, ProjectBundle, Result, SceneFile, ShipOptions, Table, bundle_to_scene_file};

use crate::common::{codes as codes_of, demo, project, testdata};
use crate::graph::{texts, with_door};

/// Exports with a stand-in for the compiler, so that no feature is needed.
pub(crate) fn ship(project: &ProjectBundle, change: impl FnOnce(&mut ShipOptions)) -> Result<Outcome<Shipped>> {
    let mut options = ShipOptions::default();
    options.compiler = Some(Arc::new(|source: &str| Ok(format!("// {} bytes", source.len()))));
    change(&mut options);
    bundle_to_scene_file(project, &options)
}

pub(crate) fn shipped_demo() -> SceneFile {
    ship(&demo(), |_| {}).unwrap().value.file
}

fn ids(file: &SceneFile, table: Table) -> Vec<String> {
    texts(file.records(table).map(|(id, _)| id))
}

fn warnings(diagnostics: &[Diagnostic]) -> Vec<&'static str> {
    diagnostics.iter().filter(|found| found.severity == Severity::Warning).map(|found| found.code.name()).collect()
}

#[test]
fn the_demo_ships_what_is_used_and_nothing_of_the_editor() {
    let Outcome { value: Shipped { file, left_out, .. }, diagnostics } = ship(&demo(), |_| {}).unwrap();
    assert_eq!(diagnostics, []);
    assert_eq!(
        texts(left_out).join(" "),
        "prefabs:Coin scripts:dice scripts:align meshes:pebble textures:sketch materials:chalk shaderGraphs:foil \
         subgraphs:stripes clips:crouch rigClips:nod sounds:gong"
    );
    assert_eq!(
        texts(file.as_json().members().map(|(key, _)| key)).join(" "),
        "version title entry scene scenes scripts compiled meshes textures materials meshMaterials shaders \
         computeShaders skeletons clips skins animGraphs particleEffects uiClips uiImages fonts sounds terrains \
         renderTextures simulations plugins render appSettings projectSettings"
    );
    assert_eq!(file.title(), "Lantern Isle");
    assert_eq!(file.open_scene(), demo().scene("Level 1").ok());
    assert_eq!(file.compiled("score").unwrap(), "// 92 bytes");
    let texture = file.record(&AssetId::new(Table::Textures, "spark")).unwrap();
    assert_eq!(texts(texture.members().map(|(key, _)| key)), ["width", "height", "role", "mime", "data"]);
}

#[test]
fn the_entry_is_the_option_then_the_setting_then_what_is_open_then_the_only_scene() {
    let entities = [r#"{"id":0}"#, r#"{"id":1}"#, r#"{"id":2}"#];
    let scene = |count: usize| format!(r#"{{"version":4,"entities":[{}]}}"#, entities[..count].join(","));
    let library = format!(r#""scenes":{{"A":{},"B":{}}}"#, scene(1), scene(2));
    let entry = |members: String, option: Option<&str>| {
        let shipped = ship(&project(&format!("{{{members}}}")), |options| options.entry = option.map(Into::into))?;
        Result::Ok(shipped.value.file.open_scene().unwrap().entity_count())
    };
    assert_eq!(entry(format!(r#""entry":"A",{library}"#), Some("B")), Ok(2));
    assert_eq!(entry(format!(r#""entry":"A","sceneRef":"B",{library}"#), None), Ok(1));
    assert_eq!(entry(format!(r#""entry":"","sceneRef":"B",{library}"#), None), Ok(2));
    assert_eq!(entry(format!(r#""scene":{},{library}"#, scene(3)), None), Ok(3));
    assert_eq!(entry(format!(r#""scenes":{{"A":{}}}"#, scene(1)), None), Ok(1));
    for members in [library.clone(), format!(r#""entry":"C",{library}"#)] {
        let error: awaken_assets::Error = entry(members, None).unwrap_err();
        assert_eq!(error.kind(), codes::NO_ENTRY);
        assert!(error.to_string().contains(r#""A", "B""#), "{error}");
    }
}

#[test]
fn an_open_scene_ships_its_meshes_only_when_it_is_the_entry() {
    let mut project = demo();
    project.set_open_scene(with_door(r#""MeshRenderer":{"mesh":"pebble"}"#, "").scene("Main").unwrap());
    let shipped = ship(&project, |_| {}).unwrap();
    assert_eq!(codes_of(&shipped.diagnostics), ["not-shipped"]);
    assert!(!ids(&shipped.value.file, Table::Meshes).contains(&"pebble".into()));

    project.set_entry("");
    let file = ship(&project, |options| options.entry_only = true).unwrap().value.file;
    assert_eq!([Table::Scenes, Table::Meshes].map(|table| ids(&file, table)), [vec![], vec!["pebble"]]);
}

#[test]
fn entry_only_keep_and_exclude_choose_the_assets() {
    let shipped = ship(&demo(), |options| {
        options.entry = Some("Level 2".into());
        options.entry_only = true;
        options.keep = vec!["meshes:p*".into(), "scripts:*".into()];
        options.exclude = vec!["stone".into(), "step*".into(), "nothing-*".into()];
        options.allow_missing = true;
    })
    .unwrap();
    let file = &shipped.value.file;
    assert_eq!(ids(file, Table::Scenes), ["Level 2"]);
    assert_eq!(ids(file, Table::Meshes), ["coin", "spire", "pebble"]);
    assert_eq!(ids(file, Table::Textures), ["spark", "sketch"]);
    assert_eq!(ids(file, Table::Sounds), ["jump"]);
    assert_eq!(ids(file, Table::Scripts), ["controller", "pickup", "score", "dice"]);
    assert!(file.as_json().pointer("/scripts/dice/wasm").unwrap().as_bytes().unwrap().starts_with(b"\0asm"));
    assert_eq!(warnings(&shipped.diagnostics), ["not-found", "not-shipped"]);

    let error = ship(&demo(), |options| options.exclude = vec!["scenes:*".into()]).unwrap_err();
    assert_eq!(error.kind(), codes::NO_ENTRY);
}

#[test]
fn what_a_player_may_not_understand_is_a_warning() {
    let project = with_door(
        r#""Script":{"scripts":[{"name":"native"}]}"#,
        r#""scripts":{"native":{"source":"","language":"c"}},"quests":[1],"title":"ours","awaken":"prefab""#,
    );
    let shipped = ship(&project, |_| {}).unwrap();
    assert_eq!(warnings(&shipped.diagnostics), ["not-compiled", "unknown-key", "not-shipped", "not-shipped"]);
    assert_eq!(texts(shipped.value.file.unknown_keys()), ["quests"]);
    assert_eq!(ship(&project, |options| options.strict = true).unwrap_err().kind(), codes::STRICT);
}

#[test]
fn unrecognised_records_ship_as_they_are() {
    let project = ProjectBundle::open(testdata("projects/unfamiliar-v15.awaken")).unwrap();
    let shipped = ship(&project, |_| {}).unwrap();
    assert!(warnings(&shipped.diagnostics).contains(&"unrecognised-record"));
    let coin = AssetId::new(Table::Meshes, "coin");
    assert_eq!(shipped.value.file.record(&coin), project.record(&coin));
    assert_eq!(ids(&shipped.value.file, Table::Meshes), ids(&shipped_demo(), Table::Meshes));
}

#[test]
fn meshes_ship_as_floats_on_request() {
    let file = ship(&demo(), |options| options.float_meshes = true).unwrap().value.file;
    assert!(file.as_json().pointer("/meshes/coin/min").is_none());
    assert_eq!(file.get::<MeshData>("coin"), demo().get::<MeshData>("coin"));
}

#[test]
fn a_setting_of_another_form_ships_as_it_is_and_a_table_does_not() {
    let odd = project(r#"{"scene":{"version":4,"entities":[]},"render":"high","plugins":{}}"#);
    assert!(ship(&odd, |_| {}).unwrap().value.file.as_json().to_string().ends_with(r#"[]},"render":"high"}"#));
    let odd = project(r#"{"scene":{"version":4,"entities":[]},"simulations":"abc"}"#);
    assert_eq!(ship(&odd, |_| {}).unwrap_err().kind().name(), "wrong-type");
}
