//! The components and script parameters whose fields are known.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use super::record::Component;
use super::script_params::ScriptParams;
use super::spec::{FieldSpec, FieldType};
use super::walk::{Found, Walker};
use crate::json::Place;
use crate::{JsonRef, components};

/// Components, and the parameters of scripts, by name. The default one has the built-in components.
#[derive(Clone)]
pub struct Registry {
    components: Arc<BTreeMap<String, Arc<[FieldSpec]>>>,
    scripts: Arc<ScriptParams>,
}

impl Default for Registry {
    fn default() -> Registry {
        static BUILT_IN: LazyLock<Registry> = LazyLock::new(|| {
            let mut registry = Registry { components: Arc::default(), scripts: Arc::default() };
            for (name, fields) in components::built_in() {
                registry.register_fields(name, fields.to_vec());
            }
            registry
        });
        BUILT_IN.clone()
    }
}

impl Registry {
    /// Adds a component declared in Rust, in place of any of its name.
    pub fn register<C: Component>(&mut self) {
        self.register_fields(C::NAME, C::fields().to_vec());
    }

    /// Adds a component from its fields, in place of any of its name.
    pub fn register_fields(&mut self, name: &str, fields: Vec<FieldSpec>) {
        Arc::make_mut(&mut self.components).insert(name.to_owned(), fields.into());
    }

    /// A component's fields, if it is known.
    pub fn fields(&self, component: &str) -> Option<&[FieldSpec]> {
        self.components.get(component).map(|fields| &**fields)
    }

    /// Every component with its fields, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[FieldSpec])> {
        self.components.iter().map(|(name, fields)| (name.as_str(), &**fields))
    }

    /// Describes the `params` of each script entry whose `name` is `script`, in place of any description so far.
    pub fn register_script(&mut self, script: &str, params: Vec<FieldSpec>) {
        Arc::make_mut(&mut self.scripts).insert(script, params);
    }

    /// A script's parameters, if they are described.
    pub fn script_params(&self, script: &str) -> Option<&[FieldSpec]> {
        self.scripts.get(script)
    }

    /// The name of each script whose parameters are described.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.scripts.names()
    }

    /// The type that `spec`, one of `fields`, has in `record`: its own, unless it is the `params` of a described script.
    pub fn type_of<'a>(&'a self, spec: &'a FieldSpec, fields: &[FieldSpec], record: JsonRef<'_>) -> &'a FieldType {
        self.scripts.type_of(spec, fields, record)
    }

    /// The type of the value at `pointer` in `record`, which has `fields`.
    pub(crate) fn type_at<'a>(
        &'a self,
        fields: &'a [FieldSpec],
        record: JsonRef<'_>,
        pointer: &[Cow<'_, str>],
    ) -> Option<&'a FieldType> {
        let (key, mut rest) = pointer.split_first()?;
        let mut field_type = self.type_of(fields.iter().find(|spec| spec.name == *key)?, fields, record);
        let mut value = record.get(key)?;
        while let [segment, inner @ ..] = rest {
            field_type = match field_type.without_null() {
                FieldType::Record(fields) => return self.type_at(fields, value, rest),
                FieldType::List(item) | FieldType::Tuple(item, _) | FieldType::Map(item) => item,
                _ => return None,
            };
            value = value.pointer(&Place::ROOT.key(segment).to_string())?;
            rest = inner;
        }
        Some(field_type)
    }

    /// Walks the component `name`, whose data is `value` at `place`. One that is not known is [`Found::Unknown`].
    pub fn walk_component(
        &self,
        name: &str,
        value: JsonRef<'_>,
        place: &Place<'_>,
        visit: &mut dyn FnMut(Found<'_>, &Place<'_>),
    ) {
        match self.fields(name) {
            Some(fields) => Walker { scripts: &self.scripts, visit }.record(fields, value, place),
            None => visit(Found::Unknown { key: name, value, known: &[] }, place),
        }
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.components.keys()).finish()
    }
}
