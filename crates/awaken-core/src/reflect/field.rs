//! The Rust types that a field can have.

use std::collections::BTreeMap;

use super::{Declaration, FieldType};
use crate::json::{Kind, Place};
use crate::{Bytes, Error, Json, JsonRef, Result, codes};

/// A Rust type that is stored as JSON.
pub trait Field: Sized {
    /// Whether a `Vec` or map of these leaves out each null, which stands where an item was removed.
    #[doc(hidden)]
    const NULL_IS_NO_ITEM: bool = false;

    /// Describes the stored form, for validation, references and schemas.
    fn field_type() -> FieldType;

    /// Reads a value. An error's pointer starts at `json`.
    fn read(json: JsonRef<'_>) -> Result<Self>;

    /// Writes the value in place of `previous`, keeping the spelling of whatever is equal.
    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json>;

    /// The stored form. A record still keeps what its `origin` holds.
    fn to_json(&self) -> Result<Json> {
        self.write(None)
    }

    /// A list of these, where there is a faster way than reading each. `None` leaves it to that.
    #[doc(hidden)]
    fn read_list_at_once(_: JsonRef<'_>) -> Option<Vec<Self>> {
        None
    }

    /// The record or enum that this is or holds.
    #[doc(hidden)]
    fn declaration() -> Option<Declaration> {
        None
    }
}

/// `previous` if it still means `value`, and otherwise what `spell` makes.
pub(crate) fn keep_or<T: Field + PartialEq>(
    value: &T,
    previous: Option<JsonRef<'_>>,
    spell: impl FnOnce() -> Result<Json>,
) -> Result<Json> {
    match previous {
        Some(previous) if T::read(previous).is_ok_and(|old| old == *value) => Ok(previous.to_json()),
        _ => spell(),
    }
}

macro_rules! leaf {
    ($rust:ty, $field_type:expr, |$json:ident| $read:expr, |$value:ident| $spell:expr $(, $more:item)?) => {
        impl Field for $rust {
            $($more)?

            fn field_type() -> FieldType {
                $field_type
            }

            #[inline]
            fn read($json: JsonRef<'_>) -> Result<Self> {
                $read.ok_or_else(|| Self::field_type().mismatch($json))
            }

            fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
                let $value = self;
                keep_or(self, previous, || $spell)
            }
        }
    };
}

macro_rules! integers {
    ($($rust:ty),*) => {$(
        leaf!(
            $rust,
            FieldType::Integer(i64::try_from(<$rust>::MIN).unwrap_or(0)..=i64::try_from(<$rust>::MAX).unwrap_or(i64::MAX)),
            |json| json.as_i64().and_then(|value| <$rust>::try_from(value).ok()),
            |value| Ok((*value).into())
        );
    )*};
}

integers!(u8, u16, u32, u64, i32, i64);

/// It has the type of a `u64`, so that schemas and type errors are the same on every platform.
impl Field for usize {
    fn field_type() -> FieldType {
        u64::field_type()
    }

    fn read(json: JsonRef<'_>) -> Result<usize> {
        let value = u64::read(json)?;
        usize::try_from(value).map_err(|_| {
            Error::new(codes::LIMIT, format!("{value} is past the limit of this address space"))
                .with_remedy("correct the value")
        })
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        (*self as u64).write(previous)
    }
}

leaf!(bool, FieldType::Bool, |json| json.as_bool(), |value| Ok((*value).into()));
leaf!(
    f64,
    FieldType::Number,
    |json| json.as_f64().filter(|value| value.is_finite()),
    |value| Json::number(*value),
    fn read_list_at_once(json: JsonRef<'_>) -> Option<Vec<f64>> {
        finite_numbers(json.text()?)
    }
);
leaf!(String, FieldType::String, |json| json.as_str().map(String::from), |value| Ok(value.as_str().into()));
leaf!(Bytes, FieldType::Bytes, |json| json.as_bytes().cloned(), |value| Ok(value.clone().into()));
leaf!(Json, FieldType::Json, |json| Some(json.to_json()), |value| Ok(value.clone()));

