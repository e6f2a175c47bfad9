//! The one field whose type depends on another: the `params` of a script entry, on its `name`.

use std::collections::BTreeMap;

use super::{FieldSpec, FieldType, Record};
use crate::JsonRef;
use crate::components::ScriptEntry;

/// The type of each described script's `params`, which is a record, by the name that its entries give.
#[derive(Clone, Default)]
pub(super) struct ScriptParams(BTreeMap<String, FieldType>);

impl ScriptParams {
    pub(super) const NONE: ScriptParams = ScriptParams(BTreeMap::new());

    pub(super) fn insert(&mut self, script: &str, params: Vec<FieldSpec>) {
        self.0.insert(script.to_owned(), FieldType::Record(params.into()));
    }

    pub(super) fn get(&self, script: &str) -> Option<&[FieldSpec]> {
        match self.0.get(script)? {
            FieldType::Record(params) => Some(params),
            _ => None,
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The type that `spec`, one of `fields`, has in `record`.
    pub(super) fn type_of<'a>(
        &'a self,
        spec: &'a FieldSpec,
        fields: &[FieldSpec],
        record: JsonRef<'_>,
    ) -> &'a FieldType {
        if spec.name == "params"
            && let Some(script) = record.get("name").and_then(JsonRef::as_str)
            && let Some(params) = self.0.get(&*script)
            && fields.starts_with(ScriptEntry::fields())
        {
            return params;
        }
        &spec.field_type
    }
}
