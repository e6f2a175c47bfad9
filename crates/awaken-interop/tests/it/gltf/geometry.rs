//! Accessors and primitives.

use awaken_interop::assets::core::components::MeshRenderer;
use awaken_interop::assets::{MeshData, VertexColors};
use awaken_interop::codes::NOT_CONVERTED;
use base64::prelude::*;

use super::*;

#[test]
fn a_sparse_accessor_needs_no_view() {
    let mut model = Model::new();
    let places = model.view(&[1_u16, 2]);
    let values = model.view(&[4.0_f32, 0.0, 0.0, 0.0, 5.0, 0.0]);
    let sparse =
        json!({"count": 2, "indices": {"bufferView": places, "componentType": 5123}, "values": {"bufferView": values}});
    model.json["accessors"][0] = json!({"type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse});
    assert_eq!(only::<MeshData>(&model.import(&[])).positions, [[0.0; 3], [4.0, 0.0, 0.0], [0.0, 5.0, 0.0]]);
}

#[test]
fn interleaved_quantized_and_normalized_numbers() {
    let mut model = Model::new();
    // Each vertex is a position of three i8, a spare byte, and a colour of four u8.
    let view =
        model.view::<u8>(&[0x80, 0, 0, 9, 255, 0, 51, 255, 127, 0, 0, 9, 0, 255, 0, 0, 0, 127, 0, 9, 0, 0, 255, 102]);
    model.json["bufferViews"][view]["byteStride"] = 8.into();
    model.json["accessors"] = json!([
        {"bufferView": view, "type": "VEC3", "componentType": 5120, "count": 3},
        {"bufferView": view, "byteOffset": 4, "type": "VEC4", "componentType": 5121, "normalized": true, "count": 3},
    ]);
    model.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    model.primitive()["attributes"]["COLOR_0"] = 1.into();
    let mesh: MeshData = only(&model.import(&[]));
    assert_eq!(mesh.positions[..2], [[-128.0, 0.0, 0.0], [127.0, 0.0, 0.0]]);
    assert_eq!(
        mesh.colors,
        Some(VertexColors::Rgba(vec![[1.0, 0.0, 0.2, 1.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.4]]))
    );

    model.json["accessors"][0]["normalized"] = true.into();
    assert_eq!(only::<MeshData>(&model.import(&[])).positions[..2], [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]);
}

#[test]
fn strips_and_fans_become_triangles_that_face_one_way() {
    for (mode, wanted) in [(4, &[0, 1, 2][..]), (5, &[0, 1, 2, 1, 3, 2]), (6, &[1, 2, 0, 2, 3, 0])] {
        let mut model = Model::new();
        let square = model.floats("VEC3", &[TRIANGLE.as_slice(), &[1.0, 1.0, 0.0]].concat());
        *model.primitive() = json!({"attributes": {"POSITION": square, "NORMAL": square}, "mode": mode});
        assert_eq!(only::<MeshData>(&model.import(&[])).indices, wanted);
    }
}

#[test]
fn primitives_are_children_and_a_shared_mesh_is_stored_once() {
    let mut model = Model::new();
    let other = model.floats("VEC3", &TRIANGLE.map(|part| part * 2.0));
    model.json["meshes"][0]["primitives"] =
        json!([{"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": other}}]);
    model.json["nodes"] = json!([{"name": "A", "mesh": 0}, {"name": "B", "mesh": 0}]);
    let project = model.import(&[]);
    assert_eq!(ids(&project, Table::Meshes), ["model/A-1", "model/A-2"]);
    assert_eq!(entity(&project, "B 2").parent(), entity(&project, "B").id());
    assert_eq!(component::<MeshRenderer>(&project, "B 2").mesh, "model/A-2");
}

#[test]
fn each_thing_left_out_is_named_once() {
    let mut model = Model::new();
    let lines = json!({"attributes": {"POSITION": 0}, "mode": 1});
    let rich = json!({"attributes": {"POSITION": 0, "TEXCOORD_1": 0, "_HEAT": 0}, "targets": [{"POSITION": 0}]});
    model.json["meshes"] = json!([{"primitives": [lines, lines, rich, rich]}, {"name": "Spare", "primitives": []}]);
    model.json["scenes"] = json!([{"nodes": [0]}, {"name": "Other"}]);
    model.json["extensionsUsed"] = json!(["ACME_wind"]);
    model.json["materials"] = json!([{"name": "Unused"}]);
    model.json["meshes"][0]["extras"] = json!({"lod": 1});
    let outcome = model.import_as("model").unwrap();
    assert_eq!(codes_of(&outcome), [NOT_CONVERTED; 9]);
    for word in ["lines", "morph", "TEXCOORD_1", "_HEAT", "Spare", "Other", "ACME_wind", "Unused", "extras"] {
        assert!(outcome.diagnostics.iter().any(|found| found.message.contains(word)), "{word}");
    }
}

#[test]
fn a_buffer_may_be_a_data_uri() {
    let mut model = Model::new();
    model.json["buffers"][0]["uri"] = format!("data:;base64,{}", BASE64_STANDARD.encode(&model.buffer)).into();
    model.buffer.clear();
    assert_eq!(only::<MeshData>(&model.import(&[])).positions.as_flattened(), TRIANGLE);
}

#[test]
fn a_model_called_cube_is_not_the_built_in_cube() {
    assert_eq!(ids(&Model::new().import_as("cube").unwrap().value, Table::Meshes), ["cube/Thing"]);
    assert_eq!(ids(&Model::new().import_as("Old crate").unwrap().value, Table::Meshes), ["Old-crate"]);
}

#[test]
fn a_built_in_mesh_that_was_painted_is_a_mesh_of_its_own() {
    let cube = awaken_interop::assets::primitives::built_in("cube").unwrap();
    let mut model = Model::new();
    let attributes = json!({
        "POSITION": model.floats("VEC3", cube.positions.as_flattened()),
        "NORMAL": model.floats("VEC3", cube.normals.unwrap().as_flattened()),
        "TEXCOORD_0": model.floats("VEC2", cube.uvs.unwrap().as_flattened()),
    });
    *model.primitive() = json!({"attributes": attributes, "indices": model.accessor("SCALAR", 5125, &cube.indices)});
    model.json["meshes"][0]["extras"] = json!({"awaken": {"id": "cube"}});
    assert_eq!(ids(&model.import(&[]), Table::Meshes).len(), 0);
    model.primitive()["attributes"]["COLOR_0"] = model.floats("VEC3", &vec![0.5; 3 * cube.positions.len()]).into();
    assert!(only::<MeshData>(&model.import(&[])).colors.is_some());
}
