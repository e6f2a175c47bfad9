use awaken_core::components::{Camera, Collider, ColliderShape, Light, MeshRenderer, ScriptEntry, Transform};
use awaken_core::{Field, FieldSpec, FieldType, Record, Registry, Vec3, codes, define_component};

use crate::parse;

fn edited<T: Field>(text: &str, change: impl FnOnce(&mut T)) -> String {
    let mut value = T::read(parse(text).view()).unwrap();
    change(&mut value);
    value.to_json().unwrap().to_string()
}

#[test]
fn a_field_added_to_a_component_is_saved_and_loaded_with_no_other_change() {
    define_component! { struct Before { speed: f64 } }
    define_component! { struct After { speed: f64, top_speed: f64 = 9.0 } }

    let old = Before { speed: 2.0, ..Default::default() }.to_json().unwrap().to_string();
    assert_eq!(After::read(parse(&old).view()).unwrap().top_speed, 9.0);
    let new = edited(&old, |after: &mut After| after.top_speed = 12.0);
    assert_eq!(new, r#"{"speed":2,"topSpeed":12}"#);
    assert_eq!(After::read(parse(&new).view()).unwrap().top_speed, 12.0);
    assert_eq!(edited(&new, |before: &mut Before| before.speed = 3.0), r#"{"speed":3,"topSpeed":12}"#);
    assert_eq!(After::fields()[1].name, "topSpeed");
}

#[test]
fn only_the_leaf_that_changed_is_written() {
    let text = r#"{"note":"\u0041","position":{"y":1.50,"x":1e-7,"w":true}}"#;
    assert_eq!(edited(text, |_: &mut Transform| {}), text);
    assert_eq!(edited(text, |it: &mut Transform| it.position.y = 2.0), text.replace("1.50", "2"));
    assert_eq!(edited("{}", |it: &mut Transform| it.scale.y = 2.0), r#"{"scale":{"x":1,"y":2,"z":1}}"#);
    assert_eq!(
        edited(r#"{"material":null}"#, |it: &mut MeshRenderer| it.mesh = "a".into()),
        r#"{"material":null,"mesh":"a"}"#
    );
    assert_eq!(
        edited(r#"{"follow":3,"orthoHeight":2}"#, |it: &mut Camera| {
            it.follow = None;
            it.ortho_height = None;
        }),
        r#"{"follow":null}"#
    );
    let light = r#"{"type":"neon","color":[1,0.50,0]}"#;
    assert_eq!(edited(light, |it: &mut Light| it.range = Some(4.0)), light.replace('}', r#","range":4}"#));
}

#[test]
fn removing_a_colliders_first_shape_keeps_the_seconds_unknown_field() {
    let text = r#"{"shapes":[{"shape":"box","ice":1},{"shape":"box","bounce":0.50}]}"#;
    assert_eq!(
        edited(text, |it: &mut Collider| drop(it.shapes.remove(0))),
        r#"{"shapes":[{"shape":"box","bounce":0.50}]}"#
    );
    let inserted = parse(&edited(text, |it: &mut Collider| it.shapes.insert(0, ColliderShape::default())));
    assert!(inserted.pointer("/shapes/0/ice").is_none() && inserted.pointer("/shapes/1/ice").is_some());
}

#[test]
fn errors_name_the_field() {
    let error = Collider::read(parse(r#"{"shapes":[{},{"size":{"x":null}}]}"#).view()).unwrap_err();
    assert_eq!(error.to_string(), "/shapes/1/size/x: expected a finite number, found null; correct the value");
    let error = Transform { scale: Vec3::new(1.0, f64::NAN, 1.0), ..Default::default() }.to_json().unwrap_err();
    assert_eq!((error.kind(), error.diagnostic().pointer.as_str()), (codes::NOT_FINITE, "/scale/y"));
}

#[test]
fn components_are_described_in_json() {
    let described = |fields: &str| {
        let mut registry = Registry::default();
        let file = format!("{{\"components\":[{{\"name\":\"Door\",\"fields\":[\n{fields}]}}]}}");
        registry
            .register_described_for(file.as_bytes(), &["prefabs", "sounds"])
            .map(|()| registry.fields("Door").unwrap()[0].clone())
    };
    let keys = described(r#"{"name":"keys","type":"list","of":{"type":"asset","kind":"prefabs"}}"#).unwrap();
    assert_eq!(keys.field_type, FieldType::List(Box::new(FieldType::Asset("prefabs".into()))));
    let record = described(r#"{"name":"a","type":"record","fields":[{"name":"b","type":"scriptList"}]}"#).unwrap();
    let scripts = FieldSpec::new("b", Vec::<ScriptEntry>::field_type(), parse("[]"));
    assert_eq!(record.field_type, FieldType::Record([scripts].into()));

    for (fields, words) in [
        (r#"{"name":"a","type":"entityref"}"#, "/fields/0/type: expected one of bool"),
        (r#"{"name":"a","type":"string","kind":"sounds"}"#, "/kind: \"kind\" is only for the type asset"),
        (r#"{"name":"a","type":"asset"}"#, "needs \"kind\""),
        (
            r#"{"name":"a","type":"asset","kind":"sound"}"#,
            "/kind: no table is called \"sound\"; did you mean \"sounds\"",
        ),
        (r#"{"name":"a","type":"asset","kind":"x"}"#, "no table is called \"x\"; name one of prefabs, sounds"),
        (r#"{"name":"a","type":"enum","values":[]}"#, "needs \"values\""),
        (r#"{"name":"a","type":"bool"},{"name":"a","type":"number"}"#, "/fields/1: \"a\" is a field already"),
        (r#"{"name":"a","type":"bool","defualt":true}"#, "did you mean \"default\"?"),
        (r#"{"name":"a","type":"bool","default":1}"#, "/default: expected true or false"),
    ] {
        let error = described(fields).unwrap_err().to_string();
        assert!(error.contains(words) && error.starts_with("line 2"), "{error}");
    }
    assert_eq!(described(r#"{"type":"bool"}"#).unwrap_err().kind(), codes::BAD_DESCRIPTION);
}

#[test]
fn describing_a_built_in_component_adds_fields() {
    let mut registry = Registry::default();
    let file = |fields| format!(r#"{{"components":[{{"name":"MeshRenderer","fields":[{fields}]}}]}}"#);
    let added = r#"{"name":"mesh","type":"asset","kind":"meshes"},{"name":"tint","type":"color"}"#;
    registry.register_described(file(added).as_bytes()).unwrap();
    let error = registry.register_described(file(r#"{"name":"mesh","type":"string"}"#).as_bytes()).unwrap_err();
    assert_eq!(error.kind(), codes::BAD_DESCRIPTION);
    let names: Vec<&str> = registry.fields("MeshRenderer").unwrap().iter().map(|spec| spec.name.as_str()).collect();
    assert_eq!(names, ["mesh", "material", "skin", "tint"]);
}

#[test]
fn an_array_of_ids_declares_its_references() {
    define_component! { struct Sky { faces: [String; 6] => asset("textures") } }
    assert_eq!(Sky::fields()[0].field_type, FieldType::Tuple(FieldType::Asset("textures".into()).into(), 6));
}

proptest::proptest! {
    #[test]
    fn a_list_of_numbers_reads_as_its_items_do(
        items in proptest::collection::vec(r#"-?(0|[1-9][0-9]{0,20})(\.[0-9]{1,25})?([eE][-+]?[0-9]{1,3})?|null|\[1\]"#, 0..4),
    ) {
        let list = parse(&format!("[{}]", items.join(",")));
        let each: Option<Vec<u64>> = list.items().map(|item| f64::read(item).ok().map(f64::to_bits)).collect();
        assert_eq!(Vec::read(list.view()).ok().map(|all| all.into_iter().map(f64::to_bits).collect()), each);
    }
}
