//! Records in an application's own serde types, and the JSON form of references.

use std::fmt::Debug;

use awaken_assets::core::{Field, Json};
use awaken_assets::effect::ParticleEffect;
use awaken_assets::records::*;
use awaken_assets::{Asset, AssetId, ClipData, RigClipData, Table};
use awaken_assets::{MeshData, SkinData, TerrainData, TextureData, TexturePng, VertexColors};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::common::demo;
use crate::graph::{graph, with_door};

fn through_text<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

fn assert_survives<T: Asset + Field + Serialize + DeserializeOwned + PartialEq + Debug>() {
    let records: Vec<(String, T)> = demo().iter().collect::<Result<_, _>>().unwrap();
    assert!(!records.is_empty(), "the demo has {}", T::TABLE);
    for (id, record) in records {
        let back = through_text(&record);
        assert_eq!(back, record, "{}:{id}", T::TABLE);
        // `==` does not see the unknown fields.
        assert_eq!(back.to_json(), record.to_json(), "{}:{id}", T::TABLE);
    }
}

#[test]
fn the_records_of_the_demo_survive_with_their_bytes() {
    assert_survives::<ScriptAsset>();
    assert_survives::<Material>();
    assert_survives::<MeshMaterial>();
    assert_survives::<HookMaterial>();
    assert_survives::<ShaderGraph>();
    assert_survives::<Subgraph>();
    assert_survives::<ComputeShader>();
    assert_survives::<Skeleton>();
    assert_survives::<ClipData>();
    assert_survives::<RigClipData>();
    assert_survives::<AnimGraph>();
    assert_survives::<ParticleEffect>();
    assert_survives::<UiClip>();
    assert_survives::<UiImage>();
    assert_survives::<Font>();
    assert_survives::<Sound>();
    assert_survives::<RenderTexture>();
    assert_survives::<Simulation>();

    let settings = demo().app_settings().unwrap();
    assert!(!settings.images["icon"].data.is_empty());
    assert_eq!(through_text(&settings), settings);
}

fn through_postcard<T: Serialize + DeserializeOwned>(value: &T) -> T {
    postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()
}

fn assert_decoded_survives<T: Asset + Serialize + DeserializeOwned + PartialEq + Debug>() {
    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    #[serde(tag = "message")]
    enum Message<T> {
        Add {
            #[serde(flatten)]
            asset: T,
            id: String,
        },
    }

    // A texture in a device's encoding has no PNG form.
    let assets: Vec<(String, T)> = demo().iter().filter_map(Result::ok).collect();
    assert!(!assets.is_empty(), "the demo has {}", T::TABLE);
    for (id, asset) in assets {
        assert_eq!(through_text(&asset), asset, "{}:{id}", T::TABLE);
        assert_eq!(through_postcard(&asset), asset, "{}:{id}", T::TABLE);
        let message = Message::Add { asset, id };
        assert_eq!(through_text(&message), message);
    }
}

#[test]
fn the_decoded_assets_of_the_demo_survive() {
    assert_decoded_survives::<MeshData>();
    assert_decoded_survives::<TextureData>();
    assert_decoded_survives::<TexturePng>();
    assert_decoded_survives::<SkinData>();
    assert_decoded_survives::<TerrainData>();
}

#[test]
fn a_decoded_asset_is_its_plain_fields() {
    let mesh = MeshData {
        positions: vec![[0.1, 1000.5, -2.0]],
        colors: Some(VertexColors::Rgb(vec![[1.0, 0.5, 0.0]])),
        ..Default::default()
    };
    assert_eq!(
        serde_json::to_string(&mesh).unwrap(),
        r#"{"positions":[[0.1,1000.5,-2.0]],"normals":null,"uvs":null,"indices":[],"colors":{"rgb":[[1.0,0.5,0.0]]}}"#
    );
    let texture = TextureData { width: 1, height: 1, pixels: vec![1, 2, 3, 255], ..Default::default() };
    assert_eq!(
        serde_json::to_string(&texture).unwrap(),
        r#"{"width":1,"height":1,"role":"","format":null,"pixels":"AQID/w=="}"#
    );
    let without_splat = r#"{"name":"Hill","resolution":1,"size":2.5,"heights":[3]}"#;
    let mut terrain: TerrainData = serde_json::from_str(without_splat).unwrap();
    assert_eq!(terrain.splat, None);
    terrain.splat = Some(vec![1, 2, 3].into());
    assert_eq!(
        serde_json::to_string(&terrain).unwrap(),
        r#"{"name":"Hill","resolution":1,"size":2.5,"heights":[3.0],"splat":"AQID"}"#
    );
}

#[test]
fn a_decoded_asset_refuses_what_it_would_lose() {
    let error = serde_json::from_str::<MeshData>(r#"{"positions":[],"indices":[],"tangents":[]}"#).unwrap_err();
    assert!(error.to_string().contains("unknown field `tangents`"), "{error}");

    let mesh = MeshData { normals: Some(vec![[0.0, f32::INFINITY, 0.0]]), ..Default::default() };
    let error = serde_json::to_string(&mesh).unwrap_err();
    assert!(error.to_string().contains("cannot hold inf"), "{error}");
    assert_eq!(through_postcard(&mesh), mesh);
}

#[test]
fn key_order_and_unknown_fields_survive_an_edit() {
    let text = r#"{"zeta":{"b":1,"a":2},"roughness":0.5,"alphaMode":"dither","name":"Oak"}"#;
    let mut material: Material = serde_json::from_str(text).unwrap();
    assert_eq!(material.alpha_mode, AlphaMode::Other("dither".into()));
    material.roughness = 0.25;
    assert_eq!(serde_json::to_string(&material).unwrap(), text.replace("0.5", "0.25"));

    let text = r#"{"states":[{"x":1,"name":"b"},{"name":"a","y":2}]}"#;
    let mut states: AnimGraph = serde_json::from_str(text).unwrap();
    states.states.reverse();
    assert_eq!(serde_json::to_string(&states.states).unwrap(), r#"[{"name":"a","y":2},{"x":1,"name":"b"}]"#);
}

#[test]
fn a_wrong_or_missing_field_is_named() {
    let error = serde_json::from_str::<Material>(r#"{"roughness":"high"}"#).unwrap_err();
    assert!(error.to_string().contains("/roughness"), "{error}");
    let error = serde_json::from_str::<Sound>("{}").unwrap_err();
    assert!(error.to_string().contains("\"data\" is missing"), "{error}");
}

#[test]
fn a_reference_has_its_entity_or_line_only_where_it_has_one() {
    let project = with_door(
        r#""MeshRenderer":{"mesh":"door"}"#,
        r#""scripts":{"a":{"source":"\nimport './b'"}},"materials":{"oak":{"albedo":"wood"}}"#,
    );
    let printed: Vec<String> = graph(&project).missing().map(|it| serde_json::to_string(it).unwrap()).collect();
    assert_eq!(
        printed,
        [
            r#"{"from":"scenes:Main","to":"meshes:door","kind":"declared","pointer":"/scenes/Main/entities/0/components/MeshRenderer/mesh","entity":"Door"}"#,
            r#"{"from":"scripts:a","to":"scripts:b","kind":"import","pointer":"/scripts/a/source","line":2}"#,
            r#"{"from":"materials:oak","to":"textures:wood","kind":"declared","pointer":"/materials/oak/albedo"}"#,
        ]
    );
    let names = Json::from_serialize(&(Table::UiImages, AssetId::new(Table::Sounds, "a:b"))).unwrap();
    assert_eq!(names.to_string(), r#"["uiImages","sounds:a:b"]"#);
}
