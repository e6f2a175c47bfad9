//! To a project and back.

use awaken_interop::assets::core::components::{Camera, Joint, Light, LightKind, MeshRenderer, Transform};
use awaken_interop::assets::core::{self, Code, Diagnostic, Entity, SceneEntity, Vec3, World};
use awaken_interop::assets::records::{AlphaMode, Material, Skeleton, SkeletonJoint};
use awaken_interop::assets::{MeshData, ProjectBundle, TextureData, decode_project, encode_project, image};
use awaken_interop::bg2::{self, codes};
use awaken_interop::codes::{MISSING_FILE, NOT_CONVERTED, OUTSIDE_FOLDER};
use awaken_interop::{Export, ExportOptions, Files, MemoryFiles};

use super::*;

const CRATE: &str = r#"[{"name":"wood","diffuse":"Wood grain.png","diffuseScale":[2,4],"fresnel":1.50},
    {"name":"iron","type":"pbr","metalness":1,"metalnessTexture":"mask.png","metalnessChannel":3,
     "roughnessTexture":"mask.png","ambientOcclussion":"light.tga","visible":false},{"name":"spare"}]"#;
const MOVED: &str = r#"{"type":"Transform","transformMatrix":[0,0,-2,0,0,2,0,0,2,0,0,0,1,2,3,1]}"#;
const SKY: &str = r#"{"type":"Environment","equirectangularTexture":"sky.hdr","far":1.7976931348623157e+308}"#;

