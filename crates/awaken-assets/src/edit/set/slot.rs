//! Following a field's path through JSON and its description at once.

use std::borrow::Cow;

use awaken_core::internal::{item_name, list_some};
use awaken_core::json::Kind;
use awaken_core::reflect::Found;
use awaken_core::{Error, FieldSpec, FieldType, Json, JsonRef, Quat, Record, Registry, Result, Vec3};
use awaken_core::{codes as core_codes, misspelt_field, typo_hint};

use super::assignment::Step;
use crate::edit::codes;

const MAX_LISTED: usize = 16;

/// What paths and values are held to.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub(super) registry: &'a Registry,
    /// Whether a key may be added that looks like a mistake.
    pub(super) allow_unknown: bool,
}

/// A place for a value, which may be absent.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub(super) value: Option<JsonRef<'a>>,
    /// What it reads as while it is absent.
    pub(super) default: Option<JsonRef<'a>>,
    pub(super) field_type: &'a FieldType,
    /// Empty unless it is a described field.
    pub(super) name: &'a str,
}

/// The way from a slot to one inside it.
pub(super) enum Segment<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

impl<'a> Slot<'a> {
    pub(super) fn new(value: Option<JsonRef<'a>>, field_type: &'a FieldType) -> Slot<'a> {
        Slot { value, default: None, field_type, name: "" }
    }

    /// Its value, or else its default. Null is neither.
    pub(super) fn current(&self) -> Option<JsonRef<'a>> {
        let is_something = |json: &JsonRef<'_>| !json.is_null();
        self.value.filter(is_something).or(self.default.filter(is_something))
    }

    /// The fields that are described for it, if it is a record.
    pub(super) fn fields(&self) -> Option<&'a [FieldSpec]> {
        match self.field_type.without_null() {
            FieldType::Record(fields) => Some(fields),
            FieldType::Vec3 => Some(Vec3::fields()),
            FieldType::Quat => Some(Quat::fields()),
            _ => None,
        }
    }

    pub(super) fn is_untyped(&self) -> bool {
        matches!(self.field_type.without_null(), FieldType::Json | FieldType::Unknown)
    }

    /// The type of its items, if it is a list.
    pub(super) fn item_type(&self) -> Option<&'a FieldType> {
        match self.field_type.without_null() {
            FieldType::List(item) | FieldType::Tuple(item, _) => Some(item),
            FieldType::Color => Some(&FieldType::Number),
            _ if self.is_untyped() && self.current()?.kind() == Kind::Array => Some(&FieldType::Unknown),
            _ => None,
        }
    }

    /// Takes the first of `steps`, or several where a key has dots in it, and gives back the rest.
    pub(super) fn step(&self, steps: &'a [Step], rules: Rules<'a>) -> Result<(Segment<'a>, Slot<'a>, &'a [Step])> {
        let Some((step, rest)) = steps.split_first() else { return Err(self.has_no_parts("")) };
        if self.item_type().is_some() {
            let index = self.index_of(step)?;
            return Ok((Segment::Index(index), self.item(index), rest));
        }
        let member = self.member(step.text(), self.value, rules);
        if !member.as_ref().is_ok_and(|member| member.value.is_some())
            && let Some((key, rest)) = self.dotted_key(steps)
        {
            let member = self.member(&key, self.value, rules)?;
            return Ok((Segment::Key(key), member, rest));
        }
        Ok((Segment::Key(step.text().into()), member?, rest))
    }

    /// A diff prints the key `a.b` as it would print `b` inside `a`.
    fn dotted_key(&self, steps: &'a [Step]) -> Option<(Cow<'a, str>, &'a [Step])> {
        let object = self.value?;
        let mut key = steps.first()?.text().to_owned();
        for (index, step) in steps.iter().enumerate().skip(1) {
            key = format!("{key}.{}", step.text());
            if object.get(&key).is_some() {
                return Some((key.into(), &steps[index + 1..]));
            }
        }
        None
    }

    /// One member of an object. `record` decides the type of a script's `params`.
    pub(super) fn member(&self, key: &str, record: Option<JsonRef<'_>>, rules: Rules<'a>) -> Result<Slot<'a>> {
        if self.current().is_some_and(|current| current.kind() != Kind::Object) {
            return Err(self.has_no_parts(key));
        }
        let value = self.value.and_then(|object| object.get(key));
        let is_absent = self.value.is_none_or(JsonRef::is_null);
        let default = if is_absent { self.default.and_then(|default| default.get(key)) } else { None };
        let is_allowed = value.is_some() || default.is_some() || rules.allow_unknown;
        if let Some(fields) = self.fields() {
            let Some(spec) = fields.iter().find(|spec| spec.name == key) else {
                let slot = Slot { default, ..Slot::new(value, &FieldType::Unknown) };
                return if is_allowed { Ok(slot) } else { Err(self.unknown_field(key, fields)) };
            };
            let field_type = record.map_or(&spec.field_type, |record| rules.registry.type_of(spec, fields, record));
            return Ok(Slot { value, default: default.or(Some(spec.default.view())), field_type, name: &spec.name });
        }
        let field_type = match self.field_type.without_null() {
            FieldType::Map(item) => item,
            _ if self.is_untyped() => &FieldType::Unknown,
            _ => return Err(self.has_no_parts(key)),
        };
        let slot = Slot { default, ..Slot::new(value, field_type) };
        if !is_allowed && slot.is_untyped() {
            self.check_spelling(key)?;
        }
        Ok(slot)
    }

    pub(super) fn item(&self, index: usize) -> Slot<'a> {
        let nth = |list: Option<JsonRef<'a>>| list?.items().nth(index);
        let default = if self.value.is_none_or(JsonRef::is_null) { nth(self.default) } else { None };
        Slot { default, ..Slot::new(nth(self.value), self.item_type().unwrap_or(&FieldType::Unknown)) }
    }

    fn index_of(&self, step: &Step) -> Result<usize> {
        let names: Vec<_> = self.current().into_iter().flat_map(JsonRef::items).map(item_name).collect();
        let wanted = step.text();
        let named: Vec<usize> = (0..names.len()).filter(|&index| names[index].as_deref() == Some(wanted)).collect();
        let index = match (step, &named[..], wanted.parse::<usize>()) {
            (Step::Key(_), _, Ok(index)) => Some(index),
            (_, [only], _) => Some(*only),
            (_, [], Ok(place)) => place.checked_sub(1),
            (_, [], Err(_)) if *self.field_type.without_null() == FieldType::Color => {
                ["r", "g", "b", "a"].iter().position(|channel| *channel == wanted)
            }
            (_, [], Err(_)) => None,
            (_, several, _) => {
                let places = list_some(several.iter().map(|index| format!("[{}]", index + 1)), MAX_LISTED);
                let cause = format!("{} items are called {wanted:?}", several.len());
                return Err(Error::new(codes::BAD_ASSIGNMENT, cause).with_remedy(format!("say which: {places}")));
            }
        };
        index.filter(|&index| index < names.len()).ok_or_else(|| {
            let remedy = typo_hint(wanted, names.iter().flatten()).unwrap_or_else(|| match names.len() {
                0 => "it is empty; add an item with +=".to_owned(),
                count if matches!(step, Step::Key(key) if key.parse::<usize>().is_ok()) => {
                    format!("a number after a dot counts from 0, so the last item is .{} or [{count}]", count - 1)
                }
                count => format!("give an item's name, or its place from [1] to [{count}]; add an item with +="),
            });
            Error::new(core_codes::NOT_FOUND, format!("the list has no item {wanted:?}")).with_remedy(remedy)
        })
    }

    /// Where nothing is described, only the keys beside a new one can show that it is a mistake.
    fn check_spelling(&self, key: &str) -> Result<()> {
        let siblings = self.current().into_iter().flat_map(JsonRef::members);
        let known: Vec<_> = siblings.map(|(name, _)| FieldSpec::new(name, FieldType::Unknown, Json::NULL)).collect();
        match misspelt_field(Found::Unknown { key, value: Json::NULL.view(), known: &known }) {
            Some(warning) => Err(no_such_field(key).with_remedy(warning.remedy.unwrap_or_default())),
            None => Ok(()),
        }
    }

    fn unknown_field(&self, key: &str, fields: &[FieldSpec]) -> Error {
        let mut names: Vec<Cow<'_, str>> = fields.iter().map(|spec| spec.name.as_str().into()).collect();
        let present = self.value.into_iter().flat_map(JsonRef::members).map(|(name, _)| name);
        names.extend(present.filter(|name| fields.iter().all(|spec| spec.name != *name)));
        let hint = nested_hint(key, fields.iter().map(|spec| (spec.name.as_str(), nested_fields(&spec.field_type))));
        let remedy = hint.or_else(|| typo_hint(key, &names));
        no_such_field(key).with_remedy(remedy.unwrap_or_else(|| format!("it has {}", list_some(names, MAX_LISTED))))
    }

    fn has_no_parts(&self, key: &str) -> Error {
        let found = self.value.map_or_else(|| self.field_type.to_string(), JsonRef::summary);
        Error::new(core_codes::WRONG_TYPE, format!("there is no {key:?} inside {found}"))
            .with_remedy("set the value as a whole")
    }
}

fn no_such_field(key: &str) -> Error {
    Error::new(codes::UNKNOWN_NAME, format!("there is no field {key:?}"))
}

/// The fields of a record or of a list's records, and what leads to them after its name.
fn nested_fields(field_type: &FieldType) -> (&'static str, &[FieldSpec]) {
    match field_type.without_null() {
        FieldType::Record(fields) => ("", fields),
        FieldType::List(item) => ("[1]", nested_fields(item).1),
        _ => ("", &[]),
    }
}

/// A remedy for a key that is right, but one level further in.
pub(super) fn nested_hint<'a>(
    key: &str,
    holders: impl Iterator<Item = (&'a str, (&'static str, &'a [FieldSpec]))>,
) -> Option<String> {
    let holders = holders.filter(|(_, (_, fields))| fields.iter().any(|spec| spec.name == key));
    let paths: Vec<String> = holders.map(|(name, (item, _))| format!("\"{name}{item}.{key}\"")).collect();
    (!paths.is_empty()).then(|| format!("did you mean {}?", paths.join(" or ")))
}
