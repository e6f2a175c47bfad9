//! Loading and saving `.vitscnj` files.

use awaken_interop::MemoryFiles;
use awaken_interop::assets::core::{Color, Position, codes};
use awaken_interop::bg2::{Drawable, Light, LightType, Node};

use super::*;

fn saved(scene: &Scene) -> (Json, MemoryFiles) {
    let mut files = MemoryFiles::default();
    (json(&block_on(scene.save(&mut files)).unwrap()), files)
}

#[test]
fn what_nobody_changed_is_saved_as_it_was_spelled() {
    let orbit = r#"{"type":"Orbit","maxX":1.7976931348623157e+308,"speed":1.50}"#;
    let light = LIGHT.replace(r#""intensity":2"#, r#""intensity":0"#);
    let text =
        scene_file(&[node("Root", &[orbit], &[node("Lamp", &[&light], &[]).replace("]}]}", r#"]}],"tag":7}"#)])]);
    let mut scene = load(&text, &MemoryFiles::default()).unwrap();
    assert_eq!(scene.iter().map(|node| &*node.name).collect::<Vec<_>>(), ["Root", "Lamp"]);
    assert_eq!(saved(&scene).0.to_string(), json(&text).to_string());

    scene.nodes[0].children[0].get_mut::<Light>().unwrap().intensity = 9.0;
    assert_eq!(saved(&scene).0.to_string(), json(&text.replace(r#""intensity":0"#, r#""intensity":9"#)).to_string());
}

#[test]
fn a_bare_node_is_saved_with_all_six_keys_and_its_unknown_ones() {
    let scene = load("\u{FEFF}{\"scene\":[{\"layer\":3,},\r\n],}", &MemoryFiles::default()).unwrap();
    let expected = r#"{"scene":[{"type":"Node","name":"","enabled":true,"steady":false,"children":[],"components":[],"layer":3}]}"#;
    assert_eq!(saved(&scene).0.to_string(), expected);
}

#[test]
fn a_light_of_the_later_engine_reads_and_is_saved_in_the_common_spelling() {
    let later = r#"{"type":"LightComponent","lightType":5,"color":{"0":1,"1":0,"2":0},"intensity":40}"#;
    let scene = load(&scene_file(&[node("Lamp", &[later], &[])]), &MemoryFiles::default()).unwrap();
    let light = scene.nodes[0].get::<Light>().unwrap();
    assert_eq!((light.light_type, light.diffuse), (LightType::Point, Color::new(1.0, 0.0, 0.0, 1.0)));
    assert_eq!((light.intensity, light.shadow_strength, light.cast_shadows), (2.0, 1.0, true));
    let text = saved(&scene).0.to_string();
    assert!(text.contains(r#""type":"Light","lightType":"kTypePoint","intensity":2,"diffuse":[1,0,0,1]"#), "{text}");
}

#[test]
fn a_drawable_brings_its_model_and_textures_and_writes_them_where_they_were() {
    let model = model_file(r#"[{"name":"m","diffuse":"wood.jpg","normal":"../../out.png"}]"#, &[square("a", "m")]);
    let files = MemoryFiles::from_iter([("props/box.bg2", model), ("props/wood.jpg", vec![1, 2])]);
    let drawable = |name| node(name, &[&format!(r#"{{"type":"Drawable","name":"{name}"}}"#)], &[]);
    let scene = load(&scene_file(&[drawable("props/box"), drawable("gone")]), &files).unwrap();
    let has_model = |node: &Node| node.get::<Drawable>().unwrap().model.is_some();
    assert_eq!(scene.iter().map(has_model).collect::<Vec<_>>(), [true, false]);
    assert_eq!(saved(&scene).1, files);
}

#[test]
fn an_error_has_its_pointer_and_line_or_else_its_models_name() {
    let files = MemoryFiles::from_iter([("box.vwglb", &red_square()[..30])]);
    let error_with = |component| load(&scene_file(&[node("a", &[], &[node("b", &[component], &[])])]), &files);
    let light = LIGHT.replace(r#""shadowStrength":0"#, r#""shadowStrength":"dark""#);
    let error = error_with(&light).unwrap_err();
    assert_eq!(error.diagnostic().pointer, "/scene/0/children/0/components/0/shadowStrength");
    assert!(matches!(error.diagnostic().position, Some(Position::Text { line: 2, .. })), "{error}");
    let error = error_with(r#"{"type":"Drawable","name":"box"}"#).unwrap_err();
    assert!(error.to_string().starts_with("box.vwglb: byte 20: the file is cut short"), "{error}");
    assert_eq!(load(r#"{"scene":{}}"#, &files).unwrap_err().kind(), codes::WRONG_KIND);
}

#[test]
fn nesting_works_up_to_the_limit_and_is_an_error_past_it() {
    let nested = |levels| scene_file(&[(1..levels).fold(node("n", &[], &[]), |inner, _| node("n", &[], &[inner]))]);
    let mut scene = load(&nested(127), &MemoryFiles::default()).unwrap();
    assert_eq!(saved(&scene).0.to_string(), nested(127));
    assert_eq!(load(&nested(128), &MemoryFiles::default()).unwrap_err().kind(), codes::LIMIT);

    let mut root = Node::new("one more");
    root.children = std::mem::take(&mut scene.nodes);
    let error = block_on(Scene::new(vec![root]).save(&mut MemoryFiles::default())).unwrap_err();
    assert_eq!(error.kind(), codes::LIMIT);
}
