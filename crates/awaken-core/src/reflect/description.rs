//! Components described in a JSON file, for projects whose components are not written in Rust.

use std::collections::BTreeMap;

use super::{Field, FieldSpec, FieldType, Found, Record, Registry, walk, walk_fields};
use crate::components::ScriptEntry;
use crate::json::{self, Place};
use crate::{Color, Diagnostic, Entity, Error, Json, JsonRef, Limits, Quat, Result, Vec3, codes};
use crate::{define_enum, define_record, did_you_mean};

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
    /// Adds the components that a JSON file describes: all of them, or none on an error.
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
        let components = read_components(document.view()).map_err(|error| json::locate_error(file, error))?;
        components.into_iter().for_each(|(name, fields)| self.register_fields(&name, fields));
        Ok(())
    }
}

fn read_components(document: JsonRef<'_>) -> Result<Vec<(String, Vec<FieldSpec>)>> {
    let read = |(index, component): (usize, ComponentDescription)| {
        let fields = read_fields(&component.fields).map_err(|error| error.at(format_args!("/components/{index}")))?;
        Ok((component.name, fields))
    };
    read_strictly::<DescriptionFile>(document)?.components.into_iter().enumerate().map(read).collect()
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

fn read_fields(fields: &[Json]) -> Result<Vec<FieldSpec>> {
    let read = |(index, field): (usize, &Json)| {
        let spec =
            read_field(field.view()).and_then(|spec| needed(Some(spec).filter(|it| !it.name.is_empty()), "name"));
        spec.map_err(|error| error.at(format_args!("/fields/{index}")))
    };
    fields.iter().enumerate().map(read).collect()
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
        TypeName::Asset => (FieldType::Asset(needed(field.kind, "kind")?), "".into()),
        TypeName::Enum => {
            let values = needed(field.values, "values")?;
            let first = needed(values.first(), "values")?.as_str().into();
            (FieldType::Enum(values), first)
        }
        TypeName::List => {
            let item = read_field(needed(field.of, "of")?.view()).map_err(|error| error.at("/of"))?;
            (FieldType::List(Box::new(item.field_type)), Vec::new().into())
        }
        TypeName::Record => {
            (FieldType::Record(read_fields(&needed(field.fields, "fields")?)?.into()), json::Object::new().into())
        }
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
