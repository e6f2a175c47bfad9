//! JSON Schema for editors, made from the same descriptions that read the data.
//!
//! A schema allows members that it does not name, because readers keep them.

use super::{FieldSpec, FieldType, Record, Registry};
use crate::{Json, Quat, SCENE_VERSION, SceneEntity, Vec3};

/// The draft that editors support most widely.
const DIALECT: &str = "http://json-schema.org/draft-07/schema#";

/// Makes `schema` a document of its own, with a dialect and a title.
pub fn document(title: &str, mut schema: Json) -> Json {
    if let Some(members) = schema.as_object_mut() {
        members.insert_at(0, "$schema", DIALECT);
        members.insert_at(1, "title", title);
    }
    schema
}

/// The schema of a scene whose components are those of `registry`.
///
/// Components are described as the current version has them, so an older scene is held only to its outline.
pub fn of_scene(registry: &Registry) -> Json {
    let components = Json::object(registry.iter().map(|(name, fields)| (name, of_fields(fields))));
    let described = Json::object([("components", object_with(components))]);
    let current = Json::object([("entities", list_of(object_with(described)))]);
    let version = [("type", "integer".into()), ("minimum", 1.into()), ("description", "Absent means 1.".into())];
    let outline = [("version", Json::object(version)), ("entities", list_of(of_fields(SceneEntity::fields())))];
    let mut is_current = object_with(Json::object([("version", Json::object([("const", SCENE_VERSION.into())]))]));
    is_current.set("required", Json::array(["version"]));

    let mut scene = object_with(Json::object(outline));
    scene.set("required", Json::array(["entities"]));
    scene.set("if", is_current);
    scene.set("then", object_with(current));
    scene
}

/// The schema of an object with these fields.
pub fn of_fields(fields: &[FieldSpec]) -> Json {
    let mut schema = object_with(Json::object(fields.iter().map(|spec| (&spec.name, of_field(spec)))));
    let required: Vec<&str> = fields.iter().filter(|spec| spec.required).map(|spec| spec.name.as_str()).collect();
    if !required.is_empty() {
        schema.set("required", Json::array(required));
    }
    schema
}

fn of_field(spec: &FieldSpec) -> Json {
    let mut schema = of_type(&spec.field_type);
    if !spec.doc.is_empty() {
        schema.set("description", spec.doc.as_str());
    }
    if !spec.required && !spec.default.view().is_null() {
        schema.set("default", spec.default.clone());
    }
    schema
}

fn of_type(field_type: &FieldType) -> Json {
    match field_type {
        FieldType::Bool => typed("boolean"),
        FieldType::Number => typed("number"),
        FieldType::Integer(range) => {
            let mut schema = typed("integer");
            if *range.start() != i64::MIN {
                schema.set("minimum", *range.start());
            }
            if *range.end() != i64::MAX {
                schema.set("maximum", *range.end());
            }
            schema
        }
        FieldType::String => typed("string"),
        FieldType::Enum(choices) => Json::object([("enum", Json::array(choices.iter().map(String::as_str)))]),
        FieldType::Vec3 => of_fields(Vec3::fields()),
        FieldType::Quat => of_fields(Quat::fields()),
        FieldType::Color => bounded_list(typed("number"), 3, 4),
        FieldType::Asset(_) => or_null(typed("string")),
        FieldType::EntityRef | FieldType::EntityRefOr(_) => or_null(typed("integer")),
        FieldType::Bytes => bounded_list(typed("integer"), 2, 2),
        FieldType::Json | FieldType::Unknown => Json::object::<&str>([]),
        FieldType::Optional(inner) => or_null(of_type(inner)),
        FieldType::List(item) => list_of(of_type(item)),
        FieldType::Tuple(item, length) => bounded_list(of_type(item), *length, *length),
        FieldType::Map(value) => Json::object([("type", "object".into()), ("additionalProperties", of_type(value))]),
        FieldType::Record(fields) => of_fields(fields),
    }
}

fn typed(name: &str) -> Json {
    Json::object([("type", name.into())])
}

fn object_with(properties: Json) -> Json {
    Json::object([("type", "object".into()), ("properties", properties)])
}

fn list_of(items: Json) -> Json {
    Json::object([("type", "array".into()), ("items", items)])
}

fn bounded_list(items: Json, min: usize, max: usize) -> Json {
    let mut schema = list_of(items);
    schema.set("minItems", min);
    schema.set("maxItems", max);
    schema
}

fn or_null(mut schema: Json) -> Json {
    if let Some(name) = schema.get_mut("type").filter(|name| name.as_str().is_some()) {
        *name = Json::array([name.clone(), "null".into()]);
    }
    if let Some(choices) = schema.get_mut("enum").and_then(Json::as_array_mut) {
        choices.push(Json::NULL);
    }
    schema
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::components::LightKind;

    crate::define_record! {
        struct Sample {
            /// How many.
            count: u8 = 3,
            id: i64 => required(),
            kind: Option<LightKind>,
            sound: String => asset("sounds"),
            pair: Option<[f64; 2]>,
        }
    }

    #[test]
    fn a_record_gives_types_bounds_defaults_and_what_is_required() {
        let expected = r#"{"type":"object","required":["id"],"properties":{
            "count":{"type":"integer","minimum":0,"maximum":255,"description":"How many.","default":3},
            "id":{"type":"integer"},
            "kind":{"enum":["directional","point","spot",null]},
            "sound":{"type":["string","null"],"default":""},
            "pair":{"type":["array","null"],"items":{"type":"number"},"minItems":2,"maxItems":2}}}"#;
        assert_eq!(of_fields(Sample::fields()), expected.parse().unwrap());
    }

    #[test]
    fn a_scene_holds_its_registered_components_to_their_fields_at_the_current_version_only() {
        let mut registry = Registry::default();
        registry.register_fields("Door", vec![FieldSpec::new("open", FieldType::Bool, true.into())]);
        let mut schema = of_scene(&registry);

        let components = schema.pointer_mut("/then/properties/entities/items/properties/components/properties");
        let components = components.unwrap().as_object_mut().unwrap();
        assert!(components.contains_key("Transform"));
        components.retain(|name, _| name == "Door");
        let entity = schema.get_mut("properties").unwrap().pointer_mut("/entities/items").unwrap();
        let keys: Vec<_> = entity.get("properties").unwrap().members().map(|(key, _)| key).collect();
        assert_eq!(keys, ["id", "name", "parent", "active", "static", "components"]);
        entity.remove("properties");

        let expected = r#"{"type":"object","required":["entities"],
            "properties":{
                "version":{"type":"integer","minimum":1,"description":"Absent means 1."},
                "entities":{"type":"array","items":{"type":"object","required":["id"]}}},
            "if":{"type":"object","required":["version"],"properties":{"version":{"const":CURRENT}}},
            "then":{"type":"object","properties":{"entities":{"type":"array","items":{"type":"object","properties":{
                "components":{"type":"object","properties":{
                    "Door":{"type":"object","properties":{"open":{"type":"boolean","default":true}}}}}}}}}}}"#;
        assert_eq!(schema, expected.replace("CURRENT", &SCENE_VERSION.to_string()).parse().unwrap());
    }
}
