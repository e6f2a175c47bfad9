//! Draco and meshopt, on the models of `testdata/compressed/`.

use std::ops::Range;

use awaken_interop::MemoryFiles;
use awaken_interop::assets::core::Context;
use awaken_interop::assets::{MeshData, ProjectBundle, encode_project};
use awaken_interop::gltf::codes::DAMAGED;
use serde_json::{Value, json};

use super::Model;

const DRACO: &str = "KHR_draco_mesh_compression";
const WAYS: [&str; 5] = ["draco", "draco-slowest", "meshopt", "gltfpack-ext", "gltfpack-khr"];

pub(super) fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../testdata/compressed/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn model(name: &str) -> Model {
    let glb = fixture(&format!("{name}.glb"));
    let end = 20 + u32::from_le_bytes(*glb[12..].first_chunk().unwrap()) as usize;
    let mut json: Value = serde_json::from_slice(&glb[20..end]).unwrap();
    json["buffers"][0]["uri"] = "data.bin".into();
    Model { json, buffer: glb[end + 8..].to_vec(), files: MemoryFiles::default() }
}

#[track_caller]
fn project(model: &Model) -> ProjectBundle {
    model.import_as("model").unwrap().value
}

#[track_caller]
fn assert_same(a: &Model, b: &Model) {
    assert!(encode_project(&project(a)).unwrap() == encode_project(&project(b)).unwrap(), "the projects differ");
}

#[track_caller]
fn assert_damaged(model: &Model, cause: &str) {
    let error = model.refusal();
    assert!(error.kind() == DAMAGED && error.to_string().contains(cause), "{error}");
}

fn meshes(model: &Model) -> Vec<MeshData> {
    project(model).iter::<MeshData>().map(|mesh| mesh.unwrap().1).collect()
}

fn number(json: &Value) -> usize {
    json.as_u64().unwrap_or(0) as usize
}

fn range(view: &Value) -> Range<usize> {
    number(&view["byteOffset"])..number(&view["byteOffset"]) + number(&view["byteLength"])
}

/// Where each compressed stream lies in the buffer.
fn streams(model: &Model) -> Vec<Range<usize>> {
    let views = model.json["bufferViews"].as_array().unwrap();
    let meshopt = views.iter().filter_map(|view| view["extensions"].as_object()?.values().next());
    let primitives = model.json["meshes"].as_array().unwrap().iter().map(|mesh| &mesh["primitives"][0]);
    let draco =
        primitives.filter_map(|primitive| views.get(primitive["extensions"][DRACO]["bufferView"].as_u64()? as usize));
    meshopt.chain(draco).map(range).collect()
}

/// The accessor of one of the first primitive's attributes.
fn accessor<'a>(model: &'a mut Model, attribute: &str) -> &'a mut Value {
    let index = number(&model.primitive()["attributes"][attribute]);
    &mut model.json["accessors"][index]
}

#[test]
fn each_way_gives_what_the_tool_s_own_decoder_gives() {
    for way in WAYS {
        assert_same(&model(way), &model(&format!("{way}-decoded")));
        assert_eq!(meshes(&model(way)).iter().map(|mesh| mesh.indices.len() / 3).sum::<usize>(), 42, "{way}");
    }
}

#[test]
fn compression_is_read_though_the_file_does_not_declare_it() {
    for way in WAYS {
        let mut undeclared = model(way);
        undeclared.json["extensionsUsed"].take();
        undeclared.json["extensionsRequired"].take();
        assert_same(&undeclared, &model(way));
    }
}

#[test]
fn the_counts_of_a_draco_stream_win_over_its_accessors() {
    for count in [0, 1, 24, 26, u64::from(u32::MAX)] {
        let mut wrong = model("draco");
        for accessor in wrong.json["accessors"].as_array_mut().unwrap() {
            if accessor["bufferView"].is_null() {
                accessor["count"] = count.into();
            }
        }
        assert_same(&wrong, &model("draco"));
    }
}

