//! One awkward scene through all four exporters, which must treat it alike.

use std::collections::{BTreeMap, BTreeSet};

use awaken_interop::assets::codes::{COARSE_UVS, UNRECOGNISED_RECORD};
use awaken_interop::assets::core::components::{Joint, MeshRenderer};
use awaken_interop::assets::core::{
    Bounds, Code, Color, Context, Diagnostic, Json, Outcome, Result, Scene, Severity, Vec3, World, codes,
};
use awaken_interop::assets::records::{Material, MeshMaterial, Skeleton, SkeletonJoint};
use awaken_interop::assets::stage::{Draw, Stage};
use awaken_interop::assets::validate::codes::SKIN_MISMATCH;
use awaken_interop::assets::{AssetId, MeshData, ProjectBundle, SkinData, Table, TextureData, TexturePng, image};
use awaken_interop::codes::NOT_CONVERTED;
use awaken_interop::{Export, ExportOptions, Files, MemoryFiles, bg2, gltf, rig, yugma};
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

type Import = fn(&[u8], &str, &dyn Files, &Context) -> Result<Outcome<ProjectBundle>>;

struct Format {
    name: &'static str,
    export: fn(&ProjectBundle, &ExportOptions, &Context) -> Result<Outcome<Export>>,
    import: Import,
}

const FORMATS: [Format; 4] = [
    Format { name: "glTF", export: gltf::from_project_as_text, import: gltf::to_project },
    Format { name: "bg2", export: bg2::from_project, import: bg2::to_project },
    Format { name: "rig", export: rig::from_project, import: rig::to_project },
    Format { name: "Yugma", export: yugma::from_project, import: yugma::to_project },
];

/// Ids of both a mesh and a texture: device names, and names that a file system may take for one.
const AWKWARD_IDS: [&str; 9] =
    ["con", "aux", "Nul.old", "Rock", "rock", "caf\u{e9}", "cafe\u{301}", "\u{d55c}", "\u{1112}\u{1161}\u{11ab}"];

/// An entity that stands at `x` and draws a mesh.
fn prop(x: usize, mesh: &str, material: &str) -> Value {
    let components = json!({
        "Transform": {"position": {"x": x, "y": 0, "z": 0}},
        "MeshRenderer": {"mesh": mesh, "material": material},
    });
    json!({"id": x, "name": format!("prop {x}"), "parent": null, "components": components})
}

fn awkward_entities() -> Vec<Value> {
    let mut entities = Vec::new();
    for (x, id) in AWKWARD_IDS.into_iter().enumerate() {
        entities.push(prop(x, id, id));
    }
    entities.push(prop(9, "lawn", ""));
    entities.push(prop(10, "lawn", "no-material"));
    entities.push(prop(11, "lawn", "ripple"));
    entities.push(prop(12, "cube", "no-material"));
    entities.push(prop(13, "no-mesh", "turf"));
    entities.push(prop(14, "lawn", "peeled"));
    entities.push(prop(15, "cube", "turf"));
    entities[15]["parent"] = 15.into();
    for (x, skeleton, joint) in [(16, "arm", 1), (17, "arm", 7), (18, "no-skeleton", 0)] {
        entities.push(prop(x, "cube", "turf"));
        entities[x]["components"]["Joint"] = json!({"skeleton": skeleton, "joint": joint});
    }
    entities
}

fn project_of(entities: Vec<Value>) -> ProjectBundle {
    let scene = Scene::from_json(Json::from(json!({"version": 4, "entities": entities}))).unwrap();
    let mut project = ProjectBundle::with_scene("Yard", scene);
    let triangle = MeshData {
        positions: vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
        uvs: Some(vec![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]),
        indices: vec![0, 1, 2],
        ..Default::default()
    };
    for (red, id) in (0..).zip(AWKWARD_IDS) {
        let png = image::encode_png(1, 1, &[red, 0, 0, 255]).unwrap();
        let texture = TexturePng::from_image(png.into(), "albedo", &Default::default()).unwrap();
        project.insert(id, &texture).unwrap();
        project.insert(id, &Material { albedo: id.into(), ..Default::default() }).unwrap();
        project.insert(id, &triangle).unwrap();
    }
    project.insert("lawn", &triangle).unwrap();
    project.insert("lawn", &MeshMaterial("turf".into())).unwrap();
    project.insert("turf", &Material { color: Color::new(0.0, 1.0, 0.0, 1.0), ..Default::default() }).unwrap();
    project.insert("peeled", &Material { albedo: "no-texture".into(), ..Default::default() }).unwrap();
    project.set_record(&AssetId::new(Table::Shaders, "ripple"), json!({"name": "ripple"}).into()).unwrap();
    let joint = |parent| SkeletonJoint { parent, position: Vec3::new(0.0, 2.0, 0.0), ..Default::default() };
    project.insert("arm", &Skeleton { joints: vec![joint(-1), joint(0)], ..Default::default() }).unwrap();
    project
}

