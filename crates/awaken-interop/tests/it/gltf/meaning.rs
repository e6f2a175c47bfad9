//! What glTF says of things that a file leaves unsaid.

use awaken_interop::assets::core::components::{Camera, Light, MeshRenderer, Transform};
use awaken_interop::assets::core::{Color, Vec3};
use awaken_interop::assets::records::Material;
use awaken_interop::assets::{MeshData, SkinData, TextureData};
use awaken_interop::codes::NOT_CONVERTED;
use awaken_interop::gltf::codes::PLAIN_MATERIAL;

use super::*;

const WOOD: &str = "Art/old wood.png";

fn material_of(project: &ProjectBundle, name: &str) -> Material {
    project.get(&component::<MeshRenderer>(project, name).material).unwrap()
}

#[test]
fn a_primitive_without_normals_gets_flat_ones() {
    let mesh: MeshData = only(&Model::fixture("no-normals").import(&[]));
    assert_eq!(mesh.positions.len(), 12);
    let slope = 3_f32.sqrt().recip();
    let faces = [[0.0, 0.0, -1.0], [0.0, -1.0, 0.0], [-1.0, 0.0, 0.0], [slope; 3]];
    for (corner, &vertex) in mesh.indices.iter().enumerate() {
        let normal = mesh.normals.as_ref().unwrap()[vertex as usize];
        assert!(normal.iter().zip(faces[corner / 3]).all(|(a, b)| (a - b).abs() < 0.02), "{corner}: {normal:?}");
    }
}

#[test]
fn uvs_and_weights_follow_the_corners_of_a_flat_mesh() {
    let mut model = rigs::figure();
    let uvs = model.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    let indices = model.accessor("SCALAR", 5123, &[0_u16, 1, 2, 2, 1, 0]);
    model.json["meshes"][1]["primitives"][0]["indices"] = indices.into();
    model.json["meshes"][1]["primitives"][0]["attributes"]["TEXCOORD_0"] = uvs.into();
    let project = model.import(&[]);
    let mesh: MeshData = project.get("model/Body").unwrap();
    assert_eq!(mesh.uvs.unwrap()[3..], [[0.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
    assert_near(mesh.normals.unwrap()[3], &[0.0, 0.0, -1.0]);
    let skin: SkinData = only(&project);
    assert_eq!((skin.weights.len(), skin.weights[3]), (6, [0.25, 0.75, 0.0, 0.0]));
}

#[test]
fn a_projects_mesh_without_normals_comes_back_without() {
    let mut project = Model::fixture("no-normals").import(&[]);
    project.update("model", |mesh: &mut MeshData| mesh.normals = None).unwrap();
    assert_eq!(only::<MeshData>(&there_and_back(&project).value.1), only(&project));
}

#[test]
fn a_primitive_without_a_material_gets_the_default_one() {
    let mut project = Model::fixture("default-material").import(&[]);
    for name in ["Absent", "Empty"] {
        let material = material_of(&project, name);
        assert_eq!((material.color, material.metalness, material.roughness), (Color::WHITE, 1.0, 1.0), "{name}");
    }
    let (json, back) = there_and_back(&project).value;
    assert_eq!(json["meshes"][0]["primitives"][0].get("material"), None);
    assert_eq!(entities(&back), entities(&project));

    let id = component::<MeshRenderer>(&project, "Absent").material;
    project.update(&id, |material: &mut Material| material.roughness = 0.5).unwrap();
    assert_eq!(material_of(&there_and_back(&project).value.1, "Absent").roughness, 0.5);
}

#[test]
fn an_entity_without_a_material_is_no_metal_in_gltf() {
    let (json, back) = there_and_back(&stored("gate.awaken")).value;
    assert_eq!(json["meshes"][0]["primitives"][0]["material"], 0);
    assert_eq!(json["materials"][0]["pbrMetallicRoughness"], json!({"metallicFactor": 0}));
    assert_eq!((&*component::<MeshRenderer>(&back, "Lever").material, ids(&back, Table::Materials)), ("", vec![]));
}

#[test]
fn a_skinned_nodes_transform_moves_only_what_is_not_skinned() {
    let mut model = Model::fixture("skinned-node-transform");
    let project = model.import(&[]);
    assert_eq!(component::<Transform>(&project, "Body"), Transform::default());
    let width = |project: &ProjectBundle| {
        let mut stage = awaken_interop::assets::stage::Stage::new(project);
        assert_eq!(stage.load(&project.open_scene().unwrap()), []);
        let body = entities(project).iter().position(|entity| entity.name() == "Body").unwrap();
        let draw = stage.draw_at(body).unwrap();
        draw.matrix.transform_point(draw.posed_mesh().positions[1].into())
    };
    assert_eq!(width(&project), Vec3::new(1.0, 0.0, 0.0));

    model.json["nodes"][2]["children"] = json!([model.push("nodes", json!({"name": "Plain", "mesh": 0}))]);
    let project = model.import(&[]);
    assert_eq!(component::<Transform>(&project, "Body").position.x, 7.0);
    assert_eq!(component::<MeshRenderer>(&project, "Plain").skin, "");
    assert_eq!(width(&project), Vec3::new(1.0, 0.0, 0.0));
}

#[test]
#[cfg(feature = "bg2")]
fn a_skinned_node_is_at_the_origin_in_bg2() {
    let project = Model::fixture("skinned-node-transform").import(&[]);
    let export =
        awaken_interop::bg2::from_project(&project, &ExportOptions::default(), &Context::default()).unwrap().value;
    let back = awaken_interop::bg2::to_project(&export.main, "model", &export, &Context::default()).unwrap().value;
    assert_eq!(component::<Transform>(&back, "Body"), Transform::default());
    assert_eq!(only::<MeshData>(&back).positions.as_flattened(), TRIANGLE);
}

#[test]
fn a_texture_that_needs_other_uvs_is_left_out() {
    let outcome = Model::fixture("second-uv").import_as("model").unwrap();
    assert!(outcome.diagnostics.iter().any(|found| found.message.contains("occlusion texture is left out")));
    let material: Material = only(&outcome.value);
    assert!(!material.albedo.is_empty() && material.occlusion.is_empty());
    assert_eq!(there_and_back(&outcome.value).value.0["materials"][0].get("occlusionTexture"), None);
}

#[test]
fn a_texture_with_another_transform_and_its_factor_are_kept_only_for_an_export() {
    let mut model = Model::textured(WOOD);
    let scaled = json!({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}});
    model.json["materials"][0]["emissiveTexture"] = scaled.clone();
    model.json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    model.json["materials"][0]["pbrMetallicRoughness"]["metallicRoughnessTexture"] = scaled;
    let mut project = model.import(&[NOT_CONVERTED; 2]);
    let material: Material = only(&project);
    assert_eq!((&*material.emissive_map, material.emissive), ("", Color::BLACK));
    assert_eq!((&*material.metal_rough, material.metalness), ("", 0.0));

    let (json, back) = there_and_back(&project).value;
    for pointer in ["/emissiveFactor", "/emissiveTexture/extensions", "/pbrMetallicRoughness/metallicFactor"] {
        assert_eq!(json["materials"][0].pointer(pointer), model.json["materials"][0].pointer(pointer), "{pointer}");
    }
    assert_eq!(only::<Material>(&back), material);

    // A texture that is put in its place is drawn as the others are.
    let id = ids(&project, Table::Materials).remove(0);
    project.update(&id, |material: &mut Material| material.emissive_map = material.albedo.clone()).unwrap();
    let written = &there_and_back(&project).value.0["materials"][0];
    assert_eq!((&written["emissiveTexture"], written.get("emissiveFactor")), (&json!({"index": 0}), None));
}

#[test]
fn a_second_set_counts_for_each_primitive_by_its_numbers() {
    let mut model = Model::textured(WOOD);
    model.json["materials"][0]["occlusionTexture"] = json!({"index": 0, "texCoord": 1});
    let mut twice = model.primitive().clone();
    twice["attributes"]["TEXCOORD_1"] = model.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]).into();
    model.json["meshes"][0]["primitives"] = json!([twice, model.primitive()]);
    let project = model.import(&[NOT_CONVERTED; 2]);
    assert!(!material_of(&project, "Thing 1").occlusion.is_empty());
    assert!(material_of(&project, "Thing 2").occlusion.is_empty());
}

