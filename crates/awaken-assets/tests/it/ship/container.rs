//! The versions of the container, and its one copy of the entry scene.

use awaken_assets::core::{Bytes, Context, Json, Scene, codes as core_codes};
use awaken_assets::ship::{SCENE_CONTAINER_VERSION, ShipFormat, codes};
use awaken_assets::{Channel, ClipData, ProjectBundle, Result, SceneFile};

use super::{ship, shipped_demo};
use crate::common::{container, project, testdata};

const SCENE: &str = r#"{"version":4,"entities":[{"id":0,"name":"Lamp"}]}"#;

fn decode(bytes: impl Into<Bytes>) -> Result<SceneFile> {
    Ok(SceneFile::decode(bytes, &Context::default())?.value)
}

fn awks(version: u32, json: &str, blob: &[u8]) -> Vec<u8> {
    [b"AWKS", &container(version, json, blob)[4..]].concat()
}

fn json_in(container: &[u8]) -> &str {
    let length = u32::from_le_bytes(container[8..12].try_into().unwrap()) as usize;
    std::str::from_utf8(&container[12..12 + length]).unwrap()
}

#[test]
fn every_version_holds_what_the_json_form_does() {
    let expected = SceneFile::open(testdata("ship/demo-v1.json")).unwrap();
    for version in 1..=SCENE_CONTAINER_VERSION {
        let file = SceneFile::open(testdata(&format!("ship/demo-v{version}.awks"))).unwrap();
        assert!(file == expected, "{version}");
    }
}

#[test]
fn the_entry_scene_is_stored_once_and_comes_back_in_its_place() {
    // The other writer has `scene` before `entry`.
    for file in [shipped_demo(), SceneFile::open(testdata("ship/demo-v1.json")).unwrap()] {
        let bytes = file.encode(ShipFormat::Container).unwrap();
        let stored: Json = json_in(&bytes).parse().unwrap();
        assert_eq!(bytes[4..8], [2, 0, 0, 0]);
        assert_eq!(["version", "scene"].map(|key| stored.get(key).unwrap().to_string()), ["1", "null"]);
        for format in [ShipFormat::Container, ShipFormat::Gzip] {
            let read = decode(file.encode(format).unwrap()).unwrap();
            assert!(read.encode(ShipFormat::Json).unwrap() == file.encode(ShipFormat::Json).unwrap());
        }
    }
}

