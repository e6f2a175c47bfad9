//! Components and script parameters described in a JSON file, for projects whose components are not written in Rust.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::{Field, FieldSpec, FieldType, Found, Record, Registry, walk, walk_fields};
use crate::components::ScriptEntry;
use crate::json::{self, Place};
use crate::{Color, Diagnostic, Entity, Error, Json, JsonRef, Limits, Quat, Result, Vec3, codes};
use crate::{define_enum, define_record, typo_hint};

define_record! {
    struct DescriptionFile {
        components: Vec<ComponentDescription>,
        scripts: Vec<ScriptDescription>,
    }
}

define_record! {
    struct ScriptDescription {
        name: String => required(),
        params: Vec<Json>,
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
        type_name as "type": Option<TypeName>,
        default: Option<Json>,
        doc: String,
        nullable: bool,
        none: Option<i64>,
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
        Map = "map",
        Record = "record",
        Json = "json",
    }
}

impl Registry {
    /// Adds the `components` and `scripts` that a JSON file describes: all of them, or none on an error. The fields of
    /// a component or record that is known already, such as a built-in one, are added to those that it has.
    ///
    /// A component has a `name` and `fields`, and a script a `name` and `params`, which are fields too. A field has a
    /// `name`, and optionally a `type`, a `default`, a `doc` and `nullable`. The type `asset` needs `kind` (a table),
    /// `enum` needs `values`, `list` and `map` need `of` (a field without a name), and `record` needs `fields`. An
    /// `entityRef` may have `none`, a number such as -1 that stands for no entity. Any name is taken for a table;
    /// [`register_described_for`](Self::register_described_for) checks those too.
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
        DescriptionReader { tables: None }.register(file, self)
    }

    /// As [`register_described`](Self::register_described), and a `kind` that is none of `tables` is an error.
    ///
    /// This crate knows no tables; `awaken-assets` lists them in `Table::ALL`.
    pub fn register_described_for(&mut self, file: &[u8], tables: &[&str]) -> Result<()> {
        DescriptionReader { tables: Some(tables) }.register(file, self)
    }
}

struct DescriptionReader<'a> {
    /// What an `asset` field may name; `None` for anything.
    tables: Option<&'a [&'a str]>,
}

