//! A serializer whose output is a [`Json`].

use std::fmt::{self, Display};

use serde::ser::{self, Serialize, Serializer};

use super::tokens;
use crate::json::place::Place;
use crate::json::types::{Json, Kind, Object};
use crate::{Bytes, Error, Result, codes};

impl Json {
    /// Any `Serialize` value as JSON, in the shape that `serde_json` gives it, with its keys in their order.
    ///
    /// A `Json` inside it is copied as its compact text, which keeps its spelling, unless it is flattened. Other
    /// numbers are spelled as JavaScript spells them, serde's bytes become [`Bytes`], and NaN or infinity is an error.
    ///
    /// ```
    /// # use awaken_core::Json;
    /// #[derive(serde::Serialize)]
    /// struct Row {
    ///     scale: f64,
    ///     found: Json,
    /// }
    ///
    /// let row = Row { scale: 2.0, found: "[1.50]".parse()? };
    /// assert_eq!(Json::from_serialize(&row)?.to_string(), r#"{"scale":2,"found":[1.50]}"#);
    /// # Ok::<(), awaken_core::Error>(())
    /// ```
    pub fn from_serialize<T: Serialize + ?Sized>(value: &T) -> Result<Json> {
        value.serialize(Builder::Structure).map_err(|failure| failure.0)
    }
}

/// Keeps `ser::Error`, whose `custom` has no code, out of the public error type.
#[derive(Debug)]
struct Failure(Error);

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Failure {}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure(error)
    }
}

impl ser::Error for Failure {
    fn custom<T: Display>(message: T) -> Failure {
        Failure(Error::new(codes::WRONG_TYPE, message.to_string()))
    }
}

type Built<T = Json> = Result<T, Failure>;

#[derive(Clone, Copy, PartialEq)]
enum Builder {
    Structure,
    /// Asks a `Json` for its compact text, by being a format that is not human-readable.
    CompactText,
}

macro_rules! serialize_by_conversion {
    ($($method:ident($from:ty) as $to:ty),* $(,)?) => {$(
        fn $method(self, value: $from) -> Built {
            Ok(<$to>::from(value).into())
        }
    )*};
}

impl Serializer for Builder {
    type Ok = Json;
    type Error = Failure;
    type SerializeSeq = ArrayBuilder;
    type SerializeTuple = ArrayBuilder;
    type SerializeTupleStruct = ArrayBuilder;
    type SerializeTupleVariant = ArrayBuilder;
    type SerializeMap = ObjectBuilder;
    type SerializeStruct = ObjectBuilder;
    type SerializeStructVariant = ObjectBuilder;

    fn is_human_readable(&self) -> bool {
        *self == Builder::Structure
    }

    serialize_by_conversion! {
        serialize_bool(bool) as bool,
        serialize_i8(i8) as i64,
        serialize_i16(i16) as i64,
        serialize_i32(i32) as i64,
        serialize_i64(i64) as i64,
        serialize_u8(u8) as u64,
        serialize_u16(u16) as u64,
        serialize_u32(u32) as u64,
        serialize_u64(u64) as u64,
        serialize_char(char) as String,
        serialize_str(&str) as Json,
    }

    fn serialize_i128(self, value: i128) -> Built {
        Ok(Json::parse_any_depth(value.to_string())?)
    }

    fn serialize_u128(self, value: u128) -> Built {
        Ok(Json::parse_any_depth(value.to_string())?)
    }

    /// Through its shortest text, since a cast turns 0.1 into 0.10000000149011612.
    fn serialize_f32(self, value: f32) -> Built {
        self.serialize_f64(value.to_string().parse().map_err(<Failure as ser::Error>::custom)?)
    }

