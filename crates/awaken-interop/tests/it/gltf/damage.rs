//! A damaged file gets an error that says where, and never a panic.

use awaken_interop::assets::codes::{BAD_IMAGE, INDEX_RANGE};
use awaken_interop::assets::core::{Severity, codes};
use awaken_interop::codes::MISSING_FILE;
use awaken_interop::gltf::codes::DAMAGED;

use super::*;

#[test]
fn each_fault_is_named_with_its_place() {
    let faults = [
        ("/asset/version", json!("1.0"), codes::WRONG_KIND, "/asset/version"),
        ("/nodes", json!(7), DAMAGED, "/nodes"),
        ("/nodes/1/mesh", json!("x"), codes::WRONG_TYPE, "/nodes/1/mesh"),
        ("/nodes/1/mesh", json!(9), DAMAGED, "/meshes/9"),
        ("/nodes/3/children", json!([4, 0]), DAMAGED, "/nodes/0"),
        ("/nodes/3/children", json!([4, 1]), DAMAGED, "/nodes/1"),
        ("/accessors/0/count", json!(4), DAMAGED, "/accessors/0"),
        ("/accessors/0/count", json!(u64::MAX), codes::LIMIT, "/accessors/0"),
        ("/accessors/0/type", json!("VEC2"), DAMAGED, "/accessors/0"),
        ("/accessors/0/componentType", json!(1), DAMAGED, "/accessors/0/componentType"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), DAMAGED, "/bufferViews/0"),
        ("/buffers/0/uri", json!("gone.bin"), MISSING_FILE, "/buffers/0"),
        ("/buffers/0/uri", json!("data:;base64,!"), DAMAGED, "/buffers/0"),
        ("/skins/0/joints", json!([3]), DAMAGED, "/meshes/1/primitives/0"),
        ("/animations/0/samplers/0/interpolation", json!("STEP"), DAMAGED, "/animations/0/channels/0"),
    ];
    for (pointer, value, code, place) in faults {
        let mut model = rigs::figure();
        *model.json.pointer_mut(pointer).unwrap() = value;
        let error = model.refusal();
        assert_eq!((error.kind(), error.diagnostic().pointer.as_str()), (code, place), "{error}");
    }
}

#[test]
fn bad_data_is_refused() {
    let mut model = Model::new();
    model.primitive()["indices"] = model.accessor("SCALAR", 5123, &[0_u16, 1, 3]).into();
    assert_eq!(model.refusal().kind(), INDEX_RANGE);
    model.buffer[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert!(model.refusal().to_string().contains("not a finite number"));
    assert_eq!(Model::textured("data.bin").refusal().kind(), BAD_IMAGE);

    let mut model = Model::new();
    let millions = model.push("accessors", json!({"type": "VEC3", "componentType": 5126, "count": 100_000_000}));
    model.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": millions}}});
    assert_eq!(model.refusal().kind(), codes::LIMIT);
}

#[test]
fn a_glb_cut_or_changed_at_any_byte_does_not_panic() {
    let files = MemoryFiles::default();
    let context = Context::default();
    let glb = gltf::from_project(&Model::new().import(&[]), &ExportOptions::default(), &context).unwrap().value.main;
    assert_eq!(gltf::validate(&glb, &files, &context), []);
    for at in 4..glb.len() {
        let found = gltf::validate(&glb[..at], &files, &context);
        assert_eq!((found[0].code, found[0].severity), (codes::CUT_SHORT, Severity::Error));
        for byte in [0, b'9'] {
            let mut changed = glb.clone();
            changed[at] = byte;
            gltf::validate(&changed, &files, &context);
        }
    }
}

#[test]
fn whatever_is_read_with_one_number_changed_can_be_written_and_read_again() {
    fn numbers(value: &Value, pointer: String) -> Vec<String> {
        match value {
            Value::Array(all) => {
                all.iter().enumerate().flat_map(|(at, item)| numbers(item, format!("{pointer}/{at}"))).collect()
            }
            Value::Object(all) => {
                all.iter().flat_map(|(key, item)| numbers(item, format!("{pointer}/{key}"))).collect()
            }
            _ => Vec::from_iter(value.is_number().then_some(pointer)),
        }
    }
    let figure = rigs::figure();
    let mut read = 0;
    for pointer in numbers(&figure.json, String::new()) {
        for number in [0, 1, 2, 4, u64::from(u32::MAX), u64::MAX] {
            let mut model = figure.clone();
            *model.json.pointer_mut(&pointer).unwrap() = number.into();
            if let Ok(project) = model.import_as("model") {
                assert_eq!(
                    entities(&there_and_back(&project.value).value.1).len(),
                    entities(&project.value).len(),
                    "{pointer} {number}"
                );
                read += 1;
            }
        }
    }
    assert!(read > 50);
}

#[test]
fn sniffing_and_validating() {
    assert!(gltf::sniff(b"\xEF\xBB\xBF {\"asset\": {\"version\": \"2.0\"}}"));
    assert!(!gltf::sniff(br#"{"entities": [{"asset": {"version": 1}}]}"#));
    let text = br#"{"asset": {"version": "2.0"}, "scenes": [{}, {}]}"#;
    let found = gltf::validate(text, &MemoryFiles::default(), &Context::default());
    assert_eq!(found[0].severity, Severity::Info);
    let parsed = str::from_utf8(text).unwrap().parse().unwrap();
    assert_eq!(gltf::validate_json(&parsed, text, &MemoryFiles::default(), &Context::default()), found);
}