#[test]
fn a_texture_added_since_is_exported_with_the_transform_that_its_mesh_has() {
    let mut model = Model::textured(WOOD);
    let moved = json!({"KHR_texture_transform": {"scale": [0.5, 0.25]}});
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = moved.clone();
    let mut project = model.import(&[]);
    let id = ids(&project, Table::Materials).remove(0);
    project.update(&id, |material: &mut Material| material.emissive_map = material.albedo.clone()).unwrap();
    let (json, back) = there_and_back(&project).value;
    assert_eq!(json["materials"][0]["emissiveTexture"]["extensions"], moved);
    assert_eq!(only::<Material>(&back).emissive_map, only::<Material>(&project).albedo);
}

#[test]
fn a_clamped_texture_is_warned_of_only_where_it_would_repeat() {
    let mut model = Model::textured(WOOD);
    model.primitive()["attributes"]["TEXCOORD_0"] = model.floats("VEC2", &[0.0, 0.0, 2.0, 0.0, 0.0, 1.0]).into();
    model.json["textures"][0]["sampler"] = 0.into();
    model.json["samplers"] = json!([{"wrapT": 33071, "magFilter": 9987}]);
    assert_eq!(there_and_back(&model.import(&[])).value.0["samplers"], json!([{"wrapT": 33071}]));
    model.json["samplers"][0]["wrapS"] = 33648.into();
    model.import(&[NOT_CONVERTED]);
}