fn export(format: &Format, project: &ProjectBundle) -> Result<Outcome<Export>> {
    (format.export)(project, &ExportOptions::named("prn.v2"), &Context::default())
}

/// Whether Windows can create a file or folder of this name.
fn is_portable(name: &str) -> bool {
    let before_dot = name.split('.').next().unwrap().to_lowercase();
    let is_device = ["con", "prn", "aux", "nul"].contains(&before_dot.as_str());
    !is_device && !name.ends_with(['.', ' ']) && !name.contains(['<', '>', ':', '"', '\\', '|', '?', '*'])
}

#[test]
fn every_file_name_is_portable_and_distinct_in_any_case_and_unicode_form() {
    let project = project_of(awkward_entities());
    let mut problems = Vec::new();
    for format in &FORMATS {
        let mut seen = BTreeSet::new();
        for (path, _) in export(format, &project).unwrap().value.beside.iter() {
            let is_new = seen.insert(path.to_lowercase().nfd().collect::<String>());
            if !is_new || !path.split('/').all(is_portable) {
                problems.push(format!("{}: {path}", format.name));
            }
        }
        assert!(seen.len() >= AWKWARD_IDS.len(), "{}: {seen:?}", format.name);
    }
    assert_eq!(problems, [""; 0]);
}

/// The file as another program sees it: with the key of what glTF's `extras` keep for us renamed.
fn without_our_extras(file: &[u8]) -> Vec<u8> {
    const KEY: &[u8] = b"\"awaken\":";
    let mut file = file.to_vec();
    while let Some(at) = file.windows(KEY.len()).position(|window| window == KEY) {
        file[at + 1] = b'_';
    }
    file
}

/// By its x, the height and colour of each mesh that the export draws.
fn drawn(format: &Format, export: &Export) -> BTreeMap<usize, String> {
    let files: MemoryFiles = export.beside.iter().map(|(path, file)| (path, without_our_extras(file))).collect();
    let project = (format.import)(&without_our_extras(&export.main), "back", &files, &Context::default()).unwrap();
    let project = project.value;
    let scene = project.open_scene().unwrap();
    let world = World::load(&scene).unwrap();
    let mut drawn = BTreeMap::new();
    for found in world.query::<MeshRenderer>() {
        let (entity, renderer) = found.unwrap();
        let mut without_joint = world.clone();
        without_joint.remove::<Joint>(entity).unwrap();
        let mut position = without_joint.world_transform(entity).unwrap().translation();
        if let Some(joint) = world.get::<Joint>(entity).unwrap() {
            let joints = project.get::<Skeleton>(&joint.skeleton).unwrap().joints;
            position.y += joints[..=joint.joint as usize].iter().map(|joint| joint.position.y).sum::<f64>();
        }
        let material = project.get::<Material>(&renderer.material).unwrap_or_default();
        let colour = match material.albedo.as_str() {
            "" if material.color == Color::new(0.0, 1.0, 0.0, 1.0) => "green".to_owned(),
            "" if material.color == Color::WHITE => "white".to_owned(),
            "" => format!("{:?}", material.color),
            id => format!("texture {}", project.get::<TextureData>(id).unwrap().pixels[0]),
        };
        assert_eq!(drawn.insert(position.x as usize, format!("{colour} at {}", position.y)), None);
    }
    drawn
}

#[test]
fn all_draw_the_same() {
    let mut expected: BTreeMap<_, _> = (0..AWKWARD_IDS.len()).map(|x| (x, format!("texture {x} at 0"))).collect();
    let others = [
        (9, "green at 0"),
        (10, "green at 0"),
        (11, "green at 0"),
        (12, "white at 0"),
        (14, "white at 0"),
        (15, "green at 0"),
        (16, "green at 4"),
        (17, "green at 0"),
        (18, "green at 0"),
    ];
    expected.extend(others.map(|(x, text)| (x, text.to_owned())));
    let project = project_of(awkward_entities());
    for format in &FORMATS {
        assert_eq!(drawn(format, &export(format, &project).unwrap().value), expected, "{}", format.name);
    }
}

