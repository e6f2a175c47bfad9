//! Components described in a JSON file, for projects whose components are not written in Rust.

use std::collections::BTreeMap;

use super::{Field, FieldSpec, FieldType, Found, Record, Registry, walk, walk_fields};
use crate::components::ScriptEntry;
use crate::json::{self, Place};
use crate::{Color, Diagnostic, Entity, Error, Json, JsonRef, Limits, Quat, Result, Vec3, codes};
use crate::{define_enum, define_record, typo_hint};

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
    /// `enum` needs `values`, `list` needs `of` (a field without a name), and `record` needs `fields`. Any name is
    /// taken for a table; [`register_described_for`](Self::register_described_for) checks those too.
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
        for (index, component) in read_strictly::<DescriptionFile>(document)?.components.iter().enumerate() {
            let known = registry.fields(&component.name).unwrap_or_default();
            let fields = self
                .read_fields(&component.fields, known.to_vec())
                .map_err(|error| error.at(format_args!("/components/{index}")))?;
            registry.register_fields(&component.name, fields);
        }
        Ok(registry)
    }

    /// Adds the `described` fields to `fields`.
    fn read_fields(&self, described: &[Json], mut fields: Vec<FieldSpec>) -> Result<Vec<FieldSpec>> {
        for (index, field) in described.iter().enumerate() {
            self.add_field(field.view(), &mut fields).map_err(|error| error.at(format_args!("/fields/{index}")))?;
        }
        Ok(fields)
    }

    /// Another type for a field that is known would turn its checks off, so it is an error.
    fn add_field(&self, json: JsonRef<'_>, fields: &mut Vec<FieldSpec>) -> Result<()> {
        let spec = self.read_field(json)?;
        if spec.name.is_empty() {
            return Err(missing("name"));
        }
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
        let message =
            format!("{:?} is a field already ({}), with another type or default", spec.name, known.field_type);
        Err(Error::new(codes::BAD_DESCRIPTION, message).with_remedy("leave it out here"))
    }

    fn read_field(&self, json: JsonRef<'_>) -> Result<FieldSpec> {
        let field = read_strictly::<FieldDescription>(json)?;
        check_keys_fit_type(&field)?;
        let (field_type, usual_default) = self.read_type(&field)?;
        let default = field.default.unwrap_or(usual_default);
        check_default(&field_type, default.view())?;
        Ok(FieldSpec::new(field.name, field_type, default).with_doc(&field.doc))
    }

    /// The field's type, and the default of that type.
    fn read_type(&self, field: &FieldDescription) -> Result<(FieldType, Json)> {
        match field.type_name {
            TypeName::Bool => type_and_default::<bool>(),
            TypeName::Number => type_and_default::<f64>(),
            TypeName::String => type_and_default::<String>(),
            TypeName::Vec3 => type_and_default::<Vec3>(),
            TypeName::Quat => type_and_default::<Quat>(),
            TypeName::Color => type_and_default::<Color>(),
            TypeName::EntityRef => type_and_default::<Option<Entity>>(),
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
            TypeName::List => {
                let Some(item) = &field.of else { return Err(missing("of")) };
                let item = self.read_field(item.view()).map_err(|error| error.at("/of"))?;
                Ok((FieldType::List(Box::new(item.field_type)), Vec::new().into()))
            }
            TypeName::Record => {
                let Some(fields) = &field.fields else { return Err(missing("fields")) };
                let fields = self.read_fields(fields, Vec::new())?;
                Ok((FieldType::Record(fields.into()), json::Object::new().into()))
            }
        }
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
    let keys = [
        ("kind", field.kind.is_some(), TypeName::Asset),
        ("values", field.values.is_some(), TypeName::Enum),
        ("of", field.of.is_some(), TypeName::List),
        ("fields", field.fields.is_some(), TypeName::Record),
    ];
    for (key, is_present, owner) in keys {
        if is_present && field.type_name != owner {
            let error = Error::new(codes::BAD_DESCRIPTION, format!("{key:?} is only for the type {owner}"));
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