#[test]
fn a_draco_stream_may_hold_more_than_its_accessors_say() {
    let mut narrow = model("draco");
    accessor(&mut narrow, "COLOR_0")["type"] = "VEC3".into();
    assert_same(&narrow, &model("draco"));

    let mut bare = model("flat");
    bare.primitive()["attributes"].as_object_mut().unwrap().retain(|name, _| name == "POSITION");
    let mesh = meshes(&bare).remove(0);
    assert_eq!((mesh.indices.len(), mesh.uvs), (6 * 64 * 64, None));
}

#[test]
fn a_draco_primitive_is_a_list_of_triangles_whatever_it_says() {
    let mut strip = model("draco");
    strip.primitive()["mode"] = 5.into();
    assert_same(&strip, &model("draco"));
    strip.primitive()["indices"].take();
    assert_same(&strip, &model("draco"));
}

#[test]
fn draco_primitives_may_share_accessors_but_not_a_stream() {
    let mut shared = model("draco");
    let first = shared.primitive().clone();
    let second = &mut shared.json["meshes"][1]["primitives"][0];
    assert_ne!(second["extensions"], first["extensions"]);
    second["indices"] = first["indices"].clone();
    for (name, accessor) in second["attributes"].as_object_mut().unwrap() {
        *accessor = first["attributes"][name].clone();
    }
    assert_same(&shared, &model("draco"));
}

#[test]
fn a_draco_attribute_is_found_by_its_id_and_others_are_read_from_their_views() {
    let mut mixed = model("flat");
    mixed.primitive()["attributes"]["COLOR_0"] = mixed.floats("VEC3", &[1.0, 0.0, 0.0].repeat(65 * 65)).into();
    assert!(meshes(&mixed)[0].colors.is_some());
    mixed.primitive()["extensions"][DRACO]["attributes"]["NORMAL"] = 77.into();
    assert_damaged(&mixed, "/bufferViews/0: this Draco data has no attribute 77");
}

#[test]
fn normalized_draco_integers_are_fractions_for_an_accessor_of_floats() {
    let mut floats = model("draco");
    // The stream's description of its colours: four unsigned bytes, which glTF-Transform does not call normalized.
    let at = floats.buffer.windows(4).position(|bytes| bytes == [2, 2, 4, 0]).unwrap();
    floats.buffer[at + 3] = 1;
    *accessor(&mut floats, "COLOR_0") = json!({"type": "VEC4", "componentType": 5126, "count": 25});
    assert_same(&floats, &model("draco"));
}

#[test]
fn an_uncompressed_fallback_is_read_unless_draco_is_required() {
    let flat = model("flat");
    let mut both = Model::new();
    let view = both.view(&flat.buffer[streams(&flat).remove(0)]);
    both.primitive()["extensions"] = flat.json["meshes"][0]["primitives"][0]["extensions"].clone();
    both.primitive()["extensions"][DRACO]["bufferView"] = view.into();
    both.json["extensionsUsed"] = json!([DRACO]);
    assert_eq!(meshes(&both)[0].indices.len(), 3);
    both.json["extensionsRequired"] = json!([DRACO]);
    assert_eq!(meshes(&both)[0].indices.len(), 6 * 64 * 64);
}

#[test]
fn streams_that_nothing_draws_are_not_decoded() {
    let mut points = model("draco");
    let stream = streams(&points).remove(0);
    points.buffer[stream].fill(0);
    assert_damaged(&points, "this Draco data cannot be decoded (it does not start as Draco does)");
    let mut unused = points.clone();
    points.primitive()["mode"] = 0.into();
    assert_eq!(meshes(&points).len(), 2);
    unused.json["nodes"][0] = json!({});
    assert_eq!(meshes(&unused).len(), 2);
}