/// A triangle that was bound at the origin to a joint which rests 4 up, and a cube on that joint. Their Animator is 10
/// along and twice the size; the Transforms of the triangle and of the group between must not count.
fn figure() -> ProjectBundle {
    let mut entities = vec![prop(0, "", ""), prop(1, "", ""), prop(2, "lawn", ""), prop(3, "cube", "")];
    entities[0]["components"] = json!({
        "Transform": {"position": {"x": 10}, "scale": {"x": 2, "y": 2, "z": 2}},
        "Animator": {"skeleton": "arm"},
    });
    entities[1]["components"] = json!({"Transform": {"position": {"z": 7}, "rotation": {"y": 0.6, "w": 0.8}}});
    entities[2]["components"]["MeshRenderer"]["skin"] = "sleeve".into();
    entities[3]["components"]["Joint"] = json!({"skeleton": "arm", "joint": 1});
    for (entity, parent) in [(1, 0), (2, 1), (3, 1)] {
        entities[entity]["parent"] = parent.into();
    }
    let mut project = project_of(entities);
    let joints = vec![[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0]];
    let weights = vec![[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]];
    project.insert("sleeve", &SkinData { skeleton: "arm".into(), joints, weights }).unwrap();
    project
}

/// The box around each mesh that the export draws, in millimetres.
fn boxes(export: &Export, import: Import) -> BTreeSet<[[i64; 3]; 2]> {
    let project = import(&export.main, "back", export, &Context::default()).unwrap().value;
    let mut stage = Stage::new(&project);
    assert_eq!(stage.load(&project.open_scene().unwrap()), []);
    let corners = |draw: Draw<'_>| {
        let mesh = draw.posed_mesh();
        let bounds = Bounds::of(mesh.positions.iter().map(|&at| draw.matrix.transform_point(at.into()))).unwrap();
        [bounds.min, bounds.max].map(|corner| corner.to_array().map(|part| (part * 1000.0).round() as i64))
    };
    stage.draws().map(corners).collect()
}

#[test]
fn all_draw_a_skinned_mesh_and_an_attachment_where_the_joints_put_them() {
    let triangle = [[10_000, 4000, 0], [12_000, 8000, 0]];
    let cube = [[15_000, 7000, -1000], [17_000, 9000, 1000]];
    let model = Format { name: "bg2 model", export: bg2::model_from_project, import: bg2::to_project };
    for format in FORMATS.iter().chain([&model]) {
        let export = export(format, &figure()).unwrap().value;
        assert_eq!(boxes(&export, format.import), BTreeSet::from([triangle, cube]), "{}", format.name);
    }
}

#[test]
fn a_yugma_object_with_parts_and_a_skinned_mesh_keeps_both_in_place() {
    let format = &FORMATS[3];
    let first = export(format, &project_of(vec![prop(0, "cube", ""), prop(1, "rock", "")])).unwrap().value;
    let mut project = (format.import)(&first.main, "back", &first, &Context::default()).unwrap().value;
    let figure = figure();
    for asset in figure.assets().filter(|asset| ["arm", "sleeve", "lawn"].contains(&&*asset.id)) {
        project.set_record(&asset, figure.record(&asset).unwrap().to_json()).unwrap();
    }
    let mut entities: Vec<_> = project.scene("back").unwrap().entities().collect();
    entities[0].set_component("Animator", json!({"skeleton": "arm"}).into());
    let animator = entities[0].id();
    entities[1].set_parent(animator);
    entities[1].set_component("MeshRenderer", json!({"mesh": "lawn", "skin": "sleeve"}).into());
    project.set_scene("back", Scene::new(entities)).unwrap();
    let expected = [[[-500; 3], [500; 3]], [[0, 2000, 0], [1000, 4000, 0]], [[1000, 0, 0], [2000, 1000, 0]]];
    assert_eq!(boxes(&export(format, &project).unwrap().value, format.import), BTreeSet::from(expected));
}

#[test]
fn a_format_without_skins_draws_a_mesh_unskinned_when_its_skin_does_not_fit() {
    let mut project = figure();
    project.insert("sleeve", &SkinData { skeleton: "arm".into(), ..Default::default() }).unwrap();
    for format in [&FORMATS[1], &FORMATS[3]] {
        assert_eq!(said_of(&AssetId::new(Table::Skins, "sleeve"), format, &project), [SKIN_MISMATCH]);
        let found = boxes(&export(format, &project).unwrap().value, format.import);
        assert!(found.contains(&[[11_120, 0, 8240], [11_680, 2000, 10_160]]), "{}: {found:?}", format.name);
    }
}

