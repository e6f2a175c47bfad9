//! Structs with named fields, and the reading and writing that their macro expands to.

use std::fmt;

use super::{Field, FieldSpec, FieldType};
use crate::json::{Kind, Object, Place};
use crate::{Json, JsonRef, Result};

/// A struct declared by [`define_record!`](crate::define_record).
pub trait Record: Field + Default {
    /// Describes each field, in the order of the declaration.
    fn fields() -> &'static [FieldSpec];
}

/// A record that entities carry, declared by [`define_component!`](crate::define_component).
pub trait Component: Record {
    /// Its key in an entity's `components`.
    const NAME: &'static str;
}

/// The JSON that a record was read from. It travels with the record, in a list too, so that writing keeps unknown
/// fields, key order and spelling. It does not count in `==`.
#[derive(Clone, Default)]
pub struct Origin(Option<Json>);

impl Origin {
    /// The JSON as it was read, unknown fields included; `None` for a record made in code.
    pub fn json(&self) -> Option<&Json> {
        self.0.as_ref()
    }
}

/// The origin of a record that is to be written without the fields that have their defaults.
pub fn omitting_defaults() -> Origin {
    Json::from(Object::new()).into()
}

impl From<Json> for Origin {
    fn from(json: Json) -> Origin {
        Origin(Some(json))
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Origin) -> bool {
        true
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// The JSON key of a Rust field.
pub fn camel_case(field: &str) -> String {
    let mut key = String::with_capacity(field.len());
    for (index, word) in field.trim_start_matches("r#").split('_').enumerate() {
        if index == 0 {
            key += word;
            continue;
        }
        let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
        key += &initial.to_uppercase();
        key += rest;
    }
    key
}

/// `null` for text or an asset is "none", the same as leaving it out.
pub(super) fn counts_as_absent(spec: &FieldSpec, value: JsonRef<'_>) -> bool {
    matches!(spec.field_type, FieldType::Asset(_) | FieldType::String) && value.is_null()
}

/// Hands out an object's values in the order of a record's fields.
pub struct RecordReader<'a> {
    specs: &'static [FieldSpec],
    values: Vec<Option<JsonRef<'a>>>,
}

impl<'a> RecordReader<'a> {
    /// Finds the fields in `json`, in one pass.
    pub fn new(specs: &'static [FieldSpec], json: JsonRef<'a>) -> Result<RecordReader<'a>> {
        if json.kind() != Kind::Object {
            return Err(FieldType::Record(specs.into()).mismatch(json));
        }
        let mut values = vec![None; specs.len()];
        for (key, value) in json.members() {
            if let Some(index) = specs.iter().position(|spec| spec.name == key)
                && !counts_as_absent(&specs[index], value)
            {
                values[index] = Some(value);
            }
        }
        Ok(RecordReader { specs, values })
    }

    /// The value of the field at `index`, which then moves on.
    pub fn read<T: Field>(&self, index: &mut usize, default: impl FnOnce() -> T) -> Result<T> {
        let spec = &self.specs[*index];
        let value = self.values[*index];
        *index += 1;
        match value {
            Some(value) => T::read(value).map_err(|error| error.at(Place::ROOT.key(&spec.name))),
            None if spec.required => Err(spec.absence()),
            None => Ok(default()),
        }
    }
}

/// Patches the JSON that a record came from, field by field.
pub struct RecordWriter<'a> {
    specs: std::slice::Iter<'static, FieldSpec>,
    origin: Option<JsonRef<'a>>,
    object: Object,
    changed: bool,
}

impl<'a> RecordWriter<'a> {
    /// Starts from `origin`, or from nothing for a record made in code.
    pub fn new(specs: &'static [FieldSpec], origin: Option<JsonRef<'a>>) -> RecordWriter<'a> {
        let origin = origin.filter(|origin| origin.kind() == Kind::Object);
        let object = origin.and_then(JsonRef::to_object).unwrap_or_default();
        RecordWriter { specs: specs.iter(), origin, object, changed: false }
    }

    /// Writes the next field. One that was absent stays so while it has its default.
    pub fn write<T: Field>(&mut self, value: &T) -> Result<()> {
        let Some(spec) = self.specs.next() else { return Ok(()) };
        let old = self.object.get(&spec.name).map(Json::view).filter(|&old| !counts_as_absent(spec, old));
        let new = value.write(old).map_err(|error| error.at(Place::ROOT.key(&spec.name)))?;
        let is_none = new.view().is_null() && spec.default.view().is_null() && !spec.required;
        let unchanged = match old {
            // Comparing bytes by their text would encode them.
            Some(old) if old.holds_bytes() || new.view().holds_bytes() => old == new.view(),
            Some(old) => old.is_identical(new.view()),
            None => is_none || (self.origin.is_some() && !spec.required && new == spec.default),
        };
        if unchanged {
            return Ok(());
        }
        self.changed = true;
        if is_none && matches!(spec.field_type, FieldType::Optional(_)) {
            self.object.remove(&spec.name);
        } else {
            self.object.insert(&spec.name, new);
        }
        Ok(())
    }

    /// The patched object, or the origin itself if no field changed.
    pub fn finish(self) -> Json {
        match self.origin {
            Some(origin) if !self.changed => origin.to_json(),
            _ => self.object.into(),
        }
    }
}
