//! The JSON object that the protocol reads and writes.

use awaken_assets::core::json::{Kind, Place};
use awaken_assets::core::{Error, Field, FieldType, Json, JsonRef, Result, codes};

/// The protocol's `sceneData`: a JSON object that keeps whatever nobody sets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneData(Json);

impl SceneData {
    /// An object with no fields.
    pub fn new() -> SceneData {
        SceneData(Json::object::<&str>([]))
    }

    /// All its fields as they are spelled, for what [`get`](Self::get) cannot ask.
    pub fn as_json(&self) -> &Json {
        &self.0
    }

    /// An optional field; `null` counts as absent.
    ///
    /// An array may also be spelled `{"0":x,"1":y}` or `{"_v":[x,y]}`, and a boolean as a number.
    pub fn get<T: Field>(&self, key: &str) -> Result<Option<T>> {
        let Some(value) = self.0.get(key).filter(|value| !value.is_null()) else { return Ok(None) };
        let respelled = || plain_array(value).or_else(|| Some((value.as_f64()? != 0.0).into()));
        let read = T::read(value).or_else(|error| respelled().and_then(|json| T::read(json.view()).ok()).ok_or(error));
        read.map(Some).map_err(|error| error.at(Place::ROOT.key(key)))
    }

    /// A mandatory field. Its absence is an error that names it.
    pub fn require<T: Field>(&self, key: &str) -> Result<T> {
        self.get(key)?.ok_or_else(|| {
            Error::new(codes::MISSING_FIELD, format!("the mandatory field `{key}` is missing"))
                .with_remedy("add it")
                .at(Place::ROOT.key(key))
        })
    }

    /// Sets a field, in its old place or else last. An equal value keeps its spelling.
    pub fn set<T: Field>(&mut self, key: &str, value: &T) -> Result<()> {
        let json = value.write(self.0.get(key)).map_err(|error| error.at(Place::ROOT.key(key)))?;
        self.0.set(key, json);
        Ok(())
    }

    /// Takes a field out.
    pub fn remove(&mut self, key: &str) -> Option<Json> {
        self.0.remove(key)
    }

    /// A field, if it is there and of this type: for keys whose type tells what they mean.
    pub(super) fn find<T: Field>(&self, key: &str) -> Option<T> {
        self.get(key).ok().flatten()
    }

    /// Sets a field to a value that cannot be refused.
    pub(super) fn put(&mut self, key: &str, value: impl Into<Json>) {
        self.0.set(key, value);
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.get(key).is_some_and(|value| !value.is_null())
    }

    /// The field `type`, which names a component's class; empty when there is none.
    pub(super) fn type_name(&self) -> String {
        self.find("type").unwrap_or_default()
    }

    pub(super) fn of_type(type_name: &str) -> SceneData {
        SceneData(Json::object([("type", type_name.into())]))
    }
}

impl Default for SceneData {
    fn default() -> SceneData {
        SceneData::new()
    }
}

impl Field for SceneData {
    fn field_type() -> FieldType {
        FieldType::Json
    }

    fn read(json: JsonRef<'_>) -> Result<SceneData> {
        if json.kind() != Kind::Object {
            return Err(FieldType::Map(Box::new(FieldType::Json)).mismatch(json));
        }
        Ok(SceneData(json.to_json()))
    }

    fn write(&self, _: Option<JsonRef<'_>>) -> Result<Json> {
        Ok(self.0.clone())
    }
}

/// The array that `{"0":x,"1":y}` or `{"_v":[x,y]}` stands for.
pub(super) fn plain_array(value: JsonRef<'_>) -> Option<Json> {
    let value = match value.get("_v") {
        Some(inner) if inner.kind() == Kind::Array => return Some(inner.to_json()),
        inner => inner.unwrap_or(value),
    };
    let members = value.to_object().filter(|members| !members.is_empty())?;
    let items = (0..members.len()).map(|index| members.get(&index.to_string()).cloned());
    items.collect::<Option<Vec<_>>>().map(Json::from)
}