#[test]
fn short_keys_are_stored_as_text_and_all_come_back_to_the_bit() {
    let cases = [([0.25, 0.001, 3.0], true), ([0.1 + 0.2, 1.0 / 3.0, 1e-20], false), ([0.25, -0.0, 3.0], false)];
    for (values, is_text) in cases {
        let channel = Channel { times: vec![0.5], values: values.to_vec(), ..Default::default() };
        let mut project = ProjectBundle::with_scene("Main", Scene::default());
        project.insert("walk", &ClipData { channels: vec![channel], ..Default::default() }).unwrap();
        let file = ship(&project, |options| options.keep.push("*".into())).unwrap().value.file;
        let bytes = file.encode(ShipFormat::Container).unwrap();
        assert_eq!(json_in(&bytes).contains(r#""keys":[0.5,0.25,0.001,3]"#), is_text, "{}", json_in(&bytes));
        assert_eq!(decode(bytes).unwrap().as_json(), file.as_json());
    }
}

#[test]
fn a_list_of_keys_that_is_not_ours_stays_a_list() {
    let game = project(&format!(r#"{{"scenes":{{"Main":{SCENE}}},"clips":{{"odd":{{"keys":[0.5,1.5,2.5]}}}}}}"#));
    let file = ship(&game, |options| options.keep.push("*".into())).unwrap().value.file;
    assert_eq!(decode(file.encode(ShipFormat::Container).unwrap()).unwrap().as_json(), file.as_json());
}

#[test]
fn a_scene_that_is_not_the_entrys_to_the_letter_is_stored() {
    let reordered = r#"{"entities":[{"id":0,"name":"Lamp"}],"version":4}"#;
    for members in [
        format!(r#""entry":"A","scene":{},"scenes":{{"A":{SCENE}}}"#, SCENE.replace("Lamp", "Door")),
        format!(r#""entry":"A","scene":{reordered},"scenes":{{"A":{SCENE}}}"#),
        format!(r#""entry":"B","scene":{SCENE},"scenes":{{"A":{SCENE}}}"#),
        format!(r#""scene":{SCENE},"scenes":{{"A":{SCENE}}}"#),
    ] {
        let text = format!(r#"{{"version":1,{members}}}"#);
        let bytes = decode(text.clone().into_bytes()).unwrap().encode(ShipFormat::Container).unwrap();
        assert_eq!(json_in(&bytes), text);
        assert_eq!(decode(bytes).unwrap().encode(ShipFormat::Json).unwrap(), text.as_bytes());
    }
}

#[test]
fn an_entry_that_names_no_scene_is_an_error() {
    let with_entry = |entry: &str| format!(r#"{{{entry}"scene":null,"scenes":{{"A":{SCENE}}}}}"#);
    let error = decode(awks(2, &with_entry(r#""entry":"B","#), b"")).unwrap_err();
    assert_eq!((error.kind(), &*error.diagnostic().pointer), (codes::NO_ENTRY, "/entry"));
    assert!(error.to_string().contains(r#"start with "B""#), "{error}");
    assert_eq!(decode(awks(2, &with_entry(""), b"")).unwrap_err().kind(), codes::NO_ENTRY);

    let json = with_entry(r#""entry":"A","#);
    assert_eq!(decode(awks(2, &json, b"")).unwrap().open_scene().unwrap().entity_count(), 1);
    for older in [awks(1, &json, b""), json.into_bytes()] {
        assert_eq!(decode(older).unwrap_err().kind(), core_codes::WRONG_KIND);
    }
}

#[test]
fn the_container_and_its_document_each_have_a_version() {
    let refusal = |container, document: u32| {
        let error = decode(awks(container, &format!(r#"{{"version":{document},"scene":{SCENE}}}"#), b"")).unwrap_err();
        assert_eq!(error.kind(), core_codes::NEWER_VERSION);
        error.diagnostic().message.clone()
    };
    assert_eq!(refusal(3, 1), "this ship file's container is version 3, but this build reads up to 2");
    assert_eq!(refusal(2, 2), "this ship file is version 2, but this build reads up to 1");
}

#[test]
fn a_pinned_blob_stays_whole_beside_one_entry_scene() {
    let rest = format!(r#""scenes":{{"A":{SCENE}}},"plugin":[0,8],"sounds":{{"a":{{"data":[16,2]}}}}"#);
    let blob = b"plugin's......??aa\0\0";
    let file = decode(awks(1, &format!(r#"{{"entry":"A","scene":{SCENE},{rest}}}"#), blob)).unwrap();
    let bytes = file.encode(ShipFormat::Container).unwrap();
    assert_eq!(bytes, awks(2, &format!(r#"{{"entry":"A","scene":null,{rest}}}"#), blob));
    assert_eq!(decode(bytes).unwrap().as_json(), file.as_json());
    assert!(file.transfer(ShipFormat::Container).unwrap().of_kind("sounds") > 0);
}

#[test]
fn gzip_pays_for_the_entities_of_the_one_entry_scene() {
    let scene = format!(r#"{{"version":4,"entities":[{}{{}}]}}"#, "{},".repeat(199_999));
    let container = awks(2, &format!(r#"{{"entry":"A","scene":null,"scenes":{{"A":{scene}}}}}"#), b"");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut gzip, &container).unwrap();
    let error = decode(gzip.finish().unwrap()).unwrap_err();
    assert!(error.to_string().contains("200001 records and entities"), "{error}");
}