    fn serialize_f64(self, value: f64) -> Built {
        Ok(Json::number(value)?)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Built {
        match self {
            Builder::Structure => Ok(Bytes::from(bytes).into()),
            Builder::CompactText => Ok(Json::parse_any_depth(String::from_utf8_lossy(bytes).into_owned())?),
        }
    }

    fn serialize_none(self) -> Built {
        Ok(Json::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Built {
        Ok(Json::NULL)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Built {
        Ok(Json::NULL)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Built {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Built {
        value.serialize(if name == tokens::JSON { Builder::CompactText } else { self })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Built {
        Ok(tagged(Some(variant), build_at(Some(variant), Place::ROOT, value)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Built<ArrayBuilder> {
        Ok(ArrayBuilder::default())
    }

    fn serialize_tuple(self, _: usize) -> Built<ArrayBuilder> {
        Ok(ArrayBuilder::default())
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Built<ArrayBuilder> {
        Ok(ArrayBuilder::default())
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Built<ArrayBuilder> {
        Ok(ArrayBuilder { variant: Some(variant), ..ArrayBuilder::default() })
    }

    fn serialize_map(self, _: Option<usize>) -> Built<ObjectBuilder> {
        Ok(ObjectBuilder::default())
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Built<ObjectBuilder> {
        let wraps_text = matches!(name, tokens::SERDE_JSON_NUMBER | tokens::SERDE_JSON_RAW_VALUE);
        Ok(ObjectBuilder { wraps_text, ..ObjectBuilder::default() })
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Built<ObjectBuilder> {
        Ok(ObjectBuilder { variant: Some(variant), ..ObjectBuilder::default() })
    }
}

/// An enum's data stands under the name of its variant.
fn tagged(variant: Option<&str>, data: Json) -> Json {
    match variant {
        Some(variant) => Json::object([(variant, data)]),
        None => data,
    }
}

/// Builds the value at `place` in the data of `variant`, and gives an error that pointer.
fn build_at<T: Serialize + ?Sized>(variant: Option<&str>, place: Place<'_>, value: &T) -> Built {
    Json::from_serialize(value).map_err(|error| match variant {
        Some(variant) => Failure(error.at(place).at(Place::ROOT.key(variant))),
        None => Failure(error.at(place)),
    })
}

#[derive(Default)]
struct ArrayBuilder {
    variant: Option<&'static str>,
    items: Vec<Json>,
}

macro_rules! builds_array {
    ($($trait:ident::$method:ident),*) => {$(
        impl ser::$trait for ArrayBuilder {
            type Ok = Json;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Built<()> {
                self.items.push(build_at(self.variant, Place::ROOT.index(self.items.len()), value)?);
                Ok(())
            }

            fn end(self) -> Built {
                Ok(tagged(self.variant, self.items.into()))
            }
        }
    )*};
}

builds_array!(
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
);

#[derive(Default)]
struct ObjectBuilder {
    variant: Option<&'static str>,
    /// Whether this is one of `serde_json`'s structs whose only field is JSON text.
    wraps_text: bool,
    /// A map's key, until its value comes.
    key: String,
    members: Object,
}

impl ObjectBuilder {
    fn insert<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Built<()> {
        self.members.insert(key, build_at(self.variant, Place::ROOT.key(key), value)?);
        Ok(())
    }

    fn finish(self) -> Built {
        if self.wraps_text
            && let Some(text) = self.members.iter().find_map(|(_, value)| value.as_str())
        {
            // `serde_json` does not limit the depth of a raw value.
            return Ok(text.parse()?);
        }
        Ok(tagged(self.variant, self.members.into()))
    }
}

impl ser::SerializeMap for ObjectBuilder {
    type Ok = Json;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Built<()> {
        let key = Json::from_serialize(key)?;
        self.key = match key.as_str() {
            Some(text) => text.into_owned(),
            None if matches!(key.kind(), Kind::Number | Kind::Bool) => key.to_string(),
            None => {
                let error = Error::new(codes::WRONG_TYPE, format!("a map's key is {}", key.kind()));
                return Err(error.with_remedy("use strings or numbers as keys").into());
            }
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Built<()> {
        let key = std::mem::take(&mut self.key);
        self.insert(&key, value)
    }

    fn end(self) -> Built {
        self.finish()
    }
}

macro_rules! builds_struct {
    ($($trait:ident),*) => {$(
        impl ser::$trait for ObjectBuilder {
            type Ok = Json;
            type Error = Failure;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Built<()> {
                self.insert(key, value)
            }

            fn end(self) -> Built {
                self.finish()
            }
        }
    )*};
}

builds_struct!(SerializeStruct, SerializeStructVariant);
