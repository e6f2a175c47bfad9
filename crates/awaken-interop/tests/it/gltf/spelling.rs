//! What the specification allows and few tools write.

use awaken_interop::assets::MeshData;
use awaken_interop::assets::codes::COARSE_UVS;
use awaken_interop::assets::core::{Context, codes};
use awaken_interop::{MemoryFiles, gltf};
use serde_json::json;

use super::{Model, TRIANGLE, assert_near, only};

const TRIANGLE_BASE64: &str = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";

#[test]
fn an_integer_may_be_spelled_as_a_decimal() {
    let mut model = Model::new();
    model.json["accessors"][0] = json!({"bufferView": 0.0, "componentType": 5126.0, "count": 3.0, "type": "VEC3"});
    model.primitive()["attributes"]["POSITION"] = 0.0.into();
    model.json["nodes"][0]["mesh"] = 0.0.into();
    assert_near(only::<MeshData>(&model.import(&[])).positions.into_flattened(), &TRIANGLE.map(f64::from));
    model.json["accessors"][0]["count"] = 2.5.into();
    assert_eq!(model.refusal().kind(), gltf::codes::DAMAGED);
}

#[test]
fn a_data_uri_may_be_in_upper_case() {
    let mut model = Model::new();
    model.json["buffers"][0]["uri"] = format!("DATA:application/octet-stream;BASE64,{TRIANGLE_BASE64}").into();
    assert_near(only::<MeshData>(&model.import(&[])).positions.into_flattened(), &TRIANGLE.map(f64::from));
}

#[test]
fn a_chunk_of_an_unknown_type_is_passed_over() {
    let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    for uri in [None, Some(format!("data:;base64,{TRIANGLE_BASE64}"))] {
        let mut model = Model::new();
        let binary = if uri.is_none() { chunk(b"BIN\0", &model.buffer) } else { Vec::new() };
        model.json["buffers"] = json!([{"uri": uri, "byteLength": 36}]);
        let chunks = [chunk(b"JSON", model.json.to_string().as_bytes()), binary, chunk(b"XTRA", b"abcd")].concat();
        let file = [&b"glTF\x02\0\0\0"[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat();
        let project = gltf::to_project(&file, "model", &MemoryFiles::default(), &Context::default()).unwrap().value;
        assert_near(only::<MeshData>(&project).positions.into_flattened(), &TRIANGLE.map(f64::from));
    }
}

#[test]
fn a_later_version_is_read_unless_the_file_needs_it() {
    let mut model = Model::new();
    model.json["asset"] = json!({"version": "2.1", "minVersion": "2.0"});
    model.import(&[]);
    model.json["asset"]["minVersion"] = "2.1".into();
    let error = model.refusal();
    assert_eq!((error.kind(), &*error.diagnostic().pointer), (codes::NEWER_VERSION, "/asset/minVersion"));
}

#[test]
fn coarse_uvs_matter_only_under_a_texture() {
    let mut model = Model::textured("Art/old wood.png");
    model.primitive()["attributes"]["TEXCOORD_0"] = model.floats("VEC2", &[-20.0, 0.0, 20.0, 0.0, 0.0, 20.0]).into();
    let mut plain = model.primitive().clone();
    plain["material"] = model.push("materials", json!({})).into();
    model.json["meshes"][0]["primitives"] = json!([plain, model.primitive().clone()]);
    model.import(&[COARSE_UVS]);
    model.json["materials"][0] = json!({"name": "Bare"});
    model.import(&[]);
}
