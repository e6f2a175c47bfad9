//! Writing and reading JSON, the container and `.fg`.

use awaken_assets::core::{Bytes, Context, Json, codes as core_codes};
use awaken_assets::records::{Font, Sound};
use awaken_assets::ship::ShipFormat;
use awaken_assets::{Asset, ClipData, Document, MeshData, Result, SceneFile, SkinData, TerrainData, TextureData};
use awaken_assets::{decode_scene_container, encode_project, encode_scene_container};

use super::{ship, shipped_demo};
use crate::common::{container, demo, testdata};

const FORMATS: [ShipFormat; 3] = [ShipFormat::Json, ShipFormat::Container, ShipFormat::Gzip];

fn decode(bytes: impl Into<Bytes>) -> Result<SceneFile> {
    Ok(SceneFile::decode(bytes, &Context::default())?.value)
}

fn assert_holds_the_demos_data(file: &Document) {
    fn compare<T: Asset + PartialEq + std::fmt::Debug>(file: &Document) {
        let project = demo();
        let assets = file.iter::<T>().collect::<Result<Vec<_>>>().unwrap();
        assert!(!assets.is_empty());
        for (id, asset) in assets {
            assert_eq!(asset, project.get::<T>(&id).unwrap(), "{id}");
        }
    }
    compare::<MeshData>(file);
    compare::<TextureData>(file);
    compare::<ClipData>(file);
    compare::<SkinData>(file);
    compare::<TerrainData>(file);
    compare::<Font>(file);
    compare::<Sound>(file);
    assert_eq!(file.app_settings(), demo().app_settings());
}

#[test]
fn every_form_reads_back_equal_and_writes_the_same_bytes_again() {
    let file = shipped_demo();
    for format in FORMATS {
        let bytes = file.encode(format).unwrap();
        assert!(SceneFile::sniff(&bytes));
        let read = decode(bytes.clone()).unwrap();
        assert!(read == file && read.encode(format).unwrap() == bytes, "{format:?}");
        assert_holds_the_demos_data(&read);
    }
    assert!(file != ship(&demo(), |options| options.keep = vec!["gong".into()]).unwrap().value.file);
    assert!(decode_scene_container(encode_scene_container(&file).unwrap()).unwrap() == file);
}

#[test]
fn the_json_form_has_base64_and_arrays_of_keys() {
    let json: Json = String::from_utf8(shipped_demo().encode(ShipFormat::Json).unwrap()).unwrap().parse().unwrap();
    let theirs: Json = std::fs::read_to_string(testdata("ship/demo-v1.json")).unwrap().parse().unwrap();
    for pointer in ["/meshes/coin", "/textures/spark", "/clips/skip", "/fonts", "/plugins", "/appSettings", "/scene"] {
        assert_eq!(json.pointer(pointer).unwrap(), theirs.pointer(pointer).unwrap(), "{pointer}");
    }
}

#[test]
fn another_writers_file_reads_and_becomes_a_project() {
    let file = SceneFile::open(testdata("ship/demo-v1.json")).unwrap();
    assert_holds_the_demos_data(&file);
    let project = file.to_project(&Context::default()).unwrap().value;
    assert_eq!(project.unknown_keys().count(), 0);
    assert_eq!(project.open_scene_name().unwrap(), "Level 1");
    assert_eq!(project.as_json().get("textures"), demo().as_json().get("textures"));
}

#[cfg(feature = "webp")]
#[test]
fn webp_has_the_pixels_of_png_even_where_they_are_clear() {
    let mut project = demo();
    let pixels = (0..=255_u8).flat_map(|n| [n, n.wrapping_mul(7), 255 - n, n % 3 * 127]).collect();
    let ghost = TextureData { width: 32, height: 8, pixels, ..TextureData::default() };
    project.insert("ghost", &ghost).unwrap();
    let shipped = ship(&project, |options| {
        options.textures = awaken_assets::ship::TextureFormat::WebP;
        options.keep = vec!["ghost".into()];
    });
    let file = decode(shipped.unwrap().value.file.encode(ShipFormat::Json).unwrap()).unwrap();
    let back = file.to_project(&Context::default()).unwrap().value;
    for (document, mime) in [(&*file, "image/webp"), (&*back, "image/png")] {
        let data = document.as_json().pointer("/textures/ghost/data").unwrap();
        assert_eq!(awaken_assets::image::format(data.as_bytes().unwrap()).unwrap().mime, mime);
        assert_eq!(document.get::<TextureData>("ghost").unwrap(), ghost);
        assert_eq!(document.get::<TextureData>("spark"), project.get::<TextureData>("spark"));
    }
}

#[test]
fn a_device_encoded_texture_ships_as_it_is() {
    let mut project = demo();
    let spark = TextureData { width: 4, height: 4, format: Some("bc7".into()), pixels: vec![9; 16], role: "".into() };
    project.insert("spark", &spark).unwrap();
    let file = decode(ship(&project, |_| {}).unwrap().value.file.encode(ShipFormat::Json).unwrap()).unwrap();
    assert_eq!(file.get::<TextureData>("spark").unwrap(), spark);
}

