//! Records in an application's own serde types, and the JSON form of references.

use std::fmt::Debug;

use awaken_assets::core::{Field, Json};
use awaken_assets::effect::ParticleEffect;
use awaken_assets::records::*;
use awaken_assets::{Asset, AssetId, ClipData, RigClipData, Table};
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