/// The items of a list in checked, compact text, if it has nothing but finite numbers. An old clip has millions.
fn finite_numbers(list: &str) -> Option<Vec<f64>> {
    let mut rest = list.as_bytes();
    let mut numbers = Vec::with_capacity(1 + memchr::memchr_iter(b',', rest).count());
    while let [b'[' | b',', next @ ..] = rest {
        let (number, length) = fast_float2::parse_partial::<f64, _>(next).ok()?;
        if !number.is_finite() {
            return None;
        }
        numbers.push(number);
        rest = &next[length..];
    }
    Some(numbers)
}

impl<T: Field> Field for Option<T> {
    fn declaration() -> Option<Declaration> {
        T::declaration()
    }

    fn field_type() -> FieldType {
        match T::field_type() {
            FieldType::EntityRef => FieldType::EntityRef,
            inner => FieldType::Optional(Box::new(inner)),
        }
    }

    fn read(json: JsonRef<'_>) -> Result<Self> {
        if json.is_null() { Ok(None) } else { T::read(json).map(Some) }
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        match self {
            Some(value) => value.write(previous),
            None => Ok(Json::NULL),
        }
    }
}

impl<T: Field> Field for Vec<T> {
    fn declaration() -> Option<Declaration> {
        T::declaration()
    }

    fn field_type() -> FieldType {
        FieldType::List(Box::new(T::field_type()))
    }

    fn read(json: JsonRef<'_>) -> Result<Self> {
        if json.kind() != Kind::Array {
            return Err(Self::field_type().mismatch(json));
        }
        read_items(json, is_item::<T>)
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        let written = write_items(self, previous)?;
        if T::NULL_IS_NO_ITEM
            && let Some(previous) = previous.filter(|previous| previous.kind() == Kind::Array)
            && previous.items().filter(|&item| is_item::<T>(item)).eq(written.items())
        {
            return Ok(previous.to_json());
        }
        Ok(written)
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn declaration() -> Option<Declaration> {
        T::declaration()
    }

    fn field_type() -> FieldType {
        FieldType::Tuple(Box::new(T::field_type()), N)
    }

    fn read(json: JsonRef<'_>) -> Result<Self> {
        if json.kind() != Kind::Array {
            return Err(Self::field_type().mismatch(json));
        }
        read_items(json, |_| true)?.try_into().map_err(|_| Self::field_type().mismatch(json))
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        write_items(self, previous)
    }
}

fn is_item<T: Field>(json: JsonRef<'_>) -> bool {
    !(T::NULL_IS_NO_ITEM && json.is_null())
}

fn read_items<T: Field>(json: JsonRef<'_>, is_wanted: impl Fn(JsonRef<'_>) -> bool) -> Result<Vec<T>> {
    if let Some(items) = T::read_list_at_once(json) {
        return Ok(items);
    }
    let mut items = Vec::new();
    for (index, item) in json.items().enumerate().filter(|&(_, item)| is_wanted(item)) {
        items.push(T::read(item).map_err(|error| error.at(Place::ROOT.index(index)))?);
    }
    Ok(items)
}

fn write_items<T: Field>(items: &[T], previous: Option<JsonRef<'_>>) -> Result<Json> {
    let mut old_items = previous.map(JsonRef::items);
    let mut written = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        let old = old_items.as_mut().and_then(Iterator::next);
        written.push(item.write(old).map_err(|error| error.at(Place::ROOT.index(index)))?);
    }
    Ok(written.into())
}

/// Keys that were there keep their order, and new ones follow.
impl<T: Field> Field for BTreeMap<String, T> {
    fn declaration() -> Option<Declaration> {
        T::declaration()
    }

    fn field_type() -> FieldType {
        FieldType::Map(Box::new(T::field_type()))
    }

    fn read(json: JsonRef<'_>) -> Result<Self> {
        if json.kind() != Kind::Object {
            return Err(Self::field_type().mismatch(json));
        }
        let mut map = BTreeMap::new();
        for (key, value) in json.members().filter(|&(_, value)| is_item::<T>(value)) {
            let value = T::read(value).map_err(|error| error.at(Place::ROOT.key(&key)))?;
            map.insert(key.into_owned(), value);
        }
        Ok(map)
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        let mut object = previous.and_then(JsonRef::to_object).unwrap_or_default();
        object.retain(|key, old| self.contains_key(key) || !is_item::<T>(old.view()));
        for (key, value) in self {
            let written = value.write(object.get(key).map(Json::view)).map_err(|e| e.at(Place::ROOT.key(key)))?;
            object.insert(key, written);
        }
        Ok(object.into())
    }
}
