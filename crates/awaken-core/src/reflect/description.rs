//! Components described in a JSON file, for projects whose components are not written in Rust.

use std::collections::BTreeMap;

use super::{Field, FieldSpec, FieldType, Found, Record, Registry, walk, walk_fields};
use crate::components::ScriptEntry;
use crate::json::{self, Place};
use crate::{Color, Diagnostic, Entity, Error, Json, JsonRef, Limits, Quat, Result, Vec3, codes};
use crate::{define_enum, define_record, did_you_mean};

/// The tables that an `asset` field can name. `awaken-assets` defines them, and tests that this list is its own.
pub const TABLE_KEYS: &[&str] = &[
    "scenes",
    "prefabs",
    "scripts",
    "meshes",
    "textures",
    "materials",
    "meshMaterials",
    "shaders",
    "shaderGraphs",
    "subgraphs",
    "computeShaders",
    "skeletons",
    "clips",
    "rigClips",
    "skins",
    "animGraphs",
    "particleEffects",
    "uiClips",
    "uiImages",
    "fonts",
    "sounds",
    "terrains",
    "renderTextures",
    "simulations",
];

define_record! {
    struct DescriptionFile {
        components: Vec<ComponentDescription> => required(),
    }
}

define_record! {
    struct ComponentDescription {
        name: String => required(),
        fields: Vec<Json>,
    }
}

define_record! {
    /// The types that nest stay JSON here, because a record cannot describe itself.
    struct FieldDescription {
        name: String,
        type_name as "type": TypeName => required(),
        default: Option<Json>,
        doc: String,
        kind: Option<String>,
        values: Option<Vec<String>>,
        of: Option<Json>,
        fields: Option<Vec<Json>>,
    }
}

define_enum! {
    enum TypeName {
        Bool = "bool",
        Number = "number",
        String = "string",
        Enum = "enum",
        Vec3 = "vec3",
        Quat = "quat",
        Color = "color",
        Asset = "asset",
        EntityRef = "entityRef",
        EntityRefMap = "entityRefMap",
        ScriptList = "scriptList",
        List = "list",
        Record = "record",
        Json = "json",
    }
}

impl Registry {
    /// Adds the components that a JSON file describes: all of them, or none on an error. The fields of a component
    /// that is known already, such as a built-in one, are added to those that it has.
    ///
    /// A field has a `name`, a `type`, and optionally a `default` and a `doc`. The type `asset` needs `kind` (a table),
    /// `enum` needs `values`, `list` needs `of` (a field without a name), and `record` needs `fields`.
    ///
    /// ```
    /// let mut registry = awaken_core::Registry::default();
    /// registry.register_described(
    ///     br#"{"components": [{"name": "Door", "fields": [
    ///         {"name": "lever", "type": "entityRef"},
    ///         {"name": "creak", "type": "asset", "kind": "sounds"},
    ///         {"name": "speed", "type": "number", "default": 1.5}
    ///     ]}]}"#,
    /// )?;
    /// assert!(registry.fields("Door").is_some());
    /// # Ok::<(), awaken_core::Error>(())
    /// ```
    pub fn register_described(&mut self, file: &[u8]) -> Result<()> {
        let document = json::parse_file(file, &Limits::default())?.value;
        *self = self.with_described(document.view()).map_err(|error| json::locate_error(file, error))?;
        Ok(())
    }

    fn with_described(&self, document: JsonRef<'_>) -> Result<Registry> {
        let mut registry = self.clone();
        for (index, component) in read_strictly::<DescriptionFile>(document)?.components.iter().enumerate() {
            let known = registry.fields(&component.name).unwrap_or_default();
            let fields = read_fields(&component.fields, known.to_vec())
                .map_err(|error| error.at(format_args!("/components/{index}")))?;
            registry.register_fields(&component.name, fields);
        }
        Ok(registry)
    }
}

/// A misspelt key would leave a reference unseen, so here an unknown one is an error.
fn read_strictly<T: Record>(json: JsonRef<'_>) -> Result<T> {
    let mut first_problem: Option<Diagnostic> = None;
    walk_fields(T::fields(), json, &Place::ROOT, &mut |found, place| {
        let problem = match found {
            Found::Unknown { key, known, .. } if !key.starts_with('$') => {
                let names: Vec<&str> = known.iter().map(|spec| spec.name.as_str()).collect();
                let message = format!("{key:?} is none of {}{}", names.join(", "), did_you_mean(key, &names));
                Some(Diagnostic::error(codes::BAD_DESCRIPTION, message))
            }
            _ => found.problem(),
        };
        first_problem = first_problem.take().or(problem.map(|problem| problem.at(place)));
    });
    first_problem.map_or_else(|| T::read(json), |problem| Err(problem.into()))
}