#[test]
fn a_models_texture_is_not_turned_by_its_exif() {
    // Its rows are 32 pixels long, and its EXIF says to turn it by a quarter.
    let photo = std::fs::read(testdata("media/photo.jpg")).unwrap();
    assert!(image::upright_png(&photo, &Default::default()).unwrap().is_some());
    let mut model = Model::textured("photo.jpg");
    model.files.insert("photo.jpg", photo);
    let texture: TextureData = only(&model.import(&[]));
    assert_eq!((texture.width, texture.height), (32, 16));
}

#[test]
fn specular_glossiness_gold_is_gold_and_unlit_is_no_metal() {
    let import = |extensions: Value| {
        let mut model = Model::new();
        model.primitive()["material"] = 0.into();
        model.json["materials"] = json!([{"extensions": extensions}]);
        let material: Material = only(&model.import(&[PLAIN_MATERIAL]));
        [material.color.r, material.color.g, material.color.b, material.metalness, material.roughness]
    };
    let glossy = |diffuse: [f64; 4], specular: [f64; 3]| {
        let factors = json!({"diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.9});
        import(json!({"KHR_materials_pbrSpecularGlossiness": factors}))
    };
    assert_near(glossy([0.0, 0.0, 0.0, 1.0], [1.0, 0.766, 0.336]), &[1.0, 0.766, 0.336, 1.0, 0.1]);
    assert_near(glossy([0.5, 0.2, 0.0, 1.0], [0.04; 3]), &[0.5, 0.2, 0.0, 0.0, 0.1]);
    // Half metal, of the colour 0.8: it reflects 0.02 + 0.4, and scatters 0.384 of the rest.
    let diffuse = 0.384 / 0.58;
    assert_near(glossy([diffuse, diffuse, diffuse, 1.0], [0.42; 3]), &[0.8, 0.8, 0.8, 0.5, 0.1]);
    assert_near(import(json!({"KHR_materials_unlit": {}})), &[1.0, 1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn an_endless_camera_sees_far_past_its_near_plane_until_it_is_given_an_end() {
    let mut project = Model::fixture("endless-camera").import(&[]);
    let camera: Camera = component(&project, "P");
    assert_eq!((camera.near, camera.far), (2000.0, 2e9));
    assert_eq!(there_and_back(&project).value.0["cameras"][1]["perspective"].get("zfar"), None);

    let mut all = entities(&project);
    all[1].insert(&Camera { near: 1.0, far: 1000.0, ..camera }).unwrap();
    project.set_scene("model", awaken_interop::assets::core::Scene::new(all)).unwrap();
    assert_eq!(there_and_back(&project).value.0["cameras"][1]["perspective"]["zfar"], 1000);
}

#[test]
fn a_range_counts_only_above_zero_and_not_for_the_sun() {
    for (kind, range, wanted) in [("point", 5, Some(5.0)), ("point", 0, None), ("directional", 5, None)] {
        let mut model = Model::new();
        model.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": kind, "range": range}]}});
        model.json["nodes"][0]["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
        assert_eq!(component::<Light>(&model.import(&[]), "Thing").range, wanted);
    }
}

#[test]
fn a_vertex_without_weight_follows_the_joint_that_it_names() {
    let mut model = rigs::figure();
    model.json["meshes"][1]["primitives"][0]["attributes"]["WEIGHTS_0"] = model.floats("VEC4", &[0.0; 12]).into();
    let skin: SkinData = only(&model.import(&[]));
    assert_eq!((skin.joints[0], skin.weights[0]), ([1, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]));
}

#[test]
fn what_is_kept_only_for_an_export_does_not_ship() {
    use awaken_interop::assets::ship::{self, ShipOptions};

    let mut model = Model::textured(WOOD);
    model.primitive()["targets"] = json!([{"POSITION": 0}]);
    model.files.insert("glow.png", png(9));
    model.push("images", json!({"uri": "glow.png"}));
    model.push("textures", json!({"source": 1}));
    model.json["materials"][0]["emissiveTexture"] =
        json!({"index": 1, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}});
    let project = model.import(&[NOT_CONVERTED; 2]);
    let stored = project.as_json().to_string();
    assert!(stored.contains("targets") && stored.contains("glow-"));
    let shipped =
        ship::export(&project, &ShipOptions::default(), &Context::default()).value.unwrap().file.as_json().to_string();
    assert!(shipped.contains("old-wood-") && !shipped.contains("targets") && !shipped.contains("glow-"));
}

#[test]
fn flat_normals_are_charged_what_they_take_in_memory() {
    let mut model = Model::new();
    model.primitive()["indices"] = model.accessor("SCALAR", 5121, &[0_u8, 1, 2].repeat(10_000)).into();
    let import = |budget| {
        let mut context = Context::default();
        (context.limits.budget_floor, context.limits.budget_ratio) = (budget, 0);
        model.import_with("model", &context)
    };
    assert!(import(1_000_000).unwrap_err().to_string().contains("flat normals for its 30000 corners"));
    assert_eq!(only::<MeshData>(&import(2_000_000).unwrap().value).indices.len(), 30_000);
}
