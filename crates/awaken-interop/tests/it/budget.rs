//! Small scenes that ask for much, in the formats other than glTF.

use awaken_interop::assets::core::components::MeshRenderer;
use awaken_interop::assets::core::{Context, Entity, Json, Outcome, Result, Scene, SceneEntity, codes};
use awaken_interop::assets::{MeshData, ProjectBundle};
use awaken_interop::{ExportOptions, MemoryFiles, bg2, gltf, rig, yugma};
use serde_json::{Map, Value, json};

fn small_budget() -> Context {
    let mut context = Context::default();
    context.limits.budget_floor = 1_000_000;
    context
}

#[track_caller]
fn assert_refused<T>(result: Result<Outcome<T>>, cause: &str) {
    let error = result.map(drop).unwrap_err().to_string();
    assert!(error.contains(cause) && !error.contains("Limits::"), "{error}");
}

fn yugma_scene(
    kind: &str,
    geometries: impl IntoIterator<Item = Value>,
    files: &MemoryFiles,
) -> Result<Outcome<ProjectBundle>> {
    let object = |(id, geometry): (usize, Value)| {
        (id.to_string(), json!({"id": id.to_string(), "type": kind, "geometry": geometry}))
    };
    let objects = Map::from_iter(geometries.into_iter().enumerate().map(object));
    yugma::to_project(json!({"objects": objects}).to_string().as_bytes(), "main", files, &small_budget())
}

#[test]
fn a_yugma_shape_is_refused_with_its_size() {
    let files = MemoryFiles::default();
    let sphere =
        |segments: f64| yugma_scene("sphere", [json!({"widthSegments": segments, "heightSegments": segments})], &files);
    assert_refused(sphere(4000.0), "would take 896.3 MB");
    assert_refused(sphere(1e9), "would take 56.0 EB");
    assert_refused(sphere(1e300), "4294967295 segments or more");
    assert_refused(yugma_scene("sphere", (1..200).map(|radius| json!({"radius": radius})), &files), "on top of");
}

#[test]
fn the_models_of_a_yugma_scene_spend_its_budget() {
    let model = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"count": 15_000, "type": "VEC3", "componentType": 5126}],
    });
    let files = MemoryFiles::from_iter([("a.gltf", model.to_string().into_bytes())]);
    let scene = |count| {
        yugma_scene("custom_gltf", (0..count).map(|dots| json!({"gltfUrl": "./".repeat(dots) + "a.gltf"})), &files)
    };
    assert!(scene(1).is_ok());
    assert_refused(scene(20), "past this job's budget");
}

/// `count` entities that draw one mesh of 30,000 vertices.
fn forest(count: usize) -> ProjectBundle {
    let tree = |index| {
        let mut entity = SceneEntity::new(Entity::from_index(index), "Tree");
        entity.insert(&MeshRenderer { mesh: "tree".into(), ..Default::default() }).unwrap();
        entity
    };
    let mut project = ProjectBundle::with_scene("main", Scene::new((0..count).map(tree)));
    let mesh = MeshData { positions: vec![[0.0; 3]; 30_000], indices: vec![0, 1, 2], ..Default::default() };
    project.insert("tree", &mesh).unwrap();
    project
}

#[test]
fn a_joined_bg2_model_pays_for_each_copy_of_a_mesh() {
    let joined = bg2::model_from_project(&forest(2000), &ExportOptions::default(), &Context::default());
    assert_refused(joined, "a model of 2000 meshes would take 1.9 GB");
}

#[test]
fn a_bg2_scene_cannot_read_one_model_under_endless_names() {
    let model = bg2::model_from_project(&forest(1), &ExportOptions::default(), &Context::default()).unwrap().value;
    let files = MemoryFiles::from_iter([("tree.bg2", model.main)]);
    let node = |dots| json!({"type": "Node", "components": [{"type": "Drawable", "name": "./".repeat(dots) + "tree"}]});
    let scene = json!({"fileType": "vwgl::scene", "scene": Vec::from_iter((0..20).map(node))});
    let mut context = small_budget();
    context.limits.budget_ratio = 4;
    assert_refused(bg2::to_project(scene.to_string().as_bytes(), "main", &files, &context), "tree.bg2\" again");
}

#[test]
fn a_rig_pays_for_the_weights_of_each_skeleton_and_reads_a_file_once() {
    let convert = |skeletons: u32| {
        let mut file = rig::RigFile::default();
        let mut scene = rig::Scene::default();
        for index in 0..300 {
            let mut object = rig::Object::default();
            object.skeleton = Some(index % skeletons);
            object.weights = vec![0];
            object.files = vec!["notes".into()];
            scene.objects.push(object);
        }
        scene.data_directory = "data".into();
        file.push(scene);
        for _ in 0..skeletons {
            file.push(rig::Skeleton { joints: vec![rig::Joint::default()] });
        }
        let weight = rig::SkinWeight { indices: [0, -1, -1, -1], weights: [1.0, 0.0, 0.0, 0.0] };
        file.push(rig::SkinWeights { name: "heat".into(), vertices: vec![weight; 5000] });
        file.to_project("main", &MemoryFiles::from_iter([("data/notes", vec![1; 200_000])]), &small_budget())
    };
    assert!(convert(1).is_ok());
    assert_refused(convert(300), "a copy of these weights would take 161.0 kB");
}

#[test]
fn an_export_does_not_search_a_table_for_each_asset_that_is_missing() {
    const COUNT: usize = 20_000;
    let entity = |index| {
        let mut entity = SceneEntity::new(Entity::from_index(index), "Prop");
        entity.insert(&MeshRenderer { mesh: format!("gone{index}"), ..Default::default() }).unwrap();
        entity
    };
    let mut project = ProjectBundle::with_scene("main", Scene::new((0..COUNT).map(entity)));
    for table in ["meshes", "meshMaterials"] {
        project.set_setting(table, Json::object((0..COUNT).map(|index| (format!("mesh{index}"), Json::NULL))));
    }
    let found = gltf::from_project(&project, &ExportOptions::default(), &Context::default()).unwrap().diagnostics;
    assert_eq!(found.iter().filter(|found| found.code == codes::NOT_FOUND).count(), COUNT);
}
