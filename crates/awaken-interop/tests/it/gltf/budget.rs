//! Small models that ask for much.

use awaken_interop::assets::Table;
use awaken_interop::assets::core::Context;
use serde_json::{Value, json};

use super::{Model, entities, ids};

fn zeros(model: &mut Model, kind: &str, count: u64) -> usize {
    model.push("accessors", json!({"count": count, "type": kind, "componentType": 5126}))
}

#[track_caller]
fn assert_refused(model: &Model, cause: &str) {
    let error = model.refusal();
    assert!(error.diagnostic().is_past_budget() && error.to_string().contains(cause), "{error}");
}

fn instanced(count: u64) -> Model {
    let mut model = Model::new();
    let attributes = json!({"TRANSLATION": zeros(&mut model, "VEC3", count)});
    model.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    model
}

#[test]
fn an_accessor_without_data_is_refused_with_its_size() {
    let mut model = Model::new();
    model.primitive()["attributes"]["POSITION"] = zeros(&mut model, "VEC3", 177_000_000).into();
    assert_refused(&model, "/accessors/1: its 177000000 elements would take 2.1 GB");
}

#[test]
fn accessors_that_each_fit_add_up() {
    let mut model = Model::new();
    let mut attribute = || zeros(&mut model, "VEC3", 30_000);
    let primitives: Vec<Value> =
        (0..300).map(|_| json!({"attributes": {"POSITION": attribute(), "NORMAL": attribute()}})).collect();
    model.json["meshes"][0]["primitives"] = primitives.into();
    let mut context = Context::default();
    context.limits.budget_floor = 1_000_000;
    let error = model.import_with("model", &context).unwrap_err();
    assert!(error.to_string().contains("would take 360.0 kB on top of"), "{error}");
}

#[test]
fn channels_pay_for_the_keys_that_they_share() {
    let mut model = Model::new();
    let sampler = json!({"input": zeros(&mut model, "SCALAR", 100_000), "output": zeros(&mut model, "VEC3", 100_000)});
    let channel = |node| json!({"sampler": 0, "target": {"node": node, "path": "translation"}});
    model.json["nodes"] = vec![json!({}); 300].into();
    model.json["animations"] = json!([{"samplers": [sampler], "channels": Vec::from_iter((0..300).map(channel))}]);
    assert_refused(&model, "on top of");
}

#[test]
fn instances_pay_for_their_number_and_for_what_they_repeat() {
    assert_refused(&instanced(1_000_000), "1000001 entities");
    let mut model = instanced(10_000);
    model.json["nodes"][0]["name"] = "n".repeat(50_000).into();
    assert_refused(&model, "an entity's data");
}

#[test]
fn a_buffer_beside_the_model_pays_for_what_it_holds() {
    let mut model = Model::new();
    let attributes =
        json!({"TRANSLATION": model.floats("VEC3", &[0.0; 3000]), "SCALE": model.floats("VEC3", &[1.0; 3000])});
    model.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    let mut context = Context::default();
    context.limits.budget_floor = 0;
    assert_eq!(entities(&model.import_with("model", &context).unwrap().value).len(), 1001);
}

#[test]
fn a_file_is_input_once_however_often_it_is_named() {
    let mut model = Model::new();
    model.buffer.resize(1 << 20, 0);
    model.json["buffers"] = (0..200).map(|dots| json!({"uri": "./".repeat(dots) + "data.bin"})).collect();
    assert_refused(&model, "data.bin\" again");
}

#[test]
fn images_of_one_file_read_it_once() {
    let mut model = Model::textured("big.png");
    model.files.insert("big.png", [super::png(1), vec![0; 1 << 20]].concat());
    let each = |item: fn(usize) -> Value| Value::from_iter((0..200).map(item));
    model.json["images"] = each(|_| json!({"uri": "big.png"}));
    model.json["textures"] = each(|index| json!({"source": index}));
    model.json["materials"] = each(|index| json!({"emissiveTexture": {"index": index}}));
    model.json["meshes"][0]["primitives"] = each(|index| json!({"attributes": {"POSITION": 0}, "material": index}));
    assert_eq!(ids(&model.import(&[]), Table::Textures).len(), 1);
}

#[test]
fn a_context_that_is_used_again_has_the_whole_budget_again() {
    let model = instanced(100);
    let mut context = Context::default();
    context.limits.budget_floor = 100_000;
    for _ in 0..5 {
        assert!(model.import_with("model", &context).is_ok());
    }
    let job = context.job(0);
    assert!((0..5).any(|_| model.import_with("model", &job).is_err()));
}