fn drawable(name: &str) -> String {
    format!(r#"{{"type":"Drawable","name":"{name}"}}"#)
}

fn level() -> String {
    let children = [
        node("Crate", &[&drawable("big crate"), MOVED], &[]),
        node("Twin", &[&drawable("big crate")], &[]).replace(r#""steady":false"#, r#""steady":true"#),
        node("Lamp", &[LIGHT, r#"{"type":"Camera"}"#], &[]).replace(r#""enabled":true"#, r#""enabled":false"#),
    ];
    scene_file(&[node("Root", &[SKY], &children)]).replace(r#""rev":0"#, r#""rev":7"#)
}

fn level_files() -> MemoryFiles {
    let light_mapped = [square("band", "iron"), floats("t1ar", &[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8])].concat();
    MemoryFiles::from_iter([
        ("big crate.vwglb", model_file(CRATE, &[square("lid", "wood"), light_mapped])),
        ("Wood grain.png", image::encode_png(1, 1, &[200, 100, 0, 0]).unwrap()),
        ("mask.png", image::encode_png(1, 1, &[10, 20, 30, 40]).unwrap()),
        ("light.tga", vec![1]),
        ("sky.hdr", vec![2]),
    ])
}

fn import(file: &[u8], files: &dyn Files) -> Result<Outcome<ProjectBundle>> {
    let imported = bg2::to_project(file, "level", files, &Context::default())?;
    Ok(imported.map(|project| decode_project(encode_project(&project).unwrap()).unwrap()))
}

fn level_project() -> ProjectBundle {
    import(level().as_bytes(), &level_files()).unwrap().value
}

fn export(project: &ProjectBundle) -> Outcome<Export> {
    bg2::from_project(project, &ExportOptions::default(), &Context::default()).unwrap()
}

fn export_model(project: &ProjectBundle) -> Result<Model> {
    let export = bg2::model_from_project(project, &ExportOptions::default(), &Context::default())?;
    Ok(decode(&export.value.main)?.value)
}

fn exported_scene(project: &ProjectBundle) -> Scene {
    let export = export(project).value;
    load(str::from_utf8(&export.main).unwrap(), &export).unwrap()
}

fn edit(project: &mut ProjectBundle, name: &str, change: impl FnOnce(&mut SceneEntity)) {
    let scene = project.scene("level").unwrap();
    let mut entities: Vec<_> = scene.entities().collect();
    change(entities.iter_mut().find(|entity| entity.name() == name).unwrap());
    project.set_scene("level", scene.with_entities(entities)).unwrap();
}

fn codes_of(diagnostics: &[Diagnostic]) -> Vec<Code> {
    diagnostics.iter().map(|found| found.code).collect()
}

fn positioned(x: f64) -> Transform {
    Transform { position: Vec3::new(x, 0.0, 0.0), ..Default::default() }
}

#[test]
fn a_scene_becomes_entities_that_share_their_assets() {
    let Outcome { value: project, diagnostics } = import(level().as_bytes(), &level_files()).unwrap();
    assert_eq!(codes_of(&diagnostics), [NOT_CONVERTED]);
    assert!(diagnostics[0].message.contains("light.tga"));
    let parsed =
        bg2::json_to_project(&json(&level()), level().as_bytes(), "level", &level_files(), &Context::default());
    assert_eq!(encode_project(&parsed.unwrap().value).unwrap(), encode_project(&project).unwrap());
    let entities: Vec<_> = project.scene("level").unwrap().entities().collect();
    let outline: Vec<_> = entities.iter().map(|entity| format!("{} {}", entity.name(), entity.is_active())).collect();
    let expected = "Root true, Crate true, lid true, band false, Twin true, lid true, band false, Lamp false";
    assert_eq!(outline.join(", "), expected);
    let world = World::load(&project.scene("level").unwrap()).unwrap();
    let corner = world.world_transform(world.find("lid").unwrap()).unwrap().transform_point(Vec3::new(1.0, 1.0, 0.0));
    assert_eq!(corner.to_array().map(f64::round), [1.0, 4.0, 1.0]);
    let light: Light = entities[7].get().unwrap().unwrap();
    assert_eq!((light.kind, light.inner_deg, light.outer_deg, light.range), (LightKind::Spot, 10.0, 40.0, Some(12.0)));

    assert_eq!(project.iter::<MeshData>().count(), 2);
    let uvs = project.get::<MeshData>("big-crate-lid").unwrap().uvs.unwrap();
    assert_eq!(uvs, [[0.0, 1.0], [2.0, 1.0], [2.0, -3.0], [0.0, -3.0]]);
    assert_eq!(project.get::<Material>("big-crate-lid").unwrap().alpha_mode, AlphaMode::Mask);
    let packed: TextureData = project.get(&project.get::<Material>("big-crate-band").unwrap().metal_rough).unwrap();
    assert_eq!(packed.pixels, [255, 10, 40, 255]);
}

#[test]
fn there_and_back_gives_the_same_scene_and_files() {
    let Outcome { value: back, diagnostics } = export(&level_project());
    assert_eq!(json(str::from_utf8(&back.main).unwrap()).to_string(), json(&level()).to_string());
    let canonical = |(path, file): (&str, &core::Bytes)| {
        (path.to_owned(), decode(file).map_or_else(|_| file.to_vec(), |model| model.value.encode().unwrap()))
    };
    assert_eq!(back.beside, level_files().iter().map(canonical).collect());
    assert_eq!(diagnostics, []);
}

#[test]
fn an_edit_wins_over_preserved_data() {
    let mut project = level_project();
    edit(&mut project, "Crate", |entity| entity.insert(&positioned(9.0)).unwrap());
    edit(&mut project, "lid", |entity| entity.insert(&positioned(1.0)).unwrap());
    edit(&mut project, "Lamp", |entity| {
        let dark = Light { intensity: 0.0, ..entity.get().unwrap().unwrap() };
        entity.insert(&dark).unwrap();
        entity.remove_component("Camera");
    });
    project.update("big-crate-band", |iron: &mut Material| iron.roughness = 0.25).unwrap();
    let grain = project.get::<Material>("big-crate-lid").unwrap().albedo;
    project.update(&grain, |texture: &mut TextureData| texture.pixels = vec![1, 2, 3, 4]).unwrap();

    let scene = exported_scene(&project);
    let named = |name| scene.iter().find(|node| node.name == name).unwrap();
    assert_eq!(named("Crate").get::<bg2::Transform>().unwrap().matrix, positioned(9.0).matrix());
    let band = named("Crate").get::<bg2::Drawable>().unwrap().model.as_ref().unwrap();
    assert_eq!((band.poly_lists.len(), band.materials[0].surface().roughness), (1, 0.25));
    assert_eq!(band.materials[0].surface().metalness_map.unwrap().channel, 3);
    let lid = named("lid").get::<bg2::Drawable>().unwrap();
    assert_eq!(image::decode(lid.textures[0].file.as_ref().unwrap(), project.limits()).unwrap().pixels, [1, 2, 3, 4]);
    let light = named("Lamp").get::<bg2::Light>().unwrap();
    assert!(light.intensity < 0.001 && light.shadow_bias == 0.5 && named("Lamp").components.len() == 1);
}

#[test]
fn a_sheared_matrix_is_warned_of_and_comes_back() {
    let sheared = r#"{"type":"Transform","transformMatrix":[1,0,0,0,0.5,1,0,0,0,0,1,0,0,0,0,1]}"#;
    let text = scene_file(&[node("Leaning", &[sheared], &[])]);
    let imported = import(text.as_bytes(), &MemoryFiles::default()).unwrap();
    assert_eq!(codes_of(&imported.diagnostics), [NOT_CONVERTED]);
    assert_eq!(json(str::from_utf8(&export(&imported.value).value.main).unwrap()), json(&text));
}

#[test]
fn missing_and_outside_files_are_warnings_and_their_names_come_back() {
    let model = model_file(r#"[{"name":"m","diffuse":"gone.jpg"}]"#, &[square("a", "m"), square("b", "M")]);
    let files = MemoryFiles::from_iter([("BOX.bg2", model)]);
    let text = scene_file(&["lost", "../secret", "box"].map(|name| node(name, &[&drawable(name)], &[])));
    let imported = import(text.as_bytes(), &files).unwrap();
    assert_eq!(codes_of(&imported.diagnostics), [MISSING_FILE, OUTSIDE_FOLDER, MISSING_FILE, codes::MISSING_MATERIAL]);
    let back = export(&imported.value).value;
    assert_eq!(json(str::from_utf8(&back.main).unwrap()), json(&text));
    let materials = decode(&back.read("box.bg2").unwrap()).unwrap().value.materials;
    assert_eq!(Vec::from_iter(materials[0].textures()), ["gone.jpg"]);
}

#[test]
fn only_images_are_preserved() {
    let model = model_file(r#"[{"name":"m","height":"notes.txt"}]"#, &[square("a", "m")]);
    let mut project = import(&model, &MemoryFiles::from_iter([("notes.txt", vec![1])])).unwrap().value;
    assert_eq!(project.setting("plugins"), None);
    project.set_setting("plugins", json(r#"{"bg2":{"files":{"notes.txt":"AQ=="}}}"#));
    assert_eq!(export(&project).value.read("notes.txt").unwrap_err().kind(), MISSING_FILE);
}

#[test]
fn a_model_in_a_folder_finds_its_textures_there() {
    let mut files: MemoryFiles = level_files().iter().map(|(path, file)| (format!("a/{path}"), file.clone())).collect();
    files.insert("sky.hdr", vec![2]);
    let project = import(level().replace("big crate", "a/big crate").as_bytes(), &files).unwrap().value;
    let back = export(&project).value;
    assert_eq!(bg2::validate(&back.main, &back, &Context::default()), []);
    assert_eq!(back.read("a/mask.png"), files.read("a/mask.png"));
}

#[test]
fn validation_lists_every_problem_where_conversion_stops_at_the_first() {
    let components = [r#"{"type":"Light"}"#, MOVED, MOVED, &drawable("cut"), r#"{"type":"Drawable"}"#];
    let text = scene_file(&[node("a", &components[..4], &[node("b", &components[4..], &[])])]);
    let files = MemoryFiles::from_iter([("cut.bg2", &red_square()[..200])]);
    let found = bg2::validate(text.as_bytes(), &files, &Context::default());
    let places: Vec<_> = found.iter().map(|found| (found.code, &*found.pointer, found.position.is_some())).collect();
    let expected = [
        (core::codes::MISSING_FIELD, "/scene/0/components/0/ambient", true),
        (codes::DUPLICATE_COMPONENT, "/scene/0/components/2", true),
        (core::codes::MISSING_FIELD, "/scene/0/children/0/components/0/name", true),
        (core::codes::CUT_SHORT, "", true),
    ];
    assert_eq!(places, expected);
    assert_eq!(bg2::validate_json(&json(&text), text.as_bytes(), &files, &Context::default()), found);
    assert_eq!(import(text.as_bytes(), &files).unwrap_err().diagnostic(), &found[0]);
}

#[test]
fn a_lone_model_comes_back_byte_for_byte() {
    let joints = text("join", r#"{"input":{"type":"LinkJoint","offset":[1,0,0]}}"#);
    let file = replaced(&red_square(), &text("join", "{}"), &joints);
    let file = replaced(&file, &text("cmps", "[]"), &text("cmps", &format!("[{MOVED}]")));
    let project = import(&file, &MemoryFiles::default()).unwrap().value;
    assert_eq!(export_model(&project).unwrap().encode().unwrap(), file);
}

#[test]
fn a_mirrored_mesh_still_faces_outward_in_one_model() {
    let mut entity = SceneEntity::new(Entity::from_index(0), "Mirrored");
    entity.insert(&Transform { scale: Vec3::new(-1.0, 1.0, 1.0), ..positioned(5.0) }).unwrap();
    entity.insert(&MeshRenderer { mesh: "bare".into(), ..Default::default() }).unwrap();
    let mut project = ProjectBundle::with_scene("level", core::Scene::new([entity]));
    assert_eq!(export_model(&project).unwrap_err().kind(), core::codes::NOT_FOUND);

    let mut positions = vec![[0.0; 3]; 70_000];
    positions[1] = [1.0, 0.0, 0.0];
    positions[69_999] = [0.0, 1.0, 0.0];
    project.insert("bare", &MeshData { positions, indices: vec![0, 1, 69_999], ..Default::default() }).unwrap();
    let list = export_model(&project).unwrap().poly_lists.remove(0);
    assert_eq!(list.positions, [[5.0, 0.0, 0.0], [4.0, 0.0, 0.0], [5.0, 1.0, 0.0]]);
    assert_eq!((list.indices, list.normals[0], list.uv_sets[0].len()), (vec![0, 2, 1], [0.0, 0.0, 1.0], 3));
}

#[test]
fn an_entity_on_a_joint_stands_where_the_joint_rests() {
    let mut project = level_project();
    let joint = |parent| SkeletonJoint { parent, position: Vec3::new(0.0, 2.0, 0.0), ..Default::default() };
    project.insert("arm", &Skeleton { joints: vec![joint(-1), joint(0)], ..Default::default() }).unwrap();
    let on_hand = Joint { skeleton: "arm".into(), joint: 1, ..Default::default() };
    edit(&mut project, "Crate", |entity| entity.insert(&on_hand).unwrap());
    let matrix = exported_scene(&project).nodes[0].children[0].get::<bg2::Transform>().unwrap().matrix;
    assert_eq!(matrix.translation(), Vec3::new(1.0, 6.0, 3.0));
}

#[test]
fn the_demo_game_exports_validly_and_says_what_is_left_out() {
    let demo = ProjectBundle::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/demo.awaken")).unwrap();
    let Outcome { value: files, diagnostics } = export(&demo);
    for name in ["\"Script\"", "\"Level 2\"", "\"sounds\"", "materials:flutter"] {
        assert_eq!(diagnostics.iter().filter(|found| found.message.contains(name)).count(), 1, "{name}");
    }
    assert_eq!(bg2::validate(&files.main, &files, &Context::default()), []);
    let lens = |project: &ProjectBundle| {
        let cameras = project.open_scene().unwrap().entities().filter_map(|entity| entity.get().unwrap()).collect();
        Vec::into_iter(cameras).map(|camera: Camera| (camera.fov_deg, camera.near, camera.far)).collect::<Vec<_>>()
    };
    assert_eq!(lens(&import(&files.main, &files).unwrap().value), lens(&demo));
    assert!(exported_scene(&demo).iter().find_map(|node| node.get::<bg2::Camera>()).unwrap().is_main);
}

#[test]
fn a_tree_too_deep_for_a_file_is_flattened_in_place() {
    let chain = (0..2000_usize).map(|index| {
        let mut entity = SceneEntity::new(Entity::from_index(index), &index.to_string());
        entity.set_parent(index.checked_sub(1).map(Entity::from_index));
        entity.insert(&positioned(1.0)).unwrap();
        entity
    });
    let Outcome { value: files, diagnostics } = export(&ProjectBundle::with_scene("level", core::Scene::new(chain)));
    assert_eq!(codes_of(&diagnostics), [NOT_CONVERTED]);
    assert!(files.main.len() < 2000 * 300, "{} bytes", files.main.len());
    let world = World::load(&import(&files.main, &files).unwrap().value.scene("level").unwrap()).unwrap();
    assert_eq!(world.world_transform(world.find("1999").unwrap()).unwrap().translation().x, 2000.0);
}

#[test]
fn scenes_and_models_are_told_by_their_content() {
    let reordered = r#"{"scene":[],"fileType":"vwgl::scene",}"#;
    assert!([level().as_bytes(), reordered.as_bytes(), &red_square()].into_iter().all(bg2::sniff));
    assert!(!bg2::sniff(&level().as_bytes()[..40]));
    assert!(!bg2::sniff(br#"{"plugins":{"fileType":"vwgl::scene"}}"#) && !bg2::sniff(b""));
}

#[test]
fn a_scene_cut_anywhere_says_so() {
    let text = level();
    for length in 0..text.len() {
        let error = import(&text.as_bytes()[..length], &MemoryFiles::default()).unwrap_err();
        assert!(error.to_string().contains("cut short"), "{length}: {error}");
    }
}

/// Whatever still reads must also convert back to something that reads.
#[test]
fn no_flipped_byte_panics() {
    let model = level_files().read("big crate.vwglb").unwrap().to_vec();
    let scene = level().into_bytes();
    let files = level_files();
    let mut refused = 0;
    let mut accepted = 0;
    for (intact, step) in [(model, 1), (scene, 3)] {
        for (at, mask) in (0..intact.len()).step_by(step).zip([0x01, 0xFF, 0x40, 0x02, 0x80].into_iter().cycle()) {
            let mut file = intact.clone();
            file[at] ^= mask;
            let Ok(imported) = bg2::to_project(&file, "level", &files, &Context::default()) else {
                refused += 1;
                continue;
            };
            exported_scene(&imported.value);
            accepted += 1;
        }
    }
    assert!(refused > 200 && accepted > 200, "{refused} refused, {accepted} accepted");
}

#[test]
fn a_model_goes_back_under_its_own_extension_with_a_second_material_of_one_name() {
    let model = model_file(r#"[{"name":"a"},{"name":"a","fresnel":2}]"#, &[square("lid", "a")]);
    let scene = scene_file(&[node("A", &[&drawable("box")], &[])]);
    let project = import(scene.as_bytes(), &MemoryFiles::from_iter([("box.bg2", model)])).unwrap().value;
    let written = export(&project).value.beside.read("box.bg2").unwrap();
    assert_eq!(decode(&written).unwrap().value.materials.len(), 2);
}

#[test]
fn an_image_is_a_mask_whichever_material_names_it_first() {
    let materials = r#"[{"name":"a","lightEmission":"x.png"},{"name":"b","diffuse":"x.png"}]"#;
    let files = MemoryFiles::from_iter([("x.png", image::encode_png(1, 1, &[9, 9, 9, 0]).unwrap())]);
    let project = import(&model_file(materials, &[square("a", "a"), square("b", "b")]), &files).unwrap().value;
    let modes: Vec<_> = project.iter::<Material>().map(|material| material.unwrap().1.alpha_mode).collect();
    assert_eq!(modes, [AlphaMode::Opaque, AlphaMode::Mask]);
}

#[test]
fn a_lights_own_direction_and_a_file_of_materials_are_warned_of() {
    let light = r#"{"type":"Light","lightType":4,"position":[0,0,0],"direction":[0,-1,0]}"#;
    let files = MemoryFiles::from_iter([("box.vwglb", red_square()), ("box.bg2mat", b"[]".to_vec())]);
    let found =
        import(scene_file(&[node("A", &[light, &drawable("box")], &[])]).as_bytes(), &files).unwrap().diagnostics;
    let [direction, materials] = &found[..] else { panic!("{found:?}") };
    assert!(direction.pointer.ends_with("/direction") && materials.message.contains("box.bg2mat"));
}