#[test]
fn all_warn_of_each_fault_once_and_with_one_code() {
    let expected = [
        ("no-material", codes::NOT_FOUND),
        ("no-mesh", codes::NOT_FOUND),
        ("no-texture", codes::NOT_FOUND),
        ("no-skeleton", codes::NOT_FOUND),
        ("no joint 7", codes::NOT_FOUND),
        ("ripple", NOT_CONVERTED),
        ("/scenes/Yard/entities/15/parent", codes::PARENT_CYCLE),
    ];
    let project = project_of(awkward_entities());
    for format in &FORMATS {
        let found = export(format, &project).unwrap().diagnostics;
        for (words, code) in expected {
            let about = found.iter().filter(|found| found.to_string().contains(words));
            let about: Vec<(Severity, Code)> = about.map(|found| (found.severity, found.code)).collect();
            assert_eq!(about, [(Severity::Warning, code)], "{} on {words}: {found:#?}", format.name);
        }
        // Only what a format has no place for differs.
        assert_eq!(found.iter().filter(|found| found.code != NOT_CONVERTED).count(), 6, "{}", format.name);
    }
}

/// The error that all four give.
#[track_caller]
fn common_error(project: &ProjectBundle) -> Diagnostic {
    let errors = FORMATS.each_ref().map(|format| export(format, project).map(|_| format.name).unwrap_err());
    assert!(errors.iter().all(|error| error.diagnostic() == errors[0].diagnostic()), "{errors:#?}");
    errors[0].diagnostic().clone()
}

#[test]
fn an_unreadable_skeleton_stops_just_the_formats_that_need_it() {
    let all = FORMATS.each_ref().map(|format| format.name);
    for (component, data, needed_by) in [
        ("Animator", json!({"skeleton": "arm"}), &["glTF", "rig"][..]),
        ("Joint", json!({"skeleton": "arm"}), &all),
        ("MeshRenderer", json!({"mesh": "lawn", "skin": "sleeve"}), &all),
    ] {
        let mut entity = prop(0, "cube", "");
        entity["components"][component] = data;
        let mut project = project_of(vec![entity]);
        let skin = AssetId::new(Table::Skins, "sleeve");
        project.set_record(&skin, figure().record(&skin).unwrap().to_json()).unwrap();
        let skeleton = json!({"id": "arm", "joints": [{"position": "x"}]});
        project.set_record(&AssetId::new(Table::Skeletons, "arm"), skeleton.into()).unwrap();
        for format in &FORMATS {
            let place = export(format, &project).err().map(|error| Diagnostic::from(error).pointer);
            let expected = needed_by.contains(&format.name).then_some("/skeletons/arm/joints/0/position");
            assert_eq!(place.as_deref(), expected, "{}: {component}", format.name);
        }
    }
}

#[test]
fn skinned_meshes_without_an_animator_stand_each_on_its_entity() {
    let mut entities = vec![prop(0, "lawn", ""), prop(1, "lawn", "")];
    entities[1]["parent"] = 0.into();
    for entity in &mut entities {
        entity["components"]["MeshRenderer"]["skin"] = "sleeve".into();
    }
    let mut project = project_of(entities);
    let figure = figure();
    for asset in figure.assets().filter(|asset| ["arm", "sleeve"].contains(&&*asset.id)) {
        project.set_record(&asset, figure.record(&asset).unwrap().to_json()).unwrap();
    }
    let expected = BTreeSet::from([[[0, 2000, 0], [1000, 4000, 0]], [[1000, 2000, 0], [2000, 4000, 0]]]);
    for format in &FORMATS {
        let exported = export(format, &project).unwrap();
        if format.name == "rig" {
            assert!(exported.diagnostics.iter().any(|found| found.message.contains("second copies of a skeleton")));
        } else {
            assert_eq!(boxes(&exported.value, format.import), expected, "{}", format.name);
        }
    }
}

#[test]
fn a_format_without_skins_pays_for_each_mesh_that_it_skins() {
    let mut context = Context::default();
    (context.limits.budget_floor, context.limits.budget_ratio) = (100, 0);
    for format in [&FORMATS[1], &FORMATS[3]] {
        let error = (format.export)(&figure(), &ExportOptions::default(), &context).map(drop).unwrap_err();
        assert!(error.to_string().contains("a copy of a mesh for skins:sleeve"), "{}: {error}", format.name);
    }
}