/// Adds the `described` fields to `fields`. Another type for one of those would turn its checks off, so it is an error.
fn read_fields(described: &[Json], mut fields: Vec<FieldSpec>) -> Result<Vec<FieldSpec>> {
    for (index, field) in described.iter().enumerate() {
        add_field(field.view(), &mut fields).map_err(|error| error.at(format_args!("/fields/{index}")))?;
    }
    Ok(fields)
}

fn add_field(json: JsonRef<'_>, fields: &mut Vec<FieldSpec>) -> Result<()> {
    let spec = needed(Some(read_field(json)?).filter(|spec| !spec.name.is_empty()), "name")?;
    let Some(known) = fields.iter().find(|known| known.name == spec.name) else {
        fields.push(spec);
        return Ok(());
    };
    let is_same_type = match (&known.field_type, &spec.field_type) {
        (FieldType::Integer(_), FieldType::Number) => true,
        (FieldType::Optional(inner), described) if **inner == *described => true,
        (known, described) => known == described,
    };
    if is_same_type && json.get("default").is_none_or(|default| default == known.default.view()) {
        return Ok(());
    }
    let (name, known) = (&spec.name, &known.field_type);
    let message = format!("{name:?} is a field already ({known}), with another type or default; leave it out here");
    Err(Error::new(codes::BAD_DESCRIPTION, message))
}

fn known_table(key: String) -> Result<String> {
    if TABLE_KEYS.contains(&key.as_str()) {
        return Ok(key);
    }
    let hint = did_you_mean(&key, TABLE_KEYS);
    let remedy = if hint.is_empty() { format!("; name one of {}", TABLE_KEYS.join(", ")) } else { hint };
    Err(Error::new(codes::BAD_DESCRIPTION, format!("no table is called {key:?}{remedy}")).at("/kind"))
}

fn needed<T>(value: Option<T>, key: &str) -> Result<T> {
    value.ok_or_else(|| Error::new(codes::BAD_DESCRIPTION, format!("this field needs {key:?}; add it")))
}

fn read_field(json: JsonRef<'_>) -> Result<FieldSpec> {
    let field = read_strictly::<FieldDescription>(json)?;
    for (key, owner) in [("kind", "asset"), ("values", "enum"), ("of", "list"), ("fields", "record")] {
        if json.get(key).is_some_and(|value| !value.is_null()) && field.type_name.as_str() != owner {
            let message = format!("{key:?} is only for the type {owner}; change the type, or remove it");
            return Err(Error::new(codes::BAD_DESCRIPTION, message).at(Place::ROOT.key(key)));
        }
    }
    let (field_type, usual_default) = match field.type_name {
        TypeName::Bool => type_and_default::<bool>()?,
        TypeName::Number => type_and_default::<f64>()?,
        TypeName::String => type_and_default::<String>()?,
        TypeName::Vec3 => type_and_default::<Vec3>()?,
        TypeName::Quat => type_and_default::<Quat>()?,
        TypeName::Color => type_and_default::<Color>()?,
        TypeName::EntityRef => type_and_default::<Option<Entity>>()?,
        TypeName::EntityRefMap => type_and_default::<BTreeMap<String, Option<Entity>>>()?,
        TypeName::ScriptList => type_and_default::<Vec<ScriptEntry>>()?,
        TypeName::Json | TypeName::Other(_) => type_and_default::<Json>()?,
        TypeName::Asset => (FieldType::Asset(known_table(needed(field.kind, "kind")?)?), "".into()),
        TypeName::Enum => {
            let values = needed(field.values, "values")?;
            let first = needed(values.first(), "values")?.as_str().into();
            (FieldType::Enum(values), first)
        }
        TypeName::List => {
            let item = read_field(needed(field.of, "of")?.view()).map_err(|error| error.at("/of"))?;
            (FieldType::List(Box::new(item.field_type)), Vec::new().into())
        }
        TypeName::Record => (
            FieldType::Record(read_fields(&needed(field.fields, "fields")?, Vec::new())?.into()),
            json::Object::new().into(),
        ),
    };
    let default = field.default.unwrap_or(usual_default);
    let mut problems = Vec::new();
    walk(&field_type, default.view(), &Place::of("/default"), &mut |found, place| {
        problems.extend(found.problem().map(|problem| problem.at(place)));
    });
    match problems.into_iter().next() {
        Some(problem) => Err(problem.into()),
        None => Ok(FieldSpec::new(field.name, field_type, default).with_doc(&field.doc)),
    }
}

fn type_and_default<T: Field + Default>() -> Result<(FieldType, Json)> {
    Ok((T::field_type(), T::default().to_json()?))
}
