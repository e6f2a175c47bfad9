//! From what was typed to the JSON that a slot is to hold.
//!
//! Invariant: whatever is equal in the old value keeps its spelling, and a record keeps the members that nobody
//! describes. Whether the result has the right type is for validation to say.

use awaken_core::codes as core_codes;
use awaken_core::json::{Kind, Object};
use awaken_core::{Color, Entity, Error, Field, FieldSpec, FieldType, Json, JsonRef, Quat, Record, Result, Vec3};

use super::arithmetic::calculate;
use super::assignment::{Operator, Value};
use super::slot::{Rules, Slot};
use crate::edit::codes;

/// The entity that a path names in the scene at hand.
pub(super) type FindEntity<'a> = &'a (dyn Fn(&str) -> Result<Entity> + Sync);

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) rules: Rules<'a>,
    pub(super) find_entity: FindEntity<'a>,
}

impl<'a> Reader<'a> {
    /// The slot's next value; `None` takes it away.
    pub(super) fn evaluate(&self, slot: Slot<'a>, operator: Operator, value: &Value) -> Result<Option<Json>> {
        if operator == Operator::Set && value.is_null() {
            return Ok(match slot.field_type.without_null() {
                FieldType::EntityRef | FieldType::EntityRefOr(_) if slot.current().is_none() => {
                    slot.value.map(Json::from)
                }
                FieldType::EntityRef => Some(Json::NULL),
                FieldType::EntityRefOr(none) => Some((*none).into()),
                _ => None,
            });
        }
        if *slot.field_type.without_null() == FieldType::Bytes || slot.value.is_some_and(JsonRef::holds_bytes) {
            let error = Error::new(codes::BAD_ASSIGNMENT, "this holds binary data, which no text can stand for");
            return Err(error.with_remedy("import it anew, or set one of the fields beside the data"));
        }
        let new = match operator {
            Operator::Set => self.conform(slot, interpret(slot, value)?.view())?,
            Operator::Add if is_growable(slot) => self.append(slot, value)?,
            _ => self.adjust(slot, operator, value)?,
        };
        Ok(Some(new))
    }

    /// `object`, with each of the members of `new` set in it.
    pub(super) fn merge(&self, slot: Slot<'a>, mut object: Object, new: JsonRef<'_>) -> Result<Json> {
        for (key, value) in new.members() {
            let member = slot.member(&key, Some(new), self.rules)?;
            object.insert(&key, self.conform(member, value)?);
        }
        Ok(object.into())
    }

    /// `new` in the stored form: a vector as an object, and an entity as its id.
    fn conform(&self, slot: Slot<'a>, new: JsonRef<'_>) -> Result<Json> {
        if let Some(old) = slot.value.filter(|&old| old == new) {
            return Ok(old.to_json());
        }
        let is_reference = matches!(slot.field_type.without_null(), FieldType::EntityRef | FieldType::EntityRefOr(_));
        if let Some(spelled_out) = spell_out(slot, new)? {
            return self.conform(slot, spelled_out.view());
        }
        match new.kind() {
            Kind::Number => respell(new),
            Kind::String if is_reference => Ok((self.find_entity)(&new.as_str().unwrap_or_default())?.into()),
            Kind::Array if let Some(axes) = axes_of(slot) => {
                if new.items().count() != axes.len() {
                    let cause = format!("expected {} numbers, found {}", axes.len(), new.summary());
                    return Err(Error::new(core_codes::WRONG_TYPE, cause).with_remedy("give one for each axis"));
                }
                let members = axes.iter().map(|axis| &axis.name).zip(new.items().map(Json::from));
                self.conform(slot, Json::object(members).view())
            }
            Kind::Array => self.conform_items(slot, new),
            Kind::Object if slot.fields().is_some() || slot.is_untyped() || is_map(slot) => {
                let slot = Slot { value: slot.value.filter(|old| old.kind() == Kind::Object), default: None, ..slot };
                let mut kept = slot.value.and_then(JsonRef::to_object).unwrap_or_default();
                let is_unknown = |key: &str| slot.fields().is_some_and(|all| all.iter().all(|spec| spec.name != key));
                kept.retain(|key, _| new.get(key).is_some() || is_unknown(key));
                self.merge(slot, kept, new)
            }
            _ => Ok(new.to_json()),
        }
    }