#[test]
fn a_stream_is_paid_for_once_however_many_primitives_share_it() {
    let mut many = model("flat");
    many.json["meshes"][0]["primitives"] = vec![many.primitive().clone(); 100].into();
    let mut context = Context::default();
    context.limits.budget_floor = 100_000;
    assert_eq!(many.import_with("model", &context).unwrap().value.iter::<MeshData>().count(), 1);
}

#[test]
fn compressed_geometry_raises_a_job_s_budget_but_only_so_far() {
    // Decoding takes 1.3 MB, over ten times what a plain file of this size may take.
    let flat = model("flat");
    let mut context = Context::default();
    context.limits.budget_floor = 100_000;
    context.limits.budget_ratio = 8;
    let job = context.job(0);
    assert!(flat.import_with("model", &job).is_ok());
    // The floor is a job's, so a second file does not bring more of it.
    assert!(flat.import_with("model", &job).unwrap_err().diagnostic().is_past_budget());
}

#[test]
fn streams_are_paid_for_before_they_are_decoded() {
    // Sequential, with 2^28 triangles and vertices, and then nothing.
    let count = [0x80, 0x80, 0x80, 0x80, 0x01];
    let mut draco = model("flat");
    let view = draco.view(&[&b"DRACO\x02\x02\x01\0\0\0"[..], &count, &count].concat());
    draco.primitive()["extensions"][DRACO]["bufferView"] = view.into();

    let mut meshopt = model("gltfpack-khr");
    for view in meshopt.json["bufferViews"].as_array_mut().unwrap() {
        if let Some(count) = view.pointer_mut("/extensions/KHR_meshopt_compression/count") {
            *count = (3 << 28).into();
        }
    }
    for error in [draco.refusal(), meshopt.refusal()] {
        assert!(error.diagnostic().is_past_budget() && error.to_string().contains("decoding its"), "{error}");
    }
}

#[test]
fn a_meshopt_view_with_wrong_settings_is_refused_with_the_cause() {
    for (key, value, cause) in [
        ("mode", json!("POINTS"), "meshopt has no mode \"POINTS\""),
        ("filter", json!("BLUR"), "meshopt has no filter \"BLUR\""),
        ("byteStride", json!(0), "this meshopt data cannot be decoded"),
        ("byteLength", json!(3), "this meshopt data cannot be decoded"),
        ("byteOffset", json!(1 << 20), "may be cut short"),
        ("buffer", json!(1), "/buffers/1: this buffer has no data"),
    ] {
        let mut wrong = model("gltfpack-ext");
        for view in wrong.json["bufferViews"].as_array_mut().unwrap() {
            if let Some(extension) = view.pointer_mut("/extensions/EXT_meshopt_compression") {
                extension[key] = value.clone();
            }
        }
        assert_damaged(&wrong, cause);
    }
}

/// Imports `model` with each of many changes to `stream`, which may give a project or an error but no panic. Returns
/// how many were refused.
pub(super) fn mutate(model: &Model, stream: Range<usize>) -> usize {
    let mut context = Context::default();
    context.limits.budget_floor = 1_000_000;
    context.limits.texture_side = 256;
    let mut refused = 0;
    for at in stream.clone() {
        let mut changed = model.clone();
        match at % 3 {
            0 => changed.buffer[at] ^= 1 << (at / 3 % 8),
            1 => changed.buffer[at..stream.end.min(at + 8)].fill(0xff),
            _ => changed.buffer[at..stream.end].fill(0),
        }
        refused += usize::from(changed.import_with("model", &context).is_err());
    }
    refused
}

#[test]
fn a_damaged_stream_causes_no_panic() {
    for way in ["draco", "draco-slowest", "gltfpack-khr"] {
        let model = model(way);
        let refused: usize = streams(&model).into_iter().map(|stream| mutate(&model, stream)).sum();
        assert!(refused > 100, "{way}: only {refused} were refused");
    }
}
