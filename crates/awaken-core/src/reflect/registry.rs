//! The components whose fields are known.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use super::record::Component;
use super::spec::FieldSpec;
use super::walk::{Found, walk_fields};
use crate::json::Place;
use crate::{JsonRef, components};

/// Components by name. The default one has the built-in components.
#[derive(Clone)]
pub struct Registry(Arc<BTreeMap<String, Arc<[FieldSpec]>>>);

impl Default for Registry {
    fn default() -> Registry {
        static BUILT_IN: LazyLock<Registry> = LazyLock::new(|| {
            let mut registry = Registry(Arc::default());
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
        Arc::make_mut(&mut self.0).insert(name.to_owned(), fields.into());
    }

    /// A component's fields, if it is known.
    pub fn fields(&self, component: &str) -> Option<&[FieldSpec]> {
        self.0.get(component).map(|fields| &**fields)
    }

    /// Every component with its fields, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[FieldSpec])> {
        self.0.iter().map(|(name, fields)| (name.as_str(), &**fields))
    }

    /// Walks the component `name`, whose data is `value` at `place`. One that is not known is [`Found::Unknown`].
    pub(crate) fn walk_component(
        &self,
        name: &str,
        value: JsonRef<'_>,
        place: &Place<'_>,
        visit: &mut dyn FnMut(Found<'_>, &Place<'_>),
    ) {
        match self.fields(name) {
            Some(fields) => walk_fields(fields, value, place, visit),
            None => visit(Found::Unknown { key: name, value, known: &[] }, place),
        }
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