    /// A new item is not the old one in its place, so it takes nothing from it unless the two are equal.
    fn conform_items(&self, slot: Slot<'a>, new: JsonRef<'_>) -> Result<Json> {
        let item_type = slot.item_type().unwrap_or(&FieldType::Unknown);
        let mut old_items = slot.value.into_iter().flat_map(JsonRef::items);
        let mut items = Vec::new();
        for item in new.items() {
            let old = old_items.next().filter(|&old| old == item);
            items.push(self.conform(Slot::new(old, item_type), item)?);
        }
        Ok(items.into())
    }

    fn append(&self, slot: Slot<'a>, value: &Value) -> Result<Json> {
        if let Some(other) = slot.current().filter(|current| current.kind() != Kind::Array) {
            return Err(slot.field_type.mismatch(other));
        }
        let item = Slot::new(None, slot.item_type().unwrap_or(&FieldType::Unknown));
        let item = self.conform(item, interpret(item, value)?.view())?;
        Ok(Json::array(slot.current().into_iter().flat_map(JsonRef::items).map(Json::from).chain([item])))
    }

    /// Arithmetic on a number, or on each axis of a vector.
    fn adjust(&self, slot: Slot<'a>, operator: Operator, value: &Value) -> Result<Json> {
        let not_numeric = |cause: String| Error::new(codes::BAD_ASSIGNMENT, cause).with_remedy("set it with =");
        if let FieldType::EntityRef | FieldType::EntityRefOr(_) = slot.field_type.without_null() {
            return Err(not_numeric("an entity's id is nothing to calculate with".to_owned()));
        }
        let current = slot.current().ok_or_else(|| not_numeric("it has no value to start from".to_owned()))?;
        let operands: Vec<JsonRef<'_>> = match (&value.json, &value.numbers) {
            (Ok(list), _) if list.kind() == Kind::Array => list.items().collect(),
            (Ok(other), _) => vec![other.view()],
            (_, Some(numbers)) => numbers.iter().map(Json::view).collect(),
            _ => return Err(FieldType::Number.mismatch(Json::from(value.text.as_str()).view())),
        };
        match (axes_of(slot), &operands[..]) {
            (None, [operand]) if current.kind() == Kind::Number => calculate(current, operator, *operand),
            (Some(axes @ [_, _, _]), [_] | [_, _, _]) => {
                let mut vector = current.to_json();
                for (axis, &operand) in axes.iter().zip(operands.iter().cycle()) {
                    let old = slot.member(&axis.name, None, self.rules)?.current().unwrap_or(axis.default.view());
                    let new = calculate(old, operator, operand)?;
                    if new.view() != old {
                        vector.set(&axis.name, new);
                    }
                }
                Ok(vector)
            }
            _ => Err(not_numeric(format!("{} cannot be calculated with {}", current.summary(), value.text))),
        }
    }
}

