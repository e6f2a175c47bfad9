//! Textures whose image is in an extension.

use awaken_interop::assets::core::codes::LIMIT;
use awaken_interop::assets::core::{Context, Limits};
use awaken_interop::assets::{Table, TextureData, image};
use awaken_interop::codes::NOT_CONVERTED;
use awaken_interop::gltf::codes::{DAMAGED, NEEDS_EXTENSION};
use serde_json::json;

use super::compressed::{fixture, mutate};
use super::{Model, ids, only};

const BASISU: &str = "KHR_texture_basisu";

/// The texture's only image is `file`, at the end of the buffer.
fn needing(extension: &str, file: &[u8]) -> Model {
    let mut model = Model::textured("Art/old wood.png");
    let view = model.view(file);
    model.push("images", json!({"name": "bark.ktx2", "bufferView": view}));
    model.json["textures"] = json!([{"extensions": {extension: {"source": 1}}}]);
    model.json["extensionsRequired"] = json!([extension]);
    model
}

#[test]
fn etc1s_and_uastc_give_the_pixels_of_the_reference_transcoder() {
    for name in ["etc1s", "uastc"] {
        let project = needing(BASISU, &fixture(&format!("{name}.ktx2"))).import(&[]);
        let wanted = image::decode(&fixture(&format!("{name}-decoded.png")), &Limits::default()).unwrap();
        let found: TextureData = only(&project);
        assert_eq!((found.width, found.height, &*found.pixels), (14, 10, &*wanted.pixels), "{name}");
        assert!(ids(&project, Table::Textures)[0].starts_with("bark-"));
    }
}

#[test]
fn a_fallback_image_is_read_in_place_of_any_encoding() {
    for extension in [BASISU, "EXT_texture_avif", "MSFT_texture_dds", "ACME_texture_new"] {
        let mut model = needing(extension, b"never read");
        model.json["textures"][0]["source"] = 0.into();
        assert_eq!(*only::<TextureData>(&model.import(&[])).pixels, [200, 0, 0, 255]);
    }
}

#[test]
fn a_texture_in_an_unread_encoding_is_named_and_the_rest_is_imported() {
    let mut raw = fixture("uastc.ktx2");
    // The GPU format of plain RGBA.
    raw[12] = 37;
    for extension in [BASISU, "EXT_texture_avif", "MSFT_texture_dds", "ACME_texture_new"] {
        let outcome = needing(extension, &raw).import_as("model").unwrap();
        let [warning] = &outcome.diagnostics[..] else { panic!("found {:?}", outcome.diagnostics) };
        assert!(warning.code == NOT_CONVERTED && warning.message.contains("the texture \"bark\" is left out"));
        assert!(warning.to_string().contains("export the model with PNG"), "{warning}");
        let counts = [Table::Meshes, Table::Materials, Table::Textures].map(|table| ids(&outcome.value, table).len());
        assert_eq!(counts, [1, 1, 0]);
    }
}

#[test]
fn any_other_required_extension_is_refused_by_name() {
    let mut model = Model::new();
    model.json["extensionsRequired"] = json!(["ACME_mesh_compression"]);
    let error = model.refusal();
    assert!(error.kind() == NEEDS_EXTENSION && error.to_string().contains("ACME_mesh_compression"), "{error}");
}

#[test]
fn a_ktx2_file_gets_no_memory_for_what_it_only_claims() {
    let with = |at: usize, bytes: &[u8]| {
        let mut file = fixture("uastc.ktx2");
        file[at..at + bytes.len()].copy_from_slice(bytes);
        needing(BASISU, &file).import_with("model", &Context::default()).unwrap_err()
    };
    assert_eq!(with(20, &100_000_u32.to_le_bytes()).kind(), LIMIT);
    assert!(with(20, &[16_000_u32.to_le_bytes(); 2].concat()).diagnostic().is_past_budget());
    // The offset of the global data, and the first level's offset, length and inflated length.
    for at in [64, 80, 88, 96] {
        assert_eq!(with(at, &[0xff; 8]).kind(), DAMAGED);
    }
}

#[test]
fn the_metadata_of_a_ktx2_file_is_not_read() {
    let mut file = fixture("uastc.ktx2");
    for length in 0..=file[60] {
        file[60] = length;
        assert_eq!(only::<TextureData>(&needing(BASISU, &file).import(&[])).width, 14);
    }
}

#[test]
fn a_damaged_ktx2_file_causes_no_panic() {
    for name in ["etc1s.ktx2", "uastc.ktx2"] {
        let file = fixture(name);
        let model = needing(BASISU, &file);
        let refused = mutate(&model, model.buffer.len() - file.len()..model.buffer.len());
        assert!(refused > 100, "{name}: only {refused} were refused");
    }
}