#[test]
fn a_value_of_the_wrong_type_stops_just_the_formats_that_convert_its_component() {
    let all = FORMATS.each_ref().map(|format| format.name);
    for (component, field, converted_by) in [
        ("Transform", "position", &all[..]),
        ("MeshRenderer", "material", &all),
        ("Light", "intensity", &["glTF", "bg2"]),
        ("Camera", "near", &["glTF", "bg2"]),
        ("Collider", "shapes", &[]),
    ] {
        let mut entities = awkward_entities();
        entities[3]["components"][component][field] = true.into();
        let project = project_of(entities);
        for format in &FORMATS {
            let refusal = export(format, &project).err();
            assert_eq!(refusal.is_some(), converted_by.contains(&format.name), "{}: {component}", format.name);
            if let Some(error) = refusal.map(Diagnostic::from) {
                assert_eq!(error.code, codes::WRONG_TYPE);
                assert_eq!(error.pointer, format!("/scenes/Yard/entities/3/components/{component}/{field}"));
                assert!(error.remedy.is_some(), "{error}");
            }
        }
    }
}

/// The codes of what an export says of `asset`, besides that the format has no place for it.
fn said_of(asset: &AssetId, format: &Format, project: &ProjectBundle) -> Vec<Code> {
    let found = export(format, project).unwrap().diagnostics;
    let about = found.iter().filter(|found| found.message.starts_with(&format!("{asset} is left out")));
    about.map(|found| found.code).collect()
}

fn with_field(asset: &AssetId, field: &str, value: impl Into<Json>) -> ProjectBundle {
    let mut project = project_of(awkward_entities());
    let mut record = project.record(asset).unwrap().to_json();
    record.set(field, value.into());
    project.set_record(asset, record).unwrap();
    project
}

#[test]
fn all_go_without_a_damaged_texture() {
    let asset = AssetId::new(Table::Textures, "rock");
    let project = with_field(&asset, "width", "wide");
    for format in &FORMATS {
        assert_eq!(said_of(&asset, format, &project), [codes::WRONG_TYPE], "{}", format.name);
    }
}

#[test]
fn all_go_without_an_unrecognised_record() {
    for (table, id, read_by) in [
        (Table::Meshes, "lawn", &["glTF", "bg2", "rig", "Yugma"][..]),
        (Table::Meshes, "cube", &["glTF", "bg2", "rig", "Yugma"]),
        (Table::Textures, "rock", &["glTF", "bg2", "rig", "Yugma"]),
        (Table::Skeletons, "arm", &["glTF", "bg2", "rig", "Yugma"]),
        (Table::Clips, "wave", &["glTF", "rig"]),
    ] {
        let mut project = project_of(awkward_entities());
        let asset = AssetId::new(table, id);
        project.set_record(&asset, json!({"theirs": 1}).into()).unwrap();
        for format in &FORMATS {
            let expected = if read_by.contains(&format.name) { &[UNRECOGNISED_RECORD][..] } else { &[] };
            assert_eq!(said_of(&asset, format, &project), expected, "{}: {asset}", format.name);
        }
    }
}

#[test]
fn all_imports_warn_of_coarse_uvs_only_under_a_texture() {
    for (material, warnings) in [("turf", 0), ("rock", 1)] {
        let mut project = project_of(vec![prop(0, "field", "turf"), prop(1, "field", material)]);
        let uvs = Some(vec![[0.0, 0.0], [500.0, 0.0], [0.0, 500.0]]);
        let field = MeshData { uvs, ..project.get("lawn").unwrap() };
        project.insert("field", &field).unwrap();
        for format in &FORMATS {
            let export = export(format, &project).unwrap().value;
            let found = (format.import)(&export.main, "back", &export, &Context::default()).unwrap().diagnostics;
            assert_eq!(found.iter().filter(|found| found.code == COARSE_UVS).count(), warnings, "{}", format.name);
        }
    }
}

#[test]
fn a_fault_in_a_part_of_a_yugma_model_is_placed_in_the_project() {
    let format = &FORMATS[3];
    let first = export(format, &project_of(vec![prop(0, "cube", ""), prop(1, "lawn", "")])).unwrap().value;
    let mut project = (format.import)(&first.main, "back", &first, &Context::default()).unwrap().value;
    let mut entities: Vec<_> = project.scene("back").unwrap().entities().collect();
    entities[2].set_component("Light", json!({"intensity": true}).into());
    project.set_scene("back", Scene::new(entities)).unwrap();
    let error = export(format, &project).unwrap_err();
    assert_eq!(error.diagnostic().pointer, "/scenes/back/entities/2/components/Light/intensity");
}

#[test]
fn all_refuse_an_asset_that_they_draw_and_cannot_read() {
    let damage = [
        (Table::Materials, "turf", "roughness"),
        (Table::Meshes, "lawn", "vertexCount"),
        (Table::Skeletons, "arm", "joints"),
    ];
    for (table, id, field) in damage {
        let asset = AssetId::new(table, id);
        let project = with_field(&asset, field, true);
        let error = common_error(&project);
        assert!(error.pointer.starts_with(&project.pointer_to(&asset)), "{error}");
    }
}