#[test]
fn gzip_joins_many_blocks_and_stops_at_the_limit() {
    let mut project = demo();
    let noise = std::iter::successors(Some(1_u64), |n| Some(n.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1)));
    let data: Vec<u8> = noise.map(|n| (n >> 56) as u8).take(2_100_000).chain(vec![7; 1_500_000]).collect();
    project.update("wind", |sound: &mut Sound| sound.data = data.clone().into()).unwrap();
    let bytes = ship(&project, |_| {}).unwrap().value.file.encode(ShipFormat::Gzip).unwrap();
    assert!(bytes.len() < 2_150_000);
    assert!(*decode(bytes.clone()).unwrap().get::<Sound>("wind").unwrap().data == *data);

    let mut context = Context::default();
    context.limits.asset_bytes = 1 << 20;
    assert_eq!(SceneFile::decode(bytes, &context).unwrap_err().kind(), core_codes::LIMIT);
}

#[test]
fn gzip_is_not_expanded_far_past_the_size_that_it_declares() {
    let mut project = demo();
    project.update("wind", |sound: &mut Sound| sound.data = vec![0; 2 << 20].into()).unwrap();
    let mut bytes = ship(&project, |_| {}).unwrap().value.file.encode(ShipFormat::Gzip).unwrap();
    assert!(decode(bytes.clone()).is_ok());
    *bytes.last_chunk_mut().unwrap() = 16_u32.to_le_bytes();
    assert!(decode(bytes).unwrap_err().to_string().contains("declared size of 16 bytes"));
}

#[test]
fn a_file_without_a_version_is_read_and_its_scenes_are_migrated() {
    let text = br#" {"title":"Old","scene":{"entities":[]}}"#;
    assert!(SceneFile::sniff(text));
    let file = decode(&text[..]).unwrap();
    assert_eq!(file.open_scene().unwrap().version(), Some(4));
    assert_eq!(file.to_project(&Context::default()).unwrap().value.app_settings().unwrap().title, "Old");
}

#[test]
fn other_files_and_newer_ones_are_refused() {
    let mut newer = shipped_demo().encode(ShipFormat::Container).unwrap();
    newer[4] = 3;
    let prefab = br#"{"awaken":"prefab","scene":{"entities":[]}}"#;
    let project = encode_project(&demo()).unwrap();
    assert!(!SceneFile::sniff(prefab) && !SceneFile::sniff(&project) && !SceneFile::sniff(br#"{"scene":0}"#));
    for (bytes, code) in [
        (&newer[..], "newer-version"),
        (br#"{"version":2}"#, "newer-version"),
        (&project, "wrong-kind"),
        (prefab, "wrong-kind"),
        (b"[]", "wrong-kind"),
        (br#"{"scene":{"entities":[]},"sounds":{"a":{"data":"?"}}}"#, "bad-span"),
    ] {
        assert_eq!(decode(bytes).unwrap_err().kind().name(), code);
    }
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let file = shipped_demo();
    for format in FORMATS {
        let bytes = file.encode(format).unwrap();
        for length in (0..16).chain((16..bytes.len() - 4).step_by(97)) {
            let error = decode(&bytes[..length]).unwrap_err();
            assert!(error.to_string().contains("cut short"), "{format:?} at {length}: {error}");
        }
    }
}

#[test]
fn a_pinned_container_keeps_its_bytes_or_is_refused() {
    let json = r#"{"scene":{"version":4,"entities":[]},"plugin":[0,8],"sounds":{"a":{"data":[16,2]}}}"#;
    let blob = b"plugin's......??aa\0\0";
    let file = decode([b"AWKS", &container(1, json, blob)[4..]].concat()).unwrap();
    let project = file.to_project(&Context::default()).unwrap().value;
    assert!(encode_project(&project).unwrap().ends_with(blob));
    assert!(encode_scene_container(&file).unwrap().ends_with(blob));
    assert_eq!(file.encode(ShipFormat::Json).unwrap_err().kind(), awaken_assets::codes::PINNED_BLOB);
}

#[test]
fn gzip_pays_for_its_json_and_not_for_its_blob() {
    let mut context = Context::default();
    context.limits.budget_floor = 0;
    let decoded = |project: &_| {
        let bytes = ship(project, |_| {}).unwrap().value.file.encode(ShipFormat::Gzip).unwrap();
        SceneFile::decode(bytes, &context).map(drop)
    };
    let mut project = demo();
    project.update("wind", |sound: &mut Sound| sound.data = vec![0; 8 << 20].into()).unwrap();
    decoded(&project).unwrap();
    project.update("wind", |sound: &mut Sound| sound.name = "w".repeat(16 << 20)).unwrap();
    assert!(decoded(&project).unwrap_err().diagnostic().is_past_budget());
}

#[test]
fn gzip_pays_for_each_entity() {
    let json = format!(r#"{{"version":1,"scene":{{"version":4,"entities":[{}{{}}]}}}}"#, "{},".repeat(199_999));
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut gzip, json.as_bytes()).unwrap();
    let error = decode(gzip.finish().unwrap()).unwrap_err();
    assert!(error.to_string().contains("200000 records and entities would take 76.8 MB"), "{error}");
}
