//! What can be said of records, ids and files without decoding them.

use awaken_assets::core::{Bytes, Json};
use awaken_assets::graph::Index;
use awaken_assets::info::*;
use awaken_assets::records::{ScriptAsset, Skeleton, Sound};
use awaken_assets::*;

use crate::common::{container, demo, project};

/// Each record of the demo as it is stored, beside its decoded form.
fn each<T: Asset>(check: impl Fn(core::JsonRef<'_>, T)) {
    let project = demo();
    assert!(project.records(T::TABLE).next().is_some(), "the demo has {}", T::TABLE);
    for (id, record) in project.records(T::TABLE) {
        check(record, project.get(&id).unwrap());
    }
}

#[test]
fn the_views_agree_with_decoding() {
    each(|record, mesh: MeshData| {
        assert_eq!(MeshInfo::new(record).vertex_count(), Some(mesh.positions.len()));
        assert_eq!(MeshInfo::new(record).triangle_count(), Some(mesh.indices.len() / 3));
    });
    each(|record, texture: TextureData| {
        assert_eq!(TextureInfo::new(record).size(), Some((texture.width, texture.height)));
        assert_eq!(TextureInfo::new(record).is_png(), texture.format.is_none());
    });
    each(|record, skin: SkinData| {
        assert_eq!(SkinInfo::new(record).vertex_count(), Some(skin.joints.len()));
        assert_eq!(SkinInfo::new(record).skeleton().unwrap(), skin.skeleton);
    });
    each(|record, clip: ClipData| assert_eq!(ClipInfo::new(record).skeleton().unwrap(), clip.skeleton));
    each(|record, skeleton: Skeleton| assert_eq!(SkeletonInfo::new(record).joint_count(), Some(skeleton.joints.len())));
    each(|record, sound: Sound| {
        assert_eq!(FileInfo::new(record).data(), Some(&sound.data));
        assert_eq!(FileInfo::new(record).mime().unwrap(), sound.mime);
    });
    each(|record, script: ScriptAsset| {
        let info = ScriptInfo::new(record);
        assert_eq!(info.name().unwrap(), script.name);
        assert_eq!(info.source().unwrap(), script.source);
        assert_eq!(info.language(), Some(script.language));
        assert_eq!(info.kind(), script.kind);
        assert_eq!(info.wasm(), script.wasm.as_ref());
    });
}

#[test]
fn a_script_is_typescript_unless_it_says_otherwise() {
    for (language, expected) in [("null", true), (r#""typescript""#, true), (r#""c""#, false), ("7", false)] {
        let script: Json = format!(r#"{{"source":"x","language":{language}}}"#).parse().unwrap();
        assert_eq!(ScriptInfo::new(script.view()).typescript().is_some(), expected, "{language}");
    }
}

#[test]
fn wasm_is_copied_only_to_the_same_code() {
    let mut old: Json = r#"{"source":"a","language":"c"}"#.parse().unwrap();
    old.set("wasm", Bytes::from(&b"old"[..]));
    for (text, expected) in [
        (r#"{"source":"a","language":"c","name":"new"}"#, true),
        (r#"{"source":"b","language":"c"}"#, false),
        (r#"{"source":"a","language":"assemblyscript"}"#, false),
        (r#"{"source":"a","language":"c","wasm":null}"#, false),
    ] {
        let mut new: Json = text.parse().unwrap();
        ScriptInfo::new(old.view()).copy_wasm_to(&mut new);
        assert_eq!(ScriptInfo::new(new.view()).wasm().is_some(), expected, "{text}");
    }
}

#[test]
fn an_id_comes_before_an_alias() {
    let project = project(
        r#"{"materials":{"both":{}},"shaders":{"both":{"hooks":{}},"glow":{"hooks":{}}},"meshMaterials":{"cube":"glow"},
            "scripts":{"1":{"name":"2","source":""},"2":{"name":"Door","source":""},"3":{"name":"Door","source":""}}}"#,
    );
    let index = Index::of(&project);
    for (table, id, expected) in [
        (Table::Materials, "both", Some("materials:both")),
        (Table::Materials, "glow", Some("shaders:glow")),
        (Table::Scripts, "2", Some("scripts:2")),
        (Table::Scripts, "Door", Some("scripts:2")),
        (Table::Meshes, "cube", Some("meshMaterials:cube")),
        (Table::Textures, "glow", None),
    ] {
        assert_eq!(index.resolve(table, id).map(|asset| asset.to_string()).as_deref(), expected, "{table}:{id}");
    }
    assert_eq!(index.aliased(Table::Scripts, "Door").len(), 2);
}

#[test]
fn companions_and_namesakes_lead_back() {
    let mesh = AssetId::new(Table::Meshes, "x");
    let entry = AssetId::new(Table::MeshMaterials, "x");
    assert_eq!([mesh.companion(), entry.owner(), mesh.owner()], [Some(entry), Some(mesh.clone()), None]);

    let material = AssetId::new(Table::Materials, "x");
    let shader = AssetId::new(Table::Shaders, "x");
    assert_eq!([material.namesake(), shader.namesake(), mesh.namesake()], [Some(shader), Some(material), None]);
}

#[test]
fn a_package_is_told_by_its_metadata_even_when_cut_short() {
    let file = encode_project(&ProjectBundle::new_package()).unwrap();
    assert!(decode_project(file.clone()).unwrap().is_package() && !demo().is_package());
    assert_eq!(metadata_end(&file[..12]), 12 + r#"{"package":true}"#.len() as u64);
    assert!(is_package(&file) && is_package(&file[..file.len() - 1]));
    assert!(!is_package(&file[..11]));
    assert!(!is_package(&container(15, r#"{"plugins":{"package":true}}"#, b"")));
}

#[test]
fn setting_one_plugin_leaves_the_others() {
    let mut project = ProjectBundle::new();
    project.set_plugin("b", 1.into());
    project.set_plugin("a", 2.into());
    project.set_plugin("b", 3.into());
    assert_eq!(project.as_json().to_string(), r#"{"plugins":{"b":3,"a":2}}"#);
    assert_eq!(project.plugin("a").unwrap().as_i64(), Some(2));
}