impl DescriptionReader<'_> {
    fn register(&self, file: &[u8], registry: &mut Registry) -> Result<()> {
        let document = json::parse_file(file, &Limits::default())?.value;
        let extended = self.extend(registry.clone(), document.view());
        *registry = extended.map_err(|error| json::locate_error(file, error))?;
        Ok(())
    }

    fn extend(&self, mut registry: Registry, document: JsonRef<'_>) -> Result<Registry> {
        let file = read_strictly::<DescriptionFile>(document)?;
        for (index, component) in file.components.iter().enumerate() {
            let known = registry.fields(&component.name).unwrap_or_default();
            let fields = self
                .read_fields(&component.fields, known)
                .map_err(|error| error.at(format_args!("/components/{index}/fields")))?;
            registry.register_fields(&component.name, fields);
        }
        for (index, script) in file.scripts.iter().enumerate() {
            let known = registry.script_params(&script.name).unwrap_or_default();
            let params = self
                .read_fields(&script.params, known)
                .map_err(|error| error.at(format_args!("/scripts/{index}/params")))?;
            registry.register_script(&script.name, params);
        }
        Ok(registry)
    }

    /// The `known` fields, with the `described` ones.
    fn read_fields(&self, described: &[Json], known: &[FieldSpec]) -> Result<Vec<FieldSpec>> {
        let mut fields = known.to_vec();
        for (index, field) in described.iter().enumerate() {
            self.add_field(field.view(), &mut fields).map_err(|error| error.at(format_args!("/{index}")))?;
        }
        Ok(fields)
    }

    fn add_field(&self, json: JsonRef<'_>, fields: &mut Vec<FieldSpec>) -> Result<()> {
        let field = read_strictly::<FieldDescription>(json)?;
        if field.name.is_empty() {
            return Err(missing("name"));
        }
        match fields.iter_mut().find(|known| known.name == field.name) {
            None => fields.push(self.read_field(field, None)?),
            Some(known) if known.field_type == FieldType::Unknown => *known = self.read_field(field, None)?,
            Some(known) => {
                let spec = self.read_field(field, Some(&known.field_type))?;
                if json.get("default").is_some_and(|default| default != known.default.view()) {
                    return Err(described_already(&known.name, &known.field_type));
                }
                known.field_type = spec.field_type;
            }
        }
        Ok(())
    }

    /// Where the field has a `known` type, the result has that type, with any fields that are added to its records.
    fn read_field(&self, field: FieldDescription, known: Option<&FieldType>) -> Result<FieldSpec> {
        check_keys_fit_type(&field)?;
        let (mut field_type, usual_default) = self.read_type(&field, known.map(FieldType::without_null))?;
        if let Some(known) = known {
            // The items or fields were compared with the known ones when they were read.
            let has_parts = field.of.is_some() || field.fields.is_some();
            field_type = match (known.without_null(), field_type) {
                (known, described) if has_parts && discriminant(known) == discriminant(&described) => described,
                (known, described) if is_restated(known, &described) => known.clone(),
                // Another type would turn the field's checks off.
                _ => return Err(described_already(&field.name, known)),
            };
        }
        if !takes_null(&field_type) && (field.nullable || known.is_some_and(takes_null)) {
            field_type = FieldType::Optional(Box::new(field_type));
        }
        let default = field.default.unwrap_or(usual_default);
        check_default(&field_type, default.view())?;
        Ok(FieldSpec::new(field.name, field_type, default).with_doc(&field.doc))
    }

    /// The field's type, and the default of that type.
    fn read_type(&self, field: &FieldDescription, known: Option<&FieldType>) -> Result<(FieldType, Json)> {
        let Some(type_name) = &field.type_name else { return Ok((FieldType::Unknown, Json::NULL)) };
        match type_name {
            TypeName::Bool => type_and_default::<bool>(),
            TypeName::Number => type_and_default::<f64>(),
            TypeName::String => type_and_default::<String>(),
            TypeName::Vec3 => type_and_default::<Vec3>(),
            TypeName::Quat => type_and_default::<Quat>(),
            TypeName::Color => type_and_default::<Color>(),
            TypeName::EntityRef => match field.none {
                None => type_and_default::<Option<Entity>>(),
                Some(none) if Entity::from_id(none).is_sentinel() => Ok((FieldType::EntityRefOr(none), none.into())),
                Some(none) => {
                    let error = Error::new(codes::BAD_DESCRIPTION, format!("{none} can be an entity's id"));
                    Err(error.with_remedy("give a number that none can have, such as -1").at("/none"))
                }
            },
            TypeName::EntityRefMap => type_and_default::<BTreeMap<String, Option<Entity>>>(),
            TypeName::ScriptList => type_and_default::<Vec<ScriptEntry>>(),
            TypeName::Json | TypeName::Other(_) => type_and_default::<Json>(),
            TypeName::Asset => {
                let Some(table) = &field.kind else { return Err(missing("kind")) };
                self.check_table(table)?;
                Ok((FieldType::Asset(table.clone()), "".into()))
            }
            TypeName::Enum => match field.values.as_deref() {
                Some(values @ [first, ..]) => Ok((FieldType::Enum(values.to_vec()), first.as_str().into())),
                _ => Err(missing("values")),
            },
            TypeName::List => Ok((FieldType::List(self.read_item(field, known)?), Vec::new().into())),
            TypeName::Map => Ok((FieldType::Map(self.read_item(field, known)?), json::Object::new().into())),
            TypeName::Record => {
                let Some(fields) = &field.fields else { return Err(missing("fields")) };
                let known = if let Some(FieldType::Record(known)) = known { &**known } else { &[] };
                let fields = self.read_fields(fields, known).map_err(|error| error.at("/fields"))?;
                Ok((FieldType::Record(fields.into()), json::Object::new().into()))
            }
        }
    }

    /// The type of the items of a list or map.
    fn read_item(&self, field: &FieldDescription, known: Option<&FieldType>) -> Result<Box<FieldType>> {
        let Some(item) = &field.of else { return Err(missing("of")) };
        let known = match known {
            Some(FieldType::List(item) | FieldType::Map(item)) if **item != FieldType::Unknown => Some(&**item),
            _ => None,
        };
        let item = read_strictly::<FieldDescription>(item.view())
            .and_then(|item| self.read_field(FieldDescription { name: field.name.clone(), ..item }, known));
        Ok(Box::new(item.map_err(|error| error.at("/of"))?.field_type))
    }

    fn check_table(&self, key: &str) -> Result<()> {
        let Some(tables) = self.tables else { return Ok(()) };
        if tables.contains(&key) {
            return Ok(());
        }
        let remedy = typo_hint(key, tables).unwrap_or_else(|| format!("name one of {}", tables.join(", ")));
        Err(Error::new(codes::BAD_DESCRIPTION, format!("no table is called {key:?}")).with_remedy(remedy).at("/kind"))
    }
}

