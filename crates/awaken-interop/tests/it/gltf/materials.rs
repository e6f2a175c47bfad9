//! Materials and textures.

use std::f64::consts::FRAC_PI_2;

use awaken_interop::assets::core::Color;
use awaken_interop::assets::records::{AlphaMode, Material};
use awaken_interop::assets::{MeshData, TextureData, encode_project};
use awaken_interop::codes::{MISSING_FILE, NOT_CONVERTED, OUTSIDE_FOLDER};

use super::*;

const WOOD: &str = "Art/old%20wood.png";

#[test]
fn a_name_is_found_however_it_is_spelled() {
    for uri in [WOOD, "Art/old wood.png", "art\\OLD%20Wood.PNG", "./Art%5Cold%20wood.png"] {
        assert_eq!(only::<TextureData>(&Model::textured(uri).import(&[])).pixels, [200, 0, 0, 255], "{uri}");
    }
}

#[test]
fn a_texture_that_is_missing_or_outside_is_a_warning() {
    for (uri, code) in [("none.png", MISSING_FILE), ("../a.png", OUTSIDE_FOLDER), ("%2E%2E/a.png", OUTSIDE_FOLDER)] {
        assert_eq!(only::<Material>(&Model::textured(uri).import(&[code])).albedo, "");
    }
}

#[test]
fn the_models_of_a_pack_share_what_is_equal_and_nothing_else() {
    let model = Model::textured(WOOD);
    let mut repainted = Model::textured(WOOD);
    repainted.files.insert("Art/old wood.png", png(9));
    let [tree, bush, other] =
        [(&model, "tree"), (&model, "bush"), (&repainted, "other")].map(|(m, name)| m.import_as(name).unwrap().value);
    let shared = |project: &ProjectBundle| tree.assets().filter(|asset| project.contains(asset)).collect::<Vec<_>>();
    assert_eq!(shared(&bush).iter().map(|asset| asset.table).collect::<Vec<_>>(), [Table::Textures, Table::Materials]);
    assert!(shared(&bush).iter().all(|asset| tree.record(asset) == bush.record(asset)));
    assert!(shared(&bush)[0].id.starts_with("old-wood-"));
    assert_eq!(shared(&other), []);
    assert_eq!(encode_project(&tree).unwrap(), encode_project(&model.import_as("tree").unwrap().value).unwrap());
}

#[test]
fn a_material_comes_back_whole_and_an_edit_wins() {
    let mut model = Model::textured(WOOD);
    let material = json!({
        "name": "Glass",
        "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "baseColorTexture": {"index": 0}, "roughnessFactor": 0.7},
        "normalTexture": {"index": 0, "scale": 2},
        "emissiveFactor": [1, 0.5, 0],
        "alphaMode": "MASK",
        "alphaCutoff": 0.25,
        "doubleSided": true,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_ior": {"ior": 1.4}},
        "extras": {"price": 3},
    });
    model.json["materials"][0] = material.clone();
    model.json["textures"][0]["sampler"] = 0.into();
    model.json["samplers"] = json!([{"magFilter": 9728, "wrapT": 33071}]);
    let mut project = model.import(&[gltf::codes::PLAIN_MATERIAL]);
    let read: Material = only(&project);
    assert_eq!(
        (read.emissive, read.alpha_mode, read.metalness),
        (Color::new(4.0, 2.0, 0.0, 1.0), AlphaMode::Mask, 1.0)
    );
    assert_eq!(project.get::<TextureData>(&read.normal).unwrap().role, "normal");

    let id = ids(&project, Table::Materials).remove(0);
    project.update(&id, |material: &mut Material| material.roughness = 0.5).unwrap();
    let (json, back) = there_and_back(&project).value;
    let mut wanted = material;
    wanted["pbrMetallicRoughness"]["roughnessFactor"] = 0.5.into();
    wanted["normalTexture"]["index"] = 1.into();
    wanted["extras"]["awaken"] = json!({"id": id});
    assert_eq!((&json["materials"][0], &json["samplers"]), (&wanted, &model.json["samplers"]));
    assert_eq!(only::<Material>(&back), only(&project));
}

#[test]
fn a_required_material_extension_becomes_the_nearest_plain_material() {
    let mut model = Model::textured(WOOD);
    let glossy = json!({"diffuseFactor": [1, 0, 0, 1], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.75});
    model.json["materials"][0] = json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}});
    model.json["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"]);
    let material: Material = only(&model.import(&[gltf::codes::PLAIN_MATERIAL]));
    assert_eq!((material.color.g, material.roughness, material.metalness), (0.0, 0.25, 0.0));
    assert!(!material.albedo.is_empty());
}

#[test]
fn a_texture_transform_is_baked_in_and_undone() {
    let mut model = Model::textured(WOOD);
    let moved = json!({"KHR_texture_transform": {"offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 2]}});
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = moved.clone();
    model.json["materials"][0]["emissiveTexture"] = json!({"index": 0});
    let project = model.import(&[NOT_CONVERTED]);
    let uvs = |project| only::<MeshData>(project).uvs.unwrap().into_flattened();
    let baked = [0.0, 1.0, 0.0, 0.5, 2.0, 1.0];
    assert_near(uvs(&project), &baked);

    let (json, back) = there_and_back(&project).value;
    assert_eq!(json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"], moved);
    assert_near(uvs(&back), &baked);
}

#[test]
fn a_mesh_takes_the_uv_set_of_its_texture() {
    let mut model = Model::textured(WOOD);
    model.primitive()["attributes"]["TEXCOORD_1"] = model.floats("VEC2", &[0.5; 6]).into();
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 1.into();
    assert_eq!(only::<MeshData>(&model.import(&[NOT_CONVERTED])).uvs, Some(vec![[0.5; 2]; 3]));
}

#[test]
fn a_webp_image_is_read() {
    const BLACK_PIXEL: &str = "UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==";
    let mut model = Model::textured(&format!("data:image/webp;base64,{BLACK_PIXEL}"));
    model.json["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    model.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    assert_eq!(only::<TextureData>(&model.import(&[])).pixels[..3], [0, 0, 0]);
}
