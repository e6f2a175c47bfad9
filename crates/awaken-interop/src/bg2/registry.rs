//! Components of any type, and the list of the types that a scene is loaded with.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::future::ready;

use awaken_assets::core::Result;

use super::{
    AsyncSerializable, Camera, Component, Drawable, Light, Loader, Pending, SceneData, Serializable, Transform, Writer,
};

/// A component whose Rust type is known only at run time.
trait DynComponent: Send + Sync {
    fn value(&self) -> &dyn Any;
    fn value_mut(&mut self) -> &mut dyn Any;
    fn serialize<'a>(&'a self, data: &'a mut SceneData, writer: &'a mut dyn Writer) -> Pending<'a, ()>;
    fn deserialize<'a>(&'a mut self, data: &'a SceneData, loader: &'a dyn Loader) -> Pending<'a, ()>;
}

/// Written only once changed: the protocol's own round trip is not exact, so what was read is the better copy.
struct Immediate<C> {
    value: C,
    changed: bool,
}

impl<C: Component + Serializable> DynComponent for Immediate<C> {
    fn value(&self) -> &dyn Any {
        &self.value
    }

    fn value_mut(&mut self) -> &mut dyn Any {
        self.changed = true;
        &mut self.value
    }

    fn serialize<'a>(&'a self, data: &'a mut SceneData, _: &'a mut dyn Writer) -> Pending<'a, ()> {
        Box::pin(ready(if self.changed { self.value.serialize(data) } else { Ok(()) }))
    }

    fn deserialize<'a>(&'a mut self, data: &'a SceneData, _: &'a dyn Loader) -> Pending<'a, ()> {
        self.changed = false;
        Box::pin(ready(self.value.deserialize(data)))
    }
}

/// Always written, since the writer needs its files.
struct Awaited<C>(C);

impl<C: Component + AsyncSerializable> DynComponent for Awaited<C> {
    fn value(&self) -> &dyn Any {
        &self.0
    }

    fn value_mut(&mut self) -> &mut dyn Any {
        &mut self.0
    }

    fn serialize<'a>(&'a self, data: &'a mut SceneData, writer: &'a mut dyn Writer) -> Pending<'a, ()> {
        Box::pin(self.0.serialize(data, writer))
    }

    fn deserialize<'a>(&'a mut self, data: &'a SceneData, loader: &'a dyn Loader) -> Pending<'a, ()> {
        Box::pin(self.0.deserialize(data, loader))
    }
}

/// One component of a node: its data and, if its type is registered, the value restored from that.
pub struct AnyComponent {
    data: SceneData,
    restored: Option<Box<dyn DynComponent>>,
}

impl AnyComponent {
    /// Holds a component of the synchronous form.
    pub fn new<C: Component + Serializable>(value: C) -> AnyComponent {
        AnyComponent { data: SceneData::of_type(C::TYPE), restored: Some(Box::new(Immediate { value, changed: true })) }
    }

    /// Holds a component of the asynchronous form.
    pub fn new_async<C: Component + AsyncSerializable>(value: C) -> AnyComponent {
        AnyComponent { data: SceneData::of_type(C::TYPE), restored: Some(Box::new(Awaited(value))) }
    }

    /// The name by which a [`Registry`] knows its type; empty when its data has none.
    pub fn type_name(&self) -> String {
        self.data.type_name()
    }

    /// The data that it was read from.
    pub fn data(&self) -> &SceneData {
        &self.data
    }

    /// Its value, if that is a `C`.
    pub fn get<C: Component>(&self) -> Option<&C> {
        self.restored.as_ref()?.value().downcast_ref()
    }

    /// Its value for changing, if that is a `C`.
    pub fn get_mut<C: Component>(&mut self) -> Option<&mut C> {
        self.restored.as_mut().filter(|restored| restored.value().is::<C>())?.value_mut().downcast_mut()
    }

    pub(super) async fn restore(&mut self, registry: &Registry, loader: &dyn Loader) -> Result<()> {
        self.restored = registry.0.get(self.type_name().as_str()).and_then(|make| make().restored);
        match &mut self.restored {
            Some(restored) => restored.deserialize(&self.data, loader).await,
            None => Ok(()),
        }
    }

    pub(super) async fn serialized(&self, writer: &mut dyn Writer) -> Result<SceneData> {
        let mut data = self.data.clone();
        if let Some(restored) = &self.restored {
            restored.serialize(&mut data, writer).await?;
        }
        Ok(data)
    }
}

impl From<SceneData> for AnyComponent {
    fn from(data: SceneData) -> AnyComponent {
        AnyComponent { data, restored: None }
    }
}

impl fmt::Debug for AnyComponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyComponent").field("data", &self.data).finish_non_exhaustive()
    }
}

/// The component types to restore when a scene is loaded. Components of other types stay data.
///
/// The default knows [`Transform`], [`Light`], [`Camera`] and [`Drawable`].
#[derive(Clone, Debug)]
pub struct Registry(BTreeMap<&'static str, fn() -> AnyComponent>);

impl Registry {
    /// Knows no type, so that every component stays data.
    pub fn empty() -> Registry {
        Registry(BTreeMap::new())
    }

    /// Adds a type of the synchronous form, in place of any with its name.
    pub fn register<C: Component + Serializable>(&mut self) -> &mut Registry {
        self.0.insert(C::TYPE, || AnyComponent::new(C::default()));
        self
    }

    /// Adds a type of the asynchronous form, in place of any with its name.
    pub fn register_async<C: Component + AsyncSerializable>(&mut self) -> &mut Registry {
        self.0.insert(C::TYPE, || AnyComponent::new_async(C::default()));
        self
    }
}

impl Default for Registry {
    fn default() -> Registry {
        let mut registry = Registry::empty();
        registry.register::<Transform>().register::<Light>().register::<Camera>().register_async::<Drawable>();
        registry
    }
}