/// Whether `described` says nothing that `known` does not.
fn is_restated(known: &FieldType, described: &FieldType) -> bool {
    known == described
        || matches!((known, described), (_, FieldType::Unknown) | (FieldType::Integer(_), FieldType::Number))
}

fn takes_null(field_type: &FieldType) -> bool {
    use FieldType::{EntityRef, EntityRefOr, Json, Optional, Unknown};
    matches!(field_type, Optional(_) | EntityRef | EntityRefOr(_) | Json | Unknown)
}

fn described_already(name: &str, known: &FieldType) -> Error {
    let message = format!("{name:?} is a field already ({known}), with another type or default");
    Error::new(codes::BAD_DESCRIPTION, message).with_remedy("leave it out here")
}

/// A misspelt key would leave a reference unseen, so here an unknown one is an error.
fn read_strictly<T: Record>(json: JsonRef<'_>) -> Result<T> {
    let mut first_problem = None;
    walk_fields(T::fields(), json, &Place::ROOT, &mut |found, place| {
        if first_problem.is_some() {
            return;
        }
        let problem = match found {
            Found::Unknown { key, known, .. } if !key.starts_with('$') => Some(unknown_key(key, known)),
            _ => found.problem(),
        };
        first_problem = problem.map(|problem| problem.at(place));
    });
    match first_problem {
        Some(problem) => Err(problem.into()),
        None => T::read(json),
    }
}

fn unknown_key(key: &str, known: &[FieldSpec]) -> Diagnostic {
    let names: Vec<&str> = known.iter().map(|spec| spec.name.as_str()).collect();
    let message = format!("{key:?} is none of {}", names.join(", "));
    Diagnostic { remedy: typo_hint(key, &names), ..Diagnostic::error(codes::BAD_DESCRIPTION, message) }
}

fn check_keys_fit_type(field: &FieldDescription) -> Result<()> {
    let keys: [(_, _, &[TypeName]); 5] = [
        ("none", field.none.is_some(), &[TypeName::EntityRef]),
        ("kind", field.kind.is_some(), &[TypeName::Asset]),
        ("values", field.values.is_some(), &[TypeName::Enum]),
        ("of", field.of.is_some(), &[TypeName::List, TypeName::Map]),
        ("fields", field.fields.is_some(), &[TypeName::Record]),
    ];
    for (key, is_present, owners) in keys {
        if is_present && !field.type_name.as_ref().is_some_and(|name| owners.contains(name)) {
            let owners = owners.iter().map(TypeName::to_string).collect::<Vec<_>>().join(" or ");
            let error = Error::new(codes::BAD_DESCRIPTION, format!("{key:?} is only for the type {owners}"));
            return Err(error.with_remedy("change the type, or remove it").at(Place::ROOT.key(key)));
        }
    }
    Ok(())
}

fn check_default(field_type: &FieldType, default: JsonRef<'_>) -> Result<()> {
    let mut first_problem = None;
    walk(field_type, default, &Place::of("/default"), &mut |found, place| {
        if first_problem.is_none() {
            first_problem = found.problem().map(|problem| problem.at(place));
        }
    });
    match first_problem {
        Some(problem) => Err(problem.into()),
        None => Ok(()),
    }
}

fn missing(key: &str) -> Error {
    Error::new(codes::BAD_DESCRIPTION, format!("this field needs {key:?}")).with_remedy("add it")
}

fn type_and_default<T: Field + Default>() -> Result<(FieldType, Json)> {
    Ok((T::field_type(), T::default().to_json()?))
}
