//! A `.glb` or `.gltf` that stands alone, compressed or not, or the KTX2 image of a model: converted, and saved.
#![no_main]

use awaken_fuzz::{accepted, check_saves, context};
use awaken_interop::{MemoryFiles, gltf};

const TEXTURED: &str = r#"{
    "asset": {"version": "2.0"},
    "accessors": [{"count": 3, "type": "VEC3", "componentType": 5126}, {"count": 3, "type": "VEC2", "componentType": 5126}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
    "nodes": [{"mesh": 0}],
    "materials": [{"emissiveTexture": {"index": 0}}],
    "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}],
    "images": [{"uri": "image.ktx2"}]
}"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let model = if input.starts_with(b"\xabKTX") { TEXTURED.as_bytes() } else { input };
    let files = MemoryFiles::from_iter([("image.ktx2", input.to_vec())]);
    if let Some(project) = accepted(gltf::to_project(model, "input", &files, &context())) {
        check_saves(&project);
    }
});
