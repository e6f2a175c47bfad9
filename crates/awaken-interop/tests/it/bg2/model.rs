//! The binary model and its materials.

use awaken_interop::assets::core::{Color, Position, codes as core};
use awaken_interop::bg2::{Map, Material, Surface, codes};

use super::*;

fn material(text: &str) -> Material {
    Material::read(json(text).view()).unwrap()
}

#[test]
fn a_hand_made_file_reads_and_is_written_back_byte_for_byte() {
    let model = decode(&red_square()).unwrap().value;
    let [list] = &model.poly_lists[..] else { panic!("{model:?}") };
    assert_eq!((&*list.name, &list.indices[..]), ("café", &[0, 1, 2, 0, 2, 3][..]));
    assert_eq!((list.positions[2], list.normals[2], list.uv_sets[0][3]), ([1., 1., 0.], [0., 0., 1.], [0., 1.]));
    assert_eq!(model.materials[0].name(), list.material);
    assert_eq!(model.materials[0].surface().color, Color::new(1.0, 0.0, 0.0, 1.0));
    assert_eq!(model.encode().unwrap(), red_square());
}

#[test]
fn absent_joint_and_component_blocks_are_told_apart_and_written() {
    let bare = replaced(&replaced(&red_square(), &text("join", "{}"), b""), &text("cmps", "[]"), b"");
    let model = decode(&bare).unwrap().value;
    assert_eq!((&model.joints, &model.components), (&None, &None));
    assert_eq!(model.encode().unwrap(), red_square());
}

#[test]
fn a_projector_and_further_uv_sets_are_kept() {
    let projector = [text("proj", "shadow.png"), vec![7; 132], b"join".to_vec()].concat();
    let uvs = [floats("t4ar", &[0.5; 8]), b"indx".to_vec()].concat();
    let file = replaced(&replaced(&red_square(), b"join", &projector), b"indx", &uvs);
    assert_eq!(decode(&file).unwrap().value.encode().unwrap(), file);
}

#[test]
fn junk_after_the_end_is_noted_and_never_searched() {
    let file = replaced(&red_square(), b"cmps", b"junkcmps");
    let read = decode(&file).unwrap();
    assert_eq!(read.value.components, None);
    assert_eq!(read.diagnostics[0].code, codes::TRAILING_BYTES);
    assert_eq!(read.diagnostics[0].position, Some(Position::Byte(offset_of(&file, b"junk"))));
}

#[test]
fn latin_1_names_trailing_commas_and_empty_arrays_read() {
    let file =
        replaced(&red_square(), &text("pnam", "café"), &[block("pnam", 4, *b"caf\xE9"), floats("t1ar", &[])].concat());
    let file = replaced(&file, &text("cmps", "[]"), &text("cmps", r#"[{"type":"a,]",},]"#));
    let model = decode(&file).unwrap().value;
    assert_eq!((&*model.poly_lists[0].name, model.poly_lists[0].uv_sets[1].len()), ("café", 0));
    assert_eq!(model.components, Some(vec![data(r#"{"type":"a,]"}"#)]));
}

#[test]
fn damage_is_an_error_at_its_offset() {
    let intact = red_square();
    let at = |tag: &[u8]| offset_of(&intact, tag);
    let cases: [(&[u8], &[u8], _, _, _); 8] = [
        (b"\0\x01\x02\0", b"\x01\x01\x02\0", codes::BAD_MODEL, 0, "byte order is 1"),
        (b"hedr", b"RIFF", core::WRONG_KIND, 4, "no bg2 model"),
        (b"hedr\0\0\0\x01", b"hedr\0\0\0\x02", codes::BAD_MODEL, 8, "counts 2 poly lists"),
        (b"narr", b"wxyz", codes::BAD_MODEL, at(b"narr"), "`wxyz`"),
        (b"narr", b"t1ar", codes::BAD_MODEL, at(b"narr"), "4 vertices but `t1ar` for 6"),
        (b"varr\0\0\0\x0C", b"varr\xFF\xFF\xFF\xFF", core::CUT_SHORT, at(b"varr") + 8, "the positions"),
        (b"\x03endf", b"\x04endf", codes::BAD_MODEL, at(b"indx"), "index 4 but only 4 vertices"),
        (b"[{", b"[[", core::JSON_SYNTAX, 16, "in the materials, line 1"),
    ];
    for (old, new, code, offset, words) in cases {
        let error = decode(&replaced(&intact, old, new)).unwrap_err();
        assert_eq!((error.kind(), error.diagnostic().position), (code, Some(Position::Byte(offset))), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_model_cut_anywhere_before_its_end_says_so() {
    let file = red_square();
    let end = offset_of(&file, b"cmps");
    for length in (0..end).chain(end + 4..file.len()) {
        let error = decode(&file[..length]).unwrap_err();
        assert!(error.to_string().contains("cut short"), "{length}: {error}");
    }
}

#[test]
fn a_list_whose_arrays_disagree_is_not_written() {
    let mut model = decode(&red_square()).unwrap().value;
    model.poly_lists[0].indices.pop();
    assert_eq!(model.encode().unwrap_err().kind(), codes::BAD_MODEL);
}

#[test]
fn the_three_spellings_mean_the_same() {
    let mut expected = Surface::default();
    expected.color = Color::new(1.0, 0.5, 0.0, 0.5);
    expected.emission = Color::new(0.5, 0.25, 0.0, 1.0);
    expected.roughness = 0.5;
    expected.metalness = 0.25;
    expected.uv_scale = [3.0, 4.0];
    expected.transparent = true;
    expected.double_sided = true;
    expected.visible = false;
    expected.normal_map = Some(Map::new("n.png"));
    let spellings = [
        r#"{"diffuseR":1,"diffuseG":0.5,"diffuseB":0,"diffuseA":0.5,"shininess":6,"reflectionAmount":0.25,"visible":0,
            "lightEmission":0.5,"normalMap":"n.png","texture":"","textureScaleX":3,"textureScaleY":4,"cullFace":false}"#,
        r#"{"diffuse":{"_v":[1,0.5,0,0.5]},"roughness":0.5,"metallic":0.25,"lightEmission":0.5,"normal":"n.png",
            "ambientOcclussion":1,"diffuseScale":[3,4],"isTransparent":true,"cullFace":false,"vislble":false}"#,
        r#"{"albedo":[1,0.5,0,0.5],"roughness":0.5,"metalness":0.25,"lightEmission":[0.5,0.25,0],"normalUV":0.0,
            "normalTexture":"n.png","albedoScale":[3,4],"isTransparent":true,"cullFace":false,"visible":false}"#,
    ];
    for spelling in spellings {
        assert_eq!(material(spelling).surface(), expected, "{spelling}");
        assert_eq!(Vec::from_iter(material(spelling).textures()), ["n.png"]);
    }
    assert_eq!(Material::new("new", &expected).unwrap().surface(), expected);
}

#[test]
fn a_changed_material_gets_both_spellings_and_keeps_its_other_keys() {
    let original = material(r#"{"diffuse":"wood.jpg","lightEmission":0.5,"heightScale":1,"sheen":1.50}"#);
    let mut changed = original.clone();
    let mut surface = original.surface();
    changed.set_surface(&surface).unwrap();
    assert_eq!(changed, original);
    surface.roughness = 0.25;
    changed.set_surface(&surface).unwrap();
    assert_eq!(changed.surface(), surface);
    let text = changed.data().as_json().to_string();
    for part in [r#""diffuse":"wood.jpg""#, r#""albedoTexture":"wood.jpg""#, r#""lightEmission":[0.5,"#, ":1.50"] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(!text.contains("heightScale"));
}