/// The reading of `value` that suits the slot: by its type, or where it has none by what it holds now.
fn interpret(slot: Slot<'_>, value: &Value) -> Result<Json> {
    let field_type = slot.field_type.without_null();
    let held = slot.current().filter(|_| slot.is_untyped());
    let is_text = matches!(field_type, FieldType::String | FieldType::Enum(_) | FieldType::Asset(_))
        || held.is_some_and(|held| held.kind() == Kind::String);
    let bare_text = || Json::from(value.text.as_str());
    let syntax_error = match &value.json {
        Ok(json) if is_text && json.kind() != Kind::String => return Ok(bare_text()),
        Ok(json) => return Ok(json.clone()),
        Err(_) if is_text => return Ok(bare_text()),
        Err(error) => error,
    };
    if value.text.trim_start().starts_with(['{', '[', '"']) {
        return Err(syntax_error.clone().map_diagnostic(|mut found| {
            found.position = None;
            found.pointer.clear();
            found.with_remedy("write JSON, in single quotes to keep its double ones from the shell")
        }));
    }
    match (value.numbers.as_deref(), field_type) {
        (_, FieldType::EntityRef | FieldType::EntityRefOr(_)) => Ok(bare_text()),
        (Some([number]), _) => Ok(number.clone()),
        (Some(_), _) if let Some(held) = held.filter(|held| held.kind() != Kind::Array && axes_of(slot).is_none()) => {
            let cause = format!("it holds {}, and {} is a list", held.kind(), value.text);
            let remedy = "write a fraction with a point, or a list in square brackets";
            Err(Error::new(core_codes::WRONG_TYPE, cause).with_remedy(remedy))
        }
        (Some(numbers), _) => Ok(numbers.to_vec().into()),
        (None, _) => match held {
            Some(held) => {
                let cause = format!("it holds {}, and {:?} is text", held.kind(), value.text);
                Err(Error::new(core_codes::WRONG_TYPE, cause).with_remedy("if you mean that, put it in double quotes"))
            }
            None => Ok(bare_text()),
        },
    }
}

/// What a short form stands for: degrees for a rotation, one number for a scale, or `#rrggbb` for a colour.
fn spell_out(slot: Slot<'_>, new: JsonRef<'_>) -> Result<Option<Json>> {
    Ok(match slot.field_type.without_null() {
        FieldType::Quat if new.items().count() == 3 => {
            Some(Quat::from_euler_degrees(<[f64; 3]>::read(new)?.into()).to_json()?)
        }
        FieldType::Vec3 if slot.name == "scale" && new.kind() == Kind::Number => {
            Some(Json::from(vec![new.to_json(); 3]))
        }
        FieldType::Color if let Some(rgba) = new.as_str().and_then(|text| parse_hex(&text)) => {
            let Color { r, g, b, a } = Color::from_srgb8(rgba);
            let is_without_alpha = rgba[3] == u8::MAX && slot.current().is_some_and(|old| old.items().count() == 3);
            Some(if is_without_alpha { [r, g, b].to_json()? } else { [r, g, b, a].to_json()? })
        }
        _ => None,
    })
}

/// `#rrggbb` or `#rrggbbaa`.
fn parse_hex(text: &str) -> Option<[u8; 4]> {
    let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    let number = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some(((number << 8) | 0xff).to_be_bytes()),
        8 => Some(number.to_be_bytes()),
        _ => None,
    }
}

/// As JavaScript spells it, unless that would lose digits.
fn respell(number: JsonRef<'_>) -> Result<Json> {
    let respelled = Json::number(number.as_f64().unwrap_or(f64::NAN))?;
    Ok(if respelled.view() == number { respelled } else { number.to_json() })
}

/// The members of a vector or rotation, which may be described as one or only look like one.
fn axes_of(slot: Slot<'_>) -> Option<&'static [FieldSpec]> {
    let has_only = |axes: &[FieldSpec]| {
        let held = slot.current().into_iter().flat_map(JsonRef::members);
        held.map(|(key, _)| key).eq(axes.iter().map(|axis| axis.name.as_str()))
    };
    match slot.field_type.without_null() {
        FieldType::Vec3 => Some(Vec3::fields()),
        FieldType::Quat => Some(Quat::fields()),
        _ if slot.is_untyped() => [Vec3::fields(), Quat::fields()].into_iter().find(|axes| has_only(axes)),
        _ => None,
    }
}

fn is_map(slot: Slot<'_>) -> bool {
    matches!(slot.field_type.without_null(), FieldType::Map(_))
}

fn is_growable(slot: Slot<'_>) -> bool {
    slot.item_type().is_some() && !matches!(slot.field_type.without_null(), FieldType::Color | FieldType::Tuple(..))
}
