//! Tests of the `gltf` module, on models that they make.

mod budget;
mod compressed;
mod damage;
mod edits;
mod export;
mod geometry;
mod ktx2;
mod materials;
mod meaning;
mod morphs;
mod nodes;
mod rigs;
mod spelling;

use awaken_interop::assets::core::{Code, Component, Context, Error, Outcome, Result, SceneEntity};
use awaken_interop::assets::{Asset, ProjectBundle, Table, image};
use awaken_interop::{ExportOptions, Files, MemoryFiles, gltf};
use serde_json::{Value, json};
use zerocopy::{Immutable, IntoBytes};

const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// A `.gltf` whose one buffer is `data.bin`. It starts as one node that draws a triangle.
#[derive(Clone)]
struct Model {
    json: Value,
    buffer: Vec<u8>,
    files: MemoryFiles,
}

impl Model {
    fn new() -> Model {
        let json = json!({
            "asset": {"version": "2.0"},
            "buffers": [{"uri": "data.bin"}],
            "bufferViews": [],
            "accessors": [],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "nodes": [{"name": "Thing", "mesh": 0}],
        });
        let mut model = Model { json, buffer: Vec::new(), files: MemoryFiles::default() };
        model.floats("VEC3", &TRIANGLE);
        model
    }

    /// With a material whose base colour is the image at `uri`.
    fn textured(uri: &str) -> Model {
        let mut model = Model::new();
        model.primitive()["attributes"]["TEXCOORD_0"] = model.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]).into();
        model.primitive()["material"] = 0.into();
        model.json["materials"] = json!([{"name": "Bark", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        model.json["textures"] = json!([{"source": 0}]);
        model.json["images"] = json!([{"uri": uri}]);
        model.files.insert("Art/old wood.png", png(200));
        model
    }

    /// A model of `testdata/gltf/`, which holds its own buffer.
    fn fixture(name: &str) -> Model {
        let json = serde_json::from_slice(&std::fs::read(testdata(&format!("gltf/{name}.gltf"))).unwrap()).unwrap();
        Model { json, ..Model::new() }
    }

    fn exported(project: &ProjectBundle) -> Model {
        let options = ExportOptions::named("data");
        let export = gltf::from_project_as_text(project, &options, &Context::default()).unwrap().value;
        let buffer = export.beside.read("data.bin").unwrap().to_vec();
        Model { json: serde_json::from_slice(&export.main).unwrap(), buffer, files: export.beside }
    }

    /// The floats of an accessor that has a view to itself.
    fn numbers(&self, accessor: &Value) -> Vec<f32> {
        let index = |value: &Value| value.as_u64().unwrap() as usize;
        let view = &self.json["bufferViews"][index(&self.json["accessors"][index(accessor)]["bufferView"])];
        let bytes = &self.buffer[index(&view["byteOffset"])..][..index(&view["byteLength"])];
        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view<T: IntoBytes + Immutable>(&mut self, data: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(data)});
        self.buffer.extend(data.as_bytes());
        self.push("bufferViews", view)
    }

    fn accessor<T: IntoBytes + Immutable>(&mut self, kind: &str, component: u32, data: &[T]) -> usize {
        let width = if kind == "MAT4" { 16 } else { kind[3..].parse().unwrap_or(1) };
        let view = self.view(data);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": data.len() / width}),
        )
    }

    fn floats(&mut self, kind: &str, data: &[f32]) -> usize {
        self.accessor(kind, 5126, data)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn import_as(&self, name: &str) -> Result<Outcome<ProjectBundle>> {
        self.import_with(name, &Context::default())
    }

    fn import_with(&self, name: &str, context: &Context) -> Result<Outcome<ProjectBundle>> {
        let mut files = self.files.clone();
        files.insert("data.bin", self.buffer.clone());
        gltf::to_project(self.json.to_string().as_bytes(), name, &files, context)
    }

    /// The project, where the conversion must give just these warnings.
    #[track_caller]
    fn import(&self, warnings: &[Code]) -> ProjectBundle {
        let outcome = self.import_as("model").unwrap();
        assert_eq!(codes_of(&outcome), warnings, "{:#?}", outcome.diagnostics);
        outcome.value
    }

    #[track_caller]
    fn refusal(&self) -> Error {
        self.import_as("model").map(drop).unwrap_err()
    }
}

fn testdata(path: &str) -> String {
    format!("{}/../../testdata/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A project of `testdata/gltf/`.
fn stored(name: &str) -> ProjectBundle {
    ProjectBundle::open(testdata(&format!("gltf/{name}"))).unwrap()
}

fn png(red: u8) -> Vec<u8> {
    image::encode_png(1, 1, &[red, 0, 0, 255]).unwrap()
}

fn codes_of<T>(outcome: &Outcome<T>) -> Vec<Code> {
    outcome.diagnostics.iter().map(|found| found.code).collect()
}

fn entities(project: &ProjectBundle) -> Vec<SceneEntity> {
    project.open_scene().unwrap().entities().collect()
}

#[track_caller]
fn entity(project: &ProjectBundle, name: &str) -> SceneEntity {
    entities(project).into_iter().find(|entity| entity.name() == name).unwrap()
}

#[track_caller]
fn component<C: Component>(project: &ProjectBundle, name: &str) -> C {
    entity(project, name).get().unwrap().unwrap()
}

fn ids(project: &ProjectBundle, table: Table) -> Vec<String> {
    project.records(table).map(|(id, _)| id.into_owned()).collect()
}

#[track_caller]
fn only<T: Asset>(project: &ProjectBundle) -> T {
    let [id] = &ids(project, T::TABLE)[..] else { panic!("found {:?}", ids(project, T::TABLE)) };
    project.get(id).unwrap()
}

/// The JSON of a project's `.gltf`, and the project that this gives back.
fn there_and_back(project: &ProjectBundle) -> Outcome<(Value, ProjectBundle)> {
    let exported = gltf::from_project_as_text(project, &ExportOptions::named("a b#"), &Context::default()).unwrap();
    exported.map(|export| {
        let back = gltf::to_project(&export.main, "model", &export, &Context::default()).unwrap();
        (serde_json::from_slice(&export.main).unwrap(), back.value)
    })
}

#[track_caller]
fn assert_near(found: impl IntoIterator<Item = impl Into<f64>>, wanted: &[f64]) {
    let found: Vec<f64> = found.into_iter().map(Into::into).collect();
    let near = found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(near, "found {found:?}, wanted {wanted:?}");
}
